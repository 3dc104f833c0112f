"""Keeps the fetched trees. A tree appears whole, by one rename, or not at all."""

import fcntl
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mupq import paths
from mupq.pqclean.pins import Pin
from mupq.pqclean.sources import ChecksumError, FetchError, from_crate, from_git

OFFLINE_VARIABLE = "PQV8_OFFLINE"
_SOURCE_FILE = "pqv8-source.txt"


@dataclass(frozen=True)
class Tree:
    directory: Path  # holds common/, crypto_kem/ and crypto_sign/
    source: str  # the crate or the commit that it came from, as a run records it


def cached(pin: Pin) -> Tree | None:
    directory = _place(pin)
    try:
        return Tree(directory, (directory / _SOURCE_FILE).read_text(encoding="utf-8").strip())
    except (FileNotFoundError, NotADirectoryError):
        return None


def fetch(pin: Pin, note: Callable[[str], None] = lambda _: None) -> Tree:
    """The tree, from the cache if it is there. FetchError says how else to supply it."""
    try:
        return cached(pin) or _fetch_in_turn(pin, note)
    except (FetchError, OSError) as error:
        raise FetchError(
            f"PQClean's {pin.holds} are missing: {error}\n"
            "To supply them, run again with a network and either cargo or git; "
            f"or copy {_place(pin).name} from another machine's cache into {_place(pin).parent}; "
            "or pass a checkout of PQClean with --schemes-from DIR."
        ) from error


def _place(pin: Pin) -> Path:
    return paths.cache_dir() / "pqclean" / f"{pin.crate}-{pin.version}"


def _fetch_in_turn(pin: Pin, note: Callable[[str], None]) -> Tree:
    if os.environ.get(OFFLINE_VARIABLE, "") not in ("", "0"):
        raise FetchError(f"{OFFLINE_VARIABLE} forbids fetching them")
    place = _place(pin)
    place.parent.mkdir(parents=True, exist_ok=True)
    with place.with_name(f"{place.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if tree := cached(pin):  # another command fetched it meanwhile
            return tree
        note(f"Fetching PQClean's {pin.holds} into {place}")
        scratch = place.with_name(f"{place.name}.partial")
        shutil.rmtree(scratch, ignore_errors=True)  # what a killed command left
        try:
            directory, source = _from_any_source(pin, scratch)
            (directory / _SOURCE_FILE).write_text(f"{source}\n", encoding="utf-8")
            shutil.rmtree(place, ignore_errors=True)  # without its source file, it is not whole
            directory.rename(place)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    return Tree(place, source)


def _from_any_source(pin: Pin, scratch: Path) -> tuple[Path, str]:
    reasons = []
    for tool, source in (("cargo", from_crate), ("git", from_git)):
        (scratch / tool).mkdir(parents=True)
        try:
            return source(pin, scratch / tool)
        except ChecksumError:
            raise  # not to be papered over by another source
        except FetchError as error:
            reasons.append(f"\n  {tool}: {error}")
    raise FetchError(f"they could not be fetched.{''.join(reasons)}")
