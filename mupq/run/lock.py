"""Keeps two runs from timing on this machine together. board.sh takes the same lock."""

import fcntl
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mupq.errors import MupqError

WAITING = "Waiting for another run to finish on {}"


@contextmanager
def this_machine(cancelled: threading.Event, note: Callable[[str], None]) -> Iterator[None]:
    """Every user can lock a directory that is merely readable, and the lock dies with its run."""
    path = Path(os.environ.get("PQV8_LOCK") or "/tmp/pqv8.lock")
    try:
        with suppress(FileExistsError):
            path.mkdir()
            path.chmod(0o755)
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError as error:
        raise MupqError(
            f"cannot lock {path}: {error.strerror}. PQV8_LOCK names another place."
        ) from error
    try:
        if not _take(descriptor):
            note(WAITING.format("this machine"))
            while not _take(descriptor):
                if cancelled.wait(0.2):
                    raise KeyboardInterrupt
        yield
    finally:
        os.close(descriptor)


def _take(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
