"""Asks llvm-mca how long blocks of instructions might take, and knows each model's error."""

import os
import re
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mupq import tools
from mupq.binary import INSTRUCTION_BYTES, as_jump
from mupq.boards import bundled_boards
from mupq.errors import MupqError, UsageError, suggest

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
        _N1, caveat=f"The Neoverse N1, which derives from the A76, is used for it. {_ONE_WORKLOAD}"
    ),
    "neoverse-n1": _N1,
    "neoverse-v1": Model("neoverse-v1", "V1Unit", (6, 10), _ONE_WORKLOAD),
    "neoverse-v2": Model("neoverse-v2", "V2Unit", (11, 24), _ONE_WORKLOAD),
    "apple-m1": _APPLE,
    "apple-m2": _APPLE,
}

MCA_VARIABLE = "PQV8_LLVM_MCA"

Code = tuple[int, ...]  # the encodings of a block

_REMEDY = (
    f"run: {tools.install_command(f'llvm-{VALIDATED_LLVM}', system='Linux')}\n"
    f"{MCA_VARIABLE} names an llvm-mca in another place."
)
_ISA = ("-mattr=+v8.4a,+aes,+sha2,+sha3,+sve",)
_OTHER_VERSIONS = range(VALIDATED_LLVM + 10, 13, -1)


@dataclass(frozen=True)
class Estimator:
    core: str
    mca: Path
    disassembler: Path
    version: int

    @property
    def model(self) -> Model:
        return MODELS[self.core]

    @property
    def options(self) -> list[str]:
        dispatch = [f"-dispatch={self.model.dispatch}"] if self.model.dispatch else []
        return [f"-mcpu={self.model.cpu}", *dispatch]

    def estimate(self, blocks: Collection[Code]) -> dict[Code, float]:
        """Return the modelled cycles for one run of each block, when it is repeated."""
        estimates = {}
        for repeats in {_repeats(block) for block in blocks}:
            alike = [block for block in blocks if _repeats(block) == repeats]
            lines = iter(self._disassemble([encoding for block in alike for encoding in block]))
            regions = ("\n".join(next(lines) for _ in block) for block in alike)
            source = "".join(f"# LLVM-MCA-BEGIN\n{text}\n# LLVM-MCA-END\n" for text in regions)
            answer = self.ask(source, "-summary-view", f"-iterations={repeats}")
            totals = re.findall(r"^Total Cycles:\s+(\d+)", answer, re.MULTILINE)
            if len(totals) != len(alike):
                raise MupqError(f"{self.mca} answered for {len(totals)} of {len(alike)} blocks")
            for block, total in zip(alike, totals, strict=True):
                estimates[block] = int(total) / repeats
        return estimates

    def ask(self, source: str, *views: str) -> str:
        options = ["-mtriple=aarch64", *self.options, *_ISA, "-all-views=false", *views]
        return tools.run([str(self.mca), *options], source)

    def _disassemble(self, encodings: Sequence[int]) -> list[str]:
        # llvm-mca would charge a call 100 cycles.
        code = b"".join(
            as_jump(encoding).to_bytes(INSTRUCTION_BYTES, "little") for encoding in encodings
        )
        options = ["-triple=aarch64", *_ISA, "--disassemble"]
        answer = tools.run([str(self.disassembler), *options], " ".join(map(hex, code)))
        lines = [line for line in answer.splitlines() if re.match(r"\s*[a-z]", line)]
        if len(lines) != len(encodings):
            raise MupqError(f"{self.disassembler} does not know every instruction of the loops")
        return lines


def find_estimator(name: str) -> Estimator:
    """Find an llvm-mca that really has the model for this core, or for this board's."""
    boards = {each.name: each.tune[0] for each in bundled_boards().values() if each.tune}
    cores = {core: core for core in MODELS} | {b: c for b, c in boards.items() if c in MODELS}
    if name not in cores:
        raise UsageError(
            f"--mca has no model for '{name}'.{suggest(name, cores)} It takes {', '.join(cores)}."
        )
    core, mca = cores[name], _find_mca()
    version = re.search(r"LLVM version (\d+)", tools.run([str(mca), "--version"]))
    if not version or "llvm-mca" not in mca.name:
        raise MupqError(f"{mca} is not llvm-mca", _REMEDY)
    disassembler = mca.with_name(mca.name.replace("llvm-mca", "llvm-mc"))
    if not disassembler.exists():
        raise MupqError(f"--mca needs llvm-mc beside {mca}", _REMEDY)
    estimator = Estimator(core, mca, disassembler, int(version[1]))

    lacks = f"llvm-mca {estimator.version} has no model of {estimator.model.cpu}"
    if estimator.model.cpu != core:
        lacks += f", which is used for {core}"
    try:
        resources = estimator.ask("add x0, x0, x1\n", "-resource-pressure")
    except tools.ToolError as error:
        raise MupqError(f"{lacks}: {tools.headline(error.output)}", _REMEDY) from error
    if f"- {estimator.model.units}" not in resources:
        other = re.search(r"- (\w+?)Unit", resources)
        whose = f"the {other[1]}'s" if other else "another core's"
        raise MupqError(f"{lacks}: it would silently use {whose}", _REMEDY)
    return estimator


def _find_mca() -> Path:
    chosen = os.environ.get(MCA_VARIABLE)
    versioned = [f"llvm-mca-{version}" for version in (VALIDATED_LLVM, *_OTHER_VERSIONS)]
    for name in [chosen] if chosen else [*versioned, "llvm-mca"]:
        if found := shutil.which(name):
            return Path(found).resolve()
    if chosen:
        raise MupqError(f"{MCA_VARIABLE} names {chosen}, which is no program")
    raise MupqError("--mca needs llvm-mca, which was not found", _REMEDY)


def _repeats(block: Code) -> int:
    """Choose the iterations as in the validation that the known errors come from."""
    return 100 if len(block) <= 16 else 30 if len(block) <= 100 else 6
