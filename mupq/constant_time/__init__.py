"""Checks that no branch, address or division of an implementation depends on a secret."""

import os
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from mupq import tools
from mupq.boards import host_board
from mupq.build import Configuration, Program, build, skip_reason
from mupq.build.executor import directory_name
from mupq.connect.qemu import find_emulator
from mupq.constant_time import driver, trace, valgrind
from mupq.constant_time.driver import NotCheckedError, Subject
from mupq.constant_time.sampling import Sampler, Tracer
from mupq.discover import Implementation
from mupq.engine import Session
from mupq.engine.scheduling import counted
from mupq.errors import MupqError, ProgramError
from mupq.run import CheckResult

# A static program has fixed addresses, by which instructions are named.
_TRACE_LDFLAGS = ("-static", *driver.WRAP_MEMORY)
_UNDECLARED = (
    "its META.yml has no 'constant-time-check' to say what is public, and with every random byte "
    "secret there is a dependence. Add that key, or check kernels with --kernels"
)

# By the implementation's label: its check, or the result if building has settled that.
_Checks = dict[str, Callable[[], CheckResult] | CheckResult]


@dataclass(frozen=True)
class _Request:
    session: Session
    method: str
    probes: Path | None
    secrets: int | None

    def not_checked(self, implementations: Sequence[Implementation], reason: object) -> _Checks:
        result = CheckResult(self.method, "not checked", str(reason))
        return {each.label: result for each in implementations}


def check(
    session: Session, methods: Sequence[str], probes: Path | None = None, secrets: int | None = None
) -> Generator[tuple[Implementation, CheckResult], None, None]:
    """Check the session's implementations by each method, and yield the results in order.

    With `probes`, that file's are checked in place of keypair and sign. `secrets` is how many to
    trace; without it, their cost decides.
    """
    checks, implementations = [], session.implementations
    for method in methods:
        session.progress.note(f"Building for {method}")
        checks.append(_prepare(_Request(session, method, probes, secrets), implementations))
    session.progress.note(f"Checking {counted(len(implementations), 'implementation')}")
    todo = [(each, by_label[each.label]) for each in implementations for by_label in checks]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        try:
            yield from pool.map(lambda t: (t[0], t[1]() if callable(t[1]) else t[1]), todo)
        except BaseException:
            session.progress.cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise


def _prepare(request: _Request, implementations: Sequence[Implementation]) -> _Checks:
    """Build for one method."""
    checks: _Checks = {}
    for each in implementations:
        if not each.scheme.kind.ct_driver and not request.probes:
            reason = f"{each.scheme.kind.title} are checked kernel by kernel: give --kernels"
            checks |= request.not_checked([each], reason)
    wanted = [each for each in implementations if each.label not in checks]
    try:
        return checks | (METHODS[request.method](request, wanted) if wanted else {})
    except NotCheckedError as error:
        return checks | request.not_checked(wanted, error)


def _traces(request: _Request, implementations: Sequence[Implementation]) -> _Checks:
    configuration = request.session.configuration
    tracer = _tracer(configuration)
    subjects, failures = _build(request, configuration, implementations, _TRACE_LDFLAGS)
    twins = subjects
    if configuration.lto:
        marked = [each.implementation for each in subjects.values() if each.secrecy.attempt]
        twins, more = _build(request, configuration.without_lto(), marked, _TRACE_LDFLAGS)
        failures |= more
    checks: _Checks = {}
    for label, subject in subjects.items():
        sampler = Sampler(tracer, subject, twins.get(label, subject))
        checks[label] = partial(
            _judge, request, subject, partial(trace.check, sampler, request.secrets)
        )
    return checks | failures


def _tracer(configuration: Configuration) -> Tracer:
    board, architecture = configuration.board, configuration.board.architecture
    if not architecture.decodable or board.operating_system != "Linux":
        here = f"{architecture.name} {board.operating_system}"
        raise NotCheckedError(f"it needs a build for AArch64 Linux, and this one is for {here}")
    try:
        emulator = find_emulator(architecture)
        emulator.require_plugins("a trace")
    except MupqError as error:
        raise NotCheckedError(error.message, error.remedy) from error
    qemu = emulator.command(board.qemu_cpu or architecture.any_cpu)
    return Tracer(tuple(qemu), emulator.plugin("trace"))


def _memchecks(request: _Request, implementations: Sequence[Implementation]) -> _Checks:
    """Prepare Valgrind: under QEMU for Arm code on another host, and natively for the rest."""
    traced, cflags, host = request.session.configuration, request.session.job.cflags, host_board()
    native = partial(valgrind.native, traced, host, cflags)
    if traced.board.architecture == host.architecture:
        return _memcheck(request, native, implementations)[0]

    portable = [
        each
        for each in implementations
        if not (skip_reason(each, host) or valgrind.has_arm_code(each, request.probes))
    ]
    checks, unbuilt = _memcheck(request, native, portable)
    # Code for Arm need not say that it is.
    rest = [each for each in implementations if each not in portable or each.label in unbuilt]
    return checks | _memcheck(request, partial(valgrind.emulated, traced, cflags), rest)[0]


def _memcheck(
    request: _Request,
    find: Callable[[], valgrind.Memcheck],
    implementations: Sequence[Implementation],
) -> tuple[_Checks, set[str]]:
    """Return the checks under one Valgrind, and the labels of what does not build for it."""
    if not implementations:
        return {}, set()
    try:
        memcheck = find()
    except NotCheckedError as error:
        return request.not_checked(implementations, error), set()
    checks: _Checks = {}
    for each in implementations:
        if reason := skip_reason(each, memcheck.configuration.board):
            checks |= request.not_checked([each], f"it {reason}, which Valgrind cannot run")
    runnable = [each for each in implementations if each.label not in checks]
    subjects, failures = _build(request, memcheck.configuration, runnable, memcheck.ldflags)
    for label, subject in subjects.items():
        checks[label] = partial(
            _judge, request, subject, partial(valgrind.check, memcheck, subject)
        )
    for label, failure in failures.items():
        checks[label] = failure
        if memcheck.narrowing:  # the code may be valid, and need what Valgrind does not decode
            reason = f"it does not build {memcheck.narrowing}"
            error_line = tools.headline("\n".join(failure.details))
            checks[label] = CheckResult(request.method, "not checked", reason, (error_line,))
    return checks, set(failures)


def _build(
    request: _Request,
    configuration: Configuration,
    implementations: Sequence[Implementation],
    ldflags: tuple[str, ...],
) -> tuple[dict[str, Subject], dict[str, CheckResult]]:
    """Link each implementation with the driver. Return the subjects, and the build failures."""
    session, probes = request.session, request.probes
    main = ("constant_time/*", f"constant_time/subjects/{'probes' if probes else 'sign'}.c")
    program = Program(directory_name("constant-time", (ldflags, probes)), main, (), ldflags, probes)
    subjects, failures = {}, {}
    for built in build(configuration, implementations, [program]) if implementations else ():
        label = built.implementation.label
        if built.error:
            details = tuple(built.error.splitlines())
            failures[label] = CheckResult(request.method, "fail", "it does not build", details)
            continue
        subjects[label] = Subject(
            built.implementation,
            built.program,
            configuration.toolchain,
            probes is not None,
            session.job.timeout,
            session.progress.cancelled,
        )
    return subjects, failures


def _judge(request: _Request, subject: Subject, run: Callable[[], CheckResult]) -> CheckResult:
    """Run a check, and turn whatever happens into a result."""
    try:
        result = run()
    except MupqError as error:
        failed = isinstance(error, ProgramError)
        return CheckResult(request.method, "fail" if failed else "not checked", str(error))
    implementation = subject.implementation
    promised = implementation.scheme.secrecy or "constant-time" in implementation.claims
    if result.outcome == "fail" and not (subject.probed or promised):
        # What was found may be something that the scheme publishes.
        details = (result.summary, *result.details)
        return replace(result, outcome="not checked", summary=_UNDECLARED, details=details)
    return result


METHODS = {trace.METHOD: _traces, valgrind.METHOD: _memchecks}
