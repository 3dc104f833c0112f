"""The check on a loop of known length refuses counters that do not count what they say."""

import subprocess

import pytest

from mupq import paths
from mupq.boards import host_board
from mupq.build.toolchain import find_toolchain

STAND_INS = """
#include <string.h>
#include "counter.h"
#include "protocol.h"

static const char *fault;
static void open_it(void) {}
static uint64_t read_it(void) {
    static uint64_t reads;
    reads++;
    if (!strcmp(fault, "frozen")) return 7;
    if (!strcmp(fault, "creeping")) return reads;
    if (!strcmp(fault, "backwards")) return 1000000 - reads;
    return harness_clock.read() / 1000 + reads; /* a timer of 1 MHz */
}
const struct counter harness_perf_event = {"cycles", CYCLES, open_it, read_it};
const struct counter harness_qemu = {"instructions", INSTRUCTIONS, open_it, read_it};

int main(int argc, char **argv) {
    fault = argv[argc - 1];
    harness_greet();
    harness_counter_start(argv[1]);
}
"""


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    directory = tmp_path_factory.mktemp("counters")
    (directory / "stand_ins.c").write_text(STAND_INS)
    harness = paths.common_dir() / "harness"
    sources = [harness / f"{name}.c" for name in ("counter", "counter_clock", "cpu", "protocol")]
    cc = find_toolchain(host_board(), host_board()).cc
    subprocess.run([*cc, "-O2", f"-I{harness}", "stand_ins.c", *sources], cwd=directory, check=True)
    return lambda *words: subprocess.run(
        [directory / "a.out", *words], capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize("counter", ["cycles", "instructions"])
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("frozen", "stands still"),
        ("creeping", "cannot be right"),
        ("backwards", "ran backwards"),
        ("timer", "cannot be right"),
    ],
)
def test_a_faulty_counter_is_refused(start, counter, fault, words):
    outcome = start(counter, fault)
    assert outcome.returncode == 1
    assert words in outcome.stdout


def test_the_clock_is_accepted(start):
    assert "unit nanoseconds" in start("clock").stdout
