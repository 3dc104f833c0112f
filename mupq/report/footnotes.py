"""The few lines under a table that let it stand alone."""

import shlex
import textwrap
from collections.abc import Sequence

from mupq.report.model import WEAK_LEGEND, is_weak
from mupq.report.notes import SYMMETRIC, UNITS, board_of, cpu_of, warnings
from mupq.report.summary import ENOUGH_SAMPLES
from mupq.report.view import View
from mupq.store import Run

_LONGEST_WARNING = 260  # a longer one lists many names, and is given in full after the tables
_MOST_NAMES = 4


def footnotes(seen: Sequence[View], labelled: bool = False) -> tuple[str, ...]:
    """What holds for every run is said once."""
    facts = [_facts(view.run) for view in seen]
    shared = [fact for fact in facts[0] if all(fact in its_facts for its_facts in facts)]
    lines = []
    for view, its_facts in zip(seen, facts, strict=True):
        if own := [fact for fact in its_facts if fact not in shared]:
            lines.append(f"{view.label}: {' '.join(own)}")
    if shared:
        lines.append(("Every run: " if labelled else "") + " ".join(shared))
    for view in seen:
        prefix = f"Warning ({view.label}):" if labelled else "Warning:"
        lines += [f"{prefix} {warning}" for warning in _warnings(view.whole)]
    if labelled:
        lines.append("A speed-up is a ratio of medians within one run.")
    counts = {len(s) for view in seen for each in view.whole.results for s in each.speed.values()}
    if len(counts) > 1:
        lines.append("Within a scheme, a speed-up is over the rounds that both sides have.")
    if scant := _scant(seen):
        lines.append(f"With n below {ENOUGH_SAMPLES}, a median may include a retry: {scant}.")
    if any(is_weak(each.security) for view in seen for each in view.run.results):
        lines.append(WEAK_LEGEND)
    return tuple(lines)


def _facts(run: Run) -> list[str]:
    machine, toolchain, counter = run.machine, run.toolchain, run.counter
    scope = f", in {counter.scope}" if counter.scope else ""
    linking = "with LTO" if toolchain.lto else "without LTO"
    facts = [
        f"Unit: {UNITS[counter.unit]}.",
        f"Board: {board_of(machine)}, {cpu_of(machine)}.",
        f"Counter: {counter.name}{scope}.",
        f"Compiler: {toolchain.version}, {shlex.join(toolchain.flags)}, {linking}.",
        _symmetric(run),
        _samples(run),
        f"Revision {run.revision}.",
    ]
    return list(filter(None, facts))


def _symmetric(run: Run) -> str:
    users: dict[str, dict[str, None]] = {}
    for each in run.results:
        code = SYMMETRIC.get(each.symmetric, each.symmetric)
        if each.own_symmetric:
            users.setdefault("partly its own", {})[each.label] = None
        if code:
            users.setdefault(code, {})[each.implementation] = None
    parts = [f"{code} ({_few(list(names))})" for code, names in users.items()]
    return f"Hashing and AES: {'; '.join(parts)}." if parts else ""


def _samples(run: Run) -> str:
    counts = [len(samples) for each in run.results for samples in each.speed.values()]
    if not counts:
        return ""
    span = " to ".join(dict.fromkeys(f"{count:,}" for count in (min(counts), max(counts))))
    signs = any(each.kind == "sign" for each in run.results)
    return f"n = {span}" + (f", with {run.message_bytes}-byte messages." if signs else ".")


def _scant(seen: Sequence[View]) -> str:
    """Baselines count too, even if they have no row."""
    names = dict.fromkeys(
        each.label
        for view in seen
        for result in view.run.results
        for each in (result, view.baseline_of(result))
        if each and 0 < min(map(len, each.speed.values()), default=0) < ENOUGH_SAMPLES
    )
    return _few(list(names))


def _warnings(run: Run) -> list[str]:
    lines = [textwrap.shorten(each, _LONGEST_WARNING, placeholder=" ...") for each in warnings(run)]
    if failed := [each.label for each in run.failures]:
        lines.append(f"Failed, and so without a row: {_few(failed)}.")
    return lines


def _few(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {rest} more" if rest > 0 else "")
