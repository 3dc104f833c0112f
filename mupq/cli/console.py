"""What a command tells the user on stderr, and how it runs its job once or several times."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mupq.build.executor import OnStep
from mupq.engine import Job, Progress, run_jobs
from mupq.errors import EXIT_FAILED, EXIT_INTERRUPTED, EXIT_OK, MupqError

_PRINTING = threading.Lock()


class Console(Progress):
    """Shows a job's progress. Among several jobs, each line begins with the job's name."""

    def __init__(self, name: str = "") -> None:
        super().__init__()
        self.name = name

    def note(self, text: str) -> None:
        prefix = f"{self.name}: " if self.name else ""
        print("".join(f"{prefix}{line}\n" for line in text.split("\n")), end="", file=sys.stderr)
        sys.stderr.flush()

    @contextmanager
    def bar(self, title: str) -> Iterator[OnStep]:
        if self.name or not sys.stderr.isatty():
            yield lambda done, total: None
            return
        from rich import console, progress  # slow to import

        columns = (
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
        )
        stderr = console.Console(stderr=True)
        with progress.Progress(title, *columns, console=stderr, transient=True) as bar:
            task = bar.add_task(title, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)

    @contextmanager
    def printing(self) -> Iterator[None]:
        """Keep one job's tables on stdout in one piece, under its name."""
        with _PRINTING:
            if self.name:
                print(f"# {self.name}\n")
            yield
            print(end="\n" if self.name else "", flush=True)


def note(text: str) -> None:
    Console().note(text)


def shortened(path: Path) -> Path:
    """Return the path as the user would type it in the current directory."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def run_each(
    jobs: Sequence[Job],
    command: Callable[[Job, Console], int],
    finish: Callable[[], None] = lambda: None,
) -> int:
    """Run a command on each job, and return the worst exit status. No job stops another.

    Among several jobs or named ones, `finish` is called when all have ended, even by Ctrl-C.
    """
    if len(jobs) == 1 and not jobs[0].name:
        return command(jobs[0], Console())

    def attend(job: Job, console: Console) -> int:
        try:
            return command(job, console)
        except (MupqError, OSError) as error:
            console.note(f"error: {error}")
            return EXIT_FAILED
        except KeyboardInterrupt:
            return EXIT_INTERRUPTED

    try:
        statuses = run_jobs(jobs, attend, lambda job: Console(job.title))
    finally:
        finish()
    endings = {EXIT_OK: "done", EXIT_INTERRUPTED: "interrupted"}
    pairs = zip(jobs, statuses, strict=True)
    separator = "; " if any(job.combination for job in jobs) else ", "
    note(separator.join(f"{job.title}: {endings.get(each, 'FAILED')}" for job, each in pairs))
    return max(statuses)
