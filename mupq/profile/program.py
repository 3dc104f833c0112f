"""The instructions and the functions of a statically linked program."""

import re
import struct
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mupq.build import Toolchain
from mupq.build.symbols import Symbol, read_symbols
from mupq.errors import MupqError
from mupq.profile.encoding import callees

NAMELESS = "(no symbol)"

_FIXED_ADDRESSES = 2  # ELF's ET_EXEC
_LOADED = 1  # PT_LOAD
_PQCLEAN_PREFIX = re.compile(r"^_?PQCLEAN_[A-Z0-9]+_[A-Z0-9]+_+(?=.)")


@dataclass(frozen=True)
class Function:
    name: str
    start: int


def short_name(symbol: str, prefix: str) -> str:
    return _PQCLEAN_PREFIX.sub("", symbol.removeprefix(prefix))


def read_words(program: Path, addresses: Collection[int]) -> dict[int, int]:
    """The instruction at each address. 0 stands for one outside the file, as in the vDSO."""
    image = program.read_bytes()
    kind, table, entry_bytes, entries = struct.unpack_from("<16xH14xQ14xHH", image)
    if kind != _FIXED_ADDRESSES:
        raise MupqError("a profile needs a program at fixed addresses; leave out -static-pie")
    words = dict.fromkeys(addresses, 0)
    for entry in range(table, table + entries * entry_bytes, entry_bytes):
        use, offset, start, size = struct.unpack_from("<I4xQQ8xQ", image, entry)
        for address in addresses:
            if use == _LOADED and start <= address < start + size:
                [words[address]] = struct.unpack_from("<I", image, offset + address - start)
    return words


def find_functions(
    toolchain: Toolchain, program: Path, words: Mapping[int, int], prefix: str
) -> dict[int, Function]:
    """The function that holds each address, named without the implementation's prefix."""
    called = {target for address, word in words.items() for target in callees(address, word)}
    entries = _entries(read_symbols(toolchain, [program])[program], called)
    if not entries:
        raise MupqError("the program has no symbols to name its functions by; leave out -s")
    starts = [entry.address for entry in entries]
    holders = {}
    for address, word in words.items():
        index = bisect_right(starts, address) - 1
        entry = entries[index]
        if word and index >= 0 and (not entry.size or address < entry.address + entry.size):
            holders[address] = entry

    names = {entry: short_name(entry.name, prefix) for entry in holders.values()}
    uses = Counter(names.values())  # static functions of different files may share a name
    functions = {
        entry: Function(name if uses[name] == 1 else f"{name} at {entry.address:#x}", entry.address)
        for entry, name in names.items()
    }
    nameless = Function(NAMELESS, 0)
    return {each: functions[holders[each]] if each in holders else nameless for each in words}


def _entries(symbols: Sequence[Symbol], called: Collection[int]) -> list[Symbol]:
    """One symbol for each function, by address.

    Assembly often has no sizes, and labels for its loops. Such a label starts a function only if
    it is global, is called, or can belong to no other.
    """

    def plainest_first(symbol: Symbol) -> tuple[int, bool, bool, bool, str]:
        name = symbol.name
        return symbol.address, not symbol.size, not symbol.exported, name.startswith("_"), name

    code = [each for each in symbols if each.letter in "TtWi" and not each.name.startswith("$")]
    entries: list[Symbol] = []
    for symbol in sorted(code, key=plainest_first):
        last = entries[-1] if entries else None
        if last and symbol.address < last.address + max(last.size, 1):
            continue
        is_entry = symbol.size or symbol.exported or symbol.address in called
        if is_entry or not last or last.size:
            entries.append(symbol)
    return entries
