import threading
from contextlib import ExitStack, closing

import pytest

from mupq import paths, revision
from mupq.connect.shell import Shell
from mupq.connect.uart import SerialTransport
from tests.remote.console import Console


@pytest.fixture(autouse=True)
def lock(tmp_path, monkeypatch):
    """No test waits for a real run, and a commit during a test does not make it another run."""
    monkeypatch.setenv("PQV8_LOCK", str(tmp_path / "lock"))
    monkeypatch.setattr(paths, "sent_dir", lambda: tmp_path / "sent")
    monkeypatch.setattr(revision, "current", lambda: "1.0+abc")
    return tmp_path / "lock"


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def board_tmp(tmp_path):
    directory = tmp_path / "board's $(tmp)"
    directory.mkdir()
    return directory


@pytest.fixture
def console(stack, board_tmp):
    return lambda **options: stack.enter_context(closing(Console(board_tmp, **options)))


@pytest.fixture
def session(stack):
    def start(console, note=print):
        opened = Shell(SerialTransport(console.port), threading.Event(), note)
        stack.enter_context(closing(opened)).start()
        return opened

    return start


@pytest.fixture
def runs(tmp_path):
    return tmp_path / "runs"


@pytest.fixture
def bench(cli, toy_tree, runs):
    return lambda *argv: cli("bench", "--schemes-from", toy_tree, "--results", runs, *argv)
