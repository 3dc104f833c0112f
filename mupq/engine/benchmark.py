"""Benchmarks a job: builds, chooses the counter, measures each implementation, stores the run."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from mupq import store, tools
from mupq.build import HASHING, KERNELS, MEMORY, PLAIN, Built, Program, with_own_symmetric
from mupq.build.records import file_digest, text_digest
from mupq.build.symmetric_use import with_symmetric_use
from mupq.connect import Connection
from mupq.counters import COUNTERS
from mupq.discover import Implementation
from mupq.engine import kernels, resume, testing
from mupq.engine.job import Job
from mupq.engine.provenance import empty_run
from mupq.engine.scheduling import Progress, counted, work_through
from mupq.engine.session import Session, open_session
from mupq.engine.spreading import Admit, Work
from mupq.errors import BoardLostError, MupqError, ProgramError
from mupq.run import Harness, measure
from mupq.run.counter_choice import choose_counter
from mupq.run.estimates import described
from mupq.run.kernels import measure as measure_kernels
from mupq.store import Failure, Result, Run

_REBUILT = "another command rebuilt or removed its program before the measurement was over"

# An implementation's outcome, and a remark for each of its figures that was withheld.
_Measured = tuple[Result | Failure, list[str]]


@dataclass(frozen=True)
class Benchmark:
    run: Run
    path: Path | None  # where it is stored, if the job has a directory for that
    # What ended it early: Ctrl-C, a lost board, or a run file that could not be written.
    stopped: KeyboardInterrupt | MupqError | None = None


def bench(job: Job, progress: Progress | None = None) -> Benchmark:
    """Measure the job's implementations. Raises only if there is nothing to show."""
    job = kernels.for_kernels(job) if job.kernels else job
    with open_session(job, progress) as session:
        outcomes = session.build(_linked_as(job))
        programs = [built for built in outcomes if not built.error]
        if not programs:
            raise MupqError("nothing was built, so there is nothing to measure")
        digests = {file: file_digest(file) for each in programs for file in each.programs.values()}

        connection, note = session.connection, session.progress.note
        starter = _any_that_starts(session, programs)
        chosen, machine = choose_counter(Harness(connection, starter), job.counter, job.cpu)
        counter = replace(chosen, model=described(session.core) if session.core else None)
        rejected = (f"\n  not {each.counter}: {each.reason}" for each in counter.rejected)
        note(f"Counter: {counter.name}, in {counter.unit}{''.join(rejected)}")
        run, settings = empty_run(session, outcomes, counter, machine), job.settings
        if (row := COUNTERS[counter.name]).plugin:
            budget = (settings.budget or row.budget) / connection.slowdown(row.plugin)
            settings = replace(settings, budget=budget)
        unseen = ""  # why a scheme's own hashing would go unnoticed
        try:
            programs = with_own_symmetric(session.configuration, programs)
            programs = with_symmetric_use(session.configuration, programs)
        except (tools.MissingToolError, tools.ToolError) as error:
            unseen = f"the objects' symbols cannot be read: {tools.headline(str(error))}"
        if settings.size:
            try:
                session.configuration.toolchain.binutil("size")
            except tools.MissingToolError as error:
                settings = replace(settings, size=False)
                run = replace(run, warnings=(*run.warnings, f"No code size: {error}."))

        doubts = {} if job.kernels else testing.compare_with_others(session, programs)
        verdicts = kernels.verdicts(session, programs) if job.kernels else {}

        def admit(spare: Connection) -> None:
            session.admit(spare)
            its, where = choose_counter(Harness(spare, starter), job.counter, job.cpu)
            if (its, replace(where, host=machine.host)) != (chosen, machine):
                raise MupqError(f"{spare.host} has another counter or core than {machine.host}")

        def work(connection: Connection, built: Built) -> _Measured:
            each, withheld = built.implementation, []
            if (doubt := doubts.get(each.label)) and doubt.outcome == "fail":
                return Failure(each.scheme.name, each.name, "check", doubt.summary), []
            if doubt:
                subject = each.scheme.kind.compared_subject
                withheld.append(f"{subject} is unconfirmed: {doubt.summary}")

            def withhold(figure: str, reason: str) -> None:
                withheld.append(f"No {figure}: {' '.join(reason.split()).rstrip('.')}")

            c = session.configuration
            if not (verdict := verdicts.get(each.label)):
                outcome = measure(connection, built, c, counter, settings, withhold)
            elif verdict.error:
                return Failure(each.scheme.name, each.name, "check", verdict.error), []
            else:
                outcome = measure_kernels(connection, built, c, counter, settings, verdict.checks)
                withheld += verdict.remarks
            if connection is not session.connection:
                withheld += (warning.rstrip(".") for warning in connection.warnings)
            if isinstance(outcome, Result):
                outcome = replace(
                    outcome,
                    origin=built.origin,
                    toolchain=built.compiler,
                    libraries=built.linked.names,
                    place=connection.place,
                )
                if unseen and outcome.hashing:
                    outcome = replace(outcome, hashing={})
                    withhold("hashing share", unseen)
            # An edit and another command's build would replace them.
            if any(file_digest(file) != digests[file] for file in built.programs.values()):
                outcome = Failure(outcome.scheme, outcome.implementation, "build", _REBUILT)
            return outcome, withheld

        alone = nullcontext() if row.deterministic else connection.exclusive()
        with alone, _begun(session, run) as begun:
            threads = connection.slots if row.deterministic else 1
            return _measure_missing(session, begun, programs, work, threads, admit)


def _linked_as(job: Job) -> list[Program]:
    return [
        *([KERNELS] if job.kernels else []),
        PLAIN,
        *([HASHING] if job.settings.hashing else []),
        *([MEMORY] if job.settings.stack else []),
    ]


@contextmanager
def _begun(session: Session, run: Run) -> Iterator[Benchmark]:
    """Store the run, or the one that it resumes, so that an unwritable place shows at once.

    No other command writes to that run until this one is done with it.
    """
    directory, progress = session.job.results, session.progress
    if directory is None:
        yield Benchmark(run, None)
        return
    path, board, waited = store.new_path(directory, run), run.conditions[resume.BOARD], False

    def wait() -> None:
        nonlocal waited
        if not waited:
            progress.note(f"Waiting for another command to finish its run of {board}")
        waited = True
        if progress.cancelled.wait(0.2):
            raise KeyboardInterrupt

    with ExitStack() as claims:
        found = None
        if session.job.resume:
            # Taking turns, two commands that find no run do not each start one.
            claims.enter_context(store.claimed(directory / text_digest(board), wait))
            held = set()
            # Whoever had the run may have added to it, or removed it for being empty.
            while (found := resume.latest(directory, board)) and found[0] not in held:
                claims.enter_context(store.claimed(found[0], wait))
                held.add(found[0])
            if not found:
                progress.note(f"{directory} has no run of {board} to resume; starting one")
        if found:
            path, run = found[0], _resumed(session, *found, run)
        else:
            claims.enter_context(store.claimed(path, wait))
        store.save(run, path)
        yield Benchmark(run, path)


def _resumed(session: Session, path: Path, old: Run, new: Run) -> Run:
    resume.require_same_conditions(path, old, new)
    left_out = resume.left_out(old, new)
    others = session.build_others(left_out, _linked_as(session.job)) if left_out else []
    run = resume.continued(path, old, new, others)
    _missing(session, run, session.implementations)  # which may refuse, before the file changes
    session.progress.note(f"Resuming {path}: {len(run.results)} measured already")
    return run


def _missing(session: Session, run: Run, chosen: Sequence[Implementation]) -> set[str]:
    return resume.missing(run, chosen, None if session.may_spread else session.connection.place)


def _measure_missing(
    session: Session,
    begun: Benchmark,
    programs: Sequence[Built],
    work: Work[_Measured],
    threads: int,
    admit: Admit,
) -> Benchmark:
    """Measure what the run lacks, and store it after each implementation."""
    run, path = begun.run, begun.path
    order = {each.label: index for index, each in enumerate(session.implementations)}
    connection, spreads = session.connection, session.may_spread
    labels = _missing(session, run, [built.implementation for built in programs])
    missing = [built for built in programs if built.implementation.label in labels]
    warnings = dict.fromkeys(run.warnings)
    lacking: dict[str, dict[str, None]] = {}  # implementations by remark, so that each is made once

    def save(new: Run) -> None:
        nonlocal run
        places = ", ".join(sorted({each.place for each in new.results} - {""}))
        run = replace(new, machine=replace(new.machine, host=places or new.machine.host))
        if path:
            store.save(run, path)

    def keep(done: _Measured) -> str:
        outcome, withheld = done
        results = [each for each in run.results if each.label != outcome.label]
        failures = tuple(each for each in run.failures if each.label != outcome.label)
        for names in lacking.values():
            names.pop(outcome.label, None)
        if isinstance(outcome, Failure):
            save(replace(run, results=tuple(results), failures=(*failures, outcome)))
            return f"FAILED ({outcome.stage}): {outcome.message}"
        results = sorted((*results, outcome), key=lambda result: order.get(result.label, -1))
        warnings.update(dict.fromkeys(_disagreement(outcome.scheme, results)))
        warnings.update(dict.fromkeys(outcome.warnings))
        for remark in withheld:
            lacking.setdefault(remark, {})[outcome.label] = None
        gaps = (f"{remark} ({', '.join(names)})." for remark, names in lacking.items() if names)
        save(replace(run, results=tuple(results), failures=failures, warnings=(*warnings, *gaps)))
        samples = max(map(len, (outcome.speed or outcome.instructions).values()), default=0)
        return counted(samples, "sample") if samples else "done"

    try:
        helps = admit if spreads else None
        work_through("Measuring", session.progress, connection, missing, work, keep, threads, helps)
        save(replace(run, complete=resume.is_whole(run)))
    except store.RunFileError as error:
        return Benchmark(run, path, error)
    except (KeyboardInterrupt, BoardLostError) as stop:
        if run.results or run.failures:
            save(run)
            return Benchmark(run, path, stop)
        if path:
            path.unlink()
        raise
    return Benchmark(run, path)


def _any_that_starts(session: Session, programs: Sequence[Built]) -> Path:
    """Find a program that starts, so that a broken one is not taken for a broken counter."""
    errors = []
    for built in programs:
        try:
            Harness(session.connection, built.program).sizes()
            return built.program
        except ProgramError as error:
            errors.append(f"{built.implementation.label}: {error}")
    raise MupqError(f"no program starts. {errors[0]}")


def _disagreement(scheme: str, results: Sequence[Result]) -> list[str]:
    """Warn if the KATs differ: a round trip passes code that leaves work out on both sides."""
    if len({each.first_answer for each in results if each.scheme == scheme} - {""}) < 2:
        return []
    return [
        f"The implementations of {scheme} give different bytes, so a speed-up between them "
        f"may compare different work. See which with: pqv8 test {scheme}"
    ]
