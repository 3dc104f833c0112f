"""Chooses the secrets, traces them, and sorts the traces into groups that must be equal."""

from collections.abc import Sequence
from dataclasses import dataclass

from mupq.build.symbols import read_symbols
from mupq.constant_time import driver
from mupq.constant_time.driver import Region
from mupq.constant_time.model import NotCheckedError, Subject
from mupq.constant_time.tracer import Tracer

FEWEST_SECRETS = driver.FIRST_RANDOM_SECRET + 1
USUAL_SECRETS = 32
_EVENT_BUDGET = 40_000_000  # what decides between those two; not time, so that a check repeats
_LONGEST_SEARCH = 256
_SEARCH_BATCH = 4


@dataclass(frozen=True)
class Sampler:
    tracer: Tracer
    subject: Subject
    counted: Subject  # whose attempts count: under LTO, which inlines their mark, a twin without it

    def sample(self, count: int | None) -> list[Region]:
        secrecy = self.subject.secrecy
        mark = self._attempt_address() if secrecy.attempt else None
        found = self._trace(range(count or FEWEST_SECRETS), mark)
        driver.require_secrets(self.subject, found)
        if not count:
            affordable = _EVENT_BUDGET * FEWEST_SECRETS // sum(each.length for each in found)
            found += self._trace(range(FEWEST_SECRETS, min(affordable, USUAL_SECRETS)), mark)
        if mark is None:
            return found
        if not all(each.attempts for each in found if each.name == "sign"):
            raise NotCheckedError(f"sign does not call {secrecy.attempt}, which marks an attempt")

        traced, declared = {each.secret for each in found}, set(secrecy.retrying_secrets)
        found += self._trace(sorted(declared - traced), mark)
        untried = sorted(set(range(_LONGEST_SEARCH)) - traced - declared)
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
        symbols = read_symbols(self.counted.toolchain, [program])[program]
        addresses = {each.name: each.address for each in symbols if each.letter in "TtW"}
        for prefix in (implementation.namespace, implementation.api_prefix, ""):
            if prefix + name in addresses:
                return addresses[prefix + name]
        raise NotCheckedError(f"it has no function {name}, which marks an attempt")


def groups(found: Sequence[Region]) -> list[list[Region]]:
    """The runs of one region with one number of attempts."""
    alike: dict[tuple[int, int], list[Region]] = {}
    for region in found:
        alike.setdefault((region.index, region.attempts), []).append(region)
    return [alike[key] for key in sorted(alike)]


def retried(found: Sequence[Region]) -> list[Region]:
    """The runs with more attempts than the fewest, since one attempt may call its mark twice."""
    signed = [region for region in found if region.name == "sign"]
    fewest = min((region.attempts for region in signed), default=0)
    return [region for region in signed if region.attempts > fewest]


def compares_retries(found: Sequence[Region]) -> bool:
    """Two extreme secrets are too much alike to show anything by themselves."""
    compared = (group for group in groups(retried(found)) if len(group) > 1)
    return any(each.secret >= driver.FIRST_RANDOM_SECRET for group in compared for each in group)
