"""The counters. All that the framework knows about one is its row in COUNTERS."""

from dataclasses import dataclass

from mupq.store import MODELLED, SIMULATED, Unit


@dataclass(frozen=True)
class CounterType:
    """One source of samples. The harness has a `struct counter` of the same name."""

    name: str  # for --counter, and as a run stores it
    unit: Unit
    # Instructions a second, if its counts depend on the input alone. Its budget is spent at this
    # nominal rate, so that n is the same on every host, and programs run side by side.
    rate: int = 0
    plugin: str = ""  # the QEMU plugin, in common/harness/qemu, that does the counting
    budget: float = 2.0  # seconds of samples for each implementation, without --budget
    connection: str = ""  # the one that has it, and then has no other

    @property
    def deterministic(self) -> bool:
        return self.rate > 0

    @property
    def is_model(self) -> bool:
        """Whether it estimates. It then runs under QEMU, and only if it is asked for by name."""
        return self.unit == MODELLED


# Best first. Read it at call time: a test may add a row.
COUNTERS = {
    counter.name: counter
    for counter in (
        CounterType("perf_event", "cycles"),
        CounterType("kperf", "cycles"),
        CounterType("thread_selfcounts", "cycles"),
        CounterType("pmccntr", "cycles"),
        CounterType("qemu", "instructions", rate=500_000_000, plugin="count"),
        CounterType("clock", "nanoseconds"),
        CounterType("model", MODELLED, rate=5_000_000, plugin="model", budget=10.0),
        CounterType("simavr", SIMULATED, rate=30_000_000, budget=0.2, connection="simavr"),
    )
}
