"""Reports and comparisons of what they were not written for: a kind, a connection, a counter."""

import json
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from mupq import report, store
from mupq.kinds import KINDS, Kind
from mupq.report import Choice, plots, views
from mupq.report.view import view_of
from tests.report.runs import EMULATED, REAL

OPERATIONS = {
    "one": ("absorb",),
    "two": ("seal", "open"),
    "many": ("setup", "verify", "keypair", *(f"step_{index}" for index in range(6))),
}


def toy_kind(operations, **fields):
    lengths = ("tag", "key")
    return Kind("toy", "crypto_toy", "toy", "Toys", Path("toy.c"), operations, lengths, **fields)


def toy_result(operations, name, cost):
    """Operation i costs i more than the first."""
    return store.Result(
        "rattle",
        name,
        "toy",
        "known answer",
        {"tag": 16, "key": 32},
        speed={each: (cost + index,) * 5 for index, each in enumerate(operations)},
        stack=dict.fromkeys(operations, 444),
        hashing=dict.fromkeys(operations, store.Hashing(3, 8)),
        code_size=store.CodeSize(555, 0, 0),
    )


def toy_run(operations):
    toys = toy_result(operations, "ref", 900), toy_result(operations, "fast", 700)
    return replace(REAL, results=(*toys, *REAL.results))


@pytest.fixture(params=[*OPERATIONS, "not in the table"])
def operations(request, monkeypatch):
    if request.param not in OPERATIONS:
        return OPERATIONS["two"]
    monkeypatch.setitem(KINDS, "toy", toy_kind(OPERATIONS[request.param]))
    return OPERATIONS[request.param]


@pytest.mark.parametrize(
    "argv",
    [
        ("md",),
        ("csv",),
        *(("--format", form) for form in ("md", "csv", "latex")),
    ],
    ids=" ".join,
)
def test_every_format_has_every_figure(cli, stored, operations, argv):
    run = toy_run(operations)
    for runs in [[run], [run, EMULATED]] if "--format" in argv else [[run]]:
        outcome = cli("report", "--full", *argv, *stored(*runs))
        assert outcome.status == 0
        text = outcome.stdout.replace("\\_", "_")
        rows = " ".join(line for line in text.splitlines() if "rattle" in line and "fast" in line)
        figures = [*range(700, 700 + len(operations)), 444, 37.5, 555]
        assert [each for each in figures if str(each) not in rows] == []
        assert [each for each in operations if each not in text] == []


def test_the_html_and_the_overview_have_its_rows(cli, stored, monkeypatch):
    monkeypatch.setitem(KINDS, "toy", toy_kind(OPERATIONS["two"]))
    run = toy_run(OPERATIONS["two"])
    page = cli("report", "--format", "html", "--schemes", "rattle", *stored(run)).stdout
    assert "Speed: open" in page and "<td>701</td>" in page and page.count("<svg") == 2
    tables = {section.title: section for section in report.document([view_of(run)])}
    overview = tables["Overview: sizes and medians (Toys)"]
    assert overview.rows[1] == ("rattle", "fast", "16", "32", "700", "701")


@pytest.mark.parametrize("operations", [OPERATIONS["one"], OPERATIONS["many"]], ids=len)
def test_every_plot_shows_it(operations, monkeypatch):
    kind = toy_kind(operations, transmitted=("tag",), retrying_operation=operations[0])
    monkeypatch.setitem(KINDS, "toy", kind)
    sheets = plots.of(views([toy_run(operations)], Choice(schemes=["rattle"])))
    texts = {each.name: " ".join(ElementTree.fromstring(each.svg()).itertext()) for each in sheets}
    assert list(texts) == ["speed-up-toy", "cost-and-size-toy", "signing-cost-toy"]
    assert all("rattle" in text and operations[0] in text for text in texts.values())
    assert all(each in texts["speed-up-toy"] for each in operations)
    assert "tag (bytes)" in texts["cost-and-size-toy"]


def test_compare_has_a_row_for_every_operation(cli, stored, operations):
    outcome = cli("compare", "ref", "fast", "rattle", "--run", *stored(toy_run(operations)))
    rows = [line.split("|") for line in outcome.stdout.splitlines() if line.startswith("| rattle")]
    assert tuple(row[3].strip() for row in rows) == operations


def test_pqm4s_layout_keeps_its_own_sections_first_and_its_rows_aligned(cli, stored, monkeypatch):
    without = cli("report", "csv", *stored(REAL)).stdout
    monkeypatch.setitem(KINDS, "toy", toy_kind(OPERATIONS["two"]))
    assert cli("report", "csv", *stored(REAL)).stdout == without
    partial = toy_result(("open",), "ref", 900)
    lines = cli("report", "csv", *stored(replace(REAL, results=(partial,)))).stdout.splitlines()
    assert [line.rstrip(",") for line in (lines[3], lines[5], lines[7])] == [
        "Signature Schemes",
        "Toys",
        "rattle (5 executions),ref,,,,900,900,900",
    ]


def test_a_run_with_sorted_keys_loads_in_the_order_of_its_kind(stored, monkeypatch):
    monkeypatch.setitem(KINDS, "toy", toy_kind(OPERATIONS["many"]))
    [path] = stored(toy_run(OPERATIONS["many"]))
    path.write_text(json.dumps(json.loads(path.read_text()), sort_keys=True))
    result = store.load(path).results[0]
    assert (tuple(result.speed), tuple(result.sizes)) == (OPERATIONS["many"], ("tag", "key"))


def test_an_unknown_connection_and_counter_are_reported_by_name(cli, stored):
    machine = replace(REAL.machine, connection="fake")
    paths = stored(REAL, replace(REAL, machine=machine, counter=store.Counter("toy", "cycles")))
    text = cli("report", paths[1]).stdout
    assert "Board: pi (fake), Cortex-A72." in text and "Warning" not in text
    assert "Counter: toy." in cli("report", "--full", paths[1]).stdout
    text = cli("compare", *paths).stdout
    assert "B has pi, fake." in text and "Different counter: A has perf; B has toy." in text
