"""Traces a subject under QEMU, with secrets chosen so that its retries are compared too."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mupq.connect.qemu import plugin_argv
from mupq.constant_time import driver
from mupq.constant_time.driver import NotCheckedError, Region, Subject
from mupq.errors import ProgramError

MIN_SECRETS = driver.FIRST_RANDOM_SECRET + 1
DEFAULT_SECRETS = 32
_EVENT_BUDGET = 40_000_000  # what decides between those two; not time, so that a check repeats
_MAX_SEARCH = 256
_SEARCH_BATCH = 4


@dataclass(frozen=True)
class Tracer:
    qemu: tuple[str, ...]  # the argv that goes before a program's own
    plugin: Path

    def trace(self, subject: Subject, secrets: Sequence[int], **options: int) -> list[Region]:
        """Trace each secret's blocks and accesses. The options are the plugin's."""
        runner = [*self.qemu, *plugin_argv(self.plugin, **options)]
        found = driver.regions(driver.start(subject, runner, "trace", secrets), secrets)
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

    def sample(self, count: int | None) -> list[Region]:
        secrecy = self.subject.secrecy
        mark = self._attempt_address() if secrecy.attempt else None
        found = self._trace(range(count or MIN_SECRETS), mark)
        driver.require_secrets(self.subject, found)
        if not count:
            affordable = _EVENT_BUDGET * MIN_SECRETS // sum(each.length for each in found)
            found += self._trace(range(MIN_SECRETS, min(affordable, DEFAULT_SECRETS)), mark)
        if mark is None:
            return found
        if not all(each.attempts for each in found if each.name == "sign"):
            raise NotCheckedError(f"sign does not call {secrecy.attempt}, which marks an attempt")

        traced, declared = {each.secret for each in found}, set(secrecy.retrying_secrets)
        found += self._trace(sorted(declared - traced), mark)
        untried = sorted(set(range(_MAX_SEARCH)) - traced - declared)
        while untried and not compares_retries(found):
            found += self._trace(untried[:_SEARCH_BATCH], mark)
            del untried[:_SEARCH_BATCH]
        return found

    def _trace(self, secrets: Sequence[int], mark: int | None) -> list[Region]:
        if not secrets:
            return []
        if mark is None:
            return self.tracer.trace(self.subject, secrets)
        counted = self.tracer.trace(self.counted, secrets, attempt=mark)
        if self.counted is self.subject:
            return counted
        found = self.tracer.trace(self.subject, secrets)
        for region, twin in zip(found, counted, strict=True):
            region.attempts = twin.attempts
        return found

    def _attempt_address(self) -> int:
        implementation, program = self.counted.implementation, self.counted.program
        name = self.subject.secrecy.attempt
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


def retried(found: Sequence[Region]) -> list[Region]:
    """Return the runs with more marks than the minimum, since one attempt may leave two."""
    signed = [region for region in found if region.name == "sign"]
    minimum = min((region.attempts for region in signed), default=0)
    return [region for region in signed if region.attempts > minimum]


def compares_retries(found: Sequence[Region]) -> bool:
    """Tell whether a random secret's retry is compared. Extreme ones are too much alike."""
    compared = (group for group in groups(retried(found)) if len(group) > 1)
    return any(each.secret >= driver.FIRST_RANDOM_SECRET for group in compared for each in group)
