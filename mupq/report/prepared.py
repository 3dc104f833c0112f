"""What preparing a key gains: the speed-up over the same code without, and when it has paid."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from mupq import stats
from mupq.kinds import PreparedOperation
from mupq.report.model import WITHHELD, integer, is_flagged, keys, ratio
from mupq.store import Result, Unit

NEVER = "never"
UNCERTAIN = "no gain shown"


@dataclass(frozen=True)
class Gain:
    """One operation with a prepared key against the same without. None is a figure withheld."""

    speed_up: float | None = None
    pays_after: int | str | None = None  # operations; or NEVER, or UNCERTAIN
    speed_up_flagged: bool = False
    pays_after_flagged: bool = False

    @property
    def cells(self) -> list[str]:
        after = self.pays_after if isinstance(self.pays_after, str) else integer(self.pays_after)
        return [
            WITHHELD if self.speed_up_flagged else ratio(self.speed_up),
            WITHHELD if self.pays_after_flagged else after,
        ]


def gain(result: Result, operation: PreparedOperation, unit: Unit) -> Gain:
    """Work out the gain from the means. `result` has its prepared operations among the others."""
    if any(is_flagged(result, "speed", name) for name in (operation.plain, operation.name)):
        return Gain(speed_up_flagged=True, pays_after_flagged=True)
    plain, prepared = (result.speed.get(name, ()) for name in (operation.plain, operation.name))
    if paired := not result.own_generator:
        plain, prepared = plain[: len(prepared)], prepared[: len(plain)]
    if not (any(plain) and any(prepared)):
        return Gain()
    samples = stats.Matched(plain, prepared, paired)
    speed_up, saving = 1 / samples.ratio, _mean(plain) - _mean(prepared)
    if saving <= 0:
        return Gain(speed_up, NEVER)
    if not (paired and stats.is_exact(unit)):  # the saving may be noise
        interval = samples.interval()
        if interval is None or interval[1] >= 1:
            return Gain(speed_up, UNCERTAIN)
    if any(is_flagged(result, "speed", name) for name in operation.preparations):
        return Gain(speed_up, pays_after_flagged=True)
    preparing = [result.speed.get(name, ()) for name in operation.preparations]
    if not all(preparing):
        return Gain(speed_up)
    return Gain(speed_up, max(1, math.ceil(sum(map(_mean, preparing)) / saving)))


def _mean(samples: Sequence[int]) -> Fraction:
    return Fraction(sum(samples), len(samples))


def speed_notes(operation: PreparedOperation, results: Sequence[Result]) -> Iterator[str]:
    """Explain the table of one prepared operation."""
    name, plain, preparation = operation.name, operation.plain, operation.preparation
    yield (
        f"{name} leaves out the work on the key, which {preparation} does once. Compare it with "
        f"other prepared figures, and not with another scheme's {plain}."
    )
    yield (
        f"Gain is the mean of {plain}, which also copies the message, over that of {name}, on the "
        f"same inputs. Preparing has paid once the savings add up to the mean of {preparation}. "
        "Each key was prepared just before its use, so it is in the caches as far as it fits."
    )
    if variants := keys([each.label] for each in results if each.base):
        yield (
            "A variant runs its base's code wherever it replaces none, so only its speed-up over "
            f"that base is its own: {', '.join(variants)}."
        )


def memory_notes(results: Sequence[Result]) -> Iterator[str]:
    """Explain the table of the prepared operations' memory."""
    yield "The prepared keys are the caller's, and are not on the stack."
    if any(each.prepared and each.prepared.code_size for each in results):
        yield (
            "Added code is that of the files which only these functions need. Code size leaves "
            "those out, and holds the files that they share with the rest."
        )
