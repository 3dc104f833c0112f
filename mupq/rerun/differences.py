"""Names what differs between a stored run and this machine, or is missing here."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mupq import revision, store
from mupq.boards import find_board
from mupq.boards.timing import core_of
from mupq.connect.qemu import find_emulator
from mupq.engine import open_session, resume, sources
from mupq.errors import MupqError, Note
from mupq.rerun.plan import Plan
from mupq.store import Run

# The conditions that only measuring shows, by their names in store.run_conditions.
_LATER = ("connection", "core type", "core", "counter", "unit", "counter scope", "PMU")


def differences(plan: Plan, note: Note) -> tuple[list[str], bool]:
    """Return a sentence for each, and whether anything can be built.

    While the plan needs consent, the compiler is not asked, and the file's trees are not searched.
    """
    stored, job = plan.stored, plan.job
    lines = [*plan.obstacles, *(f"{label}: {why}." for label, why in sorted(plan.lost.items()))]
    lines += [*plan.remarks, *_revisions(stored), *_emulation(plan), *_origins(plan)]
    files = _in_waiting_trees(plan) | sources.of_code(job.catalog.implementations, job.kernels)
    files |= sources.of_board(job.platform or "native")
    can_build = not plan.obstacles and bool(job.catalog.implementations or plan.waiting)
    if can_build and not plan.foreign:
        try:
            with open_session(job, of_waiting=note) as session:
                c = session.configuration
                files |= sources.of_libraries(c, session.implementations)
                now = replace(stored, toolchain=c.record, machine=session.connection.machine)
                lines += _builds(stored, now, with_cpu=not session.connection.emulated)
        except MupqError as error:
            lines.append(f"Nothing can be built: {error}")
            can_build = False
    return [*lines, *_files(plan, files), *_unrecorded(stored)], can_build


def later_differences(stored: Run, new: Run) -> list[str]:
    """Name what only the new run's measuring has shown."""
    then, now = store.run_conditions(stored), store.run_conditions(new)
    return [line for name in _LATER for line in _changed(name, then[name], now[name])]


def _changed(name: str, then: str, now: str) -> list[str]:
    return [f"{name}: {then or 'none'} then, {now or 'none'} now"] if then != now else []


def _revisions(stored: Run) -> Iterator[str]:
    yield from _changed("pqv8's revision", stored.revision, revision.current())
    if stored.revision.endswith(revision.DIRTY):
        yield "The run's pqv8 had changes that are in no commit."
    elif "+" not in stored.revision:
        yield "The run does not record its pqv8's commit."


def _emulation(plan: Plan) -> Iterator[str]:
    stored, job = plan.stored, plan.job
    if then := re.match(r"QEMU ([\d.]+)", stored.machine.cpu):
        try:
            yield from _changed("QEMU", then[1], find_emulator().version)
        except MupqError as error:
            yield f"QEMU {then[1]} is missing: {error}"
    if (model := stored.counter.model) and job.platform and not plan.obstacles:
        with suppress(MupqError):  # the session says why
            core = core_of(find_board(job.platform), job.cpu)
            now = f"{core.name}, tables {core.digest}"
            yield from _changed("timing model", f"{model.core}, tables {model.tables}", now)


def _builds(stored: Run, now: Run, with_cpu: bool) -> Iterator[str]:
    yield from _changed("board", stored.machine.board, now.machine.board)
    if with_cpu and now.machine.cpu:
        yield from _changed("CPU", stored.machine.cpu, now.machine.cpu)
    yield from _changed("compiler command", stored.toolchain.compiler, now.toolchain.compiler)
    yield from _changed("compiler version", stored.toolchain.version, now.toolchain.version)
    yield from _changed("flags", *(shlex.join(run.toolchain.flags) for run in (stored, now)))


def _origins(plan: Plan) -> Iterator[str]:
    """Name each pinned tree or directory that is another here."""
    then = {row.label: row.origin for row in plan.rows}
    lines = (
        line
        for each in plan.job.catalog.implementations
        for line in _changed(
            f"origin of {each.scheme.name}", then[each.label], each.origin or each.scheme.origin
        )
    )
    yield from dict.fromkeys(lines)


def _in_waiting_trees(plan: Plan) -> sources.Files:
    """Look up the run's files in the directories that it names, as far as that needs no search."""
    places: dict[str, Path] = {}
    for row in plan.waiting:
        for tree in plan.trees[row.label]:
            if tree.name == row.scheme:
                places |= {row.scheme: tree, row.label: tree / row.implementation}
            else:
                places[f"{row.scheme}/{tree.name}"] = tree
    files: sources.Files = {}
    for folder, lasts in plan.stored.sources.items():
        top, below = "/".join(folder.split("/")[:2]), folder.split("/")[2:]
        for last in lasts if top in places else ():
            if os.path.isfile(file := places[top].joinpath(*below, last)):  # noqa: PTH113
                files[f"{folder}/{last}"] = {file}
    return files


def _files(plan: Plan, files: sources.Files) -> Iterator[str]:
    """Name each file of the chosen rows that has changed, is new, or is gone."""
    if not (then := plan.stored.sources):
        if resume.common_has_changed(plan.stored):
            yield "The sources of common/ have changed."
        return
    folders: dict[str, Path] = {}
    for folder, digests in sources.digests(files).items():
        for last, digest in digests.items():
            name = f"{folder}/{last}" if folder else last
            file, old = min(files[name]), then.get(folder, {}).get(last)
            folders[folder] = file.parent
            if old is None or not set(digest.split()) <= set(old.split()):
                yield f"{'new file' if old is None else 'changed'}: {name} ({file})"
    yield from _gone(then, files, folders)


def _gone(
    then: Mapping[str, Iterable[str]], files: sources.Files, folders: Mapping[str, Path]
) -> Iterator[str]:
    """Name the run's files that are not in the place which a folder above them gives.

    The others may be of rows that were not chosen. A scheme's folder does not place its variants.
    """
    for folder, lasts in then.items():
        parts = folder.split("/")
        tops = [folder, *("/".join(parts[:count]) for count in range(len(parts) - 1, 1, -1))]
        for top in [each for each in tops if each in folders][:1]:
            for name in (f"{folder}/{last}".removeprefix("/") for last in lasts):
                file = f"{folders[top]}/{name.removeprefix(top).removeprefix('/')}"
                if name not in files and not os.path.exists(file):  # noqa: PTH110 (never raises)
                    yield f"missing file: {name} ({file})"


def _unrecorded(stored: Run) -> Iterator[str]:
    if not stored.sources:
        yield (
            "An earlier pqv8 stored the run. It does not record each source file, the board's "
            "file or the C library, so a change in those cannot be named."
        )
    if stored.failures:
        labels = ", ".join(each.label for each in stored.failures)
        yield f"What failed in the run has no figures, and is not repeated: {labels}."
    if not stored.complete:
        yield "The run was not finished. Only the rows that it has are repeated."
