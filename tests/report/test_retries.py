"""An operation that retries is given by its mean, and its speed-up is that of compare."""

import csv
import io
import re
from dataclasses import replace

import pytest

from mupq import paths, store
from mupq.compare import Side, compare, pairs_of
from mupq.report.view import view_of
from tests.report.runs import EMULATED, REAL, result
from tests.report.test_formats import csv_rows, sections_of, table_and_notes
from tests.report.test_plots import points_of, sheets_of, text_of

TRIES = (1, 1, 3, 1, 2) * 20
OVERVIEW = "Overview: sizes, medians and means"


def signer(name, once, attempt, tries=TRIES, operation="sign"):
    speed = {operation: tuple(once + attempt * k for k in tries), "verify": (500,) * len(tries)}
    return result("toy", name, 0, speed=speed)


def run_of(*results):
    return replace(REAL, results=results)


# The medians are 4 to 1, and the means 4,600 to 1,600.
RUN = run_of(signer("ref", 3000, 1000), signer("fast", 0, 1000))


def test_the_overview_has_the_mean_and_its_interval(cli, stored):
    rows, notes = table_and_notes(cli("report", "--full", *stored(RUN)).stdout, OVERVIEW)
    assert [row[-2:] for row in rows[1:]] == [["4,600 ± 3.5%", "500"], ["1,600 ± 10.0%", "500"]]
    assert re.search("Too few samples .*?: toy/fast sign\\.", notes)
    assert r"1,600 $\pm$ 10.0\%" in cli("report", "--format", "latex", *stored(RUN)).stdout
    rows, _ = sections_of(cli("report", "--full", *stored(RUN, EMULATED)).stdout)["Speed: sign"]
    assert rows[2][:4] == ["toy", "fast", "1,600 ± 10.0%", "2.88x"]


def test_any_operation_may_retry(cli, stored):
    run = run_of(signer("ref", 3000, 1000, operation="keypair"))
    assert "| 4,600 ± 3.5% |" in re.sub(" +", " ", cli("report", *stored(run)).stdout)


def test_samples_that_missed_every_retry_claim_no_interval(cli, stored):
    run = run_of(signer("ref", 3000, 1000, (1,) * 5), RUN.results[1])
    rows, notes = table_and_notes(
        cli("report", "--full", "--impl", "ref", *stored(run)).stdout, OVERVIEW
    )
    assert rows[1][-2] == "4,000 ± ?" and re.search("Too few samples .*?: toy/ref sign", notes)


@pytest.mark.parametrize(("count", "is_noted"), [(49, True), (50, False)])
def test_few_signatures_without_a_retry_do_not_rule_one_out(cli, stored, count, is_noted):
    text = cli("report", *stored(run_of(signer("ref", 0, 1000, (1,) * count)))).stdout
    assert ("can miss rare ones: toy/ref sign." in text) == is_noted


def test_an_outlier_is_no_retry_but_is_named(cli, stored):
    run = run_of(result("toy", "ref", 0, speed={"verify": (100,) * 99 + (10_000,)}))
    rows, notes = table_and_notes(
        cli("report", "--full", *stored(run)).stdout, "Overview: sizes and medians"
    )
    assert rows[1][-1] == "100" and re.search("Outliers .*: toy/ref verify", notes)


def test_the_csv_keeps_its_columns_and_gains_some_at_the_end(cli, stored):
    sign, verify, _ = csv_rows(cli("report", "--format", "csv", "--impl", "fast", *stored(RUN)))
    assert (sign["median"], sign["mean"], sign["speed_up"]) == ("1000", "1600", "4")
    assert list(sign.items())[-8:-2] == [
        ("started", REAL.started),
        ("retries", "yes"),
        ("mean_low", "1440.463"),
        ("mean_high", "1759.537"),
        ("enough_samples", "no"),
        ("speed_up_of_means", "2.875"),
    ]
    assert [verify[name] for name in ("retries", "mean_low", "enough_samples")] == ["no", "", ""]
    mixed = cli("report", "--format", "csv", *stored(RUN, EMULATED)).stdout
    lines = list(csv.reader(io.StringIO(mixed)))
    assert "mean_low_in_cycles" in lines[0] and len({len(line) for line in lines}) == 1


def test_the_plots_have_the_mean_its_interval_and_the_same_speed_up():
    sheets = sheets_of(RUN)
    assert points_of(sheets["speed-up"].figure.axes[0]) == [(2.875, 0)]
    signing = sheets["cost-and-size"].figure.axes[0]
    assert points_of(signing) == [(1200, 1600)]
    assert list(signing.lines[-1].get_ydata()) == pytest.approx([1440.5, 1759.5], abs=0.1)
    assert "Too few samples" in text_of(sheets["cost-and-size"])


def test_the_fastest_is_not_the_one_that_met_fewer_retries():
    lucky = signer("ref", 100, 1000, (1, 1))
    [signing, _] = sheets_of(run_of(lucky, RUN.results[1]))["cost-and-size"].figure.axes
    assert points_of(signing) == [(1200, 1600)]


@pytest.fixture(scope="module")
def published():
    return store.load(paths.data_root() / "results/benchmarks.json")


def test_the_published_schemes_retry_where_their_designs_do(published):
    costs = view_of(published).costs()
    found = {(each.scheme, operation) for each, operation, cost in costs if cost.retries}
    assert {("ml-dsa-44", "sign"), ("snova-r3-i-s", "sign"), ("falcon-512", "keypair")} <= found
    assert ("falcon-512", "sign") not in found
    assert [each for each in found if each[0].startswith(("ml-kem", "kyber", "sphincs"))] == []


@pytest.mark.parametrize("own_generator", [False, True])
def test_every_speed_up_is_that_of_compare(published, own_generator):
    results = (r for r in published.results if r.scheme in ("ml-dsa-44", "falcon-512"))
    run = replace(
        published, results=tuple(replace(r, own_generator=own_generator) for r in results)
    )
    rows = compare(Side("", run, "clean"), Side("", run, "aarch64"), pairs_of(run)).rows
    assert len(rows) == 6
    for row in rows:
        assert view_of(run).speed_up(row.b, row.operation) == 1 / row.samples.ratio
