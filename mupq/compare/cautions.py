"""What a reader must know before believing a comparison."""

import shlex
from collections.abc import Callable, Iterator

from mupq.compare.interval import RELIABLE_SAMPLES
from mupq.compare.rows import Comparison, Row
from mupq.report import caveats
from mupq.store import Run


def conditions(run: Run) -> dict[str, str]:
    """All that changes a figure though the code is the same."""
    machine, toolchain, counter = run.machine, run.toolchain, run.counter
    place = [machine.connection, machine.host, "emulated" if machine.emulated else ""]
    return {
        "board": f"{machine.board} ({_joined(*place)})",
        "CPU": _joined(machine.cpu, machine.core_type),
        "compiler": toolchain.version,
        "flags": _joined(shlex.join(toolchain.flags), "LTO" if toolchain.lto else "no LTO"),
        "counter": _joined(counter.name, counter.scope, counter.pmu),
        "message length": f"{run.message_bytes:,} bytes",
    }


def cautions(comparison: Comparison) -> Iterator[str]:
    a, b = comparison.a.run, comparison.b.run
    before, after = conditions(a), conditions(b)
    for name in before:
        if before[name] != after[name]:
            yield f"Different {name}: A has {before[name]}; B has {after[name]}."
    for remark, applies in _ABOUT_ROWS.items():
        if schemes := dict.fromkeys(row.b.scheme for row in comparison.rows if applies(row)):
            yield f"{remark} ({', '.join(schemes)})."
    if a is b:
        yield from caveats(a)
    else:
        yield from (f"A: {line}" for line in caveats(a))
        yield from (f"B: {line}" for line in caveats(b))


def _gives_other_bytes(row: Row) -> bool:
    answers = {row.a.first_answer, row.b.first_answer} - {""}
    return row.a.sizes != row.b.sizes or len(answers) > 1


_ABOUT_ROWS: dict[str, Callable[[Row], bool]] = {
    "A and B give different sizes or answers, so they may not do the same work": _gives_other_bytes,
    "A and B link different code for hashing and AES, which is part of the ratio": (
        lambda row: row.a.symmetric != row.b.symmetric
    ),
    f"Under {RELIABLE_SAMPLES} samples can miss rare retries, making the interval too narrow": (
        lambda row: min(row.counts) < RELIABLE_SAMPLES
    ),
}


def _joined(*parts: str) -> str:
    return ", ".join(dict.fromkeys(filter(None, parts)))
