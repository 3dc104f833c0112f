"""Reads a statically linked AArch64 program: its functions, and its instructions' encodings."""

import re
import struct
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mupq import tools
from mupq.build.toolchain import Symbol, Toolchain
from mupq.errors import MupqError

NAMELESS = "(no symbol)"
PLT = "(PLT)"  # the stubs through which the C library's variants, as of memcpy, are called
INSTRUCTION_BYTES = 4

# Mask, value, and the lowest bit and the width of the offset.
_B = (0xFC000000, 0x14000000, 0, 26)
_BL = (0xFC000000, 0x94000000, 0, 26)
_B_COND = (0xFF000000, 0x54000000, 5, 19)
_CBZ_CBNZ = (0x7E000000, 0x34000000, 5, 19)
_TBZ_TBNZ = (0x7E000000, 0x36000000, 5, 14)

_FIXED_ADDRESSES = 2  # ELF's ET_EXEC
_LOADED = 1  # PT_LOAD
_EXECUTABLE = 1  # PF_X
_PQCLEAN_PREFIX = re.compile(r"^_?PQCLEAN_[A-Z0-9]+_[A-Z0-9]+_+(?=.)")


@dataclass(frozen=True)
class Function:
    name: str
    start: int


def short_name(symbol: str, prefix: str) -> str:
    """Strip our namespace, or PQClean's, from a symbol."""
    return _PQCLEAN_PREFIX.sub("", symbol.removeprefix(prefix))


def read_encodings(program: Path, addresses: Collection[int]) -> dict[int, int]:
    """Read the instruction at each address. 0 stands for one outside the code, as in the vDSO."""
    encodings = dict.fromkeys(addresses, 0)
    for start, code in _code(program):
        for address in addresses:
            if start <= address < start + len(code):
                [encodings[address]] = struct.unpack_from("<I", code, address - start)
    return encodings


def _code(program: Path) -> Iterator[tuple[int, bytes]]:
    """Yield the address and the bytes of each executable segment."""
    image = program.read_bytes()
    kind, table, entry_bytes, entries = struct.unpack_from("<16xH14xQ14xHH", image)
    if kind != _FIXED_ADDRESSES:
        raise MupqError("the program is not at fixed addresses", "leave out -static-pie")
    for entry in range(table, table + entries * entry_bytes, entry_bytes):
        use, flags, offset, start, size = struct.unpack_from("<IIQQ8xQ", image, entry)
        if use == _LOADED and flags & _EXECUTABLE:
            yield start, image[offset : offset + size - size % INSTRUCTION_BYTES]


def function_symbols(toolchain: Toolchain, program: Path) -> list[Symbol]:
    """Return one symbol for each of the program's functions, by address."""
    called = {
        target
        for start, code in _code(program)
        for index, (encoding,) in enumerate(struct.iter_unpack("<I", code))
        if encoding & _BL[0] == _BL[1]
        for target in callees(start + index * INSTRUCTION_BYTES, encoding)
    }
    entries = _entries(toolchain.symbols([program])[program], called)
    if not entries:
        raise MupqError("the program has no symbols to name its functions by", "leave out -s")
    return sorted([*entries, *_stubs(program)], key=lambda each: each.address)


def _stubs(program: Path) -> Iterator[Symbol]:
    """Give the PLT a symbol, or it would pass for a part of the function before it."""
    image = program.read_bytes()
    table, entry_bytes, entries, of_names = struct.unpack_from("<40xQ10xHHH", image)
    places = range(table, table + entries * entry_bytes, entry_bytes)
    sections = [struct.unpack_from("<I12xQQQ", image, place) for place in places]
    for name, start, _, size in sections:
        if size and image.startswith((b".plt\0", b".iplt\0"), sections[of_names][2] + name):
            yield Symbol(PLT, "t", start, size)


def find_functions(
    entries: Sequence[Symbol], encodings: Mapping[int, int], prefix: str, wrappers: Collection[int]
) -> dict[int, Function]:
    """Find the function that holds each address, named without the implementation's prefix.

    `wrappers` are the starts of the harness's functions, which leave their names to the scheme's.
    """
    starts = [entry.address for entry in entries]
    holders = {}
    for address, encoding in encodings.items():
        index = bisect_right(starts, address) - 1
        entry = entries[index]
        if encoding and index >= 0 and (not entry.size or address < entry.address + entry.size):
            holders[address] = entry

    names = {entry: short_name(entry.name, prefix) for entry in holders.values()}
    taken = {name for entry, name in names.items() if entry.address not in wrappers}
    names |= {
        entry: f"{name} (harness)"
        for entry, name in names.items()
        if entry.address in wrappers and name in taken
    }
    uses = Counter(names.values())  # static functions of different files may share a name
    functions = {
        entry: Function(name if uses[name] == 1 else f"{name} at {entry.address:#x}", entry.address)
        for entry, name in names.items()
    }
    nameless = Function(NAMELESS, 0)
    return {each: functions[holders[each]] if each in holders else nameless for each in encodings}


def _entries(symbols: Sequence[Symbol], called: Collection[int]) -> list[Symbol]:
    """Choose one symbol for each function, by address.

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


def disassemble(toolchain: Toolchain, program: Path, first: int, last: int) -> dict[int, str]:
    """Return the instructions between two addresses as objdump spells them, without comments."""
    span = f"--start-address={first}", f"--stop-address={last + INSTRUCTION_BYTES}"
    objdump = toolchain.binutil("objdump")
    listing = tools.run([objdump, "-d", "-z", "--no-show-raw-insn", *span, str(program)])
    lines = re.findall(r"^ *([0-9a-f]+):\s+(.+?)\s*(?:<.*|//.*)?$", listing, re.MULTILINE)
    return {int(address, 16): " ".join(text.split()) for address, text in lines}


def is_vector(encoding: int) -> bool:
    """Tell whether it works on the SIMD and floating-point registers, or loads them."""
    group = encoding >> 25 & 0b1111
    return group & 0b0110 == 0b0110 or group == 0b0010  # the second is SVE


def is_branch(encoding: int) -> bool:
    return (
        _is_indirect(encoding) or _target(0, encoding, _B, _BL, _B_COND, _CBZ_CBNZ, _TBZ_TBNZ) != []
    )


def successors(address: int, encoding: int) -> list[int]:
    """Return where its function may go on: after a call, and nowhere after an indirect jump."""
    if _is_indirect(encoding) and not encoding >> 21 & 1:
        return []
    conditional = _target(address, encoding, _B_COND, _CBZ_CBNZ, _TBZ_TBNZ)
    return _target(address, encoding, _B) or [address + INSTRUCTION_BYTES, *conditional]


def callees(address: int, encoding: int) -> list[int]:
    return _target(address, encoding, _BL)


def _is_indirect(encoding: int) -> bool:
    return encoding & 0xFE000000 == 0xD6000000


def _target(address: int, encoding: int, *forms: tuple[int, int, int, int]) -> list[int]:
    for mask, value, lowest, width in forms:
        if encoding & mask == value:
            sign = 1 << width - 1
            offset = (encoding >> lowest & (1 << width) - 1 ^ sign) - sign
            return [address + offset * INSTRUCTION_BYTES]
    return []
