"""Checks that no branch, address or division of an implementation depends on a secret."""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

from mupq import paths, tools
from mupq.boards import host_board
from mupq.build import Built, Configuration, Program, build, skip_reason
from mupq.build.executor import directory_name
from mupq.connect.qemu import find_emulator
from mupq.constant_time import driver, trace, valgrind
from mupq.constant_time.driver import NotCheckedError, Subject
from mupq.constant_time.reveals import Declarations, Reveals
from mupq.constant_time.sampling import Sampler, Tracer
from mupq.discover import Implementation
from mupq.engine import Session
from mupq.engine.scheduling import counted
from mupq.errors import MupqError, ProgramError, UsageError
from mupq.kinds import DETACHED_API, PREPARED_KEYS
from mupq.run import CheckResult

# A static program has fixed addresses, by which instructions are named.
_TRACE_LDFLAGS = ("-static", *driver.WRAP_MEMORY)
_UNDECLARED = (
    "nothing declares what is public, and with every random byte secret there is a dependence. "
    "Add 'constant-time-check' to its META.yml, give --reveals, or check kernels with --kernels"
)
# Functions that are called only with a claim, each with that claim.
_CLAIMED_FUNCTIONS = {
    "crypto_sign_signature": DETACHED_API,
    "crypto_sign_signature_prepared": PREPARED_KEYS,
    "crypto_aead_cache_key": PREPARED_KEYS,
    "crypto_stream_block": PREPARED_KEYS,
}

# By the implementation's label: its check, or the result if building has settled that.
_Checks = dict[str, Callable[[], CheckResult] | CheckResult]


@dataclass(frozen=True)
class _Request:
    session: Session
    method: str
    secrets: int | None
    declarations: Declarations

    @property
    def probes(self) -> bool:
        return bool(self.session.job.kernels)

    def reveals(self, implementation: Implementation) -> Reveals:
        """Return what it reveals on purpose. A probe says for itself what is public."""
        declared = self.declarations.get(implementation.scheme.name)
        return declared if declared and not self.probes else Reveals()

    def subject_file(self, implementation: Implementation) -> str:
        """Name the driver's file that calls it, in common/harness. Not every kind has one."""
        name = "probes" if self.probes else implementation.scheme.kind.name
        return f"constant_time/subjects/{name}.c"

    def program(self, implementation: Implementation, ldflags: tuple[str, ...]) -> Program:
        main = ("constant_time/*", self.subject_file(implementation))
        name = directory_name("constant-time", ldflags)
        return Program(name, main, (), ldflags, () if self.probes else None)

    def not_checked(self, implementations: Sequence[Implementation], reason: object) -> _Checks:
        result = CheckResult(self.method, "not checked", str(reason))
        return {each.label: result for each in implementations}


def check(
    session: Session,
    methods: Sequence[str],
    declarations: Declarations,
    secrets: int | None = None,
) -> Generator[tuple[Implementation, CheckResult], None, None]:
    """Check the session's implementations by each method, and yield the results in order.

    In a job of kernels, those are checked in place of the operations. `secrets` is how many to
    trace; without it, their cost decides.
    """
    checks, implementations, board = [], session.implementations, session.configuration.board
    if board.architecture.firmware:  # Valgrind would judge this machine's code in its place
        raise UsageError(
            f"--ct cannot check code for {board.name}",
            f"there, plain 'pqv8 test' has the check {', '.join(board.architecture.checks)}: "
            "the cycles must be the same for different keys and data",
        )
    for method in methods:
        session.progress.note(f"Building for {method}")
        request = _Request(session, method, secrets, declarations)
        checks.append(_prepare(request, implementations))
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
        kind, reveals = each.scheme.kind, request.reveals(each)
        if not (paths.harness_dir() / request.subject_file(each)).exists():
            reason = f"{kind.title} are checked kernel by kernel: give --kernels"
            checks |= request.not_checked([each], reason)
        elif (reveals.attempt or reveals.retrying_secrets) and not kind.retrying_operation:
            reason = f"{kind.title} may not retry, but {reveals.source} declares attempts"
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
        marked = [each.implementation for each in subjects.values() if each.reveals.attempt]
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
        # The code may be valid, and need what Valgrind does not decode.
        if memcheck.narrowing and failure.outcome == "fail":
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
    """Link each implementation with the driver. Return the subjects, and why the rest are none."""
    session, probes = request.session, request.probes
    programs = {each.label: request.program(each, ldflags) for each in implementations}
    failures = {}

    def built_well(c: Configuration, wanted: Sequence[Implementation]) -> Iterator[Built]:
        for program in dict.fromkeys(programs[each.label] for each in wanted):
            batch = [each for each in wanted if programs[each.label] == program]
            for built in build(c, batch, [program]):
                if built.error:
                    details = tuple(built.error.splitlines())
                    failure = CheckResult(request.method, "fail", "it does not build", details)
                    failures[built.implementation.label] = failure
                else:
                    yield built

    # Only the objects tell the linker's name for the function that derives a seed.
    seeded = [each for each in implementations if request.reveals(each).seed_function]
    for built in list(built_well(configuration.without_lto(), seeded)):
        each = built.implementation
        try:
            hook = driver.seed_hook(configuration.toolchain, built, request.reveals(each))
        except NotCheckedError as error:
            failures[each.label] = CheckResult(request.method, "not checked", str(error))
            continue
        program = request.program(each, ldflags + hook)
        # gcc ignores --wrap between files that it optimises together.
        gcc_lto = configuration.lto and configuration.toolchain.family == "gcc"
        if gcc_lto and not configuration.library_for(each):
            program = replace(program, library_flags=("-fno-lto",))
        programs[each.label] = program

    subjects = {
        built.implementation.label: Subject(
            built.implementation,
            built.program,
            configuration.toolchain,
            probes,
            request.reveals(built.implementation),
            session.job.timeout,
            session.progress.cancelled,
        )
        for built in built_well(
            configuration, [each for each in implementations if each.label not in failures]
        )
    }
    return subjects, failures


def _judge(request: _Request, subject: Subject, run: Callable[[], CheckResult]) -> CheckResult:
    """Run a check, and turn whatever happens into a result."""
    try:
        result = run()
    except MupqError as error:
        failed = isinstance(error, ProgramError)
        return CheckResult(request.method, "fail" if failed else "not checked", str(error))
    promised = subject.reveals.source or "constant-time" in subject.implementation.claims
    # Without randomness, the driver itself has said of every input whether it is secret.
    is_declared = subject.probed or not subject.implementation.scheme.kind.draws_randomness
    if result.outcome == "fail" and not (is_declared or promised):
        # What was found may be something that the scheme publishes.
        details = (result.summary, *result.details)
        return replace(result, outcome="not checked", summary=_UNDECLARED, details=details)
    if result.outcome == "pass":
        return replace(result, details=(*result.details, *_unclaimed_functions(subject)))
    return result


def _unclaimed_functions(subject: Subject) -> Iterator[str]:
    """Name each function that the program holds, and that was not called for want of its claim."""
    claims = subject.implementation.claims
    if subject.probed or claims >= set(_CLAIMED_FUNCTIONS.values()):
        return
    symbols = subject.toolchain.symbols([subject.program])[subject.program]
    functions = [each.name for each in symbols if each.function]
    for function, claim in _CLAIMED_FUNCTIONS.items():
        if claim not in claims and any(name.endswith(function) for name in functions):
            yield f"{function} was not called: add the claim '{claim}' to check it too"


METHODS = {trace.METHOD: _traces, valgrind.METHOD: _memchecks}
