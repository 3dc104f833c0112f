import os
import threading

import pytest

from mupq.connect.connection import KEPT_STDERR_BYTES, execute
from mupq.errors import HangError, ProgramError


def shell(script, timeout=60, cancelled=None):
    return execute(["sh", "-c", script], timeout, cancelled or threading.Event())


def test_status_and_both_streams_come_back():
    output = shell("echo out; echo err >&2; exit 3")
    assert (output.status, output.stdout, output.stderr) == (3, b"out\n", "err")


def test_a_program_that_keeps_talking_may_outlast_the_deadline():
    assert shell("for i in 1 2 3 4 5 6 7 8; do echo; sleep 0.3; done", timeout=2).status == 0


@pytest.mark.parametrize("tail", ["exec sleep 600", "exec sleep 600 >&- 2>&-", "exec yes >&2"])
def test_a_silent_program_is_stopped(tmp_path, tail):
    with pytest.raises(HangError):
        shell(f"echo $$ > '{tmp_path}/pid'; {tail}", timeout=1)
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_endless_output_is_refused():
    with pytest.raises(ProgramError, match="printed more than"):
        shell("exec yes")


def test_only_the_end_of_stderr_is_kept():
    stderr = shell("yes | head -n 50000 >&2; echo last >&2").stderr
    assert stderr.endswith("last") and len(stderr) <= KEPT_STDERR_BYTES


def test_cancelling_stops_the_program():
    cancelled = threading.Event()
    cancelled.set()
    with pytest.raises(KeyboardInterrupt):
        shell("exec sleep 600", cancelled=cancelled)


def test_a_missing_program_is_named(tmp_path):
    with pytest.raises(ProgramError, match=r"cannot start .*absent"):
        execute([str(tmp_path / "absent")], 1, threading.Event())
