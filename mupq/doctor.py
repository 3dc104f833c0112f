"""Finds out what a machine can do, by trying each tool, and what would fix the rest."""

import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import groupby

from mupq import paths, pins, tools
from mupq.boards import (
    AARCH64,
    Board,
    architecture_of,
    bundled_boards,
    host_board,
    host_identity,
    mismatch,
)
from mupq.boards.identity import REMEDY_FOR_32_BITS, REMEDY_FOR_ROSETTA
from mupq.build.toolchain import find_toolchain
from mupq.connect import lease
from mupq.connect.qemu import LOG_SLOWDOWN, PLUGIN_REMEDY, find_emulator
from mupq.constant_time.valgrind import arm64_valgrind
from mupq.discover import find
from mupq.engine import Job, Progress, open_session
from mupq.errors import MupqError
from mupq.report import governor_advice
from mupq.run import Harness
from mupq.run.counter_choice import Trial, survey
from mupq.store import SIMULATED

# Portable, quick to compile, and needs no download.
_SPECIMEN = ("snova-25-8-16-3-ssk", "ref")
_CIPHER_SPECIMEN = ("cham-64-128-ctr16", "ref")
_UNPACK_VALGRIND = (
    "sudo dpkg --add-architecture arm64 && sudo apt-get update && "
    "apt-get download valgrind:arm64 && mkdir -p {0} && dpkg-deb -x valgrind_*_arm64.deb {0}"
)
_INDENT = " " * 9


class State(Enum):
    OK = "ok"
    LACKING = "lacking"  # bench works without it
    BROKEN = "BROKEN"  # bench does not


@dataclass(frozen=True)
class Diagnosis:
    state: State
    topic: str
    detail: str
    fix: str = ""  # a command, unless the detail already holds one

    def __str__(self) -> str:
        """Format it, never wrapped, so that a command can be pasted."""
        lines = f"{self.topic}: {self.detail}".splitlines()
        lines += [f"fix: {self.fix}"] if self.fix else []
        return self.state.value.ljust(len(_INDENT)) + f"\n{_INDENT}".join(lines)


def diagnose_host() -> Iterator[Diagnosis]:
    """Try the tools on this machine."""
    host = host_board()
    yield _machine()
    yield _compiler("Compiler", host, None, (), "build-essential")
    if host.operating_system == "Linux":
        arm = replace(host, architecture=AARCH64)
        if host != arm:
            yield _compiler("Cross compiler", arm, None, ("-static",), *AARCH64.compiler_packages)
        else:  # for --ssh, --uart and QEMU
            yield _compiler("Static C library", arm, None, ("-static",), "libc6-dev")
        yield _compiler("clang, with LTO", arm, "clang", ("-flto", "-fuse-ld=lld"), "clang", "lld")
        yield _qemu()
        yield _valgrind()
        if host != arm:
            yield _arm64_valgrind()
    yield from _pinned_trees()
    if found := shutil.which("ssh"):
        yield Diagnosis(State.OK, "SSH", found)
    else:
        yield _lacking("SSH", "there is no client, so --ssh cannot work", "openssh-client")
    if found := shutil.which(lease.CLIENT):
        yield Diagnosis(State.OK, "labgrid", found)
    else:
        detail = (
            "there is no client, which only --labgrid needs. Install it apart from pqv8, since it "
            "brings a fork of pyserial"
        )
        yield Diagnosis(State.LACKING, "labgrid", detail, lease.INSTALL)


def diagnose_job(job: Job, progress: Progress) -> Iterator[Diagnosis]:
    """Take the steps that bench would take, with one small scheme, up to the first that fails."""
    is_chip = architecture_of(job.platform).firmware
    scheme, implementation = _CIPHER_SPECIMEN if is_chip else _SPECIMEN
    step = "Platform"
    try:
        job = replace(job, catalog=find((), [scheme], (), [implementation]))
        with open_session(job, progress) as session:
            c, connection = session.configuration, session.connection
            machine = connection.machine
            way = "emulated" if machine.emulated else machine.connection
            yield Diagnosis(State.OK, step, f"{machine.board} ({way}), on {machine.cpu}")

            step = "Build"
            [built] = session.build()
            if built.error:
                raise MupqError(built.error)
            yield Diagnosis(State.OK, step, " ".join((*c.toolchain.cc, *c.cflags)))

            step = "Run"
            harness = Harness(connection, built.program)
            harness.sizes()
            yield Diagnosis(State.OK, step, "the harness starts and answers")
            with connection.exclusive():
                trials = survey(harness)
            yield from diagnose_counters(trials, connection.emulated)
    except MupqError as error:
        yield Diagnosis(State.BROKEN, step, str(error))


def diagnose_counters(trials: Sequence[Trial], emulated: bool) -> Iterator[Diagnosis]:
    """Report the first counter that works, and what the better ones lack."""
    best = next((trial for trial in trials if not trial.error), None)
    for trial in trials[: trials.index(best)] if best else trials:
        if trial.counter.deterministic == emulated:  # the others could never work here
            yield Diagnosis(State.LACKING, f"Counter {trial.counter.name}", trial.reason)
    if best is None:
        yield Diagnosis(State.BROKEN, "Counter", "none works")
        return

    topic, core = (
        f"Counter {best.counter.name}",
        "" if best.core is None else f" on core {best.core}",
    )
    if best.unit in ("cycles", "instructions", SIMULATED):
        yield Diagnosis(State.OK, topic, f"it counts {best.unit}{core}")
    else:
        detail = f"it counts only {best.unit}{core}, which are no core's cycles"
        yield Diagnosis(State.LACKING, topic, detail)
    if emulated and best.unit != SIMULATED:
        detail = "an emulator has none, so they take a real board"
        yield Diagnosis(State.LACKING, "Cycles", detail, "pqv8 doctor --ssh USER@HOST")
    elif governor := best.about.get("governor"):
        advice = governor_advice(governor)
        yield Diagnosis(State.LACKING if advice else State.OK, "Governor", advice or governor)


def _lacking(topic: str, detail: str, *packages: str) -> Diagnosis:
    return Diagnosis(State.LACKING, topic, detail, tools.install_command(*packages))


def _machine() -> Diagnosis:
    identity = host_identity()
    detail = f"{identity.name}; {identity.architecture.name} {identity.operating_system}"
    if identity.translated:
        return Diagnosis(State.LACKING, "Machine", f"{detail}; {REMEDY_FOR_ROSETTA}")
    if _is_32_bit_arm():
        return Diagnosis(State.LACKING, "Machine", f"{detail}; {REMEDY_FOR_32_BITS}")
    if native := [name for name, each in bundled_boards().items() if not mismatch(each, identity)]:
        detail += f". It runs natively: {', '.join(native)}"
    return Diagnosis(State.OK, "Machine", detail)


def _is_32_bit_arm() -> bool:
    """Tell whether this is a 32-bit Arm system, which uname hides if Linux itself has 64 bits."""
    architecture = host_identity().architecture
    return architecture.name.startswith("arm") or (architecture == AARCH64 and sys.maxsize < 2**32)


def _compiler(
    topic: str, board: Board, cc: str | None, flags: tuple[str, ...], *packages: str
) -> Diagnosis:
    try:
        toolchain = find_toolchain(board, cc)
        toolchain.link_trial(flags)
    except MupqError as error:
        cause = tools.headline(
            error.output if isinstance(error, tools.ToolError) else error.message
        )
        if _is_32_bit_arm():
            return Diagnosis(State.LACKING, topic, cause)
        return _lacking(topic, cause, *packages)
    return Diagnosis(State.OK, topic, toolchain.version)


def _qemu() -> Diagnosis:
    try:
        emulator = find_emulator()
    except tools.MissingToolError:
        detail = "it is not installed, so other boards' programs cannot run here"
        return _lacking("QEMU", detail, *AARCH64.emulator_packages)
    except MupqError as error:
        return Diagnosis(State.LACKING, "QEMU", str(error), PLUGIN_REMEDY)
    if emulator.has_plugins:
        return Diagnosis(State.OK, "QEMU", f"{emulator.version}, with plugins")
    cost = f"counting takes {LOG_SLOWDOWN} times as long"
    if emulator.plugin_error():
        cost = "nothing is counted, since its log does not serve either"
    return Diagnosis(
        State.LACKING, "QEMU", f"{emulator.plugin_problem}. So {cost}", emulator.remedy
    )


def _valgrind() -> Diagnosis:
    if not shutil.which("valgrind"):
        return _lacking("Valgrind", "it is not installed, so --ct only traces", "valgrind")
    try:
        return Diagnosis(State.OK, "Valgrind", tools.run(["valgrind", "--version"]))
    except tools.ToolError as error:
        return _lacking("Valgrind", str(error), "valgrind")


def _arm64_valgrind() -> Diagnosis:
    topic, directory = "Valgrind for NEON code", shlex.quote(str(paths.arm64_valgrind_dir()))
    try:
        return Diagnosis(State.OK, topic, f"{arm64_valgrind().version} for arm64, under QEMU")
    except MupqError as error:
        detail = (
            f"{error.message}\n"
            "--ct runs code for Arm under QEMU with Valgrind for arm64, which is unpacked there "
            "and not installed.\n"
            "Any distribution's package will do. On Ubuntu, first add its arm64 ports to apt's "
            "sources."
        )
        fix = "make setup" if paths.in_checkout() else _UNPACK_VALGRIND.format(directory)
        return Diagnosis(State.LACKING, topic, detail, fix)


def _pinned_trees() -> Iterator[Diagnosis]:
    for fetchers, its in groupby(pins.PINS, key=lambda pin: pin.fetchers):
        held = list(its)
        topic = ", ".join(dict.fromkeys(pin.project for pin in held))
        if all(map(pins.cached, held)):
            yield Diagnosis(State.OK, topic, "it is in the cache")
        elif fetcher := next(filter(shutil.which, fetchers), None):
            yield Diagnosis(State.OK, topic, f"{fetcher} will fetch it when it is first needed")
        else:
            detail = f"these schemes cannot be fetched without {' or '.join(fetchers)}"
            yield _lacking(topic, detail, fetchers[-1])
