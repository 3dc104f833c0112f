"""What all plots share: the page, the colours, the notes at the foot, and the files.

Lengths are in points from the top left. They are set by hand, since matplotlib's automatic layout
takes longer than all the rest of a large report. matplotlib is imported only when a plot is drawn.
"""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from typing import TYPE_CHECKING, Any, cast

from mupq import stats
from mupq.errors import MupqError
from mupq.report.model import build_marked, is_flagged, marked, one_line
from mupq.report.notes import footnotes
from mupq.report.view import Cost, View
from mupq.store import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

ROW = 10.5
FONT = 7.0
PAPER, INK, QUIET, RULE, BAND = "#ffffff", "#1f2328", "#59636e", "#d8dee4", "#f3f5f7"
_DARK = {PAPER: "#0d1117", INK: "#e6edf3", QUIET: "#9ea7b3", RULE: "#30363d", BAND: "#181e26"}
# These show on both papers. Shapes repeat what colours say, for print and for colour-blind readers.
COLOURS = ("#2f81d6", "#e0701a", "#14a37a", "#c95fa8", "#8d7be0", "#b39512", "#dc4a4a", "#7d8b99")
_SHAPES = "osD^vP<X>"
# Ever fewer: the multiples of a power of ten, and the stride between powers.
_TICKS = (((1, 1.5, 2, 3, 5, 7), 1), ((1, 2, 5), 1), ((1, 3), 1), ((1,), 1), ((1,), 2), ((1,), 3))
_NARROW = 3  # limits within this ratio hold too few of those, and get evenly spaced ticks
_MAX_NAME_LENGTH = 48
_NOTE_WIDTH = 158  # characters in a line

_SETTINGS = {
    "font.size": FONT,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "text.parse_math": False,  # a name may hold dollar signs
    "text.color": INK,
    "axes.edgecolor": QUIET,
    "axes.facecolor": "none",
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "figure.facecolor": PAPER,
    "grid.color": RULE,
    "grid.linewidth": 0.5,
    "xtick.color": QUIET,
    "ytick.color": QUIET,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
}
_NO_DATES: dict[str, dict[str, None]] = {
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "pdf": dict.fromkeys(("CreationDate", "Creator", "Producer")),
    "png": {"Software": None},
}


@contextmanager
def styled() -> Iterator[None]:
    """Apply our style, whatever the user's matplotlibrc says."""
    if not find_spec("matplotlib"):
        raise MupqError("plots need matplotlib. Run 'make setup', or: pip install matplotlib")
    import matplotlib.style

    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


@dataclass(frozen=True)
class Form:
    """How a plot is set: to stand alone, or bare, for a paper that gives it a caption."""

    width: float = 540
    bare: bool = False  # without a title, notes or margins
    rename: Callable[[str], str] = str  # of a scheme, an operation or a SCHEME/IMPLEMENTATION

    @property
    def margin(self) -> float:
        return 1 if self.bare else 10

    def scheme(self, result: Result) -> str:
        return marked(self.rename(result.scheme), result.security)

    def implementation(self, result: Result) -> str:
        name = self.rename(result.label)
        return build_marked(result.implementation if name == result.label else name, result)


ALONE = Form()


class Sheet:
    """A title, a legend, a body of the given height that starts at `top`, and the notes."""

    def __init__(
        self,
        name: str,
        title: str,
        view: View,
        body: float,
        legend: Sequence[str],
        explanation: str,
        form: Form,
    ) -> None:
        from matplotlib.figure import Figure
        from matplotlib.lines import Line2D

        self.name, self.title, self.width = name, one_line(title), form.width
        self.view, self.explanation = view, explanation
        notes = [
            line
            for note in (() if form.bare else (explanation, *footnotes([view])))
            for line in textwrap.wrap(one_line(note), _NOTE_WIDTH, break_on_hyphens=False)
        ]
        places = _flowed(legend, form)
        start = 5 if form.bare else 32
        self.top = start + (places[-1][1] + ROW + 2 if places else 0) - 5 * form.bare
        self.height = self.top + body + 8 * len(notes) + form.margin
        self.figure = Figure(figsize=(self.width / 72, self.height / 72))
        if not form.bare:
            self.text(form.margin, 16, self.title, size=9.5, weight="bold")
        for index, (label, (x, y)) in enumerate(zip(legend, places, strict=True)):
            across, up = self._fraction(x + 3, start + y)
            self.figure.add_artist(Line2D([across], [up], **series(index)))
            self.text(x + 10, start + y, short(label))
        for index, line in enumerate(notes):
            self.text(form.margin, self.top + body + 4 + 8 * index, line, size=5.8, color=QUIET)

    def text(self, x: float, y: float, text: str, **style: Any) -> None:
        self.figure.text(*self._fraction(x, y + 0.35 * style.get("size", FONT)), text, **style)

    def axes(self, left: float, top: float, width: float, height: float) -> "Axes":
        corner = self._fraction(left, top + height)
        return self.figure.add_axes((*corner, width / self.width, height / self.height))

    def row_axes(self, left: float, top: float, width: float, rows: int) -> "Axes":
        """Add axes with row i at y = i, from the top, and a band behind every other row."""
        axes = self.axes(left, top, width, rows * ROW)
        axes.set_ylim(rows - 0.5, -0.5)
        axes.set_yticks([])
        axes.tick_params(labeltop=rows > 25)
        axes.spines[["left", "right"]].set_visible(False)
        ys = [row + edge for row in range(1, rows, 2) for edge in (-0.5, -0.5, 0.5, 0.5)] or [0]
        xs = [(0, 1, 1, 0)[corner % 4] for corner in range(len(ys))]
        across = axes.get_yaxis_transform()
        axes.fill(xs, ys, color=BAND, linewidth=0, zorder=0, transform=across)
        return axes

    def row_names(self, right: float, top: float, names: Sequence[str], **style: Any) -> None:
        for row, name in enumerate(names):
            self.text(right, top + (row + 0.5) * ROW, name, ha="right", **style)

    def file(self, suffix: str) -> bytes:
        import matplotlib

        out = io.BytesIO()
        # The salt keeps identifiers the same from call to call, and apart from another plot's.
        with styled(), matplotlib.rc_context(cast(Any, {"svg.hashsalt": self.name})):
            dpi = min(200, 72 * 30_000 / self.height)
            self.figure.savefig(out, format=suffix, dpi=dpi, metadata=_NO_DATES[suffix])
        return out.getvalue()

    def svg(self) -> str:
        """Return the SVG, in light colours unless the viewer prefers dark."""
        rules = "".join(
            f'[style*="{part}: {light}"]{{{part}:{dark}!important}}'
            for light, dark in _DARK.items()
            for part in ("fill", "stroke")
        )
        text = re.sub(r'<g id="[^"]*"', "<g", self.file("svg").decode())
        return text.replace("</style>", f"@media (prefers-color-scheme:dark){{{rules}}}</style>", 1)

    def _fraction(self, x: float, y: float) -> tuple[float, float]:
        return x / self.width, 1 - y / self.height


def series(index: int, hollow: bool = False) -> dict[str, Any]:
    colour = COLOURS[index % len(COLOURS)]
    return {
        "linestyle": "none",
        "marker": _SHAPES[index % len(_SHAPES)],
        "markersize": 4.2,
        "markeredgewidth": 0.8,
        "color": colour,
        "markerfacecolor": "none" if hollow else colour,
    }


def log_ticks(axis: "Axis", low: float, high: float, length: float, suffix: str = "") -> None:
    """Put ticks on round figures between the limits, as many as have room in that length."""
    from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator

    def has_room(lower: float, upper: float) -> bool:
        widths = (text_width(_rounded(tick, suffix)) for tick in (lower, upper))
        needed = sum(widths) / 2 + 4 if axis is axis.axes.xaxis else 2 * FONT
        return length * math.log(upper / lower, high / low) >= needed

    for every in _tick_choices(low, high):
        ticks = [tick for tick in every if low <= tick <= high]
        if all(has_room(*pair) for pair in pairwise(ticks)):
            break
    axis.set_major_locator(FixedLocator(ticks))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: _rounded(value, suffix)))
    axis.grid(True)


def _tick_choices(low: float, high: float) -> Iterator[list[float]]:
    """Yield sets of round figures, from the finest to the coarsest."""
    if high / low < _NARROW:
        power = 10.0 ** math.floor(math.log10((high - low) / 10))
        for step in (power * each for each in (1, 2, 5, 10, 20, 50)):
            yield [n * step for n in range(int(low / step), int(high / step) + 2)]
    for steps, stride in _TICKS:
        yield [step * 10.0**power for power in range(-24, 25, stride) for step in steps]


def short(name: str) -> str:
    """Shorten a long name in the middle, since a mark may stand at its end."""
    name = one_line(name)
    return name if len(name) <= _MAX_NAME_LENGTH else f"{name[:22]}...{name[-23:]}"


def text_width(text: str, size: float = FONT) -> float:
    """Add up the widths of a text's characters, which is far quicker than laying it out."""
    return size * sum(map(_advance, text))


@cache
def _advance(character: str) -> float:
    """Return a character's width in matplotlib's own font, as a share of the font's size."""
    from matplotlib import font_manager, get_data_path

    font = font_manager.get_font(f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf")
    font.set_size(100, 72)
    glyph = font.load_char(ord(character))
    return round(glyph.linearHoriAdvance / 65536 / 100, 3)


def fastest(view: View, operation: str) -> list[tuple[Result, Cost]]:
    """Return each scheme's cheapest implementation and its cost, if that is above 0.

    A flagged speed may be too low, so it is chosen only where the scheme has no other.
    """
    best: dict[str, tuple[Result, Cost]] = {}
    for result in view.run.results:
        cost = view.cost(result, operation)
        rival = best.get(result.scheme)
        if cost and cost.value > 0 and not (rival and _loses(result, rival[0], operation)):
            best[result.scheme] = result, cost
    return list(best.values())


def _loses(result: Result, rival: Result, operation: str) -> bool:
    flags = is_flagged(result, "speed", operation), is_flagged(rival, "speed", operation)
    if flags[0] != flags[1]:
        return flags[0]
    # By paired samples where there are any: one of the two may have met fewer retries.
    samples = stats.matched(rival, result, operation)
    return not samples or samples.ratio >= 1


def _rounded(value: float, suffix: str) -> str:
    for scale, prefix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= scale and not suffix:
            return f"{value / scale:g}{prefix}"
    return f"{value:g}{suffix}"


def _flowed(labels: Sequence[str], form: Form) -> list[tuple[float, float]]:
    places: list[tuple[float, float]] = []
    x, y = form.margin, 0.0
    for label in labels:
        width = text_width(short(label)) + 22
        if places and x + width - 12 > form.width:
            x, y = form.margin, y + ROW
        places.append((x, y))
        x += width
    return places
