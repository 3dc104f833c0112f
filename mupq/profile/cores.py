"""Which of llvm-mca's models stands for which core, and how far it was off."""

from dataclasses import dataclass, replace

from mupq.errors import UsageError, suggest

VALIDATED_LLVM = 22


@dataclass(frozen=True)
class Model:
    cpu: str  # for -mcpu
    units: str  # how the names of its resources start: LLVM takes many names for another core's
    error: tuple[int, int] | None  # mean and worst, in percent, over whole operations
    caveat: str = ""
    dispatch: int = 0  # instructions a cycle, unless that is left to the model


_ONE_WORKLOAD = "It was checked on ML-KEM alone, which flatters it."
_N1 = Model("neoverse-n1", "N1Unit", (5, 10), _ONE_WORKLOAD, dispatch=4)
_APPLE = Model(
    "neoverse-v3",
    "V3Unit",
    (22, 58),
    "This is ANOTHER CORE'S MODEL: LLVM's for Apple describes the A7 of 2013, and is far worse.",
    dispatch=8,
)
MODELS = {
    "cortex-a53": Model("cortex-a53", "A53Unit", None),
    "cortex-a55": Model("cortex-a55", "CortexA55Unit", (22, 33), _ONE_WORKLOAD),
    "cortex-a72": Model(
        "cortex-a72",
        "A57Unit",
        (34, 60),
        "This is ANOTHER CORE'S MODEL, the Cortex-A57's, and it misleads: it overcharges scalar "
        "code by half and undercharges NEON by a third, so a NEON gain can look twice its size.",
    ),
    "cortex-a76": replace(
        _N1, caveat=f"The Neoverse N1, which derives from the A76, stands in. {_ONE_WORKLOAD}"
    ),
    "neoverse-n1": _N1,
    "neoverse-v1": Model("neoverse-v1", "V1Unit", (6, 10), _ONE_WORKLOAD),
    "neoverse-v2": Model("neoverse-v2", "V2Unit", (11, 24), _ONE_WORKLOAD),
    "apple-m1": _APPLE,
    "apple-m2": _APPLE,
}
_BOARDS = {
    "rpi3": "cortex-a53",
    "rpi4": "cortex-a72",
    "rpi5": "cortex-a76",
    "graviton2": "neoverse-n1",
    "graviton3": "neoverse-v1",
    "graviton4": "neoverse-v2",
}


def core_named(name: str) -> str:
    core = _BOARDS.get(name, name)
    if core not in MODELS:
        known = [*MODELS, *_BOARDS]
        raise UsageError(
            f"--mca has no model for '{name}'.{suggest(name, known)} It takes {', '.join(known)}."
        )
    return core
