"""Reads one implementation's directory and its IMPL.yml."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mupq import yamlfile
from mupq.discover import foreign, meta
from mupq.discover.model import SOURCE_SUFFIXES, Implementation, Requirement, Scheme
from mupq.yamlfile import FormatError, Value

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
        requirements=meta.requirements(
            settings["supported_platforms"] or entry["supported_platforms"]
        ),
        claims=meta.claims(claims),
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
