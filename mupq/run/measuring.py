"""Checks one implementation, and then measures it."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from mupq import stats, tools
from mupq.build import (
    HASHING,
    MEMORY,
    PLAIN,
    Built,
    Configuration,
    code_size,
    has_constructor,
    prepared_code_size,
)
from mupq.connect import Connection
from mupq.counters import COUNTERS
from mupq.discover import groups_of
from mupq.errors import BoardLostError, HangError, MeasurementError, MupqError, ProgramError
from mupq.run import checks, estimates, flags
from mupq.run.harness import FirstKat, Harness, Iterations, Memory, Samples, Speed
from mupq.store import (
    MODELLED,
    CodeSize,
    CoreState,
    Counter,
    Failure,
    Flag,
    Hashing,
    Prepared,
    Result,
)

MIN_SAMPLES = 5
MAX_SAMPLES = 1001
MAX_DETERMINISTIC_SAMPLES = 101  # these vary with the input alone; retries may call for more
MAX_KERNEL_SAMPLES = 11  # with a deterministic counter; most kernels cost the same on every input
MAX_HASHING_ITERATIONS = 20
MIN_MODELLED_SAMPLES = 2  # which can show that a count never varies
# Even MIN_SAMPLES are given up for a scheme that would overdraw the budget this many times.
# The mean of an operation that retries may overdraw it as much.
MAX_BUDGETS = 4
# How far an operation's cost, less that of the hooks, may be from its cost without them.
HOOK_TOLERANCE = 0.05
HOOK_TOLERANCE_WITHOUT_CYCLES = 0.10
_EXACT = Counter("qemu", "instructions")
_BATCH = 10_000  # iterations in one run of the program, which keeps its output small
_NO_SPEED = Speed({}, {}, CoreState())

T = TypeVar("T")

# The switches of Settings, each with what it measures.
MEASUREMENTS = {
    "speed": "speed",
    "stack": "stack and heap use",
    "hashing": "the hashing share",
    "size": "code size",
    "prepared": "the operations with prepared keys",
}

# Is told which figure is left out, and why.
Withhold = Callable[[str, str], None]


@dataclass(frozen=True)
class Settings:
    seed: int = 1
    message_bytes: int = 59
    samples: int | None = None  # None leaves it to the budget
    budget: float | None = None  # seconds of samples; None leaves it to the counter
    speed: bool = True
    stack: bool = True
    hashing: bool = True
    size: bool = True
    prepared: bool = True

    def iterations(self, first: int, count: int) -> Iterations:
        return Iterations(self.seed, self.message_bytes, first, count)


def measure(
    connection: Connection,
    built: Built,
    configuration: Configuration,
    counter: Counter,
    settings: Settings,
    withhold: Withhold,
) -> Result | Failure:
    """Check and measure one implementation.

    A crash or a wrong answer at any stage voids every figure. If the machine or its counter fails
    while stack or hashing is measured, that figure alone is withheld.
    """
    implementation, scheme = built.implementation, built.implementation.scheme
    harness = Harness(connection, built.programs[PLAIN], toolchain=configuration.toolchain)
    # The hooks are in common/ alone. A share that misses other hashing would be too small.
    hooked = HASHING in built.programs and not built.own_symmetric
    stage = "check"
    try:
        sizes = checks.check_sizes(harness, scheme)
        first = checks.check_before_measuring(harness, scheme)
        with_prepared = settings.prepared and implementation.has_prepared_keys
        if with_prepared:
            checks.check_prepared_kat(harness, scheme, 1)
        stage = "speed"
        speed = sample_speed(harness, counter, settings) if settings.speed else _NO_SPEED
        iterations = _side_iterations(settings, speed.samples)
        size = _code_size(code_size, configuration, built, withhold, settings.size)
        subject = _Subject(built, configuration, counter, iterations, _has_own_rng(built, first))
        found = subject.hidden_state(harness, speed, [size])
        stage = "stack"
        memory = _memory(harness, built, iterations, withhold) if settings.stack else Memory({}, {})
        found += subject.unseen(speed, memory, [size])
        stage = "hashing"
        hashing = {}
        if settings.hashing and hooked:
            with_hooks = replace(harness, program=built.programs[HASHING])
            hashing = _hashing(harness, with_hooks, counter, iterations, speed, withhold)
        prepared, core_state = None, speed.core_state
        if with_prepared:
            stage = "prepared"
            prepared, core_state = _prepared(harness, subject, settings, speed, size, withhold)
    except ProgramError as error:
        return Failure(scheme.name, implementation.name, stage, str(error))
    no_estimate = estimates.no_estimate(speed)
    lengths = speed.lengths.get("signature", ())
    return replace(
        described(built, first),
        sizes=sizes,
        speed={name: each for name, each in speed.samples.items() if name not in no_estimate},
        no_estimate=no_estimate,
        instructions=speed.instructions,
        core_state=core_state,
        stack=memory.stack,
        heap=memory.heap,
        code_size=size if settings.size else None,
        flags=tuple(found),
        hashing=hashing,
        signature_seen=first.signature_bytes,
        signature_lengths=lengths if set(lengths) - {sizes.get("signature")} else (),
        prepared=prepared,
    )


def described(built: Built, first: FirstKat | None) -> Result:
    """Return a result without figures. `first` is its KAT, which all but bare kernels have."""
    implementation, scheme = built.implementation, built.implementation.scheme
    check = "known answer" if checks.KAT_KEYS[1] in scheme.digests else "round trip"
    return Result(
        scheme=scheme.name,
        implementation=implementation.name,
        kind=scheme.kind.name,
        checked_by=check if first else "nothing",
        sizes={},
        groups=groups_of(scheme),
        level=scheme.level,
        security=scheme.security.status,
        security_note=scheme.security.note,
        symmetric=built.symmetric,
        own_symmetric=built.own_symmetric,
        own_generator=_has_own_rng(built, first),
        first_answer=first.digest if first and not _has_own_rng(built, first) else "",
        origin=implementation.origin or scheme.origin,
        base=implementation.base.name if implementation.base else "",
    )


def _has_own_rng(built: Built, first: FirstKat | None) -> bool:
    draws = built.implementation.scheme.kind.draws_randomness
    return draws and first is not None and first.random_bytes == 0


@dataclass(frozen=True)
class _Subject:
    """An implementation under measurement, as the search for misleading figures needs it.

    `sizes` are those of the code that runs, each None if it is unknown.
    """

    built: Built
    configuration: Configuration
    counter: Counter
    iterations: Iterations
    own_generator: bool

    def hidden_state(
        self, harness: Harness, speed: Speed, sizes: Sequence[CodeSize | None]
    ) -> list[Flag]:
        """Flag the operations that lean on what other calls left behind."""
        # With helpers every figure is flagged anyway, and a child would wait for absent threads.
        if not speed.samples or speed.helpers or not _may_have_variables(sizes):
            return []
        # A first call meets the model's cold caches, which would pass for set-up.
        by = (_EXACT, speed.instructions) if self.counter.model else (self.counter, speed.samples)
        return list(flags.hidden_state(harness, by[0], self.iterations, by[1], self.own_generator))

    def unseen(self, speed: Speed, memory: Memory, sizes: Sequence[CodeSize | None]) -> list[Flag]:
        """Flag the figures that helpers or a constructor may escape, and large stacks."""
        causes = {*speed.helpers, *memory.helpers}
        has_variables = all(sizes) and _may_have_variables(sizes)
        if has_variables and has_constructor(self.configuration, self.built):
            causes.add("constructor")
        figures = {"speed": [*speed.samples], "stack": [*memory.stack], "heap": [*memory.heap]}
        return [*flags.unseen(causes, figures), *flags.large_stacks(memory.stack)]


def _may_have_variables(sizes: Sequence[CodeSize | None]) -> bool:
    """Tell whether the code may have writable data, which any state needs."""
    return any(size is None or size.data + size.bss > 0 for size in sizes)


def _prepared(
    harness: Harness,
    subject: _Subject,
    settings: Settings,
    plain: Speed,
    plain_size: CodeSize | None,
    withhold: Withhold,
) -> tuple[Prepared, CoreState]:
    """Measure the operations with prepared keys, on the very iterations that `plain` has.

    They run in processes of their own, so that the other figures are the same with or without them.
    Also return the core's state during both.
    """
    harness, built = replace(harness, prepared=True), subject.built
    wanted = built.implementation.scheme.kind.prepared.operation_names

    def withhold_own(figure: str, reason: str) -> None:
        withhold(f"{figure} with prepared keys", reason)

    def own(figures: Mapping[str, T]) -> dict[str, T]:
        """Leave out the key generation that each iteration starts with."""
        return {name: each for name, each in figures.items() if name in wanted}

    speed, memory, state = _NO_SPEED, Memory({}, {}), plain.core_state
    if count := _count(plain.samples):
        speed = sample_speed(harness, subject.counter, replace(settings, samples=count))
        state = _joined_states(state, speed.core_state)
    if settings.stack:
        memory = _memory(harness, built, subject.iterations, withhold_own)
    size = _code_size(prepared_code_size, subject.configuration, built, withhold_own, settings.size)
    found = subject.hidden_state(harness, speed, [plain_size, size])
    memory = replace(memory, stack=own(memory.stack), heap=own(memory.heap))
    found += subject.unseen(speed, memory, [plain_size, size])
    no_estimate = own(estimates.no_estimate(speed))
    prepared = Prepared(
        sizes=harness.sizes(),
        speed={name: each for name, each in own(speed.samples).items() if name not in no_estimate},
        instructions=own(speed.instructions),
        no_estimate=no_estimate,
        stack=memory.stack,
        heap=memory.heap,
        code_size=size if settings.size else None,
        flags=tuple(flag for flag in found if flag.operation in wanted),
    )
    return prepared, state


def affordable_samples(counter: Counter, budget: float, trial: Samples, seconds: float) -> int:
    """Return how many samples fit the budget, given a trial of MIN_SAMPLES that took `seconds`."""
    deterministic = COUNTERS[counter.name].deterministic
    limit = MAX_DETERMINISTIC_SAMPLES if deterministic else MAX_SAMPLES
    return max(MIN_SAMPLES, min(limit, _fitting(counter, budget, trial, seconds)))


def _fitting(counter: Counter, budget: float, trial: Samples, seconds: float) -> int:
    """Return how many iterations fit. With a deterministic counter, `trial` is in instructions."""
    if rate := COUNTERS[counter.name].rate:
        seconds = sum(map(sum, trial.values())) / rate
    return int(MIN_SAMPLES * budget / seconds) if seconds else MAX_SAMPLES


def seconds_sampling(counter: Counter, speed: Speed, elapsed: float) -> float:
    """Return the seconds that the samples took. `elapsed` includes the link and the start-up."""
    spent = sum(map(sum, speed.whole(speed.samples).values()))
    if counter.unit == "nanoseconds":
        return min(elapsed, spent / 1e9)
    if cycles_a_millisecond := max(speed.core_state.pace, default=0):
        return min(elapsed, spent / cycles_a_millisecond / 1000)
    return elapsed


def sample_speed(harness: Harness, counter: Counter, settings: Settings) -> Speed:
    """Take the samples that the settings ask for, or as many as fit the budget."""

    def extended(speed: Speed, count: int) -> Speed:
        if row.is_model and _count(speed.samples) < count and _count(speed.samples) % _BATCH:
            # Its caches and predictor carry over, so sample i must always follow the same ones.
            speed = harness.speed(counter.name, settings.iterations(0, min(count, _BATCH)))
        for first in range(_count(speed.samples), count, _BATCH):
            batch = settings.iterations(first, min(count - first, _BATCH))
            speed = _joined(speed, harness.speed(counter.name, batch, counter.cpu))
        return speed

    row = COUNTERS[counter.name]
    budget = settings.budget or row.budget
    trial = settings.iterations(0, min(settings.samples or MIN_SAMPLES, _BATCH))
    if row.rate and not settings.samples:
        trial = replace(trial, limit=max(1, int(MAX_BUDGETS * budget * row.rate)))
    started = time.monotonic()
    speed = harness.speed(counter.name, trial, counter.cpu)
    seconds = seconds_sampling(counter, speed, time.monotonic() - started)
    if _count(speed.samples) < trial.count:
        return extended(speed, MIN_MODELLED_SAMPLES if row.is_model else 1)
    if settings.samples:
        return extended(speed, settings.samples)
    work = speed.whole(speed.instructions or speed.samples)
    if speed.repetitions:  # kernels, which never retry
        count = affordable_samples(counter, budget, work, seconds)
        return extended(speed, min(count, MAX_KERNEL_SAMPLES) if row.deterministic else count)
    limit = _fitting(counter, MAX_BUDGETS * budget, work, seconds)
    speed = extended(speed, affordable_samples(counter, budget, work, seconds))
    return extended(speed, samples_for_retries(counter, speed.samples, min(limit, MAX_SAMPLES)))


def samples_for_retries(counter: Counter, pilot: Samples, limit: int) -> int:
    """Return how many samples would fix the mean of each operation that retries, up to `limit`.

    The number is settled once, from the pilot's spread, as in Stein's two-stage procedure: stopping
    as soon as the interval looks narrow would favour runs with few retries. Where even `limit` is
    too few to rely on, nothing more is spent.
    """
    exact = stats.is_exact(counter.unit)
    retrying = [each for each in pilot.values() if stats.shows_retries(each, exact, expected=True)]
    margin = max((stats.mean_margin(each) or 0 for each in retrying), default=0)
    if margin <= stats.TARGET_MARGIN or limit < stats.RELIABLE_SAMPLES:
        return _count(pilot)
    # A fifth more, since the spread is itself an estimate.
    return min(limit, math.ceil(1.2 * _count(pilot) * (margin / stats.TARGET_MARGIN) ** 2))


def _joined_states(old: CoreState, new: CoreState) -> CoreState:
    if old.core != new.core:
        raise ProgramError(f"its samples came from core {old.core}, and then from core {new.core}")
    if old.governor != new.governor:
        raise ProgramError(f"the governor changed from {old.governor} to {new.governor} midway")
    return replace(
        new,
        pace=old.pace + new.pace,
        discarded=old.discarded + new.discarded,
        placement_unchecked=old.placement_unchecked or new.placement_unchecked,
    )


def _joined(earlier: Speed, later: Speed) -> Speed:
    state = _joined_states(earlier.core_state, later.core_state)
    samples = _both(earlier.samples, later.samples)
    retired = _both(earlier.instructions, later.instructions)
    helpers, stalls = earlier.helpers | later.helpers, earlier.cache_stalls + later.cache_stalls
    joined = Speed(samples, retired, state, helpers, stalls, later.unknown | earlier.unknown)
    # Each run of the program settles its own repetitions.
    fewest = {name: min(n, later.repetitions[name]) for name, n in earlier.repetitions.items()}
    lengths = _both(earlier.lengths, later.lengths)
    return replace(joined, lengths=lengths, repetitions=fewest, with_set_up=earlier.with_set_up)


def _both(earlier: Samples, later: Samples) -> Samples:
    return {name: earlier[name] + later[name] for name in earlier if name in later}


def _count(samples: Samples) -> int:
    return max(map(len, samples.values()), default=0)


def _side_iterations(settings: Settings, speed: Samples) -> Iterations:
    """Take a fifth of speed's iterations for stack and hashing; no warm-up for a slow scheme."""
    taken = _count(speed) or settings.samples or MIN_SAMPLES
    iterations = settings.iterations(0, min(max(taken // 5, 1), MAX_HASHING_ITERATIONS))
    return replace(iterations, warm_up=taken >= (settings.samples or MIN_SAMPLES))


def _memory(plain: Harness, built: Built, iterations: Iterations, withhold: Withhold) -> Memory:
    once = replace(iterations, count=1)
    try:
        memory = replace(plain, program=built.programs.get(MEMORY, plain.program)).memory(once)
        if any(memory.heap.values()):  # counting it took stack too
            memory = replace(memory, stack=plain.memory(once).stack)
    except MeasurementError as error:
        withhold("stack use", str(error))
        return Memory({}, {})
    if not memory.heap:
        shared = "a shared library's malloc cannot be intercepted"
        linker = "this system's linker cannot intercept malloc"
        withhold("heap use", shared if built.linked.may_be_shared else linker)
    return memory


def _code_size(
    size_of: Callable[[Configuration, Built], CodeSize],
    configuration: Configuration,
    built: Built,
    withhold: Withhold,
    is_wanted: bool,
) -> CodeSize | None:
    """Return a size, or None if a tool fails. Even an unwanted one tells whether there is state."""
    try:
        return size_of(configuration, built)
    except BoardLostError:
        raise
    except tools.ToolError as error:
        reason = error.output
    except (MupqError, OSError) as error:
        reason = str(error)
    if is_wanted:
        withhold("code size", tools.headline(reason))
    return None


def _hashing(
    plain: Harness,
    with_hooks: Harness,
    counter: Counter,
    iterations: Iterations,
    speed: Speed,
    withhold: Withhold,
) -> dict[str, Hashing]:
    """Return the shares that can be trusted.

    A hook is a system call, which may cost more than the hash that it times and disturbs the code
    around it. So unless instructions are counted, each corrected total must agree with the same
    iterations' speed.
    """
    exact = counter.unit == "instructions"
    if counter.unit == MODELLED:  # its caches start cold
        iterations = replace(iterations, warm_up=True)
    try:
        if not speed.samples and not exact:
            speed = plain.speed(counter.name, iterations, counter.cpu)
        try:
            shares = with_hooks.hashing(counter.name, iterations, counter.cpu)
        except HangError as error:
            if not speed.samples:  # nothing shows that these iterations end without the hooks
                raise
            raise MeasurementError(str(error)) from error
    except MeasurementError as error:
        withhold("hashing share", str(error))
        return {}
    # Every scheme hashes. If the hooks saw nothing, it did so elsewhere, and 0% would be wrong.
    if not any(share.symmetric for share in shares.values()):
        return {}
    if exact:
        return shares

    in_cycles = counter.unit in ("cycles", MODELLED)
    tolerance = HOOK_TOLERANCE if in_cycles else HOOK_TOLERANCE_WITHOUT_CYCLES
    trusted, no_estimate = {}, estimates.no_estimate(speed)
    for name, share in shares.items():
        expected = sum(speed.samples[name][: iterations.count])
        if name in no_estimate:
            withhold(f"hashing share of {name}", "the model gives that operation no estimate")
        elif abs(share.total - expected) <= tolerance * expected:
            trusted[name] = share
        else:
            reason = f"counting it changed the operation's cost by more than {tolerance:.0%}"
            withhold(f"hashing share of {name}", reason)
    return trusted
