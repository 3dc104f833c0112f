"""Joins runs of equal conditions and different rows into one run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from mupq import stats
from mupq.errors import UsageError
from mupq.report.labels import conditions
from mupq.report.model import first_names, keys
from mupq.store import Run

_REVISION = "source revision"
_KERNELS = "--kernels"  # in Run.sources: the file that --kernels gave, and its headers
_EITHER = "|"
_COMMON = "sources of common/"  # in Run.conditions: a digest of the harness and the shared code


def joined(runs: Sequence[Run]) -> Run:
    """Return one run with the rows of all, or raise a UsageError that names what prevents it."""
    if len(runs) == 1:
        return runs[0]
    if causes := obstacles(runs):
        raise UsageError(
            "\n  ".join(["these runs cannot be joined into one column:", *causes]),
            "show them side by side, or measure again under the same conditions",
        )
    results = tuple(each for run in runs for each in run.results)
    measured = {name for each in results for name in (each.label, each.scheme)}
    failures = (each for run in runs for each in run.failures if each.label not in measured)
    skipped = (each for run in runs for each in run.skipped if each.label not in measured)
    warnings = keys(run.warnings for run in runs)
    if not stats.is_exact(runs[0].counter.unit):
        warnings.append(
            f"Joined from {len(runs)} runs: a ratio of rows from two includes the machine's drift."
        )
    sources = _sources(runs)
    if changed := [f"{d}/{n}" for d, its in sources.items() for n in its if _EITHER in its[n]]:
        warnings.append(f"Joined from runs between which files changed: {first_names(changed)}.")
    return replace(
        runs[0],
        started=min(run.started for run in runs),
        revision=" and ".join(keys([run.revision] for run in runs)),
        results=results,
        failures=tuple(dict.fromkeys(failures)),
        skipped=tuple(dict.fromkeys(skipped)),
        warnings=tuple(warnings),
        complete=all(run.complete for run in runs),
        conditions=_conditions(runs),
        sources=sources,
        name=" and ".join(keys([run.name] for run in runs if run.name)),
    )


def _conditions(runs: Sequence[Run]) -> dict[str, str]:
    """Merge the stored conditions. The runs may have been asked for other samples and figures."""
    merged = {name: its for run in runs for name, its in run.conditions.items()}
    for name, between in (("samples", " and "), ("measured", ", ")):
        if name in merged:
            values = keys(run.conditions.get(name, "").split(between) for run in runs)
            merged[name] = between.join(filter(None, values))
    return merged


def _sources(runs: Sequence[Run]) -> dict[str, dict[str, str]]:
    """Merge the files' digests, if every run has them.

    A file that changed between the runs gets a digest that no file has, so rerun names it.
    """
    if not all(run.sources for run in runs):
        return {}
    merged = {}
    for folder in keys(run.sources for run in runs):
        each = [run.sources.get(folder, {}) for run in runs]
        merged[folder] = {
            name: _EITHER.join(keys([its[name]] for its in each if name in its))
            for name in keys(each)
        }
    return merged


def obstacles(runs: Sequence[Run]) -> list[str]:
    """Say what keeps the runs from being joined; nothing if they can be."""
    return [*_unequal_conditions(runs), *_unequal_kernels(runs), *_rows_in_two(runs)]


def _unequal_conditions(runs: Sequence[Run]) -> Iterator[str]:
    """Name what differs. Revisions may, where the harness and the shared code are the same."""
    stored = [conditions(run) for run in runs]
    digests = {run.conditions.get(_COMMON) for run in runs}
    is_same_code = len(digests) == 1 and None not in digests
    for name in stored[0]:
        values = keys([each[name] or "none"] for each in stored)
        if len(values) > 1 and not (name == _REVISION and is_same_code):
            yield f"different {name}: {' against '.join(values)}"
    if len(digests - {None}) > 1:
        yield "different sources of common/, which holds the harness and the shared hashing and AES"


def _unequal_kernels(runs: Sequence[Run]) -> Iterator[str]:
    """Name the schemes that two files of kernels timed, in which one name may be two jobs."""
    schemes = keys(
        [each.scheme]
        for a, b in combinations(runs, 2)
        if a.sources.get(_KERNELS) != b.sources.get(_KERNELS)
        for each in a.results
        if any(each.scheme == other.scheme for other in b.results)
    )
    if schemes:
        yield f"different files of kernels: {first_names(schemes)}"


def _rows_in_two(runs: Sequence[Run]) -> Iterator[str]:
    """Name the rows that two runs have. A failure gives way only to a later run's result."""
    twice: list[str] = []
    for earlier, later in combinations(sorted(runs, key=lambda run: run.started), 2):
        again = {each.label for each in later.results} | {each.label for each in later.failures}
        twice += (each.label for each in earlier.results if {each.label, each.scheme} & again)
    if twice:
        yield f"in more than one run: {first_names(keys([twice]))}"
