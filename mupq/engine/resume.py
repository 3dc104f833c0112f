"""Records which code a run measured, and resumes the run only if nothing has changed."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mupq import __version__, paths, store, tools
from mupq.discover import Implementation
from mupq.errors import MupqError
from mupq.store import Failure, Result, Run

BOARD = "board"  # the key in Run.conditions by which a run is found again
_SOURCES = "sources of "  # begins the key of each digest there


def revision() -> str:
    """Return the version, and in a git checkout the commit, marked if any file differs from it."""
    # Without this test, git would describe whatever repository happens to lie further up.
    if not (paths.data_root() / ".git").exists():
        return __version__
    git = ("git", "--no-optional-locks", "-C", str(paths.data_root()))
    try:
        commit = tools.run([*git, "rev-parse", "--short=12", "HEAD"])
        # New tables in results/ do not make the measured code another.
        changes = tools.run([*git, "status", "--porcelain", "--", ":!results"])
    except tools.ToolError:
        return __version__
    return f"{__version__}+{commit}{'.dirty' if changes else ''}"


def source_digests(implementations: Iterable[Implementation]) -> dict[str, str]:
    """Digest the sources, since a revision covers neither edits nor trees outside the checkout."""
    common = paths.common_dir().rglob("*.[chS]")
    digests = {f"{_SOURCES}common/": _digest(common, ())}
    for each in implementations:
        switches = (each.defines, each.portable_symmetric)
        digests[f"{_SOURCES}{each.label}"] = _digest(each.files, switches)
    return digests


def latest(directory: Path, board: str) -> tuple[Path, Run] | None:
    """Find the run of this board that started last."""
    for path in sorted(directory.glob("*.json"), key=_age, reverse=True):
        with suppress(store.RunFileError):
            run = store.load(path)
            if run.conditions.get(BOARD) == board:
                return path, run
    return None


def continued(path: Path, old: Run, new: Run) -> Run:
    """Give `new`, which has no results yet, those of `old`. What failed is tried again."""
    before, now = _conditions(old), _conditions(new)
    differences = [
        f"{key}: {before.get(key) or 'none'} then, {value or 'none'} now"
        for key, value in now.items()
        if before.get(key) != value
    ]
    old_sources, sources = _sources(old), _sources(new)
    differences += [
        f"the sources of {name} have changed"
        for name in ("common/", *(result.label for result in old.results))
        if name in sources and old_sources.get(name) != sources[name]
    ]
    if differences:
        raise MupqError(
            "\n  ".join(
                [f"cannot resume {path}, since the samples would not be alike:", *differences]
            ),
            "restore that, or leave out --resume to start a new run.",
        )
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
    )


def is_whole(run: Run) -> bool:
    """Tell whether all that was chosen, at the start or on resuming, has had its turn."""
    outcomes: list[Result | Failure] = [*run.results, *run.failures]
    return _sources(run).keys() <= {"common/", *(each.label for each in outcomes)}


def _sources(run: Run) -> dict[str, str]:
    """Return the digest of common/, and of each chosen implementation by its label."""
    keys = (key for key in run.conditions if key.startswith(_SOURCES))
    return {key.removeprefix(_SOURCES): run.conditions[key] for key in keys}


def _conditions(run: Run) -> dict[str, str]:
    """Return what must stay the same besides the sources. A named board's address may change."""
    own = {key: value for key, value in run.conditions.items() if not key.startswith(_SOURCES)}
    own.pop(BOARD, None)  # by which the run was found
    return store.run_conditions(run) | own | {"host": ""}


def _age(path: Path) -> tuple[str, float]:
    """Order runs by their names, which begin with the second in which each started."""
    return path.name.partition("-")[0], path.lstat().st_mtime


def _digest(files: Iterable[Path], switches: object) -> str:
    digest = hashlib.sha256(repr(switches).encode())
    for file in sorted(filter(Path.is_file, files), key=lambda file: (file.name, file)):
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:16]
