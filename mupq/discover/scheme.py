"""Reads one scheme: its META.yml, and each implementation's directory and IMPL.yml."""

import difflib
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from mupq import yamlfile
from mupq.discover import foreign
from mupq.discover.layout import Folder
from mupq.discover.model import (
    BASELINES,
    SOURCE_SUFFIXES,
    Catalog,
    Implementation,
    Requirement,
    Scheme,
    Secrecy,
    Security,
)
from mupq.errors import suggest
from mupq.kinds import DEFAULT_KIND, KINDS
from mupq.store import Failure
from mupq.yamlfile import FormatError, Value


def assemble(folders: Sequence[Folder], annotate: Callable[[Scheme], Scheme]) -> Catalog:
    """The first folder describes the scheme. What is wrong comes back as failures."""
    first = folders[0]
    try:
        scheme, entries = _description(first)
    except FormatError as error:
        return Catalog((), (Failure(first.name, "", "discover", str(error)),))

    directories = {name: first.directory / name for name in entries} | first.implementations
    failures = []
    for folder in folders[1:]:
        for name, directory in folder.implementations.items():
            if directories.setdefault(name, directory) != directory:
                message = f"{directory}: the name is taken by {directories[name]}; rename it"
                failures.append(Failure(first.name, name, "discover", message))

    reader = _Reader(annotate(scheme), directories, entries)
    implementations = []
    for name in sorted(directories):
        try:
            implementations.append(reader.read(name))
        except FormatError as error:
            failures.append(Failure(first.name, name, "discover", str(error)))
    return Catalog(tuple(sorted(implementations, key=_table_order)), tuple(failures))


def _description(folder: Folder) -> tuple[Scheme, dict[str, Value]]:
    if folder.described:
        file = yamlfile.read(folder.directory / "META.yml")
        scheme = described_scheme(folder.directory, file)
        entries = listed_implementations(file)
        if not entries and not folder.implementations:
            raise file["implementations"].error("is missing, and no directory here holds an api.h")
        return scheme, entries
    apis = (directory / "api.h" for directory in folder.implementations.values())
    by_place = folder.kind_by_place or DEFAULT_KIND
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


STATUSES = ("ok", "weakened", "weak-keys", "below-level", "broken")
CLAIMS = (
    "detached-api",
    "unaligned-buffers",
    "overlapping-buffers",
    "randombytes-failure",
    "thread-safe",
    "no-heap",
    "wipes-secrets",
    "constant-time",
)

_ARCHITECTURES = {"arm_8": "aarch64", "arm64": "aarch64"}
_EASILY_MISSED = (
    "nistkat-sha256",
    "nistkat-rsp-sha256",
    "nistkat-rsp-title",
    "mupq-testvectors-sha256",
    "security",
    "implementations",
)


def described_scheme(directory: Path, meta: Value) -> Scheme:
    _refuse_misspelt_keys(meta)
    types = {kind.meta_type: kind for kind in KINDS.values()}
    kind = types[meta["type"].choice(types, DEFAULT_KIND.meta_type)]
    level, security = meta["claimed-nist-level"], meta["security"]
    return Scheme(
        name=directory.name,
        kind=kind,
        directory=directory,
        lengths={name: meta[f"length-{name}"].integer() for name in kind.lengths},
        digests={key: _digest(value) for key, value in meta.fields().items() if "-sha256" in key},
        level=level.integer() if level else None,
        specification=meta["specification"].text(""),
        security=Security(
            status=security["status"].choice(STATUSES) if security else "unknown",
            note=security["note"].text(""),
            source=security["source"].text(""),
        ),
        groups=meta["groups"].texts(),
        response_title=meta["nistkat-rsp-title"].text() if meta["nistkat-rsp-sha256"] else "",
        secrecy=_secrecy(meta["constant-time-check"]),
    )


def _secrecy(declared: Value) -> Secrecy | None:
    if not declared:
        return None
    declared.refuse_keys_but(("public-random-bytes", "attempt", "retrying-secrets"))
    public = declared["public-random-bytes"]
    public.refuse_keys_but(("keypair", "sign"))
    return Secrecy(
        keypair_public=public["keypair"].integer() if public["keypair"] else 0,
        sign_public=public["sign"].integer() if public["sign"] else 0,
        attempt=declared["attempt"].text(""),
        retrying_secrets=tuple(each.integer() for each in declared["retrying-secrets"].entries()),
    )


def _refuse_misspelt_keys(meta: Value) -> None:
    """Other projects add keys of their own, but a slip in one of these would drop a check."""
    for key, value in meta.fields().items():
        near = _near_keys(key)
        if near and not key.startswith((*_EASILY_MISSED, "testvectors-sha256")):  # PQClean's own
            raise value.error(f"is not a known key. Did you mean {near[0]}?")


@cache
def _near_keys(key: str) -> list[str]:
    return difflib.get_close_matches(key.lower(), _EASILY_MISSED, n=1, cutoff=0.85)


def _digest(value: Value) -> str:
    digest = value.text().lower()
    if not re.fullmatch("[0-9a-f]{64}", digest):
        raise value.error("must be 64 hexadecimal digits")
    return digest


def listed_implementations(meta: Value) -> dict[str, Value]:
    entries: dict[str, Value] = {}
    for entry in meta["implementations"].entries():
        name = entry["name"].text()
        if name in entries:
            raise entry.error(f"lists {name} twice")
        if name in ("", ".", "..") or "/" in name:
            raise entry["name"].error(f"must be the name of a directory, not '{name}'")
        entries[name] = entry
    return entries


def _claims(listed: Value) -> frozenset[str]:
    return frozenset(claim.choice(CLAIMS) for claim in listed.entries())


def _requirements(platforms: Value) -> tuple[Requirement, ...]:
    return tuple(map(_requirement, platforms.entries()))


def _requirement(platform: Value) -> Requirement:
    architecture = platform["architecture"].text().lower()
    return Requirement(
        architecture=_ARCHITECTURES.get(architecture, architecture),
        operating_systems=platform["operating_systems"].texts(),
        features=frozenset(flag.lower() for flag in platform["required_flags"].texts()),
    )


_KEYS = ("extends", "sources", "exclude", "defines", "symmetric", "supported_platforms", "claims")
_FILE_SUFFIXES = (*SOURCE_SUFFIXES, ".h", ".inc", ".i")
# A variant is held to these by the tests. The others would be promises that nobody made for it.
_INHERITED_CLAIMS = frozenset(
    ("detached-api", "unaligned-buffers", "overlapping-buffers", "randombytes-failure")
)


def read_settings(directory: Path) -> Value:
    manifest = directory / "IMPL.yml"
    settings = yamlfile.read(manifest) if manifest.exists() else Value(manifest, "", 1, None)
    settings.refuse_keys_but(_KEYS)
    return settings


def read_implementation(
    scheme: Scheme, name: str, settings: Value, entry: Value, base: Implementation | None
) -> Implementation:
    """`entry` is its place in META.yml, and `base` the implementation that `settings` extends."""
    directory = settings.path.parent
    places = [directory, *(_place(directory, source) for source in settings["sources"].entries())]
    files = _files(directory, places)
    for file in base.files if base else ():
        files.setdefault(file.name, file)
    for excluded in settings["exclude"].entries():
        if not files.pop(excluded.text(), None):
            raise excluded.error(f"names {excluded.text()}, which is not one of its files")
    if "api.h" not in files:
        raise FormatError(f"{directory}: there is no api.h, and no IMPL.yml that extends a base")

    include_dirs = [place if place.is_dir() else place.parent for place in places]
    claims = settings["claims"] or entry["claims"]
    symmetric = settings["symmetric"].choice(("portable", "tuned"), "")
    found = Implementation(
        scheme=scheme,
        name=name,
        directory=directory,
        files=tuple(files.values()),
        include_dirs=tuple(dict.fromkeys([*include_dirs, *(base.include_dirs if base else ())])),
        portable_symmetric=symmetric == "portable",
        requirements=_requirements(settings["supported_platforms"] or entry["supported_platforms"]),
        claims=_claims(claims),
        defines=tuple(map(_define, settings["defines"].entries())),
        hides_headers=any(name.endswith(".h") for name in settings["exclude"].texts()),
    )
    if base:
        found = replace(
            found,
            base=base,
            portable_symmetric=found.portable_symmetric if symmetric else base.portable_symmetric,
            requirements=_both(found.requirements, base.requirements),
            claims=found.claims if claims else base.claims & _INHERITED_CLAIMS,
            defines=(*base.defines, *found.defines),
        )
    return foreign.adapted(found, places)


def _both(own: tuple[Requirement, ...], base: tuple[Requirement, ...]) -> tuple[Requirement, ...]:
    """A variant also needs the features of its base, whose code it still runs."""
    features = {each.architecture: each.features for each in base}
    merged = (
        replace(each, features=each.features | features.get(each.architecture, frozenset()))
        for each in own
    )
    return tuple(merged) or base


def _define(entry: Value) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*(=.*)?", entry.text()):
        raise entry.error(f"must be NAME or NAME=VALUE, not '{entry.text()}'")
    return entry.text()


def _place(directory: Path, source: Value) -> Path:
    if not source.text(""):
        raise source.error("has an empty entry")
    place = Path(os.path.realpath(directory / source.text()))  # resolve() raises on a link loop
    if not place.exists():
        raise source.error(f"names {source.text()}, but {place} does not exist")
    return place


def _files_inside(directory: Path) -> list[Path]:
    names = sorted(os.listdir(directory))  # noqa: PTH208 (paths are slow to sort)
    suffixes = tuple(_FILE_SUFFIXES)
    return [directory / name for name in names if name[0] != "." and name.endswith(suffixes)]


def _files(directory: Path, places: Iterable[Path]) -> dict[str, Path]:
    by_name: dict[str, Path] = {}
    for place in places:
        for file in _files_inside(place) if place.is_dir() else [place]:
            if by_name.setdefault(file.name, file) != file:
                raise FormatError(f"{directory}: {file} has the same name as {by_name[file.name]}")
    return by_name
