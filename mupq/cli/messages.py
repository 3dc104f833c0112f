"""What a command tells the user on stderr."""

import sys
from collections.abc import Callable, Sequence
from contextvars import ContextVar

from mupq.discover import Implementation

SUBJECT = ContextVar("subject", default="")  # the board that a thread attends to, among several


def note(text: str) -> None:
    noter()(text)


def noter() -> Callable[[str], None]:
    """What `note` does in this thread, for use in any other."""
    prefix = f"{SUBJECT.get()}: " if SUBJECT.get() else ""

    def write(text: str) -> None:
        print("".join(f"{prefix}{line}\n" for line in text.split("\n")), end="", file=sys.stderr)
        sys.stderr.flush()

    return write


def shows_bars() -> bool:
    return sys.stderr.isatty() and not SUBJECT.get()


def subjects(implementations: Sequence[Implementation]) -> list[str]:
    """Names them briefly: those of one name together."""
    alike: dict[str, list[Implementation]] = {}
    for implementation in implementations:
        alike.setdefault(implementation.name, []).append(implementation)
    return [
        group[0].label if len(group) == 1 else f"{name} of {len(group)} schemes"
        for name, group in alike.items()
    ]
