"""The commands of a harness program, as methods."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import cast

from mupq.build.toolchain import Symbol, Toolchain
from mupq.connect import Connection
from mupq.counters import COUNTERS
from mupq.errors import BoardLostError, MupqError, ProgramError, SanitizerError
from mupq.run import protocol
from mupq.store import CoreState, Hashing, Unit

_SAMPLES = ("operations", "sample", "helper")  # the lines of every reply that carries samples
_CHECKS = ("digest", "fact", "round", "swept", "remark")

Samples = dict[str, tuple[int, ...]]
# For each kernel that names an output: the digest of that on its first so many inputs.
Outputs = dict[str, dict[int, str]]


@dataclass(frozen=True)
class Iterations:
    """Iteration i has the same key, message and randomness wherever the seed is the same."""

    seed: int
    message_bytes: int
    first: int
    count: int
    warm_up: bool = True  # whether a discarded iteration comes first
    limit: int = 0  # unless 0, no iteration starts once so many instructions were sampled

    @property
    def argv(self) -> tuple[int, ...]:
        return (
            self.seed,
            self.message_bytes,
            self.first,
            self.count,
            int(self.warm_up),
            self.limit,
        )


@dataclass(frozen=True)
class Sweep:
    """How far a check got through places such as the bytes of a signature."""

    tried: int
    size: int
    gap: int  # the longest stretch that may not have been tried
    allowed_gap: int
    what: str

    def __str__(self) -> str:
        if not self.gap:
            return f"all {self.size:,} {self.what}"
        return f"{self.tried:,} of {self.size:,} {self.what} (widest gap {self.gap:,})"


@dataclass(frozen=True)
class PassedCheck:
    """A functional test that found nothing wrong."""

    digest: str  # of the outputs that it recorded
    tried: int = 0  # of its cases, if it has so many that time can run out
    cases: int = 0
    sweeps: tuple[Sweep, ...] = ()
    rounds: tuple[str, ...] = ()  # digests of a sweep's outputs; faster code gives more of them
    remarks: tuple[str, ...] = ()

    def agrees_with(self, other: "PassedCheck") -> bool:
        shared = zip(self.rounds, other.rounds, strict=False)
        return self.digest == other.digest and all(a == b for a, b in shared)


@dataclass(frozen=True)
class FirstKat:
    """KAT count 0, and what making it showed."""

    digest: str
    cpu_seconds: float
    random_bytes: int  # that the scheme drew from the harness
    signature_bytes: int | None
    passed: Mapping[str, PassedCheck]  # the checks that ran on its keys and outputs


@dataclass(frozen=True)
class OpenedCounter:
    """A counter that works, and what the program found out about its core."""

    unit: Unit
    core: int | None
    about: dict[str, str]


@dataclass(frozen=True)
class Speed:
    samples: Samples
    instructions: Samples  # empty unless the counter has them as a second figure
    core_state: CoreState
    helpers: frozenset[str] = frozenset()  # "process" or "thread", if the scheme started one
    # From the timing model, by operation: the cycles of all samples that went to cache misses, and
    # the encoding of an instruction that it has no timing for.
    cache_stalls: Counter[str] = field(default_factory=Counter)
    unknown: dict[str, int] = field(default_factory=dict)
    lengths: Samples = field(default_factory=dict)  # of the outputs that vary, such as "signature"
    # For kernels, as in a Result. Other operations have neither.
    repetitions: dict[str, int] = field(default_factory=dict)
    with_set_up: tuple[str, ...] = ()

    def whole(self, samples: Samples) -> Samples:
        """Turn a kernel's samples, which are of one call, into those of its intervals."""
        return {
            name: tuple(value * self.repetitions.get(name, 1) for value in values)
            for name, values in samples.items()
        }


@dataclass(frozen=True)
class Memory:
    """The most bytes that each operation used."""

    stack: dict[str, int]
    heap: dict[str, int]  # empty unless the program counts it
    helpers: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Harness:
    """Each method is one run of the program, and raises ProgramError unless all went well."""

    connection: Connection
    program: Path
    sanitized: bool = False  # whether to look for a sanitizer's report
    toolchain: Toolchain | None = None  # to name the function of a crash
    prepared: bool = False  # whether sizes, KATs and operations are those with prepared keys

    def sizes(self) -> dict[str, int]:
        return {name: int(size) for name, size in self._ask(["size"], "sizes")["size"]}

    def kat(self, records: int) -> list[str]:
        """Return the digest of the first KAT record, of the first two, and so on."""
        return self._digests(records, "kat", records)

    def response_file(self, title: str) -> str:
        """Return the digest of NIST's .rsp file of 100 records."""
        return self._digests(100, "rsp", title)[-1]

    def first_kat(self, checks: Sequence[str] = (), seconds: float = 0) -> FirstKat:
        """Make KAT count 0, and run those of the checks that can reuse it."""
        reply = self._ask(_CHECKS, "first", math.ceil(seconds * 1e6), *checks)
        facts = {name: int(value) for name, value in reply["fact"]}
        passed = [name.removesuffix("-passed") for name in facts if name.endswith("-passed")]
        described = {"cpu-microseconds", "random-bytes"} <= facts.keys()
        if len(reply["digest"]) != 1 + len(passed) or not described:
            raise ProgramError("the program did not describe KAT count 0")
        return FirstKat(
            digest=reply["digest"].pop(0)[0],
            cpu_seconds=facts["cpu-microseconds"] / 1e6,
            random_bytes=facts["random-bytes"],
            signature_bytes=facts.get("signature-bytes"),
            passed=_passed(reply, passed),
        )

    def test_vectors(self) -> str:
        return self._digests(1, "testvectors")[0]

    def check(self, name: str) -> str:
        """Run one functional test, and return the digest of the outputs that it recorded."""
        return self.checks([name])[name].digest

    def checks(self, names: Sequence[str], seconds: float = 0) -> dict[str, PassedCheck]:
        """Run functional tests in turn. Unless 0, `seconds` limits each that has many cases."""
        reply = self._ask(_CHECKS, "checks", math.ceil(seconds * 1e6), *names)
        if len(reply["digest"]) != len(names):
            raise ProgramError(f"the program did not finish {len(names)} checks")
        return _passed(reply, names)

    def outputs(self, seed: int, seconds: float) -> Outputs:
        """Run each kernel on as many inputs as its share of the time allows."""
        found: Outputs = {}
        reply = self._ask(["output"], "outputs", seed, math.ceil(seconds * 1e6))
        for kernel, inputs, digest in reply["output"]:
            found.setdefault(kernel, {})[int(inputs)] = digest
        return found

    def try_counter(self, counter: str, cpu: int | None = None) -> OpenedCounter:
        reply = self._count([], "counter", counter, cpu)
        if len(reply["unit"]) != 1:
            raise ProgramError("the program did not name the counter's unit")
        return OpenedCounter(cast(Unit, reply["unit"][0][0]), _core(reply), _about(reply))

    def speed(self, counter: str, iterations: Iterations, cpu: int | None = None) -> Speed:
        return self._speed("speed", counter, iterations, cpu)

    def apart(
        self, counter: str, iterations: Iterations, operation: int, in_child: bool, cpu: int | None
    ) -> Speed:
        """Sample one operation. With `in_child`, another process runs those that precede it."""
        return self._speed("apart", counter, iterations, cpu, operation, int(in_child))

    def _speed(
        self, command: str, counter: str, iterations: Iterations, cpu: int | None, *argv: int
    ) -> Speed:
        expected = [*_SAMPLES, "instructions", "stalls", "unknown", "length", "calls", "set-up"]
        reply = self._count(expected, command, counter, cpu, *iterations.argv, *argv)
        samples = _samples(reply, "sample", iterations)
        taken = replace(iterations, count=len(reply["sample"]) // len(samples), limit=0)
        retired = _samples(reply, "instructions", taken) if reply["instructions"] else {}
        about = _about(reply)
        state = CoreState(
            core=_core(reply),
            governor=about.get("governor", ""),
            pace=tuple(int(value) for (value,) in reply["frequency"]),
            discarded=sum(int(count) for (count,) in reply["discarded"]),
            placement_unchecked="placement" in about,
        )
        stalls: Counter[str] = Counter()
        for name, cycles in reply["stalls"]:
            stalls[name] += int(cycles)
        unknown = {name: int(encoding) for name, encoding in reply["unknown"]}
        lengths: dict[str, list[int]] = {}
        for name, length in reply["length"]:
            lengths.setdefault(name, []).append(int(length))
        return Speed(
            samples,
            retired,
            state,
            _helpers(reply),
            stalls,
            unknown,
            lengths={name: tuple(each) for name, each in lengths.items()},
            repetitions={name: int(calls) for name, calls in reply["calls"]},
            with_set_up=tuple(name for (name,) in reply["set-up"]),
        )

    def hashing(
        self, counter: str, iterations: Iterations, cpu: int | None = None
    ) -> dict[str, Hashing]:
        """Sum the hashing over the iterations. Only the HASHING program counts any."""
        reply = self._count([*_SAMPLES, "symmetric"], "hashing", counter, cpu, *iterations.argv)
        totals = _samples(reply, "sample", iterations)
        symmetric = _samples(reply, "symmetric", iterations)
        return {name: Hashing(sum(symmetric[name]), sum(totals[name])) for name in totals}

    def memory(self, iterations: Iterations) -> Memory:
        """Measure the stack. The MEMORY program counts the heap too, where its linker can."""
        reply = self._ask([*_SAMPLES, "heap"], "stack", *iterations.argv)

        def peaks(word: str) -> dict[str, int]:
            return {name: max(used) for name, used in _samples(reply, word, iterations).items()}

        return Memory(peaks("sample"), peaks("heap") if reply["heap"] else {}, _helpers(reply))

    def _ask(self, expected: Collection[str], *argv: object, plugin: str = "") -> protocol.Reply:
        words = [*(["prepared"] if self.prepared else []), *map(str, argv)]
        output = self.connection.run(self.program, words, plugin)
        if self.sanitized and (report := protocol.sanitizer_report(output.stderr)):
            raise SanitizerError(report)
        return protocol.parse(output, expected, self._symbols)

    def _symbols(self) -> Sequence[Symbol]:
        try:
            return self.toolchain.symbols([self.program])[self.program] if self.toolchain else ()
        except BoardLostError:
            raise
        except MupqError:  # the crash is reported without its function
            return ()

    def _count(
        self, expected: Collection[str], command: str, counter: str, cpu: int | None, *argv: int
    ) -> protocol.Reply:
        choice = counter if cpu is None else f"{counter}@{cpu}"
        expected = [*expected, "unit", "core", "about", "frequency", "discarded"]
        plugin = COUNTERS[counter].plugin if counter in COUNTERS else ""
        return self._ask(expected, command, choice, *argv, plugin=plugin)

    def _digests(self, count: int, *argv: object) -> list[str]:
        digests = [digest for (digest,) in self._ask(["digest", "fact"], *argv)["digest"]]
        if len(digests) != count:
            raise ProgramError(f"the program printed {len(digests)} digests instead of {count}")
        return digests


def _passed(reply: protocol.Reply, names: Sequence[str]) -> dict[str, PassedCheck]:
    """Gather the lines of each check. The reply has one digest for each, in order."""
    facts = {name: int(value) for name, value in reply["fact"]}

    def lines(word: str, check: str) -> list[tuple[str, ...]]:
        return [line[1:] for line in reply[word] if line[0] == check]

    return {
        name: PassedCheck(
            digest,
            facts.get(f"{name}-tried", 0),
            facts.get(f"{name}-cases", 0),
            tuple(
                Sweep(int(tried), int(size), int(gap), int(allowed), what)
                for tried, size, gap, allowed, what in lines("swept", name)
            ),
            tuple(each for (each,) in lines("round", name)),
            tuple(dict.fromkeys(each for (each,) in lines("remark", name))),
        )
        for name, (digest,) in zip(names, reply["digest"], strict=True)
    }


def _helpers(reply: protocol.Reply) -> frozenset[str]:
    return frozenset(name for (name,) in reply["helper"])


def _samples(reply: protocol.Reply, word: str, iterations: Iterations) -> Samples:
    """Return the values of the lines that begin with `word`, by operation."""
    lines, operations = reply[word], tuple(reply["operations"][0][0].split())
    spent = sum(int(value) for _, value in reply.get("instructions") or lines)
    cut_short = 0 < iterations.limit <= spent
    count = min(len(lines) // len(operations), iterations.count) if cut_short else iterations.count
    if tuple(name for name, _ in lines) != operations * count:
        raise ProgramError(
            f"the program did not print {iterations.count} whole iterations of samples"
        )
    return {
        name: tuple(int(value) for _, value in lines[index :: len(operations)])
        for index, name in enumerate(operations)
    }


def _core(reply: protocol.Reply) -> int | None:
    return int(reply["core"][0][0]) if reply["core"] else None


def _about(reply: protocol.Reply) -> dict[str, str]:
    return {line[0]: line[1] for line in reply["about"]}
