"""Reads figures from the literature: a CSV file, as a spreadsheet or a person saves it."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from mupq.errors import Note, suggest
from mupq.names import bare
from mupq.yamlfile import FormatError

_REQUIRED = ("scheme", "value", "unit", "citation")
_HEADINGS = (*_REQUIRED, "implementation", "machine", "operation", "figure", "note")
_OTHER_HEADINGS = {"kernel": "operation", "cite": "citation", "notes": "note", "comment": "note"}
_LIKE_A_SCALE = re.compile("scal|factor|multipl|thousand|million|prefix|exponent")
_DELIMITERS = ",;\t"
_GROUPING = re.compile(r"[\s'\N{RIGHT SINGLE QUOTATION MARK}]")
# With a mark between thousands, the first group has no leading 0 and the others have three digits.
_NUMBER = r"(\d+|[1-9]\d{{0,2}}(?:{0}\d{{3}})+|[1-9]\d{{0,2}}(?: \d{{3}})+)(?:{1}(\d+))?"
_OTHER_MARK = {".": ",", ",": "."}
_CITATION = re.compile(r"(?:\\cite\{)?([A-Za-z0-9][A-Za-z0-9_:.+/-]*)\}?")

_MULTIPLES = {
    **{"": 1, "k": 10**3, "kilo": 10**3, "thousand": 10**3, "thousandsof": 10**3, "10^3": 10**3},
    **{"m": 10**6, "mega": 10**6, "million": 10**6, "millionsof": 10**6, "10^6": 10**6},
}
_COUNTED = {"cycles": "cycles", "cc": "cycles", "clockcycles": "cycles", "bytes": "bytes"}
_COUNTED |= {"b": "bytes", "instructions": "instructions"}
_TIMES = {
    **dict.fromkeys(("ns", "nanoseconds"), 1),
    **dict.fromkeys(("us", "\N{GREEK SMALL LETTER MU}s", "microseconds"), 10**3),
    **dict.fromkeys(("ms", "milliseconds"), 10**6),
    **dict.fromkeys(("s", "seconds"), 10**9),
}
_CPB = "cycles per byte"
RATES = ("cpb", "per-byte")  # the figures in that unit
# Each spelling's unit, and how many of that it stands for.
_UNITS = {
    **{a + b: (unit, n) for a, n in _MULTIPLES.items() for b, unit in _COUNTED.items()},
    **{name: ("nanoseconds", n) for name, n in _TIMES.items()},
    **dict.fromkeys(("cpb", "c/b", "cycles/byte", "cyclesperbyte"), (_CPB, 1)),
    **{"kib": ("bytes", 1 << 10), "mib": ("bytes", 1 << 20)},
}


@dataclass(frozen=True)
class Published:
    """One figure of somebody else's."""

    place: str  # the file and the line
    scheme: str
    implementation: str
    machine: str
    operation: str
    figure: str
    value: float
    step: float  # what its last digit is worth, so that no table shows more digits than it has
    unit: str
    citation: str


@dataclass(frozen=True)
class _Row:
    place: str
    cells: dict[str, str]

    def __getitem__(self, heading: str) -> str:
        return self.cells.get(heading, "")

    def error(self, complaint: str) -> FormatError:
        return FormatError(f"{self.place}: {complaint}")


def read(
    path: Path, figures: Collection[str], by_operation: Collection[str], warn: Note
) -> list[Published]:
    """Read a file. Each row gives one of `figures`, with an operation if it is `by_operation`."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        delimiter, rows = _rows(path, text, warn)
    except OSError as error:
        raise FormatError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise FormatError(f"{path}: not UTF-8 text", "save it as 'CSV UTF-8'") from error
    except csv.Error as error:
        raise FormatError(f"{path}: not CSV: {error}") from error
    if not rows:
        raise FormatError(f"{path}: there is no figure below the headings")
    return [_published(row, rows, delimiter, figures, by_operation) for row in rows]


def _rows(path: Path, text: str, warn: Note) -> tuple[str, list[_Row]]:
    """Find the delimiter and the line of headings, below any title. Return the rows after it."""
    found = [
        (len({*map(_heading, cells)} & {*_HEADINGS}), -line, delimiter, cells)
        for delimiter in _DELIMITERS
        for line, cells in _records(text, delimiter)
    ]
    known, line, delimiter, typed = max(found, default=(0, 0, "", []))
    if known < 2:
        raise FormatError(f"{path}: no line has the headings {', '.join(_REQUIRED)}")
    headings, top = [_heading(cell) for cell in typed], _Row(f"{path}:{-line}", {})
    for cell, heading in zip(typed, headings, strict=True):
        if heading and heading not in _HEADINGS:
            if _LIKE_A_SCALE.search(heading):
                raise top.error(f"'{cell}' is not a known heading. Say it in the unit: kcycles")
            if advice := suggest(cell, _HEADINGS):
                raise top.error(f"'{cell}' is not a known heading.{advice}")
            warn(f"{top.place}: '{cell}' is not a known heading, so its column is ignored")
        elif heading not in ("", "note") and headings.count(heading) > 1:
            raise top.error(f"two columns give the {heading}")
    if missing := [each for each in _REQUIRED if each not in headings]:
        raise top.error(f"there is no column for the {' or the '.join(missing)}")

    rows = []
    for number, cells in _records(text, delimiter):
        if number <= -line or [*map(_heading, cells)] == headings:
            continue
        row = _Row(f"{path}:{number}", dict(zip(headings, cells, strict=False)))
        value, after = row["value"], "".join(cells[headings.index("value") + 1 :][:1])
        if delimiter == "," and value[-1:].isdigit() and re.fullmatch(r"\d+(\.\d+)?", after):
            raise row.error(f"'{value},{after}' is two cells. If it is one number, quote it")
        if stray := [c for at, c in enumerate(cells) if c and not "".join(headings[at : at + 1])]:
            raise row.error(f"'{stray[0]}' has no heading. Quote a cell that holds {delimiter!r}")
        rows.append(row)
    return delimiter, rows


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the line and the cells of each record that is neither blank nor a comment."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    for record in reader:
        cells = [cell.strip() for cell in record]
        if any(cells) and not cells[0].startswith("#"):
            yield reader.line_num, cells


def _heading(cell: str) -> str:
    return _OTHER_HEADINGS.get(bare(cell), bare(cell))


def _published(
    row: _Row,
    rows: Sequence[_Row],
    delimiter: str,
    figures: Collection[str],
    by_operation: Collection[str],
) -> Published:
    unit, multiple = _UNITS.get(bare(row["unit"]), ("", 0))
    typed = row["figure"] or ("cpb" if unit == _CPB else "speed")
    figure = next((each for each in figures if bare(each) == bare(typed)), "")
    if not figure:
        raise row.error(f"the figure must be one of {', '.join(figures)}, not '{row['figure']}'")
    needed = [*_REQUIRED, *["operation"] * (figure in by_operation)]
    needed += ["machine"] * (figure in ("speed", *RATES))
    if missing := [each for each in needed if not row[each]]:
        raise row.error(f"the {missing[0]} is missing")
    if row["operation"] and figure not in by_operation:
        raise row.error(f"{figure} is not of an operation, so leave '{row['operation']}' out")
    if not (citation := _CITATION.fullmatch(row["citation"])):
        raise row.error(f"the citation must be one key for \\cite, not '{row['citation']}'")
    if figure in RATES:
        if unit != _CPB:
            raise row.error(f"the unit of {figure} must be cpb, not '{row['unit']}'")
    elif unit in ("", _CPB) or (unit == "bytes") == (figure == "speed"):
        units = "cycles, kcycles, Mcycles, instructions, ns, us, ms or s"
        units = units if figure == "speed" else "bytes, kB, MB, KiB or MiB"
        raise row.error(f"the unit of {figure} must be {units}, not '{row['unit']}'")
    beside = [each["value"] for each in rows if each["citation"] == row["citation"]]
    is_count = multiple == 1 and unit not in ("nanoseconds", _CPB)
    number = _number(row, beside, delimiter, is_count)
    return Published(
        *(row.place, row["scheme"], row["implementation"], row["machine"], row["operation"]),
        figure=figure,
        value=float(number * multiple),
        step=multiple * 10.0 ** int(number.as_tuple().exponent),
        unit=unit,
        citation=citation[1],
    )


def _number(row: _Row, beside: Sequence[str], delimiter: str, is_count: bool) -> Decimal:
    """Read a row's value. `beside` has the values from the same source, which is written one way.

    Only a number like 1.234 has two readings. Those beside it may show the decimal mark. A count
    has no thousandths, so there the file's usual mark between thousands can be nothing else.
    """
    text, readings = row["value"], _readings(row["value"])
    if parts := re.fullmatch(r"[1-9](?:[.,](\d+))?[eE]([-+]?\d\d?)", text, re.ASCII):
        if len(parts[1] or "") >= int(parts[2]):  # every digit down to the units is there
            return Decimal(text.replace(",", "."))
        raise row.error(f"'{text}' may have lost digits. Format the cell as a plain number")
    if not any(readings.values()):
        raise row.error(f"the value must be a number above 0, not '{text}'")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    shown = {mark for each in map(_readings, beside) if len(each) == 1 for mark in each}
    mark = shown.pop() if len(shown) == 1 else ""
    if is_count:
        mark = mark or ("," if delimiter == ";" else ".")
    if not mark or (is_count and mark in text):
        whole = re.sub("[.,]", "", text)
        raise row.error(
            f"'{text}' can be read two ways. Write {whole} if it is {whole} {row['unit']}, "
            f"or {text}0 if it is less than {int(whole) // 1000 + 1}"
        )
    return readings[mark]


def _readings(text: str) -> dict[str, Decimal]:
    """Return the number that a text is, by each decimal mark with which it is one."""
    readings = {}
    for mark, between in _OTHER_MARK.items():
        pattern = _NUMBER.format(re.escape(between), re.escape(mark))
        if parts := re.fullmatch(pattern, _GROUPING.sub(" ", text), re.ASCII):
            whole = re.sub(r"\D", "", parts[1])
            if len(whole) < 20:
                readings[mark] = Decimal(f"{whole}.{parts[2] or ''}")
    return readings
