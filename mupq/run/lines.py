"""Streams of bytes to a shell on another machine: through OpenSSH, or over a serial port."""

import errno
import os
import select
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Protocol

import serial

from mupq.errors import MupqError
from mupq.run.errors import BoardLostError

DEFAULT_BAUD = 115200
SILENCE = 20.0  # seconds without an answer, after which a board counts as lost
POLL_SECONDS = 0.1

MOST_MESSAGE_BYTES = 4 << 20  # on ssh's stderr, with nothing on its stdout

_SECONDS_FOR_A_PASSWORD = 120.0
_KEPT_MESSAGE_BYTES = 4000


class PortBusyError(MupqError):
    """Another program has the serial port."""


class Line(Protocol):
    """No call blocks for longer than SILENCE and the time that its bytes take."""

    name: str  # for messages
    noisy: bool  # whether bytes get lost, changed or added
    seconds_per_byte: float
    seconds_to_answer: float  # for the first time

    def read(self) -> bytes:
        """What has arrived, or arrives within POLL_SECONDS."""

    def write(self, data: bytes) -> None: ...

    def close(self) -> None: ...


class SshLine:
    """One ssh process carries everything, so the user is asked for a password at most once."""

    noisy = False
    seconds_per_byte = 1 / 20_000  # a poor link; this only lengthens deadlines

    def __init__(self, destination: str, config: Path | None = None) -> None:
        self.name = f"ssh {destination}"
        attended = sys.stdin is not None and sys.stdin.isatty()
        self.seconds_to_answer = _SECONDS_FOR_A_PASSWORD if attended else SILENCE + 2
        command = ["ssh", "-T", "-x", "-a", *(["-F", str(config)] if config else [])]
        for option in (
            f"ConnectTimeout={SILENCE:.0f}",
            "ClearAllForwardings=yes",
            "RemoteCommand=none",
            "ServerAliveInterval=30",  # the line is idle while the programs are built
        ):
            command += ["-o", option]
        try:
            # The login shell, whichever it is, sees the one word "sh" and nothing else.
            self._process = subprocess.Popen(
                [*command, "--", destination, "sh"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
            )
        except OSError as error:
            raise MupqError(
                f"cannot start ssh: {error.strerror}. "
                "On Debian or Ubuntu: sudo apt-get install openssh-client"
            ) from error
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._input, self._output = self._process.stdin, self._process.stdout
        self._messages = self._process.stderr
        self._said, self._said_bytes = b"", 0
        os.set_blocking(self._input.fileno(), False)

    def read(self) -> bytes:
        if not self._wait([self._output], [], POLL_SECONDS):
            return b""
        data = os.read(self._output.fileno(), 1 << 16)
        if not data:
            raise self._ended()
        self._said_bytes = 0
        return data

    def write(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            if not self._wait([], [self._input], SILENCE):
                raise BoardLostError(f"{self.name}: it took no data for {SILENCE:g} s")
            try:
                rest = rest[os.write(self._input.fileno(), rest) :]
            except BlockingIOError:
                continue
            except BrokenPipeError as error:
                raise self._ended() from error

    def close(self) -> None:
        self._input.close()
        try:
            self._process.wait(1)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._output.close()
        self._messages.close()

    def _wait(self, to_read: list[IO[bytes]], to_write: list[IO[bytes]], seconds: float) -> bool:
        """Whether one of them is ready. Meanwhile, takes what ssh and the board say on stderr."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            messages = [] if self._messages.closed else [self._messages]
            readable, writable, _ = select.select(to_read + messages, to_write, [], left)
            if self._messages in readable:
                readable.remove(self._messages)
                self._take_messages()
            if readable or writable:
                return True
        return False

    def _take_messages(self) -> None:
        data = os.read(self._messages.fileno(), 1 << 16)
        if not data:
            self._messages.close()
        self._said = (self._said + data)[-_KEPT_MESSAGE_BYTES:]
        self._said_bytes += len(data)
        if self._said_bytes > MOST_MESSAGE_BYTES:
            raise self._lost(f"it printed more than {MOST_MESSAGE_BYTES >> 20} MiB of messages")

    def _ended(self) -> BoardLostError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self._wait([], [], POLL_SECONDS)
        return self._lost("the connection ended")

    def _lost(self, cause: str) -> BoardLostError:
        said = self._said.decode(errors="replace").strip().splitlines()[-20:]
        return BoardLostError("\n  ".join([f"{self.name}: {cause}", *said]))


class SerialLine:
    noisy = True

    def __init__(self, port: str, baud: int = DEFAULT_BAUD) -> None:
        self.name = f"{port} at {baud} baud"
        self.seconds_per_byte = 10 / baud
        self.seconds_to_answer = SILENCE
        try:
            self._port = serial.Serial(
                port, baud, timeout=POLL_SECONDS, write_timeout=SILENCE / 4, exclusive=True
            )
        except (OSError, ValueError) as error:
            number = getattr(error, "errno", None)
            if number == errno.EWOULDBLOCK:
                raise PortBusyError(f"another program is using {port}") from error
            cause = os.strerror(number) if number else str(error)
            if number == errno.EACCES:
                cause += ". Run 'sudo usermod -aG dialout $USER' and log in again"
            raise MupqError(f"cannot open {self.name}: {cause}") from error

    def read(self) -> bytes:
        try:
            return self._port.read(self._port.in_waiting or 1)
        except OSError as error:
            raise BoardLostError(f"{self.name}: the port is gone ({error})") from error

    def write(self, data: bytes) -> None:
        """Bytes that the port does not take in time are lost, as any bytes on it may be."""
        try:
            self._port.write(data)
        except serial.SerialTimeoutException:
            return
        except OSError as error:
            raise BoardLostError(f"{self.name}: the port is gone ({error})") from error

    def close(self) -> None:
        time.sleep(POLL_SECONDS)  # the last words leave; tcdrain would wait without a deadline
        self._port.close()
