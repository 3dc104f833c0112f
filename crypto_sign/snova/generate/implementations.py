"""The implementations that every SNOVA scheme has. A new one, or a new file of one, starts here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from .table import ParameterSet


@dataclass(frozen=True)
class Implementation:
    name: str
    sources: tuple[str, ...]  # Directories of crypto_sign/snova.
    portable_symmetric: bool = False
    needs_neon: bool = False
    # Files beyond api.h, params.h and IMPL.yml: each name with the function that writes its text.
    # The line that marks a file as generated is added for it.
    further_files: Mapping[str, Callable[[ParameterSet], str]] = field(default_factory=dict)


IMPLEMENTATIONS = (
    Implementation("ref", ("shared", "ref"), portable_symmetric=True),
    Implementation("aarch64", ("shared", "aarch64"), needs_neon=True, further_files={}),
)
