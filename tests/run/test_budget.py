import pytest

from mupq.run.harness import Speed
from mupq.run.measuring import affordable_samples, seconds_sampling
from mupq.store import CoreState, Counter


@pytest.mark.parametrize(("seconds", "samples"), [(0, 1001), (0.125, 80), (2, 5), (500, 5)])
def test_timed_samples_follow_the_time_of_the_trial(seconds, samples):
    assert affordable_samples(Counter("perf_event", "cycles"), 2, {}, seconds) == samples


@pytest.mark.parametrize("seconds", [0.001, 1000])
@pytest.mark.parametrize(("count", "samples"), [(1000, 101), (62_500_000, 16), (10**10, 5)])
def test_exact_samples_do_not_depend_on_the_host(count, samples, seconds):
    trial = {"sign": (count,) * 5}
    assert affordable_samples(Counter("qemu", "instructions"), 2, trial, seconds) == samples


@pytest.mark.parametrize(
    ("unit", "frequency", "seconds"),
    [("nanoseconds", (7,), 0.01), ("cycles", (1_000_000, 2_000_000), 0.005), ("cycles", (), 3)],
)
def test_a_slow_line_is_not_charged_to_the_budget(unit, frequency, seconds):
    speed = Speed({"sign": (2_000_000,) * 5}, {}, CoreState(pace=frequency))
    assert seconds_sampling(Counter("clock", unit), speed, elapsed=3) == pytest.approx(seconds)
