"""Errors that reach the user as one plain message, and the exit statuses."""

import difflib
import errno
import resource
import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

EXIT_OK = 0
EXIT_FAILED = 1
EXIT_USAGE = 2
EXIT_INTERRUPTED = 130
USUAL_STACK_BYTES = 8 << 20


class MupqError(Exception):
    """Something failed. `message` names the cause, and `remedy` what the user can do about it."""

    exit_status = EXIT_FAILED

    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(f"{message}; {remedy}" if remedy else message)
        self.message = message
        self.remedy = remedy


class UsageError(MupqError):
    """The command line asks for something that does not exist or makes no sense."""

    exit_status = EXIT_USAGE


@contextmanager
def writing_to(place: Path) -> Iterator[None]:
    """Say where the disk is full, which the error of a write does not."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT) and not error.filename:
            error.filename = place
        raise


def tool_failure(tool: str, status: int, said: str, here: bool = True) -> str:
    """Return what a failed tool said, and how it ended if a signal or its silence leaves that open.

    A signal may be given as Python does, negative, or as a shell does, above 128.
    """
    number = -status if status < 0 else status - 128
    if number not in list(signal.Signals):
        return said.strip() or f"{tool} ended with status {status} and no message"
    cause = f"{tool} was ended by {signal.Signals(number).name}"
    stack, _ = resource.getrlimit(resource.RLIMIT_STACK)
    if number == signal.SIGKILL:
        cause += " (out of memory?)"
    elif here and number in (signal.SIGSEGV, signal.SIGBUS) and 0 <= stack < USUAL_STACK_BYTES // 2:
        cause += (
            f". The stack is limited to {stack >> 10} KiB: use a shell in which "
            f"`ulimit -s` gives {USUAL_STACK_BYTES >> 10}."
        )
    return f"{said.strip()}\n{cause}".strip()


def suggest(word: str, known: Iterable[str]) -> str:
    """Return a sentence, with a leading space, offering the nearest known words; or nothing."""
    names = {name.lower(): name for name in known}
    wanted = word.lower().replace("_", "-")
    near = [name for name in names if wanted and name.startswith(wanted)]
    near += difflib.get_close_matches(wanted, names)
    offered = [names[name] for name in dict.fromkeys(near)][:3]
    return f" Did you mean {' or '.join(offered)}?" if offered else ""
