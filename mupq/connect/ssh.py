"""Reaches a shell on another machine through the system's OpenSSH."""

import os
import select
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO

from mupq import tools
from mupq.connect import rpc
from mupq.connect.connection import POLL_SECONDS, Endpoint, Option
from mupq.connect.shell import ShellConnection
from mupq.errors import BoardLostError, MupqError

MAX_MESSAGE_BYTES = 4 << 20  # on ssh's stderr, with nothing on its stdout

_SECONDS_FOR_A_PASSWORD = 120.0
_KEPT_MESSAGE_BYTES = 4000


def _destination_problem(text: str) -> str:
    if not text or text.startswith("-") or not text.isprintable() or " " in text:
        return f"must be [USER@]HOST or ssh://[USER@]HOST:PORT, not {text!r}"
    if text.count(":") == 1 and text.rpartition(":")[2].isdigit():
        return f"has a port, so it must be written ssh://{text}"
    return ""


OPTIONS = (
    Option("ssh", "[USER@]HOST", "reach it through OpenSSH", problem=_destination_problem),
    Option("ssh-config", "FILE", "use this in place of ~/.ssh/config", per_board=False),
)


def connect(endpoint: Endpoint) -> ShellConnection:
    config = endpoint.options.get("ssh-config")
    command = ["ssh", "-T", "-x", "-a", *(["-F", config] if config else [])]
    for option in (
        f"ConnectTimeout={rpc.TIMEOUT:.0f}",
        "ClearAllForwardings=yes",
        "RemoteCommand=none",
        "ServerAliveInterval=30",  # the link is idle while the programs are built
    ):
        command += ["-o", option]
    transport = SshTransport(f"ssh {endpoint.address}", [*command, "--", endpoint.address])
    return ShellConnection(endpoint, transport)


class SshTransport:
    """Bytes to a shell through one ssh process, so that a password is asked for at most once."""

    noisy = False
    seconds_per_byte = 1 / 20_000  # a poor link; this only lengthens deadlines
    seconds_to_end = 1.0

    def __init__(
        self, name: str, command: Sequence[str], environment: Mapping[str, str] | None = None
    ) -> None:
        """Start `command`, which runs its further words on the board as ssh does."""
        self.name = name
        attended = sys.stdin is not None and sys.stdin.isatty()
        self.seconds_to_answer = _SECONDS_FOR_A_PASSWORD if attended else rpc.TIMEOUT + 2
        try:
            # The login shell, whichever it is, sees the one word "sh" and nothing else.
            self._process = subprocess.Popen(
                [*command, "sh"],
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
            )
        except OSError as error:
            remedy = tools.install_remedy("openssh-client")
            raise MupqError(f"cannot start ssh: {error.strerror}", remedy) from error
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._input, self._output = self._process.stdin, self._process.stdout
        self._messages = self._process.stderr
        self._stderr, self._stderr_bytes = b"", 0
        os.set_blocking(self._input.fileno(), False)

    def read(self) -> bytes:
        if not self._wait([self._output], [], POLL_SECONDS):
            return b""
        data = os.read(self._output.fileno(), 1 << 16)
        if not data:
            raise self._ended()
        self._stderr_bytes = 0
        return data

    def write(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            if not self._wait([], [self._input], rpc.TIMEOUT):
                raise BoardLostError(f"{self.name}: it took no data for {rpc.TIMEOUT:g} s")
            try:
                rest = rest[os.write(self._input.fileno(), rest) :]
            except BlockingIOError:
                continue
            except BrokenPipeError as error:
                raise self._ended() from error

    def close(self) -> None:
        self._input.close()
        try:
            self._process.wait(self.seconds_to_end)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._output.close()
        self._messages.close()

    def _wait(self, to_read: list[IO[bytes]], to_write: list[IO[bytes]], seconds: float) -> bool:
        """Wait until one of them is ready, and meanwhile keep what ssh prints on stderr."""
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
        self._stderr = (self._stderr + data)[-_KEPT_MESSAGE_BYTES:]
        self._stderr_bytes += len(data)
        if self._stderr_bytes > MAX_MESSAGE_BYTES:
            raise self._lost(f"it printed more than {MAX_MESSAGE_BYTES >> 20} MiB of messages")

    def _ended(self) -> BoardLostError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self._wait([], [], POLL_SECONDS)
        return self._lost("the connection ended")

    def _lost(self, cause: str) -> BoardLostError:
        lines = self._stderr.decode(errors="replace").strip().splitlines()[-20:]
        return BoardLostError("\n  ".join([f"{self.name}: {cause}", *lines]))
