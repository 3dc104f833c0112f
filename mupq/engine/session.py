"""Takes a job as far as its programs: connects, chooses the board, configures and builds."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from mupq import paths
from mupq.boards import (
    Identity,
    Target,
    choose_target,
    host_identity,
    recognised_board,
    remote_target,
    tuned_for_cpu,
)
from mupq.boards.core_model import CoreModel
from mupq.boards.timing import core_of
from mupq.build import PLAIN, Built, Configuration, Program, build, configure, skip_reason
from mupq.build.configuration import require_static_library, with_symmetric
from mupq.build.executor import LOCAL, Executor
from mupq.build.sanitizers import sanitized
from mupq.build.symmetric import OURS, PROVIDERS
from mupq.connect import Connection, ConnectionType, Endpoint, local_type
from mupq.counters import COUNTERS
from mupq.discover import Implementation
from mupq.discover.kernels import ONLY_KERNELS, with_kernels
from mupq.engine import resume
from mupq.engine.job import Job
from mupq.engine.scheduling import Progress
from mupq.errors import MupqError, Note, UsageError
from mupq.kinds import KERNELS
from mupq.store import Skipped

SYMMETRIC = (OURS, *PROVIDERS)  # the values of a job's `symmetric`, its default first


@dataclass(frozen=True)
class Session:
    """A job's open connection, and what is to be built for it."""

    job: Job
    progress: Progress
    connection: Connection
    configuration: Configuration
    implementations: tuple[Implementation, ...]  # those of the job's that apply to the board
    skipped: tuple[Skipped, ...]
    core: CoreModel | None = None  # that the timing model stands in for

    def build(self, programs: Sequence[Program] = (PLAIN,)) -> list[Built]:
        """Build every implementation, and tell of each failure and of what variants replace."""
        c, note, started = self.configuration, self.progress.note, False
        address = c.toolchain.executor.address
        place = f"on {address}" if address else f"for {c.board.name}"
        with self.progress.bar("Building") as advance:

            def on_step(done: int, total: int) -> None:
                nonlocal started
                if not started:
                    note(f"Building {place}")
                    started = True
                advance(done, total)

            outcomes = build(c, self.implementations, programs, on_step)
        for built in outcomes:
            if built.error:
                note(f"{built.implementation.label} does not build:\n{built.error}")
        for built in outcomes:
            if not built.error:
                _note_variant(built, note)
            if built.warning:
                note(built.warning)
        if provider := PROVIDERS.get(c.symmetric):
            for name in _briefly([e for e in self.implementations if not c.library_for(e)]):
                note(f"{name}: keeps pqv8's symmetric code, {provider.otherwise}")
        return outcomes

    @property
    def may_spread(self) -> bool:
        """Whether further machines may help.

        Jobs of one address are compared, so they keep to one. So does what a board has built.
        """
        is_built_here = not self.configuration.toolchain.executor.address
        is_alone = self.job.address not in self.job.memory.shared
        return bool(self.connection.others) and is_built_here and is_alone

    def admit(self, spare: Connection) -> None:
        """Prepare a further machine for the programs, or raise if it is unlike the first."""
        theirs, ours = spare.identity, self.connection.identity
        if theirs != ours:
            raise MupqError(
                f"{spare.host} ({theirs.name}) is not the same model and CPU "
                f"as {self.connection.host} ({ours.name})"
            )
        spare.attach(self.configuration.board, self.configuration.toolchain)

    def build_others(
        self, implementations: Sequence[Implementation], programs: Sequence[Program]
    ) -> list[Built]:
        """Build, without a word, implementations that the job has not chosen."""
        c = self.configuration
        implementations = [with_job_kernels(self.job, each) for each in implementations]
        c = with_symmetric(c, c.symmetric, implementations, self.progress.note)
        return build(c, implementations, programs)


@contextmanager
def open_session(
    job: Job, progress: Progress | None = None, of_waiting: Note | None = None
) -> Iterator[Session]:
    """Connect, and settle what to build and how. Another machine is first asked what it is.

    A caller that wants no progress gives `of_waiting`, to hear at least of a wait for the machine.
    """
    job.check()
    _require_suited(job)
    progress = progress or Progress()
    note = progress.note
    with ExitStack() as stack:

        def connect(row: ConnectionType) -> Connection:
            tell = of_waiting if of_waiting and job.connection else note
            endpoint = Endpoint(
                row.name, job.address, job.link, job.timeout, progress.cancelled, tell, job.memory
            )
            return stack.enter_context(closing(row.open(endpoint)))

        if job.connection:
            connection = connect(job.connection)
            identity = connection.identity
            target = remote_target(_platform(job, identity), identity, connection.host)
            executor = connection.executor(_builds_on_board(job, identity))
        else:
            identity = host_identity()
            platform = _platform(job, identity)
            emulate = job.emulate or job.is_modelled
            target, executor = choose_target(platform, note=note, emulate=emulate), LOCAL
            connection = connect(local_type(target))
        core = None
        if job.counter and job.is_modelled:
            core = job.core or core_of(target.board, job.cpu)
            table = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pqv8-")), "core")
            table.write_text(core.table)
            connection.plugin_options[COUNTERS[job.counter].plugin] = {"core": table}
        configuration = _configure(job, tuned_for_cpu(target, job.cpu, identity), executor, note)
        board = configuration.board
        connection.attach(board, configuration.toolchain)

        chosen = [with_job_kernels(job, each) for each in job.catalog.implementations]
        reasons = [(each, _unsuited(job, each) or skip_reason(each, board)) for each in chosen]
        for reason in dict.fromkeys(reason for _, reason in reasons if reason):
            names = _briefly([each for each, why in reasons if why == reason])
            note(f"Not applicable: {', '.join(names)}: {reason}")
        applicable = tuple(each for each, reason in reasons if not reason)
        if not applicable:
            raise MupqError(f"none of the chosen implementations can run on {board.name}")
        skipped = tuple(Skipped(each.scheme.name, each.name, why) for each, why in reasons if why)
        yield Session(job, progress, connection, configuration, applicable, skipped, core)


def with_job_kernels(job: Job, implementation: Implementation) -> Implementation:
    """Give it the job's file of kernels in place of its own, if the job names one."""
    if isinstance(job.kernels, bool):
        return implementation
    return with_kernels(implementation, job.kernels.resolve())


def _unsuited(job: Job, implementation: Implementation) -> str:
    """Say why it has not what the job is about, kernels or operations; nothing if it has."""
    if implementation.scheme.kind != KERNELS:
        lacks_file = job.kernels is True and not implementation.kernels
        return "has no file of kernels" if lacks_file else ""
    if job.symmetric != OURS:
        return f"is pqv8's own symmetric code, which --symmetric {job.symmetric} would replace"
    return "" if job.kernels else ONLY_KERNELS


def _require_suited(job: Job) -> None:
    """Refuse, before any waiting for a board, a job that suits none of its implementations."""
    chosen = job.catalog.implementations
    if not chosen or not all(reasons := [_unsuited(job, each) for each in chosen]):
        return
    if len(chosen) > 1 and job.kernels is True and not any(each.kernels for each in chosen):
        cause = "none of the chosen implementations has a file of kernels"
    else:
        cause = f"{chosen[0].label} {reasons[0]}"
    remedy = "give --kernels FILE.c, or name that file with 'kernels' in IMPL.yml"
    raise UsageError(cause, "" if chosen[0].kernels else remedy)


def _platform(job: Job, identity: Identity) -> str | None:
    """Return the job's platform; for --resume, "native" if this board's latest run was that."""
    if not (job.resume and job.results) or job.platform is not None:
        return job.platform
    if not (board := recognised_board(identity)):
        return None
    native, own = ([name, f"{name}-custom"] for name in ("native", board.name))
    keys = [key] if (key := job.name or job.address) else [*own, *native]
    runs = [found[1] for key in keys if (found := resume.latest(job.results, key))]
    is_native = runs and max(runs, key=lambda run: run.started).machine.board in native
    return "native" if is_native else None


def _builds_on_board(job: Job, identity: Identity) -> bool:
    """Tell whether to use the board's compiler: on a Mac, and from one without a cross compiler."""
    if job.build_there or identity.operating_system == "Darwin":
        return True
    on_a_mac = host_identity().operating_system == "Darwin"
    return on_a_mac and not job.cc and not shutil.which(f"{identity.architecture.triple}-gcc")


def _configure(job: Job, target: Target, executor: Executor, note: Note) -> Configuration:
    try:
        result = configure(target, job.optimisation, job.lto, job.cc, job.cflags, executor, note)
    except MupqError as error:
        if target.remote and executor is LOCAL:
            advice = "with --build-there, the board's own compiler is used"
            error.remedy = f"{error.remedy}\nOr, {advice}" if error.remedy else advice
        raise
    if job.sanitize:
        own_level = job.optimisation != "speed" or re.search(r"(^|\s)-O", job.cflags)
        result = sanitized(result, keep_optimisation=bool(own_level))
    require_static_library(result)
    return with_symmetric(result, job.symmetric, job.catalog.implementations, note)


def _note_variant(built: Built, note: Note) -> None:
    """Say what a user's variant replaces, so that it is not taken for what it is not."""
    variant, base = built.implementation, built.implementation.base
    if not base:
        return
    new = (file for file in variant.replacements.values() if file not in base.replacements.values())
    parts = [file.name for file in new]
    parts += [name for names in built.replaced.values() for name in names]
    if not parts:
        note(f"{variant.label} replaces no file or function of {base.name}")
    elif not variant.directory.is_relative_to(paths.data_root()):
        names = (part.removeprefix(variant.namespace) for part in dict.fromkeys(parts))
        note(f"{variant.label} replaces {', '.join(names)}")


def _briefly(implementations: Sequence[Implementation]) -> list[str]:
    """Name the implementations, those of one name together."""
    alike: dict[str, list[Implementation]] = {}
    for implementation in implementations:
        alike.setdefault(implementation.name, []).append(implementation)
    return [
        group[0].label if len(group) == 1 else f"{name} of {len(group)} schemes"
        for name, group in alike.items()
    ]
