"""A private directory on a board: files go in and out of it, and programs run in it."""

import base64
import gzip
import lzma
import math
import re
import shlex
import signal
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from mupq.errors import MupqError, tool_failure
from mupq.run.errors import BoardLostError
from mupq.run.exchange import MOST_DATA_LINES, Exchange, escaped
from mupq.run.lines import Line
from mupq.run.lock import WAITING
from mupq.run.process import MOST_STDOUT_BYTES, Output, flooded, hung

MOST_DOWNLOAD_BYTES = 64 << 20  # board.sh lets no program write a larger file

_ENDING = re.compile(rb"(?:SIG)?([0-9]{1,3}|hung|[A-Z][A-Z0-9+-]*) ([0-9]{1,19})\n")
_SMALLEST_BLOCK = 128
_MOST_FRUITLESS_TRIES = 20
_SECONDS_FOR_A_TOOL = 600
# Best first. Each is tried on the board, since a command of that name may not be able to unpack.
_PACKERS: dict[str, Callable[[bytes], bytes]] = {
    "xz -dc": lambda data: lzma.compress(data, check=lzma.CHECK_CRC32),
    "gzip -dc": lambda data: gzip.compress(data, 6),
    "cat": bytes,
}


class Session:
    """For one thread at a time. File names are relative to the directory."""

    def __init__(self, line: Line, cancelled: threading.Event, note: Callable[[str], None]) -> None:
        self.line, self.cancelled, self.note = line, cancelled, note
        self.warnings: list[str] = []
        self._exchange = Exchange(line, cancelled)
        self._unpacker = ""
        # On a serial line, a block takes about a second and a half.
        self._largest = min(int(1 / line.seconds_per_byte), 11_520) if line.noisy else 1 << 18
        self._blocks = {"up": self._largest, "down": self._largest // 8}

    def start(self) -> None:
        self._exchange.start()
        text = Path(__file__).with_name("board.sh").read_text()
        functions = re.sub(r"^\s*(#.*\n\s*)*", "", text, flags=re.MULTILINE)
        if not self._exchange.ask('printf %s "$home"', f"{functions}enter"):
            raise MupqError(
                f"{self.line.name}: no program can be stored and run in the board's "
                "$TMPDIR, /tmp, /var/tmp or home directory"
            )

    def close(self) -> None:
        self._exchange.close()

    def ask(self, script: str) -> bytes:
        """All that a quick script prints."""
        self._exchange.ask(":", f"({script}\n) </dev/null >answer 2>&1")
        return self.download("answer")

    def hold(self) -> None:
        """Wait until no other run is using the board."""
        waited = False
        while (state := self._exchange.ask("printf $locked", "hold")) == b"busy":
            if not waited:
                self.note(WAITING.format(self.line.name))
            waited = True
            self.cancelled.wait(1)
        if state != b"yes" and not self.warnings:
            self.warnings.append(
                "The board could not be locked (that takes flock or perl, and a readable "
                "/tmp/pqv8.lock), so another run may have used it at the same time."
            )
            self.note(self.warnings[0])

    def run(self, command: Sequence[str], patience: float) -> Output:
        """The command may take any time, as long as it is never silent for `patience` seconds."""
        self.hold()
        job = shlex.join(["job", str(math.ceil(patience)), str(MOST_STDOUT_BYTES), *command])
        first_line = self._exchange.ask("head -n 1 result", job)
        if not (ending := _ENDING.fullmatch(first_line)):
            raise BoardLostError(f"{self.line.name}: the board kept no output; is its disk full?")
        status, size = ending[1].decode(), int(ending[2])
        if size > MOST_STDOUT_BYTES:
            raise flooded()
        if status == "hung":
            raise hung(patience)
        rest = self.download("result").partition(b"\n")[2]
        number = int(status) if status.isdigit() else -getattr(signal, f"SIG{status}", signal.NSIG)
        return Output(number, rest[:size], rest[size:].decode(errors="replace").strip())

    def output_of(self, command: Sequence[str]) -> str:
        """For tools, such as a compiler."""
        done = self.run(command, _SECONDS_FOR_A_TOOL)
        if done.status != 0:
            cause = tool_failure(command[0], done.status, done.stderr, here=False)
            raise MupqError(f"{self.line.name}: {shlex.join(command)} failed:\n{cause}")
        return done.stdout.decode(errors="replace").strip()

    def upload(self, data: bytes, name: str) -> None:
        self._unpacker = self._unpacker or self._find_unpacker()
        if problem := self._upload(data, name, self._unpacker):
            raise BoardLostError(f"{self.line.name}: an upload arrived damaged. {problem}")

    def download(self, name: str) -> bytes:
        file, data = shlex.quote(name), bytearray()
        while True:
            wanted = self._blocks["down"]
            query = f"tail -c +{len(data) + 1} {file} 2>/dev/null|head -c {wanted}"
            block = self._exchange.try_once(query, "", b"", wanted)
            if block is None or len(block) == wanted:
                self._adapt("down", block is not None)
            data += block or b""
            if len(data) > MOST_DOWNLOAD_BYTES:
                raise BoardLostError(
                    f"{self.line.name}: it sent more than {MOST_DOWNLOAD_BYTES >> 20} MiB of {name}"
                )
            if block is not None and len(block) < wanted:
                return bytes(data)

    def _find_unpacker(self) -> str:
        # xz saves a fifth of the bytes, and takes longer than a network needs for those.
        *candidates, plain = list(_PACKERS)[0 if self.line.noisy else 1 :]
        return next((each for each in candidates if not self._upload(b"x", "x", each)), plain)

    def _upload(self, data: bytes, name: str, unpacker: str) -> str:
        """What went wrong, if anything did."""
        self._send(_PACKERS[unpacker](data))
        file = shlex.quote(name)
        script = f"{unpacker} <part >{file}&&chmod +x {file}&&$1 <{file}"
        done = self.run(["sh", "-c", script, "sh", self._exchange.checksum], _SECONDS_FOR_A_TOOL)
        if done.stdout.startswith(self._exchange.digest(data).encode()):
            return ""
        return done.stderr or "Its checksum is wrong."

    def _send(self, data: bytes) -> None:
        self.hold()
        self._exchange.ask(":", "true >part")
        stored = fruitless = 0
        while stored < len(data):
            block = data[stored : stored + self._blocks["up"]]
            lines = self._encoded(block)
            take = f"take {len(lines)} {self._exchange.digest(block)} {stored}"
            # The spare line ends make up for a few lost ones.
            payload = b"\n".join(lines) + b"\n" * (4 if self.line.noisy else 1)
            size = self._exchange.try_once("wc -c <part", take, payload, 0) or b""
            arrived = size.strip().isdigit() and int(size) > stored
            self._adapt("up", arrived)
            stored, fruitless = (int(size), 0) if arrived else (stored, fruitless + 1)
            if fruitless == _MOST_FRUITLESS_TRIES:
                raise BoardLostError(
                    f"{self.line.name}: an upload failed {fruitless} times at byte {stored}. "
                    "The board's disk is full, or the line is too noisy."
                )

    def _encoded(self, block: bytes) -> list[bytes]:
        width = 750 if self._exchange.has_base64 else 240
        parts = [block[start : start + width] for start in range(0, len(block), width)]
        assert len(parts) < MOST_DATA_LINES or not self.line.noisy
        if self._exchange.has_base64:
            return [base64.b64encode(part) for part in parts]
        return [escaped(part).encode() for part in parts]

    def _adapt(self, direction: str, arrived: bool) -> None:
        """Short blocks get through where long ones are always hit."""
        size = self._blocks[direction] * 3 // 2 if arrived else self._blocks[direction] // 3
        self._blocks[direction] = max(_SMALLEST_BLOCK, min(size, self._largest))
