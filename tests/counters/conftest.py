"""The harness's own counter code, built for this host against mocks for the system."""

import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from mupq import paths
from mupq.boards import host_board
from mupq.build.toolchain import find_toolchain
from mupq.connect import Endpoint, Output
from mupq.errors import MupqError
from mupq.run import Harness
from mupq.store import Machine
from tests.support import needs

HERE = Path(__file__).parent
HARNESS = paths.harness_dir()
CORE = [each for each in HARNESS.glob("core/*.c") if each.name != "loops.c"]  # core.c mocks that
POSIX = [HARNESS / "platform" / name for name in ("posix.c", "memory.c")]
PER_SYSTEM = [*HARNESS.glob("counters/*.c"), *(set(HARNESS.glob("platform/*.c")) - set(POSIX))]
AS_MACOS = ("-U__linux__", "-D__APPLE__", f"-I{HERE / 'macos_headers'}")


@dataclass
class Simulation:
    """A connection to a machine that exists only in the program's mocks."""

    settings: dict
    machine: Machine = field(default_factory=lambda: Machine("board", "ssh", "", emulated=False))
    stderr: str = ""

    emulated = False
    endpoint = Endpoint("ssh")

    def plugin_error(self, plugin):
        return MupqError("the programs run natively")

    def run(self, program, arguments, plugin=""):
        environment = {name.upper(): str(value) for name, value in self.settings.items()}
        done = subprocess.run(
            [program, *arguments], env=environment, capture_output=True, timeout=60, check=False
        )
        self.stderr = done.stderr.decode()
        return Output(done.returncode, done.stdout, "")


def compiled(directory, *arguments):
    cc = find_toolchain(host_board()).cc
    flags = ("-std=c11", "-U_FORTIFY_SOURCE", "-Wall", "-Wextra", "-Wpedantic", "-Werror")
    subprocess.run([*cc, *flags, *arguments], cwd=directory, check=True)


@pytest.fixture(scope="session")
def program_for(tmp_path_factory):
    shared = tmp_path_factory.mktemp("shared")
    compiled(shared, "-c", HERE / "core.c", *CORE, *POSIX)

    def link(system, *flags, name=None):
        own = [HERE / f"{system}.c", *PER_SYSTEM]
        compiled(shared, *flags, *own, *shared.glob("*.o"), "-o", name or system)
        return shared / (name or system)

    return link


@pytest.fixture(scope="session")
def linux_program(program_for):
    needs.linux()  # for its headers
    return program_for("linux")


@pytest.fixture(scope="session")
def macos_program(program_for):
    return program_for("macos", *(() if sys.platform == "darwin" else AS_MACOS))


@pytest.fixture
def files(tmp_path):
    """Writes files below the simulated root, which starts as a board with two types of core."""

    def write(contents):
        for name, text in contents.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    for core in range(6):
        capacity, midr = (1024, 0x414FD0B0) if core in (2, 3) else (414, 0x412FD050)
        directory = f"sys/devices/system/cpu/cpu{core}"
        write({f"{directory}/cpu_capacity": capacity})
        write({f"{directory}/regs/identification/midr_el1": f"{midr:#018x}"})
        write({f"{directory}/cpufreq/scaling_governor": "performance"})
    devices = "sys/bus/event_source/devices"
    for pmu, number, cores in (("pmu_0", 8, "0-1,4,5"), ("pmu_1", 9, "2-3")):
        write({f"{devices}/{pmu}/type": number, f"{devices}/{pmu}/cpus": cores})
        write({f"{devices}/{pmu}/events/cpu_cycles": "event=0x0011"})
        write({f"{devices}/{pmu}/events/inst_retired": "event=0x0008"})
    # The cluster's own PMU counts cycles too, but not a thread's.
    write({f"{devices}/dsu/type": 7, f"{devices}/dsu/events/cycles": "event=0x11"})
    write({"proc/sys/kernel/perf_event_paranoid": 2})
    return write


@pytest.fixture
def linux(linux_program, files, tmp_path):
    return lambda **settings: Harness(Simulation({"root": tmp_path, **settings}), linux_program)


@pytest.fixture
def macos(macos_program):
    return lambda **settings: Harness(Simulation(settings), macos_program)
