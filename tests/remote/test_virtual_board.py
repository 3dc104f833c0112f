"""A real arm64 Linux and its perf_event, reached through pyserial."""

import pytest

from mupq import store
from mupq.boards import Target, find_board
from mupq.engine import session
from tests.remote import machines

pytestmark = pytest.mark.system

CHOICE = ("snova-25-8-16-3-ssk", "--impl", "aarch64", "-p", "armv8-a+crypto")


@pytest.mark.parametrize("stack", [False, pytest.param(True, marks=pytest.mark.exhaustive)])
def test_the_kernel_counts_what_the_plugin_counts(cli, tmp_path, monkeypatch, stack):
    """The stack is measured by a second program, and the board takes long to receive one."""
    steps = ("--nohashing",) if stack else ("--nohashing", "--nostack")

    def measured(name, *argv):
        results = tmp_path / name
        outcome = cli("bench", *CHOICE, "-i", 3, *steps, "--results", results, *argv)
        assert outcome.status == 0, outcome.stderr
        [path] = results.iterdir()
        return store.load(path), outcome.stdout, path

    with machines.virtual_board(tmp_path) as port:
        with monkeypatch.context() as patch:  # an Arm host would run the build natively
            emulated = Target(find_board("armv8-a+crypto"), emulated=True)
            patch.setattr(session, "choose_target", lambda *_, **__: emulated)
            plugin, _, _ = measured("plugin", "--counter", "qemu")
        board, tables, path = measured("board", "--uart", port, "--counter", "perf_event")

    assert board.machine.emulated and board.counter.unit == "emulated cycles"
    assert "emulated" in tables and "emulated" in cli("report", path, "--format", "csv").stdout
    [counted], [exact] = board.results, plugin.results
    assert counted.checked_by == "known answer" and bool(counted.stack) == stack
    for operation, samples in exact.speed.items():
        print(operation, counted.instructions[operation], samples)
        assert counted.instructions[operation] == pytest.approx(samples, rel=0.01)
        # This board takes two cycles for an instruction, which tells its counters apart.
        assert counted.speed[operation] == pytest.approx([2 * n for n in samples], rel=0.01)
