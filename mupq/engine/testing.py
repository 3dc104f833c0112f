"""Tests a job: builds, runs each implementation's checks, and compares their outputs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from mupq.build import Built
from mupq.discover import Implementation
from mupq.engine.job import Job
from mupq.engine.scheduling import Progress, work_through
from mupq.engine.session import open_session
from mupq.errors import BoardLostError
from mupq.run import CheckResult, Harness, Tested, checks
from mupq.store import Machine, Skipped


@dataclass(frozen=True)
class Report:
    """The check results of a job, in the order of its implementations."""

    machine: Machine
    tested: tuple[Tested, ...]
    skipped: tuple[Skipped, ...]
    untested: int  # how many were still to come when it was stopped
    stopped: KeyboardInterrupt | BoardLostError | None


def test(job: Job, progress: Progress | None = None) -> Report:
    """Run the functional, negative and known-answer tests."""
    suite = partial(checks.run_tests, records=job.records, budget=job.test_budget)
    return _run_suite(job, progress, suite)


def test_vectors(job: Job, progress: Progress | None = None) -> Report:
    """Check mupq's test vectors."""
    return _run_suite(job, progress, checks.run_test_vectors)


def _run_suite(
    job: Job, progress: Progress | None, suite: Callable[[Harness, Implementation], Tested]
) -> Report:
    with open_session(job, progress) as session:
        outcomes, connection = session.build(), session.connection
        done = {
            built.implementation.label: Tested(
                built.implementation, (CheckResult("build", "fail", built.error),)
            )
            for built in outcomes
            if built.error
        }

        def work(built: Built) -> Tested:
            return suite(Harness(connection, built.program, job.sanitize), built.implementation)

        def keep(tested: Tested) -> str:
            done[tested.implementation.label] = tested
            first = next((each for each in tested.results if each.outcome == "fail"), None)
            return f"FAILED ({first.check}): {first.summary.splitlines()[0]}" if first else "done"

        stopped = None
        try:
            programs = [built for built in outcomes if not built.error]
            work_through("Testing", session.progress, programs, work, keep, connection.slots)
        except (KeyboardInterrupt, BoardLostError) as stop:
            stopped = stop
        in_order = [done[each.label] for each in session.implementations if each.label in done]
        untested = len(session.implementations) - len(in_order)
        tested = tuple(checks.compare_outputs(in_order))
        return Report(connection.machine, tested, session.skipped, untested, stopped)
