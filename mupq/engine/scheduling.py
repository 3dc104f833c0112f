"""Works through the implementations of a job, or through several jobs, and tells of progress."""

import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager
from typing import TypeVar

from mupq.build import Built
from mupq.build.executor import OnStep
from mupq.connect import Connection
from mupq.engine.job import Job
from mupq.engine.spreading import Admit, Spread, Work

T = TypeVar("T")


class Progress:
    """Hears how one job is getting on, and can cancel it. This class shows nothing."""

    def __init__(self) -> None:
        self.cancelled = threading.Event()  # once set, running programs raise KeyboardInterrupt

    def note(self, text: str) -> None:
        """Tell the user something. Any thread may call it."""

    @contextmanager
    def bar(self, title: str) -> Iterator[OnStep]:
        """Give a function to call with the steps done and the steps in all."""
        yield lambda done, total: None


def work_through(
    title: str,
    progress: Progress,
    connection: Connection,
    programs: Sequence[Built],
    work: Work[T],
    keep: Callable[[T], str],
    threads: int,
    admit: Admit | None = None,
) -> None:
    """Run `work` on threads, and hand each outcome to `keep`, which returns a progress message.

    With `admit` the connection's spares help, and an outcome may come again, to replace the first.
    Ctrl-C stops the programs that are running, and is passed on.
    """
    progress.note(f"{title} {counted(len(programs), 'implementation')}")
    if admit:
        outcomes = Spread(connection, programs, work, admit).outcomes()
    else:
        outcomes = _side_by_side(connection, programs, work, threads)
    done: set[str] = set()
    with progress.bar(title) as advance, closing(outcomes):
        advance(0, len(programs))
        for built, outcome in outcomes:
            if progress.cancelled.is_set():  # a tool that was ended may have spoilt the outcome
                raise KeyboardInterrupt
            done.add(label := built.implementation.label)
            progress.note(f"[{len(done)}/{len(programs)}] {label}: {keep(outcome)}")
            advance(len(done), len(programs))


def _side_by_side(
    connection: Connection, programs: Sequence[Built], work: Work[T], threads: int
) -> Generator[tuple[Built, T], None, None]:
    with ThreadPoolExecutor(threads) as pool:
        try:
            futures = {pool.submit(work, connection, built): built for built in programs}
            for future in as_completed(futures):
                yield futures[future], future.result()
        except BaseException:
            connection.endpoint.cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise


P = TypeVar("P", bound=Progress)


def run_jobs(
    jobs: Sequence[Job], work: Callable[[Job, P], T], progress_of: Callable[[Job], P]
) -> list[T]:
    """Run the jobs, in turn on each machine, and return what `work` gives for each.

    Other machines work side by side. This one comes last, since building disturbs its timing.
    """
    progress = [progress_of(job) for job in jobs]
    outcomes: dict[int, T] = {}

    def run_in_turn(address: str) -> None:
        for index, job in enumerate(jobs):
            if job.address == address and not progress[index].cancelled.is_set():
                outcomes[index] = work(job, progress[index])

    for job in jobs:
        if sum(each.address == job.address for each in jobs) > 1:
            job.memory.shared.add(job.address)
    remote = {job.address for job in jobs} - {""}
    with ThreadPoolExecutor(len(jobs)) as pool:
        try:
            for addresses in (remote, [""]):
                list(pool.map(run_in_turn, addresses))
        except BaseException:
            for each in progress:
                each.cancelled.set()
            raise
    return [outcomes[index] for index in range(len(jobs))]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
