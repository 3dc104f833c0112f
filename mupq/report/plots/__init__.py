"""The plots of a report. matplotlib is loaded when the first is drawn, and not before."""

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from mupq.errors import MupqError
from mupq.report.view import View, by_kind

if TYPE_CHECKING:
    from mupq.report.plots.sheet import Sheet

SUFFIXES = ("svg", "pdf", "png")


def of(seen: Sequence[View]) -> Iterator["Sheet"]:
    """Each run has plots of its own, so no axis holds two units. One without data is left out."""
    if not find_spec("matplotlib"):
        raise MupqError("plots need matplotlib. Run 'make setup', or: pip install matplotlib")
    from mupq.report.plots.cost import cost_against_size
    from mupq.report.plots.sheet import styled
    from mupq.report.plots.signing import signing_cost
    from mupq.report.plots.speed_up import speed_ups

    for place, view in enumerate(seen, 1):
        run = f"-{place}-{view.run.machine.board}" if len(seen) > 1 else ""
        for suffix, [part] in by_kind([view]):
            kind = part.run.results[0].kind
            for draw in (speed_ups, cost_against_size, signing_cost):
                with styled():
                    sheet = draw(part, f"{suffix}: {view.label}")
                if sheet:
                    ending = ("" if kind == "sign" else f"-{kind}") + run
                    sheet.name += re.sub(r"[^A-Za-z0-9+_-]", "_", ending)[:100]
                    yield sheet


def inline(sheets: Iterable["Sheet"]) -> list[tuple[str, str]]:
    """Each plot's title and SVG element."""
    return [(sheet.title, "<svg" + sheet.svg().partition("<svg")[2]) for sheet in sheets]


def write(
    sheets: Iterable["Sheet"], directory: Path, suffixes: Sequence[str] = SUFFIXES
) -> list[Path]:
    directory.mkdir(parents=True, exist_ok=True)
    written = []
    for sheet in sheets:
        for suffix in suffixes:
            written.append(directory / f"{sheet.name}.{suffix}")
            written[-1].write_bytes(sheet.svg().encode() if suffix == "svg" else sheet.file(suffix))
    return written
