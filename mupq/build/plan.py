"""The steps of a build: what all programs share, and what each implementation adds.

A program is a main (the harness, or the constant-time driver), an adapter that is compiled against
the implementation's api.h, the implementation's objects, and common/ as an archive.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from mupq import kinds, paths
from mupq.build import adapter as adapting
from mupq.build.configuration import Configuration
from mupq.build.executor import Step, directory_name, draft
from mupq.build.overlay import WEAK, Overlay, write
from mupq.build.symmetric import Library
from mupq.build.tooling import Tooling, tooling_for
from mupq.discover import Implementation
from mupq.discover.model import CPP_SUFFIXES, HEADER_SUFFIXES, SOURCE_SUFFIXES

STRICT_FLAGS = ("-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror")

_PORTABLE_FLAG = "-DPQV8_PORTABLE"
_WRAP = "-Wl,--wrap="  # Apple's linker has nothing like it
_ALLOCATORS = (
    *("malloc", "calloc", "realloc", "free", "aligned_alloc", "posix_memalign", "memalign"),
    *("mmap", "mmap64", "munmap"),
)

Replaced = Mapping[Path, Sequence[str]]  # the symbols that a variant replaces, by the base's file


@dataclass(frozen=True)
class Program:
    """One way to link an implementation."""

    name: str  # of the file
    main: tuple[str, ...] = ("core/*", "kinds/*", "counters/*", "platform/*")  # in common/harness
    library_flags: tuple[str, ...] = ()  # for common/
    ldflags: tuple[str, ...] = ()
    # Unless None, the implementation's file of kernels takes the adapter's place, with these flags.
    probe_flags: tuple[str, ...] | None = None


PLAIN = Program("plain")
HASHING = Program("hashing", library_flags=("-DPQV8_PROFILE_HASHING",))  # never gives a speed
# The linker sends these calls through common/harness/memory/, which counts the heap.
MEMORY = Program(
    "memory", main=(*PLAIN.main, "memory/*"), ldflags=tuple(_WRAP + name for name in _ALLOCATORS)
)
# Without LTO in the probes a kernel stays a call, which cannot be fitted to its arguments there.
# The no-ops that align a loop would be counted as the kernel's.
KERNELS = Program(
    kinds.KERNELS.name,
    main=("core/*", f"adapters/{kinds.KERNELS.adapter.name}", "counters/*", "platform/*"),
    probe_flags=("-DPQV8_PROBE_TIMED=1", "-fno-lto", "-falign-loops=1"),
)


@dataclass(frozen=True)
class Unit:
    """Where the compiler finds one implementation's files, and with which flags."""

    implementation: Implementation
    directory: Path  # of the build
    place: str  # its own directory, inside that
    library: Library | None  # another project's symmetric code, if it links that
    tooling: Tooling  # its compiler, flags and libraries
    first_header: Path | None = None  # precompiled, for our own C files

    @property
    def symmetric(self) -> str:
        ours = "portable" if self.implementation.portable_symmetric else "tuned"
        return self.library.name if self.library else ours

    def name_of(self, program: Program) -> str:
        """Name the program's file. Each file of kernels has its own."""
        if program.probe_flags is None:
            return program.name
        return directory_name(program.name, self.implementation.kernels)

    @cached_property
    def overlay(self) -> Overlay:
        return Overlay(self.implementation, self.directory / self.place / "sources", self._commons)

    @property
    def flags(self) -> list[str]:
        implementation = self.implementation
        flags = [f"-I{directory}" for directory in self.overlay.search_path]
        defines = (*implementation.defines, *(self.library.defines if self.library else ()))
        flags += [f"-D{define}" for define in defines]
        for flag, value in self.tooling.paths:
            is_copied = value.startswith("/") and value.endswith(HEADER_SUFFIXES)
            flags += [flag, str(self.overlay.path(Path(value))) if is_copied else value]
        return [*flags, _PORTABLE_FLAG] if implementation.portable_symmetric else flags

    @property
    def _commons(self) -> list[Path]:
        theirs = self.library.include_dirs if self.library else ()
        others = paths.compatibility_dirs()
        return [*theirs, paths.common_dir(), *others]


@dataclass(frozen=True)
class Plan:
    """The steps of one implementation."""

    objects: list[Step]
    others: list[Step]  # the adapter, and what the objects are made from
    links: dict[Program, Step]
    adapter: Step

    @property
    def steps(self) -> list[Step]:
        return [*self.objects, *self.others, *self.links.values()]


def prepare(configuration: Configuration, implementation: Implementation) -> Unit:
    """Give the implementation its place in the build, and an overlay there if it needs one."""
    tooling = tooling_for(configuration, implementation)
    library = configuration.library_for(implementation)
    label = f"{implementation.scheme.name}_{implementation.name}"
    identity: object = (
        (implementation.directory, library.directory) if library else implementation.directory
    )
    if tooling.configuration.toolchain != configuration.toolchain:  # which may be updated
        identity = (identity, tooling.configuration.toolchain)
    place = f"schemes/{directory_name(label, identity)}"
    unit = Unit(implementation, configuration.directory, place, library, tooling)
    unit.overlay.write()
    return unit


def with_precompiled_neon(configuration: Configuration, unit: Unit) -> Unit:
    """Precompile arm_neon.h, on which gcc spends half its time. The objects stay the same.

    It must then come first in each file, which a user's code may not expect, so only the tests'
    strict builds do this. The caller holds the lock of the build directory.
    """
    c, implementation = configuration, unit.implementation
    is_neon = any("asimd" in each.features for each in implementation.requirements)
    is_ours = _is_ours(implementation.directory) and unit.tooling.configuration == c
    if not (c.strict and c.toolchain.family == "gcc" and not c.lto and is_neon and is_ours):
        return unit
    header = unit.directory / "neon.h"
    compiled, new = Path(f"{header}.gch"), Path(draft(str(header)))
    if not compiled.exists():
        header.write_text("#include <arm_neon.h>\n", encoding="utf-8")
        c.toolchain.compile(*c.cflags, *STRICT_FLAGS, "-c", str(header), "-o", str(new))
        new.replace(compiled)
    return replace(unit, first_header=header)


def main_steps(configuration: Configuration, program: Program) -> list[Step]:
    """Compile the program's main. Never with LTO, which could move work out of an interval."""
    root, flags = paths.harness_dir(), _harness_flags(configuration)
    firmware = configuration.board.architecture.firmware
    # Its empty probes, whose cost is subtracted, must be compiled as the others are.
    own = {kinds.KERNELS.adapter: [*flags, *(program.probe_flags or ())]}
    return [
        _compile(configuration, f"harness/{source.parent.name}", source, own.get(source, flags))
        for pattern in ([firmware] if firmware else program.main)
        for source in sorted(root.glob(pattern))
        if _is_source(source)
    ]


def kind_steps(configuration: Configuration, kind: kinds.Kind) -> list[Step]:
    """Compile the part of the harness that only this kind's programs link."""
    if configuration.board.architecture.firmware:
        return []
    flags = _harness_flags(configuration)
    return [_compile(configuration, f"harness/{e.parent.name}", e, flags) for e in kind.harness]


def _harness_flags(configuration: Configuration) -> list[str]:
    return ["-std=c11", *(["-fno-lto"] if configuration.lto else [])]  # whatever --cflags says


def library_steps(
    configuration: Configuration, units: Sequence[Unit], programs: Sequence[Program]
) -> list[Step]:
    """Make each archive of symmetric code that the programs link.

    None has a randombytes, since the main brings its own RNG. A firmware links none.
    """
    if configuration.board.architecture.firmware:
        return []
    c, ar, steps = configuration, configuration.toolchain.archiver(configuration.lto), []

    def archive(name: str, files: Sequence[Path], flags: Sequence[str], ours: bool) -> None:
        sources = (file for file in files if _is_source(file) and file.name != "randombytes.c")
        place = name.removesuffix(".a")
        objects = [_compile(c, place, source, flags, ours) for source in sources]
        members = tuple(step.output for step in objects)
        steps.extend([*objects, Step(name, (ar, "rcs", draft(name), *members), members)])

    common = sorted(paths.common_dir().glob("*"))
    for portable in {unit.implementation.portable_symmetric for unit in units}:
        for program in programs:
            flags = [*([_PORTABLE_FLAG] if portable else []), *program.library_flags]
            archive(archive_name(portable, program), common, flags, ours=True)
    for library in {unit.library for unit in units if unit.library}:
        archive(_library_archive_name(library), library.sources, library.flags, ours=False)
    return steps


def archive_name(portable: bool, program: Program = PLAIN) -> str:
    """Name our common/ as the program links it, relative to the build directory."""
    hooks = program.name if program.library_flags else PLAIN.name
    return f"common/{'portable' if portable else 'tuned'}-{hooks}.a"


def survey_steps(unit: Unit) -> list[Step]:
    """Make objects that nm can read: one for each source, then the adapter."""
    own = unit.tooling.configuration
    place, plain = f"{unit.place}/survey" if own.lto else unit.place, own.without_lto()
    return [*_objects(plain, unit, place, {}), _adapter(plain, unit, place)]


def plan(
    configuration: Configuration,
    unit: Unit,
    replaced: Replaced,
    mains: Mapping[Program, Sequence[Step]],
) -> Plan:
    """Compile the implementation once, and link it as each program."""
    c, portable = configuration, unit.implementation.portable_symmetric
    own, linked = unit.tooling.configuration, unit.tooling.linked
    objects = _objects(own, unit, unit.place, {})
    final = _objects(own, unit, unit.place, replaced) if replaced else objects
    others = [step for step in objects if any(step.output in each.inputs for each in final)]
    libraries = [_library_archive_name(unit.library)] if unit.library else []
    links, adapter = {}, _adapter(own, unit, unit.place)
    is_firmware = bool(c.board.architecture.firmware)
    for program, main in mains.items():
        if is_firmware and program != PLAIN:  # its emulator counts the heap, and it has no hooks
            continue
        if unit.library and program.library_flags:  # other projects' code has no hooks
            continue
        if linked.may_be_shared and program == MEMORY:  # whose allocations would go uncounted
            continue
        is_probed, output = program.probe_flags is not None, f"{unit.place}/{unit.name_of(program)}"
        if unit.implementation.scheme.kind == kinds.KERNELS and not is_probed:  # it has no API
            continue
        caller = _probes(own, unit, program) if is_probed else adapter
        ldflags = [f for f in program.ldflags if not (c.toolchain.mach_o and f.startswith(_WRAP))]
        of_kind = kind_steps(c, unit.implementation.scheme.kind) if _is_harness(program) else []
        first = [step.output for step in (*main, *of_kind, caller, *final)]
        last = [] if is_firmware else [*libraries, archive_name(portable, program)]
        command = (*c.toolchain.cc, *c.cflags, *c.ldflags, *ldflags, "-o", draft(output))
        command += (*first, *linked.arguments, *last, *linked.runtime, "-lm")
        links[program] = Step(output, command, (*first, *last), sent=linked.sent, links=True)
        others += [*of_kind, caller]
    return Plan(final, others, links, adapter)


def _is_harness(program: Program) -> bool:
    return set(PLAIN.main) <= set(program.main)


def _compile(
    configuration: Configuration,
    place: str,
    source: Path,
    flags: Sequence[str],
    ours: bool = True,
) -> Step:
    output = f"{place}/{directory_name(source.name, source.name)}.o"
    depfile = "" if source.suffix == ".s" else f"{output}.d"
    command = [*configuration.toolchain.cc, *_for_language(configuration.cflags, source), *flags]
    if source.suffix in CPP_SUFFIXES and configuration.toolchain.family == "gcc":
        command.append("-D_Alignas=alignas")  # for the headers of common/; clang knows C's spelling
    command += STRICT_FLAGS if configuration.strict and ours and source.suffix == ".c" else ()
    command += ["-MD", "-MF", depfile, "-MT", output] if depfile else []
    command += ["-c", str(source), "-o", draft(output)]
    named = (flag.removeprefix("-I") for flag in flags if flag.startswith(("-I", "/")))
    sent = (source, *map(Path, named))
    return Step(output, tuple(command), source=source, depfile=depfile, sent=sent)


def _for_language(flags: Sequence[str], source: Path) -> list[str]:
    """Drop the other language's -std, which clang would refuse."""
    is_cpp = source.suffix in CPP_SUFFIXES
    return [flag for flag in flags if not flag.startswith("-std=") or ("++" in flag) == is_cpp]


def _objects(
    configuration: Configuration, unit: Unit, place: str, replaced: Replaced
) -> list[Step]:
    return [
        _object(configuration, unit, place, source, replaced.get(source, ()))
        for source in unit.implementation.sources
    ]


def _object(
    configuration: Configuration,
    unit: Unit,
    place: str,
    source: Path,
    replaced: Sequence[str],
) -> Step:
    """Compile one of an implementation's sources, with the symbols in `replaced` made weak."""
    darwin = configuration.board.operating_system == "Darwin"
    path, flags = unit.overlay.path(source), [*unit.flags, *adapting.source_flags(source)]
    ours = _is_ours(source, unit.implementation.directory)
    if sum(each.name == source.name for each in unit.implementation.files) > 1:
        place += f"/{directory_name(source.parent.name, source.parent)}"
    if unit.first_header and ours and source.suffix == ".c":
        flags += ["-include", str(unit.first_header)]
    if unit.implementation.apple_assembly:
        if source.suffix == ".s":
            configuration, flags = _clang_as_assembler(configuration), []
        elif not darwin:
            flags.append("-D_f1600x2=__f1600x2")  # the assembly has Darwin's underscore
    if replaced and (source.suffix == ".c" or darwin):  # macOS has no objcopy
        # The sections let code_size leave out what only the replaced functions used.
        flags += ["-ffunction-sections", "-fdata-sections"] if source.suffix == ".c" else []
        wrapper = _weak_wrapper(unit, source, replaced, darwin)
        return _compile(configuration, f"{place}/weak", wrapper, flags, ours)
    step = _compile(configuration, place, path, flags, ours)
    if not replaced:
        return step
    output = f"{step.output.removesuffix('.o')}-weak.o"
    options = (f"--weaken-symbol={symbol}" for symbol in replaced)
    objcopy = configuration.toolchain.binutil("objcopy")
    return Step(output, (objcopy, *options, step.output, draft(output)), (step.output,))


def _weak_wrapper(unit: Unit, source: Path, symbols: Sequence[str], darwin: bool) -> Path:
    """Write a file that compiles the source with these symbols open to replacement.

    A weak function is not inlined, except by gcc's LTO when assembly replaces it: hence noipa.
    """
    copy = unit.overlay.path(source)
    wrapper = copy.with_name(WEAK + copy.name)
    if source.suffix == ".c":
        functions = [name.removeprefix("_") for name in symbols] if darwin else symbols
        lines = [f"#pragma weak {name}" for name in functions]
        lines += [f'#include "{copy.name}"', "#ifndef __clang__"]
        lines += [f"extern __typeof__({f}) {f} __attribute__((noipa));" for f in functions]
        write(wrapper, os.fsencode("\n".join([*lines, "#endif", ""])))
    else:
        directives = "".join(f".weak_definition {symbol}\n" for symbol in symbols)
        write(wrapper, os.fsencode(directives) + copy.read_bytes())
    return wrapper


def _adapter(configuration: Configuration, unit: Unit, place: str) -> Step:
    implementation = unit.implementation
    source, own_flags = adapting.source(implementation, unit.directory / unit.place, write)
    flags = [*unit.flags, *own_flags]
    # The adapter includes the implementation's api.h, so it is only as clean as that is.
    ours = _is_ours(*(each.directory for each in implementation.lineage))
    return _compile(
        unit.tooling.for_our_code(configuration), f"{place}/adapter", source, flags, ours
    )


def _probes(configuration: Configuration, unit: Unit, program: Program) -> Step:
    file, prefix = unit.implementation.kernels, unit.implementation.api_prefix
    assert file and program.probe_flags is not None
    flags = [*unit.flags, f"-I{paths.harness_dir() / 'constant_time'}", *program.probe_flags]
    flags.append(f"-DPQV8_API_PREFIX={prefix}")
    place = f"{unit.place}/{unit.name_of(program)}-probes"
    return _compile(unit.tooling.for_our_code(configuration), place, file, flags, ours=False)


def _clang_as_assembler(configuration: Configuration) -> Configuration:
    """Assemble Apple's syntax with clang. The code is the same, and the C keeps its compiler."""
    toolchain = configuration.toolchain
    if toolchain.family == "clang":
        return configuration
    clang = replace(toolchain, cc=("clang", f"--target={toolchain.machine}"))
    return replace(configuration, toolchain=clang, cflags=("-march=armv8.2-a+sha3",))


def _library_archive_name(library: Library) -> str:
    return f"common/{directory_name(library.name, library.directory)}.a"


def _is_source(file: Path) -> bool:
    return file.suffix in SOURCE_SUFFIXES and not file.name.startswith(".") and file.is_file()


def _is_ours(*files: Path) -> bool:
    return all(file.is_relative_to(paths.data_root()) for file in files)
