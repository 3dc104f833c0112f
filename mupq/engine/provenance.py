"""What a run records about how it was made."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path

from mupq import revision
from mupq.boards import bundled_names
from mupq.build import Built
from mupq.engine import resume, sources
from mupq.engine.session import Session
from mupq.run.measuring import MEASUREMENTS
from mupq.store import Counter, Machine, Run


def empty_run(
    session: Session, outcomes: Sequence[Built], counter: Counter, machine: Machine
) -> Run:
    """Make the run as it is before its first sample."""
    job, settings, c = session.job, session.job.settings, session.configuration
    edits = (built.warning for built in outcomes if built.warning)
    platform = job.platform or c.board.name.removesuffix("-custom")
    is_file = platform not in ("native", *bundled_names())
    kernels = job.kernels.resolve() if isinstance(job.kernels, Path) else job.kernels
    files = sources.of_code(session.implementations, kernels) | sources.of_board(platform)
    run = Run(
        started=datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
        revision=revision.current(),
        seed=settings.seed,
        message_bytes=settings.message_bytes,
        machine=machine,
        toolchain=c.record,
        counter=counter,
        failures=(*job.catalog.failures, *(built.failure for built in outcomes if built.error)),
        skipped=session.skipped,
        warnings=(*job.catalog.missing, *job.catalog.absent, *session.connection.warnings, *edits),
        conditions={
            "samples": str(settings.samples or "by the budget"),
            "measured": ", ".join(name for name in MEASUREMENTS if getattr(settings, name)),
            "symmetric code": c.symmetric,
            **resume.source_digests(outcomes),
        },
        name=job.name,
        combination=job.combination,
        board_file=str(Path(platform).absolute()) if is_file else "",
        kernel_file=str(kernels) if isinstance(kernels, Path) else "",
        built_there=bool(c.toolchain.executor.address),
        sources=sources.digests(files | sources.of_libraries(c, session.implementations)),
    )
    key = resume.key(job.name or job.address or machine.board, run, bool(job.kernels))
    return replace(run, conditions={resume.BOARD: key, **run.conditions})
