"""What the state of the core means for a run's figures."""

from collections.abc import Iterator

from mupq.store import Result, Run

# A clock below this share of the run's highest has sagged. Readings scatter by a percent or two.
STEADY_SHARE = 0.95
# Without a cycle counter the pace also shows other load, which is no fault of the clock.
STEADY_SHARE_OF_LOOP = 0.85
# Apple's clock falls as more cores of a cluster wake, however cool they are: an M1's by 5%.
STEADY_SHARE_ON_APPLE = 0.85
_FIXED_GOVERNORS = ("", "performance", "userspace")


def governor_advice(governor: str) -> str:
    """Nothing for a governor that leaves the clock alone."""
    if governor in _FIXED_GOVERNORS:
        return ""
    return (
        f"The {governor} governor may change the clock, and with it what memory costs. Fix it: "
        "echo performance | sudo tee /sys/devices/system/cpu/cpu*/cpufreq/scaling_governor"
    )


def lowest_steady_pace(run: Run) -> float:
    share = STEADY_SHARE if run.counter.unit == "cycles" else STEADY_SHARE_OF_LOOP
    if run.machine.cpu.startswith("Apple"):
        share = min(share, STEADY_SHARE_ON_APPLE)
    return share * max(_paces(run), default=0)


def has_sagged(result: Result, steady_pace: float) -> bool:
    return any(pace < steady_pace for pace in result.core_state.pace)


def core_remarks(run: Run) -> Iterator[str]:
    if run.counter.unit == "cycles" and (paces := _paces(run)):
        span = " to ".join(dict.fromkeys(map(_megahertz, (min(paces), max(paces)))))
        yield f"Measured clock: {span} MHz."
    if discarded := sum(result.core_state.discarded for result in run.results):
        yield f"Rounds discarded and run again, as multiplexed or on a slower core: {discarded:,}."


def core_warnings(run: Run) -> Iterator[str]:
    states = [result.core_state for result in run.results]
    yield from filter(None, map(governor_advice, sorted({state.governor for state in states})))
    steady_pace = lowest_steady_pace(run)
    if sagged := [result for result in run.results if has_sagged(result, steady_pace)]:
        names = ", ".join(each.label for each in sagged)
        paces = _paces(run)
        yield (
            f"The clock sagged to {min(paces) / max(paces):.0%} of its highest, as it does when a "
            f"core is throttled. Check the cooling, the power supply and other load ({names})."
        )
    cores = sorted({state.core for state in states if state.core is not None})
    if cores and cores != [run.machine.core]:
        yield f"The samples come from core {' and '.join(map(str, cores))}, not as planned."
    if any(state.placement_unchecked for state in states):
        yield "This system does not tell which type of core ran, so a slower one may have."


def _paces(run: Run) -> list[int]:
    """An emulator's pace is that of its host, and says nothing."""
    if run.machine.emulated:
        return []
    return [pace for result in run.results for pace in result.core_state.pace]


def _megahertz(pace: int) -> str:
    return f"{round(pace / 1000):,}"
