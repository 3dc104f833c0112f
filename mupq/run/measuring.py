"""Checks one implementation, and then measures it."""

import time
from dataclasses import dataclass, replace

from mupq.build import Built, Flavour
from mupq.discover.selection import groups_of
from mupq.run import checks, counters
from mupq.run.connections import Connection
from mupq.run.errors import ProgramError
from mupq.run.harness import Harness, Rounds, Samples, Speed
from mupq.store import CoreState, Counter, Failure, Hashing, Result

FEWEST_SAMPLES = 5
MOST_TIMED_SAMPLES = 1001
MOST_EXACT_SAMPLES = 101  # these vary with the input alone
MOST_HASHING_ROUNDS = 20
# An exact count spends its budget at this nominal rate, so that n is the same on every host.
INSTRUCTIONS_PER_SECOND = 500_000_000
# Even FEWEST_SAMPLES are given up for a scheme that would overdraw the budget this many times.
MOST_BUDGETS = 4
_BATCH = 10_000  # rounds in one run of the program, which keeps its output small


@dataclass(frozen=True)
class Settings:
    seed: int = 1
    message_bytes: int = 59
    samples: int | None = None  # None leaves it to the budget
    budget: float = 2.0  # seconds of speed samples for each implementation
    speed: bool = True
    stack: bool = True
    hashing: bool = True

    def rounds(self, first: int, count: int) -> Rounds:
        return Rounds(self.seed, self.message_bytes, first, count)


def measure(
    connection: Connection, built: Built, counter: Counter, settings: Settings
) -> Result | Failure:
    """A failure at any stage voids the figures from the earlier ones."""
    implementation, scheme = built.implementation, built.implementation.scheme
    harness = Harness(connection, built.programs[Flavour.PLAIN], scheme.kind)
    # The hooks are in common/ alone. A share that misses other hashing would be too small.
    hooked = Flavour.HASHING in built.programs and not implementation.own_symmetric
    stage = "check"
    try:
        sizes = checks.check_sizes(harness, scheme)
        first = checks.check_before_measuring(harness, scheme)
        stage = "speed"
        speed = _speed(harness, counter, settings) if settings.speed else Speed({}, {}, CoreState())
        rounds = _further_rounds(settings, speed.samples)
        stage = "stack"
        stack = harness.stack(replace(rounds, count=1)) if settings.stack else {}
        stage = "hashing"
        hashing = {}
        if settings.hashing and hooked:
            hashing = _hashing(
                replace(harness, program=built.programs[Flavour.HASHING]), counter, rounds
            )
    except ProgramError as error:
        return Failure(scheme.name, implementation.name, stage, str(error))
    return Result(
        scheme=scheme.name,
        implementation=implementation.name,
        kind=scheme.kind,
        checked_by="known answer"
        if checks.KNOWN_ANSWER_KEYS[1] in scheme.digests
        else "round trip",
        sizes=sizes,
        speed=speed.samples,
        instructions=speed.instructions,
        core_state=speed.core_state,
        stack=stack,
        hashing=hashing,
        groups=groups_of(scheme),
        level=scheme.level,
        security=scheme.security.status,
        security_note=scheme.security.note,
        symmetric=built.symmetric,
        own_symmetric=implementation.own_symmetric,
        own_generator=first.random_bytes == 0,
        first_answer=first.digest if first.random_bytes else "",
        signature_seen=first.signature_bytes,
        origin=scheme.origin,
        base=implementation.base.name if implementation.base else "",
    )


def affordable_samples(counter: Counter, budget: float, trial: Samples, seconds: float) -> int:
    """How many samples fit the budget, given a trial of FEWEST_SAMPLES that took `seconds`."""
    most = MOST_TIMED_SAMPLES
    if counters.is_exact(counter):
        most = MOST_EXACT_SAMPLES
        seconds = sum(map(sum, trial.values())) / INSTRUCTIONS_PER_SECOND
    if seconds * most <= budget * FEWEST_SAMPLES:
        return most
    return max(FEWEST_SAMPLES, int(FEWEST_SAMPLES * budget / seconds))


def seconds_sampling(counter: Counter, speed: Speed, elapsed: float) -> float:
    """By the samples' own account, since `elapsed` includes the connection and the start-up."""
    spent = sum(map(sum, speed.samples.values()))
    if counter.unit == "nanoseconds":
        return min(elapsed, spent / 1e9)
    if cycles_a_millisecond := max(speed.core_state.pace, default=0):
        return min(elapsed, spent / cycles_a_millisecond / 1000)
    return elapsed


def _speed(harness: Harness, counter: Counter, settings: Settings) -> Speed:
    done = min(settings.samples or FEWEST_SAMPLES, _BATCH)
    trial = settings.rounds(0, done)
    if counters.is_exact(counter) and not settings.samples:
        limit = MOST_BUDGETS * settings.budget * INSTRUCTIONS_PER_SECOND
        trial = replace(trial, limit=max(1, int(limit)))
    started = time.monotonic()
    speed = harness.speed(counter.name, trial, counter.cpu)
    seconds = seconds_sampling(counter, speed, time.monotonic() - started)
    if _count(speed.samples) < done:
        return speed
    wanted = settings.samples or affordable_samples(
        counter, settings.budget, speed.samples, seconds
    )
    for first in range(done, wanted, _BATCH):
        batch = settings.rounds(first, min(wanted - first, _BATCH))
        speed = _joined(speed, harness.speed(counter.name, batch, counter.cpu))
    return speed


def _joined(earlier: Speed, later: Speed) -> Speed:
    old, new = earlier.core_state, later.core_state
    if old.core != new.core:
        raise ProgramError(f"its samples came from core {old.core}, and then from core {new.core}")
    if old.governor != new.governor:
        raise ProgramError(f"the governor changed from {old.governor} to {new.governor} midway")
    state = replace(
        new,
        pace=old.pace + new.pace,
        discarded=old.discarded + new.discarded,
        placement_unchecked=old.placement_unchecked or new.placement_unchecked,
    )
    samples = _both(earlier.samples, later.samples)
    return Speed(samples, _both(earlier.instructions, later.instructions), state)


def _both(earlier: Samples, later: Samples) -> Samples:
    return {name: earlier[name] + later[name] for name in earlier if name in later}


def _count(samples: Samples) -> int:
    return max(map(len, samples.values()), default=0)


def _further_rounds(settings: Settings, speed: Samples) -> Rounds:
    """A fifth as many as speed took. A scheme that was too slow for those gets no warm-up."""
    taken = _count(speed) or settings.samples or FEWEST_SAMPLES
    rounds = settings.rounds(0, min(max(taken // 5, 1), MOST_HASHING_ROUNDS))
    return replace(rounds, warm_up=taken >= (settings.samples or FEWEST_SAMPLES))


def _hashing(harness: Harness, counter: Counter, rounds: Rounds) -> dict[str, Hashing]:
    """Every scheme hashes. If the hooks saw nothing, it did so elsewhere, and 0% would be wrong."""
    shares = harness.hashing(counter.name, rounds, counter.cpu)
    return shares if any(share.symmetric for share in shares.values()) else {}
