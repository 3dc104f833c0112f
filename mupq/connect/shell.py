"""A connection through a board's shell: files go in and out of a private directory there, and
programs run in it."""

import base64
import hashlib
import math
import re
import shlex
import signal
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from mupq import tools
from mupq.boards import Board, Identity, parse_identity
from mupq.boards.identity import IDENTIFY_SCRIPT
from mupq.build import Toolchain
from mupq.build.executor import LOCAL, Executor
from mupq.connect.connection import (
    MAX_STDOUT_BYTES,
    WAITING,
    Connection,
    Endpoint,
    Output,
    flooded,
    hung,
)
from mupq.connect.remote_build import RemoteExecutor
from mupq.connect.rpc import MAX_DATA_LINES, Rpc, Transport, escaped
from mupq.connect.uploads import Uploader
from mupq.errors import BoardLostError, MupqError, Note

MAX_DOWNLOAD_BYTES = 64 << 20  # board.sh lets no program write a larger file

_ENDING = re.compile(rb"(?:SIG)?([0-9]{1,3}|hung|[A-Z][A-Z0-9+-]*) ([0-9]{1,19})\n")
_MIN_BLOCK = 128
_MAX_FAILED_TRIES = 20
_SECONDS_FOR_A_BLOCK = 3.0
_SECONDS_FOR_A_TOOL = 600
_KEPT_PROGRAMS = 4  # a small board's /tmp is in its memory


class ShellConnection(Connection):
    """Uploads each program, stripped, and runs it on the board."""

    slots = 1

    def __init__(self, endpoint: Endpoint, transport: Transport) -> None:
        super().__init__(endpoint)
        self.shell = Shell(transport, endpoint.cancelled, endpoint.note)
        self._strip = ""
        self._uploaded: list[str] = []
        self._builder: RemoteExecutor | None = None
        try:
            if transport.name in endpoint.memory.silent:
                raise BoardLostError(f"{transport.name}: the board was lost, and is left alone")
            endpoint.note(f"Connecting: {transport.name}")
            self.shell.start()
            self._identity = parse_identity(
                self.shell.ask(IDENTIFY_SCRIPT).decode(errors="replace")
            )
            if (system := self._identity.operating_system) not in ("Linux", "Darwin"):
                system = system or "a system without uname"
                raise MupqError(f"{transport.name} runs {system}, not Linux or macOS")
        except BaseException:
            self.close()
            raise

    @property
    def identity(self) -> Identity:
        return self._identity

    @property
    def warnings(self) -> Sequence[str]:
        return self.shell.warnings

    def executor(self, on_board: bool) -> Executor:
        if not on_board:
            return LOCAL
        self._builder = RemoteExecutor(self.shell, self.host, self.identity.board)
        return self._builder

    def attach(self, board: Board, toolchain: Toolchain | None = None) -> None:
        super().attach(board)
        if toolchain and not toolchain.mach_o:  # stripping those would void their signature
            with suppress(tools.MissingToolError):
                self._strip = replace(toolchain, executor=LOCAL).binutil("strip")

    def run(self, program: Path, arguments: Sequence[str], plugin: str = "") -> Output:
        if self._builder and self._builder.has_linked(program):
            there = self._builder.locate(program)
            return self.shell.run([there, *arguments], self.endpoint.timeout)
        # Named by its path, not its content: another command may rebuild it in the meantime.
        name = hashlib.sha256(bytes(program)).hexdigest()[:12]
        if name not in self._uploaded:
            if len(self._uploaded) == _KEPT_PROGRAMS:
                self.shell.ask(f"rm -f {self._uploaded.pop(0)}")
            self.shell.upload(self._stripped(program), name, str(program.parent))
            self._uploaded.append(name)
        return self.shell.run([f"./{name}", *arguments], self.endpoint.timeout)

    def exclusive(self) -> AbstractContextManager[None]:
        """Do nothing, since the shell holds the board from its first program on."""
        return nullcontext()

    def close(self) -> None:
        self.shell.close()
        if self.shell.rpc.is_silent:
            self.endpoint.memory.silent.add(self.shell.transport.name)

    def _stripped(self, program: Path) -> bytes:
        if self._strip:
            with tempfile.TemporaryDirectory() as scratch, suppress(tools.ToolError):
                tools.run([self._strip, "-o", f"{scratch}/program", str(program)])
                return Path(scratch, "program").read_bytes()
        return program.read_bytes()


class Shell:
    """The private directory, to which file names are relative. For one thread at a time."""

    def __init__(self, transport: Transport, cancelled: threading.Event, note: Note) -> None:
        self.transport, self.cancelled, self.note = transport, cancelled, note
        self.warnings: list[str] = []
        self.rpc = Rpc(transport, cancelled)
        self._uploader = Uploader(self)
        # On a serial line, a block takes about a second and a half.
        self._max_block = (
            min(int(1 / transport.seconds_per_byte), 11_520) if transport.noisy else 1 << 18
        )
        # The speed of any other link is unknown, and its first block must not outlast the timeout.
        usual = min(self._max_block, 11_520)
        self._blocks = {"up": usual if transport.noisy else usual // 8, "down": usual // 8}

    def start(self) -> None:
        self.rpc.start()
        text = Path(__file__).with_name("board.sh").read_text()
        functions = re.sub(r"^\s*(#.*\n\s*)*", "", text, flags=re.MULTILINE)
        if not self.rpc.ask('printf %s "$home"', f"{functions}enter"):
            raise MupqError(
                f"{self.transport.name}: no program can be stored and run in the board's "
                "$TMPDIR, /tmp, /var/tmp or home directory"
            )

    def close(self) -> None:
        self.rpc.close()

    def ask(self, script: str) -> bytes:
        """Run a quick script, and return all that it prints."""
        self.rpc.ask(":", f"({script}\n) </dev/null >answer 2>&1")
        return self.download("answer")

    def hold(self) -> None:
        """Wait until no other run is using the board."""
        waited = False
        while (state := self.rpc.ask("printf $locked", "hold")) == b"busy":
            if not waited:
                self.note(WAITING.format(self.transport.name))
            waited = True
            self.cancelled.wait(1)
        if state != b"yes" and not self.warnings:
            self.warnings.append(
                "The board could not be locked (that takes flock or perl, and a readable "
                "/tmp/pqv8.lock), so another run may have used it at the same time."
            )
            self.note(self.warnings[0])

    def run(self, command: Sequence[str], timeout: float) -> Output:
        """Run a program, which may take any time if it is never silent for `timeout` s."""
        return self.call(["exec", *command], timeout)

    def call(self, command: Sequence[str], timeout: float = _SECONDS_FOR_A_TOOL) -> Output:
        """Run a function of board.sh likewise."""
        self.hold()
        job = shlex.join(["job", str(math.ceil(timeout)), str(MAX_STDOUT_BYTES), *command])
        first_line = self.rpc.ask("head -n 1 result", job)
        if not (ending := _ENDING.fullmatch(first_line)):
            raise BoardLostError(
                f"{self.transport.name}: the board kept no output; is its disk full?"
            )
        status, size = ending[1].decode(), int(ending[2])
        if size > MAX_STDOUT_BYTES:
            raise flooded()
        if status == "hung":
            raise hung(timeout)
        rest = self.download("result").partition(b"\n")[2]
        number = int(status) if status.isdigit() else -getattr(signal, f"SIG{status}", signal.NSIG)
        return Output(number, rest[:size], rest[size:].decode(errors="replace").strip())

    def output_of(self, command: Sequence[str]) -> str:
        """Run a tool, such as a compiler, and return what it prints; or raise ToolError."""
        done = self.run(command, _SECONDS_FOR_A_TOOL)
        if done.status != 0:
            output = tools.describe_exit(command[0], done.status, done.stderr, local=False)
            raise tools.ToolError(f"{self.transport.name}: {shlex.join(command)}", output)
        return done.stdout.decode(errors="replace").strip()

    def upload(self, data: bytes, name: str, family: str = "") -> None:
        self._uploader.upload(data, name, family)

    def download(self, name: str) -> bytes:
        file, data = shlex.quote(name), bytearray()
        while True:
            wanted = self._blocks["down"]
            query = f"tail -c +{len(data) + 1} {file} 2>/dev/null|head -c {wanted}"
            started = time.monotonic()
            block = self.rpc.try_once(query, "", b"", wanted)
            if block is None or len(block) == wanted:
                self._adapt("down", block is not None, started)
            data += block or b""
            if len(data) > MAX_DOWNLOAD_BYTES:
                limit = f"{MAX_DOWNLOAD_BYTES >> 20} MiB"
                raise BoardLostError(f"{self.transport.name}: it sent more than {limit} of {name}")
            if block is not None and len(block) < wanted:
                return bytes(data)

    def send(self, data: bytes) -> None:
        """Put the data, as it is, into the file "part"."""
        self.hold()
        self.rpc.ask(":", "true >part")
        stored = failed = 0
        while stored < len(data):
            block = data[stored : stored + self._blocks["up"]]
            lines = self._encoded(block)
            take = f"take {len(lines)} {self.rpc.digest(block)} {stored}"
            # The spare line ends make up for a few lost ones.
            payload = b"\n".join(lines) + b"\n" * (4 if self.transport.noisy else 1)
            started = time.monotonic()
            size = self.rpc.try_once("wc -c <part", take, payload, 0) or b""
            arrived = size.strip().isdigit() and int(size) > stored
            self._adapt("up", arrived, started)
            stored, failed = (int(size), 0) if arrived else (stored, failed + 1)
            if failed == _MAX_FAILED_TRIES:
                raise BoardLostError(
                    f"{self.transport.name}: an upload failed {failed} times at byte {stored}. "
                    "The board's disk is full, or the line is too noisy."
                )

    def _encoded(self, block: bytes) -> list[bytes]:
        width = 750 if self.rpc.has_base64 else 240
        parts = [block[start : start + width] for start in range(0, len(block), width)]
        assert len(parts) < MAX_DATA_LINES or not self.transport.noisy
        if self.rpc.has_base64:
            return [base64.b64encode(part) for part in parts]
        return [escaped(part).encode() for part in parts]

    def _adapt(self, direction: str, arrived: bool, started: float) -> None:
        """Grow or shrink the block size: short blocks get through where long ones are hit.

        On a slow link it stays small, since ssh passes nothing on until a packet is whole.
        """
        if arrived and time.monotonic() - started > _SECONDS_FOR_A_BLOCK:
            return
        size = self._blocks[direction] * 3 // 2 if arrived else self._blocks[direction] // 3
        self._blocks[direction] = max(_MIN_BLOCK, min(size, self._max_block))
