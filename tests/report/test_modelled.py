"""No form of a report lets modelled cycles pass for measured ones."""

import csv
import io
import re
from dataclasses import replace

import pytest

from mupq import store
from mupq.report import plots
from mupq.report.view import view_of
from tests.report.runs import EMULATED, MODEL, REAL, modelled, result

FAST = result("one", "fast", 2000)
DOUBTED = replace(
    FAST,
    speed={name: each for name, each in FAST.speed.items() if name != "keypair"},
    instructions=dict.fromkeys(FAST.speed, (777,) * 5),
    no_estimate={"keypair": "cache stalls make up half of it"},
)
RUN = modelled(replace(EMULATED, results=(result("one", "ref", 4000, 50, seed=1), DOUBTED)))


@pytest.fixture
def report(cli, tmp_path):
    def run(runs, *argv):
        files = [tmp_path / f"{index}.json" for index in range(len(runs))]
        for each, file in zip(runs, files, strict=True):
            store.save(each, file)
        outcome = cli("report", *argv, *files)
        assert outcome.status == 0, outcome.stderr
        return outcome.stdout

    return run


@pytest.mark.parametrize(
    "argv", [("md",), ("csv",), *(("--format", name) for name in ("md", "latex", "html"))]
)
def test_every_form_says_modelled_and_gives_the_error(report, argv):
    text = report([RUN], *argv)
    assert "modelled cycles" in text and re.search(r"off by 5\.4\\?% on average", text)
    assert "No code like SNOVA" in text
    assert "[cycles]" not in text and "(cycles)" not in text


def test_every_table_and_plot_is_titled_so(report):
    sections = report([RUN], "--full").split("## ")[1:]
    titles = [each.splitlines()[0] for each in sections if "modelled cycles)" in each]
    assert len(titles) == 5 and all(title.endswith("modelled Cortex-A72") for title in titles)
    sheets = list(plots.of([view_of(RUN)]))
    assert len(sheets) == 3 and all("modelled" in sheet.title for sheet in sheets)


def test_beside_a_real_run_each_keeps_its_unit(report):
    text = report([REAL, RUN], "--full")
    assert "pi: median (cycles)" in text and re.search(r"modelled Cortex-A72: \w+ \(modelled", text)


def test_an_operation_without_an_estimate_keeps_its_row_and_its_instructions(report):
    text = re.sub(" +", " ", report([RUN], "--full"))
    assert "| one | fast | - | no estimate | - | - | - | 777 | - |" in text
    assert "No estimate: cache stalls make up half of it (one/fast keypair)" in text


def test_the_csv_has_the_model_in_columns_that_other_runs_lack(report):
    rows = list(csv.DictReader(io.StringIO(report([RUN], "--format", "csv"))))
    about = {(row["unit"], row["model"], row["model_mean_error_percent"]) for row in rows}
    assert about == {("modelled cycles", "cortex-a72", "5.4")}
    [row] = (row for row in rows if row["no_estimate"])
    assert (row["operation"], row["median"], row["median_instructions"]) == ("keypair", "", "777")
    assert "no_estimate" not in report([EMULATED], "--format", "csv")


@pytest.mark.parametrize(
    ("model", "note"),
    [
        (replace(MODEL, like_snova=2), "2 are of code like SNOVA"),
        (replace(MODEL, figures=0), "its error is unknown"),
    ],
)
def test_the_notes_say_what_was_checked(report, model, note):
    assert note in report([modelled(RUN, model)])


def test_compare_warns_of_other_tables_and_refuses_real_cycles(cli, tmp_path):
    runs = {"a": RUN, "b": modelled(RUN, replace(MODEL, tables="0123")), "real": REAL}
    for name, run in runs.items():
        store.save(run, tmp_path / f"{name}.json")
    outcome = cli("compare", tmp_path / "a.json", tmp_path / "b.json")
    assert "Different timing model" in outcome.stdout + outcome.stderr
    assert cli("compare", tmp_path / "a.json", tmp_path / "real.json").status == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 2', '"format_version": 1', "in format version 1"),
        ('"modelled cycles"', '"instructions"', "counter.model must be given"),
        ('"no_estimate": {"keypair"', '"no_estimate": {"sign": "", "keypair"', "has samples"),
    ],
)
def test_a_file_that_contradicts_itself_is_refused(cli, tmp_path, old, new, message):
    store.save(RUN, file := tmp_path / "run.json")
    file.write_text(file.read_text().replace(old, new))
    outcome = cli("report", file)
    assert outcome.status == 1 and message in outcome.stderr
