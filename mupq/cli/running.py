"""What the verbs that run programs share: limits on numbers, and working through a list."""

import argparse
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from mupq.build import Built
from mupq.cli import messages, planning
from mupq.run import Connection, Settings
from mupq.run.connections import DEFAULT_PATIENCE

T = TypeVar("T")

_DAY = 24 * 60 * 60


def add_inputs(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--mlen",
        type=whole_number(0, 1 << 30),
        default=Settings.message_bytes,
        metavar="BYTES",
        help="message length (default: %(default)s)",
    )
    parser.add_argument(
        "--seed",
        type=whole_number(0, 2**53 - 1),  # what any reader of JSON keeps exact
        default=Settings.seed,
        help="where keys, messages and randomness come from (default: %(default)s)",
    )


def add_timeout(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=DEFAULT_PATIENCE,
        metavar="SECONDS",
        help="fail a program that gives no sign of life for this long (default: %(default)g)",
    )


def seconds(text: str) -> float:
    value = float(text)
    if not 0 < value <= _DAY:
        raise argparse.ArgumentTypeError(f"must be more than 0 and at most {_DAY}")
    return value


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        value = int(text)
        if not least <= value <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most}")
        return value

    return number


def work_through(
    title: str,
    connection: Connection,
    programs: Sequence[Built],
    work: Callable[[Built], T],
    keep: Callable[[Built, T], str],
    at_once: int,
) -> None:
    """Run `work` on threads, and hand each outcome to `keep`, which returns words for the progress.

    Ctrl-C stops the programs that are running, and is passed on.
    """
    columns = (title, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    console = Console(stderr=True)
    bar = Progress(*columns, console=console, transient=True, disable=not messages.shows_bars())
    messages.note(f"{title} {counted(len(programs), 'implementation')}")
    with bar, ThreadPoolExecutor(at_once) as pool:
        task = bar.add_task(title, total=len(programs))
        try:
            pending = {pool.submit(work, built): built for built in programs}
            for done, future in enumerate(as_completed(pending), 1):
                built = pending[future]
                words = keep(built, future.result())
                messages.note(f"[{done}/{len(programs)}] {built.implementation.label}: {words}")
                bar.advance(task)
        except BaseException:
            connection.cancel()
            pool.shutdown(cancel_futures=True)
            raise


def lacks_named_schemes(arguments: argparse.Namespace, plan: planning.Plan) -> bool:
    """Without a network a default selection makes do, but what the user asked for is owed."""
    return bool(plan.missing and arguments.schemes)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
