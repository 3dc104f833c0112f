"""Makes a sweep of jobs that differ in board, compiler, optimisation, LTO or message length."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import Path

from mupq.boards import choose_target
from mupq.build import OPTIMISATIONS
from mupq.engine.job import Job
from mupq.engine.scheduling import counted
from mupq.engine.session import open_session
from mupq.errors import BoardLostError, MupqError, Note, UsageError

# A job's value on each axis, and what to call it.
_AXES: dict[str, tuple[Callable[[Job], Hashable], Callable[[Job], str]]] = {
    "-p": (lambda job: job.platform, lambda job: _short(job.platform or "")),
    "--cc": (lambda job: job.cc, lambda job: job.cc or ""),
    "-o": (lambda job: job.optimisation, lambda job: OPTIMISATIONS[job.optimisation][0]),
    "--lto": (lambda job: job.lto, lambda job: "LTO" if job.lto else "no LTO"),
    "--mlen": (
        lambda job: job.settings.message_bytes,
        lambda job: counted(job.settings.message_bytes, "byte"),
    ),
}


def prepared(jobs: Sequence[Job], note: Note) -> list[Job]:
    """Label the combinations, and drop what would be measured twice.

    Raise if a board or a compiler works in no combination, before anything is measured.
    """
    if jobs[0].kernels and len({job.settings.message_bytes for job in jobs}) > 1:
        raise UsageError("--kernels excludes --mlen", "a probe chooses its own lengths")
    jobs = _without_needless_lengths(jobs, note)
    if len(jobs) > 1 and len(set(map(_build, jobs))) == 1 and not jobs[0].connection:
        choose_target(jobs[0].platform)  # names missing tools once, and not for each length
    return _checked([replace(job, combination=_label(job, jobs)) for job in jobs], note)


def _short(platform: str) -> str:
    return Path(platform).stem if Path(platform).is_file() else platform


def _label(job: Job, jobs: Sequence[Job]) -> str:
    alike = [each for each in jobs if each.name == job.name]
    words = [name(job) for value, name in _AXES.values() if len(set(map(value, alike))) > 1]
    return ", ".join(words)


def _build(job: Job) -> Hashable:
    return job.name, job.platform, job.cc, job.optimisation, job.lto


def _without_needless_lengths(jobs: Sequence[Job], note: Note) -> list[Job]:
    """Measure what takes no message at the first length alone."""
    first = {_build(job): job.settings.message_bytes for job in reversed(jobs)}
    kept: list[Job] = []
    others: dict[str, None] = {}
    for job in jobs:
        chosen = job.catalog.implementations
        taking = tuple(each for each in chosen if each.scheme.kind.takes_message)
        if job.settings.message_bytes == first[_build(job)] or taking == chosen:
            kept.append(job)
            continue
        others |= dict.fromkeys(each.scheme.name for each in chosen if each not in taking)
        if taking:
            kept.append(replace(job, catalog=replace(job.catalog, implementations=taking)))
    if others:
        note(f"--mlen does not apply to {', '.join(others)}: measured at the first length alone.")
    return kept


def _checked(jobs: Sequence[Job], note: Note) -> list[Job]:
    """Settle each build as bench will. Of those that come out alike, keep the first."""
    builds = {_build(job): job for job in reversed(jobs)}
    settled: dict[Hashable, Hashable] = {build: build for build in builds}
    errors: dict[Hashable, MupqError] = {}
    lost: dict[str, BoardLostError] = {}  # by address: each try would wait for it anew
    for build, job in builds.items():
        if sum(each.name == job.name for each in builds.values()) == 1:
            continue
        try:
            if job.address in lost:
                raise lost[job.address]
            with open_session(job, of_waiting=note) as session:
                c = session.configuration
                settled[build] = (job.name, c.board, c.record)
        except MupqError as error:
            errors[build] = error
            if isinstance(error, BoardLostError):
                lost[job.address] = error
    _refuse_useless_values(jobs, errors)

    kept: dict[Hashable, Job] = {}
    for job in jobs:
        first = kept.setdefault((settled[_build(job)], job.settings.message_bytes), job)
        if first.title != job.title:
            note(f"'{job.title}' is the same build as '{first.title}', and is measured once.")
    return list(kept.values())


def _refuse_useless_values(jobs: Sequence[Job], errors: dict[Hashable, MupqError]) -> None:
    if all(_build(job) in errors for job in jobs):
        raise errors[_build(jobs[0])]
    for job in jobs:
        # A board of --boards that fails as a whole stops no other, whatever its values.
        peers = [each for each in jobs if each.name == job.name]
        if all(_build(each) in errors for each in peers):
            continue
        for value, _ in _AXES.values():
            if all(_build(each) in errors for each in jobs if value(each) == value(job)):
                raise errors[_build(job)]
