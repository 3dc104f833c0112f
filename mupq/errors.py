"""Errors that reach the user as a cause and a remedy, and the exit statuses."""

import difflib
import errno
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path

EXIT_OK = 0
EXIT_FAILED = 1
EXIT_USAGE = 2
EXIT_INTERRUPTED = 130

Note = Callable[[str], None]  # tells the user something that is no error


def ignore(_: str) -> None:
    """Drop a note."""


class MupqError(Exception):
    """Something failed. `message` names the cause, and `remedy` what the user can do about it.

    Both are for people. The program decides by the class of an error, or by its `code`.
    A remedy starts in lower case, since it usually follows its message on the same line.
    """

    exit_status = EXIT_FAILED

    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(message)
        self.message, self.remedy = message, remedy

    def __str__(self) -> str:
        if self.remedy and len(self.message.splitlines()) > 1:
            return f"{self.message}\n{self.remedy[0].upper()}{self.remedy[1:]}"
        return f"{self.message}; {self.remedy}" if self.remedy else self.message


class UsageError(MupqError):
    """The command line asks for something that does not exist or makes no sense."""

    exit_status = EXIT_USAGE


class Fault(Enum):
    """What a program's failure is blamed on: the codes of the harness's `fail` line."""

    SCHEME = "scheme"
    MACHINE = "machine"
    UNSUPPORTED = "unsupported"  # the counter does not exist on this kind of system
    CORE = "core"  # the one asked for with --cpu, so no other counter would help


class ProgramError(MupqError):
    """A program crashed, gave a wrong answer, or broke the protocol."""

    code = Fault.SCHEME


class HangError(ProgramError):
    """A program printed nothing until its timeout, and was stopped."""


class FloodError(ProgramError):
    """A program printed more than its limit, and was stopped."""


class SanitizerError(ProgramError):
    """A sanitizer stopped a program."""


class MeasurementError(ProgramError):
    """The machine or its counter failed, which says nothing against the implementation."""

    def __init__(self, message: str, remedy: str = "", code: Fault = Fault.MACHINE) -> None:
        super().__init__(message, remedy)
        self.code = code


class BoardLostError(MupqError):
    """The board does not answer. That is no fault of the program that was running on it."""


@contextmanager
def writing_to(place: Path) -> Iterator[None]:
    """Add the place to an error about a full disk, which a failed write does not name."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT) and not error.filename:
            error.filename = place
        raise


def suggest(word: str, known: Iterable[str]) -> str:
    """Return a sentence, with a leading space, offering the nearest known words; or nothing."""
    names = {name.lower(): name for name in known}
    wanted = word.lower().replace("_", "-")
    near = [name for name in names if wanted and name.startswith(wanted)]
    near += difflib.get_close_matches(wanted, names)
    offered = [names[name] for name in dict.fromkeys(near)][:3]
    return f" Did you mean {' or '.join(offered)}?" if offered else ""
