"""Reads the sections of a scheme's own code, without common/ and the harness: mainly its size."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple, replace
from pathlib import Path

from mupq.build.builder import build
from mupq.build.built import Built
from mupq.build.configuration import Configuration
from mupq.build.toolchain import Symbol, Toolchain
from mupq.discover import headers
from mupq.errors import MupqError
from mupq.store import CodeSize

# ELF and Mach-O section names.
_TEXT = re.compile(r"\.text|\.rodata|\.progmem|\.data\.rel\.ro|__text|__const|__cstring|__literal")
_DATA = re.compile(r"\.t?data(?!\.rel\.ro)|__data")
_BSS = re.compile(r"\.t?bss|\.noinit|__bss|__common|\*COM\*")
_CONSTRUCTORS = re.compile(r"\.init_array|\.ctors|__mod_init_func|__init_offsets")
# Unwind tables, notes, debugging data and start-up code count as none of those.
_UNCOUNTED = re.compile(
    r"\.(comment|note|debug|group|llvm|sframe|[cd]tors|(init|fini)(_array|\d))|__(mod|init)_"
    r"|(\.|__)(eh_frame|gcc_except_tab|unwind_info)"
)
# What a Mach-O segment's sections count as. Any other is writable, and size does not show which of
# its sections are zero-filled.
_BY_SEGMENT = {
    "__TEXT": "__text",
    "__DATA_CONST": "__const",
    "__DWARF": "",
    "__LD": "",
    "__LLVM": "",
}
_ELF_LINE = re.compile(r"^(\S+)\s+(\d+)\s+\d+\s*$", re.MULTILINE)
_MACH_O_LINE = re.compile(r"Section \((\w+), (\w+)\): (\d+)")
_ELF_HEADER = re.compile(r"\] (\S+) +(\w+) +(?:[0-9a-f]+ +){4}([A-Za-z]+) ")  # name, type, flags
_MAX_ADAPTER_BYTES = 2048  # more than ours has at any -O level, with thin wrappers inlined


def code_size(configuration: Configuration, built: Built) -> CodeSize:
    """Add up its objects, but for those that only prepared keys need, and its archives' share."""
    c, built = configuration, _readable(configuration, built)
    own = _size_without(c, built, _only_for_prepared_keys(c.toolchain, built))
    if built.linked.archives:
        before, after = (_sum(c, _merged_sections(c, built, each)) for each in (False, True))
        sizes = zip(*map(astuple, (own, after, before)), strict=True)
        own = CodeSize(*(o + a - b for o, a, b in sizes))
    if _is_inline(c, built):
        raise MupqError("its header holds its code, which cannot be told from the harness's")
    if not own.text:
        raise MupqError("none of its code is in a source or an archive")
    return own


def _is_inline(configuration: Configuration, built: Built) -> bool:
    """Tell whether the adapter got more from the API's headers than wrappers of outside code."""
    each, toolchain = built.implementation, configuration.toolchain
    code = headers.text(each, headers.of(each).values())
    if not built.adapter or not re.search(r"\b(static|inline)\b", code):
        return False
    if _size(configuration, [toolchain.executor.locate(built.adapter)]).total > _MAX_ADAPTER_BYTES:
        return True
    adapter, *tables = toolchain.symbols([built.adapter, *built.objects]).values()
    defined = {symbol.name for table in tables for symbol in table if symbol.function}
    return not built.linked.names and defined.isdisjoint(s.name for s in adapter if s.undefined)


@contextmanager
def merged(configuration: Configuration, built: Built, with_archives: bool) -> Iterator[str]:
    """Make one object of its own and the adapter, and of what they take from its archives."""
    assert built.adapter
    toolchain = configuration.toolchain
    objects = map(toolchain.executor.locate, (built.adapter, *built.objects))
    archives = built.linked.located(toolchain) if with_archives else []
    with toolchain.executor.scratch() as scratch:
        configuration.merge(f"{scratch}/merged.o", *objects, *archives)
        yield f"{scratch}/merged.o"


def _merged_sections(
    configuration: Configuration, built: Built, with_archives: bool
) -> list[tuple[str, int]]:
    with merged(configuration, built, with_archives) as file:
        return _sections(configuration.toolchain, [file])


def prepared_code_size(configuration: Configuration, built: Built) -> CodeSize:
    """Return what `code_size` leaves out."""
    c, built = configuration, _readable(configuration, built)
    whole = _size_without(c, built, ())
    plain = _size_without(c, built, _only_for_prepared_keys(c.toolchain, built))
    return CodeSize(whole.text - plain.text, whole.data - plain.data, whole.bss - plain.bss)


def _only_for_prepared_keys(toolchain: Toolchain, built: Built) -> set[Path]:
    """Find the objects that a linker would take from a library for the prepared API alone.

    A variant holds its base's, whether it makes the claim or not. If the symbols do not show which
    functions are the API's, there are none, so that no size is too small.
    """
    if not any(each.has_prepared_keys for each in built.implementation.lineage):
        return set()
    api, tables = built.implementation.scheme.kind.prepared, toolchain.symbols(built.objects)

    def defining(function: str) -> set[Path]:
        return {
            file
            for file, table in tables.items()
            if any(each.function and each.name.endswith(function) for each in table)
        }

    plain = list(map(defining, api.plain_functions))
    if not all(plain):
        return set()
    names = (*api.functions, *api.optional_functions)
    prepared = _needed(tables, (file for name in names for file in defining(name)))
    return prepared - _needed(tables, (tables.keys() - prepared).union(*plain))


def _needed(tables: Mapping[Path, Sequence[Symbol]], roots: Iterable[Path]) -> set[Path]:
    """Return these objects, and all that they refer to, directly or not."""
    exports = {file: {s.name for s in table if s.exported} for file, table in tables.items()}
    reached = list(set(roots))
    for file in reached:  # which grows meanwhile
        # A weak definition counts as a reference: a variant's function takes its place.
        wanted = {each.name for each in tables[file] if each.undefined or each.exported}
        reached += [other for other in tables if other not in reached and exports[other] & wanted]
    return set(reached)


def _size_without(
    configuration: Configuration, built: Built, left_out: Collection[Path]
) -> CodeSize:
    toolchain, runtime = configuration.toolchain, configuration.board.architecture.runtime
    kept = [each for each in built.objects if each not in left_out]
    objects = [toolchain.executor.locate(each) for each in kept]
    has_cpp = built.implementation.has_cpp and not toolchain.mach_o
    if not (built.replaced or has_cpp or (runtime and objects)):
        return _size(configuration, objects)

    # A variant's size leaves out the replaced functions, and the static code that only they use.
    # Merging also counts once what C++ puts into every object that needs it.
    tables, elf = toolchain.symbols(kept), not toolchain.mach_o
    with toolchain.executor.scratch() as scratch:
        if elf:
            roots = {each.name for table in tables.values() for each in table if each.exported}
            unused = ["-Wl,--gc-sections,--unique=*", *(f"-Wl,-u,{name}" for name in sorted(roots))]
            flags = unused if built.replaced else ()
            configuration.merge(f"{scratch}/merged.o", *flags, *objects, *runtime)
        size = _size(configuration, [f"{scratch}/merged.o"] if elf else objects)

    # The linker can drop nothing from the middle of a section, as in assembly.
    for source, file in zip(built.implementation.sources, built.objects, strict=True):
        if file in kept and source in built.replaced and not (elf and source.suffix == ".c"):
            sections = _sections(toolchain, [toolchain.executor.locate(file)])
            end = sum(size for name, size in sections if name.startswith((".text", "__text")))
            names = built.replaced[source]
            names = _not_dropped(names, tables[file], dict(sections)) if elf else names
            dead = sum(_extent(tables[file], name, end) for name in names)
            size = replace(size, text=size.text - dead)
    return size


def has_constructor(configuration: Configuration, built: Built) -> bool:
    """Tell whether any of its code runs before main."""
    toolchain, built = configuration.toolchain, _readable(configuration, built)
    if built.linked.archives:
        sections = _merged_sections(configuration, built, with_archives=True)
    else:
        sections = _sections(toolchain, [toolchain.executor.locate(each) for each in built.objects])
    return any(_CONSTRUCTORS.match(name) for name, _ in sections)


def without_lto(configuration: Configuration, programs: Sequence[Built]) -> Sequence[Built]:
    """Return builds whose objects have sections. Under LTO, they are compiled again without."""
    if not configuration.lto:
        return programs
    return build(configuration.without_lto(), [built.implementation for built in programs])


def _readable(configuration: Configuration, built: Built) -> Built:
    [built] = without_lto(configuration, [built])
    if built.error:
        raise MupqError(built.error)
    return built


def _not_dropped(
    replaced: Sequence[str], table: Sequence[Symbol], sections: Collection[str]
) -> tuple[str, ...]:
    """Return the replaced functions of an object whose section the linker has had to keep."""
    live = {each.name for each in table if each.function}.difference(replaced)
    alone = {name for name in replaced if f".text.{name}" in sections and f"_{name}" not in live}
    return tuple(name for name in replaced if live and name not in alone)


def _extent(table: Sequence[Symbol], name: str, end: int) -> int:
    """Return a function's size. Without a recorded one, it reaches to the next, or to `end`."""
    [symbol] = [each for each in table if each.name == name]
    later = [each.address for each in table if each.function and each.address > symbol.address]
    return symbol.size or min(later, default=end) - symbol.address


def _size(configuration: Configuration, objects: Sequence[str]) -> CodeSize:
    return _sum(configuration, _sections(configuration.toolchain, objects) if objects else [])


def _sum(configuration: Configuration, sections: Sequence[tuple[str, int]]) -> CodeSize:
    if configuration.board.architecture.constants_in_ram:
        sections = [(re.sub(r"^\.rodata", ".data", name), size) for name, size in sections]
    text, data, bss = (
        sum(size for name, size in sections if kind.match(name)) for kind in (_TEXT, _DATA, _BSS)
    )
    return CodeSize(text, data, bss)


def _sections(toolchain: Toolchain, objects: Sequence[str]) -> list[tuple[str, int]]:
    """List names and sizes. A name of the scheme's own gets a usual one in front, to be counted."""
    # -m is the one format that both of Apple's size programs, old and new, print alike.
    options = ["-m"] if toolchain.mach_o else ["-A", "-d", "--common"]
    listing = toolchain.executor.ask([toolchain.binutil("size"), *options, *objects])
    found = (_MACH_O_LINE if toolchain.mach_o else _ELF_LINE).findall(listing)
    if not found:
        raise MupqError(f"size listed no section of {objects[0]}: {listing[:200]!r}")
    sections = [(name, int(size)) for *_, name, size in found]
    usual = (_TEXT, _DATA, _BSS, _UNCOUNTED)
    own = {name for name, size in sections if size and not any(e.match(name) for e in usual)}
    if toolchain.mach_o:
        kinds = {name: _BY_SEGMENT.get(segment, "__data") for segment, name, _ in found}
    else:
        kinds = _loaded_sections(toolchain, objects) if own else {}
    return [(kinds.get(name, "") + name if name in own else name, size) for name, size in sections]


def _loaded_sections(toolchain: Toolchain, objects: Sequence[str]) -> dict[str, str]:
    """Return, for each ELF section that takes memory, the usual one that has its flags."""
    listing = toolchain.executor.ask([toolchain.binutil("readelf"), "-SW", *objects])
    return {
        name: ".bss" if kind == "NOBITS" else ".data" if "W" in flags else ".text"
        for name, kind, flags in _ELF_HEADER.findall(listing)
        if "A" in flags
    }
