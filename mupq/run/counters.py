"""Chooses the best counter that works, or the one that the user asked for."""

import re
from dataclasses import dataclass, field, replace

from mupq.errors import MupqError, UsageError
from mupq.run.errors import Fault, ProgramError
from mupq.run.harness import Harness
from mupq.store import Counter, Machine, Rejection, Unit

NAMES = ("perf_event", "kperf", "thread_selfcounts", "pmccntr", "qemu", "clock")  # best first

_CORE_TYPES = {  # by the implementer and the part in MIDR_EL1
    (0x41, 0xD03): "Cortex-A53",
    (0x41, 0xD05): "Cortex-A55",
    (0x41, 0xD08): "Cortex-A72",
    (0x41, 0xD0B): "Cortex-A76",
    (0x41, 0xD0C): "Neoverse N1",
    (0x41, 0xD40): "Neoverse V1",
    (0x41, 0xD4F): "Neoverse V2",
    (0x61, 0x022): "Apple M1 efficiency core",
    (0x61, 0x023): "Apple M1 performance core",
}


@dataclass(frozen=True)
class Trial:
    """What came of trying one counter. Without a problem, it works."""

    name: str
    problem: str = ""  # the cause and the remedy
    unit: Unit | None = None
    core: int | None = None
    about: dict[str, str] = field(default_factory=dict)
    code: Fault | None = None  # of the problem, if the program reported it


def survey(harness: Harness, cpu: int | None = None) -> list[Trial]:
    """Every counter that this kind of system could have, best first."""
    trials = (_try(harness, name, cpu) for name in NAMES)
    return [trial for trial in trials if trial.code is not Fault.UNSUPPORTED]


def set_up(
    harness: Harness, forced: str | None = None, cpu: int | None = None
) -> tuple[Counter, Machine]:
    """The counter, and the connection's machine with what the program found out about it."""
    rejected: list[Rejection] = []
    under_qemu = harness.connection.machine.connection == "qemu"
    for name in [forced] if forced else NAMES:
        trial = _try(harness, name, cpu)
        if trial.unit and name == "clock" and under_qemu and not forced:
            trial = Trial(name, "it would time the emulator. If you want that: --counter clock")
        if trial.unit:
            if name == "qemu" and cpu is not None:
                raise UsageError("--cpu means nothing under QEMU, whose count is the same anywhere")
            scope, pmu = trial.about.get("scope", ""), trial.about.get("pmu", "")
            counter = Counter(name, trial.unit, tuple(rejected), bool(forced), cpu, scope, pmu)
            return counter, _described(harness.connection.machine, trial)
        if trial.code is Fault.CORE:
            raise MupqError(trial.problem)
        if forced:
            raise MupqError(f"the counter {name} does not work here: {trial.problem}")
        if trial.code is not Fault.UNSUPPORTED:
            rejected.append(Rejection(name, trial.problem))
    reasons = "".join(f"\n  {each.counter}: {each.reason}" for each in rejected)
    raise MupqError(f"no counter works here:{reasons}")


def is_exact(counter: Counter) -> bool:
    """Whether its counts stay the same however busy the machine is."""
    return counter.name == "qemu"


def describe(counter: Counter) -> str:
    lines = [f"Counter: {counter.name}, in {counter.unit}"]
    lines += [f"  not {each.counter}: {each.reason}" for each in counter.rejected]
    return "\n".join(lines)


def _try(harness: Harness, name: str, cpu: int | None) -> Trial:
    connection = harness.connection
    if reason := connection.rules_out(name):
        return Trial(name, reason)
    if connection.machine.connection == "qemu" and name not in ("perf_event", "qemu", "clock"):
        return Trial(name, "it exists only on real machines", code=Fault.UNSUPPORTED)
    try:
        opened = harness.try_counter(name, cpu)
    except ProgramError as error:
        return Trial(name, "; ".join(str(error).splitlines()), code=error.code)
    emulated = connection.machine.emulated or "emulator" in opened.about
    unit = "emulated cycles" if emulated and opened.unit == "cycles" else opened.unit
    return Trial(name, "", unit, opened.core, opened.about)


def _described(machine: Machine, trial: Trial) -> Machine:
    # Under qemu-aarch64, sysfs describes the host.
    core_type = "" if machine.connection == "qemu" else _core_type(trial.about)
    return replace(
        machine,
        cpu=machine.cpu or core_type or "unknown",
        emulated=machine.emulated or "emulator" in trial.about,
        core=trial.core,
        core_type=core_type,
    )


def _core_type(about: dict[str, str]) -> str:
    if not re.fullmatch("0x[0-9a-f]+", about.get("midr", "")):
        return about.get("cpu", "")
    midr = int(about["midr"], 16)
    implementer, part = midr >> 24 & 0xFF, midr >> 4 & 0xFFF
    return _CORE_TYPES.get((implementer, part), f"implementer {implementer:#x}, part {part:#x}")
