"""What a META.yml says."""

import difflib
import re
from functools import cache
from pathlib import Path

from mupq.discover.model import Requirement, Scheme, Secrecy, Security
from mupq.yamlfile import Value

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

_KINDS = {"signature": "sign", "kem": "kem"}
_LENGTHS = {
    "sign": ("public-key", "secret-key", "signature"),
    "kem": ("public-key", "secret-key", "ciphertext", "shared-secret"),
}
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


def claims(listed: Value) -> frozenset[str]:
    return frozenset(claim.choice(CLAIMS) for claim in listed.entries())


def requirements(platforms: Value) -> tuple[Requirement, ...]:
    return tuple(map(_requirement, platforms.entries()))


def _requirement(platform: Value) -> Requirement:
    architecture = platform["architecture"].text().lower()
    return Requirement(
        architecture=_ARCHITECTURES.get(architecture, architecture),
        operating_systems=platform["operating_systems"].texts(),
        features=frozenset(flag.lower() for flag in platform["required_flags"].texts()),
    )
