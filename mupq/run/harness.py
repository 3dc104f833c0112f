"""The commands of a harness program, as methods."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from mupq.connect import Connection
from mupq.counters import COUNTERS
from mupq.errors import ProgramError, SanitizerError
from mupq.run import protocol
from mupq.store import CoreState, Hashing, Unit

_SAMPLES = ("operations", "sample")  # the lines of every reply that carries samples

Samples = dict[str, tuple[int, ...]]


@dataclass(frozen=True)
class Iterations:
    """Iteration i has the same key, message and randomness wherever the seed is the same."""

    seed: int
    message_bytes: int
    first: int
    count: int
    warm_up: bool = True  # whether a discarded iteration comes first
    limit: int = 0  # unless 0, no iteration starts once the samples add up to this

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
class FirstKat:
    """KAT count 0, and what making it showed."""

    digest: str
    cpu_seconds: float
    random_bytes: int  # that the scheme drew from the harness
    signature_bytes: int | None
    passed: frozenset[str]  # the negative tests that ran on its keys and outputs


@dataclass(frozen=True)
class PassedCheck:
    """A functional test that found nothing wrong."""

    digest: str  # of the outputs that it recorded
    tried: int = 0  # of its cases, if it has so many that time can run out
    cases: int = 0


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


@dataclass(frozen=True)
class Harness:
    """Each method is one run of the program, and raises ProgramError unless all went well."""

    connection: Connection
    program: Path
    sanitized: bool = False  # whether to look for a sanitizer's report

    def sizes(self) -> dict[str, int]:
        return {name: int(size) for name, size in self._ask(["size"], "sizes")["size"]}

    def kat(self, records: int) -> list[str]:
        """Return the digest of the first KAT record, of the first two, and so on."""
        return self._digests(records, "kat", records)

    def response_file(self, title: str) -> str:
        """Return the digest of NIST's .rsp file of 100 records."""
        return self._digests(100, "rsp", title)[-1]

    def first_kat(self, with_negative_tests: bool) -> FirstKat:
        """Make KAT count 0, and if asked run the negative tests that reuse it."""
        reply = self._ask(["digest", "fact"], "first", int(with_negative_tests))
        facts = {name: int(value) for name, value in reply["fact"]}
        if len(reply["digest"]) != 1 or not {"cpu-microseconds", "random-bytes"} <= facts.keys():
            raise ProgramError("the program did not describe KAT count 0")
        return FirstKat(
            digest=reply["digest"][0][0],
            cpu_seconds=facts["cpu-microseconds"] / 1e6,
            random_bytes=facts["random-bytes"],
            signature_bytes=facts.get("signature-bytes"),
            passed=frozenset(n.removesuffix("-passed") for n in facts if n.endswith("-passed")),
        )

    def test_vectors(self) -> str:
        return self._digests(1, "testvectors")[0]

    def check(self, name: str) -> str:
        """Run one functional test, and return the digest of the outputs that it recorded."""
        return self._digests(1, "check", name)[0]

    def checks(self, names: Sequence[str], seconds: float = 0) -> dict[str, PassedCheck]:
        """Run functional tests in turn. Unless 0, `seconds` limits each that has many cases."""
        reply = self._ask(["digest", "fact"], "checks", math.ceil(seconds * 1e6), *names)
        if len(reply["digest"]) != len(names):
            raise ProgramError(f"the program did not finish {len(names)} checks")
        facts = {name: int(value) for name, value in reply["fact"]}
        return {
            name: PassedCheck(digest, facts.get(f"{name}-tried", 0), facts.get(f"{name}-cases", 0))
            for name, (digest,) in zip(names, reply["digest"], strict=True)
        }

    def try_counter(self, counter: str, cpu: int | None = None) -> OpenedCounter:
        reply = self._count([], "counter", counter, cpu)
        if len(reply["unit"]) != 1:
            raise ProgramError("the program did not name the counter's unit")
        return OpenedCounter(cast(Unit, reply["unit"][0][0]), _core(reply), _about(reply))

    def speed(self, counter: str, iterations: Iterations, cpu: int | None = None) -> Speed:
        reply = self._count([*_SAMPLES, "instructions"], "speed", counter, cpu, *iterations.argv)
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
        return Speed(samples, retired, state)

    def hashing(
        self, counter: str, iterations: Iterations, cpu: int | None = None
    ) -> dict[str, Hashing]:
        """Sum the hashing over the iterations. Only the HASHING program counts any."""
        reply = self._count([*_SAMPLES, "symmetric"], "hashing", counter, cpu, *iterations.argv)
        totals = _samples(reply, "sample", iterations)
        symmetric = _samples(reply, "symmetric", iterations)
        return {name: Hashing(sum(symmetric[name]), sum(totals[name])) for name in totals}

    def stack(self, iterations: Iterations) -> dict[str, int]:
        """Return the maximum stack bytes of each operation over the iterations."""
        reply = self._ask(_SAMPLES, "stack", *iterations.argv)
        return {name: max(used) for name, used in _samples(reply, "sample", iterations).items()}

    def _ask(self, expected: Collection[str], *argv: object, plugin: str = "") -> protocol.Reply:
        output = self.connection.run(self.program, [str(each) for each in argv], plugin)
        if self.sanitized and (report := protocol.sanitizer_report(output.stderr)):
            raise SanitizerError(report)
        return protocol.parse(output, expected)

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


def _samples(reply: protocol.Reply, word: str, iterations: Iterations) -> Samples:
    """Return the values of the lines that begin with `word`, by operation."""
    lines, operations = reply[word], tuple(reply["operations"][0][0].split())
    cut_short = 0 < iterations.limit <= sum(int(value) for _, value in lines)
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
