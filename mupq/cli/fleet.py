"""Runs one command on every board of a list, or on the one that the command line names."""

import argparse
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from mupq.cli import messages, planning, site
from mupq.cli.fleet_file import read_fleet
from mupq.errors import EXIT_FAILED, EXIT_INTERRUPTED, EXIT_OK, MupqError, UsageError

Job = Callable[[argparse.Namespace, site.Site], int]  # gives an exit status

_PRINTING = threading.Lock()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    site.add_arguments(parser).add_argument(
        "--boards", type=Path, metavar="FILE", help="run on all the boards that this file lists"
    )
    parser.set_defaults(name="")


@contextmanager
def turn_to_print() -> Iterator[None]:
    """Keeps one board's tables in one piece, under its name."""
    with _PRINTING:
        if name := messages.SUBJECT.get():
            print(f"# {name}\n")
        yield
        print(end="\n" if name else "", flush=True)


def run(arguments: argparse.Namespace, job: Job, default: Sequence[str] = ("all",)) -> int:
    if not arguments.boards:
        site.check_usage(arguments)
        with site.open_site(arguments, planning.chosen(arguments, default)) as here:
            return job(arguments, here)
    if arguments.ssh is not None or arguments.uart is not None or arguments.platform:
        raise UsageError("with --boards, it is the file that gives -p, --ssh and --uart")
    boards = [argparse.Namespace(**vars(arguments) | own) for own in read_fleet(arguments.boards)]
    catalog = planning.chosen(arguments, default)
    cancelled = {board.name: threading.Event() for board in boards}

    def attend(board: argparse.Namespace) -> int:
        messages.SUBJECT.set(board.name)
        try:
            if cancelled[board.name].is_set():
                return EXIT_INTERRUPTED
            with site.open_site(board, catalog, cancelled[board.name]) as here:
                return job(board, here)
        except (MupqError, OSError) as error:
            messages.note(f"error: {error}")
            return EXIT_FAILED
        except KeyboardInterrupt:
            return EXIT_INTERRUPTED

    statuses: dict[str, int] = {}
    # This machine goes last, and alone: building for the others would disturb its timing.
    waves = [[board for board in boards if site.address(board)]]
    waves += [[board] for board in boards if not site.address(board)]
    with ThreadPoolExecutor(len(boards)) as pool:
        try:
            for wave in waves:
                statuses.update(zip((b.name for b in wave), pool.map(attend, wave), strict=True))
        except BaseException:
            for event in cancelled.values():
                event.set()
            raise
    words = {EXIT_OK: "done", EXIT_INTERRUPTED: "interrupted"}
    messages.note(", ".join(f"{b.name}: {words.get(statuses[b.name], 'FAILED')}" for b in boards))
    return max(statuses.values())
