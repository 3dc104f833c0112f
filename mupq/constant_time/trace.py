"""The method `trace`: the AArch64 program must run the same way whatever its secret."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mupq.binary import read_encodings
from mupq.constant_time.driver import Region, Subject, describe, operations, secret_name
from mupq.constant_time.sampling import (
    Sampler,
    Tracer,
    compared_retries,
    compares_retries,
    first_signings,
    groups,
    retried,
    uncompared,
)
from mupq.run import CheckResult

METHOD = "trace"

Groups = Sequence[Sequence[Region]]

_ZERO_REGISTER = 31  # as a base it is the stack pointer, which the other accesses show


@dataclass(frozen=True)
class Suspect:
    """An instruction that a trace of blocks and addresses does not judge."""

    kind: str
    registers: tuple[int, int] | None = None  # its operands, if they can be traced
    bits: int = 64


def suspect(encoding: int) -> Suspect | None:
    """Classify a division, whose time varies, or an access that QEMU does not report."""
    t, n, m = encoding & 31, encoding >> 5 & 31, encoding >> 16 & 31
    if encoding & 0x7FE0F800 == 0x1AC00800:  # udiv, sdiv
        return Suspect("division", (n, m), 64 if encoding >> 31 else 32)
    if encoding & 0xFFF8F000 == 0xD5087000:  # dc, ic
        return Suspect("cache operation", (t, _ZERO_REGISTER))
    if encoding & 0xFFC00000 == 0xF9800000 or encoding & 0xFFE00C00 == 0xF8800000:  # prfm, prfum
        return Suspect("prefetch", (n, _ZERO_REGISTER))
    if encoding & 0xFFE00C00 == 0xF8A00800:  # prfm with an index
        return Suspect("prefetch", (n, m))
    kinds = (kind for kind, mask, value in _UNTRACEABLE if encoding & mask == value)
    return next(map(Suspect, kinds), None)


_UNTRACEABLE = (
    ("floating-point division", 0xFF20FC00, 0x1E201800),
    ("floating-point division", 0xBFA0FC00, 0x2E20FC00),  # of vectors
    ("floating-point division", 0xBFE0FC00, 0x2E403C00),  # of vectors of half precision
    ("square root", 0xFF3FFC00, 0x1E21C000),
    ("square root", 0xBFA7FC00, 0x2EA1F800),  # of vectors
    ("SVE instruction", 0x1E000000, 0x04000000),
    ("SME instruction", 0x9E000000, 0x80000000),
    ("block copy or fill", 0x3B200C00, 0x19000400),  # FEAT_MOPS
)


def check(sampler: Sampler, secrets: int | None) -> CheckResult:
    """Compare the traces of several secrets, and the operands of what they do not judge."""
    tracer, subject = sampler.tracer, sampler.subject
    found = sampler.sample(secrets)
    alike = groups(found)
    leaks = _divergences(tracer, subject, alike)
    suspects = _suspects(subject, found)
    varying = _varying_operands(tracer, subject, alike, suspects)

    listed = []
    for address, each in suspects.items():
        place = describe(subject, address)
        if address in varying:
            leaks.append(f"{varying[address]}: a {each.kind} depends on the secret, at {place}")
        else:
            operands = "the same for every secret" if each.registers else "not examined"
            listed.append(f"{each.kind} at {place}; operands {operands}")
    if leaks:
        return CheckResult(METHOD, "fail", leaks[0], (*leaks[1:], *listed))
    if reason := _skip_reason(subject, found, suspects):
        return CheckResult(METHOD, "not checked", reason, tuple(listed))
    divisions = sum(each.kind == "division" for each in suspects.values())
    counted = f"{divisions or 'no'} division{'s' if divisions > 1 else ''}"
    return CheckResult(METHOD, "pass", f"{_coverage(subject, alike)}; {counted}", tuple(listed))


def _divergences(tracer: Tracer, subject: Subject, alike: Groups) -> list[str]:
    """Describe the first divergence of each operation or probe."""
    leaks: dict[str, str] = {}
    for first, *others in alike:
        other = next((each for each in others if each.windows != first.windows), None)
        if other and first.name not in leaks:
            pair = f"{secret_name(first.secret)} against {secret_name(other.secret)}"
            leaks[first.name] = f"{first.title}: {_locate(tracer, subject, first, other)}; {pair}"
    return list(leaks.values())


def _locate(tracer: Tracer, subject: Subject, first: Region, second: Region) -> str:
    """Trace the two again, with the events around their first unequal digest."""
    equal = [a == b for a, b in zip(first.windows, second.windows, strict=False)]
    window = [*equal, False].index(False)
    secrets = (first.secret, second.secret)
    again = tracer.trace(subject, secrets, first.index + 1, region=first.index, window=window)
    ours, theirs = (region.events for region in again if region.index == first.index)
    branch = 0
    for a, b in zip(ours, theirs, strict=False):
        if a.is_block and b.is_block and a != b:
            return f"a branch depends on the secret, at {describe(subject, branch)}"
        if a != b:
            access = b if a.is_block else a
            return f"an address depends on the secret, at {describe(subject, access.instruction)}"
        branch = a.instruction if a.is_block else branch
    return "the traces differ, but not when they are run again"


def _suspects(subject: Subject, found: Sequence[Region]) -> dict[int, Suspect]:
    blocks = {block for region in found for block in region.code}
    addresses = {start + 4 * index for start, length in blocks for index in range(length)}
    encodings = sorted(read_encodings(subject.program, addresses).items())
    return {address: each for address, encoding in encodings if (each := suspect(encoding))}


def _varying_operands(
    tracer: Tracer, subject: Subject, alike: Groups, suspects: Mapping[int, Suspect]
) -> dict[int, str]:
    """Return the instructions whose operands differ within a group, each with its region."""
    operands = {at: (*each.registers, each.bits) for at, each in suspects.items() if each.registers}
    if not operands:
        return {}
    secrets = sorted({region.secret for group in alike for region in group})
    traced = tracer.trace_operands(subject, secrets, operands)
    digests = {(r.index, r.secret): r.operands for r in traced}
    return {
        address: group[0].title
        for group in reversed(alike)
        for address in operands
        if len({digests[region.index, region.secret][address] for region in group}) > 1
    }


def _skip_reason(subject: Subject, found: Sequence[Region], suspects: Mapping[int, Suspect]) -> str:
    """Return why equal traces are no pass; nothing if they are one."""
    if lone := uncompared(found):
        return f"no two runs of {lone[0].title} took the same number of attempts"
    # Every correct implementation retries with the same secrets.
    for name, signed in first_signings(found).items():
        if wrong := set(subject.reveals.retrying_secrets) - {r.secret for r in retried(signed)}:
            who = "it" if name == "sign" else name
            return (
                f"{who} does not retry with secret {min(wrong)}, though 'retrying-secrets' says so"
            )
    if subject.reveals.attempt and not compares_retries(found):
        return "no two secrets were found that need the same number of retries"
    if unexamined := sorted({each.kind for each in suspects.values() if not each.registers}):
        return f"the traces are equal, but cannot judge this: {', '.join(unexamined)}"
    return ""


def _coverage(subject: Subject, alike: Groups) -> str:
    """Say what a pass covers: only what was compared with something."""
    compared = [region for group in alike if len(group) > 1 for region in group]
    secrets = Counter(region.index for region in compared).values()
    counts = " to ".join(map(str, sorted({min(secrets), max(secrets)})))
    coverage = f"{operations(subject, compared)}; {counts} secrets"
    if subject.reveals.attempt:
        found = [region for group in alike for region in group]
        coverage += f"; retries with {', '.join(map(str, compared_retries(found)))}"
    return coverage
