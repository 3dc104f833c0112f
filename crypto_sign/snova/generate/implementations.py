"""The implementations of the SNOVA schemes. A new one, or a new file of one, starts here."""

from collections.abc import Callable
from dataclasses import dataclass

from .coefficients import constant_files
from .table import ParameterSet


@dataclass(frozen=True)
class Implementation:
    name: str
    sources: tuple[str, ...]  # Directories of crypto_sign/snova.
    portable_symmetric: bool = False
    needs_neon: bool = False
    extends: str | None = None  # A variant takes api.h and params.h from this base.
    only_round: int | None = None  # None if the schemes of every round have it.
    # Gives the files beyond api.h, params.h and IMPL.yml, each name with its text. The line that
    # marks a file as generated is added for it.
    further_files: Callable[[ParameterSet], dict[str, str]] | None = None


IMPLEMENTATIONS = (
    Implementation("ref", ("shared", "ref"), portable_symmetric=True),
    Implementation("aarch64", ("shared", "aarch64"), needs_neon=True, further_files=constant_files),
    # The method of Lee et al., which was published for round 1 and is offered for no other.
    Implementation(
        "aarch64-blockwise", ("blockwise",), needs_neon=True, extends="ref", only_round=1
    ),
)


def implementations_of(parameters: ParameterSet) -> list[Implementation]:
    return [each for each in IMPLEMENTATIONS if each.only_round in (None, parameters.round.number)]
