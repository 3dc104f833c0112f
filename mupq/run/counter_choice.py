"""Tries the counters, and chooses the best that works or the one that the user asked for."""

import re
from dataclasses import dataclass, field, replace

from mupq.boards.architectures import core_with
from mupq.counters import COUNTERS, CounterType
from mupq.errors import Fault, MeasurementError, MupqError, ProgramError, UsageError
from mupq.run.harness import Harness
from mupq.store import Counter, Machine, Rejection, Unit


@dataclass(frozen=True)
class Trial:
    """What came of trying one counter: its unit if it works, and otherwise an error."""

    counter: CounterType
    error: ProgramError | None = None
    unit: Unit | None = None
    core: int | None = None
    about: dict[str, str] = field(default_factory=dict)

    @property
    def reason(self) -> str:
        """The cause and the remedy, as one line unless the remedy has several."""
        assert self.error
        cause = "; ".join(self.error.message.splitlines())
        return str(MupqError(cause, self.error.remedy))


def survey(harness: Harness, cpu: int | None = None) -> list[Trial]:
    """Try every counter that this kind of system could have, best first."""
    trials = (_try(harness, counter, cpu) for counter in _unasked(harness))
    return [each for each in trials if not (each.error and each.error.code is Fault.UNSUPPORTED)]


def choose_counter(
    harness: Harness, forced: str | None = None, cpu: int | None = None
) -> tuple[Counter, Machine]:
    """Return the counter, and the connection's machine with what the program found out about it."""
    rejected: list[Rejection] = []
    for counter in [COUNTERS[forced]] if forced else _unasked(harness):
        trial, name = _try(harness, counter, cpu), counter.name
        if trial.unit == "nanoseconds" and harness.connection.emulated and not forced:
            remedy = f"if you want that: --counter {name}"
            trial = Trial(counter, MeasurementError("it would time the emulator", remedy))
        if not trial.error:
            assert trial.unit
            if counter.deterministic and not counter.is_model and cpu is not None:
                under = counter.connection or "QEMU"
                raise UsageError(
                    f"--cpu means nothing under {under}, whose count is the same anywhere"
                )
            scope, pmu = trial.about.get("scope", ""), trial.about.get("pmu", "")
            chosen = Counter(name, trial.unit, tuple(rejected), bool(forced), cpu, scope, pmu)
            return chosen, _machine(harness, trial)
        if trial.error.code is Fault.CORE:
            raise MupqError(trial.error.message, trial.error.remedy)
        if forced:
            cause = f"the counter {name} does not work here: {trial.error.message}"
            raise MupqError(cause, trial.error.remedy)
        if trial.error.code is not Fault.UNSUPPORTED:
            rejected.append(Rejection(name, trial.reason))
    reasons = "".join(f"\n  {each.counter}: {each.reason}" for each in rejected)
    raise MupqError(f"no counter works here:{reasons}")


def _unasked(harness: Harness) -> list[CounterType]:
    name, counters = harness.connection.endpoint.connection, COUNTERS.values()
    own = [counter for counter in counters if counter.connection == name]
    return own or [counter for counter in counters if not (counter.is_model or counter.connection)]


def _try(harness: Harness, counter: CounterType, cpu: int | None) -> Trial:
    connection = harness.connection
    if counter not in (usable := _unasked(harness)):
        if counter.connection:
            return Trial(
                counter, MeasurementError(f"the programs do not run under {counter.connection}")
            )
        if usable[0].connection:
            return Trial(counter, MeasurementError(f"there is only {usable[0].name}"))
    if counter.plugin and (error := connection.plugin_error(counter.plugin)):
        return Trial(counter, MeasurementError(error.message, error.remedy))
    if counter.unit == "cycles" and connection.emulated:
        # The reason is the same for all of them, so only the best is listed.
        best = next(each for each in COUNTERS.values() if each.unit == "cycles")
        code = Fault.MACHINE if counter is best else Fault.UNSUPPORTED
        return Trial(counter, MeasurementError("an emulated CPU has no cycles to count", "", code))
    try:
        opened = harness.try_counter(counter.name, cpu)
        if opened.unit != counter.unit:
            raise MeasurementError(f"the harness counts {opened.unit} with it, not {counter.unit}")
    except ProgramError as error:
        return Trial(counter, error)
    emulated = connection.machine.emulated or "emulator" in opened.about
    unit = "emulated cycles" if emulated and opened.unit == "cycles" else opened.unit
    return Trial(counter, None, unit, opened.core, opened.about)


def _machine(harness: Harness, trial: Trial) -> Machine:
    machine, midr = harness.connection.machine, trial.about.get("midr", "")
    core_type = trial.about.get("cpu", "")
    if re.fullmatch("0x[0-9a-f]+", midr):
        core_type = core_with(int(midr, 16) >> 24 & 0xFF, int(midr, 16) >> 4 & 0xFFF).title
    if harness.connection.emulated:  # sysfs then describes the host
        core_type = ""
    return replace(
        machine,
        cpu=machine.cpu or core_type or "unknown",
        emulated=machine.emulated or "emulator" in trial.about,
        core=trial.core,
        core_type=core_type,
    )
