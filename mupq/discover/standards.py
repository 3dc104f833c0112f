"""The schemes that come from PQClean, known by name so that choosing needs no download."""

from dataclasses import dataclass, field, replace
from itertools import product

from mupq import pqclean
from mupq.discover.model import Scheme, Security
from mupq.kinds import KEM, SIGN, Kind


@dataclass(frozen=True)
class Standard:
    """What PQClean's META.yml leaves unsaid."""

    pin: pqclean.Pin
    kind: Kind
    specification: str
    groups: tuple[str, ...]
    security: Security = field(default_factory=lambda: Security("ok"))


def _signature(pin: pqclean.Pin, specification: str, *groups: str) -> Standard:
    return Standard(pin, SIGN, specification, ("pqclean", "standards", *groups))


def _kem(pin: pqclean.Pin, specification: str) -> Standard:
    return Standard(pin, KEM, specification, ("pqclean", *KEM.groups))


def _names(pattern: str, *choices: str) -> list[str]:
    return [pattern.format(*words) for words in product(*map(str.split, choices))]


_SPHINCS = "SPHINCS+, version 3.1, not FIPS 205"
_RAINBOW = Standard(
    pqclean.OLDER,
    SIGN,
    "Rainbow, NIST round 3",
    ("pqclean",),
    Security(
        "broken",
        "Key recovery takes a weekend on a laptop at level I, and the higher levels fall short.",
        "Beullens, ePrint 2022/214",
    ),
)
_FAMILIES = (
    (_names("ml-dsa-{}", "44 65 87"), _signature(pqclean.NEWER, "ML-DSA, FIPS 204")),
    (
        _names("dilithium{}", "2 3 5"),
        _signature(pqclean.OLDER, "Dilithium, NIST round 3, not FIPS 204", "paper"),
    ),
    (_names("falcon-{}", "512 1024"), _signature(pqclean.NEWER, "Falcon, NIST round 3", "paper")),
    (_names("sphincs-sha2-{}{}-simple", "128 192 256", "f s"), _signature(pqclean.NEWER, _SPHINCS)),
    (
        _names("sphincs-shake-{}{}-simple", "128 192 256", "f s"),
        _signature(pqclean.NEWER, _SPHINCS, "paper"),
    ),
    (_names("rainbow{}-{}", "I III V", "classic circumzenithal compressed"), _RAINBOW),
    (_names("ml-kem-{}", "512 768 1024"), _kem(pqclean.NEWER, "ML-KEM, FIPS 203")),
    (_names("kyber{}", "512 768 1024"), _kem(pqclean.OLDER, "Kyber, NIST round 3, not FIPS 203")),
    (["lightsaber", "saber", "firesaber"], _kem(pqclean.OLDER, "Saber, NIST round 3")),
)
STANDARDS = {name: standard for names, standard in _FAMILIES for name in names}


def annotated(scheme: Scheme) -> Scheme:
    """A user's own PQClean checkout gets the same marks. What its META.yml says stands."""
    standard = STANDARDS.get(scheme.name)
    if not standard:
        return scheme
    scheme = replace(scheme, groups=tuple(dict.fromkeys((*scheme.groups, *standard.groups))))
    if not scheme.digests and standard.security.status == "ok":
        return scheme  # the name alone does not vouch for what the code is
    return replace(
        scheme,
        specification=scheme.specification or standard.specification,
        security=standard.security if scheme.security == Security() else scheme.security,
    )


def further_groups(scheme: Scheme) -> tuple[str, ...]:
    """The SNOVA paper sets the round 1 schemes beside the standards."""
    return ("paper",) if "snova-r1" in scheme.groups else ()
