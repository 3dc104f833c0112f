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
from mupq.counters import COUNTERS, CounterType
from mupq.discover import Implementation
from mupq.engine import kernels, resume, testing
from mupq.engine.job import Job
from mupq.engine.provenance import empty_run
from mupq.engine.scheduling import Progress, counted, work_through
from mupq.engine.session import Session, open_session
from mupq.errors import BoardLostError, MupqError, ProgramError
from mupq.run import Harness, Settings, measure
from mupq.run.counter_choice import choose_counter
from mupq.run.estimates import described
from mupq.run.kernels import measure as measure_kernels
from mupq.store import Counter, Failure, Machine, Result, Run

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
        measurer = _Measurer(session, session.build(_linked_as(job)))
        alone = nullcontext() if measurer.is_deterministic else session.connection.exclusive()
        with alone, _begun(session, measurer.empty_run) as begun:
            return _measure_missing(session, begun, measurer)


class _Measurer:
    """Measures one implementation at a time, with the counter and settings that all share."""

    def __init__(self, session: Session, outcomes: Sequence[Built]) -> None:
        """Choose the counter, and run the checks that compare one implementation with another."""
        job, self._session = session.job, session
        self.programs: Sequence[Built] = [built for built in outcomes if not built.error]
        if not self.programs:
            raise MupqError("nothing was built, so there is nothing to measure")
        files = (file for each in self.programs for file in each.programs.values())
        self._digests = {file: file_digest(file) for file in files}

        self._starter = _any_that_starts(session, self.programs)
        self._chosen, self._machine = self._counter_of(session.connection)
        model = described(session.core) if session.core else None
        self._counter = counter = replace(self._chosen, model=model)
        rejected = (f"\n  not {each.counter}: {each.reason}" for each in counter.rejected)
        session.progress.note(f"Counter: {counter.name}, in {counter.unit}{''.join(rejected)}")
        self.is_deterministic = COUNTERS[counter.name].deterministic
        run = empty_run(session, outcomes, counter, self._machine)
        self._settings, warnings = _feasible_settings(session, COUNTERS[counter.name])
        self.empty_run = replace(run, warnings=(*run.warnings, *warnings))

        self._unseen = ""  # why a scheme's own hashing would go unnoticed
        try:
            self.programs = with_own_symmetric(session.configuration, self.programs)
            self.programs = with_symmetric_use(session.configuration, self.programs)
        except (tools.MissingToolError, tools.ToolError) as error:
            self._unseen = f"the objects' symbols cannot be read: {tools.headline(str(error))}"
        self._doubts = {} if job.kernels else testing.compare_with_others(session, self.programs)
        self._verdicts = kernels.verdicts(session, self.programs) if job.kernels else {}

    def admit(self, spare: Connection) -> None:
        """Prepare a further machine, or raise if it would not measure as the first does."""
        self._session.admit(spare)
        counter, machine = self._counter_of(spare)
        host = self._machine.host
        if (counter, replace(machine, host=host)) != (self._chosen, self._machine):
            raise MupqError(f"{spare.host} has another counter or core than {host}")

    def work(self, connection: Connection, built: Built) -> _Measured:
        """Measure an implementation there, unless a comparison has faulted it."""
        each, withheld = built.implementation, []
        doubt, verdict = self._doubts.get(each.label), self._verdicts.get(each.label)
        if doubt and doubt.outcome == "fail":
            return Failure(each.scheme.name, each.name, "check", doubt.summary), []
        if verdict and verdict.error:
            return Failure(each.scheme.name, each.name, "check", verdict.error), []
        if doubt:
            withheld.append(f"{each.scheme.kind.compared_subject} is unconfirmed: {doubt.summary}")

        def withhold(figure: str, reason: str) -> None:
            withheld.append(f"No {figure}: {' '.join(reason.split()).rstrip('.')}")

        c, counter, settings = self._session.configuration, self._counter, self._settings
        if verdict:
            outcome = measure_kernels(connection, built, c, counter, settings, verdict.checks)
            withheld += verdict.remarks
        else:
            outcome = measure(connection, built, c, counter, settings, withhold)
        if connection is not self._session.connection:
            withheld += (warning.rstrip(".") for warning in connection.warnings)
        if isinstance(outcome, Result):
            outcome = replace(
                outcome,
                origin=built.origin,
                toolchain=built.compiler,
                libraries=built.linked.names,
                place=connection.place,
            )
            if self._unseen and outcome.hashing:
                outcome = replace(outcome, hashing={})
                withhold("hashing share", self._unseen)
        # An edit and another command's build would replace them.
        if any(file_digest(file) != self._digests[file] for file in built.programs.values()):
            outcome = Failure(outcome.scheme, outcome.implementation, "build", _REBUILT)
        return outcome, withheld

    def _counter_of(self, connection: Connection) -> tuple[Counter, Machine]:
        job = self._session.job
        return choose_counter(Harness(connection, self._starter), job.counter, job.cpu)


def _feasible_settings(session: Session, counter: CounterType) -> tuple[Settings, list[str]]:
    """Fit the job's settings to the counter and the tools. Also return a warning of each loss."""
    settings = session.job.settings
    if counter.plugin:
        budget = (settings.budget or counter.budget) / session.connection.slowdown(counter.plugin)
        settings = replace(settings, budget=budget)
    if settings.size:
        try:
            session.configuration.toolchain.binutil("size")
        except tools.MissingToolError as error:
            return replace(settings, size=False), [f"No code size: {error}."]
    return settings, []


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


def _measure_missing(session: Session, begun: Benchmark, measurer: _Measurer) -> Benchmark:
    """Measure what the run lacks, and store it after each implementation."""
    run, path = begun.run, begun.path
    order = {each.label: index for index, each in enumerate(session.implementations)}
    connection, programs, work = session.connection, measurer.programs, measurer.work
    threads = connection.slots if measurer.is_deterministic else 1
    admit = measurer.admit if session.may_spread else None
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
        work_through("Measuring", session.progress, connection, missing, work, keep, threads, admit)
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
