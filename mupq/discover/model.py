"""Schemes and implementations, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

SOURCE_SUFFIXES = (".c", ".S", ".s")


@dataclass(frozen=True)
class Security:
    status: str = "unknown"
    note: str = ""
    source: str = ""


@dataclass(frozen=True)
class Scheme:
    """One parameter set: what its META.yml says."""

    name: str
    kind: str  # "sign" or "kem"
    directory: Path
    lengths: Mapping[str, int]  # by what follows "length-": "public-key", "signature", ...
    digests: Mapping[str, str]  # by key: "nistkat-sha256", "mupq-testvectors-sha256", ...
    level: int | None
    specification: str
    security: Security
    groups: tuple[str, ...]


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
    files: tuple[Path, ...]  # sources and headers, its own and the shared ones
    include_dirs: tuple[Path, ...]  # its own first; common/ is not among them
    portable_symmetric: bool
    requirements: tuple[Requirement, ...]  # none means that it runs anywhere
    claims: frozenset[str]

    @property
    def label(self) -> str:
        return f"{self.scheme.name}/{self.name}"

    @property
    def sources(self) -> tuple[Path, ...]:
        return tuple(file for file in self.files if file.suffix in SOURCE_SUFFIXES)


@dataclass(frozen=True)
class Problem:
    """A scheme, or one implementation of it, whose description cannot be used."""

    scheme: str
    implementation: str | None
    message: str  # names the file and the cause


@dataclass(frozen=True)
class Catalog:
    """Implementations in table order: by scheme, and each scheme's baseline first."""

    implementations: tuple[Implementation, ...]
    problems: tuple[Problem, ...] = ()
