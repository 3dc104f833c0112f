"""Reads the symbol tables of objects."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mupq.build.model import Toolchain
from mupq.build.toolchain import ask, binutil


@dataclass(frozen=True)
class Symbol:
    name: str  # the linker's: on Darwin, with a leading underscore
    letter: str  # nm's
    address: int
    size: int  # 0 where none is recorded

    @property
    def undefined(self) -> bool:
        return self.letter in "Uwv"

    @property
    def exported(self) -> bool:
        return self.letter.isupper() and not self.undefined

    @property
    def function(self) -> bool:
        """One that other files can call."""
        return self.letter in "TW"


def read_symbols(toolchain: Toolchain, objects: Sequence[Path]) -> dict[Path, list[Symbol]]:
    tables: dict[Path, list[Symbol]] = {path: [] for path in objects}
    for line in ask([binutil(toolchain, "nm"), "-A", "-P", *map(str, objects)]).splitlines():
        path, _, fields = line.rpartition(": ")
        name, letter, address, size, *_ = (*fields.split(), "0", "0")
        tables[Path(path)].append(Symbol(name, letter, int(address, 16), int(size, 16)))
    return tables
