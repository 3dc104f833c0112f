"""SCHEME/IMPL on both sides."""

from dataclasses import replace

import pytest

from mupq import store
from tests.compare.test_command import result, run_of, squeezed

OURS = result(500, "ours", "ref", level=1)
THEIRS = result(1000, "theirs", "ref", level=2, security="broken")
OTHERS = result(1, "ours", "fast"), result(1, "theirs", "fast"), result(1, "box", kind="kem")


@pytest.fixture
def compare(cli, tmp_path):
    def command(*argv, results=(OURS, THEIRS), **fields):
        store.save(run_of(*results, *OTHERS, **fields), tmp_path / "run.json")
        return cli("compare", *argv, "--results", tmp_path)

    return command


def test_two_schemes_are_compared_unpaired(compare):
    outcome = compare("theirs/ref", "ours/ref", "--fail-above", 0)
    assert outcome.status == 0 and "Speed of ours/ref against theirs/ref (!)" in outcome.stdout
    assert "| sign | 60 and 60 | 1,600 | 800 | 2.000x | 1.6" in squeezed(outcome)
    assert "do not claim the same level" in outcome.stdout and "fast" not in outcome.stderr


def test_the_gate_trips_on_the_slower_scheme(compare):
    outcome = compare("ours/ref", "theirs/ref", "--fail-above", 50)
    assert outcome.status == 1 and outcome.stderr.count("FAILED: theirs/ref") == 2


def test_the_gate_trips_on_what_it_cannot_judge(compare):
    argv = "theirs/ref", "ours/ref", "--fail-above", 50
    failed = compare(
        *argv, results=(THEIRS,), failures=(store.Failure("ours", "ref", "check", ""),)
    )
    assert failed.status == 1 and "it failed in B (check)" in failed.stderr
    flag = store.Flag("speed", "sign", "thread", "it starts a thread")
    assert compare(*argv, results=(THEIRS, replace(OURS, flags=(flag,)))).status == 1


@pytest.mark.parametrize(
    ("argv", "status", "cause"),
    [
        (("box/ref", "ours/ref"), 1, "A measured KEMs, and B signatures"),
        (("*s/ref", "box/ref"), 2, "one SCHEME/IMPL on each side"),
        (("theirs/ref", "ours/ref", "box"), 2, "nothing after them"),
    ],
)
def test_what_cannot_be_compared_is_refused(compare, argv, status, cause):
    outcome = compare(*argv)
    assert outcome.status == status and cause in outcome.stderr
