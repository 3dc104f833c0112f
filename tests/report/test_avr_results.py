"""results/avr.md, its stored runs, and its targets against a fresh simulation."""

import re
import shutil
from dataclasses import replace

import pytest

from mupq import paths, store
from mupq.errors import MupqError
from scripts.results import avr
from scripts.results.__main__ import simulate
from tests.support import needs

ROOT = paths.data_root()
TARGETS = list(avr.targets(ROOT))
REMEDY = "run: python3 -m scripts.results avr"


def rows_of(page):
    return [re.split(r" *\| *", line)[1:-1] for line in page.splitlines() if line.startswith("|")]


def test_the_page_follows_from_the_stored_runs():
    page = (ROOT / avr.PAGE).read_text()
    assert avr.page(ROOT) == page, REMEDY
    assert [row[4] for row in rows_of(page) if row[4:5] in (["yes"], ["NO"])] == ["yes"] * 31


@pytest.mark.parametrize(("family", "length"), [("cham", 1024), ("tinyjambu", 8)])
def test_a_fresh_simulation_meets_each_target_with_the_published_count(family, length):
    needs.avr()
    options = ["--impl", avr.IMPLEMENTATION, "-i", "1", "--nostack", "--nosize"]
    run, stored = simulate([family, *options], length), avr.stored_runs(ROOT)
    runs = [replace(run, message_bytes=avr.LENGTHS[0]), run]  # a single block is the same at each
    targets = [each for each in TARGETS if each[0].startswith(family)]
    assert len(targets) >= 15
    for scheme, figure, limit in targets:
        count = figure.read(avr.Ours(runs, scheme))
        assert count <= limit, (scheme, figure.name)
        assert count == figure.read(avr.Ours(stored, scheme)), REMEDY


def with_block(run, samples):
    def changed(result):
        if result.label != "cham-64-128-ctr16/avr":
            return result
        speed = result.prepared.speed | {"block": samples}
        return replace(result, prepared=replace(result.prepared, speed=speed))

    return replace(run, results=tuple(map(changed, run.results)))


def test_a_missed_target_and_a_faster_peer_show():
    rows = rows_of(avr.page(ROOT, [with_block(run, (2204,)) for run in avr.stored_runs(ROOT)]))
    [row] = [each[2:] for each in rows if each[:2] == ["block", "cham-64-128-ctr16"]]
    assert row == ["1,100", "2,204", "NO", "Furious 1,200", "1,102", "two blocks", "0.50x"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda run: with_block(run, (1000, 1001)), "no constant count of block"),
        (lambda run: replace(run, complete=False), "whole runs"),
        (lambda run: replace(run, counter=store.Counter("perf", "cycles")), "whole runs"),
        (lambda run: replace(run, results=run.results[2:]), "no run has cham-64-128-ctr16/avr"),
    ],
)
def test_an_unfit_run_makes_no_page(change, message):
    with pytest.raises(MupqError, match=message):
        avr.page(ROOT, [change(run) for run in avr.stored_runs(ROOT)])


def test_a_missing_run_is_named(tmp_path):
    (tmp_path / "results").mkdir()
    shutil.copy(ROOT / avr.run_file(8), tmp_path / "results")
    with pytest.raises(MupqError, match=r"atmega128-64\.json is missing"):
        avr.page(tmp_path)
