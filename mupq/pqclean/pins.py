"""The two states of PQClean that are measured. Its maintainer publishes each inside a crate."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pin:
    holds: str  # for messages
    crate: str
    version: str
    sha256: str  # of the crate, as a Cargo.lock gives it
    commit: str  # the nearest one, which need not hold the very same files
    repository: str = "https://github.com/PQClean/PQClean.git"


NEWER = Pin(
    holds="ML-DSA, Falcon, SPHINCS+ and ML-KEM",
    crate="pqcrypto-mldsa",
    version="0.1.2",
    sha256="f9f812cd126a2582599478a434fea75937b4b05d234c64a49e0cea129e130528",
    commit="d746637a685935d6d960a13bce92b994994b2e80",
)
OLDER = Pin(
    holds="Dilithium, Rainbow, Kyber and Saber",
    crate="pqcrypto-saber",
    version="0.1.11",
    sha256="7453b631d7bd268fffadf70514cdf05c9e9fd9574e26eafb85b5b86402e34c5b",
    commit="6cd3167b397e1150289a383baef52bc6cfc9eadf",
)
PINS = (NEWER, OLDER)
