"""What holds for each of the PMU's counters, and how it reaches the tables."""

import csv
import io
from dataclasses import replace

import pytest

from mupq import report, store
from mupq.errors import MupqError, ProgramError
from mupq.report.comma_separated import comma_separated
from mupq.report.view import view_of
from mupq.run import Iterations, Settings
from mupq.run.counter_choice import choose_counter
from mupq.run.harness import Speed
from mupq.run.measuring import _hashing, sample_speed
from mupq.store import Compiler, CoreState, Result, Run

ITERATIONS = Iterations(seed=1, message_bytes=59, first=0, count=4)
SYSTEMS = {"perf_event": "linux", "kperf": "macos", "thread_selfcounts": "macos"}
MIDWAY = 8  # the signature of iteration 1, after three operations of warm-up


@pytest.fixture(params=SYSTEMS)
def counter(request):
    return request.param


@pytest.fixture
def machine(request, counter):
    return request.getfixturevalue(SYSTEMS[counter])


def run_on(harness, name, samples=4):
    counter, machine = choose_counter(harness, name)
    speed = sample_speed(harness, counter, Settings(samples=samples))
    result = Result("toy", "ref", "sign", "known answer", {}, speed.samples)
    result = replace(result, instructions=speed.instructions, core_state=speed.core_state)
    toolchain = Compiler("cc", "cc 1", (), lto=False)
    return Run("", "", 1, 59, machine, toolchain, counter, (result,), complete=True)


def text_of(run):
    return report.markdown(report.document([view_of(run)]))


def row_of(run):
    return next(csv.DictReader(io.StringIO(comma_separated([view_of(run)]))))


def test_cycles_and_instructions_are_the_operations_own(machine, counter):
    speed = machine().speed(counter, ITERATIONS)
    for operation, cycles in speed.samples.items():
        assert len(set(cycles)) == 4 and all(100_000 <= each < 165_536 for each in cycles)
        assert speed.instructions[operation] == tuple(2 * each for each in cycles)
    more = machine(work=100_001).speed(counter, ITERATIONS).samples
    assert more["sign"] == tuple(each + 1 for each in speed.samples["sign"])


def test_counts_cross_32_bits(machine, counter):
    plain = machine().speed(counter, ITERATIONS).samples
    # Two of every three of these operations cross a multiple of 2^32; all of the longer ones do.
    for more in (2**33 // 3, 2**33):
        long = machine(work=100_000 + more).speed(counter, ITERATIONS).samples
        assert long == {name: tuple(each + more for each in plain[name]) for name in plain}


@pytest.mark.parametrize("since", [0, MIDWAY, 15], ids=["start", "midway", "last"])
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("frozen", "stands still"),
        ("backwards", "ran backwards"),
        ("creeping", "cannot be right"),
        ("divided", "creeps"),
    ],
)
def test_a_faulty_counter_fails_the_measurement(machine, counter, fault, message, since):
    harness = machine(fault=fault, **{"from": since})
    with pytest.raises(ProgramError, match=message):
        harness.speed(counter, ITERATIONS)


def test_a_counter_that_reads_zero_is_named(machine, counter):
    with pytest.raises(MupqError, match="reads zero"):
        choose_counter(machine(fault="frozen", start=0), counter)


def test_instructions_that_stop_midway_fail_too(machine, counter):
    with pytest.raises(ProgramError, match="instructions stands still"):
        machine(fault="no-instructions", **{"from": MIDWAY}).speed(counter, ITERATIONS)


def test_a_disturbed_iteration_is_run_again_under_its_own_number(machine, counter):
    fault = "multiplexed" if counter == "perf_event" else "slow-core"
    disturbed = machine(fault=fault, until=MIDWAY + 5, **{"from": MIDWAY})
    clean, repeated = run_on(machine(), counter), run_on(disturbed, counter)
    assert repeated.results[0].speed == clean.results[0].speed
    assert repeated.results[0].instructions == clean.results[0].instructions
    assert repeated.results[0].core_state.discarded == 2
    assert "on a slower core: 2." in text_of(repeated) and "discarded" not in text_of(clean)

    share = replace(disturbed.connection, settings=disturbed.connection.settings | {"hashing": 1})
    sign = replace(disturbed, connection=share).hashing(counter, ITERATIONS)["sign"]
    assert sign.symmetric == sum(clean.results[0].speed["sign"]) == sign.total / 2


@pytest.mark.parametrize("since", [0, MIDWAY])
def test_no_sample_is_better_than_a_disturbed_one(machine, counter, since):
    fault, message = ("slow-core", "fastest type of core")
    if counter == "perf_event":
        fault, message = ("multiplexed", "multiplexed")
    with pytest.raises(ProgramError, match=message):
        machine(fault=fault, **{"from": since}).speed(counter, ITERATIONS)


def test_throttling_is_warned_of_and_stored(machine, counter, tmp_path):
    steady = run_on(machine(work=10**8), counter)
    assert report.caveats(steady) == [] and row_of(steady)["clock_sagged"] == "no"
    assert "Measured clock: 2,000 MHz." in text_of(steady)

    # It recovers before the end.
    hot = run_on(machine(work=10**8, fault="throttled", until=9, **{"from": 7}), counter)
    store.save(hot, tmp_path / "run.json")
    assert store.load(tmp_path / "run.json") == hot
    [warning] = report.caveats(hot)
    assert "fell to 50%" in warning and "(toy/ref)" in warning
    assert "1,000 to 2,000 MHz" in text_of(hot) and row_of(hot)["clock_sagged"] == "yes"


@pytest.mark.parametrize(("cpu", "is_warned"), [("Apple M1", False), ("Cortex-A72", True)])
def test_apples_clock_may_vary_with_the_cores_that_are_awake(macos, cpu, is_warned):
    run = run_on(macos(), "kperf")
    state = CoreState(pace=(3_204_000, 3_036_000))
    results = (replace(run.results[0], core_state=state),)
    run = replace(run, machine=replace(run.machine, cpu=cpu), results=results)
    assert any("cooling" in each for each in report.caveats(run)) == is_warned
    assert "3,036 to 3,204 MHz" in text_of(run)


def shares_on(plain, with_hooks, name, speed):
    withheld = {}
    counter, _ = choose_counter(plain, name)
    sampled = Speed(speed, {}, CoreState())
    return _hashing(plain, with_hooks, counter, ITERATIONS, sampled, withheld.__setitem__), withheld


@pytest.mark.parametrize(("work", "kept"), [(102_000, 3), (110_000, 0), (90_000, 0)])
def test_a_share_is_withheld_if_the_hooks_change_the_cost(machine, counter, work, kept):
    shares, withheld = shares_on(machine(hashing=1), machine(hashing=1, work=work), counter, {})
    assert (len(shares), len(withheld)) == (kept, 3 - kept)
    assert all("by more than 5%" in reason for reason in withheld.values())


def test_each_share_is_checked_against_the_speed_of_its_own_iterations(macos):
    harness = macos(hashing=1)
    speed = harness.speed("kperf", replace(ITERATIONS, count=20)).samples
    speed["sign"] = tuple(each // 2 for each in speed["sign"])
    shares, withheld = shares_on(harness, harness, "kperf", speed)
    assert (list(shares), list(withheld)) == (["keypair", "verify"], ["hashing share of sign"])


def test_a_fault_of_the_counter_costs_the_share_and_one_of_the_scheme_does_not_pass(
    machine, counter
):
    def with_fault(fault):
        faulty = machine(hashing=1, fault=fault, **{"from": MIDWAY})
        return shares_on(machine(hashing=1), faulty, counter, {})

    assert with_fault("frozen") == ({}, {"hashing share": "the counter stands still"})
    for fault, message in (("error", "sign returned 1"), ("signal", "SIGTERM")):
        with pytest.raises(ProgramError, match=message):
            with_fault(fault)


def test_a_scaled_frequency_rises_before_the_first_sample(machine, counter, files):
    files({"sys/devices/system/cpu/cpu3/cpufreq/scaling_governor": "ondemand"})
    assert "Measured clock: 2,000 MHz." in text_of(run_on(machine(rise_milliseconds=200), counter))


def test_samples_in_several_batches_keep_their_order(machine, counter):
    [result] = run_on(machine(), counter, samples=None).results
    assert len(result.speed["sign"]) == len(result.instructions["sign"]) >= 5
    whole = machine().speed(counter, replace(ITERATIONS, count=len(result.speed["sign"])))
    assert (result.speed, result.instructions) == (whole.samples, whole.instructions)


@pytest.mark.parametrize("emulator", ["icount", "host-time"])
def test_an_emulated_pmu_never_reads_as_real_cycles(machine, counter, emulator):
    real, run = run_on(machine(), counter), run_on(machine(emulator=emulator), counter)
    assert (real.machine.emulated, real.counter.unit) == (False, "cycles")
    assert "emulat" not in text_of(real)
    assert (row_of(run)["unit"], row_of(run)["emulated"]) == ("emulated cycles", "yes")
    text = text_of(run)
    assert "median (emulated cycles)" in text and "## Speed: sign - emulated" in text
    assert "(cycles)" not in text and "MHz" not in text
    assert "say nothing about a real core" in report.caveats(run)[0]
