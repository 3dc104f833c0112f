"""The runs that the release stored open whole, and give the tables that scripts read."""

import csv
import json
import subprocess
import sys

import pytest

from mupq import paths, store
from tests.release.frozen import OUTPUTS, RUNS, rows_of
from tests.store.test_format import holds

QEMU, CLOCK = RUNS / "qemu.json", RUNS / "clock.json"


def cells_of(text):
    return list(csv.reader(text.splitlines()))


@pytest.mark.parametrize("path", [QEMU, CLOCK], ids=lambda path: path.name)
def test_a_run_opens_whole(tmp_path, path):
    store.save(store.load(path), tmp_path / "again.json")
    assert holds(json.loads((tmp_path / "again.json").read_text()), json.loads(path.read_text()))


@pytest.mark.parametrize(("runs", "file"), [([QEMU], "qemu.csv"), ([QEMU, CLOCK], "both.csv")])
def test_csv_keeps_every_column_in_its_place(cli, runs, file):
    then = cells_of((OUTPUTS / file).read_text())
    now = cells_of(cli("report", *runs, "--format", "csv").stdout)
    assert [row[: len(then[0])] for row in now] == then


def test_pqm4s_csv_from_pqm4s_script():
    """A section's line has its marks in the second cell, and may have notes after that."""
    command = [sys.executable, paths.data_root() / "convert_benchmarks.py", "csv", QEMU]
    now = cells_of(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    then = cells_of((OUTPUTS / "pqm4.csv").read_text())
    for old, new in zip(then, now, strict=True):
        kept = len(old) if old[2] else 2
        assert (new[:kept], len(new)) == (old[:kept], len(old))


def test_pqm4s_markdown(cli):
    def without_notes(text):
        return [line for line in text.splitlines() if line.startswith(("#", "|"))]

    then = (OUTPUTS / "pqm4.md").read_text()
    assert without_notes(cli("report", "md", QEMU).stdout) == without_notes(then)


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("t.md", "## "),
        ("t.csv", "scheme,implementation,"),
        ("t.tex", "\\documentclass"),
        ("t.rst", "## "),
        ("tables.rpi4", "## "),
    ],
)
def test_the_suffix_chooses_the_format_which_is_otherwise_markdown(cli, tmp_path, name, start):
    outcome = cli("report", QEMU, "--output", tmp_path / name)
    assert (outcome.status, outcome.stdout) == (0, "")
    text = (tmp_path / name).read_text()
    assert text.startswith(start) and "15890954" in text.replace(",", "").replace("{}", "")


@pytest.mark.system
@pytest.mark.exhaustive
def test_the_plots_keep_their_names(cli, tmp_path):
    assert cli("report", QEMU, "--plots", tmp_path).status == 0
    plots = ("speed-up", "speed-up-kem", "cost-and-size", "cost-and-size-kem", "signing-cost")
    names = {f"{plot}.{suffix}" for plot in plots for suffix in ("svg", "pdf", "png")}
    assert names <= {file.name for file in tmp_path.iterdir()}


def test_compare_gives_the_same_means_ratios_and_verdicts(cli):
    """The intervals are left out, since their method has been corrected."""
    header, *then = rows_of((OUTPUTS / "compare.md").read_text())
    _, *now = rows_of(cli("compare", "ref", "aarch64", "--run", QEMU).stdout)
    for row in (*then, *now):
        del row[header.index("95% interval")]
    assert now == then


def as_it_is(results):
    pass


def costlier(results):
    results[0]["speed"]["verify"] = [count * 21 // 20 for count in results[0]["speed"]["verify"]]


def with_four_samples(results):
    results[0]["speed"] = {name: counts[:4] for name, counts in results[0]["speed"].items()}


@pytest.mark.parametrize(
    ("change", "status", "status_if_swapped"),
    [(as_it_is, 0, 0), (costlier, 1, 0), (list.pop, 1, 0), (with_four_samples, 1, 1)],
)
def test_the_gate_gives_the_same_status(cli, tmp_path, change, status, status_if_swapped):
    run, changed = json.loads(QEMU.read_text()), tmp_path / "changed.json"
    change(run["results"])
    changed.write_text(json.dumps(run))
    assert cli("compare", QEMU, changed, "--fail-above", 2).status == status
    assert cli("compare", changed, QEMU, "--fail-above", 2).status == status_if_swapped
