"""Writes a table or a plot as LaTeX that a paper can \\input, given booktabs and graphicx."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from mupq.paper.choices import Item
from mupq.paper.figures import RATIOS
from mupq.paper.pivot import Cell, Key, Pivot
from mupq.report.latex import escaped, row
from mupq.report.model import NO_FIGURE

STAMP = "% Written by pqv8 paper. Change its file of choices, and not this one."
# A table that is too wide shrinks a little. Beyond that, TeX reports it as overfull.
_WIDTH = (
    r"\ifdim\width>\linewidth\ifdim.85\width>\linewidth.85\width\else\linewidth\fi\else\width\fi"
)
_MAX_UNIT_LINES = 2  # with more, the units get a column
_COLUMN = 13  # characters of a unit that one column of figures has room for
_SMALL = r"\scriptsize"


def table(item: Item, pivot: Pivot, note: str) -> str:
    grid = _Grid(pivot)
    return _float(
        item,
        "table",
        rf"\caption{{{item.caption}}}\label{{{item.label}}}",
        r"\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\resizebox{{{_WIDTH}}}{{!}}{{%",
        rf"\begin{{tabular}}{{@{{}}{grid.alignment()}@{{}}}}",
        r"\toprule",
        *grid.lines(),
        r"\bottomrule",
        r"\end{tabular}}",
        *[r"\par\smallskip\parbox{\linewidth}{\scriptsize\raggedright", f"{note}}}"] * bool(note),
    )


def figure(item: Item, file: str, note: str) -> str:
    return _float(
        item,
        "figure",
        rf"\resizebox{{{_WIDTH}}}{{!}}{{\includegraphics{{{file}}}}}",
        rf"\caption[{{{item.caption}}}]{{{item.caption.removesuffix('.')}.",
        rf"{note}}}\label{{{item.label}}}",
    )


def _float(item: Item, kind: str, *lines: str) -> str:
    kind += "*" * item.wide
    return "\n".join(
        (STAMP, rf"\begin{{{kind}}}[tbp]", r"\centering", *lines, rf"\end{{{kind}}}", "")
    )


class _Grid:
    """A pivot's lines. A column with marks is two of TeX's, so that its digits stay aligned."""

    def __init__(self, pivot: Pivot) -> None:
        self.pivot = pivot
        self.cells = [[pivot.cells.get((r, c)) for c in pivot.columns] for r in pivot.rows]
        self.widths = [
            1 + any(cell and cell.figure.reading.marks for cell in column)
            for column in zip(*self.cells, strict=True)
        ]
        self.units = [[_unit(cell) if cell else "" for cell in its] for its in self.cells]
        self.heads = _heads(pivot)
        self.blocks = self._blocks()
        self.has_unit_column = len(self.blocks) > _MAX_UNIT_LINES and all(
            len({*its} - {""}) == 1 for its in self.units
        )
        self.stub = max(1, len(pivot.down)) + self.has_unit_column

    def _blocks(self) -> dict[int, list[str]]:
        """Split the rows wherever a column's unit changes. Return the units, by the first row."""
        blocks: dict[int, list[str]] = {}
        units: list[str] = []
        for place, own in enumerate(self.units):
            if not blocks or any(a and b and a != b for a, b in zip(units, own, strict=True)):
                units = blocks[place] = list(own)
            units[:] = [a or b for a, b in zip(units, own, strict=True)]
        return blocks

    def alignment(self) -> str:
        return "l" * self.stub + "".join("r" if each == 1 else "r@{}l" for each in self.widths)

    def lines(self) -> Iterator[str]:
        pivot = self.pivot
        yield from self._headings()
        above: Key = ()
        for place, key in enumerate(pivot.rows):
            if place in self.blocks and not self.has_unit_column:
                yield from [r"\midrule"] * bool(place)
                yield self._unit_line(self.blocks[place])
                above = ()
            if not above:
                yield r"\midrule" if place == 0 else r"\addlinespace[2pt]"
            elif key[0] != above[0] and len({each[0] for each in pivot.rows}) < len(pivot.rows):
                yield r"\addlinespace[2pt]"
            names = [
                each.latex if each and key[: at + 1] != above[: at + 1] else ""
                for at, each in enumerate(key)
            ]
            unit = [max(self.units[place])] * self.has_unit_column
            yield row([*(names or [""]), *unit, *map(_cell, self.cells[place], self.widths)])
            above = key

    def _headings(self) -> Iterator[str]:
        titles = [*(self.pivot.titles or [""]), *["unit"] * self.has_unit_column]
        levels = len(self.heads[0])
        for level in range(levels):
            is_last = level == levels - 1
            groups = [key[: level + 1] for key in self.heads]
            spans = self._spans(groups, [each.latex if (each := g[-1]) else "" for g in groups])
            yield row([*(t * is_last for t in titles), *(self._spanning(*each) for each in spans)])
            if not is_last:
                yield "".join(self._rule(at) for at, text in spans if text)
        if not levels:
            yield row(titles)

    def _unit_line(self, units: Sequence[str]) -> str:
        groups = [(key[:-1], unit) for key, unit in zip(self.heads, units, strict=True)]
        spans = ((at, _wrapped(unit, len(at))) for at, unit in self._spans(groups, units))
        return row([""] * self.stub + [self._spanning(*each) for each in spans])

    @staticmethod
    def _spans(groups: Sequence[object], texts: Sequence[str]) -> list[tuple[list[int], str]]:
        spans = (list(at) for _, at in groupby(range(len(groups)), groups.__getitem__))
        return [(at, texts[at[0]]) for at in spans]

    def _spanning(self, columns: Sequence[int], text: str) -> str:
        width = sum(self.widths[each] for each in columns)
        end = "@{}" * (columns[-1] == len(self.widths) - 1)
        return rf"\multicolumn{{{width}}}{{c{end}}}{{{text}}}" if width > 1 else text

    def _rule(self, columns: Sequence[int]) -> str:
        ends = list(accumulate(self.widths, initial=self.stub))
        trimmed = "l" if columns[-1] == len(self.widths) - 1 else "lr"
        return rf"\cmidrule({trimmed}){{{ends[columns[0]] + 1}-{ends[columns[-1] + 1]}}}"


def _heads(pivot: Pivot) -> list[Key]:
    """Return the columns' headings, without a last line that would only repeat "speed"."""
    if pivot.across[1:][-1:] != ["figure"]:
        return pivot.columns
    if {last.identity[0] for *_, above, last in pivot.columns if above and last} != {"speed"}:
        return pivot.columns
    return [(*key[:-2], key[-2] or key[-1]) for key in pivot.columns]


def _unit(cell: Cell) -> str:
    return f"$10^{cell.power}$~" * bool(cell.power) + escaped(cell.figure.unit)


def _wrapped(unit: str, columns: int) -> str:
    """Set a unit small, and in two lines if it would widen its columns."""
    spaces = [at for at, each in enumerate(unit) if each == " "]
    if spaces and len(unit) > _COLUMN * columns:
        middle = min(spaces, key=lambda at: abs(2 * at - len(unit)))
        lines, side = rf"{unit[:middle]}\\{unit[middle + 1 :]}", "r" if columns == 1 else "c"
        unit = rf"\begin{{tabular}}[t]{{@{{}}{side}@{{}}}}{lines}\end{{tabular}}"
    return unit and f"{{{_SMALL} {unit}}}"


def _cell(cell: Cell | None, width: int) -> str:
    if cell is None:
        return "--" + " &" * (width - 1)
    reading = cell.figure.reading
    text = "--" if reading.word == NO_FIGURE else escaped(reading.word)
    if reading.value is not None:
        number = f"{cell.scaled:,.{cell.decimals}f}"
        number = rf"\textbf{{{number}}}" if cell.is_best else number
        text = f"{text} {number}".lstrip() + r"$\times$" * (cell.figure.figure in RATIOS)
    marks = "".join(rf"\,{escaped(each.replace(' ', ''))}" for each in reading.marks)
    return text if width == 1 else f"{text} & {marks and f'{{{_SMALL}{marks}}}'}".rstrip()
