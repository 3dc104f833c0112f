"""A report before it has a format."""

from dataclasses import dataclass

WEAK_MARK = "(!)"
NO_FIGURE = "-"


@dataclass(frozen=True)
class Column:
    name: str
    unit: str = ""
    numeric: bool = True


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[Column, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Notes:
    title: str
    lines: tuple[str, ...]


Section = Table | Notes


def marked(scheme: str, security: str) -> str:
    """The scheme's name, with a mark if its security is in doubt."""
    return f"{scheme} {WEAK_MARK}" if is_weak(security) else scheme


def is_weak(security: str) -> bool:
    return security not in ("ok", "unknown", "")
