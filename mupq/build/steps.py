"""The commands that turn an implementation into harness programs."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mupq import paths
from mupq.build.configuration import adapter_source, directory_name, without_lto
from mupq.build.model import Configuration, Driver, Flavour
from mupq.build.ninja import Step, draft
from mupq.build.toolchain import binutil
from mupq.build.units import PORTABLE_FLAG, Unit
from mupq.discover.model import SOURCE_SUFFIXES

_STRICT = ("-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror")
_FLAVOUR_FLAGS = {Flavour.PLAIN: (), Flavour.HASHING: ("-DPQV8_PROFILE_HASHING",)}


@dataclass(frozen=True)
class ImplementationSteps:
    objects: list[Step]
    others: list[Step]  # the adapter, and what the objects are made from
    links: dict[Flavour, Step]

    @property
    def all(self) -> list[Step]:
        return [*self.objects, *self.others, *self.links.values()]


def harness_steps(configuration: Configuration) -> list[Step]:
    """Never with LTO, which could move work across the reading of a counter."""
    directory = paths.common_dir() / "harness"
    sources, headers = _contents(directory)
    flags = ["-fno-lto"] if configuration.lto else []
    return _compile(configuration, "harness", sources, headers, flags)


def driver_steps(configuration: Configuration, driver: Driver) -> list[Step]:
    """Never with LTO, which could move work out of the regions that are checked."""
    directory = paths.common_dir() / "constant_time"
    sources, headers = _contents(directory)
    sources.append(directory / "subjects" / ("probes.c" if driver.probes else "sign.c"))
    headers.append(paths.common_dir() / "harness" / "scheme.h")
    flags = ["-fno-lto"] if configuration.lto else []
    return _compile(configuration, "constant-time", sources, headers, flags)


def all_library_steps(
    configuration: Configuration, ar: str, units: Sequence[Unit], flavours: Sequence[Flavour]
) -> list[Step]:
    libraries = []
    for portable in {unit.implementation.portable_symmetric for unit in units}:
        for flavour in flavours:
            libraries += library_steps(configuration, ar, portable, flavour)
    for common in {unit.pqclean_common for unit in units if unit.pqclean_common}:
        libraries += pqclean_library_steps(configuration, ar, common)
    return libraries


def library_steps(
    configuration: Configuration, ar: str, portable: bool, flavour: Flavour
) -> list[Step]:
    """common/ as an archive, without the OS generator: the harness brings its own."""
    sources, headers = _contents(paths.common_dir())
    sources = [source for source in sources if source.name != "randombytes.c"]
    archive = _archive(portable, flavour)
    flags = [*([PORTABLE_FLAG] if portable else []), *_FLAVOUR_FLAGS[flavour]]
    objects = _compile(configuration, archive.removesuffix(".a"), sources, headers, flags)
    members = tuple(step.output for step in objects)
    return [*objects, Step(archive, (ar, "rcs", draft(archive), *members), members)]


def pqclean_library_steps(configuration: Configuration, ar: str, common: Path) -> list[Step]:
    """PQClean's common/ as an archive. Its two-way Keccak is for AArch64 alone."""
    sources, headers = _contents(common)
    if configuration.target.board.architecture == "aarch64":
        sources += _contents(common / "keccak2x")[0]
    sources = [source for source in sources if source.name != "randombytes.c"]
    archive = _pqclean_archive(common)
    place, flags = archive.removesuffix(".a"), [f"-I{common}"]
    objects = _compile(configuration, place, sources, headers, flags, ours=False)
    members = tuple(step.output for step in objects)
    return [*objects, Step(archive, (ar, "rcs", draft(archive), *members), members)]


def survey_steps(configuration: Configuration, unit: Unit) -> list[Step]:
    """Objects that nm can read: one for each source, then the adapter."""
    place = f"{unit.place}/survey" if configuration.lto else unit.place
    plain = without_lto(configuration)
    return [*_objects(plain, unit, place, {}), _adapter(plain, unit, place)]


def implementation_steps(
    configuration: Configuration,
    unit: Unit,
    replaced: Mapping[Path, Sequence[str]],
    flavours: Iterable[Flavour],
    harness: Sequence[Step],
    driver: Driver | None = None,
) -> ImplementationSteps:
    """The flavours differ only in the library, so the implementation is compiled once."""
    objects = _objects(configuration, unit, unit.place, {})
    final = _objects(configuration, unit, unit.place, replaced) if replaced else objects
    assembled = [step for step in objects if any(step.output in f.inputs for f in final)]
    place = unit.place
    if driver:
        place += f"/{directory_name('constant-time', driver)}"
        configuration = replace(configuration, ldflags=(*configuration.ldflags, *driver.ldflags))
    if driver and driver.probes:
        adapter = _probes(configuration, unit, place, driver.probes)
    else:
        adapter = _adapter(configuration, unit, unit.place)

    portable = unit.implementation.portable_symmetric
    linked = [step.output for step in (*harness, adapter, *final)]
    if unit.pqclean_common:
        linked.append(_pqclean_archive(unit.pqclean_common))
        flavours = [flavour for flavour in flavours if flavour is Flavour.PLAIN]
    links = {
        flavour: _link(
            configuration, f"{place}/{flavour.value}", [*linked, _archive(portable, flavour)]
        )
        for flavour in flavours
    }
    return ImplementationSteps(final, [*assembled, adapter], links)


def _objects(
    configuration: Configuration, unit: Unit, place: str, replaced: Mapping[Path, Sequence[str]]
) -> list[Step]:
    headers = fingerprint(unit.headers)
    return [
        _object(configuration, unit, place, source, headers, replaced.get(source, ()))
        for source in unit.implementation.sources
    ]


def _object(
    configuration: Configuration,
    unit: Unit,
    place: str,
    source: Path,
    headers: str,
    replaced: Sequence[str],
) -> Step:
    darwin = configuration.target.board.operating_system == "Darwin"
    path, flags = unit.path(source), unit.flags
    ours = all(p.is_relative_to(paths.data_root()) for p in (source, unit.implementation.directory))
    if unit.implementation.apple_assembly:
        if source.suffix == ".s":
            configuration, flags = _clang_as_assembler(configuration), []
        elif not darwin:
            flags.append("-D_f1600x2=__f1600x2")  # the assembly has Darwin's underscore
    if replaced and source.suffix == ".c":
        functions = [name.removeprefix("_") for name in replaced] if darwin else replaced
        wrapper, included = unit.weakened(source, functions), fingerprint([path], headers)
        # The sections let code_size leave out what only the replaced functions used.
        flags += ["-ffunction-sections", "-fdata-sections"]
        return _compile_one(configuration, f"{place}/weak", wrapper, included, flags, ours)
    if replaced and darwin:  # which has no objcopy
        wrapper, included = unit.weakened_mach_o(source, replaced), fingerprint([path], headers)
        return _compile_one(configuration, f"{place}/weak", wrapper, included, flags, ours)
    step = _compile_one(configuration, place, path, headers, flags, ours)
    return _weaken(configuration, step, replaced) if replaced else step


def _adapter(configuration: Configuration, unit: Unit, place: str) -> Step:
    implementation = unit.implementation
    flags = list(unit.flags)
    flags += ["-DPQV8_DETACHED_API"] if "detached-api" in implementation.claims else []
    flags += [f"-DPQV8_NAMESPACE={implementation.api_prefix}"] if implementation.api_prefix else []
    source = adapter_source(implementation)
    harness = [*_contents(source.parent)[1], *_contents(source.parent.parent)[1]]
    headers = fingerprint([*unit.headers, *harness])
    # The adapter includes the implementation's api.h, so it is only as clean as that is.
    return _compile_one(configuration, f"{place}/adapter", source, headers, flags, unit.ours)


def _probes(configuration: Configuration, unit: Unit, place: str, source: Path) -> Step:
    directory = paths.common_dir() / "constant_time"
    headers = fingerprint([*unit.headers, *_contents(directory)[1], *_contents(source.parent)[1]])
    flags = [*unit.flags, f"-I{directory}"]
    return _compile_one(configuration, place, source, headers, flags, ours=False)


def _clang_as_assembler(configuration: Configuration) -> Configuration:
    """Assembly gives the same code under any compiler, so the C keeps the one that was chosen."""
    toolchain = configuration.toolchain
    if toolchain.family == "clang":
        return configuration
    clang = replace(toolchain, cc=("clang", f"--target={toolchain.machine}"))
    return replace(configuration, toolchain=clang, cflags=("-march=armv8.2-a+sha3",))


def _weaken(configuration: Configuration, assembled: Step, symbols: Sequence[str]) -> Step:
    output = f"{assembled.output.removesuffix('.o')}-weak.o"
    options = (f"--weaken-symbol={symbol}" for symbol in symbols)
    objcopy = binutil(configuration.toolchain, "objcopy")
    return Step(output, (objcopy, *options, assembled.output, draft(output)), (assembled.output,))


def fingerprint(files: Iterable[Path], start: str = "") -> str:
    digest = hashlib.sha256(start.encode())
    for file in files:
        digest.update(bytes(file) + b"\0")
        digest.update(file.read_bytes() if file.is_file() else b"")
    return digest.hexdigest()[:16]


def _archive(portable: bool, flavour: Flavour) -> str:
    return f"common/{'portable' if portable else 'tuned'}-{flavour.value}.a"


def _pqclean_archive(common: Path) -> str:
    return f"common/{directory_name('pqclean', common)}.a"


def _contents(directory: Path) -> tuple[list[Path], list[Path]]:
    """A directory's sources, and its other files."""
    files = sorted(file for file in directory.glob("[!.]*") if file.is_file())
    sources = [file for file in files if file.suffix in SOURCE_SUFFIXES]
    return sources, [file for file in files if file.suffix in (".h", ".inc")]


def _compile(
    configuration: Configuration,
    place: str,
    sources: Iterable[Path],
    headers: Iterable[Path],
    flags: Sequence[str],
    ours: bool = True,
) -> list[Step]:
    of_headers = fingerprint(headers)
    return [_compile_one(configuration, place, each, of_headers, flags, ours) for each in sources]


def _compile_one(
    configuration: Configuration,
    place: str,
    source: Path,
    of_headers: str,
    flags: Sequence[str],
    ours: bool,
) -> Step:
    output = f"{place}/{directory_name(source.name, source.name)}.o"
    depfile = "" if source.suffix == ".s" else f"{output}.d"
    command = [*configuration.toolchain.cc, *configuration.cflags, *flags]
    command += _STRICT if configuration.strict and ours and source.suffix == ".c" else ()
    command += ["-MMD", "-MF", depfile, "-MT", output] if depfile else []
    command += ["-c", str(source), "-o", draft(output)]
    return Step(output, tuple(command), (), fingerprint([source], of_headers), depfile)


def _link(configuration: Configuration, output: str, inputs: Sequence[str]) -> Step:
    c = configuration
    command = (*c.toolchain.cc, *c.cflags, *c.ldflags, "-o", draft(output), *inputs, "-lm")
    return Step(output, command, tuple(inputs))
