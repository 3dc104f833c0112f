"""Records which code a run measured, and resumes the run only if nothing has changed."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mupq import discover, paths, store
from mupq.build import Built
from mupq.build.records import file_digest, text_digest
from mupq.discover import Implementation
from mupq.errors import MupqError
from mupq.store import Failure, Result, Run

BOARD = "board"  # the key in Run.conditions by which a run is found again
_SOURCES = "sources of "  # begins the key of each digest there
_TREES = "trees of "  # and of the directories in which a user's implementation is found again
_WHOLE = "all read:"  # begins a digest, unless an earlier release made it from fewer files


def source_digests(outcomes: Iterable[Built]) -> dict[str, str]:
    """Digest the sources, since a revision covers neither edits nor trees outside the checkout."""
    digests = {f"{_SOURCES}common/": _common_digest()}
    for built in outcomes:
        label = built.implementation.label
        digests[_SOURCES + label] = _WHOLE + built.digest
        if trees := _trees(built.implementation):
            digests[_TREES + label] = json.dumps(list(map(str, trees)))
    return digests


def common_has_changed(run: Run) -> bool:
    """Tell whether the run has a digest of all of common/, and that is not today's."""
    then = _sources(run).get("common/", "")
    return then.startswith(_WHOLE) and then != _common_digest()


def trees_of(run: Run, label: str) -> list[Path]:
    """Return the directories in which a user's implementation was found."""
    with suppress(ValueError, TypeError, RecursionError):
        if isinstance(names := json.loads(run.conditions.get(_TREES + label, "[]")), list):
            return list(map(Path, names))
    return []


def joined_sources(old: Run, new: Run) -> dict[str, dict[str, str]]:
    folders = old.sources | new.sources
    return {each: old.sources.get(each, {}) | new.sources.get(each, {}) for each in folders}


def key(board: str, run: Run, of_kernels: bool) -> str:
    """Return the name by which the run is found again. In a sweep, it names the combination too."""
    return board + "'s kernels" * of_kernels + (_build(run) if run.combination else "")


def latest(directory: Path, board: str) -> tuple[Path, Run] | None:
    """Find the run that started last, of those with this `key`, whether or not a sweep made it."""
    for path in store.newest_first(directory):
        with suppress(store.RunFileError):
            run = store.load(path)
            plain = run.conditions.get(BOARD, "").removesuffix(_build(run))
            if board in (plain, plain + _build(run)):
                return path, run
    return None


def left_out(old: Run, new: Run) -> list[Implementation]:
    """Find what `old` has measured and `new` has not chosen: its code must not change either."""
    found, chosen = [], _sources(new)
    for result in (each for each in old.results if each.label not in chosen):
        with suppress(MupqError, ValueError):  # `continued` names what is not found
            trees = trees_of(old, result.label)
            catalog = discover.find(trees, [result.scheme], (), [result.implementation])
            found += [each for each in catalog.implementations if each.label == result.label]
    return found


def require_same_conditions(path: Path, old: Run, new: Run) -> None:
    """Refuse to resume `old` unless all but the schemes' own sources is as it was."""
    before, now = _conditions(old), _conditions(new)
    differences = [
        f"{key}: {before.get(key) or 'none'} then, {value or 'none'} now"
        for key, value in now.items()
        if before.get(key) != value
    ]
    common = _sources(old).get("common/", "")
    if not common.startswith(_WHOLE):
        differences.append("an earlier pqv8 stored it, and did not record all that was compiled")
    elif common != _sources(new)["common/"]:
        differences.append("the sources of common/ have changed")
    _refuse(path, differences)


def continued(path: Path, old: Run, new: Run, others: Sequence[Built]) -> Run:
    """Give `new`, which has no results yet, those of `old`. What failed is tried again.

    `others` are the builds of what is `left_out`.
    """
    then, sources = _sources(old), _sources(new)
    now = sources | {built.implementation.label: _WHOLE + built.digest for built in others}
    differences = []
    for label in (result.label for result in old.results):
        if label not in now:
            differences.append(f"{label} was not found, to see if it has changed; choose it too")
        elif now[label] == _WHOLE:
            differences.append(f"{label} was measured, and no longer builds")
        elif now[label] != then.get(label):
            differences.append(f"the sources of {label} have changed")
    _refuse(path, differences)
    # A failure that this command does not take up again still stands.
    unchosen = [
        each for each in old.failures if each.stage != "discover" and each.label not in sources
    ]
    return replace(
        new,
        started=old.started,
        results=old.results,
        failures=(*unchosen, *new.failures),
        skipped=tuple(dict.fromkeys((*old.skipped, *new.skipped))),
        warnings=tuple(dict.fromkeys((*old.warnings, *new.warnings))),
        conditions=old.conditions | new.conditions,
        sources=joined_sources(old, new),
    )


def missing(run: Run, chosen: Sequence[Implementation], place: str | None) -> set[str]:
    """Return the labels still to measure on `place`, which is None if it may be any of several.

    A scheme stays on one place, so one that was begun on another is measured again as a whole.
    """
    places = {each.label: each.place for each in run.results}
    by_scheme: dict[str, set[str | None]] = {}
    for one in chosen:
        by_scheme.setdefault(one.scheme.name, set()).add(places.get(one.label))
    unfinished = {name for name, its in by_scheme.items() if None in its or len(its) > 1}
    labels = {each.label for each in chosen if each.scheme.name in unfinished}
    if apart := [
        f"{each.label} was measured on {each.place}"
        for each in run.results
        if each.scheme in unfinished and each.label not in labels and each.place != place
    ]:
        cause = f"cannot resume, since a scheme must stay on one place: {', '.join(apart)}"
        raise MupqError(cause, "choose that too, and it is measured again")
    return {label for label in labels if place is None or places.get(label) != place}


def is_whole(run: Run) -> bool:
    """Tell whether all that was chosen, at the start or on resuming, has had its turn."""
    outcomes: list[Result | Failure] = [*run.results, *run.failures]
    return _sources(run).keys() <= {"common/", *(each.label for each in outcomes)}


def _common_digest() -> str:
    common = sorted(paths.common_dir().rglob("[!.]*.[chS]"))
    return _WHOLE + text_digest(*map(file_digest, common))


def _build(run: Run) -> str:
    """Describe all in which the runs of a sweep may differ, and the counter."""
    command = " ".join([run.toolchain.compiler, *run.toolchain.flags])
    return f" ({run.machine.board}, {command}, {run.message_bytes} bytes, {run.counter.name})"


def _refuse(path: Path, differences: Sequence[str]) -> None:
    if differences:
        cause = f"cannot resume {path}, since the samples would not be alike:"
        remedy = "restore that, or leave out --resume to start a new run."
        raise MupqError("\n  ".join([cause, *differences]), remedy)


def _trees(implementation: Implementation) -> list[Path]:
    """Return what --schemes-from must name for it to be found."""
    scheme = implementation.scheme
    known = (scheme.directory, paths.data_root() / scheme.kind.directory, paths.cache_dir())
    layers = (each.directory for each in implementation.lineage)
    variants = [layer for layer in layers if not any(map(layer.is_relative_to, known))]
    return [scheme.directory, *variants] if scheme.origin == str(scheme.directory) else variants


def _sources(run: Run) -> dict[str, str]:
    """Return the digest of common/, and of each chosen implementation by its label."""
    keys = (key for key in run.conditions if key.startswith(_SOURCES))
    return {key.removeprefix(_SOURCES): run.conditions[key] for key in keys}


def _conditions(run: Run) -> dict[str, str]:
    """Return what must stay the same besides the sources. A named board's address may change."""
    keys = (key for key in run.conditions if not key.startswith((_SOURCES, _TREES)))
    own = {key: run.conditions[key] for key in keys}
    own.pop(BOARD, None)  # by which the run was found
    return store.run_conditions(run) | own | {"host": ""}
