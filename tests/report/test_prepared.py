"""Figures with prepared keys in reports, in `compare`, and in the run file."""

import csv
import io
import json
from dataclasses import replace

import pytest

from mupq import report, store
from mupq.kinds import SIGN
from mupq.report.model import Table
from mupq.report.prepared import gain
from mupq.store import CodeSize, Flag, Prepared
from tests.report.runs import modelled, result, run

SIGNING = SIGN.prepared.operations[0]
STALLS = "cache stalls make up 23.4% of it"


def prepared(preparing, signing, samples=5, **fields):
    costs = {"prepare-sk": preparing, "sign-prepared": signing}
    costs |= {"prepare-pk": 700, "verify-prepared": 100}
    made = Prepared(
        {"public-key": 70_000, "secret-key": 80_000},
        speed={name: (cost,) * samples for name, cost in costs.items()},
        stack=dict(zip(costs, (11, 22, 33, 44), strict=True)),
        code_size=CodeSize(600, 0, 0),
    )
    return replace(made, **fields)


RUN = run(
    "board",
    "instructions",
    [
        result("one", "ref", 9000, prepared=prepared(9000, 3000)),
        result("one", "fast", 1000, prepared=prepared(1500, 300)),
        result("one", "mine", 500, base="fast", prepared=prepared(1500, 300)),
        result("one", "silent", 500, base="fast"),
        result("rival", "ref", 400),
    ],
)
WITHOUT = replace(RUN, results=tuple(replace(each, prepared=None) for each in RUN.results))


@pytest.fixture
def saved(tmp_path):
    def save(each):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.json"
        store.save(each, path)
        return path

    return save


def tables(*runs, **choice):
    sections = report.document(report.views(runs, report.Choice(**choice)), standalone=True)
    return {each.title: each for each in sections if isinstance(each, Table)}


def test_they_have_tables_of_their_own_and_change_no_other(cli, saved):
    found = tables(RUN)
    signing, memory = found["Prepared keys: sign"], found["Prepared keys: memory and code"]
    assert [row[1:] for row in signing.rows] == [
        ("ref", "80,000", "9,000", "3,000", "9,000", "3.00x", "2", "1.00x", "-", "-"),
        ("fast", "80,000", "1,500", "300", "1,000", "3.33x", "3", "10.00x", "-", "-"),
        ("mine", "80,000", "1,500", "300", "500", "1.67x", "8", "10.00x", "fast", "1.00x"),
    ]
    assert any("base's code" in note and "one/mine" in note for note in signing.notes)
    assert found["Prepared keys: verify"].rows[1][2:8] == (
        "70,000",
        "700",
        "100",
        "500",
        "5.00x",
        "2",
    )
    assert memory.rows[0][2:] == ("70,000", "80,000", "11", "22", "33", "44", "600")
    assert {k: v for k, v in found.items() if not k.startswith("Prepared")} == tables(WITHOUT)
    for layout in ("md", "csv"):
        outputs = [cli("report", layout, saved(each)).stdout for each in (RUN, WITHOUT)]
        assert outputs[0] == outputs[1] != ""


def test_no_speed_up_is_over_an_unprepared_figure():
    table = tables(RUN, baseline="rival/ref")["Prepared keys: sign"]
    assert table.columns[8].unit == "of means, over sign-prepared of rival/ref"
    assert {row[8] for row in table.rows} == {"-"}


def test_beside_a_run_without_them_only_one_run_has_columns():
    table = tables(WITHOUT, RUN)["Prepared keys: sign"]
    assert {column.group for column in table.columns[2:]} == {"board, run 2"}


def flag(operation):
    return (Flag("speed", operation, "set-up", "it has set-up"),)


@pytest.mark.parametrize(
    ("own", "unit", "cells"),
    [
        (prepared(1400, 300), "instructions", ["3.33x", "2"]),
        (prepared(1401, 300), "instructions", ["3.33x", "3"]),
        (prepared(0, 300), "instructions", ["3.33x", "1"]),
        (prepared(1, 1000), "instructions", ["1.00x", "never"]),
        (prepared(1, 2000), "cycles", ["0.50x", "never"]),
        (prepared(1400, 300), "cycles", ["3.33x", "2"]),
        (prepared(1400, 300, samples=4), "cycles", ["3.33x", "no gain shown"]),
        (
            prepared(
                1, 1, speed={"prepare-sk": (1,), "sign-prepared": (900, 1050, 950, 1040, 990)}
            ),
            "cycles",
            ["1.01x", "no gain shown"],
        ),
        (prepared(1, 1, speed={"sign-prepared": (500,)}), "instructions", ["2.00x", "-"]),
        (prepared(1, 1, speed={"prepare-sk": (500,)}), "instructions", ["-", "-"]),
        (prepared(1, 500, flags=flag("prepare-sk")), "instructions", ["2.00x", "- (?)"]),
        (prepared(1, 500, flags=flag("sign-prepared")), "instructions", ["- (?)", "- (?)"]),
    ],
)
def test_when_preparing_has_paid(own, unit, cells):
    each = result("one", "ref", 1000, prepared=own).with_prepared()
    assert gain(each, SIGNING, unit).cells == cells


def test_a_withheld_estimate_has_its_share_and_its_instructions():
    own = prepared(1500, 300)
    speed = {name: each for name, each in own.speed.items() if name != "sign-prepared"}
    own = replace(own, speed=speed, instructions=own.speed, no_estimate={"sign-prepared": STALLS})
    found = tables(modelled(run("board", "cycles", [result("one", "ref", 1000, prepared=own)])))
    [table] = [each for title, each in found.items() if title.startswith("Prepared keys: sign")]
    assert table.rows[0][3:] == ("1,500", "no estimate", "1,000", "-", "-", "1,500", "300", "-")
    with_share = [title for title, each in found.items() if STALLS in " ".join(each.notes)]
    assert table.title in with_share and all(t.startswith("Prepared") for t in with_share)


@pytest.mark.parametrize("form", ["md", "latex", "html"])
def test_every_document_has_them(cli, saved, form, monkeypatch):
    monkeypatch.setattr("mupq.report.plots.of", lambda _: [])
    text = cli("report", saved(RUN), "--full", "--format", form).stdout
    assert "Prepared keys: verify" in text and "pays after" in text and "80,000" in text


def test_csv_adds_marked_rows_and_last_columns(cli, saved):
    rows, plain = (
        list(csv.DictReader(io.StringIO(cli("report", saved(each), "--format", "csv").stdout)))
        for each in (RUN, WITHOUT)
    )
    added = ["prepared", "prepared_key_bytes", "prepared_code_bytes", "gain", "pays_after"]
    assert list(rows[0]) == [*plain[0], *added]
    assert [{name: r[name] for name in plain[0]} for r in rows if r["prepared"] == "no"] == plain
    [row] = [r for r in rows if (r["implementation"], r["operation"]) == ("fast", "sign-prepared")]
    cells = [row[name] for name in ("median", "stack_bytes", "speed_up_of_means", *added)]
    assert cells == ["300", "22", "10", "yes", "80000", "600", "3.333", "3"]


def test_the_gate_judges_them_and_misses_them(cli, saved):
    def gate(a, b):
        return cli("compare", saved(a), saved(b), "--fail-above", 1)

    slower = replace(RUN.results[0], prepared=prepared(9000, 3100))
    outcome = gate(RUN, replace(RUN, results=(slower, *RUN.results[1:])))
    assert outcome.status == 1 and "FAILED: one/ref sign-prepared: B costs 3.33%" in outcome.stderr
    outcome = gate(RUN, WITHOUT)
    assert outcome.status == 1 and "one/ref prepare-sk: B has no samples" in outcome.stderr
    outcome = gate(WITHOUT, RUN)
    assert outcome.status == 0 and "not judged: one/ref with prepared keys" in outcome.stderr
    outcome = cli("compare", "fast", "silent", "--run", saved(RUN), "--fail-above", 1)
    assert outcome.status == 0 and "one/silent with prepared keys: only in A" in outcome.stdout


@pytest.mark.parametrize(
    ("speed", "message"),
    [
        ({"prepare-sk": []}, r"results\[0\].prepared.speed.prepare-sk has no samples"),
        ({"sign": [1]}, "prepared has sign, which the result itself has"),
    ],
)
def test_the_file_holds_them_to_the_rules_of_a_result(saved, speed, message):
    path = saved(RUN)
    document = json.loads(path.read_text())
    path.write_text(json.dumps(document, sort_keys=True))
    loaded = store.load(path)
    assert (
        loaded == RUN and tuple(loaded.results[0].prepared.speed) == SIGN.prepared.operation_names
    )
    document["results"][0]["prepared"]["speed"] = speed
    path.write_text(json.dumps(document))
    with pytest.raises(store.RunFileError, match=message):
        store.load(path)
