"""The pinned code beyond PQClean: mldsa-native, mlkem-native, MAYO and UOV.

Their trees have no manifests, so each implementation is a row here. rivals/ holds the C that joins
them to common/.
"""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from mupq import paths, pins
from mupq.discover.model import Implementation, Requirement, Scheme, Security
from mupq.kinds import DETACHED_API, SIGN
from mupq.pins import Pin, Tree

_NEON = (Requirement("aarch64", features=frozenset({"asimd"})),)
_WEDGE = Security(
    "weakened",
    "The wedge attack recovers a key faster than the round 2 submission estimates.",
    "Ran, ePrint 2025/1143; NIST IR 8610",
)


@dataclass(frozen=True)
class Rival:
    """One implementation that a pinned tree holds."""

    name: str
    pin: Pin
    read: Callable[[Scheme, Tree], Implementation]


@dataclass(frozen=True)
class Candidate:
    """One parameter set of liboqs's, whose implementations are all rivals."""

    specification: str
    level: int
    lengths: tuple[int, int, int]  # of the public key, the secret key and the signature
    rivals: tuple[Rival, ...]
    security: Security

    groups = ("candidates", "liboqs")

    def scheme(self, name: str, tree: Tree) -> Scheme:
        """Describe it, with the known answers that liboqs gives."""
        directory = tree.directory / "tests/KATs/sig"
        listed = json.loads((directory / "kats.json").read_bytes())
        known = {key.lower(): each for key, each in listed.items()}[name.lower()]
        return Scheme(
            name=name,
            kind=SIGN,
            directory=directory,
            lengths=dict(zip(SIGN.lengths, self.lengths, strict=True)),
            digests={"nistkat-sha256": known["single"], "nistkat-sha256-100": known["all"]},
            level=self.level,
            specification=self.specification,
            security=self.security,
            groups=self.groups,
        )


def _code(directory: Path, *patterns: str) -> Iterable[Path]:
    return (file for pattern in patterns for file in sorted(directory.glob(pattern)))


def _native(name: str, folder: str, macro: str, scheme: Scheme, tree: Tree) -> Implementation:
    """Read mldsa-native or mlkem-native. The api.c in rivals/ includes all their C."""
    glue, theirs = paths.rivals_dir() / name, tree.directory / "crypto/fipsmodule" / folder
    return Implementation(
        scheme=scheme,
        name=name,
        directory=theirs,
        files=(*_code(glue, "*.[ch]"), *_code(theirs, "native/aarch64/src/*.S")),
        include_dirs=(glue, theirs, *(tree.directory / each for each in pins.AWS_LC_INCLUDES)),
        portable_symmetric=False,
        requirements=_NEON,
        claims=frozenset(scheme.kind.pqclean_claims),
        root=tree.directory,
        origin=f"{name} in {tree.source}",
        defines=(f"{macro}={scheme.name.rpartition('-')[2]}",),
    )


def _of_liboqs(name: str, folder: str, stream: str, defines: tuple[str, ...]) -> Rival:
    def read(scheme: Scheme, tree: Tree) -> Implementation:
        glue, theirs = paths.rivals_dir() / "liboqs", tree.directory / f"src/sig/{folder}_{name}"
        return Implementation(
            scheme=scheme,
            name=name,
            directory=theirs,
            files=(*_code(theirs, "*.[ch]"), glue / stream),
            include_dirs=(theirs, glue),
            portable_symmetric=False,
            requirements=_NEON if name == "neon" else (),
            claims=frozenset({DETACHED_API}),
            defines=defines,
        )

    return Rival(name, pins.LIBOQS, read)


def _mayo(number: int, level: int, lengths: tuple[int, int, int]) -> tuple[str, Candidate]:
    """Make a set with liboqs's macros, and with the one that has MAYO call our AES."""
    rival = partial(_of_liboqs, folder=f"mayo/pqmayo_mayo-{number}", stream="mayo_stream.c")
    shared = (f"MAYO_VARIANT=MAYO_{number}", "HAVE_RANDOMBYTES_NORETVAL", "ENABLE_AESNEON")
    small_stack = () if number == 2 else ("HAVE_STACKEFFICIENT",)
    rivals = (
        rival("opt", defines=(*shared, "MAYO_BUILD_TYPE_OPT", *small_stack)),
        rival("neon", defines=(*shared, "MAYO_BUILD_TYPE_NEON", "MAYO_NEON")),
    )
    security = replace(_WEDGE, status="below-level") if number == 2 else Security("ok")
    return f"mayo-{number}", Candidate("MAYO, NIST round 2", level, lengths, rivals, security)


def _uov(name: str, level: int, q: int, n: int, m: int) -> Iterable[tuple[str, Candidate]]:
    """Make a set's three key forms. It has m equations in n variables over F_q."""
    column, v = m * (q.bit_length() - 1) // 8, n - m  # the bytes of m field elements
    p1, p2, p3 = (column * count for count in (v * (v + 1) // 2, v * m, m * (m + 1) // 2))
    whole_secret, signature = 32 + column * v + p1 + p2, n * column // m + 16
    forms = (
        ("", "CLASSIC", p1 + p2 + p3, whole_secret),
        ("_pkc", "PKC", 16 + p3, whole_secret),
        ("_pkc_skc", "PKC_SKC", 16 + p3, 32),
    )
    for suffix, macro, public, secret in forms:
        rival = partial(_of_liboqs, folder=f"uov/pqov_ov_{name}{suffix}", stream="uov_streams.c")
        shared = (f"_OV{q}_{n}_{m}", f"_OV_{macro}", "_UTILS_OQS_")
        neon = ("_BLAS_NEON_", *(("_MUL_WITH_MULTAB_",) if q == 16 else ()))
        rivals = (rival("ref", defines=shared), rival("neon", defines=(*shared, *neon)))
        security = Security("ok") if q == 16 else _WEDGE
        candidate = Candidate(
            "UOV, NIST round 2", level, (public, secret, signature), rivals, security
        )
        yield f"ov-{name}{suffix.replace('_', '-')}", candidate


CANDIDATES = dict(
    (
        _mayo(1, 1, (1420, 24, 454)),
        _mayo(2, 1, (4912, 24, 186)),
        _mayo(3, 3, (2986, 32, 681)),
        _mayo(5, 5, (5554, 40, 964)),
        *_uov("Is", 1, 16, 160, 64),
        *_uov("Ip", 1, 256, 112, 44),
        *_uov("III", 3, 256, 184, 72),
        *_uov("V", 5, 256, 244, 96),
    )
)
_MLDSA, _MLKEM = (
    Rival(name, pins.AWS_LC, partial(_native, name, folder, f"{prefix}_CONFIG_PARAMETER_SET"))
    for name, folder, prefix in (
        ("mldsa-native", "ml_dsa/mldsa", "MLD"),
        ("mlkem-native", "ml_kem/mlkem", "MLK"),
    )
)
RIVALS: dict[str, tuple[Rival, ...]] = {
    **{f"ml-dsa-{number}": (_MLDSA,) for number in (44, 65, 87)},
    **{f"ml-kem-{number}": (_MLKEM,) for number in (512, 768, 1024)},
    **{name: each.rivals for name, each in CANDIDATES.items()},
}
