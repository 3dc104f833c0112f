"""The engine: a frozen job goes in, and a run or check results come out.

It prints no table. What a user should hear meanwhile goes to a Progress.
"""

from mupq.engine import sweep
from mupq.engine.benchmark import Benchmark, bench
from mupq.engine.job import Job, read_boards_file
from mupq.engine.scheduling import Progress, run_jobs
from mupq.engine.session import Session, open_session
from mupq.engine.testing import Report, test, test_vectors

__all__ = [
    "Benchmark",
    "Job",
    "Progress",
    "Report",
    "Session",
    "bench",
    "open_session",
    "read_boards_file",
    "run_jobs",
    "sweep",
    "test",
    "test_vectors",
]
