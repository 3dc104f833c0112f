"""The steps that compile one file and link one program."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from mupq.build.directories import directory_name
from mupq.build.model import Configuration
from mupq.build.ninja import Step, draft
from mupq.discover.model import SOURCE_SUFFIXES

STRICT_FLAGS = ("-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror")


def fingerprint(files: Iterable[Path], start: str = "") -> str:
    digest = hashlib.sha256(start.encode())
    for file in files:
        digest.update(bytes(file) + b"\0")
        digest.update(file.read_bytes() if file.is_file() else b"")
    return digest.hexdigest()[:16]


def contents(directory: Path) -> tuple[list[Path], list[Path]]:
    """A directory's sources, and its other files."""
    files = sorted(file for file in directory.glob("[!.]*") if file.is_file())
    sources = [file for file in files if file.suffix in SOURCE_SUFFIXES]
    return sources, [file for file in files if file.suffix in (".h", ".inc")]


def compile_each(
    configuration: Configuration,
    place: str,
    sources: Iterable[Path],
    headers: Iterable[Path],
    flags: Sequence[str],
    ours: bool = True,
) -> list[Step]:
    of_headers = fingerprint(headers)
    return [compile_one(configuration, place, each, of_headers, flags, ours) for each in sources]


def compile_one(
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
    command += STRICT_FLAGS if configuration.strict and ours and source.suffix == ".c" else ()
    command += ["-MMD", "-MF", depfile, "-MT", output] if depfile else []
    command += ["-c", str(source), "-o", draft(output)]
    return Step(output, tuple(command), (), fingerprint([source], of_headers), depfile)


def link(configuration: Configuration, output: str, inputs: Sequence[str]) -> Step:
    c = configuration
    command = (*c.toolchain.cc, *c.cflags, *c.ldflags, "-o", draft(output), *inputs, "-lm")
    return Step(output, command, tuple(inputs))
