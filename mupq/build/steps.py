"""The commands that turn an implementation into harness programs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mupq import paths
from mupq.build.commands import compile_one, contents, fingerprint, link
from mupq.build.configuration import without_lto
from mupq.build.directories import directory_name
from mupq.build.model import Configuration, Driver, Flavour
from mupq.build.ninja import Step, draft
from mupq.build.shared import archive_name, harness_headers, pqclean_archive_name
from mupq.build.toolchain import binutil
from mupq.build.units import Unit


@dataclass(frozen=True)
class ImplementationSteps:
    objects: list[Step]
    others: list[Step]  # the adapter, and what the objects are made from
    links: dict[Flavour, Step]

    @property
    def all(self) -> list[Step]:
        return [*self.objects, *self.others, *self.links.values()]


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
        linked.append(pqclean_archive_name(unit.pqclean_common))
        flavours = [flavour for flavour in flavours if flavour is Flavour.PLAIN]
    links = {
        flavour: link(
            configuration, f"{place}/{flavour.value}", [*linked, archive_name(portable, flavour)]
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
    if unit.first_header and ours and source.suffix == ".c":
        flags += ["-include", str(unit.first_header)]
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
        return compile_one(configuration, f"{place}/weak", wrapper, included, flags, ours)
    if replaced and darwin:  # which has no objcopy
        wrapper, included = unit.weakened_mach_o(source, replaced), fingerprint([path], headers)
        return compile_one(configuration, f"{place}/weak", wrapper, included, flags, ours)
    step = compile_one(configuration, place, path, headers, flags, ours)
    return _weaken(configuration, step, replaced) if replaced else step


def _adapter(configuration: Configuration, unit: Unit, place: str) -> Step:
    implementation = unit.implementation
    flags = list(unit.flags)
    flags += ["-DPQV8_DETACHED_API"] if "detached-api" in implementation.claims else []
    flags += [f"-DPQV8_NAMESPACE={implementation.api_prefix}"] if implementation.api_prefix else []
    source = implementation.scheme.kind.adapter
    headers = fingerprint([*unit.headers, *harness_headers()])
    # The adapter includes the implementation's api.h, so it is only as clean as that is.
    return compile_one(configuration, f"{place}/adapter", source, headers, flags, unit.ours)


def _probes(configuration: Configuration, unit: Unit, place: str, source: Path) -> Step:
    directory = paths.harness_dir() / "constant_time"
    headers = fingerprint([*unit.headers, *contents(directory)[1], *contents(source.parent)[1]])
    flags = [*unit.flags, f"-I{directory}"]
    return compile_one(configuration, place, source, headers, flags, ours=False)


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
