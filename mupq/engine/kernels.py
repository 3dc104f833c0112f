"""In a benchmark of kernels: finds what each implementation is compared with, and compares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mupq import tools
from mupq.build import KERNELS, Built, skip_reason
from mupq.counters import CounterType
from mupq.discover import Implementation
from mupq.engine.job import Job
from mupq.engine.scheduling import work_through
from mupq.engine.session import Session, with_job_kernels
from mupq.errors import ProgramError, UsageError
from mupq.run import Harness, Settings
from mupq.run.harness import Outputs
from mupq.run.kernels import compared


@dataclass(frozen=True)
class Verdict:
    checks: dict[str, str] = field(default_factory=dict)  # as Result.kernel_checks
    error: str = ""  # which fails the implementation
    remarks: tuple[str, ...] = ()  # why something could not serve for comparison


def for_kernels(job: Job) -> Job:
    """Return the job with only its speed to measure: a kernel has no other figure."""
    if not job.settings.speed:
        raise UsageError("--kernels measures speed alone, so --nospeed leaves nothing")
    if job.settings.message_bytes != Settings.message_bytes:
        raise UsageError("--kernels excludes --mlen", "a probe chooses its own lengths")
    settings = replace(job.settings, stack=False, hashing=False, size=False, prepared=False)
    return replace(job, settings=settings)


def verdicts(session: Session, programs: Sequence[Built]) -> dict[str, Verdict]:
    """Compare the programs' kernels, and return the verdicts by label."""
    comparison = _Comparison(session, programs)
    threads = session.connection.slots
    work_through(
        "Checking",
        session.progress,
        session.connection,
        programs,
        lambda _, built: comparison.run(built),
        _summary,
        threads,
    )
    return {each.implementation.label: comparison.verdict(each.implementation) for each in programs}


def _summary(outputs: Outputs | str) -> str:
    return f"FAILED: {outputs}" if isinstance(outputs, str) else "done"


class _Comparison:
    """The outputs of each implementation with each file, or why there are none."""

    def __init__(self, session: Session, programs: Sequence[Built]) -> None:
        self._session = session
        self._built = {_key(each.implementation): each for each in programs}
        self._outputs: dict[tuple[str, Path | None], Outputs | str] = {}
        self._verdicts: dict[tuple[str, Path | None], Verdict] = {}

    def run(self, built: Built) -> Outputs | str:
        session, key = self._session, _key(built.implementation)
        if key not in self._outputs:
            settings, toolchain = session.job.settings, session.configuration.toolchain
            harness = Harness(session.connection, built.programs[KERNELS], toolchain=toolchain)
            try:
                seconds = settings.budget or CounterType.budget
                self._outputs[key] = harness.outputs(settings.seed, seconds)
            except ProgramError as error:
                self._outputs[key] = str(error)
        return self._outputs[key]

    def verdict(self, implementation: Implementation) -> Verdict:
        if (key := _key(implementation)) not in self._verdicts:
            self._verdicts[key] = self._judge(implementation)
        return self._verdicts[key]

    def _judge(self, implementation: Implementation) -> Verdict:
        if isinstance(own := self._outputs_of(implementation), str):
            return Verdict(error=own)
        remarks = []

        def references() -> Iterator[tuple[str, Outputs]]:
            for other in self._references(implementation):
                if isinstance(theirs := self._outputs_of(other), str):
                    reason = tools.headline(theirs)
                    remarks.append(f"No kernel was compared with {other.label}: {reason}")
                # To agree with code that is known to be wrong shows nothing.
                elif not (self._is_judged(other) and self.verdict(other).error):
                    yield other.name, theirs

        checks, complaints = compared(own, references())
        return Verdict(checks, "\n".join(complaints), tuple(remarks))

    def _is_judged(self, implementation: Implementation) -> bool:
        """A variant always is. Any other may lay its data out unlike the scheme's baseline."""
        return bool(implementation.base) or _key(implementation) in self._built

    def _references(self, implementation: Implementation) -> list[Implementation]:
        """Return its bases, the nearest first; then what has its file and precedes the last."""
        session, file = self._session, implementation.kernels
        first, *others = (replace(each, kernels=file) for each in implementation.lineage)
        known = [with_job_kernels(session.job, each) for each in session.job.catalog.baselines]
        known += session.implementations
        siblings = [
            each
            for each in known
            if each.scheme.name == first.scheme.name and each.kernels == file and not each.base
        ]
        names = [each.name for each in siblings]
        earlier = siblings[: names.index(first.name)] if first.name in names else siblings
        found = [*reversed([first, *others][:-1]), *earlier]
        return [each for each in found if not skip_reason(each, session.configuration.board)]

    def _outputs_of(self, implementation: Implementation) -> Outputs | str:
        """Run its program, which is built first if the job has not chosen it."""
        key = _key(implementation)
        if key in self._outputs:
            return self._outputs[key]
        if not (built := self._built.get(key)):
            [built] = self._session.build_others([implementation], [KERNELS])
            use = "does not build, so it cannot serve" if built.error else "runs too,"
            self._session.progress.note(f"{implementation.label} {use} for comparison")
        if built.error:
            reason = f"it does not build with this file: {tools.headline(built.error)}"
            return self._outputs.setdefault(key, reason)
        return self.run(built)


def _key(implementation: Implementation) -> tuple[str, Path | None]:
    return implementation.label, implementation.kernels
