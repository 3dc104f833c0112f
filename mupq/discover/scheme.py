"""Puts one scheme together from its directories, and gives each variant its base."""

from collections.abc import Callable, Sequence
from pathlib import Path

from mupq import yamlfile
from mupq.discover import foreign, meta
from mupq.discover.implementation import read_implementation, read_settings
from mupq.discover.layout import Folder
from mupq.discover.model import BASELINES, Catalog, Implementation, Problem, Scheme, Security
from mupq.errors import suggest
from mupq.yamlfile import FormatError, Value


def assemble(folders: Sequence[Folder], annotate: Callable[[Scheme], Scheme]) -> Catalog:
    """The first folder describes the scheme. What is wrong comes back as problems."""
    first = folders[0]
    try:
        scheme, entries = _description(first)
    except FormatError as error:
        return Catalog((), (Problem(first.name, None, str(error)),))

    directories = {name: first.directory / name for name in entries} | first.implementations
    problems = []
    for folder in folders[1:]:
        for name, directory in folder.implementations.items():
            if directories.setdefault(name, directory) != directory:
                message = f"{directory}: the name is taken by {directories[name]}; rename it"
                problems.append(Problem(first.name, name, message))

    reader = _Reader(annotate(scheme), directories, entries)
    implementations = []
    for name in sorted(directories):
        try:
            implementations.append(reader.read(name))
        except FormatError as error:
            problems.append(Problem(first.name, name, str(error)))
    return Catalog(tuple(sorted(implementations, key=_table_order)), tuple(problems))


def _description(folder: Folder) -> tuple[Scheme, dict[str, Value]]:
    if folder.described:
        file = yamlfile.read(folder.directory / "META.yml")
        scheme = meta.described_scheme(folder.directory, file)
        entries = meta.listed_implementations(file)
        if not entries and not folder.implementations:
            raise file["implementations"].error("is missing, and no directory here holds an api.h")
        return scheme, entries
    apis = (directory / "api.h" for directory in folder.implementations.values())
    by_place = "kem" if folder.directory.parent.name == "crypto_kem" else "sign"
    kind = next((foreign.kind_of(api) for api in apis if api.exists()), by_place)
    return Scheme(folder.name, kind, folder.directory, {}, {}, None, "", Security(), ()), {}


def _table_order(implementation: Implementation) -> list[tuple[bool, bool, str]]:
    """The baseline first, and each variant straight after its base."""
    names = (each.name for each in implementation.lineage)
    return [(name not in BASELINES, name != "ref", name) for name in names]


class _Reader:
    def __init__(
        self, scheme: Scheme, directories: dict[str, Path], entries: dict[str, Value]
    ) -> None:
        self._scheme, self._directories, self._entries = scheme, directories, entries
        self._read: dict[str, Implementation] = {}

    def read(self, name: str, variants: tuple[str, ...] = ()) -> Implementation:
        """`variants` is the chain that is waiting for this one."""
        if name not in self._read:
            try:
                self._read[name] = self._read_anew(name, variants)
            except OSError as error:  # such as a name that is too long for a path
                raise FormatError(f"{error.filename}: {error.strerror}") from error
        return self._read[name]

    def _read_anew(self, name: str, variants: tuple[str, ...]) -> Implementation:
        directory = self._directories[name]
        entry = self._entries.get(name, Value(directory, "", 1, None))
        if not directory.is_dir():
            raise entry.error(f"lists {name}, but {directory} is not a directory")
        if foreign.is_for_cortex_m(name) and not (directory / "IMPL.yml").exists():
            needs = (foreign.CORTEX_M,)
            return Implementation(self._scheme, name, directory, (), (), False, needs, frozenset())
        settings = read_settings(directory)
        base = self._base(settings["extends"], (*variants, name)) if settings["extends"] else None
        return read_implementation(self._scheme, name, settings, entry, base)

    def _base(self, extends: Value, chain: tuple[str, ...]) -> Implementation:
        name = extends.text()
        if name in chain:
            raise extends.error(f"goes in a circle: {' -> '.join((*chain, name))}")
        if name not in self._directories:
            others = sorted(set(self._directories) - set(chain))
            raise extends.error(
                f"names {name}, but {self._scheme.name} has no such implementation."
                f"{suggest(name, others)} It has: {', '.join(others) or 'no other'}."
            )
        try:
            return self.read(name, chain)
        except FormatError as error:
            raise extends.error(f"names {name}, which cannot be used: {error}") from error
