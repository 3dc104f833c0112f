"""The method `valgrind`: Memcheck follows the secrets as if they were uninitialised memory."""

import os
import re
import shlex
import tempfile
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import Path
from shutil import which
from xml.etree import ElementTree

from mupq import paths
from mupq.boards import INSTALL_HINT, Board, Target, qemu_program
from mupq.build import Configuration, configure
from mupq.build.toolchain import ask, split_words
from mupq.constant_time import driver
from mupq.constant_time.model import Finding, NotCheckedError, Subject
from mupq.constant_time.places import describe
from mupq.discover import Implementation
from mupq.errors import MupqError
from mupq.profile.program import short_name

_INSTALL_HINT = "On Debian or Ubuntu: sudo apt-get install valgrind"
_CRYPTO = frozenset(("aes", "pmull", "sha2"))  # the most that Valgrind decodes
_QEMU_CPU = "cortex-a72"  # has just those
_ISA_FLAGS = ("-march=", "-mcpu=")
_STACK_BYTES = 256 << 20
_WRAP_FREE = "-Wl,--wrap=free"  # see memcheck.c
_MOST_LISTED = 8
_LEAKS = {
    "UninitCondition": "a branch depends on the secret",
    "UninitValue": "an address depends on the secret",
}
_ARM_CODE = re.compile(rb"__aarch64__|__arm64__|__ARM_|arm_neon\.h|PQV8_AARCH64|PQV8_HAS_")


@dataclass(frozen=True)
class Memcheck:
    """One Valgrind, and the build that it can run."""

    configuration: Configuration
    command: tuple[str, ...]  # the words that go before its options
    ldflags: tuple[str, ...]  # they give fixed addresses, by which instructions are named
    slowdown: int  # roughly, against QEMU
    asked: Configuration  # the build that this one stands in for

    @property
    def narrowing(self) -> str:
        """Words for a build whose instruction set is not the one asked for; else nothing."""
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
    """This machine's Valgrind, with the build for it that is nearest to the one asked for."""
    if host.operating_system != "Linux":
        raise NotCheckedError("Valgrind needs Linux")
    if not which("valgrind"):
        raise NotCheckedError(f"Valgrind is not installed. {_INSTALL_HINT}")
    board = replace(host, cflags=(), tune=(), features=frozenset())
    if host.architecture == "aarch64":
        board = _decodable(board, host.features & traced.target.board.features)
    built = _configure(traced, Target(board, "local"), cflags)
    try:
        ask([*built.toolchain.cc, "-include", "valgrind/memcheck.h", "-E", "-x", "c", os.devnull])
    except MupqError as error:
        raise NotCheckedError(f"valgrind/memcheck.h is missing. {_INSTALL_HINT}") from error
    return Memcheck(built, ("valgrind",), ("-no-pie", _WRAP_FREE), 10, traced)


def emulated(traced: Configuration, cflags: str) -> Memcheck:
    """Valgrind for arm64 under QEMU, with the compiler and the tuning that were asked for.

    The program is static, so that it needs no C library with symbols to go with that Valgrind.
    """
    if traced.target.board.operating_system != "Linux":
        raise NotCheckedError("Valgrind needs Linux")
    found = arm64_valgrind()
    board = _decodable(traced.target.board, traced.target.board.features)
    built = _configure(traced, Target(board, "qemu"), cflags, "-idirafter", str(found.headers))
    ldflags = ("-static", _WRAP_FREE, *driver.WRAP_MEMORY)
    return Memcheck(built, found.command, ldflags, 100, traced)


def arm64_valgrind() -> Arm64Valgrind:
    """Finds the unpacked Valgrind for arm64, and sees that it starts."""
    root = paths.arm64_valgrind_dir()
    tool = next(root.glob("**/memcheck-arm64-linux"), None)
    header = next(root.glob("**/valgrind/memcheck.h"), None)
    if not (tool and header):
        raise NotCheckedError(f"{root} holds no Valgrind for arm64. See: pqv8 doctor")
    if not which(qemu_program()):
        raise NotCheckedError(f"Valgrind for arm64 needs QEMU. On Debian or Ubuntu: {INSTALL_HINT}")
    # Its launcher would start the tool outside QEMU, so this takes the launcher's place.
    launcher = ("env", f"VALGRIND_LAUNCHER={tool}", f"VALGRIND_LIB={tool.parent}")
    command = (*launcher, qemu_program(), "-cpu", _QEMU_CPU, str(tool))
    try:
        version = ask([*command, "--version"])
    except MupqError as error:
        raise NotCheckedError(f"Valgrind for arm64 does not start under QEMU: {error}") from error
    return Arm64Valgrind(command, header.parent.parent, version)


def has_arm_code(implementation: Implementation, probes: Path | None) -> bool:
    """Whether a build for another CPU may leave out code that runs on Arm.

    The sources that a bundled family shares are passed over: its portable code is portable.
    """
    own = {each.directory for each in implementation.lineage}
    files = [
        file
        for file in implementation.files
        if not file.is_relative_to(paths.data_root()) or own & set(file.parents)
    ]
    files += [probes] if probes else []
    return any(file.suffix in (".s", ".S") or _ARM_CODE.search(file.read_bytes()) for file in files)


def _decodable(board: Board, features: frozenset[str]) -> Board:
    """The board, with no more of the features than Valgrind decodes."""
    crypto = features >= _CRYPTO
    others = (flag for flag in board.cflags if not flag.startswith(_ISA_FLAGS))
    return replace(
        board,
        cflags=(f"-march=armv8-a{'+crypto' if crypto else ''}", *others),
        features=frozenset(("asimd", *(_CRYPTO if crypto else ()))),
    )


def _instruction_set(configuration: Configuration) -> str:
    return " ".join(flag for flag in configuration.cflags if flag.startswith(_ISA_FLAGS))


def _same_cpu(one: Target, other: Target) -> bool:
    return one.board.architecture == other.board.architecture


def _configure(traced: Configuration, target: Target, cflags: str, *more: str) -> Configuration:
    same_cpu = _same_cpu(traced.target, target)
    dropped = _ISA_FLAGS if same_cpu else ("-m",)
    flags = [flag for flag in split_words("--cflags", cflags) if not flag.startswith(dropped)]
    header = paths.harness_dir() / "constant_time" / "declassify.h"
    # Valgrind 3.19 cannot read clang's DWARF 5.
    flags += ["-gdwarf-4", "-include", str(header), *more]
    cc = shlex.join(traced.toolchain.cc) if same_cpu else traced.toolchain.family
    try:
        built = configure(target, traced.optimisation, traced.lto, cc, shlex.join(flags))
    except MupqError as error:
        raise NotCheckedError(f"there is no such build for Valgrind: {error}") from error
    return replace(built, symmetric=traced.symmetric, pqclean_common=traced.pqclean_common)


def check(memcheck: Memcheck, subject: Subject) -> Finding:
    # Memcheck judges a path for all values at once. A retry takes both ways out of an attempt.
    secrets = subject.secrecy.retrying_secrets[:1] or (driver.FIRST_RANDOM_SECRET,)
    with tempfile.TemporaryDirectory() as directory:
        file = Path(directory) / "report.xml"
        runner = [*memcheck.command, "--command-line-only=yes", "--tool=memcheck", "-q"]
        runner += ["--vgdb=no", "--xml=yes", f"--xml-file={str(file).replace('%', '%%')}"]
        runner += [f"--main-stacksize={_STACK_BYTES}", f"--max-stackframe={_STACK_BYTES}"]
        patient = replace(subject, patience=subject.patience * memcheck.slowdown)
        output = driver.start(patient, runner, "valgrind", secrets)
        try:
            report = ElementTree.parse(file).getroot()
        except (OSError, ElementTree.ParseError) as error:
            raise NotCheckedError(f"Valgrind did not finish: {output.stderr or error}") from error

    # What comes before the driver's message is the C library's start-up.
    since_start = list(dropwhile(lambda element: element.tag != "clientmsg", report))
    errors = [e for e in since_start if e.tag == "error" and "Leak_" not in e.findtext("kind", "")]
    if leaks := list(dict.fromkeys(_words(subject, each) for each in errors[:_MOST_LISTED])):
        more = [f"and {len(errors) - _MOST_LISTED} more"] if len(errors) > _MOST_LISTED else []
        return Finding("fail", leaks[0], (*leaks[1:], *more))
    if report.findtext("fatal_signal/signame") == "SIGILL":
        raise NotCheckedError("Valgrind does not know one of its instructions")
    found = driver.regions(output, secrets)
    if not since_start:
        raise NotCheckedError("no secret was marked: Valgrind's requests are off, as by NVALGRIND")
    driver.require_secrets(subject, found)
    names = ", ".join(region.name for region in found)
    build = f"{subject.toolchain.machine} {memcheck.narrowing}".strip()
    return Finding("pass", f"{names}; secret {secrets[0]}; built for {build}")


def _words(subject: Subject, error: ElementTree.Element) -> str:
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
