"""The implementations of the SNOVA schemes. A new one starts here."""

from dataclasses import dataclass

from .table import ParameterSet


@dataclass(frozen=True)
class Implementation:
    name: str
    sources: tuple[str, ...]  # Directories of crypto_sign/snova.
    portable_symmetric: bool = False
    needs_neon: bool = False
    extends: str | None = None  # A variant takes api.h and params.h from this base.
    only_round: int | None = None  # None if the schemes of every round have it.
    uses_table: bool = False  # It reads fixed coefficients from a generated table.


IMPLEMENTATIONS = (
    Implementation("ref", ("shared", "ref"), portable_symmetric=True),
    Implementation("aarch64", ("shared", "aarch64"), needs_neon=True, uses_table=True),
    # The method of Lee et al., which was published for round 1 and is offered for no other.
    Implementation(
        "aarch64-blockwise", ("blockwise",), needs_neon=True, extends="ref", only_round=1
    ),
)


def implementations_of(parameters: ParameterSet) -> list[Implementation]:
    return [each for each in IMPLEMENTATIONS if each.only_round in (None, parameters.round.number)]
