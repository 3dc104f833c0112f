"""The run stage: harness programs run over a connection, and yield verdicts and samples."""

from mupq.run.checks import run_test_vectors, run_tests
from mupq.run.connections import Connection, connect
from mupq.run.errors import BoardLostError, HangError, ProgramError
from mupq.run.harness import Harness, Rounds
from mupq.run.measuring import Settings, measure
from mupq.run.verdicts import Tested, Verdict, compare_outputs

__all__ = [
    "BoardLostError",
    "Connection",
    "HangError",
    "Harness",
    "ProgramError",
    "Rounds",
    "Settings",
    "Tested",
    "Verdict",
    "compare_outputs",
    "connect",
    "measure",
    "run_test_vectors",
    "run_tests",
]
