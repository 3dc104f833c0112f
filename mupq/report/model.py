"""A report before it has a format: tables, notes, and the text of their cells."""

import math
import re
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from mupq.kinds import PreparedOperation, stored_kind
from mupq.store import Result

WEAK_MARK = "(!)"
WEAK_LEGEND = f"{WEAK_MARK} Published attacks affect this set."
FLAG_MARK = "(?)"
FLAG_LEGEND = f"{FLAG_MARK} This figure may mislead, as a warning explains, and gives no speed-up."
OTHER_BUILD_MARK = "(*)"
SET_UP_MARK = "(+)"  # on a kernel whose interval holds some of its set-up
NO_FIGURE = "-"
NO_ESTIMATE = "no estimate"
WITHHELD = f"{NO_FIGURE} {FLAG_MARK}"  # a speed-up from a flagged figure
_MAX_NAMES = 4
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
SCHEME = Column("scheme", numeric=False)
NAME_COLUMNS = (SCHEME, Column("implementation", numeric=False))


def note_sections(lines: Mapping[str, Iterable[str]]) -> list[Notes]:
    """Return a section for each title that has any lines."""
    sections = (Notes(title, tuple(its)) for title, its in lines.items())
    return [section for section in sections if section.lines]


def said_once(sections: Iterable[Section]) -> list[Section]:
    """Leave out each note that a table further up already has."""
    said: set[str] = set()
    kept: list[Section] = []
    for section in sections:
        if isinstance(section, Table):
            kept.append(replace(section, notes=tuple(n for n in section.notes if n not in said)))
            said.update(section.notes)
        else:
            kept += note_sections({section.title: (n for n in section.lines if n not in said)})
    return kept


def column_groups(columns: Sequence[Column]) -> list[tuple[str, list[int]]]:
    """Return each group's heading, which may be empty, and the indices of its columns."""
    grouped = groupby(range(len(columns)), key=lambda index: columns[index].group)
    return [(name, list(indices)) for name, indices in grouped]


def one_line(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def first_names(names: Sequence[str]) -> str:
    rest = len(names) - _MAX_NAMES
    return ", ".join(names[:_MAX_NAMES]) + (f" and {rest} more" if rest > 0 else "")


def marked(scheme: str, security: str) -> str:
    """Return the scheme's name, with a mark if published attacks affect it."""
    return f"{scheme} {WEAK_MARK}" if is_weak(security) else scheme


def is_weak(security: str) -> bool:
    return security not in ("ok", "unknown", "")


def flagged(text: str, result: Result, figure: str, operation: str) -> str:
    """Return a cell's text, with a mark if its figure is flagged."""
    return f"{text} {FLAG_MARK}" if is_flagged(result, figure, operation) else text


def is_flagged(result: Result, figure: str, operation: str) -> bool:
    return any((flag.figure, flag.operation) == (figure, operation) for flag in result.flags)


def keys(mappings: Iterable[Iterable[str]]) -> list[str]:
    """Return every key once, in order of first appearance."""
    return list(dict.fromkeys(key for mapping in mappings for key in mapping))


def timed_operations(result: Result) -> list[str]:
    """Return the operations that were sampled, in order, with those that have no estimate."""
    sampled = result.speed.keys() | result.no_estimate.keys()
    ordered = keys((result.instructions, result.speed, result.no_estimate))
    return [name for name in ordered if name in sampled]


def is_cipher(kind: str) -> bool:
    return stored_kind(kind).is_cipher


def are_ciphers(results: Iterable[Result]) -> bool:
    """Tell whether there are ciphers and nothing else."""
    return {is_cipher(each.kind) for each in results} == {True}


def prepared_operation(result: Result, name: str) -> PreparedOperation | None:
    """Return the record of an operation with a prepared key; None for any other operation."""
    operations = stored_kind(result.kind).prepared.operations
    return next((each for each in operations if each.name == name), None)


def takes_message(result: Result, operation: str) -> bool:
    """Tell a cipher's operations on a message from its set-up and its single blocks."""
    prepared = prepared_operation(result, operation)
    return bool(prepared.plain) if prepared else operation in stored_kind(result.kind).operations


def name_cells(result: Result) -> tuple[str, str]:
    return marked(result.scheme, result.security), build_marked(result.implementation, result)


def build_marked(name: str, *results: Result) -> str:
    """Return a name, with a mark if any of the results was built otherwise than its run."""
    return f"{name} {OTHER_BUILD_MARK}" if any(r.is_built_otherwise for r in results) else name


def integer(figure: float | None) -> str:
    return NO_FIGURE if figure is None else f"{round(figure):,}"


def ratio(figure: float | None) -> str:
    if figure is None:
        return NO_FIGURE
    return f"{figure:#.2g}x" if 0 < figure < 0.1 else f"{figure:.2f}x"


def plus_minus(margin: float | None) -> str:
    """Write the half-width of an interval, given as a share, rounded up."""
    if margin is None:
        return "± ?"
    return f"± {math.ceil(margin * 100)}%" if margin > 0.1 else f"± {math.ceil(margin * 1e3) / 10}%"


def percent(figure: float | None) -> str:
    if figure is None:
        return NO_FIGURE
    return "<0.1" if 0 < figure < 0.05 else f"{figure:.1f}"


def mean_size(result: Result, name: str) -> float | None:
    """Return the mean bytes of a signature whose length varied among the samples."""
    lengths = result.signature_lengths if name == "signature" else ()
    return statistics.fmean(lengths) if lengths else None


def is_bound(result: Result, name: str) -> bool:
    """Tell whether a size is only a maximum: KAT count 0 has a signature of another length."""
    return name == "signature" and result.signature_seen not in (None, result.sizes.get(name))


def size(result: Result, name: str) -> str:
    """Write a size. One that varies is its mean, or its bound in a run that has no lengths."""
    if (mean := mean_size(result, name)) is not None:
        return f"mean {integer(mean)}"
    return f"{'up to ' if is_bound(result, name) else ''}{integer(result.sizes.get(name))}"
