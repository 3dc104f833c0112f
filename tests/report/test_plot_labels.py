"""Every point has a name that can be read, and every axis has ticks."""

from dataclasses import replace
from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from mupq.report import plots
from mupq.report.sheet import ALONE, Form, styled
from mupq.report.view import view_of
from tests.report.runs import REAL, result

COLUMN = Form(238, bare=True)


def boxes_of(sheet, texts):
    renderer = FigureCanvasAgg(sheet.figure).get_renderer()
    return [each.get_window_extent(renderer) for each in texts]


@pytest.mark.parametrize("form", [ALONE, COLUMN], ids=["report", "paper"])
def test_crowded_points_are_all_named_apart(form):
    names = [f"MAYO-WIDE-{number}" for number in range(12)]
    results = [result(name, "ref", 1000 + 10 * (place // 2)) for place, name in enumerate(names)]
    with styled():
        sheet = plots.cost_against_size(view_of(replace(REAL, results=results)), "", ["sign"], form)
        texts = [each for each in sheet.figure.texts if each.get_text() in names]
        boxes = boxes_of(sheet, texts)
    assert len(texts) == len(names)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(sheet.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert (len(sheet.figure.texts) == len(names) + 2) == form.bare  # the two axes' titles


@pytest.mark.parametrize("form", [ALONE, COLUMN], ids=["report", "paper"])
def test_speed_ups_near_one_have_ticks_on_both_sides(form):
    costs = {"ref": 10_000, "slower": 10_900, "faster": 9_200}
    run = replace(REAL, results=[result("a", name, cost) for name, cost in costs.items()])
    with styled():
        sheet = plots.speed_ups(view_of(run), "", (), form)
        labels = sheet.figure.axes[0].get_xticklabels()
        boxes = boxes_of(sheet, labels)
    ticks = [float(each.get_text().removesuffix("x")) for each in labels]
    assert 0.9 <= min(ticks) < 1 < max(ticks) <= 1.1 and 1 in ticks
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
