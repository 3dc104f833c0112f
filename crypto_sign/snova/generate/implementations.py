"""The implementations of the SNOVA schemes. A new one starts here."""

from collections.abc import Callable
from dataclasses import dataclass

from . import prepared
from .table import ParameterSet


@dataclass(frozen=True)
class Implementation:
    name: str
    sources: tuple[str, ...]  # Directories of crypto_sign/snova.
    portable_symmetric: bool = False
    needs_neon: bool = False
    extends: str | None = None  # A variant takes api.h and params.h from this base.
    only_round: int | None = None  # None if the schemes of every round have it.
    uses_tables: bool = False  # It reads fixed coefficients from generated tables.
    # Where a set has prepared keys, their sources are those of the same names in prepared/.
    prepared_sizes: Callable[[ParameterSet], prepared.Sizes] | None = None

    def prepared_keys(self, parameters: ParameterSet) -> prepared.Sizes | None:
        """Give the sizes of its prepared keys for a set, if it has them."""
        if self.prepared_sizes and prepared.has_prepared_keys(parameters):
            return self.prepared_sizes(parameters)
        return None


IMPLEMENTATIONS = (
    Implementation(
        "ref", ("shared", "ref"), portable_symmetric=True, prepared_sizes=prepared.of_ref
    ),
    Implementation(
        "aarch64",
        ("shared", "aarch64"),
        needs_neon=True,
        uses_tables=True,
        prepared_sizes=prepared.of_aarch64,
    ),
    # The method of Lee et al., which was published for round 1 and is offered for no other.
    Implementation(
        "aarch64-blockwise", ("blockwise",), needs_neon=True, extends="ref", only_round=1
    ),
)


def implementations_of(parameters: ParameterSet) -> list[Implementation]:
    return [each for each in IMPLEMENTATIONS if each.only_round in (None, parameters.round.number)]
