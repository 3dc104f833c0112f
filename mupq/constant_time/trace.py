"""The method `trace`: the AArch64 program must run the same way whatever its secret."""

from collections import Counter
from collections.abc import Mapping, Sequence

from mupq.constant_time.driver import Region, secret_name
from mupq.constant_time.instructions import Suspect, suspect
from mupq.constant_time.model import Finding, Subject
from mupq.constant_time.places import describe
from mupq.constant_time.sampling import Sampler, compares_retries, groups, retried
from mupq.constant_time.tracer import Tracer
from mupq.profile.program import read_words

Groups = Sequence[Sequence[Region]]


def check(sampler: Sampler, secrets: int | None) -> Finding:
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
        return Finding("fail", leaks[0], (*leaks[1:], *listed))
    if gap := _gap(subject, found, suspects):
        return Finding("not checked", gap, tuple(listed))
    divisions = sum(each.kind == "division" for each in suspects.values())
    counted = f"{divisions or 'no'} division{'s' if divisions > 1 else ''}"
    return Finding("pass", f"{_coverage(subject, alike)}; {counted}", tuple(listed))


def _divergences(tracer: Tracer, subject: Subject, alike: Groups) -> list[str]:
    """The first of each region."""
    leaks: dict[int, str] = {}
    for first, *others in alike:
        other = next((each for each in others if each.windows != first.windows), None)
        if other and first.index not in leaks:
            pair = f"{secret_name(first.secret)} against {secret_name(other.secret)}"
            leaks[first.index] = f"{first.name}: {_locate(tracer, subject, first, other)}; {pair}"
    return list(leaks.values())


def _locate(tracer: Tracer, subject: Subject, first: Region, second: Region) -> str:
    """Trace the two again, with the events around their first unequal digest."""
    equal = [a == b for a, b in zip(first.windows, second.windows, strict=False)]
    window = [*equal, False].index(False)
    again = tracer.trace(subject, (first.secret, second.secret), region=first.index, window=window)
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
    words = sorted(read_words(subject.program, addresses).items())
    return {address: each for address, word in words if (each := suspect(word))}


def _varying_operands(
    tracer: Tracer, subject: Subject, alike: Groups, suspects: Mapping[int, Suspect]
) -> dict[int, str]:
    """The instructions whose operands differ within a group, each with the name of that region."""
    operands = {at: (*each.registers, each.bits) for at, each in suspects.items() if each.registers}
    if not operands:
        return {}
    secrets = sorted({region.secret for group in alike for region in group})
    watched = {(r.index, r.secret): r.operands for r in tracer.watch(subject, secrets, operands)}
    return {
        address: group[0].name
        for group in reversed(alike)
        for address in operands
        if len({watched[region.index, region.secret][address] for region in group}) > 1
    }


def _gap(subject: Subject, found: Sequence[Region], suspects: Mapping[int, Suspect]) -> str:
    """What keeps traces without a difference from being a pass."""
    compared = {group[0].index for group in groups(found) if len(group) > 1}
    if lone := [region.name for region in found if region.index not in compared]:
        return f"no two runs of {lone[0]} took the same number of attempts"
    # Every correct implementation retries with the same secrets.
    if wrong := set(subject.secrecy.retrying_secrets) - {each.secret for each in retried(found)}:
        return f"it does not retry with secret {min(wrong)}, though 'retrying-secrets' says so"
    if subject.secrecy.attempt and not compares_retries(found):
        return "no two secrets were found that need the same number of retries"
    if unexamined := sorted({each.kind for each in suspects.values() if not each.registers}):
        return f"the traces are equal, but cannot judge this: {', '.join(unexamined)}"
    return ""


def _coverage(subject: Subject, alike: Groups) -> str:
    """Only what was compared with something counts."""
    compared = [group for group in alike if len(group) > 1]
    names = list(dict.fromkeys(group[0].name for group in compared))
    secrets = Counter(region.index for group in compared for region in group)
    words = f"{', '.join(names)}; {min(secrets.values())} secrets"
    if subject.secrecy.attempt:
        found = [region for group in alike for region in group]
        retrying = sorted(
            each.secret for group in groups(retried(found)) if len(group) > 1 for each in group
        )
        words += f"; retries with {', '.join(map(str, retrying))}"
    return words
