"""Kernels on each of the PMU's counters, whose readings cost more than the kernel."""

import pytest

from mupq.kinds import KERNELS
from mupq.run import Harness, Iterations
from tests.counters.conftest import AS_MACOS, HERE, Simulation, compiled
from tests.support import needs


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    directory = tmp_path_factory.mktemp("kernels")
    compiled(directory, "-c", KERNELS.adapter, "-o", "kind.o")
    compiled(directory, "-c", HERE / "kernels.c", "-o", "probes.o")
    return list(directory.glob("*.o"))


@pytest.mark.parametrize(
    ("system", "counters"), [("linux", ["perf_event"]), ("macos", ["kperf", "thread_selfcounts"])]
)
def test_a_sample_is_the_cost_of_one_call(program_for, objects, files, tmp_path, system, counters):
    needs.linux()  # for its headers
    flags = AS_MACOS if system == "macos" else ()
    program = program_for(system, *flags, *objects, name=f"{system}-kernels")
    harness = Harness(Simulation({"root": tmp_path}), program)
    for counter in counters:
        speed = harness.speed(counter, Iterations(seed=1, message_bytes=0, first=0, count=2))
        assert speed.samples == dict.fromkeys(("brief", "once", "unmarked"), (48, 48))
        assert speed.instructions == dict.fromkeys(speed.samples, (30, 30))
        assert speed.repetitions["brief"] >= 512 and speed.repetitions["once"] == 1
        assert speed.with_set_up == ("unmarked",)
