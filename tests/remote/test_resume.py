from dataclasses import replace

import pytest

from mupq import store
from mupq.engine import resume
from tests.harness import faults
from tests.support.toys import SIGN, write_scheme

QUICK = ("-p", "native", "--counter", "clock", "-i", 3, "--nohashing", "--nosize")


@pytest.fixture
def begun(bench, toy_tree, runs):
    """A run that has measured one of two implementations."""
    write_scheme(toy_tree, "toy", {"ref": {}, "twin": {}})
    outcome = bench(*QUICK, "--impl", "ref", "--resume")
    assert outcome.status == 0 and "has no run of native to resume" in outcome.stderr
    [path] = runs.iterdir()
    return path


def test_only_what_is_missing_or_failed_is_measured(bench, toy_tree, runs, begun):
    [kept] = store.load(begun).results
    write_scheme(toy_tree, "toy", {"ref": {}, "twin": faults.CRASH})
    assert bench(*QUICK, "--resume").status == 1
    assert bench(*QUICK, "--resume", "--impl", "ref").status == 1  # the failure still stands
    write_scheme(toy_tree, "toy", {"ref": {}, "twin": {}})
    outcome = bench(*QUICK, "--resume")
    assert outcome.status == 0 and "Measuring 1 implementation\n" in outcome.stderr
    run = store.load(begun)
    assert run.results[0] == kept and run.results[1].implementation == "twin"
    assert run.complete and not run.failures and list(runs.iterdir()) == [begun]


def test_unlike_samples_are_never_mixed(bench, toy_tree, begun, monkeypatch):
    def refused(what, *argv):
        before = begun.read_bytes()
        outcome = bench(*QUICK, "--resume", *argv)
        assert outcome.status == 1 and f"\n  {what}" in outcome.stderr, outcome.stderr
        assert begun.read_bytes() == before

    refused("seed: 1 then, 2 now", "--seed", 2)
    refused("message length", "--mlen", 60)
    refused("samples", "-i", 4)
    refused("measured", "--nostack")
    run = store.load(begun)
    for what, other in {
        "compiler": replace(run, toolchain=replace(run.toolchain, version="gcc 4")),
        "flags": replace(run, toolchain=replace(run.toolchain, flags=("-Os",))),
        "counter": replace(run, counter=store.Counter("perf_event", "cycles")),
    }.items():
        store.save(other, begun)
        refused(what)
    store.save(run, begun)
    (toy_tree / "toy/ref/sign.c").write_text(SIGN + "/* edited */\n")
    refused("the sources of toy/ref have changed")
    monkeypatch.setattr(resume, "revision", lambda: "1.0+def")
    refused("source revision: 1.0+abc then, 1.0+def now")


def test_a_narrower_choice_does_not_complete_a_run(bench, begun):
    assert bench(*QUICK, "--resume").status == 0
    run = store.load(begun)
    store.save(replace(run, results=run.results[:1], complete=False), begun)
    assert bench(*QUICK, "--resume", "--impl", "ref").status == 0
    assert not store.load(begun).complete
