"""What came of each check, and whether implementations agree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from mupq.discover import Implementation
from mupq.run.errors import HangError, ProgramError
from mupq.run.findings import FindingError


@dataclass(frozen=True)
class Verdict:
    check: str
    outcome: Literal["pass", "fail", "not checked"]
    detail: str = ""


@dataclass(frozen=True)
class Tested:
    implementation: Implementation
    verdicts: tuple[Verdict, ...]
    # Digests that all implementations of the scheme must share, as far as each has them.
    outputs: tuple[str, ...] = ()

    @property
    def failed(self) -> bool:
        return any(verdict.outcome == "fail" for verdict in self.verdicts)


def judge(checks: dict[str, Callable[[], str]]) -> tuple[Verdict, ...]:
    verdicts = []
    stopped = ""
    for name, check in checks.items():
        try:
            reason = stopped or check()
            verdicts.append(Verdict(name, "not checked" if reason else "pass", reason))
        except ProgramError as error:
            verdicts.append(Verdict(name, "fail", str(error)))
            # Every further check would be likely to wait out the timeout, or to find the same.
            if isinstance(error, HangError | FindingError):
                stopped = f"{name} {'hung' if isinstance(error, HangError) else 'met a finding'}"
    return tuple(verdicts)


def compare_outputs(all_tested: Sequence[Tested]) -> list[Tested]:
    """Hold each implementation against the first sound one of its scheme."""
    sound: dict[str, list[Tested]] = {}
    for tested in all_tested:
        if not tested.failed:
            sound.setdefault(tested.implementation.scheme.name, []).append(tested)

    def compared(tested: Tested) -> Tested:
        baseline, *others = sound[tested.implementation.scheme.name]
        if not _agree(tested, baseline):
            detail = f"its bytes differ from those of {baseline.implementation.name}"
            verdict = Verdict("equal-bytes", "fail", detail)
        elif any(_agree(other, baseline) for other in others):
            verdict = Verdict("equal-bytes", "pass")
        else:
            verdict = Verdict("equal-bytes", "not checked", "no other implementation confirms it")
        return replace(tested, verdicts=(*tested.verdicts, verdict))

    return [tested if tested.failed else compared(tested) for tested in all_tested]


def _agree(one: Tested, other: Tested) -> bool:
    return all(a == b for a, b in zip(one.outputs, other.outputs, strict=False))
