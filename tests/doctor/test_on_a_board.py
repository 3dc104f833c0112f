"""The board is a shell on a pseudo-terminal of this machine."""

from contextlib import closing

import pytest

from mupq.boards import find_board, host_identity, mismatch
from tests.remote.console import Console


@pytest.fixture
def port(tmp_path, monkeypatch):
    monkeypatch.setenv("PQV8_LOCK", str(tmp_path / "lock"))
    with closing(Console(tmp_path)) as console:
        yield console.port


@pytest.mark.system
def test_the_counters_are_tried_on_the_board(cli, port):
    outcome = cli("doctor", "-p", "native", "--uart", port)
    assert outcome.status == 0, outcome.stdout
    assert "ok       Platform: native (uart)" in outcome.stdout
    assert "Counter " in outcome.stdout
    assert "Counter qemu" not in outcome.stdout


@pytest.mark.system
def test_a_machine_that_is_not_the_named_board_is_told_so(cli, port):
    name = "rpi3" if mismatch(find_board("rpi3"), host_identity()) else "rpi4"
    outcome = cli("doctor", "-p", name, "--uart", port)
    assert outcome.status == 1
    assert f"BROKEN   Platform: {port} is not {name}" in outcome.stdout
