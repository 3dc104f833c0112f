"""A board that prints without end, or nonsense. In place of ssh, a script starts a shell here."""

import os
import random
import shlex
import shutil
import sys
import threading
from contextlib import ExitStack, closing

import pytest

from mupq.connect import rpc, shell
from mupq.connect.ssh import SshTransport
from mupq.connect.uart import SerialTransport
from mupq.errors import BoardLostError, ProgramError
from tests.remote.console import Console


@pytest.fixture
def stack(tmp_path, monkeypatch):
    monkeypatch.setenv("PQV8_LOCK", str(tmp_path / "lock"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def tool(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")

    def write(name, script):
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)

    return write


@pytest.fixture
def start(stack):
    def started(line):
        board = stack.enter_context(closing(shell.Shell(line, threading.Event(), print)))
        board.start()
        return board

    return started


@pytest.fixture
def over_ssh(tool, start):
    def connect(login="exec sh"):
        tool("ssh", login)
        return start(SshTransport("ssh", ["ssh"]))

    return connect


@pytest.fixture
def over_serial(stack, start, tmp_path):
    def connect(*command):
        console = stack.enter_context(closing(Console(tmp_path, command or ("sh", "-i"))))
        return start(SerialTransport(console.port))

    return connect


@pytest.mark.parametrize(
    ("login", "cause"),
    [
        ("exec yes", "more than 4 MiB and no answer"),
        ("exec cat /dev/zero", "more than 4 MiB and no answer"),
        ("exec yes flood >&2", "more than 4 MiB of messages\n  flood"),
    ],
)
def test_a_login_that_prints_without_end(over_ssh, login, cause):
    with pytest.raises(BoardLostError, match=cause) as refusal:
        over_ssh(login)
    assert len(str(refusal.value)) < 5000


def test_a_talkative_login_still_works(over_ssh):
    banner = "yes | head -c 1000000"
    assert over_ssh(f"{banner}; {banner} >&2; exec sh").ask("echo 7") == b"7\n"


SLOW_PIPE = "import os, time\nwhile d := os.read(0, 800): os.write(1, d); time.sleep(0.1)"


@pytest.mark.parametrize("direction", ["up", "down"])
def test_a_link_of_8_kb_a_second_is_waited_for(over_ssh, monkeypatch, direction):
    """One block takes twice the timeout, and waits in a buffer as it does in ssh's."""
    slow = shlex.join([sys.executable, "-c", SLOW_PIPE])
    board = over_ssh(f"cat | cat | {slow} | sh" if direction == "up" else f"sh | {slow}")
    board.upload(b"", "data")
    monkeypatch.setattr(rpc, "TIMEOUT", 3)
    monkeypatch.setattr(board.transport, "seconds_per_byte", 0)
    data = random.Random(1).randbytes(36_000)
    board.upload(data, "data")
    assert direction == "up" or board.download("data") == data


def test_the_last_words_of_ssh_are_shown(over_ssh):
    with pytest.raises(BoardLostError, match="the connection ended\n  Permission denied"):
        over_ssh("echo Permission denied >&2")


def test_a_console_that_prints_without_end(over_serial, monkeypatch):
    monkeypatch.setattr(rpc, "MAX_STRAY_BYTES", 50_000)
    with pytest.raises(BoardLostError, match="MiB and no answer"):
        over_serial("sh", "-c", "trap '' INT; exec yes")


@pytest.mark.parametrize("connection", ["over_ssh", "over_serial"])
def test_a_program_that_prints_without_end_fails_alone(request, connection):
    board = request.getfixturevalue(connection)()
    with pytest.raises(ProgramError, match="printed more than 16 MiB"):
        board.run(["yes"], 60)
    assert int(board.ask("cat out err result | wc -c")) < 100
    assert board.run(["echo", "7"], 60).stdout == b"7\n"


def test_a_slow_flood_is_stopped_at_the_limit(over_ssh, monkeypatch):
    monkeypatch.setattr(shell, "MAX_STDOUT_BYTES", 10)
    with pytest.raises(ProgramError, match="printed more than"):
        over_ssh().run(["sh", "-c", "while sleep 0.1; do echo flood; done"], 60)


def test_a_file_without_end_is_given_up(over_ssh, tool, monkeypatch):
    monkeypatch.setattr(shell, "MAX_DOWNLOAD_BYTES", 100_000)
    tool("tail", "exec yes")
    with pytest.raises(BoardLostError, match="MiB of answer"):
        over_ssh().ask(":")


def test_an_answer_that_cannot_be_decoded(over_ssh, tool):
    tool("base64", f'{shutil.which("base64")} "$@" | sed "/^Cg==$/!s/.*/A/"')
    with pytest.raises(BoardLostError, match="base64 wrote what cannot be decoded"):
        over_ssh()


@pytest.mark.parametrize("line", [r"\377 0", r"\302\262 0", "0 " + "9" * 5000], ids=range(3))
def test_nonsense_about_a_program_s_end(over_ssh, tool, line):
    board = over_ssh()
    tool("head", rf"printf '{line}\n'")
    with pytest.raises(BoardLostError, match="kept no output"):
        board.run(["true"], 60)
