"""Decides whether an implementation gives the right answers, and whether several agree."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Literal

from mupq.discover import Implementation, Scheme, lwc, manifest
from mupq.discover.model import BASELINES
from mupq.errors import HangError, ProgramError, SanitizerError
from mupq.kinds import FIRST_CALL, FIXED_KEY, PREPARED_KEYS
from mupq.run.harness import FirstKat, Harness, PassedCheck

KAT_KEYS = {1: "nistkat-sha256", 10: "nistkat-sha256-10", 100: "nistkat-sha256-100"}
RESPONSE_FILE_KEY = "nistkat-rsp-sha256"
TEST_VECTORS_KEY = "mupq-testvectors-sha256"
GUARD_PAGES = "guard-pages"
# A scheme whose KAT count 0 takes more CPU time than this is tested on that record alone.
# It is also the time for each check that sweeps.
SLOW_SECONDS = 2.0

_COMPARED_SECONDS = 6.0  # for a sweep outside `test`, where no option can give it more
_KNOWN_ANSWER = "known-answer"
_PREPARED_RECORDS = "prepared-records"

Outcome = Literal["pass", "fail", "not checked", "not claimed"]
_Verdict = tuple[Outcome, str]
_UNCLAIMED: _Verdict = ("not claimed", "it is not among the implementation's claims")


@dataclass(frozen=True)
class CheckResult:
    """What came of one check of one implementation: a functional test, or a method of --ct."""

    check: str
    outcome: Outcome
    summary: str = ""  # the failure, the skip reason, or what a pass covered
    details: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tested:
    implementation: Implementation
    results: tuple[CheckResult, ...]
    # By check, what all implementations of the scheme must share, as far as each has it.
    outputs: Mapping[str, PassedCheck] = field(default_factory=dict)

    @property
    def failed(self) -> bool:
        return any(result.outcome == "fail" for result in self.results)


def check_sizes(harness: Harness, scheme: Scheme) -> dict[str, int]:
    """Return the sizes in api.h, which must be those in META.yml."""
    sizes = harness.sizes()
    for name, length in scheme.lengths.items():
        if sizes.get(name) != length:
            raise ProgramError(
                f"{_meta(scheme)} has length-{name}: {length}, but api.h says {sizes.get(name)}"
            )
    return sizes


def check_kat(harness: Harness, scheme: Scheme, records: int) -> bool:
    """Check so many KAT records, each a round trip too. Return whether their digest is stored."""
    if records == 100 and RESPONSE_FILE_KEY in scheme.digests:
        _expect_stored(scheme, RESPONSE_FILE_KEY, harness.response_file(scheme.response_title))
        return True
    if records == 100 and lwc.FILE_KEY in scheme.digests:
        _expect_stored(scheme, lwc.FILE_KEY, harness.check("kat-file"))
        return True
    digests = harness.kat(records)
    for count, key in KAT_KEYS.items():
        if count <= records:
            _expect_stored(scheme, key, digests[count - 1])
    return KAT_KEYS[records] in scheme.digests


def check_prepared_kat(harness: Harness, scheme: Scheme, records: int) -> None:
    """Check that prepared keys give the same signatures in so many KAT records, and accept them."""
    check_kat(replace(harness, prepared=True), scheme, records)


def check_before_measuring(harness: Harness, scheme: Scheme) -> FirstKat:
    """Check KAT count 0, or without a stored digest run round trips and negative tests."""
    stored = KAT_KEYS[1] in scheme.digests
    first = harness.first_kat(() if stored else scheme.kind.negative_checks)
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
    names = ["round-trip", *kind.negative_checks, *kind.thorough_checks, *kind.claimed_checks]
    names += kind.prepared.checks if implementation.has_prepared_keys else ()
    names += harness.connection.board.architecture.checks
    if harness.sanitized:  # whose checks share a process
        names = [name for name in names if name != FIRST_CALL]
        names += [GUARD_PAGES, *kind.bad_input_checks]
        names += kind.prepared.bad_input_checks if implementation.has_prepared_keys else ()
    done: dict[str, PassedCheck] = {}
    first: FirstKat | None = None
    unplaced: ProgramError | None = None  # a failure of one of the checks that reuse the KAT

    def sizes() -> _Verdict:
        check_sizes(harness, scheme)
        return _verdict("" if scheme.lengths else "there is no META.yml to compare with")

    def kat() -> _Verdict:
        nonlocal first, unplaced
        try:
            first = harness.first_kat(names, budget)
        except (HangError, SanitizerError):
            raise
        except ProgramError as error:
            first, unplaced = harness.first_kat(), error
        done.update(first.passed)
        _expect_stored(scheme, KAT_KEYS[1], first.digest)
        key = KAT_KEYS[records]
        stored = (records > 1 and check_kat(harness, scheme, records)) or key in scheme.digests
        return _verdict("" if stored else f"no {key} is stored")

    def prepared_kat() -> _Verdict:
        check_prepared_kat(harness, scheme, records)
        agreeing = f"{records} records agree" if records > 1 else "1 record agrees"
        return "pass", f"{agreeing} between the two APIs"

    def left_out(name: str) -> _Verdict | None:
        """Return what to say in place of running the check; None if it must run."""
        if name in kind.claimed_checks and name not in implementation.claims:
            return _UNCLAIMED
        if first and first.cpu_seconds > budget and name != GUARD_PAGES and name not in done:
            return _verdict(f"one record took {first.cpu_seconds:.1f} s, more than --budget")
        return None

    @cache
    def try_together() -> None:
        """Run them in one process, which is slow to start. After a failure, each runs alone."""
        with suppress(ProgramError):
            waiting = [name for name in names if name not in done and not left_out(name)]
            done.update(harness.checks(waiting, budget))

    def functional(name: str) -> _Verdict:
        if unplaced:
            done.update(harness.first_kat([name], budget).passed)
        if verdict := left_out(name):
            return verdict
        if harness.sanitized and first and not unplaced:
            try_together()
        if name not in done:
            done.update(harness.checks([name], budget))
        if name == "unaligned-buffers" and done.get("round-trip", done[name]) != done[name]:
            raise ProgramError("unaligned buffers give other bytes than aligned ones")
        return _extent(done[name])

    checks: dict[str, Callable[[], _Verdict]] = {"sizes": sizes, _KNOWN_ANSWER: kat}
    checks |= {_PREPARED_RECORDS: prepared_kat} if implementation.has_prepared_keys else {}
    checks |= {name: partial(functional, name) for name in names}
    # A variant may replace functions that only these claims bring into the program.
    offered = {claim for each in implementation.lineage for claim in each.claims}
    dropped = offered.intersection((PREPARED_KEYS, FIXED_KEY)) - implementation.claims
    results = _run_each(checks | dict.fromkeys(sorted(dropped), lambda: _UNCLAIMED))
    tested = Tested(implementation, results, _outputs(first) | done)
    if unplaced and not tested.failed:
        return replace(tested, results=(*results, CheckResult("in-turn", "fail", str(unplaced))))
    return tested


def run_compared(harness: Harness, implementation: Implementation) -> Tested:
    """Run the checks whose outputs only another implementation can fault, like rejections."""
    names = implementation.compared_checks
    try:
        outputs = _outputs(harness.first_kat(names, _COMPARED_SECONDS) if names else None)
        if without_kat := [name for name in names if name not in outputs]:
            outputs |= harness.checks(without_kat, _COMPARED_SECONDS)
    except ProgramError as error:
        return Tested(implementation, (CheckResult("rejections", "fail", str(error)),))
    return Tested(implementation, (), outputs)


def run_test_vectors(harness: Harness, implementation: Implementation) -> Tested:
    """Run the checks of `pqv8 testvectors`."""
    scheme = implementation.scheme
    outputs = {}

    def test_vectors() -> _Verdict:
        digest = harness.test_vectors()
        outputs["test-vectors"] = PassedCheck(digest)
        _expect_stored(scheme, TEST_VECTORS_KEY, digest)
        stored = TEST_VECTORS_KEY in scheme.digests
        return _verdict("" if stored else f"no {TEST_VECTORS_KEY} is stored")

    tested = Tested(implementation, _run_each({"test-vectors": test_vectors}))
    if tested.failed:
        return tested
    compared = run_compared(harness, implementation)
    return Tested(
        implementation, tested.results + compared.results, {**outputs, **compared.outputs}
    )


def compare_outputs(all_tested: Sequence[Tested], by_answer: bool = False) -> list[Tested]:
    """Add the check that each implementation agrees with the earlier passing ones of its scheme.

    Faster ones get further in a sweep, so the first alone would not do. `by_answer` compares only
    those whose KAT count 0 is the same.
    """
    agreeing: dict[Hashable, list[Tested]] = {}

    def peers(tested: Tested) -> list[Tested]:
        answer = by_answer and tested.outputs.get(_KNOWN_ANSWER)
        return agreeing.setdefault((tested.implementation.scheme.name, answer), [])

    doubted: dict[str, str] = {}  # by label, what came of a quarrel that nothing settles

    def judged(tested: Tested) -> Tested:
        own = tested.implementation
        for earlier in peers(tested):
            if differing := ", ".join(_differing(tested, earlier)):
                other, names = (
                    earlier.implementation,
                    [e.implementation.name for e in peers(tested)],
                )
                if not (other in own.lineage or set(names) & set(BASELINES)):
                    doubted[other.label] = (
                        f"its bytes differ from those of {own.name}, in {differing}, "
                        f"and no {' or '.join(BASELINES)} tells which is right"
                    )
                summary = f"its bytes differ from those of {other.name}, in {differing}"
                return added(tested, "fail", summary)
        peers(tested).append(tested)
        return tested

    def confirmed(tested: Tested) -> Tested:
        if doubt := doubted.get(tested.implementation.label):
            return added(tested, "fail", doubt)
        return added(tested, *_confirmation(tested, [e for e in peers(tested) if e is not tested]))

    def added(tested: Tested, outcome: Outcome, summary: str) -> Tested:
        result = CheckResult("equal-bytes", outcome, summary)
        return replace(tested, results=(*tested.results, result))

    all_judged = [tested if tested.failed else judged(tested) for tested in all_tested]
    return [tested if tested.failed else confirmed(tested) for tested in all_judged]


def _confirmation(tested: Tested, others: Sequence[Tested]) -> _Verdict:
    """Judge whether the others, which agree with it, got far enough where they are needed."""
    if not others:
        return _verdict("no other implementation confirms it")
    for name in tested.implementation.scheme.kind.compared_checks:
        own, *theirs = (
            each.outputs[name].sweeps if name in each.outputs else () for each in (tested, *others)
        )
        for mine, *same in zip(own, *filter(None, theirs), strict=False):
            furthest = min(same, key=lambda each: each.gap, default=mine)
            shared = max(mine, furthest, key=lambda each: each.gap)
            if shared.gap > shared.allowed_gap:
                return _verdict(f"there was time to compare only {shared}")
    return "pass", ""


def _verdict(skip_reason: str) -> _Verdict:
    return "not checked" if skip_reason else "pass", skip_reason


def _extent(passed: PassedCheck) -> _Verdict:
    """Say how far a check got. It counts as made only if that was far enough."""
    if passed.tried < passed.cases:
        return _verdict(f"{passed.tried} of {passed.cases} cases fit --budget, and those passed")
    summary = "; ".join([*map(str, passed.sweeps), *passed.remarks])
    if any(sweep.gap > sweep.allowed_gap for sweep in passed.sweeps):
        return _verdict(f"only these fit --budget, and passed: {summary}")
    return "pass", summary


def _outputs(first: FirstKat | None) -> dict[str, PassedCheck]:
    return {_KNOWN_ANSWER: PassedCheck(first.digest), **first.passed} if first else {}


def _run_each(checks: Mapping[str, Callable[[], _Verdict]]) -> tuple[CheckResult, ...]:
    """Run checks that raise if they fail."""
    results, stopped = [], ""
    for name, check in checks.items():
        try:
            results.append(CheckResult(name, *(_verdict(stopped) if stopped else check())))
        except ProgramError as error:
            results.append(CheckResult(name, "fail", str(error)))
            # Every further check would be likely to wait out the timeout, or to find the same.
            if isinstance(error, HangError):
                stopped = f"{name} hung"
            elif isinstance(error, SanitizerError):
                stopped = f"a sanitizer stopped {name}"
    return tuple(results)


def _differing(one: Tested, other: Tested) -> list[str]:
    """Name the checks whose outputs differ. After another KAT, the rest says nothing new."""
    shared = (name for name in one.outputs if name in other.outputs)
    names = [name for name in shared if not one.outputs[name].agrees_with(other.outputs[name])]
    return [_KNOWN_ANSWER] if _KNOWN_ANSWER in names else names


def _meta(scheme: Scheme) -> Path:
    return manifest.find(scheme.directory, manifest.META) or scheme.directory / "META.yml"


def _expect_stored(scheme: Scheme, key: str, digest: str) -> None:
    if (stored := scheme.digests.get(key, digest)) != digest:
        is_from_file = key in scheme.from_kat_file
        source = "that of its KAT file" if is_from_file else f"{key} in {_meta(scheme).name}"
        raise ProgramError(f"wrong answer: its digest is {digest}, but {source} is {stored}")
