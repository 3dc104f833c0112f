"""Where the compiler finds one implementation's files, and with which flags."""

import codecs
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mupq import paths
from mupq.build.directories import directory_name
from mupq.build.model import Configuration
from mupq.build.symmetric import pqclean_common
from mupq.discover import Implementation
from mupq.discover.model import SOURCE_SUFFIXES

PORTABLE_FLAG = "-DPQV8_PORTABLE"

_STAND_INS = ("mupq", "nist")  # headers that those frameworks give their schemes
_LINE = b'#line 1 "%s"\n'


@dataclass(frozen=True)
class Unit:
    implementation: Implementation
    build_directory: Path
    place: str  # its own directory, inside the build directory
    pqclean_common: Path | None  # if it links that
    first_header: Path | None = None  # precompiled, for our own C files

    @property
    def symmetric(self) -> str:
        ours = "portable" if self.implementation.portable_symmetric else "tuned"
        return "pqclean" if self.pqclean_common else ours

    @property
    def ours(self) -> bool:
        lineage = self.implementation.lineage
        return all(each.directory.is_relative_to(paths.data_root()) for each in lineage)

    @property
    def copies(self) -> Path:
        return self.build_directory / self.place / "sources"

    @property
    def copied(self) -> bool:
        """#include looks beside the including file first, so only a copy escapes what is there."""
        return bool(self.implementation.base) or self.implementation.hides_headers

    def path(self, file: Path) -> Path:
        return self.copies / file.name if self.copied else file

    @property
    def headers(self) -> list[Path]:
        own = (file for file in self.implementation.files if file.suffix not in SOURCE_SUFFIXES)
        shared = (file for common in self._commons for file in sorted(common.glob("*.h")))
        return [*map(self.path, own), *shared]

    @property
    def flags(self) -> list[str]:
        implementation = self.implementation
        directories = [*implementation.include_dirs, *self._commons]
        if self.copied:
            directories = [self.copies, *self._commons, *implementation.include_dirs]
        flags = [f"-I{directory}" for directory in directories]
        flags += [f"-D{define}" for define in implementation.defines]
        if implementation.portable_symmetric:
            flags.append(PORTABLE_FLAG)
        return flags

    @property
    def _commons(self) -> list[Path]:
        ours = paths.common_dir()
        theirs = [self.pqclean_common] if self.pqclean_common else []
        return [*theirs, ours, *(paths.harness_dir() / name for name in _STAND_INS)]

    def weakened(self, source: Path, functions: Sequence[str]) -> Path:
        """A C file that compiles the source with these functions open to replacement.

        A weak function is not inlined, except by gcc's LTO when assembly replaces it: hence noipa.
        """
        lines = [f"#pragma weak {name}" for name in functions]
        lines += [f'#include "../{self.copies.name}/{source.name}"', "#ifndef __clang__"]
        lines += [f"extern __typeof__({f}) {f} __attribute__((noipa));" for f in functions]
        wrapper = self.copies.with_name("weak") / source.name
        _write(wrapper, os.fsencode("\n".join([*lines, "#endif", ""])))
        return wrapper

    def weakened_mach_o(self, source: Path, symbols: Sequence[str]) -> Path:
        """The same for a file of assembly, on macOS."""
        lines = "".join(f".weak_definition {symbol}\n" for symbol in symbols)
        wrapper = self.copies.with_name("weak") / source.name
        _write(wrapper, os.fsencode(lines) + self.path(source).read_bytes())
        return wrapper


def prepare(configuration: Configuration, directory: Path, implementation: Implementation) -> Unit:
    common = pqclean_common(configuration, implementation)
    label = f"{implementation.scheme.name}_{implementation.name}"
    identity = (implementation.directory, common) if common else implementation.directory
    unit = Unit(implementation, directory, f"schemes/{directory_name(label, identity)}", common)
    if unit.copied:
        _copy_sources(unit)
    return unit


def _copy_sources(unit: Unit) -> None:
    wanted = {unit.path(file): file for file in unit.implementation.files if file.is_file()}
    for stale in set(unit.copies.glob("*")) - set(wanted):
        stale.unlink()
    for copy, file in wanted.items():
        text = unit.implementation.read(file).removeprefix(codecs.BOM_UTF8)
        # Messages and debuggers then name the file that the user edits.
        quoted = re.sub(rb'["\\]', rb"\\\g<0>", os.fsencode(file))
        _write(copy, text if file.suffix in (".s", ".inc", ".i") else _LINE % quoted + text)


def _write(file: Path, text: bytes) -> None:
    if not file.exists() or file.read_bytes() != text:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text)
