"""Several runs in one table: their labels, the best build, the cost per byte, and joining."""

import random
from dataclasses import replace

import pytest

from mupq import report
from mupq.errors import UsageError
from mupq.report import sweep
from mupq.report.joining import joined
from mupq.report.labels import compiler_name, differences
from mupq.store import Compiler, Failure, Flag
from tests.report.runs import EMULATED, REAL, modelled, result
from tests.report.test_formats import csv_rows, sections_of, table_and_notes

GCC = "aarch64-linux-gnu-gcc (Debian 12.2.0-14) 12.2.0"
CLANG = "Debian clang version 14.0.6"
CACHED = Flag("speed", "verify", "carried-over", "verify reuses what sign computed")


def build(*flags, version=GCC, like=EMULATED, speed=None, cost=1000, flagged=(), **fields):
    row = result("toy", "ref", cost, flags=flagged, **({"speed": speed} if speed else {}))
    toolchain = Compiler("cc", version, flags, lto="-flto" in flags)
    return replace(like, **{"toolchain": toolchain, "results": (row,)} | fields)


def on(board, run, **fields):
    return replace(run, machine=replace(run.machine, board=board, **fields))


def views(*runs):
    return report.views(runs, report.Choice())


def marks(operation, *runs):
    seen = views(*runs)
    found = sweep.best(seen)
    return [found.get((view.label, "toy/ref", operation), "") for view in seen]


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (build("-O3", version=CLANG), {"compiler": "clang 14.0"}),
        (build("-Os", "-flto"), {"optimisation": "-Os", "LTO": "LTO"}),
        (build("-O3", "-DX"), {"flags": "-DX"}),
        (build("-O3", "-mcpu=neoverse-n1"), {"target": "-mcpu=neoverse-n1"}),
        (on("m1", build("-O3", "-mcpu=apple-m1"), cpu="M1"), {"board": "m1"}),
        (on("model", build("-Os"), host="b"), {"host": "b", "optimisation": "-Os"}),
        (build("-O3", name="attic"), {"board": "attic"}),
        (build("-O3", message_bytes=4096), {"message length": "4,096 bytes"}),
        (build("-O3", conditions={"symmetric code": "x"}), {"symmetric code": "x hashing"}),
        (build("-O3", revision="0.1.0+0123456789ab.dirty"), {"revision": "revision 0123456.dirty"}),
        (build("-O3", version=GCC + "1"), {"compiler version": GCC + "1"}),
        (build("-O3", started="2031-01-01T00:00:00Z"), {"started": "2031-01-01T00:00:00Z"}),
        (build("-O3"), {"position": "run 2"}),
    ],
)
def test_runs_are_named_by_what_differs_and_by_nothing_that_follows_from_it(other, expected):
    assert differences([build("-O3"), other])[1] == expected


@pytest.mark.parametrize(
    ("version", "name"),
    [
        ("cc (Ubuntu 13.2.0-23ubuntu4) 13.2.0", "gcc 13.2"),
        ("gcc-14 (Homebrew GCC 14.1.0_1) 14.1.0", "gcc 14.1"),
        ("Apple clang version 15.0.0 (clang-1500.3.9.4)", "Apple clang 15.0"),
        ("tcc version 0.9.27", "tcc version 0.9.27"),
    ],
)
def test_a_compiler_is_named_shortly(version, name):
    assert compiler_name(version) == name


def test_a_sweep_is_one_table_with_a_row_for_each_build(capsys):
    report.print_tables(build("-O3", cost=900), build("-Os"), build("-O3", "-flto", cost=900))
    [(rows, _), (_, notes)] = sections_of(capsys.readouterr().out).values()
    assert [row[2:4] for row in rows] == [
        ["build", "keypair"],
        ["-O3 no LTO", "tied 1,800"],
        ["-Os no LTO", "2,000"],
        ["-O3 LTO", "tied 1,800"],
    ]
    assert "tied: " in notes and "best: " not in notes


@pytest.mark.parametrize(
    "other",
    [
        on("other", build("-Os", cost=2000)),
        on("model", build("-Os", cost=2000), host="elsewhere"),
        modelled(build("-Os", cost=2000)),
        build("-Os", cost=2000, message_bytes=60),
        build("-Os", cost=2, flagged=(CACHED,)),
    ],
)
def test_only_like_runs_compete(other):
    assert marks("verify", build("-O3"), other) == ["", ""]
    assert marks("verify", build("-O3"), other, build("-O2", cost=1002)) == ["best", "", ""]


def test_no_column_holds_two_units(cli, stored):
    titles = list(sections_of(cli("report", *stored(REAL, EMULATED)).stdout))
    assert titles[0].endswith("in cycles") and titles[1].endswith("in instructions - emulated")


def test_noise_makes_no_winner():
    def timed(level, centre, count=101):
        rng = random.Random(level)
        samples = tuple(centre + rng.randrange(100) for _ in range(count))
        return build(level, like=REAL, speed={"verify": samples})

    close = timed("-O2", 10_000), timed("-O3", 10_002)
    assert marks("verify", *close, timed("-Os", 10_100)) == ["tied", "tied", ""]
    assert marks("verify", close[0], timed("-Os", 10_100)) == ["best", ""]
    assert marks("verify", timed("-O2", 10_000, 2), timed("-Os", 10_200, 2)) == ["tied", "tied"]


def test_luck_with_retries_makes_no_winner(capsys):
    def signer(level, attempt, tries, **fields):
        return build(level, speed={"sign": tuple(attempt * each for each in tries)}, **fields)

    tries = (1, 1, 2, 1, 1, 1, 3, 4, 1, 5)
    fast, lucky = signer("-O3", 1000, tries), signer("-Os", 1010, tries[:6])
    assert marks("sign", fast, lucky) == ["best", ""]
    assert marks("sign", fast, replace(lucky, seed=8)) == ["tied", "tied"]
    report.print_tables(fast, lucky)
    assert "marks go by the inputs that both had" in capsys.readouterr().out


def test_retries_that_one_run_shows_make_the_others_figure_a_mean(cli, stored):
    blind = build("-O3", speed={"sign": (1000,) * 5})
    paths = stored(blind, on("other", build("-O3", speed={"sign": (1000,) * 5 + (2000,)})))
    assert "1,000 ± ?" in cli("report", *paths).stdout
    assert [r["retries"] for r in csv_rows(cli("report", "--format=csv", *paths)) if r["n"]] == [
        "no",
        "yes",
    ]


def test_a_mark_of_the_model_is_called_so(capsys):
    report.print_tables(modelled(build("-O3")), modelled(build("-Os", cost=1002)))
    assert "a gap below its error may not hold" in capsys.readouterr().out


def test_many_combinations_fit_100_columns_and_lose_no_row(capsys):
    rows = [result("snova-24-5-16-4-shake-esk", n, 41_000_000, 20, 3) for n in ("ref", "aarch64")]
    runs = [
        on(board, build(level, *lto, version=version, results=tuple(rows), message_bytes=length))
        for board in ("armv8-a+crypto", "cortex-a55")
        for version in (GCC, CLANG)
        for level in ("-O3", "-Os")
        for lto in ((), ("-flto",))
        for length in (59, 4096)
    ]
    report.print_tables(*runs)
    lines = [line for line in capsys.readouterr().out.splitlines() if line.startswith("|")]
    assert max(map(len, lines)) <= 100
    assert sum("82,000,000" in line for line in lines) == 2 * len(runs)


def at_length(length, samples=60, noise=0, success=0.25, **fields):
    """Twelve a byte. Signing takes 100,000 an attempt, and its retries differ with the length."""
    rng = random.Random(length)

    def attempts():
        return 1 if rng.random() < success else 1 + attempts()

    def cost(fixed):
        return fixed + 12 * length + rng.randint(0, noise)

    speed = {
        "keypair": (5000,) * samples,
        "sign": tuple(cost(100_000 * attempts()) for _ in range(samples)),
        "verify": tuple(cost(7000) for _ in range(samples)),
    }
    return build("-O3", speed=speed, message_bytes=length, **fields)


def slopes(*runs):
    return {each.operation: each.reason or each.value for each in sweep.per_byte(views(*runs))}


@pytest.mark.parametrize("longest", [64, 1024, 1_000_000])
def test_retries_do_not_pass_for_a_cost_per_byte(longest):
    assert slopes(at_length(longest), at_length(32), at_length(48)) == {"sign": 12, "verify": 12}


def test_a_cost_per_byte_is_right_or_withheld_however_few_first_attempts_there_are():
    found = [slopes(at_length(n, 8), at_length(n + 1000, 8))["sign"] for n in range(200)]
    assert {each for each in found if not isinstance(each, str)} <= {12}
    assert any(str(each).startswith("retries hide it") for each in found)


def test_a_cost_per_byte_that_cannot_be_told_is_withheld_with_its_reason(cli, stored):
    noisy = [at_length(n, noise=1500, like=REAL) for n in (32, 64, 65_536)]
    assert "scatter" in slopes(*noisy[:2])["verify"]
    assert slopes(*noisy)["verify"] == pytest.approx(12, rel=0.01)
    assert "flagged" in slopes(at_length(32), at_length(64, flagged=(CACHED,)))["verify"]
    assert slopes(at_length(32), on("other", at_length(64))) == {}
    text = cli("report", *stored(at_length(32, 2), at_length(64, 2))).stdout
    rows, notes = table_and_notes(text, "Cost per byte of the message, in instructions - emulated")
    assert rows[1] == ["toy", "ref", "32 to 64", "withheld", "12.00"]
    assert "Withheld: too few samples" in notes


SLOW, FAST = (replace(EMULATED, results=(each,)) for each in EMULATED.results[:2])
COMMON = {"sources of common/": "abc"}


def test_joined_runs_share_a_column_and_a_baseline(cli, stored):
    paths = stored(SLOW, FAST)
    outcome = cli("report", "--join", *paths)
    rows, _ = sections_of(outcome.stdout)["Speed in instructions - emulated"]
    assert rows[2][:4] == ["one", "fast", "4,000", "2.00x"]
    assert csv_rows(cli("report", "--join", "--format=csv", *paths))[-1]["speed_up"] == "2"
    assert cli("report", "md", *paths, "--join").stdout.count("| one | ") == 6
    assert "--join" in cli("report", *paths).stderr


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (SLOW, "in more than one run: one/ref"),
        (replace(FAST, seed=8), "seed: 7 against 8"),
        (replace(FAST, revision="def"), "source revision: abc123 against def"),
        (replace(FAST, conditions={"symmetric code": "aws-lc"}), "pqv8 against aws-lc"),
        (modelled(FAST), "unit: instructions against modelled cycles"),
    ],
)
def test_what_keeps_runs_apart_is_named(cli, stored, other, cause):
    outcome = cli("report", "--join", *stored(SLOW, other))
    assert (outcome.status, outcome.stdout) == (2, "") and cause in outcome.stderr


def test_revisions_may_differ_only_where_the_harness_does_not():
    first = replace(SLOW, conditions=COMMON)
    both = joined([first, replace(FAST, revision="def", conditions=COMMON)])
    assert both.revision == "abc123 and def"
    with pytest.raises(UsageError, match="sources of common/"):
        joined([first, replace(FAST, conditions={"sources of common/": "edited"})])


def test_only_a_later_result_replaces_a_failure():
    failed = replace(SLOW, failures=(Failure("one", "fast", "check", "wrong"),), complete=False)
    both = joined([failed, replace(FAST, started="2031-01-01T00:00:00Z")])
    assert (both.failures, both.complete) == ((), False)
    with pytest.raises(UsageError, match="one/fast"):
        joined([failed, replace(FAST, started="2029-01-01T00:00:00Z")])
