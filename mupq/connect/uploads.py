"""Gets a file to a board in few bytes: not at all if the board has kept it, or as a delta.

Programs are mostly the same C library, at addresses that differ, so few blocks repeat exactly. A
delta therefore uses the board's own xz. The stream of an earlier file followed by the new one
begins as the earlier file's stream does, and the board has that part: only the rest is sent.
"""

import gzip
import hashlib
import lzma
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from mupq import paths
from mupq.connect.rpc import escaped
from mupq.errors import BoardLostError

if TYPE_CHECKING:
    from mupq.connect.shell import Shell

MAX_KEPT_KIB = 64 << 10  # on the board, which then starts afresh

_KEPT_BASES = 8  # on this machine
# An LZMA2 chunk holds at most 2 MiB, so one ends in these zeros, and no later byte changes the
# chunks of the file before them.
_PADDING = bytes(2 << 20)
# The dictionary reaches back over two files and their padding.
_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": 8 << 20}]
_FAST_BYTES_PER_SECOND = 500_000  # above this, xz takes longer than the bytes that it saves
_MAX_DELTA_SHARE = 0.6  # of its base's size. A file that is less alike becomes a base itself


@dataclass(frozen=True)
class _Entry:
    """A file as the board keeps it: a stream that unpacks to it, from `offset` on."""

    digest: str  # of the file
    unpacker: str
    stream: bytes
    offset: int = 0
    parent: "_Entry | None" = None  # whose stream begins likewise

    @cached_property
    def name(self) -> str:
        return f"{self.digest}.{_digest(self.stream)}"

    @cached_property
    def sent(self) -> bytes:
        """What the board stores, and board.sh's `stream` reads."""
        parent, shared = "-", 0
        if self.parent:
            parent = self.parent.name
            pairs = enumerate(zip(self.parent.stream, self.stream, strict=False))
            shared = next((index for index, (theirs, ours) in pairs if theirs != ours), 0)
        head = f"{parent} {shared} {self.offset + 1} {self.unpacker}\n"
        return head.encode() + self.stream[shared:]


class Uploader:
    """Uploads through one shell. Every file is checked by its checksum once it is unpacked."""

    def __init__(self, shell: "Shell") -> None:
        self._shell = shell
        self._eldest: dict[str, _Entry] = {}  # the first that was sent of the latest family
        self._is_fast = False

    def upload(self, data: bytes, name: str, family: str = "") -> None:
        """Put the data into the file `name`. Files of one `family` are most alike."""
        if not self._restore(data, name):
            return
        for _ in range(2):
            entry = self._packed(data, PurePath(name).suffix, family)
            started = time.monotonic()
            self._shell.send(entry.sent)
            in_time = len(entry.sent) > (time.monotonic() - started) * _FAST_BYTES_PER_SECOND
            self._is_fast = in_time and not self._shell.transport.noisy
            self._shell.rpc.ask(":", f"store {entry.name}")
            if not (problem := self._restore(data, name)):
                return
            self._shell.rpc.ask(":", "forget")
        raise BoardLostError(f"{self._shell.transport.name}: an upload arrived damaged. {problem}")

    def _restore(self, data: bytes, name: str) -> str:
        """Have the board make the file of what it keeps. Return what went wrong, if anything."""
        done = self._shell.call(["restore", _digest(data), str(len(data)), name])
        if done.stdout.startswith(self._shell.rpc.digest(data).encode()):
            return ""
        return done.stderr or "Its checksum is wrong."

    def _packed(self, data: bytes, suffix: str, family: str) -> _Entry:
        """Pack it in the best way that the board can unpack, given what the board has."""
        digest = _digest(data)
        bases = [each for name, each in self._bases.items() if name == each.name + suffix]
        eldest = self._eldest.get(family)
        parents = {each.name: each for each in (*bases, eldest) if each}
        kept = self._shell.rpc.ask(f"kept {' '.join(parents)}", f"trim {MAX_KEPT_KIB}")
        if self._gzip and (self._is_fast or not self._xz):
            return _Entry(digest, self._gzip, gzip.compress(data, 6, mtime=0))
        if not self._xz:
            return _Entry(digest, "cat", data)

        entry = None
        if found := [each for name, each in parents.items() if name.encode() in kept]:
            parent = found[-1]
            before = lzma.decompress(parent.stream)
            entry = _Entry(digest, self._xz, _xz(before + data + _PADDING), len(before), parent)
        if not entry or len(entry.sent) > _MAX_DELTA_SHARE * len(parent.stream):
            entry = _Entry(digest, self._xz, _xz(data + _PADDING))
            self._bases[entry.name + suffix] = entry
            _store_base(entry.name + suffix, entry.stream)
        if family and not eldest:
            self._eldest = {family: entry}
        return entry

    @cached_property
    def _bases(self) -> dict[str, _Entry]:
        """The bases by their file names here, the latest last. A damaged one has another name."""
        stored = _stored_bases().items()
        return {name: _Entry(name.partition(".")[0], self._xz, stream) for name, stream in stored}

    @cached_property
    def _xz(self) -> str:
        return self._unpacker(_xz, "xz -dc", "xzcat")

    @cached_property
    def _gzip(self) -> str:
        return self._unpacker(gzip.compress, "gzip -dc")

    def _unpacker(self, pack: Callable[[bytes], bytes], *commands: str) -> str:
        """Return the first command that really unpacks on the board; or nothing."""
        sample = f"printf '{escaped(pack(b'x'))}'"
        return next((c for c in commands if self._shell.rpc.ask(f"{sample}|{c}") == b"x"), "")


def _xz(data: bytes) -> bytes:
    return lzma.compress(data, check=lzma.CHECK_CRC32, filters=_FILTERS)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _base_files() -> list[Path]:
    return sorted(paths.sent_dir().glob("*"), key=lambda file: file.stat().st_mtime)


def _stored_bases() -> dict[str, bytes]:
    """Read the bases that earlier commands sent. Without them, a file is merely sent whole."""
    with suppress(OSError):
        return {file.name: file.read_bytes() for file in _base_files()}
    return {}


def _store_base(name: str, stream: bytes) -> None:
    with suppress(OSError):
        paths.sent_dir().mkdir(parents=True, exist_ok=True)
        (paths.sent_dir() / name).write_bytes(stream)
        for file in _base_files()[:-_KEPT_BASES]:
            file.unlink()
