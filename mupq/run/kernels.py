"""Compares an implementation's kernels with those of another, and then measures them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from mupq.build import KERNELS, PLAIN, Built, Configuration
from mupq.connect import Connection
from mupq.errors import ProgramError
from mupq.run import checks, estimates, flags
from mupq.run.harness import Harness, Outputs
from mupq.run.measuring import Settings, described, sample_speed
from mupq.store import Counter, Failure, Result

_EXTREME_SECRETS = ("all zeros", "all ones", "mostly zeros")  # the first inputs, in this order


def compared(
    own: Outputs, references: Iterable[tuple[str, Outputs]]
) -> tuple[dict[str, str], list[str]]:
    """Compare each kernel's outputs with those of the first reference that has any.

    Return that reference's name for each kernel that agrees, and a complaint for each other.
    """
    agreeing, complaints, waiting = {}, [], dict(own)
    for name, theirs in references if waiting else ():
        for kernel in [each for each in waiting if each in theirs]:
            if inputs := _first_difference(waiting.pop(kernel), theirs[kernel]):
                complaints.append(f"the kernel {kernel} differs from that of {name} {inputs}")
            else:
                agreeing[kernel] = name
        if not waiting:  # the next one may have to be built first
            break
    return {kernel: agreeing[kernel] for kernel in own if kernel in agreeing}, complaints


def _first_difference(own: Mapping[int, str], theirs: Mapping[int, str]) -> str:
    """Say on which inputs two kernels first differ, of those that both had the time for."""
    shared = [count for count in own if count <= max(theirs)] or list(own)
    if not (count := next((each for each in shared if own[each] != theirs.get(each)), 0)):
        return ""
    if count <= len(_EXTREME_SECRETS):
        return f"when its secret input is {_EXTREME_SECRETS[count - 1]}"
    return f"on a random input, among the first {count}"


def measure(
    connection: Connection,
    built: Built,
    configuration: Configuration,
    counter: Counter,
    settings: Settings,
    kernel_checks: dict[str, str],
) -> Result | Failure:
    """Check the whole scheme as for any benchmark, and measure its kernels."""
    implementation, scheme = built.implementation, built.implementation.scheme
    harness = Harness(connection, built.programs[KERNELS], toolchain=configuration.toolchain)
    stage, first = "check", None
    try:
        if PLAIN in built.programs:
            whole = replace(harness, program=built.programs[PLAIN])
            checks.check_sizes(whole, scheme)
            first = checks.check_before_measuring(whole, scheme)
        stage = "speed"
        speed = sample_speed(harness, counter, settings)
    except ProgramError as error:
        return Failure(scheme.name, implementation.name, stage, str(error))
    no_estimate = estimates.no_estimate(speed)
    result = described(built, first)
    return replace(
        result,
        checked_by="kernel outputs" if kernel_checks and not first else result.checked_by,
        kind=KERNELS.name,
        speed={name: each for name, each in speed.samples.items() if name not in no_estimate},
        no_estimate=no_estimate,
        instructions=speed.instructions,
        core_state=speed.core_state,
        flags=tuple(flags.unseen(speed.helpers, {"speed": [*speed.samples]})),
        repetitions=speed.repetitions,
        kernel_checks=kernel_checks,
        with_set_up=speed.with_set_up,
    )
