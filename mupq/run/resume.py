"""Takes up a stored run again, unless its samples would then be of two kinds."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mupq import paths, store
from mupq.discover import Implementation
from mupq.errors import MupqError
from mupq.store import Failure, Result, Run

BOARD = "board"  # the key in Run.conditions by which a run is found again
_SOURCES = "sources of "


def source_digests(implementations: Iterable[Implementation]) -> dict[str, str]:
    """A revision says nothing of uncommitted edits, nor of trees outside the checkout."""
    common = paths.common_dir().rglob("*.[chS]")
    digests = {f"{_SOURCES}common/": _digest(common, ())}
    for each in implementations:
        switches = (each.defines, each.portable_symmetric)
        digests[f"{_SOURCES}{each.label}"] = _digest(each.files, switches)
    return digests


def latest(directory: Path, board: str) -> tuple[Path, Run] | None:
    for path in sorted(directory.glob("*.json"), key=_age, reverse=True):
        with suppress(store.RunFileError):
            run = store.load(path)
            if run.conditions.get(BOARD) == board:
                return path, run
    return None


def continued(path: Path, old: Run, new: Run) -> Run:
    """`new` has no results yet, and gets those of `old`. What failed before is tried again."""
    measured = {result.label for result in old.results}
    relevant = {f"{_SOURCES}{name}" for name in ("common/", *measured)}
    before, now = _identity(old), _identity(new)
    differences = [
        f"\n  the {key} have changed"
        if key.startswith(_SOURCES)
        else f"\n  {key}: {before.get(key) or 'none'} then, {now[key] or 'none'} now"
        for key in now
        if before.get(key) != now[key] and (key in relevant or not key.startswith(_SOURCES))
    ]
    if differences:
        raise MupqError(
            f"cannot resume {path}, since the samples would not be alike:{''.join(differences)}\n"
            "Restore that, or leave out --resume to start a new run."
        )
    # A failure that this command does not take up again still stands.
    unchosen = [
        each
        for each in old.failures
        if each.stage != "discover" and f"{_SOURCES}{each.label}" not in now
    ]
    return replace(
        new,
        started=old.started,
        results=old.results,
        failures=(*unchosen, *new.failures),
        skipped=tuple(dict.fromkeys((*old.skipped, *new.skipped))),
        warnings=tuple(dict.fromkeys((*old.warnings, *new.warnings))),
        conditions=old.conditions | new.conditions,
    )


def is_whole(run: Run) -> bool:
    """Whether all that was chosen, at the start or on resuming, has had its turn."""
    outcomes: list[Result | Failure] = [*run.results, *run.failures]
    done = {"common/", *(each.label for each in outcomes)}
    return {
        key.removeprefix(_SOURCES) for key in run.conditions if key.startswith(_SOURCES)
    } <= done


def _identity(run: Run) -> dict[str, str]:
    machine, toolchain = run.machine, run.toolchain
    return {
        "source revision": run.revision,
        "compiler": f"{toolchain.compiler} ({toolchain.version})",
        "flags": " ".join(toolchain.flags),
        "counter": f"{run.counter.name} in {run.counter.unit}",
        "seed": str(run.seed),
        "message length": str(run.message_bytes),
        "platform": f"{machine.board} ({machine.connection})",
        "CPU": machine.cpu,
        "kind of core": machine.core_type,
        "core": "" if machine.core is None else str(machine.core),
        **run.conditions,
    }


def _age(path: Path) -> tuple[str, float]:
    """A name begins with the second in which its run did."""
    return path.name.partition("-")[0], path.lstat().st_mtime


def _digest(files: Iterable[Path], switches: object) -> str:
    digest = hashlib.sha256(repr(switches).encode())
    for file in sorted(filter(Path.is_file, files), key=lambda file: (file.name, file)):
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:16]
