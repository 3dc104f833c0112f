import csv
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace

import pytest

from mupq import discover, engine, revision, store
from mupq.connect import Connection
from mupq.engine import benchmark
from mupq.run import Settings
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


def test_a_scheme_that_was_begun_on_another_place_is_measured_again(
    cli, bench, toy_tree, runs, monkeypatch
):
    def resumed_on(place, *argv):
        monkeypatch.setattr(Connection, "place", place)
        outcome = bench(*QUICK, "--resume", *argv)
        assert outcome.status == 0, outcome.stderr
        run = store.load(store.newest(runs))
        return run.machine.host, [each.place for each in run.results], outcome

    write_scheme(toy_tree, "done")
    write_scheme(toy_tree, "toy", {"ref": {}, "twin": {}})
    assert resumed_on("a", "--impl", "ref")[:2] == ("a", ["a", "a"])
    before = store.newest(runs).read_bytes()
    monkeypatch.setattr(Connection, "place", "b")
    outcome = bench(*QUICK, "--resume", "--impl", "twin")
    assert outcome.status == 1 and "toy/ref was measured on a; choose that too" in outcome.stderr
    assert store.newest(runs).read_bytes() == before
    host, places, outcome = resumed_on("b")
    assert (host, places) == ("a, b", ["a", "b", "b"])
    assert "two machines" not in outcome.stdout and "is from b (toy)" in outcome.stdout
    rows = csv.DictReader(cli("report", runs, "--format", "csv").stdout.splitlines())
    assert {(row["scheme"], row["place"]) for row in rows} == {("done", "a"), ("toy", "b")}

    # A run that is interrupted while a scheme moves has that scheme on two places.
    run = store.load(store.newest(runs))
    moving = replace(run, results=(*run.results[:2], replace(run.results[2], place="a")))
    store.save(moving, store.newest(runs))
    assert "a speed-up may compare two machines (toy)" in cli("report", runs).stdout
    compared = cli("compare", "ref", "twin", "--run", store.newest(runs))
    assert "different places, which is part of the ratio (toy)" in compared.stdout
    _, places, outcome = resumed_on("b")
    assert places == ["a", "b", "b"] and "Measuring 1 implementation\n" in outcome.stderr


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
    monkeypatch.setattr(revision, "current", lambda: "1.0+def")
    refused("source revision: 1.0+abc then, 1.0+def now")


def test_a_narrower_choice_does_not_complete_a_run(bench, begun):
    assert bench(*QUICK, "--resume").status == 0
    run = store.load(begun)
    store.save(replace(run, results=run.results[:1], complete=False), begun)
    assert bench(*QUICK, "--resume", "--impl", "ref").status == 0
    assert not store.load(begun).complete


@pytest.mark.parametrize("chosen", ["ref,twin", "twin"])
def test_whatever_a_measured_implementation_was_made_from_must_stay(bench, toy_tree, runs, chosen):
    files = {"n.c": '#include "../n.h"\n', "t.S": '.data\n.incbin "t.bin"\n', "t.bin": "1"}
    toy = write_scheme(toy_tree, "toy", {"ref": files | {"IMPL.yml": "claims: []\n"}, "twin": {}})
    (toy / "n.h").write_text("int n;\n")
    assert bench(*QUICK, "--impl", "ref").status == 0
    for name in ("n.h", "ref/t.bin", "ref/IMPL.yml", "META.yml"):
        text = (toy / name).read_text()
        (toy / name).write_text(text + "\n")
        outcome = bench(*QUICK, "--resume", "--impl", chosen)
        assert outcome.status == 1 and "sources of toy/ref have changed" in outcome.stderr, name
        (toy / name).write_text(text)
    assert bench(*QUICK, "--resume", "--impl", chosen).status == 0
    assert len(store.load(store.newest(runs)).results) == 2


def test_a_tree_that_has_moved_is_resumed_if_all_of_it_is_chosen(cli, toy_tree, runs, begun):
    moved = toy_tree.rename(toy_tree.with_name("moved"))
    argv = ("bench", "--schemes-from", moved, "--results", runs, *QUICK, "--resume")
    assert "toy/ref was not found" in cli(*argv, "--impl", "twin").stderr
    assert cli(*argv).status == 0 and len(store.load(begun).results) == 2


def test_a_run_of_an_earlier_release_is_refused_with_the_reason(bench, begun):
    run = store.load(begun)
    digests = dict.fromkeys(("sources of common/", "sources of toy/ref"), "0123456789abcdef")
    store.save(replace(run, conditions=run.conditions | digests), begun)
    outcome = bench(*QUICK, "--resume")
    assert outcome.status == 1 and "an earlier pqv8 stored it" in outcome.stderr


@pytest.mark.parametrize("first_resumes", [False, True])
def test_two_commands_on_one_run_lose_nothing(toy_tree, runs, monkeypatch, first_resumes):
    write_scheme(toy_tree, "toy", {"ref": {}, "twin": {}})
    measuring, waiting, measure = threading.Event(), threading.Event(), benchmark.measure

    class Listener(engine.Progress):
        def note(self, text):
            if text.startswith("Waiting for another command"):
                waiting.set()

    def slowly(*arguments):
        measuring.set()
        assert waiting.wait(60)
        return measure(*arguments)

    def bench(name, resumes):
        catalog = discover.find([toy_tree], implementations=[name])
        settings = Settings(samples=2, stack=False, hashing=False, size=False)
        options = {"platform": "native", "settings": settings, "results": runs, "resume": resumes}
        return engine.bench(engine.Job(catalog, **options), Listener())

    monkeypatch.setattr(benchmark, "measure", slowly)
    monkeypatch.setattr(Connection, "exclusive", lambda _: nullcontext())  # as under QEMU
    with ThreadPoolExecutor() as pool:
        first = pool.submit(bench, "ref", first_resumes)
        assert measuring.wait(300)
        assert bench("twin", True).path == first.result().path
    [run] = map(store.load, runs.iterdir())
    assert [each.label for each in run.results] == ["toy/ref", "toy/twin"] and run.complete
