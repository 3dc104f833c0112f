"""Builds what each method needs, and turns whatever happens into a finding."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from mupq.boards import INSTALL_HINT, host_board
from mupq.boards.model import ANY_QEMU_CPU
from mupq.build import Configuration, Driver, Flavour, build, obstacle
from mupq.build.configuration import without_lto
from mupq.constant_time import driver, trace, valgrind
from mupq.constant_time.model import Finding, NotCheckedError, Subject
from mupq.constant_time.sampling import Sampler
from mupq.constant_time.tracer import Tracer
from mupq.discover import Implementation
from mupq.errors import MupqError
from mupq.run.emulator import find_emulator
from mupq.run.errors import HangError, ProgramError

METHODS = ("trace", "valgrind")

Check = Callable[[], Finding]

# A static program has fixed addresses, by which instructions are named.
_TRACE_LINK = ("-static", *driver.WRAP_MEMORY)
_UNDECLARED = (
    "its META.yml has no 'constant-time-check' to say what is public, and with every random byte "
    "secret there is a dependence. Add that key, or check kernels with --kernels"
)


@dataclass(frozen=True)
class Request:
    configuration: Configuration
    cflags: str  # the user's own
    probes: Path | None
    secrets: int | None  # how many to trace; without it, their cost decides
    patience: float
    cancelled: threading.Event


def prepare(
    method: str, request: Request, implementations: Sequence[Implementation]
) -> dict[str, Check]:
    """Build for one method. Gives each implementation's check, by its label."""
    reasons = {
        each.label: f"{each.scheme.kind.title} are checked kernel by kernel: give --kernels"
        for each in implementations
        if not each.scheme.kind.ct_driver and not request.probes
    }
    wanted = [each for each in implementations if each.label not in reasons]
    checks: dict[str, Check] = {}
    try:
        if wanted:
            checks = (_traces if method == "trace" else _memchecks)(request, wanted)
    except NotCheckedError as error:
        reasons |= {each.label: str(error) for each in wanted}
    return checks | {label: partial(Finding, "not checked", why) for label, why in reasons.items()}


def _traces(request: Request, implementations: Sequence[Implementation]) -> dict[str, Check]:
    configuration = request.configuration
    tracer = _tracer(configuration)
    subjects, checks = _build(request, configuration, implementations, _TRACE_LINK)
    twins = subjects
    if configuration.lto:
        marked = [each.implementation for each in subjects.values() if each.secrecy.attempt]
        twins, failures = _build(request, without_lto(configuration), marked, _TRACE_LINK)
        checks |= failures
    for label, subject in subjects.items():
        sampler = Sampler(tracer, subject, twins.get(label, subject))
        checks.setdefault(
            label, partial(_judge, subject, partial(trace.check, sampler, request.secrets))
        )
    return checks


def _tracer(configuration: Configuration) -> Tracer:
    board = configuration.target.board
    if (board.architecture, board.operating_system) != ("aarch64", "Linux"):
        here = f"{board.architecture} {board.operating_system}"
        raise NotCheckedError(f"it needs a build for AArch64 Linux, and this one is for {here}")
    try:
        emulator = find_emulator()
    except MupqError as error:
        raise NotCheckedError(f"{error}. On Debian or Ubuntu: {INSTALL_HINT}") from error
    try:
        emulator.require_plugins("a trace")
    except MupqError as error:
        raise NotCheckedError(str(error)) from error
    return Tracer(tuple(emulator.command(board.qemu_cpu or ANY_QEMU_CPU)), emulator.plugin("trace"))


def _memchecks(request: Request, implementations: Sequence[Implementation]) -> dict[str, Check]:
    """Code for Arm runs under QEMU where this machine is not Arm; the rest runs here, faster."""
    traced, host = request.configuration, host_board()
    native = partial(valgrind.native, traced, host, request.cflags)
    if traced.target.board.architecture == host.architecture:
        return _memcheck(request, native, implementations)[0]

    portable = [
        each
        for each in implementations
        if not (obstacle(each, host) or valgrind.has_arm_code(each, request.probes))
    ]
    checks, unbuilt = _memcheck(request, native, portable)
    # Code for Arm need not say that it is.
    rest = [each for each in implementations if each not in portable or each.label in unbuilt]
    return checks | _memcheck(request, partial(valgrind.emulated, traced, request.cflags), rest)[0]


def _memcheck(
    request: Request,
    find: Callable[[], valgrind.Memcheck],
    implementations: Sequence[Implementation],
) -> tuple[dict[str, Check], set[str]]:
    """Each implementation's check under one Valgrind, and the labels of those that do not build."""
    if not implementations:
        return {}, set()
    try:
        memcheck = find()
    except NotCheckedError as error:
        unchecked = partial(Finding, "not checked", str(error))
        return {each.label: unchecked for each in implementations}, set()
    checks: dict[str, Check] = {
        each.label: partial(Finding, "not checked", f"it {reason}, which Valgrind cannot run")
        for each in implementations
        if (reason := obstacle(each, memcheck.configuration.target.board))
    }
    runnable = [each for each in implementations if each.label not in checks]
    subjects, failures = _build(request, memcheck.configuration, runnable, memcheck.ldflags)
    for label, subject in subjects.items():
        checks[label] = partial(_judge, subject, partial(valgrind.check, memcheck, subject))
    if memcheck.narrowing:  # the code may be sound, and need what Valgrind does not decode
        why = f"it does not build {memcheck.narrowing}"
        failures = {label: partial(_excused, why, each) for label, each in failures.items()}
    return checks | failures, set(failures)


def _excused(why: str, failure: Check) -> Finding:
    errors = [line for line in failure().details if "error" in line.lower()]
    return Finding("not checked", why, tuple(errors[:1]))


def _build(
    request: Request,
    configuration: Configuration,
    implementations: Sequence[Implementation],
    ldflags: tuple[str, ...],
) -> tuple[dict[str, Subject], dict[str, Check]]:
    """The subjects, and the failures of those that do not build."""
    subjects: dict[str, Subject] = {}
    failures: dict[str, Check] = {}
    main = Driver(ldflags, request.probes)
    for built in build(configuration, implementations, driver=main) if implementations else ():
        label = built.implementation.label
        if built.error:
            words = tuple(built.error.splitlines())
            failures[label] = partial(Finding, "fail", "it does not build", words)
            continue
        subjects[label] = Subject(
            built.implementation,
            built.programs[Flavour.PLAIN],
            configuration.toolchain,
            request.probes is not None,
            request.patience,
            request.cancelled,
        )
    return subjects, failures


def _judge(subject: Subject, check: Check) -> Finding:
    try:
        finding = check()
    except (HangError, ProgramError) as error:
        return Finding("fail", str(error))
    except (NotCheckedError, MupqError) as error:
        return Finding("not checked", str(error))
    implementation = subject.implementation
    promised = implementation.scheme.secrecy or "constant-time" in implementation.claims
    if finding.outcome == "fail" and not (subject.probed or promised):
        # What was found may be something that the scheme publishes.
        details = (finding.summary, *finding.details)
        return replace(finding, outcome="not checked", summary=_UNDECLARED, details=details)
    return finding
