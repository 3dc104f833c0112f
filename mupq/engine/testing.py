"""Tests a job: builds, runs each implementation's checks, and compares their outputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from mupq.build import Built, build, skip_reason
from mupq.connect import Connection
from mupq.discover import Implementation
from mupq.engine.job import Job
from mupq.engine.scheduling import Progress, work_through
from mupq.engine.session import Session, open_session
from mupq.errors import BoardLostError
from mupq.run import CheckResult, Harness, Tested, checks
from mupq.store import Machine, Skipped

_Suite = Callable[[Harness, Implementation], Tested]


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


def compare_with_others(session: Session, programs: Sequence[Built]) -> dict[str, CheckResult]:
    """Compare what only another implementation can fault. Return what did not pass, by label."""
    programs = [each for each in programs if each.implementation.compared_checks]
    programs = [*_witnesses(session, programs, bases=False), *programs]
    done: dict[str, Tested] = {}
    if programs:
        _test_each("Checking", session, programs, checks.run_compared, done)
    in_order = [done[built.implementation.label] for built in programs]
    compared = checks.compare_outputs(in_order, by_answer=True)
    last = {each.implementation.label: each.results[-1] for each in compared}
    return {label: result for label, result in last.items() if result.outcome != "pass"}


def _witnesses(session: Session, chosen: Sequence[Built], bases: bool) -> list[Built]:
    """Build what was not chosen, but is needed to compare with.

    That is the baseline where there are outputs that no stored digest covers, and otherwise,
    with `bases`, what a variant extends. With `bases`, every check would run on the baseline too,
    so it is not built for the outputs of prepared keys alone.
    """
    c, implementations = session.configuration, [built.implementation for built in chosen]
    compared = {
        each.scheme.name
        for each in implementations
        if (each.scheme.kind if bases else each).compared_checks
    }
    found = [each for each in session.job.catalog.baselines if each.scheme.name in compared]
    if bases:
        found += [e.base for e in implementations if e.base and e.scheme.name not in compared]
    known = {each.label for each in session.implementations}
    unchosen = {each.label: each for each in found if each.label not in known}
    wanted = [each for each in unchosen.values() if not skip_reason(each, c.board)]
    outcomes = build(c, wanted) if wanted else []
    for built in outcomes:
        use = "does not build, so it cannot serve" if built.error else "runs too,"
        session.progress.note(f"{built.implementation.label} {use} for comparison")
    return [built for built in outcomes if not built.error]


def _test_each(
    title: str,
    session: Session,
    programs: Sequence[Built],
    suite: _Suite,
    done: dict[str, Tested],
    spreads: bool = False,
) -> None:
    """Run the suite on each program, and put what comes of it into `done`, by label."""
    first, toolchain = session.connection, session.configuration.toolchain

    def work(connection: Connection, built: Built) -> Tested:
        harness = Harness(connection, built.program, session.job.sanitize, toolchain)
        return suite(harness, built.implementation)

    def keep(tested: Tested) -> str:
        done[tested.implementation.label] = tested
        bad = next((each for each in tested.results if each.outcome == "fail"), None)
        return f"FAILED ({bad.check}): {bad.summary.splitlines()[0]}" if bad else "done"

    admit = session.admit if spreads else None
    work_through(title, session.progress, first, programs, work, keep, first.slots, admit)


def _run_suite(job: Job, progress: Progress | None, suite: _Suite) -> Report:
    with open_session(job, progress) as session:
        outcomes, connection = session.build(), session.connection
        done = {
            built.implementation.label: Tested(
                built.implementation, (CheckResult("build", "fail", built.error),)
            )
            for built in outcomes
            if built.error
        }
        programs = [built for built in outcomes if not built.error]
        witnesses, stopped = _witnesses(session, programs, bases=True), None
        try:
            _test_each("Testing", session, [*witnesses, *programs], suite, done, session.may_spread)
        except (KeyboardInterrupt, BoardLostError) as stop:
            stopped = stop
        unchosen = [
            done[label] for each in witnesses if (label := each.implementation.label) in done
        ]
        in_order = [done[each.label] for each in session.implementations if each.label in done]
        untested = len(session.implementations) - len(in_order)
        tested = tuple(checks.compare_outputs([*unchosen, *in_order])[len(unchosen) :])
        return Report(connection.machine, tested, session.skipped, untested, stopped)
