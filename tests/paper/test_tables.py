"""`pqv8 paper` on made-up runs."""

from dataclasses import replace

import pytest

from mupq.store import Compiler, Failure, Flag, Prepared
from tests.paper.fragments import lines_of, note_of
from tests.report.runs import EMULATED, REAL, modelled, result, run


def of(*results, **fields):
    return replace(run("pi", "cycles", results), **fields)


def test_rows_and_columns_come_in_the_authors_order(paper):
    text = paper(
        "schemes: [three, one]; implementations: [fast, ref]; operations: [verify, sign];"
        "figures: [signature, speed]",
        REAL,
        top="names: {one: A&B, three/fast: {latex: '$\\alpha$'}}",
    )
    assert r"\label{tab:t}" in text and r"A\&B" in text and r"$\alpha$" in text
    lines = lines_of(text)
    assert lines[:2] == [
        ["scheme", "implementation", "signature", "verify", "sign"],
        ["bytes", "cycles"],
    ]
    assert lines[2] == ["three (!)", "alpha", "200", "*10,000*", "*20,000*", "±?"]
    assert lines[3][:3] == ["ref", "200", "50,000"]
    assert "(!) Published attacks" in note_of(text)


def test_the_order_holds_where_the_first_run_lacks_a_row(paper):
    keys = "schemes: three; implementations: ref, fast; operations: verify; rows: implementation"
    lines = lines_of(paper(keys, EMULATED, REAL, top="names: {implementation: Code}"))
    assert [line[0] for line in lines if len(line) == 3] == ["Code", "ref", "fast"]


def test_no_bold_and_no_ratio_crosses_machines(paper):
    text = paper("operations: verify; figures: speed, speed-up; best: scheme", REAL, EMULATED)
    assert lines_of(text)[2:] == [
        ["cycles", "ratio", "emulated instructions", "ratio"],
        ["one", "ref", "4,500", "--", "2,000", "--"],
        ["fast", "*450*", "10.00x", "*1,000*", "2.00x"],
        ["three (!)", "ref", "50,000", "--", "--", "--"],
        ["fast", "10,000", "5.00x", "3,000", "--"],
    ]


def test_machines_down_the_rows_keep_their_units(paper):
    text = paper("schemes: one/fast; operations: verify; rows: machine", REAL, EMULATED)
    assert lines_of(text)[1:] == [
        ["cycles"],
        ["pi", "450"],
        ["emulated instructions"],
        ["model", "1,000"],
    ]


@pytest.mark.parametrize("is_modelled", [False, True])
def test_a_published_figure_competes_only_with_real_cycles(paper, is_modelled):
    ours = of(*(result(name, "ref", cost, 50) for name, cost in (("one", 900), ("two", 950))))
    keys = "published: toy.csv; operations: sign; rows: scheme; scale: thousands"
    text = paper(keys, modelled(ours) if is_modelled else ours)
    assert lines_of(text)[1:] == [
        ["10^3 modelled cycles" if is_modelled else "10^3 cycles"],
        ["one", "*0.900*" if is_modelled else "0.900"],
        ["two", "0.950"],
        ["10^3 published cycles"],
        ["one [toy]", "0.1" if is_modelled else "*0.1*"],
    ]
    assert (r"5.4\% (12.0\%)" in text) == ("published figures aside" in text) == is_modelled


def test_ties_are_alike_and_who_cannot_compete_is_shown(paper):
    flag = Flag("speed", "verify", "thread", "verify starts a thread")
    other = Compiler("gcc", "gcc 12.2", ("-Os",), lto=False)
    results = (
        result("a", "tied", 200),
        result("a", "small", 200, toolchain=other),
        result("a", "ref", 400),
        result("a", "flagged", 20, flags=(flag,)),
        result("a", "stalled", 0, speed={}, no_estimate={"verify": "cache"}),
    )
    failures = (Failure("a", "broken", "build", "error"),)
    text = paper(
        "operations: verify; figures: speed, speed-up", modelled(of(*results, failures=failures))
    )
    assert [line[-3:] for line in lines_of(text)[2:]] == [
        ["tied", "*100*", "2.00x"],
        ["small (*)", "*100*", "2.00x"],
        ["ref", "200", "--"],
        ["(?)", "--", "(?)"],
        ["stalled", "no estimate", "no estimate"],
        ["broken", "failed", "failed"],
    ]
    for words in ("missing figures aside", "(thread)", "Built with -Os", "Failed:", "No estimate:"):
        assert words in note_of(text)
    assert "verify starts a thread" in paper.outcome.stderr


def test_means_that_luck_could_explain_are_both_bold(paper):
    rivals = (
        result(name, "ref", cost, 30, seed)
        for name, cost, seed in (("a", 1000, 1), ("b", 1030, 2), ("c", 9000, 3))
    )
    text = paper("operations: sign; rows: scheme", of(*rivals))
    a, b, c = lines_of(text)[2:]
    assert a[1] != b[1] and [each[1][0] == "*" for each in (a, b, c)] == [True, True, False]
    assert a[2].startswith("±") and "too close to tell" in text


def test_scaling_leaves_no_zero(paper):
    text = paper(
        "operations: verify; scale: millions", of(result("a", "ref", 8), result("b", "ref", 10**9))
    )
    assert [line[-1] for line in lines_of(text)[2:]] == ["*0.000004*", "500.000000"]


def test_runs_are_joined_unless_they_differ_or_overlap(paper):
    keys = "operations: verify; figures: speed-up; implementations: fast"
    ref, fast = (of(each) for each in REAL.results[:2])
    assert lines_of(paper(keys, ref, fast))[1:] == [["ratio of cycles"], ["one", "10.00x"]]
    assert "the run has no ref" in paper(keys, ref, replace(fast, seed=8))
    assert "in more than one run: one/fast" in paper(keys, fast, fast)


def test_a_sweep_has_its_best_build_for_each_length_and_a_cost_per_byte(paper):
    runs = [
        of(
            result("a", "ref", cost + 6 * length),
            toolchain=Compiler("gcc", "gcc 12.2", (level,), False),
            message_bytes=length,
        )
        for level, cost in (("-O3", 1000), ("-Os", 2000))
        for length in (100, 1100)
    ]
    text = paper("operations: verify; rows: build; figures: speed, per-byte", *runs)
    assert lines_of(text)[2:] == [
        ["-O3, 100 bytes", "*800*", "--"],
        ["-O3, 1,100 bytes", "*3,800*", "--"],
        ["-Os, 100 bytes", "1,300", "--"],
        ["-Os, 1,100 bytes", "4,300", "--"],
        ["-O3", "--", "3.00"],
        ["-Os", "--", "3.00"],
    ]


def test_kernels_go_down_and_say_when_they_hold_set_up(paper):
    kernels = (
        result("a", name, 0, kind="kernels", sizes={}, stack={}, speed=speed, with_set_up=("mul",))
        for name, speed in (("ref", {"ntt": (90,), "mul": (50,)}), ("neon", {"ntt": (30,)}))
    )
    text = paper("kernels: [mul, ntt]", of(*kernels))
    assert lines_of(text) == [
        ["kernel", "ref", "neon"],
        ["cycles"],
        ["mul", "50", "(+)", "--"],
        ["ntt", "90", "*30*"],
    ]
    assert "(+) Includes some set-up" in text and "Output not compared: ntt." in text


def test_prepared_keys_stay_out_unless_they_are_asked_for(paper):
    speed = {"prepare-pk": (1000,) * 5, "verify-prepared": (100,) * 5}
    stored = of(result("a", "ref", 1000, prepared=Prepared({"public-key": 7000}, speed)))
    assert "prepare" not in paper("rows: scheme", stored)
    text = paper(
        "operations: verify-prepared; figures: speed, gain, pays after, prepared_key", stored
    )
    assert lines_of(text)[-1] == ["a", "100", "5.00x", "3", "7,000"]
    assert "leaves out the work on the key" in text


def test_sizes_stack_and_code(paper):
    varying = result("a", "ref", 10, signature_lengths=(150, 160, 170, 160, 160))
    text = paper("figures: signature, stack, code size; operations: sign", of(varying))
    assert lines_of(text)[-1] == ["a", "mean 160", "2,000", "5,023"]


@pytest.mark.parametrize(
    ("keys", "top", "complaint"),
    [
        ("colums: figure", "", ":4: 'colums' is not a known key. Did you mean columns?"),
        ("schemes: [one, thre]", "", "Did you mean three?"),
        ("implementations: fats", "", "Did you mean fast?"),
        ("operations: sing", "", ":4: 'operations' has 'sing', which matches nothing. Did you"),
        ("machines: m1", "", "There are: pi"),
        ("figures: heap", "", "asks for heap, which none of the chosen rows has"),
        ("figures: signature; operations: sign", "", "matches nothing"),
        (
            "rows: scheme; columns: scheme",
            "",
            ":5: 'columns' has 'scheme', which is among the rows",
        ),
        ("baseline: rev", "", ":4: 'baseline' matches nothing"),
        ("published: toy.csv; operations: verify", "", "has no figure for this table"),
        ("published: [toy.csv, nothing.csv]", "", "there is no file"),
        ("scale: thousands; figures: speed-up", "", "has neither"),
        ("label: a b", "", "may hold only"),
        ('caption: {latex: "\\textbf{a}"}', "", "Use single quotes"),
        ("caption: {latex: '5% off'}", "", "a bare %"),
        ("wide: no", "names: {tree: III}", ":5: 'tree' names nothing"),
        ("wide: no", "names: {ref: x, fast: x}", "two figures for one cell"),
        ("wide: no", "  u: {runs: run}", "there is no run at"),
        ("wide: no", "  ../u: {runs: runs}", "becomes a file's name"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(paper, keys, top, complaint):
    assert complaint in paper(keys, REAL, top=top)
    assert not paper.file.parent.exists()


def test_the_authors_own_file_is_not_replaced(paper):
    first = paper("wide: yes", REAL)
    assert paper("wide: yes") == first and "table*" in first
    paper.file.write_text("my introduction")
    assert "was not written by pqv8 paper" in paper("wide: yes")
    assert paper.file.read_text() == "my introduction"


def test_a_plot_has_the_width_asked_for_and_its_notes_in_the_caption(paper):
    stored = modelled(replace(REAL, failures=(Failure("one", "broken", "build", "error"),)))
    text = paper("plot: speed-up; width: 3in; caption: Gains", stored, section="plots")
    for words in ("{generated/t.pdf}", "{fig:t}", "one/broken (failed)", r"5.4\%", "(!) Published"):
        assert words in text
    drawing = paper.file.with_suffix(".pdf").read_bytes()
    assert b"/MediaBox [ 0 0 216 " in drawing and b"Type3" not in drawing
    paper("plot: speed-up; width: 3in", section="plots")
    assert paper.file.with_suffix(".pdf").read_bytes() == drawing
    assert "a plot shows one" in paper("plot: speed-up", REAL, EMULATED, section="plots")
