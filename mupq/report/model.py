"""A report before it has a format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

WEAK_MARK = "(!)"
WEAK_LEGEND = f"{WEAK_MARK} Published attacks affect this set."
NO_FIGURE = "-"
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]+")


@dataclass(frozen=True)
class Column:
    name: str
    unit: str = ""
    numeric: bool = True
    group: str = ""  # a heading above neighbouring columns


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[Column, ...]
    rows: tuple[tuple[str, ...], ...]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Notes:
    title: str
    lines: tuple[str, ...]


Section = Table | Notes


def column_groups(columns: Sequence[Column]) -> list[tuple[str, list[int]]]:
    """Each group's heading, which may be empty, and the indices of its columns."""
    grouped = groupby(range(len(columns)), key=lambda index: columns[index].group)
    return [(name, list(indices)) for name, indices in grouped]


def one_line(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def marked(scheme: str, security: str) -> str:
    """The scheme's name, with a mark if its security is in doubt."""
    return f"{scheme} {WEAK_MARK}" if is_weak(security) else scheme


def is_weak(security: str) -> bool:
    return security not in ("ok", "unknown", "")
