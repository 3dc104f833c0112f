"""Chooses the core that the code is tuned for, which the C side learns from one macro."""

import re
from collections.abc import Collection, Iterable, Sequence

from mupq.boards.architectures import CORE_TITLES, CORES
from mupq.errors import UsageError, suggest
from mupq.names import bare

GENERIC = "generic"  # the code that does well on most cores
_CORTEX = ("cortex-a53", "cortex-a55", "cortex-a72", "cortex-a76")
_NEOVERSE = ("neoverse-n1", "neoverse-v1", "neoverse-v2")
# The cores that common/pqv8_isa.h tells apart, with their titles. The M1's two kinds count as one.
TUNED_CORES = {name: CORE_TITLES[name] for name in _CORTEX + _NEOVERSE} | {"apple-m1": "Apple M1"}

_PREFIX = "PQV8_CORE_"
_APPLE = ("apple-", "0x61:")  # by name, and by implementer


def core_macro(core: str) -> str:
    return _PREFIX + core.upper().replace("-", "_")


CORE_MACROS = {core_macro(core): core for core in (*TUNED_CORES, GENERIC)}


def core_flags(core: str) -> list[str]:
    """Return the flag that chooses a core's code. The generic code needs none."""
    return [] if core == GENERIC else [f"-D{core_macro(core)}"]


def first_tuned(names: Iterable[str]) -> str:
    """Return the first of these cores that has code of its own. Apple's all take the M1's."""
    known = {bare(core): core for core in TUNED_CORES}
    for name in names:
        # A compiler's name may go on: cortex-a53+crypto, or cortex-a76.cortex-a55 for big.LITTLE.
        core = "apple-m1" if name.startswith(_APPLE) else known.get(bare(re.split("[+.]", name)[0]))
        if core:
            return core
    return GENERIC


def fastest(cores: Collection[str]) -> list[str]:
    """Return the core that a measurement pins itself to, in a list that is empty if in doubt."""
    little = {core.name for core in CORES.values() if core.little}
    big = sorted(set(cores) - little or cores)
    return big if len(big) == 1 else []


def compiler_cores(flags: Sequence[str]) -> list[str]:
    """Return the core that -mtune names, or else -mcpu, in a list that is empty if neither does."""
    for option in ("-mtune=", "-mcpu="):
        if named := [flag.removeprefix(option) for flag in flags if flag.startswith(option)]:
            return [] if named[-1].startswith("native") else named[-1:]
    return []


def split_core(flags: Sequence[str]) -> tuple[str | None, list[str]]:
    """Return the core whose macro the flags define, if any, and the other flags."""
    macros, others = set(), list[str]()
    for flag in flags:
        if flag.startswith(_PREFIX) and others[-1:] == ["-D"]:
            flag = others.pop() + flag
        if flag.startswith(f"-D{_PREFIX}"):
            macros.add(flag[2:].partition("=")[0])
        else:
            others.append(flag)
    if unknown := sorted(macros - CORE_MACROS.keys()):
        names = [macro.removeprefix(_PREFIX) for macro in CORE_MACROS]
        near = suggest(unknown[0].removeprefix(_PREFIX), names)
        known = f"After {_PREFIX} comes one of {', '.join(names)}."
        raise UsageError(f"{unknown[0]} is no core's macro.{near} {known}")
    if len(macros) > 1:
        raise UsageError(f"{' and '.join(sorted(macros))} are both defined; keep one")
    return (CORE_MACROS[macros.pop()] if macros else None), others
