"""What a run records about how it was made."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timezone

from mupq.build import Built
from mupq.engine import resume
from mupq.engine.session import Session
from mupq.run.measuring import MEASUREMENTS
from mupq.store import Counter, Machine, Run


def empty_run(
    session: Session, outcomes: Sequence[Built], counter: Counter, machine: Machine
) -> Run:
    """Make the run as it is before its first sample."""
    job, settings, c = session.job, session.job.settings, session.configuration
    edits = (built.warning for built in outcomes if built.warning)
    run = Run(
        started=datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
        revision=resume.revision(),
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
    )
    key = resume.key(job.name or job.address or machine.board, run, bool(job.kernels))
    return replace(run, conditions={resume.BOARD: key, **run.conditions})
