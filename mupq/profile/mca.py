"""Asks llvm-mca how long blocks of instructions might take."""

import os
import re
import shutil
import subprocess
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from mupq.errors import MupqError, tool_failure
from mupq.profile.cores import MODELS, VALIDATED_LLVM, Model
from mupq.profile.encoding import INSTRUCTION_BYTES, as_jump

MCA_VARIABLE = "PQV8_LLVM_MCA"

Words = tuple[int, ...]

_REMEDY = (
    f"On Debian: sudo apt-get install llvm-{VALIDATED_LLVM}. "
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

    def estimate(self, blocks: Collection[Words]) -> dict[Words, float]:
        """The modelled cycles for one run of each block, when it is repeated."""
        estimates = {}
        for repeats in {_repeats(block) for block in blocks}:
            alike = [block for block in blocks if _repeats(block) == repeats]
            lines = iter(self._disassemble([word for block in alike for word in block]))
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
        return _run(self.mca, options, source)

    def _disassemble(self, words: Sequence[int]) -> list[str]:
        # llvm-mca would charge a call 100 cycles.
        code = b"".join(as_jump(word).to_bytes(INSTRUCTION_BYTES, "little") for word in words)
        options = ["-triple=aarch64", *_ISA, "--disassemble"]
        answer = _run(self.disassembler, options, " ".join(map(hex, code)))
        lines = [line for line in answer.splitlines() if re.match(r"\s*[a-z]", line)]
        if len(lines) != len(words):
            raise MupqError(f"{self.disassembler} does not know every instruction of the loops")
        return lines


def find_estimator(core: str) -> Estimator:
    """Refuses an llvm-mca that would answer from another model than the one for this core."""
    mca = _find_mca()
    version = re.search(r"LLVM version (\d+)", _run(mca, ["--version"]))
    if not version or "llvm-mca" not in mca.name:
        raise MupqError(f"{mca} is not llvm-mca. {_REMEDY}")
    disassembler = mca.with_name(mca.name.replace("llvm-mca", "llvm-mc"))
    if not disassembler.exists():
        raise MupqError(f"--mca needs llvm-mc beside {mca}. {_REMEDY}")
    estimator = Estimator(core, mca, disassembler, int(version[1]))

    lacks = f"llvm-mca {estimator.version} has no model of {estimator.model.cpu}"
    if estimator.model.cpu != core:
        lacks += f", which stands in for {core}"
    try:
        resources = estimator.ask("add x0, x0, x1\n", "-resource-pressure")
    except MupqError as error:
        raise MupqError(f"{lacks}. {_REMEDY}\n{error}") from error
    if f"- {estimator.model.units}" not in resources:
        other = re.search(r"- (\w+?)Unit", resources)
        whose = f"the {other[1]}'s" if other else "another core's"
        raise MupqError(f"{lacks}: it would silently use {whose}. {_REMEDY}")
    return estimator


def _find_mca() -> Path:
    chosen = os.environ.get(MCA_VARIABLE)
    versioned = [f"llvm-mca-{version}" for version in (VALIDATED_LLVM, *_OTHER_VERSIONS)]
    for name in [chosen] if chosen else [*versioned, "llvm-mca"]:
        if found := shutil.which(name):
            return Path(found).resolve()
    if chosen:
        raise MupqError(f"{MCA_VARIABLE} names {chosen}, which is no program")
    raise MupqError(f"--mca needs llvm-mca, which was not found. {_REMEDY}")


def _repeats(block: Words) -> int:
    """As in the validation that the known errors come from."""
    return 100 if len(block) <= 16 else 30 if len(block) <= 100 else 6


def _run(program: Path, options: Sequence[str], text: str = "") -> str:
    done = subprocess.run(
        [program, *options], input=text, capture_output=True, errors="replace", check=False
    )
    if done.returncode != 0:
        words = "\n".join(dict.fromkeys(done.stderr.strip().splitlines()))
        cause = tool_failure(program.name, done.returncode, words)
        raise MupqError(f"{program.name} failed:\n{cause}")
    return done.stdout
