import pytest

from mupq import store
from mupq.engine import benchmark
from mupq.errors import ProgramError
from mupq.run import measuring
from mupq.run.harness import Speed
from mupq.store import CoreState
from tests.support.toys import SIGN, write_scheme


@pytest.fixture
def measured(cli, toy_tree, tmp_path):
    def command():
        runs = tmp_path / "runs"
        argv = ("--schemes-from", toy_tree, "--results", runs, "-i", 1, "--nohashing")
        return cli("bench", *argv), store.load(store.newest(runs))

    return command


def test_implementations_that_give_different_bytes_are_warned_of(measured, toy_tree):
    lazy = {"sign.c": SIGN.replace("shake256(input + 16", "shake128(input + 16")}
    write_scheme(toy_tree, "toy-a", {"ref": {}, "twin": {}}, {"groups": ["toys"]})
    write_scheme(toy_tree, "toy-b", {"ref": {}, "lazy": lazy})
    outcome, run = measured()
    [warning] = run.warnings
    assert "toy-b give different bytes" in warning and "give different bytes" in outcome.stdout
    assert run.results[0].groups == ("toys",)


def test_a_program_that_is_replaced_meanwhile_gets_no_row(measured, toy_tree, monkeypatch):
    def measure_while_rebuilt(connection, built, *rest):
        with built.program.open("ab") as program:
            program.write(b"\0")
        return measuring.measure(connection, built, *rest)

    write_scheme(toy_tree, "toy")
    monkeypatch.setattr(benchmark, "measure", measure_while_rebuilt)
    outcome, run = measured()
    assert outcome.status == 1 and not run.results
    assert "rebuilt" in run.failures[0].message


def batch(**state):
    return Speed({"sign": (1,)}, {}, CoreState(**state))


def test_a_doubt_about_an_early_batch_is_kept():
    joined = measuring._joined(batch(placement_unchecked=True), batch())
    assert joined.core_state.placement_unchecked


def test_batches_under_different_governors_are_not_joined():
    with pytest.raises(ProgramError, match="from ondemand to performance"):
        measuring._joined(batch(governor="ondemand"), batch(governor="performance"))
