"""Schemes and implementations, as plain data."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mupq.discover.api import Api
from mupq.kinds import PREPARED_KEYS, Kind
from mupq.pins import Pin
from mupq.store import Failure

CPP_SUFFIXES = (".cpp", ".cc", ".cxx")
SOURCE_SUFFIXES = (".c", ".S", ".s", *CPP_SUFFIXES)
HEADER_SUFFIXES = (".h", ".hpp", ".hh", ".hxx", ".inc", ".i")
BASELINES = ("ref", "clean")


@dataclass(frozen=True)
class Security:
    status: str = "unknown"
    note: str = ""
    source: str = ""


@dataclass(frozen=True)
class Secrecy:
    """What a signature scheme reveals on purpose: `constant-time-check` in META.yml."""

    keypair_public: int = 0  # how many of the random bytes that it draws first are public
    sign_public: int = 0
    attempt: str = ""  # a function that sign calls once in each attempt
    retrying_secrets: tuple[int, ...] = ()  # seeds known to retry, which saves searching for some


@dataclass(frozen=True)
class Scheme:
    """One parameter set: what its META.yml says. Without one, it has no lengths or digests."""

    name: str
    kind: Kind
    directory: Path
    lengths: Mapping[str, int]  # by what follows "length-": "public-key", "signature", ...
    digests: Mapping[str, str]  # by key: "nistkat-sha256", "mupq-testvectors-sha256", ...
    level: int | None
    specification: str
    security: Security
    groups: tuple[str, ...]
    origin: str = ""  # which pinned tree, or the user's directory; nothing for our own
    response_title: str = ""  # what follows "# " in the first line of its .rsp file
    secrecy: Secrecy | None = None
    from_kat_file: frozenset[str] = frozenset()  # the keys of the digests that its KAT file gives


@dataclass(frozen=True)
class Requirement:
    """One entry of supported_platforms. An implementation runs where any one entry is met."""

    architecture: str  # as uname prints it on Linux: "aarch64", "x86_64"
    operating_systems: tuple[str, ...] = ()  # none means any
    features: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Implementation:
    scheme: Scheme
    name: str
    directory: Path
    # Sources and headers: its own, the shared ones and its base's. Several may have one name.
    files: tuple[Path, ...]
    include_dirs: tuple[Path, ...]  # in the order of search; common/ is not among them
    portable_symmetric: bool
    requirements: tuple[Requirement, ...]  # none means that it runs anywhere
    claims: frozenset[str]
    base: "Implementation | None" = None  # what a variant extends
    origin: str = ""  # where its code comes from, if not from where its scheme does
    api: Api = Api()  # noqa: RUF009 (it is frozen)
    api_prefix: str = ""  # before every name, where api.h has no plain ones
    nist_api: bool = False  # lengths are unsigned long long, not size_t
    defines: tuple[str, ...] = ()  # NAME or NAME=VALUE
    cc: str = ""  # its own compiler, as --cc would name it
    cflags: tuple[str, ...] = ()  # its own, after the run's; every path in them is absolute
    libraries: tuple[str, ...] = ()  # names for -l, and absolute paths of archives
    root: Path | None = None  # the checkout or the cached tree that its manifest names
    unfetched: Pin | None = None  # what must be fetched before it can be read; it has no files
    hidden: tuple[Path, ...] = ()  # excluded headers, in whose place #include finds the next
    # What a variant compiles in place of a file of its bases. The earliest base's come first.
    replacements: Mapping[Path, Path] = field(default_factory=dict)
    # Whether it is a set of files with distinct names, and not a tree with an include path.
    is_flat: bool = False
    spare_cpp: tuple[Path, ...] = ()  # C++ beside its C, compiled only if that does not link alone
    left_out: tuple[Path, ...] = ()  # sources with a main or an RNG of their own
    own_symmetric: tuple[str, ...] = ()  # names of its own Keccak, SHA-2 and AES sources
    apple_assembly: bool = False  # its .s files are in a syntax that only clang reads
    manifests: tuple[Path, ...] = ()  # the META.yml and IMPL.yml read for it and for its bases
    kernels: Path | None = None  # its file of probes, for --kernels; never one of `files`

    @property
    def label(self) -> str:
        return f"{self.scheme.name}/{self.name}"

    @property
    def has_prepared_keys(self) -> bool:
        """Whether it claims them. Only then are they built into its programs."""
        return PREPARED_KEYS in self.claims

    @property
    def compared_checks(self) -> tuple[str, ...]:
        """Those whose outputs only another implementation can fault."""
        kind = self.scheme.kind
        return kind.compared_checks + kind.prepared.compared_checks * self.has_prepared_keys

    @property
    def sources(self) -> tuple[Path, ...]:
        return tuple(file for file in self.files if file.suffix in SOURCE_SUFFIXES)

    @property
    def has_cpp(self) -> bool:
        return any(file.suffix in CPP_SUFFIXES for file in self.files)

    @property
    def is_copied(self) -> bool:
        """Whether it is compiled from a copy, in which files are replaced or hidden."""
        return bool(self.base or self.hidden)

    @property
    def lineage(self) -> tuple["Implementation", ...]:
        """The chain of bases from the first, and then itself."""
        return (*self.base.lineage, self) if self.base else (self,)

    @property
    def own_files(self) -> tuple[Path, ...]:
        inherited = self.base.files if self.base else ()
        return tuple(file for file in self.files if file not in inherited)

    @property
    def namespace(self) -> str:
        """The prefix of its symbols, if it follows our convention."""
        return re.sub("[^a-z0-9]", "_", f"pqv8_{self.label}_".lower())

    def layer(self, file: Path) -> int:
        """Return the place in the lineage of the implementation that brought the file."""
        return next(index for index, each in enumerate(self.lineage) if file in each.files)

    def read(self, file: Path) -> bytes:
        """Return a file as it is compiled: with a variant's namespace in place of its bases'."""
        text = file.read_bytes()
        if not self.base:
            return text
        # The longest first, since one name may begin with another.
        prefixes = sorted((each.namespace for each in self.lineage), key=len, reverse=True)
        pattern = "|".join(prefixes).encode()
        text = re.sub(pattern, self.namespace.encode(), text)
        return re.sub(pattern.upper(), self.namespace.upper().encode(), text)


@dataclass(frozen=True)
class Catalog:
    """Implementations in table order: by scheme, and each scheme's baseline first."""

    implementations: tuple[Implementation, ...]
    failures: tuple[Failure, ...] = ()  # of the stage "discover"; each names the file and cause
    missing: tuple[str, ...] = ()  # which chosen schemes could not be fetched, and why
    warnings: tuple[tuple[str, str], ...] = ()  # a scheme, and what is doubtful in its manifests
    baselines: tuple[Implementation, ...] = ()  # of chosen schemes, where they were not chosen
    absent: tuple[str, ...] = ()  # as `missing`, for rivals that no word asked for: no failure
