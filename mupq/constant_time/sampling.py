"""Traces a subject under QEMU, with secrets chosen so that its retries are compared too."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mupq.connect.qemu import plugin_argv
from mupq.constant_time import driver
from mupq.constant_time.driver import ALL_CALLS, NotCheckedError, Region, Subject
from mupq.errors import FloodError, ProgramError

MIN_SECRETS = driver.FIRST_RANDOM_SECRET + 1
DEFAULT_SECRETS = 32
_EVENT_BUDGET = 40_000_000  # what decides between those two; not time, so that a check repeats
# `retrying-secrets` speaks of the first call of each. The driver gives both the same inputs.
_SIGNERS = ("sign", "sign-prepared")
_MAIN_CALLS = 2  # keypair and sign
_MAIN_PREPARED_CALLS = 2  # prepare-sk and sign-prepared, which follow them
_MAX_SEARCH = 256
_SEARCH_BATCH = 4


@dataclass(frozen=True)
class Tracer:
    qemu: tuple[str, ...]  # the argv that goes before a program's own
    plugin: Path

    def trace(
        self, subject: Subject, secrets: Sequence[int], calls: int, **options: int
    ) -> list[Region]:
        """Trace each secret's blocks and accesses. The options are the plugin's.

        The output grows with the trace, so each secret gets a process, and its limit, to itself.
        """
        runner = [*self.qemu, *plugin_argv(self.plugin, **options)]
        found = []
        for secret in secrets:
            try:
                output = driver.start(subject, runner, "trace", [secret], calls=calls)
            except FloodError as error:
                cause = f"the trace of {driver.secret_name(secret)} is too long, or the code prints"
                remedy = "check its kernels with --kernels, or use --method valgrind"
                raise NotCheckedError(f"{cause}: {error.message}", remedy) from error
            found += driver.regions(output, [secret])
        if not all(region.windows and region.length for region in found):
            raise ProgramError("its trace is empty; does the code print?")
        return found

    def trace_operands(
        self, subject: Subject, secrets: Sequence[int], operands: Mapping[int, Sequence[int]]
    ) -> list[Region]:
        """Trace the operands of instructions, each given as two registers and their width."""
        watches = [",".join(map(str, (address, *each))) for address, each in operands.items()]
        return driver.regions(
            driver.start(subject, self.qemu, "operands", secrets, watches), secrets
        )


@dataclass(frozen=True)
class Sampler:
    """Chooses the secrets, and traces them."""

    tracer: Tracer
    subject: Subject
    counted: Subject  # whose attempts count: under LTO, which inlines their mark, a twin without it

    @property
    def _main_calls(self) -> int:
        """How many of the driver's first calls are made with every secret."""
        return _MAIN_CALLS + _MAIN_PREPARED_CALLS * self.subject.implementation.has_prepared_keys

    def sample(self, count: int | None) -> list[Region]:
        reveals = self.subject.reveals
        mark = self._attempt_address() if reveals.attempt else None
        found = self._trace(range(count or MIN_SECRETS), mark)
        driver.require_secrets(self.subject, found)
        if not count:
            found += self._affordable(found, mark)
        if mark is None:
            return found
        for name, signed in first_signings(found).items():
            if not all(each.attempts for each in signed):
                raise NotCheckedError(
                    f"{name} does not call {reveals.attempt}, which marks an attempt"
                )

        declared = set(reveals.retrying_secrets) - {each.secret for each in found}
        found += self._trace(sorted(declared), mark, self._main_calls)
        untried = sorted(set(range(_MAX_SEARCH)) - {each.secret for each in found})
        while untried and ((lone := uncompared(found)) or not compares_retries(found)):
            calls = ALL_CALLS if lone else self._main_calls
            found += self._trace(untried[:_SEARCH_BATCH], mark, calls)
            del untried[:_SEARCH_BATCH]
        return found

    def _affordable(self, found: Sequence[Region], mark: int | None) -> list[Region]:
        """Trace as many more secrets as fit the budget.

        Later signing calls mostly repeat the first, so fewer secrets make those. The calls with
        prepared keys come on top of the budget, so that they take no secret from the others.
        """

        def fitting(regions: Sequence[Region], budget: int) -> int:
            secrets = budget * MIN_SECRETS // sum(each.length for each in regions)
            return max(MIN_SECRETS, min(secrets, DEFAULT_SECRETS))

        kind = self.subject.implementation.scheme.kind
        if self.subject.probed or not kind.retrying_operation:
            return self._trace(range(MIN_SECRETS, fitting(found, _EVENT_BUDGET)), mark)
        prepared = kind.prepared.operation_names
        found = [each for each in found if each.name not in prepared]
        whole = fitting(found, _EVENT_BUDGET // 2)
        main = fitting([each for each in found if each.index < _MAIN_CALLS], _EVENT_BUDGET)
        more = self._trace(range(MIN_SECRETS, whole), mark)
        return more + self._trace(range(whole, main), mark, self._main_calls)

    def _trace(
        self, secrets: Sequence[int], mark: int | None, calls: int = ALL_CALLS
    ) -> list[Region]:
        if not secrets:
            return []
        if mark is None:
            return self.tracer.trace(self.subject, secrets, calls)
        counted = self.tracer.trace(self.counted, secrets, calls, attempt=mark)
        if self.counted is self.subject:
            return counted
        found = self.tracer.trace(self.subject, secrets, calls)
        for region, twin in zip(found, counted, strict=True):
            region.attempts = twin.attempts
        return found

    def _attempt_address(self) -> int:
        implementation, program = self.counted.implementation, self.counted.program
        name = self.subject.reveals.attempt
        symbols = self.counted.toolchain.symbols([program])[program]
        addresses = {each.name: each.address for each in symbols if each.letter in "TtW"}
        for prefix in (implementation.namespace, implementation.api_prefix, ""):
            if prefix + name in addresses:
                return addresses[prefix + name]
        raise NotCheckedError(f"it has no function {name}, which marks an attempt")


def groups(found: Sequence[Region]) -> list[list[Region]]:
    """Group the runs by region and number of attempts. Traces in a group must be equal."""
    alike: dict[tuple[int, int], list[Region]] = {}
    for region in found:
        alike.setdefault((region.index, region.attempts), []).append(region)
    return [alike[key] for key in sorted(alike)]


def uncompared(found: Sequence[Region]) -> list[Region]:
    """Return the runs of the regions in which no two took the same number of attempts."""
    compared = {group[0].index for group in groups(found) if len(group) > 1}
    return [region for region in found if region.index not in compared]


def first_signings(found: Sequence[Region]) -> dict[str, list[Region]]:
    """Return the runs of the first call of each signer whose retries must be compared."""
    runs = {name: [r for r in found if (r.name, r.input) == (name, "")] for name in _SIGNERS}
    return {name: signed for name, signed in runs.items() if signed}


def retried(signed: Sequence[Region]) -> list[Region]:
    """Return the runs of one call with more marks than the minimum: one attempt may leave two."""
    minimum = min((region.attempts for region in signed), default=0)
    return [region for region in signed if region.attempts > minimum]


def compared_retries(found: Sequence[Region]) -> list[int]:
    """Return the secrets with which every signer retries, and as often as with another secret."""
    by_signer = [
        {each.secret for group in groups(retried(signed)) if len(group) > 1 for each in group}
        for signed in first_signings(found).values()
    ]
    return sorted(set.intersection(*by_signer)) if by_signer else []


def compares_retries(found: Sequence[Region]) -> bool:
    """Tell whether a random secret's retry is compared. Extreme ones are too much alike."""
    return any(secret >= driver.FIRST_RANDOM_SECRET for secret in compared_retries(found))
