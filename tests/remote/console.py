"""A real shell on a terminal, behind a serial port whose bytes a test can tamper with."""

import os
import pty
import random
import select
import shutil
import subprocess
import sys
import threading
import time
import tty

KERNEL_MESSAGE = b"[  812.104233] hwmon hwmon1: Undervoltage detected!\r\n"
# A shell gets Ctrl-C only from its controlling terminal.
_ON_TERMINAL = (
    "import fcntl, os, signal, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0);"
    "[signal.signal(each, signal.SIG_DFL) for each in (signal.SIGINT, signal.SIGPIPE)];"
    "os.execv(sys.argv[1], sys.argv[1:])"
)


class Console:
    def __init__(self, home, command=("sh", "-i"), path=None, environment=None):
        self.up = self.down = lambda data: data  # towards the board, and from it
        self.sent = 0
        self.rate = None  # bytes a second in each direction, if it is to be slow
        self._near, self._port = pty.openpty()
        tty.setraw(self._port)
        self.port = os.ttyname(self._port)
        self._far, terminal = pty.openpty()
        own = {"HOME": home, "TMPDIR": home, "PQV8_LOCK": os.environ["PQV8_LOCK"]}
        environment = own | (environment or {})
        self._shell = subprocess.Popen(
            [sys.executable, "-c", _ON_TERMINAL, shutil.which(command[0]), *command[1:]],
            stdin=terminal,
            stdout=terminal,
            stderr=terminal,
            cwd=home,
            env=environment | {"PATH": path or os.environ["PATH"]},
            start_new_session=True,
        )
        os.close(terminal)
        # A Ctrl-C before the shell's prompt would end it. A command without a prompt has 2 s.
        select.select([self._far], [], [], 30 if "-i" in command else 2)
        self._closed = threading.Event()
        self._relay = threading.Thread(target=self._pass_on)
        self._relay.start()

    def unplug(self):
        self.up = self.down = lambda _: b""

    def reboot(self):
        """Stop answering, as a board does that starts anew. Gives what is typed from now on."""
        typed = bytearray()
        self.up, self.down = lambda data: typed.extend(data) or b"", lambda _: b""
        os.write(self._near, b"\r\nU-Boot 2025.01\r\nHit any key to stop autoboot:  2 ")
        return typed

    def close(self):
        self._closed.set()
        self._relay.join()
        for descriptor in (self._near, self._port, self._far):
            os.close(descriptor)
        self._shell.kill()
        self._shell.wait()

    def _pass_on(self):
        waiting = {self._near: b"", self._far: b""}
        for descriptor in waiting:
            os.set_blocking(descriptor, False)
        while not self._closed.is_set():
            full = [descriptor for descriptor, data in waiting.items() if data]
            readable, writable, _ = select.select(list(waiting), full, [], 0.05)
            try:
                if self._near in readable:
                    data = os.read(self._near, 4096)
                    self.sent += len(data)
                    waiting[self._far] += self.up(data)
                if self._far in readable:
                    waiting[self._near] += self.down(os.read(self._far, 4096))
                most = self.rate and self.rate // 20
                for end in writable:
                    waiting[end] = waiting[end][os.write(end, waiting[end][:most]) :]
                time.sleep(0.05 if most else 0)
            except BlockingIOError:
                continue
            except OSError:  # the shell has ended
                return


class Noise:
    """Once in `spacing` bytes on average, changes one, drops one, or adds a kernel message."""

    def __init__(self, seed, spacing, kernel=False):
        self._random, self._spacing, self._kernel = random.Random(seed), spacing, kernel
        self.faults = 0

    def __call__(self, data):
        out = bytearray()
        for byte in data:
            if self._random.randrange(self._spacing):
                out.append(byte)
                continue
            self.faults += 1
            faults = [
                b"",
                bytes([byte ^ 1]),
                bytes([byte, self._random.choice(b"\3\4\23\n\0\377")]),
            ]
            out += self._random.choice(faults + [KERNEL_MESSAGE + bytes([byte])] * self._kernel)
        return bytes(out)


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
