"""Chooses the best counter that works."""

from mupq.errors import MupqError
from mupq.run.errors import ProgramError
from mupq.run.harness import Harness
from mupq.store import Counter, Rejection

BEST_FIRST = ("perf_event", "qemu", "clock")


def choose_counter(harness: Harness) -> tuple[Counter, int | None]:
    """The counter, and the core that programs pin themselves to when they use it."""
    rejected: list[Rejection] = []
    for name in BEST_FIRST:
        reason = harness.connection.rules_out(name)
        if not reason:
            try:
                unit, core = harness.try_counter(name)
                return Counter(name, unit, tuple(rejected)), core
            except ProgramError as error:
                reason = "; ".join(str(error).splitlines())
        rejected.append(Rejection(name, reason))
    reasons = "".join(f"\n  {each.counter}: {each.reason}" for each in rejected)
    raise MupqError(f"no counter works here:{reasons}")


def is_exact(counter: Counter) -> bool:
    """Whether its counts stay the same however busy the machine is."""
    return counter.name == "qemu"


def describe(counter: Counter) -> str:
    lines = [f"Counter: {counter.name}, in {counter.unit}"]
    lines += [f"  not {each.counter}: {each.reason}" for each in counter.rejected]
    return "\n".join(lines)
