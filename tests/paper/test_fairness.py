"""Bold is earned, no rival is silently absent, and the note that says so stays short."""

from dataclasses import replace

import pytest

from mupq.store import Failure, Skipped
from tests.paper.fragments import lines_of, note_of
from tests.report.runs import REAL, modelled, result
from tests.report.test_kernels import MINE, NEON, PLAIN


def of(*results, **fields):
    return replace(REAL, results=results, **fields)


def timed(scheme, samples, operation="verify"):
    return result(scheme, "ref", 1, speed={operation: samples})


def bold(text):
    return [line[0] for line in lines_of(text) if any(cell[0] == "*" for cell in line)]


def test_a_few_timings_that_overlap_have_no_winner(paper):
    rivals = timed("a", (90, 100, 140)), timed("b", (95, 105, 110)), timed("c", (800, 900, 950))
    assert bold(paper("operations: verify; rows: scheme", of(*rivals))) == ["a", "b"]


def test_a_rough_mean_does_not_beat_a_published_figure_within_its_interval(paper):
    ours = timed("one", (50,) * 6 + (100, 100, 150, 250), "sign"), timed("two", (900,) * 10, "sign")
    text = paper("published: toy.csv; operations: sign; rows: scheme", of(*ours))
    assert bold(text) == ["one", "one [toy]"] and "too close to tell" in text


def test_a_bound_on_a_size_does_not_lose_to_what_it_may_undercut(paper):
    def signing(scheme, length, seen=None):
        return result(scheme, "ref", 10, sizes={"signature": length}, signature_seen=seen)

    rivals = signing("a", 700), signing("b", 752, seen=655), signing("c", 2420)
    text = paper("figures: signature", of(*rivals))
    assert lines_of(text)[2:] == [["a", "*700*"], ["b", "up to *752*"], ["c", "2,420"]]


@pytest.mark.parametrize(("keys", "section"), [("wide: no", "tables"), ("plot: speed-up", "plots")])
def test_a_rival_that_could_not_run_is_named(paper, keys, section):
    stored = replace(REAL, skipped=(Skipped("four", "sve", "needs SVE"),))
    assert "Not run: four." in paper(keys, stored, section=section)
    assert "four/sve was not run: needs SVE" in paper.outcome.stderr
    assert "four" not in paper(f"{keys}; schemes: one", section=section) + paper.outcome.stderr


def test_a_group_does_not_hide_a_scheme_that_failed(paper):
    failed = Failure("b", "ref", "build", "error")
    paper("schemes: toys", of(result("a", "ref", 10, groups=("toys",)), failures=(failed,)))
    assert "may also hold b" in paper.outcome.stderr


def test_a_plot_names_the_rows_that_have_no_baseline(paper):
    stored = of(*REAL.results, result("rival", "neon", 10))
    assert "lack of a baseline: rival/neon." in paper("plot: speed-up", stored, section="plots")


def test_reference_code_does_not_pass_for_a_schemes_best(paper):
    keys = "schemes: one/fast, three/ref; operations: verify"
    assert "Reference code: three." in paper(f"{keys}; rows: scheme", REAL)
    assert "Reference code" not in paper(keys)


def test_each_speed_up_of_kernels_says_what_it_is_over(paper):
    text = paper("figures: speed, speed-up", of(PLAIN, NEON, MINE))
    assert "Speed-up: neon over plain, mine over neon." in text


def test_a_table_of_kernels_has_ratios_of_its_figures_and_two_lines_of_note(paper):
    interrupted = replace(PLAIN, speed={"ntt": (4000, 4000, 4000, 4000, 90_000)})
    keys = "caption: Kernels of toy; kernels: ntt; figures: speed, speed-up"
    text = paper(keys, modelled(of(interrupted, NEON)))
    assert lines_of(text)[-1] == ["ntt", "4,000", "*1,000*", "4.00x"]
    note = note_of(text).removesuffix(r"} \end{table}")
    assert r"5.4\% (12.0\%)" in note and len(note) < 160


def test_costs_per_byte_within_their_scatter_are_both_bold(paper):
    def at(length):
        costs = {"a": 100 * length, "b": 101 * length, "c": 300 * length}
        rows = (timed(name, tuple(range(cost, cost + 250, 50))) for name, cost in costs.items())
        return of(*rows, message_bytes=length)

    assert bold(paper("figures: per-byte; rows: scheme", at(10), at(110))) == ["a", "b"]
