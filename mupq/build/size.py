"""The size of a scheme's own code, without common/ and the harness."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from mupq.build.configuration import Asker, without_lto
from mupq.build.model import Built, Configuration, Toolchain
from mupq.build.programs import build
from mupq.build.symbols import Symbol, read_symbols
from mupq.build.toolchain import ask, binutil
from mupq.errors import MupqError
from mupq.store import CodeSize

# ELF and Mach-O section names. Unwind tables, notes and debugging data count as none of these.
_TEXT = re.compile(r"\.text|\.rodata|\.data\.rel\.ro|__text|__const|__cstring|__literal")
_DATA = re.compile(r"\.t?data(?!\.rel\.ro)|__data")
_BSS = re.compile(r"\.t?bss|__bss|__common")
_ELF_LINE = re.compile(r"^(\S+)\s+(\d+)\s+\d+\s*$", re.MULTILINE)
_MACH_O_LINE = re.compile(r"Section \(\w+, (\w+)\): (\d+)")


def code_size(configuration: Configuration, built: Built) -> CodeSize:
    """LTO merges the scheme with everything else, so its files are then compiled again, apart."""
    if configuration.lto:
        configuration = without_lto(configuration)
        [built] = build(configuration, [built.implementation])
    if built.error:
        raise MupqError(built.error)
    if not built.objects:
        return CodeSize(0, 0, 0)
    if not built.replaced:
        return _size(configuration.toolchain, built.objects)
    return _size_of_variant(configuration, built)


def _size_of_variant(configuration: Configuration, built: Built) -> CodeSize:
    """Without the replaced functions, and without the static code and tables that only they use."""
    toolchain = configuration.toolchain
    objects = dict(zip(built.implementation.sources, built.objects, strict=True))
    tables = read_symbols(toolchain, built.objects)
    elf = configuration.target.board.operating_system != "Darwin"
    if elf:
        with TemporaryDirectory() as scratch:
            merged = Path(scratch, "merged.o")
            roots = {each.name for table in tables.values() for each in table if each.exported}
            command = [*toolchain.cc, "-r", "-nostdlib", "-Wl,--gc-sections,--unique=*"]
            command += [f"-Wl,-u,{name}" for name in sorted(roots)]
            ask([*command, *map(str, built.objects), "-o", str(merged)])
            size = _size(toolchain, [merged])
    else:
        size = _size(toolchain, built.objects)

    # The linker can drop nothing from the middle of a section, as in assembly.
    for source, names in built.replaced.items():
        if not elf or source.suffix != ".c":
            end = _end_of_code(toolchain, objects[source])
            dead = sum(_extent(tables[objects[source]], name, end) for name in names)
            size = replace(size, text=size.text - dead)
    return size


def _extent(table: Sequence[Symbol], name: str, end: int) -> int:
    """Without a recorded size, a function reaches to the next one."""
    [symbol] = [each for each in table if each.name == name]
    later = [each.address for each in table if each.function and each.address > symbol.address]
    return symbol.size or min(later, default=end) - symbol.address


def _end_of_code(toolchain: Toolchain, file: Path) -> int:
    """Of an object's functions, which its constants may follow."""
    sections = _sections(toolchain, [file])
    return sum(size for name, size in sections if name.startswith((".text", "__text")))


def _size(toolchain: Toolchain, objects: Sequence[Path]) -> CodeSize:
    return _sum(_sections(toolchain, objects))


def size_elsewhere(toolchain: Toolchain, ask: Asker, objects: Sequence[Path]) -> CodeSize:
    """The size of objects on the machine that `ask` reaches, by that machine's own tool."""
    return _sum(_listed(toolchain, ask, "size", objects) if objects else [])


def _sum(sections: Sequence[tuple[str, int]]) -> CodeSize:
    text, data, bss = (
        sum(size for name, size in sections if kind.match(name)) for kind in (_TEXT, _DATA, _BSS)
    )
    return CodeSize(text, data, bss)


def _sections(toolchain: Toolchain, objects: Sequence[Path]) -> list[tuple[str, int]]:
    return _listed(toolchain, ask, binutil(toolchain, "size"), objects)


def _listed(
    toolchain: Toolchain, ask: Asker, tool: str, objects: Sequence[Path]
) -> list[tuple[str, int]]:
    # -m is the one format that both of Apple's size programs, old and new, print alike.
    options, line = (["-m"], _MACH_O_LINE) if toolchain.mach_o else (["-A", "-d"], _ELF_LINE)
    listing = ask([tool, *options, *map(str, objects)])
    sections = line.findall(listing)
    if not sections:
        raise MupqError(f"size listed no section of {objects[0]}: {listing[:200]!r}")
    return [(name, int(size)) for name, size in sections]
