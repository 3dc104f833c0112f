"""Decides whether an implementation gives the right answers."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from mupq.discover import Implementation, Scheme
from mupq.run.errors import ProgramError
from mupq.run.harness import Checked, FirstRecord, Harness
from mupq.run.verdicts import Tested, judge

KNOWN_ANSWER_KEYS = {1: "nistkat-sha256", 10: "nistkat-sha256-10", 100: "nistkat-sha256-100"}
RESPONSE_FILE_KEY = "nistkat-rsp-sha256"
TEST_VECTORS_KEY = "mupq-testvectors-sha256"
# A scheme whose first record takes more CPU time than this is tested on that record alone.
SLOW_SECONDS = 2.0

GUARD_PAGES = "guard-pages"


def check_sizes(harness: Harness, scheme: Scheme) -> dict[str, int]:
    sizes = harness.sizes()
    for name, length in scheme.lengths.items():
        if sizes.get(name) != length:
            raise ProgramError(
                f"{scheme.directory / 'META.yml'} has length-{name}: {length}, "
                f"but api.h says {sizes.get(name)}"
            )
    return sizes


def check_known_answers(harness: Harness, scheme: Scheme, records: int) -> bool:
    """Whether a digest of that many records is stored. Each record is also a round trip."""
    if records == 100 and RESPONSE_FILE_KEY in scheme.digests:
        _expect_stored(scheme, RESPONSE_FILE_KEY, harness.response_file(scheme.response_title))
        return True
    digests = harness.known_answers(records)
    for count, key in KNOWN_ANSWER_KEYS.items():
        if count <= records:
            _expect_stored(scheme, key, digests[count - 1])
    return KNOWN_ANSWER_KEYS[records] in scheme.digests


def check_before_measuring(harness: Harness, scheme: Scheme) -> FirstRecord:
    """A stored digest proves much. Without one, round trips and negative tests stand in."""
    stored = KNOWN_ANSWER_KEYS[1] in scheme.digests
    first = harness.first_record(with_forgeries=not stored)
    _expect_stored(scheme, KNOWN_ANSWER_KEYS[1], first.digest)
    if not stored and first.cpu_seconds <= SLOW_SECONDS:
        harness.check("round-trip")
    return first


def run_tests(
    harness: Harness,
    implementation: Implementation,
    records: int,
    budget: float = SLOW_SECONDS,
    sanitized: bool = False,
) -> Tested:
    scheme = implementation.scheme
    names = ["round-trip", *scheme.kind.negative_checks, *scheme.kind.claimed_checks]
    names += [GUARD_PAGES, *scheme.kind.bad_input_checks] if sanitized else []
    done: dict[str, Checked] = {}
    first: FirstRecord | None = None

    # Each returns why it proved nothing, or nothing if it passed.
    def sizes() -> str:
        check_sizes(harness, scheme)
        return "" if scheme.lengths else "there is no META.yml to compare with"

    def known_answer() -> str:
        nonlocal first
        first = harness.first_record(with_forgeries=True)
        _expect_stored(scheme, KNOWN_ANSWER_KEYS[1], first.digest)
        if records > 1 and check_known_answers(harness, scheme, records):
            return ""
        key = KNOWN_ANSWER_KEYS[records]
        return "" if key in scheme.digests else f"no {key} is stored"

    def excuse(name: str) -> str | None:
        """What to say in place of running the check; None if it must run."""
        if name in scheme.kind.claimed_checks and name not in implementation.claims:
            return "it is not claimed"
        if first and name in scheme.kind.negative_checks:
            return ""  # it passed on the first record; on its own it only tells which one failed
        if first and first.cpu_seconds > budget and name != GUARD_PAGES:
            return f"one record took {first.cpu_seconds:.1f} s, more than --budget"
        return None

    @cache
    def try_together() -> None:
        """A sanitized program is slow to start. After a failure, each runs alone for the blame."""
        with suppress(ProgramError):
            done.update(harness.checks([name for name in names if excuse(name) is None], budget))

    def functional(name: str) -> str:
        if (words := excuse(name)) is not None:
            return words
        if sanitized and first:
            try_together()
        if name not in done:
            done.update(harness.checks([name], budget))
        checked = done[name]
        if name == "unaligned-buffers" and done.get("round-trip", checked) != checked:
            raise ProgramError("unaligned buffers give other bytes than aligned ones")
        if checked.tried < checked.cases:
            return f"{checked.tried} of {checked.cases} cases fit --budget, and those passed"
        return ""

    checks: dict[str, Callable[[], str]] = {"sizes": sizes, "known-answer": known_answer}
    verdicts = judge(checks | {name: partial(functional, name) for name in names})
    round_trip = done["round-trip"].digest if "round-trip" in done else None
    outputs = (first.digest, round_trip) if first else ()
    return Tested(implementation, verdicts, tuple(filter(None, outputs)))


def run_test_vectors(harness: Harness, implementation: Implementation) -> Tested:
    scheme = implementation.scheme
    digest = ""

    def test_vectors() -> str:
        nonlocal digest
        digest = harness.test_vectors()
        _expect_stored(scheme, TEST_VECTORS_KEY, digest)
        return "" if TEST_VECTORS_KEY in scheme.digests else f"no {TEST_VECTORS_KEY} is stored"

    verdicts = judge({"test-vectors": test_vectors})
    return Tested(implementation, verdicts, (digest,))


def _expect_stored(scheme: Scheme, key: str, digest: str) -> None:
    if scheme.digests.get(key, digest) != digest:
        raise ProgramError(
            f"wrong answer: its digest is {digest}, but {key} in META.yml is {scheme.digests[key]}"
        )
