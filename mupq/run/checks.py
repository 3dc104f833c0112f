"""Decides whether an implementation gives the right answers, and whether several agree."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal

from mupq.discover import Implementation, Scheme
from mupq.errors import HangError, ProgramError, SanitizerError
from mupq.run.harness import FirstKat, Harness, PassedCheck

KAT_KEYS = {1: "nistkat-sha256", 10: "nistkat-sha256-10", 100: "nistkat-sha256-100"}
RESPONSE_FILE_KEY = "nistkat-rsp-sha256"
TEST_VECTORS_KEY = "mupq-testvectors-sha256"
GUARD_PAGES = "guard-pages"
# A scheme whose KAT count 0 takes more CPU time than this is tested on that record alone.
SLOW_SECONDS = 2.0


@dataclass(frozen=True)
class CheckResult:
    """What came of one check of one implementation: a functional test, or a method of --ct."""

    check: str
    outcome: Literal["pass", "fail", "not checked"]
    summary: str = ""  # the failure, the skip reason, or what a pass covered
    details: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tested:
    implementation: Implementation
    results: tuple[CheckResult, ...]
    # Digests that all implementations of the scheme must share, as far as each has them.
    outputs: tuple[str, ...] = ()

    @property
    def failed(self) -> bool:
        return any(result.outcome == "fail" for result in self.results)


def check_sizes(harness: Harness, scheme: Scheme) -> dict[str, int]:
    """Return the sizes in api.h, which must be those in META.yml."""
    sizes = harness.sizes()
    for name, length in scheme.lengths.items():
        if sizes.get(name) != length:
            raise ProgramError(
                f"{scheme.directory / 'META.yml'} has length-{name}: {length}, "
                f"but api.h says {sizes.get(name)}"
            )
    return sizes


def check_kat(harness: Harness, scheme: Scheme, records: int) -> bool:
    """Check so many KAT records, each a round trip too. Return whether their digest is stored."""
    if records == 100 and RESPONSE_FILE_KEY in scheme.digests:
        _expect_stored(scheme, RESPONSE_FILE_KEY, harness.response_file(scheme.response_title))
        return True
    digests = harness.kat(records)
    for count, key in KAT_KEYS.items():
        if count <= records:
            _expect_stored(scheme, key, digests[count - 1])
    return KAT_KEYS[records] in scheme.digests


def check_before_measuring(harness: Harness, scheme: Scheme) -> FirstKat:
    """Check KAT count 0, or without a stored digest run round trips and negative tests."""
    stored = KAT_KEYS[1] in scheme.digests
    first = harness.first_kat(with_negative_tests=not stored)
    _expect_stored(scheme, KAT_KEYS[1], first.digest)
    if not stored:
        names = [name for name in scheme.kind.negative_checks if name not in first.passed]
        names += ["round-trip"] if first.cpu_seconds <= SLOW_SECONDS else []
        for name in names:
            harness.check(name)
    return first


def run_tests(
    harness: Harness, implementation: Implementation, records: int, budget: float = SLOW_SECONDS
) -> Tested:
    """Run the checks of `pqv8 test`; on a sanitized program, those with bad input too."""
    scheme, kind = implementation.scheme, implementation.scheme.kind
    names = ["round-trip", *kind.negative_checks, *kind.claimed_checks]
    names += [GUARD_PAGES, *kind.bad_input_checks] if harness.sanitized else []
    done: dict[str, PassedCheck] = {}
    first: FirstKat | None = None

    def sizes() -> str:
        check_sizes(harness, scheme)
        return "" if scheme.lengths else "there is no META.yml to compare with"

    def kat() -> str:
        nonlocal first
        first = harness.first_kat(with_negative_tests=True)
        _expect_stored(scheme, KAT_KEYS[1], first.digest)
        if records > 1 and check_kat(harness, scheme, records):
            return ""
        key = KAT_KEYS[records]
        return "" if key in scheme.digests else f"no {key} is stored"

    def skip_reason(name: str) -> str | None:
        """Return what to say in place of running the check; None if it must run."""
        if name in kind.claimed_checks and name not in implementation.claims:
            return "it is not claimed"
        if first and name in first.passed:
            return ""  # it passed on KAT count 0; on its own it only tells which one failed
        if first and first.cpu_seconds > budget and name != GUARD_PAGES:
            return f"one record took {first.cpu_seconds:.1f} s, more than --budget"
        return None

    @cache
    def try_together() -> None:
        """Run them in one process, which is slow to start. After a failure, each runs alone."""
        with suppress(ProgramError):
            done.update(harness.checks([n for n in names if skip_reason(n) is None], budget))

    def functional(name: str) -> str:
        if (reason := skip_reason(name)) is not None:
            return reason
        if harness.sanitized and first:
            try_together()
        if name not in done:
            done.update(harness.checks([name], budget))
        passed = done[name]
        if name == "unaligned-buffers" and done.get("round-trip", passed) != passed:
            raise ProgramError("unaligned buffers give other bytes than aligned ones")
        if passed.tried < passed.cases:
            return f"{passed.tried} of {passed.cases} cases fit --budget, and those passed"
        return ""

    checks: dict[str, Callable[[], str]] = {"sizes": sizes, "known-answer": kat}
    results = _run_each(checks | {name: partial(functional, name) for name in names})
    round_trip = done["round-trip"].digest if "round-trip" in done else None
    outputs = (first.digest, round_trip) if first else ()
    return Tested(implementation, results, tuple(filter(None, outputs)))


def run_test_vectors(harness: Harness, implementation: Implementation) -> Tested:
    """Run the check of `pqv8 testvectors`."""
    scheme = implementation.scheme
    digest = ""

    def test_vectors() -> str:
        nonlocal digest
        digest = harness.test_vectors()
        _expect_stored(scheme, TEST_VECTORS_KEY, digest)
        return "" if TEST_VECTORS_KEY in scheme.digests else f"no {TEST_VECTORS_KEY} is stored"

    results = _run_each({"test-vectors": test_vectors})
    return Tested(implementation, results, (digest,))


def compare_outputs(all_tested: Sequence[Tested]) -> list[Tested]:
    """Add the check that each implementation agrees with the first passing one of its scheme."""
    passing: dict[str, list[Tested]] = {}
    for tested in all_tested:
        if not tested.failed:
            passing.setdefault(tested.implementation.scheme.name, []).append(tested)

    def compared(tested: Tested) -> Tested:
        baseline, *others = passing[tested.implementation.scheme.name]
        if not _agree(tested, baseline):
            summary = f"its bytes differ from those of {baseline.implementation.name}"
            result = CheckResult("equal-bytes", "fail", summary)
        elif any(_agree(other, baseline) for other in others):
            result = CheckResult("equal-bytes", "pass")
        else:
            result = CheckResult(
                "equal-bytes", "not checked", "no other implementation confirms it"
            )
        return replace(tested, results=(*tested.results, result))

    return [tested if tested.failed else compared(tested) for tested in all_tested]


def _run_each(checks: Mapping[str, Callable[[], str]]) -> tuple[CheckResult, ...]:
    """Run checks that raise if they fail, and return their skip reason if they proved nothing."""
    results, stopped = [], ""
    for name, check in checks.items():
        try:
            reason = stopped or check()
            results.append(CheckResult(name, "not checked" if reason else "pass", reason))
        except ProgramError as error:
            results.append(CheckResult(name, "fail", str(error)))
            # Every further check would be likely to wait out the timeout, or to find the same.
            if isinstance(error, HangError):
                stopped = f"{name} hung"
            elif isinstance(error, SanitizerError):
                stopped = f"a sanitizer stopped {name}"
    return tuple(results)


def _agree(one: Tested, other: Tested) -> bool:
    return all(a == b for a, b in zip(one.outputs, other.outputs, strict=False))


def _expect_stored(scheme: Scheme, key: str, digest: str) -> None:
    if scheme.digests.get(key, digest) != digest:
        raise ProgramError(
            f"wrong answer: its digest is {digest}, but {key} in META.yml is {scheme.digests[key]}"
        )
