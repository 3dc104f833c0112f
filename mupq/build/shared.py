"""The steps for what all programs of a configuration share: their main, and common/."""

from collections.abc import Sequence
from pathlib import Path

from mupq import paths
from mupq.build.commands import compile_each, contents
from mupq.build.directories import directory_name
from mupq.build.model import Configuration, Driver, Flavour
from mupq.build.ninja import Step, draft
from mupq.build.units import PORTABLE_FLAG, Unit

_FLAVOUR_FLAGS = {Flavour.PLAIN: (), Flavour.HASHING: ("-DPQV8_PROFILE_HASHING",)}
_HARNESS_PARTS = ("core", "kinds", "counters", "platform")


def harness_headers() -> list[Path]:
    return sorted(paths.harness_dir().glob("*/*.h"))


def harness_steps(configuration: Configuration) -> list[Step]:
    """Never with LTO, which could move work across the reading of a counter."""
    flags = ["-fno-lto"] if configuration.lto else []
    steps = []
    for part in _HARNESS_PARTS:
        sources = contents(paths.harness_dir() / part)[0]
        steps += compile_each(configuration, f"harness/{part}", sources, harness_headers(), flags)
    return steps


def driver_steps(configuration: Configuration, driver: Driver) -> list[Step]:
    """Never with LTO, which could move work out of the regions that are checked."""
    directory = paths.harness_dir() / "constant_time"
    sources = contents(directory)[0]
    sources.append(directory / "subjects" / ("probes.c" if driver.probes else "sign.c"))
    flags = ["-fno-lto"] if configuration.lto else []
    return compile_each(configuration, "constant-time", sources, harness_headers(), flags)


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
    sources, headers = contents(paths.common_dir())
    sources = [source for source in sources if source.name != "randombytes.c"]
    archive = archive_name(portable, flavour)
    flags = [*([PORTABLE_FLAG] if portable else []), *_FLAVOUR_FLAGS[flavour]]
    objects = compile_each(configuration, archive.removesuffix(".a"), sources, headers, flags)
    members = tuple(step.output for step in objects)
    return [*objects, Step(archive, (ar, "rcs", draft(archive), *members), members)]


def pqclean_library_steps(configuration: Configuration, ar: str, common: Path) -> list[Step]:
    """PQClean's common/ as an archive. Its two-way Keccak is for AArch64 alone."""
    sources, headers = contents(common)
    if configuration.target.board.architecture == "aarch64":
        sources += contents(common / "keccak2x")[0]
    sources = [source for source in sources if source.name != "randombytes.c"]
    archive = pqclean_archive_name(common)
    place, flags = archive.removesuffix(".a"), [f"-I{common}"]
    objects = compile_each(configuration, place, sources, headers, flags, ours=False)
    members = tuple(step.output for step in objects)
    return [*objects, Step(archive, (ar, "rcs", draft(archive), *members), members)]


def archive_name(portable: bool, flavour: Flavour) -> str:
    return f"common/{'portable' if portable else 'tuned'}-{flavour.value}.a"


def pqclean_archive_name(common: Path) -> str:
    return f"common/{directory_name('pqclean', common)}.a"
