import errno
import signal

import pytest

from mupq import report
from mupq.errors import MupqError, ProgramError
from mupq.run.counter_choice import choose_counter
from tests.counters.test_every_counter import ITERATIONS, MIDWAY, run_on

AS_FOUND = "forced 0 counting 1 thread 1 configured 0"
COUNTING = "forced 1 counting 3 thread 3 configured 1"


def states(harness):
    return harness.connection.stderr.splitlines()


@pytest.mark.parametrize("chip", ["M1", "M4"])
def test_root_gets_user_mode_cycles_by_each_chips_own_numbers(macos, chip):
    harness = macos(chip=chip)
    counter, machine = choose_counter(harness)
    assert (counter.name, counter.scope, counter.rejected) == ("kperf", "user mode", ())
    assert (machine.core, machine.core_type) == (None, f"Apple {chip} performance core")
    expected = macos().speed("thread_selfcounts", ITERATIONS).samples
    assert harness.speed("kperf", ITERATIONS).samples == expected
    assert COUNTING in states(harness) and states(harness)[-1] == AS_FOUND


@pytest.mark.parametrize("first_event", [1, 2])
def test_the_fixed_counters_are_the_fallback_and_include_the_kernel(macos, first_event):
    harness = macos(first_event=first_event)
    assert choose_counter(harness, "kperf")[0].scope == "user and kernel mode"
    assert harness.speed("kperf", ITERATIONS).samples == macos().speed("kperf", ITERATIONS).samples


def test_without_root_the_thread_counts_for_itself(macos):
    harness = macos(failing="kpc_force_all_ctrs_get", errno=errno.EPERM)
    counter, _ = choose_counter(harness)
    assert (counter.name, counter.scope) == ("thread_selfcounts", "user and kernel mode")
    assert [(each.counter, "sudo" in each.reason) for each in counter.rejected] == [("kperf", True)]


@pytest.mark.parametrize(
    ("call", "name", "message"),
    [
        ("kpc_force_all_ctrs_get", "EPERM", "needs root"),
        ("kpc_force_all_ctrs_get", "EBUSY", "quit Instruments"),
        ("kpc_force_all_ctrs_set", "EACCES", "another process has claimed"),
        ("kpc_force_all_ctrs_set", "ENOTSUP", "virtual machine"),
        ("kpc_force_all_ctrs_set", "EPERM", "refused to hand over"),
        ("kpc_get_config", "EINVAL", "refused to show its configuration"),
        ("kpc_set_config", "EPERM", "refused to count these events"),
        ("kpc_set_counting", "EBUSY", "holds the PMU"),
        ("kpc_set_thread_counting", "EINVAL", "refused to count for this thread"),
        ("kpc_get_thread_counters", "EINVAL", "refused to read"),
        ("kpep_db_create", "EPERM", "/usr/share/kpep.*error 7"),
        ("kpep_config_add_event", "EPERM", "error 12"),
    ],
)
def test_each_refusal_is_named_and_leaves_the_system_as_it_was(macos, call, name, message):
    harness = macos(failing=call, errno=getattr(errno, name))
    with pytest.raises(MupqError, match=message):
        choose_counter(harness, "kperf")
    assert states(harness)[-1:] in ([], [AS_FOUND])


@pytest.mark.parametrize(
    ("counter", "settings", "message"),
    [
        ("kperf", {"missing": "kperf"}, "has no /System/Library"),
        ("kperf", {"missing": "kpep_config_kpc_map"}, "has no kpep_config_kpc_map"),
        ("kperf", {"first_event": 4}, "neither CORE_ACTIVE_CYCLE nor FIXED_CYCLES"),
        ("thread_selfcounts", {"missing": "thread_selfcounts"}, "12.4 or later"),
        ("thread_selfcounts", {"failing": "thread_selfcounts", "errno": errno.ENOTSUP}, "real Mac"),
        ("thread_selfcounts", {"virtual": 1}, "reads zero"),
    ],
)
def test_what_the_system_lacks_is_named(macos, counter, settings, message):
    with pytest.raises(MupqError, match=message):
        choose_counter(macos(**settings), counter)


@pytest.mark.parametrize(
    "name", ["SIGTERM", "SIGINT", "SIGHUP", "SIGPIPE", "SIGSEGV", "SIGILL", "SIGABRT"]
)
def test_a_signal_restores_the_system_and_still_ends_the_program(macos, name, request):
    number = getattr(signal, name)
    if name != "SIGPIPE" and signal.getsignal(number) == signal.SIG_IGN:
        # As under nohup. A program would inherit that, but not a handler.
        signal.signal(number, lambda *_: None)
        request.addfinalizer(lambda: signal.signal(number, signal.SIG_IGN))
    harness = macos(fault="signal", signal=int(number), **{"from": MIDWAY})
    with pytest.raises(ProgramError, match=f"crashed with {name}"):
        harness.speed("kperf", ITERATIONS)
    assert COUNTING in states(harness) and states(harness)[-1] == AS_FOUND


@pytest.mark.parametrize(
    ("fault", "message"),
    [("overflow", "SIGSEGV|SIGBUS"), ("exit", "status 3"), ("error", "sign returned 1")],
)
def test_every_other_end_restores_it_too(macos, fault, message):
    harness = macos(fault=fault, **{"from": MIDWAY})
    with pytest.raises(ProgramError, match=message):
        harness.speed("kperf", ITERATIONS)
    assert COUNTING in states(harness) and states(harness)[-1] == AS_FOUND


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"chip": "M5"}, "Apple M5 super core"),
        ({"missing": "hw.perflevel0.name"}, "Apple M1 fastest core"),
    ],
)
def test_the_fastest_core_has_the_name_that_macos_gives_it(macos, settings, name):
    assert choose_counter(macos(**settings))[1].core_type == name


@pytest.mark.parametrize("version", ["14.4", "14.7.2", "14.10", "15.0", "26.0"])
def test_the_placement_is_checked_from_macos_14_4_on(macos, version):
    assert report.caveats(run_on(macos(macos=version), "kperf")) == []
    with pytest.raises(ProgramError, match="fastest type of core"):
        macos(macos=version, fault="slow-core").speed("kperf", ITERATIONS)


@pytest.mark.parametrize(
    "settings",
    [{"macos": "13.6"}, {"macos": "14"}, {"macos": "14.3.1"}, {"missing": "thread_selfcounts"}],
)
def test_a_placement_that_cannot_be_checked_is_warned_of(macos, settings):
    run = run_on(macos(**settings), "kperf")
    assert run.machine.core_type == "Apple M1"
    assert "which type of core ran" in report.caveats(run)[0]


def test_a_core_cannot_be_chosen(macos):
    with pytest.raises(MupqError, match=r"^macOS cannot pin"):
        choose_counter(macos(), cpu=1)
