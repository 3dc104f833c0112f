"""Names runs by the conditions in which they differ."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from mupq.store import SIMULATED, Run, run_conditions

MESSAGE = "message length"
# What makes a machine and its counter, beside the board. These are names of `conditions`.
MACHINE = (
    "unit",
    "emulation",
    "host",
    "CPU",
    "core type",
    "connection",
    "counter",
    "counter scope",
    "PMU",
    "timing model",
)
_OPTIMISATION = re.compile(r"-O\w*")
_OF_LTO = re.compile(r"-flto(=.*)?|-fuse-ld=.*")
_OF_BOARD = re.compile(r"-m(arch|tune|cpu|mcu)=.*|-DPQV8_CORE_.*")


def conditions(run: Run) -> dict[str, str]:
    """Return all that can change a figure, with the choice of --symmetric."""
    return run_conditions(run) | {"symmetric code": run.conditions.get("symmetric code", "pqv8")}


def differences(runs: Sequence[Run]) -> list[dict[str, str]]:
    """Return, for each run, short names for the conditions in which the runs differ.

    All have the same keys, and no two the same values. A value is empty where a run has nothing of
    the sort. What follows from another difference, as a CPU does from its board, is left out.
    """
    found: list[dict[str, str]] = [{} for _ in runs]
    for name, values, is_implied in _candidates(runs):
        so_far = [tuple(each.values()) if is_implied else () for each in found]
        if len(set(zip(so_far, values, strict=True))) > len(set(so_far)):
            for each, value in zip(found, values, strict=True):
                each[name] = value
    return found


def _candidates(runs: Sequence[Run]) -> Iterator[tuple[str, list[str], bool]]:
    """Yield each condition, its value in each run, and whether the earlier ones may imply it."""
    stored = [conditions(run) for run in runs]

    def of(name: str, form: str = "{}") -> list[str]:
        return [each[name] and form.format(each[name]) for each in stored]

    flags = [run.toolchain.flags for run in runs]
    shared = {flag for its in flags for flag in its if all(flag in other for other in flags)}
    own = [[flag for flag in its if flag not in shared] for its in flags]
    yield "board", places(runs), False
    yield from ((name, of(name), True) for name in MACHINE)
    yield "compiler", [compiler_name(run.toolchain.version) for run in runs], False
    yield "compiler version", of("compiler"), True
    yield "compiler command", of("compiler command"), True
    yield "target", [shlex.join(filter(_OF_BOARD.fullmatch, its)) for its in own], True
    yield "optimisation", list(map(optimisation, flags)), False
    yield "LTO", ["LTO" if run.toolchain.lto else "no LTO" for run in runs], False
    yield "flags", [shlex.join(filter(_is_other_flag, its)) for its in own], False
    yield "symmetric code", of("symmetric code", "{} hashing"), False
    yield MESSAGE, of(MESSAGE), False
    yield "seed", of("seed", "seed {}"), False
    yield "revision", [_short_revision(run.revision) for run in runs], False
    yield "whole revision", of("source revision"), True
    yield "all flags", of("flags"), True
    yield "core", of("core", "core {}"), True
    yield "started", [run.started for run in runs], True
    yield "position", [f"run {place}" for place, _ in enumerate(runs, 1)], True


def optimisation(flags: Sequence[str]) -> str:
    """Return the -O flag that counts."""
    return ["-O0", *filter(_OPTIMISATION.fullmatch, flags)][-1]


def _is_other_flag(flag: str) -> bool:
    return not any(known.fullmatch(flag) for known in (_OPTIMISATION, _OF_LTO, _OF_BOARD))


def places(runs: Sequence[Run]) -> list[str]:
    """Return each run's name or else its board, and both if that name went with several boards."""
    boards = Counter(name for name, _ in {(run.name, run.machine.board) for run in runs})
    return [
        f"{run.name} ({run.machine.board})"
        if run.name and boards[run.name] > 1
        else run.name or run.machine.board
        for run in runs
    ]


def compiler_name(version: str) -> str:
    """Shorten the first line of a compiler's --version, to 'gcc 12.2' or 'Apple clang 15.0'."""
    if clang := re.search(r"((?:Apple )?clang)(?: version)? (\d+(?:\.\d+)?)", version):
        return f"{clang[1]} {clang[2]}"
    gcc = re.match(r"(?:\S*-)?g?cc\S* (?:\(.*?\) )?(\d+(?:\.\d+)?)", version)
    return f"gcc {gcc[1]}" if gcc else version


def _short_revision(revision: str) -> str:
    return "revision " + re.sub(r"^.*\+([0-9a-f]{7})[0-9a-f]*", r"\1", revision)


def labels(runs: Sequence[Run]) -> list[str]:
    """Label each run by its name or board, by what differs, and by what stood in for the board."""
    return [
        ", ".join(dict.fromkeys(filter(None, (place, *its.values(), stand_in(run)))))
        for run, place, its in zip(runs, places(runs), differences(runs), strict=True)
    ]


def stand_in(run: Run) -> str:
    """Say what stood in for the board, so that no title passes for it; nothing if it ran itself."""
    if model := run.counter.model:
        return f"modelled {model.title}"
    if run.counter.unit == SIMULATED:
        return "simulated"
    return "emulated" if run.machine.emulated else ""


def on_chip(run: Run) -> bool:
    """Tell whether the run is of a chip that has flash and no operating system."""
    return run.counter.unit == SIMULATED
