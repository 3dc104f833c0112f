"""The counters. All that the framework knows about one is its row in COUNTERS."""

from dataclasses import dataclass

from mupq.store import Unit


@dataclass(frozen=True)
class CounterType:
    """One source of samples. The harness has a `struct counter` of the same name."""

    name: str  # for --counter, and as a run stores it
    unit: Unit
    # Its counts depend on the input alone. Programs then run side by side and on any core, and
    # their budget is spent at a nominal rate.
    deterministic: bool = False
    plugin: str = ""  # the QEMU plugin, in common/harness/qemu, that does the counting


# Best first. Read it at call time: a test may add a row.
COUNTERS = {
    counter.name: counter
    for counter in (
        CounterType("perf_event", "cycles"),
        CounterType("kperf", "cycles"),
        CounterType("thread_selfcounts", "cycles"),
        CounterType("pmccntr", "cycles"),
        CounterType("qemu", "instructions", deterministic=True, plugin="count"),
        CounterType("clock", "nanoseconds"),
    )
}
