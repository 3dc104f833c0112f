"""Flags and heap use, in every format."""

import re
from dataclasses import replace

import pytest

from mupq import report
from mupq.report.view import view_of
from mupq.store import Flag
from tests.report.runs import EMULATED, OPERATIONS, REAL, result
from tests.report.test_formats import csv_rows, sections_of, table_and_notes
from tests.report.test_plots import points_of, sheets_of, text_of

CACHED = Flag("speed", "verify", "carried-over", "verify reuses what sign computed")
DEEP = Flag("stack", "sign", "large-stack", "sign takes over 512 KiB of stack")
REF, FAST = result("toy", "ref", 8000), result("toy", "fast", 800, flags=(CACHED, DEEP))
NO_HEAP = dict.fromkeys(OPERATIONS, 0)


def run_of(*results):
    return replace(REAL, results=results, warnings=tuple(w for r in results for w in r.warnings))


RUN = run_of(REF, FAST)


def test_the_flagged_figures_are_marked_and_give_no_speed_up(cli, stored):
    tables = sections_of(cli("report", "--full", *stored(RUN)).stdout)
    assert tables["Overview: sizes and medians"][0][2][-3:] == ["1,600", "800", "400 (?)"]
    assert tables["Speed: verify"][0][2][-2:] == ["400 (?)", "- (?)"]
    assert tables["Speed: sign"][0][2][-2:] == ["800", "10.00x"]
    assert tables["Stack"][0][2][2:] == ["1,000", "2,000 (?)", "3,000"]
    assert tables["Warnings"][1].count("toy/fast: verify reuses what sign computed.") == 1
    rows, _ = sections_of(cli("report", "--full", *stored(RUN, EMULATED)).stdout)["Speed: verify"]
    assert rows[2][:4] == ["toy", "fast", "400 (?)", "- (?)"]


def test_a_flagged_baseline_gives_no_speed_up_either(cli, stored):
    argv = ("report", "--full", *stored(RUN), "--baseline", "fast", "--impl", "ref")
    rows, notes = table_and_notes(cli(*argv).stdout, "Speed: verify")
    assert rows[1][-2:] == ["4,000", "- (?)"] and "(?) This figure may mislead" in notes


@pytest.mark.parametrize("form", ["md", "latex", "html", "bench"])
def test_each_document_has_the_mark_and_the_sentence(cli, stored, form):
    run = replace(RUN, warnings=())
    if form == "bench":
        text = report.markdown(report.summary([view_of(run)]))
    else:
        text = cli("report", "--format", form, *stored(run)).stdout
    assert "400 (?)" in text and "(?) This figure may mislead" in text
    assert "toy/fast: verify reuses what sign computed." in text


def test_the_csv_names_the_flags(cli, stored):
    outcome = cli("report", "--format", "csv", "--impl", "fast", *stored(RUN))
    assert [(r["flagged"], r["speed_up"], r["speed_up_of_means"]) for r in csv_rows(outcome)] == [
        ("", "10", "10"),
        ("stack:large-stack", "10", "10"),
        ("speed:carried-over", "", ""),
    ]
    assert "toy/fast: verify reuses" in outcome.stderr


@pytest.mark.parametrize("layout", ["md", "csv"])
def test_pqm4s_rows_stay_as_they_are_with_flags_and_heap_beside_them(cli, stored, layout):
    def rows(text):
        return [line for line in text.splitlines() if re.match(r"(\| )?toy", line)]

    plain = cli("report", layout, *stored(run_of(REF, replace(FAST, flags=())))).stdout
    run = run_of(REF, replace(FAST, heap=NO_HEAP | {"sign": 4321}))
    text = cli("report", layout, *stored(run)).stdout
    assert rows(text) == rows(plain) and len(rows(text)) == 8
    speed, memory = text.split("Hashing Evaluation")[0].split("Memory Evaluation")
    assert "(?) Flagged: toy/fast verify speed" in speed
    assert "(?) Flagged: toy/fast sign stack" in memory and "heap: toy/fast sign 4321" in memory


def test_the_plots_withhold_a_flagged_speed_or_mark_it():
    sheets = sheets_of(RUN)
    assert [points_of(axes) for axes in sheets["speed-up"].figure.axes] == [[(10, 0)]] * 2 + [[]]
    assert "Withheld for a flag: toy/fast verify." in text_of(sheets["speed-up"])
    assert points_of(sheets["cost-and-size"].figure.axes[2]) == [(1200, 4000)]
    assert "toy (?)" in text_of(sheets_of(run_of(FAST))["cost-and-size"])


def test_the_heap_stands_beside_the_stack(cli, stored):
    hungry = result("toy", "hungry", 1, heap=NO_HEAP | {"sign": 1 << 20})
    [path] = stored(run_of(REF, hungry))
    rows, notes = table_and_notes(cli("report", "--full", path).stdout, "Stack and heap")
    assert (rows[0][3], rows[0][6]) == ("sign (bytes of stack)", "sign (bytes of heap)")
    assert [row[5:] for row in rows[1:]] == [["-"] * 3, ["0", "1,048,576", "0"]]
    assert "Heap use was not measured for toy/ref." in notes
    heap = [row["heap_bytes"] for row in csv_rows(cli("report", path, "--format", "csv"))]
    assert heap == ["", "", "", "0", "1048576", "0"]


@pytest.mark.parametrize(
    ("heap", "sentence"),
    [({}, "Heap use was not measured."), (NO_HEAP, "No implementation here uses the heap.")],
)
def test_a_sentence_stands_for_columns_without_figures(cli, stored, heap, sentence):
    run = run_of(replace(REF, heap=heap))
    rows, notes = table_and_notes(cli("report", "--full", *stored(run)).stdout, "Stack")
    assert len(rows[0]) == 5 and sentence in notes
    assert sentence in report.markdown(report.document([view_of(run)]))


def test_a_flagged_heap_of_zero_is_not_called_unused(cli, stored):
    mapped = replace(REF, heap=NO_HEAP, flags=(Flag("heap", "sign", "mapped", "sign calls mmap"),))
    text = cli("report", "--full", *stored(run_of(mapped))).stdout
    assert sections_of(text)["Stack and heap"][0][1][-2] == "0 (?)" and "uses the heap" not in text
