"""RPC to a shell, over a terminal that behaves as badly as a serial line can."""

import os
import random
import re
import shutil
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from mupq import store
from mupq.connect import rpc, uart
from mupq.connect.connection import Endpoint, lock_this_machine
from mupq.errors import BoardLostError, HangError
from tests.remote import labs
from tests.remote.console import Noise, wait_until
from tests.support import needs
from tests.support.toys import write_scheme

DATA = random.Random(1).randbytes(20_000)
AWKWARD = ["two words", "it's", '"$(touch x)"', "`id`", "a;b|c&", "*", "-n", "%s\\", "é\n!!", ""]


@pytest.fixture
def short_timeout(monkeypatch):
    monkeypatch.setattr(rpc, "TIMEOUT", 2)


@pytest.mark.parametrize("command", [("sh", "-i"), ("bash", "--norc", "-i")], ids=["sh", "bash"])
def test_files_and_arguments_arrive_unchanged(console, session, board_tmp, command):
    board = session(console(command=command))
    board.upload(DATA, "it's a $file")
    assert board.download("it's a $file") == DATA
    output = board.run(["printf", "%s\\0", *AWKWARD], 10)
    assert output.stdout.decode().split("\0")[:-1] == AWKWARD
    board.close()
    wait_until(lambda: not list(board_tmp.glob("pqv8.*")))


def test_a_program_s_end_is_told(console, session):
    board = session(console())
    failed = board.run(["sh", "-c", "echo out; echo why >&2; exit 3"], 10)
    assert (failed.status, failed.stdout, failed.stderr) == (3, b"out\n", "why")
    assert board.run(["sh", "-c", "kill -SEGV $$"], 10).status == -signal.SIGSEGV
    with pytest.raises(HangError):
        board.run(["sleep", "60"], 1)
    slow = board.run(["sh", "-c", "for i in 1 2 3 4 5 6 7; do echo $i; sleep 0.5; done"], 2)
    assert slow.stdout.split()[-1] == b"7"


@pytest.mark.exhaustive
def test_bash_keeps_its_directory_through_many_short_programs(console, session, tmp_path):
    """A subshell that is ended just as it starts may still have the session's traps."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/sh").symlink_to(shutil.which("bash"))
    board = session(console(path=f"{tmp_path}/bin:{os.environ['PATH']}"))
    for count in range(400):
        assert board.run(["echo", str(count)], 10).stdout == b"%d\n" % count


def test_noise_changes_nothing_and_runs_nothing_twice(console, session, monkeypatch):
    monkeypatch.setattr(rpc, "GRACE", 0.1)
    line = console()
    line.up, line.down = Noise(1, 4000), Noise(2, 2000, kernel=True)
    board = session(line)
    board.upload(DATA, "data")
    assert board.download("data") == DATA
    for count in range(1, 6):
        assert int(board.run(["sh", "-c", "echo >>runs; wc -l <runs"], 10).stdout) == count
    assert line.up.faults > 5 and line.down.faults > 5


def test_a_reply_that_still_looks_right_is_not_believed(console, session, monkeypatch):
    monkeypatch.setattr(rpc, "GRACE", 0.1)
    line, changes = console(), []
    board = session(line)

    def change_a_digit(data):
        if b"MTIzNDU2" in data and len(changes) < 2:  # 123456 in base64
            changes.append(data)
            return data.replace(b"MTIzNDU2", b"MTIzNDU3")
        return data

    line.down = change_a_digit
    assert board.ask("echo 123456") == b"123456\n"
    assert changes


def test_a_board_with_few_tools_will_do(console, session, tmp_path):
    tools = tmp_path / "bin"
    tools.mkdir()
    checksum = "md5sum" if shutil.which("md5sum") else "shasum"
    for name in f"sh cat chmod head tail mkdir od rm sleep wc {checksum}".split():
        (tools / name).symlink_to(shutil.which(name))
    board = session(console(path=str(tools)))
    board.upload(DATA[:3000], "data")
    assert board.download("data") == DATA[:3000]
    assert "could not be locked" in board.warnings[0]


def test_an_upload_is_compressed(console, session):
    line = console()
    board = session(line)
    board.upload(bytes(1_000_000), "zeros")
    assert line.sent < 20_000 and int(board.ask("wc -c <zeros")) == 1_000_000


def test_a_console_that_a_dead_run_left_busy_is_taken_over(console, session, board_tmp):
    line = console()
    dead = session(line)
    with ThreadPoolExecutor() as pool:
        stuck = pool.submit(dead.run, ["sh", "-c", "touch started; exec sleep 600"], 600)
        wait_until(lambda: list(board_tmp.glob("*/started")))
        dead.cancelled.set()
        assert isinstance(stuck.exception(), KeyboardInterrupt)
    dead.transport.close()  # without a word to the board
    assert session(line).run(["echo", "again"], 10).stdout == b"again\n"
    assert not list(board_tmp.glob("*/started"))


def test_a_board_that_falls_silent_is_lost(console, session, short_timeout):
    line = console()
    board = session(line)
    line.unplug()
    with pytest.raises(BoardLostError, match="no valid answer"):
        board.run(["true"], 600)


@pytest.mark.parametrize("moment", ["idle", "running", "closing"])
def test_nothing_is_typed_at_a_board_that_has_rebooted(
    console, session, board_tmp, monkeypatch, moment
):
    line = console()
    board = session(line)
    monkeypatch.setattr(rpc, "TIMEOUT", 4)
    with ThreadPoolExecutor() as pool:
        if moment == "running":
            work = pool.submit(board.run, ["sh", "-c", "touch started; exec sleep 20"], 60)
            wait_until(lambda: list(board_tmp.glob("*/started")))
        time.sleep(2.2)  # for beats to pile up, which must not count as signs of life
        typed = line.reboot()
        if moment == "idle":
            work = pool.submit(board.run, ["true"], 60)
        if moment != "closing":
            assert "rebooted" in str(work.exception())
    board.close()
    time.sleep(0.2)
    assert typed == b""


def test_the_next_job_leaves_a_rebooted_board_alone(console, monkeypatch):
    line = console()
    endpoint = Endpoint("uart", line.port)
    with closing(uart.connect(endpoint)):
        time.sleep(0.6)
        typed = line.reboot()
    with pytest.raises(BoardLostError, match="left alone"):
        uart.connect(endpoint)
    assert typed == b""


def test_a_line_that_is_slower_than_its_baud_rate_is_waited_for(console, session, monkeypatch):
    line = console()
    board = session(line)
    board.upload(DATA[:1], "data")
    monkeypatch.setattr(rpc, "TIMEOUT", 3)
    line.rate = 2500
    board.upload(DATA[:12_000], "data")
    assert board.download("data") == DATA[:12_000]


@pytest.mark.system
@pytest.mark.parametrize(("protocol", "scheme"), [("rfc2217", "rfc2217"), ("raw", "socket")])
def test_a_console_behind_a_terminal_server(stack, console, protocol, scheme):
    needs.linux()
    port = stack.enter_context(labs.serial_server(console().port, protocol))
    with closing(uart.connect(Endpoint("uart", f"{scheme}://127.0.0.1:{port}"))) as connection:
        connection.shell.upload(DATA, "data")
        assert connection.shell.download("data") == DATA


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("stty -echo; exec sleep 60", r"no shell answered .* bytes seen"),
        ("trap '' INT; while :; do printf '\\376x'; sleep 0.1; done", r"bytes seen.*\\xfex"),
        ("trap '' INT; while read a; do printf 'pi login: '; done", "asks for a login"),
    ],
    ids=["silence", "wrong-baud", "login"],
)
def test_a_console_without_a_shell_ends_the_run(
    bench, toy_tree, console, short_timeout, script, message
):
    write_scheme(toy_tree, "toy")
    line = console(command=("sh", "-c", script))
    outcome = bench("-u", line.port, "--baud", 57600)
    assert outcome.status == 1 and outcome.stdout == ""
    assert re.search(f"pqv8: {line.port} at 57600 baud: .*{message}", outcome.stderr)


def test_a_missing_port_is_named(bench, toy_tree, tmp_path):
    write_scheme(toy_tree, "toy")
    outcome = bench("-u", tmp_path / "ttyUSB9")
    assert outcome.status == 1 and "ttyUSB9 at 115200 baud: No such file" in outcome.stderr


def test_two_runs_take_turns_on_a_board(console, session):
    first, notes = session(console()), []
    second = session(console(), notes.append)
    first.hold()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(second.run, ["echo", "mine"], 10)
        wait_until(lambda: notes)
        assert "Waiting for another run" in notes[0] and not waiting.done()
        first.close()
        assert waiting.result().stdout == b"mine\n"


def test_a_local_run_waits_for_a_remote_one_until_that_is_killed(console, session):
    board, notes = session(console()), []
    board.hold()
    shell = int(board.ask("echo $$"))
    cancelled = threading.Event()
    threading.Timer(0.5, os.kill, (shell, signal.SIGKILL)).start()
    deadline = threading.Timer(30, cancelled.set)
    deadline.start()
    with lock_this_machine(Endpoint("local", cancelled=cancelled, note=notes.append)):
        deadline.cancel()
        assert notes == ["Waiting for another run to finish on this machine"]


@pytest.mark.system
@needs.on_linux
def test_the_commands_work_over_a_console(cli, bench, toy_tree, runs, console):
    write_scheme(toy_tree, "toy")
    port = console().port
    outcome = bench("-u", port, "-i", 3, "--counter", "clock", "--nohashing")
    assert outcome.status == 0, outcome.stderr
    [run] = map(store.load, runs.iterdir())
    assert (run.machine.connection, run.machine.host, run.counter.name) == ("uart", port, "clock")
    assert len(run.results[0].speed["sign"]) == 3
    for verb in ("test", "testvectors"):
        outcome = cli(verb, "--schemes-from", toy_tree, "-p", "native", "--uart", port)
        assert outcome.status == 0 and "on native (uart)" in outcome.stdout, outcome.stderr
    outcome = bench("-u", port, "-p", "apple-m1")
    assert outcome.status == 1 and f"{port} is not apple-m1" in outcome.stderr
