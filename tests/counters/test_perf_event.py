import errno
import shutil

import pytest

from mupq import report
from mupq.errors import MupqError, ProgramError
from mupq.run.counter_choice import choose_counter, survey
from tests.counters.test_every_counter import ITERATIONS, MIDWAY, row_of, run_on, text_of

DEVICES = "sys/bus/event_source/devices"
CORES = "sys/devices/system/cpu"


def test_the_default_is_the_last_fast_core_and_its_pmu(linux):
    counter, machine = choose_counter(linux())
    assert (counter.name, counter.pmu, counter.scope) == ("perf_event", "pmu_1", "user mode")
    assert (counter.forced, counter.cpu, counter.rejected) == (False, None, ())
    assert (machine.core, machine.core_type, machine.cpu) == (3, "Cortex-A76", "Cortex-A76")


@pytest.mark.parametrize("cpu", [0, 1, 4, 5])
def test_a_chosen_core_gets_the_pmu_that_owns_it(linux, cpu):
    counter, machine = choose_counter(linux(), cpu=cpu)
    assert (counter.pmu, machine.core, machine.core_type) == ("pmu_0", cpu, "Cortex-A55")
    slow, fast = (linux().speed("perf_event", ITERATIONS, each) for each in (counter.cpu, None))
    assert slow.samples["sign"] == tuple(3 * each for each in fast.samples["sign"])
    assert (slow.core_state.core, fast.core_state.core) == (cpu, 3)


def test_the_choice_respects_the_cpuset_and_the_top_clock(linux, files):
    assert choose_counter(linux(allowed=0b110011))[1].core == 5
    files({f"{CORES}/cpu2/cpufreq/cpuinfo_max_freq": 2400000})
    files({f"{CORES}/cpu3/cpufreq/cpuinfo_max_freq": 2256000})
    assert choose_counter(linux())[1].core == 2


@pytest.mark.parametrize("cpu", [6, 5000])
def test_a_core_that_is_not_there_is_an_error(linux, cpu):
    with pytest.raises(MupqError, match=f"^cannot run on core {cpu}: it is absent"):
        choose_counter(linux(), cpu=cpu)


def test_cycles_need_pinning_and_the_clock_does_not(linux):
    counter, machine = choose_counter(linux(no_pinning=1))
    assert (counter.name, machine.core) == ("clock", None)
    assert "cannot pin" in counter.rejected[0].reason


def test_event_numbers_come_from_sysfs(linux, files, tmp_path):
    plain = linux().speed("perf_event", ITERATIONS)
    shutil.rmtree(tmp_path / DEVICES / "pmu_1" / "events")
    files({f"{DEVICES}/pmu_1/events/cycles": "event=0x02"})
    files({f"{DEVICES}/pmu_1/events/instructions": "event=0x8c"})
    assert linux(apple=1).speed("perf_event", ITERATIONS) == plain


def test_without_sysfs_a_generic_event_counts_only_on_its_own_cores(linux, tmp_path):
    shutil.rmtree(tmp_path / DEVICES)
    assert choose_counter(linux(), "perf_event", cpu=0)[0].pmu == "generic"
    with pytest.raises(MupqError, match="does not run all the time"):
        choose_counter(linux(), "perf_event", cpu=3)


def test_cycles_do_without_instructions(linux):
    speed = linux(cycles_only=1).speed("perf_event", ITERATIONS)
    assert (
        speed.samples == linux().speed("perf_event", ITERATIONS).samples and not speed.instructions
    )
    with pytest.raises(ProgramError, match="went wrong midway"):
        linux(cycles_only=1, fault="divided", **{"from": MIDWAY}).speed("perf_event", ITERATIONS)


@pytest.mark.parametrize(
    ("name", "paranoid", "message"),
    [
        ("EACCES", 3, "is 3.*sudo sysctl kernel.perf_event_paranoid=2"),
        ("EACCES", 4, "is 4.*sudo sysctl kernel.perf_event_paranoid=2"),
        ("EACCES", 2, "security policy"),
        ("EPERM", 2, "seccomp.*--cap-add PERFMON"),
        ("ENOENT", 2, "no PMU"),
        ("ENODEV", 2, "no PMU"),
        ("EOPNOTSUPP", 2, "no PMU"),
        ("ENOSYS", 2, "container.*--cap-add PERFMON"),
        ("EBUSY", 2, "another program"),
        ("EMFILE", 2, "ulimit -n"),
        ("EINVAL", 2, "newer kernel"),
        ("E2BIG", 2, "newer kernel"),
        ("ENOMEM", 2, "perf_event_open: .*memory"),
    ],
)
def test_each_refusal_has_its_remedy_and_forcing_never_falls_back(
    linux, files, name, paranoid, message
):
    files({"proc/sys/kernel/perf_event_paranoid": paranoid})
    harness = linux(errno=getattr(errno, name))
    with pytest.raises(MupqError, match=f"perf_event does not work here: .*{message}") as forced:
        choose_counter(harness, "perf_event")
    counter, _ = choose_counter(harness)
    assert counter.unit != "cycles" and counter.rejected[0].reason in str(forced.value)


def advice(harness):
    return "\n".join(trial.reason for trial in survey(harness) if trial.error)


@pytest.mark.parametrize("name", ["EACCES", "EPERM", "ENOSYS"])
def test_no_permission_is_advised_where_there_is_no_pmu(linux, files, tmp_path, name):
    files({"proc/sys/kernel/perf_event_paranoid": 3})
    for pmu in ("pmu_0", "pmu_1"):
        shutil.rmtree(tmp_path / DEVICES / pmu)
    said = advice(linux(errno=getattr(errno, name)))
    assert "no PMU" in said and "PERFMON" not in said and "sysctl" not in said

    files({f"{DEVICES}/cpu/type": 4})  # that of an x86
    assert "no PMU" not in advice(linux(errno=getattr(errno, name)))


def test_a_hidden_list_of_pmus_is_not_taken_for_an_empty_one(linux, tmp_path):
    shutil.rmtree(tmp_path / DEVICES)
    assert "security policy" in advice(linux(errno=errno.EACCES))
    said = advice(linux(errno=errno.ENOSYS))
    assert "CONFIG_PERF_EVENTS" in said and "PERFMON" not in said


@pytest.mark.parametrize(
    ("fault", "message"), [("taken", "has taken the PMU"), ("moved", "core 3, but ran on core 0")]
)
def test_losing_the_pmu_or_the_core_midway_fails(linux, fault, message):
    with pytest.raises(ProgramError, match=message):
        linux(fault=fault, **{"from": MIDWAY}).speed("perf_event", ITERATIONS)


def test_a_scaling_governor_is_warned_of(linux, files):
    files({f"{CORES}/cpu3/cpufreq/scaling_governor": "ondemand"})
    run = run_on(linux(), "perf_event")
    [warning] = report.caveats(run)
    assert "ondemand governor" in warning and "echo performance | sudo tee" in warning
    assert (row_of(run)["governor"], row_of(run)["core"]) == ("ondemand", "3")
    assert "user mode. Counter: perf_event on pmu_1, chosen with --counter." in text_of(run)


def test_other_systems_counters_are_named_only_when_forced(linux):
    assert not {"kperf", "thread_selfcounts"} & {trial.counter.name for trial in survey(linux())}
    with pytest.raises(MupqError, match="only on macOS"):
        choose_counter(linux(), "kperf")
