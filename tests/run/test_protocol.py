import contextlib
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mupq.kinds import SIGN
from mupq.run import Harness, ProgramError, Rounds
from mupq.run.process import Output

HEAD = "pqv8-harness 1\nunit cycles\n"
ROUND = "sample keypair 1\nsample sign 2\nsample verify 3\n"


def speed(stdout, status=0):
    data = stdout if isinstance(stdout, bytes) else stdout.encode()
    connection = SimpleNamespace(run=lambda *_: Output(status, data, ""))
    return (
        Harness(connection, Path("program"), SIGN).speed("perf_event", Rounds(1, 59, 0, 2)).samples
    )


def test_samples_are_grouped_by_operation():
    text = f"{HEAD}tick\n{ROUND}{ROUND.replace('2', '20')}ok\n"
    assert speed(text) == {"keypair": (1, 1), "sign": (2, 20), "verify": (3, 3)}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "before its work was done"),
        (f"{HEAD}{ROUND}{ROUND}", "before its work was done"),
        (f"{HEAD}{ROUND}{ROUND}ok\nmore", "before its work was done"),
        ("ok\n", "began with"),
        (f"pqv8-harness 2\n{ROUND}{ROUND}ok\n", "began with"),
        (f"{HEAD}{ROUND}ok\n", "2 whole rounds"),
        (f"{HEAD}{ROUND * 3}ok\n", "2 whole rounds"),
        (f"{HEAD}{ROUND}{ROUND.replace('sign', 'verify')}ok\n", "2 whole rounds"),
        (f"{HEAD}{ROUND}{ROUND.replace('2', '-2')}ok\n", "unexpected line"),
        (f"{HEAD}{ROUND}{ROUND.replace('2', '2 3')}ok\n", "unexpected line"),
        (f"{HEAD}{ROUND}{ROUND.replace('2', '9' * 30)}ok\n", "unexpected line"),
        (f"{HEAD}{ROUND}size signature 3\n{ROUND}ok\n", "unexpected line"),
        (f"{HEAD}{ROUND}fail sign returned 5\n", "^sign returned 5$"),
    ],
)
def test_anything_else_is_an_error(text, words):
    with pytest.raises(ProgramError, match=words):
        speed(text)


def test_a_crash_after_the_last_line_still_counts():
    with pytest.raises(ProgramError, match="SIGABRT"):
        speed(f"{HEAD}{ROUND}{ROUND}ok\n", -signal.SIGABRT)


@given(st.binary(min_size=1, max_size=20), st.integers(0, 130))
def test_noise_gives_an_error_or_whole_rounds(noise, place):
    text = f"{HEAD}{ROUND}{ROUND}ok\n".encode()
    with contextlib.suppress(ProgramError):
        samples = speed(text[:place] + noise + text[place:])
        assert [len(each) for each in samples.values()] == [2, 2, 2]
