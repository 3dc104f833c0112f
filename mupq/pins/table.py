"""Which states of other people's code are pinned: one row for each tree."""

from dataclasses import dataclass, replace

GIT_SHELF = "git"  # of the trees that manifests pin


@dataclass(frozen=True)
class Pin:
    """One state of a project: a crate, a commit, or a crate with its nearest commit."""

    project: str
    holds: str = ""  # for messages
    shelf: str = GIT_SHELF  # its directory in the cache
    # Patterns of the folders and files that are kept. A build checks all of each that it reads.
    folders: tuple[str, ...] = (".",)
    crate: str = ""
    version: str = ""
    sha256: str = ""  # of the crate, as a Cargo.lock gives it
    root: str = ""  # of the tree, inside the crate
    repository: str = ""
    commit: str = ""  # beside a crate, it need not hold the very same files
    listing: str = ""  # SHA-256 of the list of the crate's files, for a tree without its own

    @property
    def title(self) -> str:
        return f"{self.project}'s {self.holds}" if self.holds else f"the sources of {self.project}"

    @property
    def fetchers(self) -> list[str]:
        """The tools that can fetch it, in the order in which they are tried."""
        return ["cargo"] * bool(self.crate) + ["git"] * bool(self.commit)

    @property
    def git_source(self) -> str:
        return f"{self.project} from git, commit {self.commit}"


_PQCLEAN = Pin(
    "PQClean",
    shelf="pqclean",
    folders=("common", "crypto_kem/*", "crypto_sign/*"),
    root="pqclean",
    repository="https://github.com/PQClean/PQClean.git",
)
PQCLEAN_NEWER = replace(
    _PQCLEAN,
    holds="ML-DSA, Falcon, SPHINCS+ and ML-KEM",
    crate="pqcrypto-mldsa",
    version="0.1.2",
    sha256="f9f812cd126a2582599478a434fea75937b4b05d234c64a49e0cea129e130528",
    commit="d746637a685935d6d960a13bce92b994994b2e80",
    listing="c5519946b9a8366108f5eb4a0baf6f479b856a6f33bb67577b62f729b4f8b658",
)
PQCLEAN_OLDER = replace(
    _PQCLEAN,
    holds="Dilithium, Rainbow, Kyber and Saber",
    crate="pqcrypto-saber",
    version="0.1.11",
    sha256="7453b631d7bd268fffadf70514cdf05c9e9fd9574e26eafb85b5b86402e34c5b",
    commit="6cd3167b397e1150289a383baef52bc6cfc9eadf",
    listing="b93000a51c2cb958e04d461779f210d84a02ffe5916c25fcc0eb11bf8e9dc37e",
)
S2N_BIGNUM = "third_party/s2n-bignum/s2n-bignum-imported"  # in AWS-LC
AWS_LC_INCLUDES = ("include", f"{S2N_BIGNUM}/include")
AWS_LC = Pin(
    "AWS-LC",
    holds="copies of mldsa-native and mlkem-native",
    shelf="aws-lc",
    folders=(
        *(f"crypto/fipsmodule/{name}" for name in ("ml_dsa", "ml_kem", "sha", "cpucap")),
        "crypto/internal.h",
        "LICENSE",
        *AWS_LC_INCLUDES,
        "generated-src/*-aarch64/crypto/fipsmodule/keccak1600-armv8.S",
        "third_party/s2n-bignum/*.h",
        f"{S2N_BIGNUM}/arm/sha3",
    ),
    crate="aws-lc-sys",
    version="0.48.0",
    sha256="82ec955e13eec806cd038e664fd67b891ed5df90d973b525ce6b61464f0e2563",
    root="aws-lc",
)
LIBOQS = Pin(
    "liboqs",
    holds="MAYO and UOV",
    shelf="liboqs",
    folders=("src/sig/mayo/*", "src/sig/uov/*", "tests/KATs/sig"),
    crate="oqs-sys",
    version="0.11.0+liboqs-0.13.0",
    sha256="ac6d66ee528a895ce5cc08851698d109c5d7ee5d7a0b3b40d61550eda91e414f",
    root="liboqs",
)
PINS = (PQCLEAN_NEWER, PQCLEAN_OLDER, AWS_LC, LIBOQS)
