"""Gives what a command wrote under sudo back to the user, whose next command must write there."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mupq import paths

_COARSEST_TIMESTAMP = 2  # seconds


@contextmanager
def giving_back(results: Path | None) -> Iterator[None]:
    """On leaving, give the caller what root has written among the builds, cache and runs.

    A place that is neither the caller's nor in a directory of theirs is left alone.
    """
    ids = [os.environ.get(name, "") for name in ("SUDO_UID", "SUDO_GID")]
    if os.geteuid() != 0 or not all(each.isdecimal() for each in ids):
        yield
        return
    user, group = map(int, ids)
    places = [paths.build_root(), paths.cache_dir(), *([results] if results else [])]
    tops = [top for top in map(_first_to_be_made, places) if _is_within_reach(top, user)]
    since = time.time() - _COARSEST_TIMESTAMP
    try:
        yield
    finally:
        for top in tops:
            _hand_over(top, user, group, since)


def _first_to_be_made(place: Path) -> Path:
    """Return the place itself, or the highest of the directories that it lacks."""
    place = Path(os.path.realpath(place))
    return next((each for each in reversed(place.parents) if not each.exists()), place)


def _is_within_reach(top: Path, user: int) -> bool:
    return any(each.exists() and each.stat().st_uid == user for each in (top, top.parent))


def _hand_over(path: Path, user: int, group: int, since: float) -> None:
    """Change the owner of a tree. No link is followed: it may lead to a file that is root's."""
    with suppress(OSError):  # another command may have removed it
        found = path.lstat()
        is_directory = stat.S_ISDIR(found.st_mode)
        if found.st_uid == 0 and found.st_ctime >= since and (is_directory or found.st_nlink == 1):
            os.lchown(path, user, group)
        if is_directory:
            for child in path.iterdir():
                _hand_over(child, user, group, since)
