"""Checks one implementation, and then measures it."""

import time
from dataclasses import dataclass

from mupq.build import Built, Flavour
from mupq.run import checks, counters
from mupq.run.connections import Connection
from mupq.run.errors import ProgramError
from mupq.run.harness import Harness, Rounds, Samples
from mupq.store import Counter, Failure, Hashing, Result

FEWEST_SAMPLES = 5
MOST_TIMED_SAMPLES = 1001
MOST_EXACT_SAMPLES = 101  # these vary with the input alone
MOST_HASHING_ROUNDS = 20
# An exact count spends its budget at this nominal rate, so that n is the same on every host.
INSTRUCTIONS_PER_SECOND = 500_000_000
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
    stage = "check"
    try:
        sizes = checks.check_sizes(harness, scheme)
        known = checks.check_known_answers(harness, scheme, 1)
        stage = "speed"
        speed = _speed(harness, counter, settings) if settings.speed else {}
        stage = "stack"
        stack = harness.stack(settings.rounds(0, 1)) if settings.stack else {}
        stage = "hashing"
        hashing = _hashing(connection, built, counter, settings, speed) if settings.hashing else {}
    except ProgramError as error:
        return Failure(scheme.name, implementation.name, stage, str(error))
    return Result(
        scheme=scheme.name,
        implementation=implementation.name,
        kind=scheme.kind,
        checked_by="known answer" if known else "round trip",
        sizes=sizes,
        speed=speed,
        stack=stack,
        hashing=hashing,
        level=scheme.level,
        security=scheme.security.status,
        security_note=scheme.security.note,
        symmetric="portable" if implementation.portable_symmetric else "tuned",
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


def _speed(harness: Harness, counter: Counter, settings: Settings) -> Samples:
    done = min(settings.samples or FEWEST_SAMPLES, _BATCH)
    started = time.monotonic()
    samples = harness.speed(counter.name, settings.rounds(0, done))
    seconds = time.monotonic() - started
    wanted = settings.samples or affordable_samples(counter, settings.budget, samples, seconds)
    for first in range(done, wanted, _BATCH):
        more = harness.speed(counter.name, settings.rounds(first, min(wanted - first, _BATCH)))
        samples = {name: samples[name] + more[name] for name in samples}
    return samples


def _hashing(
    connection: Connection, built: Built, counter: Counter, settings: Settings, speed: Samples
) -> dict[str, Hashing]:
    """It takes a fifth as many rounds as speed did, so a slow scheme stays within bounds."""
    taken = max(map(len, speed.values()), default=settings.samples or FEWEST_SAMPLES)
    count = min(max(taken // 5, 1), MOST_HASHING_ROUNDS)
    harness = Harness(connection, built.programs[Flavour.HASHING], built.implementation.scheme.kind)
    return harness.hashing(counter.name, settings.rounds(0, count))
