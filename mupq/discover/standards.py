"""The schemes that come from PQClean, known by name so that choosing needs no download."""

from dataclasses import dataclass, field, replace
from itertools import product

from mupq.discover.model import Scheme, Security
from mupq.kinds import KEM, SIGN, Kind
from mupq.pins import PQCLEAN_NEWER as NEWER
from mupq.pins import PQCLEAN_OLDER as OLDER
from mupq.pins import Pin


@dataclass(frozen=True)
class Standard:
    """What PQClean's META.yml leaves unsaid."""

    pin: Pin
    kind: Kind
    specification: str
    extra: tuple[str, ...] = ()  # groups
    security: Security = field(default_factory=lambda: Security("ok"))
    kernels: str = ""  # the name of our file of kernels for its implementation clean

    @property
    def groups(self) -> tuple[str, ...]:
        return ("pqclean", *self.kind.groups, *self.extra)


def _family(pattern: str, choices: str, standard: Standard) -> dict[str, Standard]:
    """Name each parameter set. `choices` has the values of each {}, with a comma between two."""
    values = product(*map(str.split, choices.split(",")))
    return {pattern.format(*each): standard for each in values}


_STANDARD, _IN_PAPER = ("standards",), ("standards", "paper")
_DILITHIUM = Standard(OLDER, SIGN, "Dilithium, NIST round 3, not FIPS 204", _IN_PAPER)
_FALCON = Standard(NEWER, SIGN, "Falcon, NIST round 3", _IN_PAPER)
_SPHINCS = Standard(NEWER, SIGN, "SPHINCS+, version 3.1, not FIPS 205", _STANDARD)
_BROKEN = Security(
    "broken",
    "Key recovery takes a weekend on a laptop at level I, and the higher levels fall short.",
    "Beullens, ePrint 2022/214",
)
_RAINBOW = Standard(OLDER, SIGN, "Rainbow, NIST round 3", security=_BROKEN, kernels="rainbow")
_KYBER = Standard(OLDER, KEM, "Kyber, NIST round 3, not FIPS 203", kernels="kyber")
_ML_KEM = Standard(NEWER, KEM, "ML-KEM, FIPS 203", kernels="kyber")
_SABER = Standard(OLDER, KEM, "Saber, NIST round 3", kernels="saber")
STANDARDS = {
    **_family("ml-dsa-{}", "44 65 87", Standard(NEWER, SIGN, "ML-DSA, FIPS 204", _STANDARD)),
    **_family("dilithium{}", "2 3 5", _DILITHIUM),
    **_family("falcon-{}", "512 1024", _FALCON),
    **_family("falcon-padded-{}", "512 1024", replace(_FALCON, extra=_STANDARD)),
    **_family("sphincs-sha2-{}{}-simple", "128 192 256, f s", _SPHINCS),
    **_family("sphincs-shake-{}{}-simple", "128 192 256, f s", replace(_SPHINCS, extra=_IN_PAPER)),
    **_family("rainbow{}-{}", "I III V, classic circumzenithal compressed", _RAINBOW),
    **_family("ml-kem-{}", "512 768 1024", _ML_KEM),
    **_family("kyber{}", "512 768 1024", _KYBER),
    **_family("{}", "lightsaber saber firesaber", _SABER),
}


def annotated(scheme: Scheme) -> Scheme:
    """Add a standard's groups, specification and status, where META.yml gives none of its own."""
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
