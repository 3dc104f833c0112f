"""The method `valgrind`: Memcheck follows the secrets as if they were uninitialised memory."""

import os
import re
import shlex
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import Path
from shutil import which
from xml.etree import ElementTree

from mupq import paths, tools
from mupq.binary import short_name
from mupq.boards import AARCH64, Board, Target
from mupq.build import Configuration, configure
from mupq.build.configuration import ISA_FLAGS
from mupq.build.toolchain import split_argv
from mupq.constant_time import driver
from mupq.constant_time.driver import NotCheckedError, Subject, describe
from mupq.discover import Implementation
from mupq.errors import MupqError
from mupq.run import CheckResult

METHOD = "valgrind"

_CRYPTO = frozenset(("aes", "pmull", "sha2"))  # the most that Valgrind decodes
_QEMU_CPU = "cortex-a72"  # has just those
_STACK_BYTES = 256 << 20
_WRAP_FREE = "-Wl,--wrap=free"  # see memcheck.c
_MAX_LISTED = 8
_LEAKS = {
    "UninitCondition": "a branch depends on the secret",
    "UninitValue": "an address depends on the secret",
}
_ARM_CODE = re.compile(rb"__aarch64__|__arm64__|__ARM_|arm_neon\.h|PQV8_AARCH64|PQV8_HAS_")


@dataclass(frozen=True)
class Memcheck:
    """One Valgrind, and the build that it can run."""

    configuration: Configuration
    command: tuple[str, ...]  # the argv that goes before its options
    ldflags: tuple[str, ...]  # they give fixed addresses, by which instructions are named
    slowdown: int  # roughly, against QEMU
    asked: Configuration  # the build that this one replaces

    @property
    def narrowing(self) -> str:
        """How its instruction set differs from the one asked for; nothing if it does not."""
        ours, theirs = (_instruction_set(each) for each in (self.configuration, self.asked))
        same_cpu = _same_cpu(self.configuration.target, self.asked.target)
        return (
            f"with {ours or 'no -march'}, not {theirs}"
            if same_cpu and theirs not in ("", ours)
            else ""
        )


@dataclass(frozen=True)
class Arm64Valgrind:
    command: tuple[str, ...]  # runs Memcheck under QEMU
    headers: Path
    version: str


def native(traced: Configuration, host: Board, cflags: str) -> Memcheck:
    """Set up this machine's Valgrind, with the build that is nearest to the one asked for."""
    if host.operating_system != "Linux":
        raise NotCheckedError("Valgrind needs Linux")
    if not which("valgrind"):
        raise NotCheckedError("Valgrind is not installed", tools.install_remedy("valgrind"))
    board = _decodable(host, host.features & traced.board.features)
    if host.architecture == traced.board.architecture:
        board = replace(board, tuned_for=traced.board.tuned_for)
    built = _configure(traced, Target(board), cflags)
    try:
        built.toolchain.compile("-include", "valgrind/memcheck.h", "-E", "-x", "c", os.devnull)
    except tools.ToolError as error:
        remedy = tools.install_remedy("valgrind")
        raise NotCheckedError("valgrind/memcheck.h is missing", remedy) from error
    return Memcheck(built, ("valgrind",), ("-no-pie", _WRAP_FREE), 10, traced)


def emulated(traced: Configuration, cflags: str) -> Memcheck:
    """Set up Valgrind for arm64 under QEMU, with the compiler and tuning that were asked for.

    The program is static, so that it needs no C library with symbols to go with that Valgrind.
    """
    if traced.board.operating_system != "Linux":
        raise NotCheckedError("Valgrind needs Linux")
    found = arm64_valgrind()
    board = _decodable(traced.board, traced.board.features)
    built = _configure(
        traced, Target(board, emulated=True), cflags, "-idirafter", str(found.headers)
    )
    ldflags = ("-static", _WRAP_FREE, *driver.WRAP_MEMORY)
    return Memcheck(built, found.command, ldflags, 100, traced)


def arm64_valgrind() -> Arm64Valgrind:
    """Find the unpacked Valgrind for arm64, and see that it starts."""
    root = paths.arm64_valgrind_dir()
    tool = next(root.glob("**/memcheck-arm64-linux"), None)
    header = next(root.glob("**/valgrind/memcheck.h"), None)
    if not (tool and header):
        raise NotCheckedError(f"{root} holds no Valgrind for arm64", "see: pqv8 doctor")
    if not which(qemu := AARCH64.emulator_program()):
        remedy = tools.install_remedy(*AARCH64.emulator_packages)
        raise NotCheckedError("Valgrind for arm64 needs QEMU", remedy)
    # Its launcher would start the tool outside QEMU, so this takes the launcher's place.
    launcher = ("env", f"VALGRIND_LAUNCHER={tool}", f"VALGRIND_LIB={tool.parent}")
    command = (*launcher, qemu, "-cpu", _QEMU_CPU, str(tool))
    try:
        version = tools.run([*command, "--version"])
    except MupqError as error:
        raise NotCheckedError(f"Valgrind for arm64 does not start under QEMU: {error}") from error
    return Arm64Valgrind(command, header.parent.parent, version)


def has_arm_code(implementation: Implementation, probed: bool) -> bool:
    """Tell whether a build for another CPU may leave out code that runs on Arm.

    The sources that a bundled family shares are passed over: its portable code is portable.
    """
    own = {each.directory for each in implementation.lineage}
    files = [
        file
        for file in implementation.files
        if not file.is_relative_to(paths.data_root()) or own & set(file.parents)
    ]
    files += [implementation.kernels] if probed and implementation.kernels else []
    return any(file.suffix in (".s", ".S") or _ARM_CODE.search(file.read_bytes()) for file in files)


def _decodable(board: Board, features: frozenset[str]) -> Board:
    """Return the board with no more of the features than Valgrind decodes."""
    features, isa = board.architecture.best_tier(features & _CRYPTO)
    others = (flag for flag in board.cflags if not flag.startswith(ISA_FLAGS))
    return replace(board, cflags=(*isa, *others), features=features)


def _instruction_set(configuration: Configuration) -> str:
    return " ".join(flag for flag in configuration.cflags if flag.startswith(ISA_FLAGS))


def _same_cpu(one: Target, other: Target) -> bool:
    return one.board.architecture == other.board.architecture


def _configure(traced: Configuration, target: Target, cflags: str, *more: str) -> Configuration:
    same_cpu = _same_cpu(traced.target, target)
    dropped = ISA_FLAGS if same_cpu else ("-m",)
    flags = [flag for flag in split_argv("--cflags", cflags) if not flag.startswith(dropped)]
    header = paths.harness_dir() / "constant_time" / "declassify.h"
    # Valgrind 3.19 cannot read clang's DWARF 5.
    flags += ["-gdwarf-4", "-include", str(header), *more]
    cc = shlex.join(traced.toolchain.cc) if same_cpu else traced.toolchain.family
    try:
        built = configure(target, traced.optimisation, traced.lto, cc, shlex.join(flags))
    except MupqError as error:
        raise NotCheckedError(f"there is no such build for Valgrind: {error}") from error
    return replace(built, symmetric=traced.symmetric, symmetric_tree=traced.symmetric_tree)


def check(memcheck: Memcheck, subject: Subject) -> CheckResult:
    """Run the subject under Memcheck, and report what depends on its secret."""
    # Memcheck judges a path for all values at once. A retry takes both ways out of an attempt.
    secrets = subject.reveals.retrying_secrets[:1] or (driver.FIRST_RANDOM_SECRET,)
    with tempfile.TemporaryDirectory() as directory:
        file = Path(directory) / "report.xml"
        runner = [*memcheck.command, "--command-line-only=yes", "--tool=memcheck", "-q"]
        runner += ["--vgdb=no", "--xml=yes", f"--xml-file={str(file).replace('%', '%%')}"]
        runner += [f"--main-stacksize={_STACK_BYTES}", f"--max-stackframe={_STACK_BYTES}"]
        slowed = replace(subject, timeout=subject.timeout * memcheck.slowdown)
        output = driver.start(slowed, runner, "valgrind", secrets)
        try:
            report = ElementTree.parse(file).getroot()
        except (OSError, ElementTree.ParseError) as error:
            raise NotCheckedError(f"Valgrind did not finish: {output.stderr or error}") from error

    # What comes before the driver's message is the C library's start-up.
    since_start = list(dropwhile(lambda element: element.tag != "clientmsg", report))
    errors = list(_errors(since_start))
    listed = (f"{call}: {_leak(subject, error)}" for call, error in errors[:_MAX_LISTED])
    if leaks := list(dict.fromkeys(listed)):
        more = [f"and {len(errors) - _MAX_LISTED} more"] if len(errors) > _MAX_LISTED else []
        return CheckResult(METHOD, "fail", leaks[0], (*leaks[1:], *more))
    if report.findtext("fatal_signal/signame") == "SIGILL":
        raise NotCheckedError("Valgrind does not know one of its instructions")
    found = driver.regions(output, secrets)
    if not since_start:
        raise NotCheckedError("no secret was marked: Valgrind's requests are off, as by NVALGRIND")
    driver.require_secrets(subject, found)
    names = driver.operations(subject, found)
    build = f"{subject.toolchain.machine} {memcheck.narrowing}".strip()
    return CheckResult(METHOD, "pass", f"{names}; secret {secrets[0]}; built for {build}")


def _errors(report: Sequence[ElementTree.Element]) -> Iterator[tuple[str, ElementTree.Element]]:
    """Yield each error with the title of the region that began last."""
    call = ""
    for element in report:
        if element.tag == "clientmsg":
            name, _, input_ = element.findtext("text", "").strip().partition(" ")
            call = driver.call_title(name, input_)
        elif element.tag == "error" and "Leak_" not in element.findtext("kind", ""):
            yield call, element


def _leak(subject: Subject, error: ElementTree.Element) -> str:
    what = _LEAKS.get(error.findtext("kind", "")) or error.findtext("what", "an error")
    frames = error.findall("stack[1]/frame")
    # In the C library, it is the caller that tells the reader something.
    program = str(subject.program.resolve())
    own = [each for each in frames if each.findtext("obj") == program and each.findtext("file")]
    if not own:
        return what
    function = short_name(own[0].findtext("fn", "?"), subject.implementation.namespace)
    source = f"{own[0].findtext('file', '?')}:{own[0].findtext('line', '?')}"
    if own[0] is not frames[0]:
        return f"{what}, in {frames[0].findtext('fn', 'a library')}, from {function} ({source})"
    place = describe(subject, int(own[0].findtext("ip", "0"), 16))
    return f"{what}, in {function} ({source}), at {place}"
