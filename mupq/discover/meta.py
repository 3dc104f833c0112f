"""Reads one scheme's directory: its META.yml, and each implementation's IMPL.yml."""

import difflib
import re
from collections.abc import Iterable
from pathlib import Path

from mupq import yamlfile
from mupq.discover.model import (
    SOURCE_SUFFIXES,
    Catalog,
    Implementation,
    Problem,
    Requirement,
    Scheme,
    Security,
)
from mupq.yamlfile import FormatError, Value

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
BASELINES = ("ref", "clean")

_KINDS = {"signature": "sign", "kem": "kem"}
_LENGTHS = {
    "sign": ("public-key", "secret-key", "signature"),
    "kem": ("public-key", "secret-key", "ciphertext", "shared-secret"),
}
_ARCHITECTURES = {"arm_8": "aarch64", "arm64": "aarch64"}
_EASILY_MISSED = ("nistkat-sha256", "mupq-testvectors-sha256", "security", "implementations")
_FILE_SUFFIXES = (*SOURCE_SUFFIXES, ".h", ".inc", ".i")


def read_scheme(directory: Path) -> Catalog:
    """What is wrong with the directory comes back as problems, so that other schemes still run."""
    try:
        meta = yamlfile.read(directory / "META.yml")
        scheme = _scheme(directory, meta)
        entries = _implementation_entries(directory, meta)
    except FormatError as error:
        return Catalog((), (Problem(directory.name, None, str(error)),))
    implementations, problems = [], []
    for name in sorted(entries, key=lambda name: (name not in BASELINES, name != "ref", name)):
        try:
            implementations.append(_implementation(scheme, name, entries[name]))
        except FormatError as error:
            problems.append(Problem(scheme.name, name, str(error)))
    return Catalog(tuple(implementations), tuple(problems))


def _scheme(directory: Path, meta: Value) -> Scheme:
    _refuse_misspelt_keys(meta)
    kind = _KINDS[meta["type"].choice(_KINDS, "signature")]
    level, security = meta["claimed-nist-level"], meta["security"]
    return Scheme(
        name=directory.name,
        kind=kind,
        directory=directory,
        lengths={name: meta[f"length-{name}"].integer() for name in _LENGTHS[kind]},
        digests={key: _digest(value) for key, value in meta.fields().items() if "-sha256" in key},
        level=level.integer() if level else None,
        specification=meta["specification"].text(""),
        security=Security(
            status=security["status"].choice(STATUSES) if security else "unknown",
            note=security["note"].text(""),
            source=security["source"].text(""),
        ),
        groups=meta["groups"].texts(),
    )


def _refuse_misspelt_keys(meta: Value) -> None:
    """Other projects add keys of their own, but a slip in one of these would drop a check."""
    for key, value in meta.fields().items():
        near = difflib.get_close_matches(key.lower(), _EASILY_MISSED, n=1, cutoff=0.85)
        if near and not key.startswith(_EASILY_MISSED):
            raise value.error(f"is not a known key. Did you mean {near[0]}?")


def _digest(value: Value) -> str:
    digest = value.text().lower()
    if not re.fullmatch("[0-9a-f]{64}", digest):
        raise value.error("must be 64 hexadecimal digits")
    return digest


def _implementation_entries(directory: Path, meta: Value) -> dict[str, Value]:
    """A directory with an api.h or an IMPL.yml is an implementation even if it is not listed."""
    entries: dict[str, Value] = {}
    for entry in meta["implementations"].entries():
        name = entry["name"].text()
        if name in entries:
            raise entry.error(f"lists {name} twice")
        if name in ("", ".", "..") or "/" in name:
            raise entry["name"].error(f"must be the name of a directory, not '{name}'")
        entries[name] = entry
    for marker in (*directory.glob("[!.]*/api.h"), *directory.glob("[!.]*/IMPL.yml")):
        entries.setdefault(marker.parent.name, Value(meta.path, "implementations", 1, None))
    if not entries:
        raise meta["implementations"].error("is missing, and no directory here holds an api.h")
    return entries


def _implementation(scheme: Scheme, name: str, entry: Value) -> Implementation:
    directory = scheme.directory / name
    if not directory.is_dir():
        raise entry.error(f"lists {name}, but {directory} is not a directory")
    manifest = directory / "IMPL.yml"
    settings = yamlfile.read(manifest) if manifest.exists() else Value(manifest, "", 1, None)
    settings.refuse_keys_but(("sources", "symmetric"))
    places = [directory, *(_place(directory, source) for source in settings["sources"].entries())]
    files = _files(directory, places)
    if not any(file.name == "api.h" for file in files):
        raise FormatError(f"{directory}: there is no api.h")
    return Implementation(
        scheme=scheme,
        name=name,
        directory=directory,
        files=files,
        include_dirs=tuple(dict.fromkeys(p if p.is_dir() else p.parent for p in places)),
        portable_symmetric=settings["symmetric"].choice(("portable", "tuned"), "") == "portable",
        requirements=tuple(map(_requirement, entry["supported_platforms"].entries())),
        claims=frozenset(claim.choice(CLAIMS) for claim in entry["claims"].entries()),
    )


def _place(directory: Path, source: Value) -> Path:
    if not source.text(""):
        raise source.error("has an empty entry")
    place = (directory / source.text()).resolve()
    if not place.exists():
        raise source.error(f"names {source.text()}, but {place} does not exist")
    return place


def _files(directory: Path, places: Iterable[Path]) -> tuple[Path, ...]:
    by_name: dict[str, Path] = {}
    for place in places:
        inside = (file for file in place.glob("[!.]*") if file.suffix in _FILE_SUFFIXES)
        for file in sorted(inside) if place.is_dir() else [place]:
            if by_name.setdefault(file.name, file) != file:
                raise FormatError(f"{directory}: {file} has the same name as {by_name[file.name]}")
    return tuple(by_name.values())


def _requirement(platform: Value) -> Requirement:
    architecture = platform["architecture"].text().lower()
    return Requirement(
        architecture=_ARCHITECTURES.get(architecture, architecture),
        operating_systems=platform["operating_systems"].texts(),
        features=frozenset(flag.lower() for flag in platform["required_flags"].texts()),
    )
