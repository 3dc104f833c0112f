"""What a program finds when it tries each counter on the chosen platform."""

from collections.abc import Iterator, Sequence

from mupq.doctor.findings import Finding, State
from mupq.report.notes import governor_advice
from mupq.run.counters import Trial
from mupq.store import Machine


def counter_findings(machine: Machine, trials: Sequence[Trial]) -> Iterator[Finding]:
    """`trials` has the best counter first. Those below the first that works are not missed."""
    best = next((trial for trial in trials if not trial.problem), None)
    under_qemu = machine.connection == "qemu"
    for trial in trials[: trials.index(best)] if best else trials:
        if (trial.name == "qemu") == under_qemu:  # the others could never work here
            yield Finding(State.LACKING, f"Counter {trial.name}", trial.problem)
    if best is None:
        yield Finding(State.BROKEN, "Counter", "none works")
        return

    core = "" if best.core is None else f" on core {best.core}"
    if best.unit in ("cycles", "instructions"):
        yield Finding(State.OK, f"Counter {best.name}", f"it counts {best.unit}{core}")
    else:
        detail = f"it counts only {best.unit}{core}, which are no core's cycles"
        yield Finding(State.LACKING, f"Counter {best.name}", detail)
    if under_qemu:
        detail = "an emulator has none, so they take a real board"
        yield Finding(State.LACKING, "Cycles", detail, "pqv8 doctor --ssh USER@HOST")
    elif governor := best.about.get("governor"):
        advice = governor_advice(governor)
        yield Finding(State.LACKING if advice else State.OK, "Governor", advice or governor)
