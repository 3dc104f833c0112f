"""How figures and names are written in a table."""

from collections.abc import Iterable, Mapping

from mupq.report.model import NO_FIGURE, Column, marked
from mupq.store import Result

SCHEME = Column("scheme", numeric=False)
WHO = (SCHEME, Column("implementation", numeric=False))


def keys(mappings: Iterable[Mapping[str, object]]) -> list[str]:
    """Every key, in order of first appearance."""
    return list(dict.fromkeys(key for mapping in mappings for key in mapping))


def who(result: Result) -> tuple[str, str]:
    return marked(result.scheme, result.security), result.implementation


def whole(figure: float | None) -> str:
    return NO_FIGURE if figure is None else f"{round(figure):,}"


def ratio(figure: float | None) -> str:
    if figure is None:
        return NO_FIGURE
    return f"{figure:#.2g}x" if 0 < figure < 0.1 else f"{figure:.2f}x"


def percent(figure: float | None) -> str:
    if figure is None:
        return NO_FIGURE
    return "<0.1" if 0 < figure < 0.05 else f"{figure:.1f}"


def size(result: Result, name: str) -> str:
    most = result.sizes.get(name)
    varies = name == "signature" and result.signature_seen not in (None, most)
    return f"{'up to ' if varies else ''}{whole(most)}"
