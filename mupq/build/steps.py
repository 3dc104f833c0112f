"""The commands that turn an implementation into harness programs."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from mupq import paths
from mupq.build.configuration import adapter_source, directory_name
from mupq.build.model import Configuration, Flavour
from mupq.build.ninja import Step, draft
from mupq.discover import Implementation
from mupq.discover.model import SOURCE_SUFFIXES

_STRICT = ("-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror")
_PORTABLE = "-DPQV8_PORTABLE"
_FLAVOUR_FLAGS = {Flavour.PLAIN: (), Flavour.HASHING: ("-DPQV8_PROFILE_HASHING",)}


@dataclass(frozen=True)
class ImplementationSteps:
    objects: list[Step]
    adapter: Step
    links: dict[Flavour, Step]

    @property
    def all(self) -> list[Step]:
        return [*self.objects, self.adapter, *self.links.values()]


def harness_steps(configuration: Configuration) -> list[Step]:
    """Never with LTO, which could move work across the reading of a counter."""
    directory = paths.common_dir() / "harness"
    sources, headers = _contents(directory)
    flags = ["-fno-lto"] if configuration.lto else []
    return _compile(configuration, "harness", sources, headers, flags)


def library_steps(
    configuration: Configuration, ar: str, portable: bool, flavour: Flavour
) -> list[Step]:
    """common/ as an archive, without the OS generator: the harness brings its own."""
    sources, headers = _contents(paths.common_dir())
    sources = [source for source in sources if source.name != "randombytes.c"]
    archive = _archive(portable, flavour)
    flags = [*([_PORTABLE] if portable else []), *_FLAVOUR_FLAGS[flavour]]
    objects = _compile(configuration, archive.removesuffix(".a"), sources, headers, flags)
    members = tuple(step.output for step in objects)
    return [*objects, Step(archive, (ar, "rcs", draft(archive), *members), members)]


def implementation_steps(
    configuration: Configuration,
    implementation: Implementation,
    flavours: Iterable[Flavour],
    harness: Sequence[Step],
) -> ImplementationSteps:
    """The flavours differ only in the library, so the implementation is compiled once."""
    label = f"{implementation.scheme.name}_{implementation.name}"
    place = f"schemes/{directory_name(label, implementation.directory)}"
    portable = implementation.portable_symmetric
    flags = [f"-I{directory}" for directory in (*implementation.include_dirs, paths.common_dir())]
    flags += [_PORTABLE] if portable else []
    headers = [file for file in implementation.files if file.suffix not in SOURCE_SUFFIXES]
    headers += _contents(paths.common_dir())[1]
    # The adapter includes the implementation's api.h, so it is only as clean as that is.
    ours = implementation.directory.is_relative_to(paths.data_root())
    objects = _compile(configuration, place, implementation.sources, headers, flags, ours)

    flags += ["-DPQV8_DETACHED_API"] if "detached-api" in implementation.claims else []
    headers += _contents(paths.common_dir() / "harness")[1]
    source = adapter_source(implementation)
    [adapter] = _compile(configuration, f"{place}/adapter", [source], headers, flags, ours)

    linked = [step.output for step in (*harness, adapter, *objects)]
    links = {
        flavour: _link(
            configuration, f"{place}/{flavour.value}", [*linked, _archive(portable, flavour)]
        )
        for flavour in flavours
    }
    return ImplementationSteps(objects, adapter, links)


def fingerprint(files: Iterable[Path], start: str = "") -> str:
    digest = hashlib.sha256(start.encode())
    for file in files:
        digest.update(bytes(file) + b"\0")
        digest.update(file.read_bytes() if file.is_file() else b"")
    return digest.hexdigest()[:16]


def _archive(portable: bool, flavour: Flavour) -> str:
    return f"common/{'portable' if portable else 'tuned'}-{flavour.value}.a"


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
    steps = []
    of_headers = fingerprint(headers)
    for source in sources:
        output = f"{place}/{directory_name(source.name, source.name)}.o"
        depfile = "" if source.suffix == ".s" else f"{output}.d"
        command = [*configuration.toolchain.cc, *configuration.cflags, *flags]
        command += _STRICT if configuration.strict and ours and source.suffix == ".c" else ()
        command += ["-MMD", "-MF", depfile, "-MT", output] if depfile else []
        command += ["-c", str(source), "-o", draft(output)]
        steps.append(Step(output, tuple(command), (), fingerprint([source], of_headers), depfile))
    return steps


def _link(configuration: Configuration, output: str, inputs: Sequence[str]) -> Step:
    c = configuration
    command = (*c.toolchain.cc, *c.cflags, *c.ldflags, "-o", draft(output), *inputs, "-lm")
    return Step(output, command, tuple(inputs))
