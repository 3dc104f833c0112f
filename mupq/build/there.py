"""Builds on the board, with its own compiler, and brings the programs back.

The steps are those of a build here. Their sources travel as one archive that mirrors this
machine's paths, so that relative includes hold.
"""

import io
import shlex
import tarfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from mupq import paths
from mupq.boards import REMEDY_FOR_32_BITS, Target
from mupq.build import ninja, shared, steps
from mupq.build.configuration import configure_with
from mupq.build.directories import build_directory
from mupq.build.model import Built, Configuration, Flavour, Toolchain
from mupq.build.size import size_elsewhere
from mupq.build.toolchain import compiles_for, is_32_bit_arm, split_words
from mupq.build.units import Unit, prepare
from mupq.discover import Implementation
from mupq.errors import MupqError
from mupq.store import CodeSize

_WORK = Path("work")
_MIRROR = "sources"
_INCLUDED = (".c", ".h", ".i", ".inc", ".s", ".S")
_AT_ONCE = 8
_STEP = """step() {
    out=$1; shift; mkdir -p "${out%/*}"; echo "$out"
    if "$@" >"$out.log" 2>&1; then mv "$out.new" "$out"
    else echo "[status $?]" >>"$out.log"; mv "$out.log" "$out.error"; fi
}"""


class Workshop(Protocol):
    """A directory on the board."""

    def output_of(self, command: Sequence[str]) -> str:
        """Raises MupqError unless the command succeeds."""

    def upload(self, data: bytes, name: str) -> None: ...

    def download(self, name: str) -> bytes: ...


def configure(
    workshop: Workshop, target: Target, optimisation: str, lto: bool, cc: str | None, cflags: str
) -> Configuration:
    command = split_words("--cc", cc or "cc")
    try:
        version = workshop.output_of([*command, "--version"]).partition("\n")[0]
    except MupqError as error:
        mac = target.board.operating_system == "Darwin"
        remedy = "xcode-select --install" if mac else "sudo apt-get install build-essential"
        raise MupqError(f"{error}\nTo install a compiler, run there: {remedy}") from error
    machine = workshop.output_of([*command, "-dumpmachine"])
    toolchain = Toolchain(
        tuple(command), "clang" if "clang" in version else "gcc", version, machine
    )
    if target.board.architecture == "aarch64" and compiles_for(toolchain) != "aarch64":
        remedy = "Name one for AArch64 with --cc."
        if is_32_bit_arm(toolchain):
            remedy = f"{REMEDY_FOR_32_BITS} A cross compiler on this machine also works."
        raise MupqError(f"the board's {command[0]} compiles for {machine}, not AArch64. {remedy}")
    settled = configure_with(toolchain, workshop.output_of, target, optimisation, lto, cflags)
    # The board has its own C library, and a compiler there may be one that we have not met.
    return replace(settled, ldflags=(), strict=False)


def build(
    workshop: Workshop,
    configuration: Configuration,
    implementations: Sequence[Implementation],
    flavours: Sequence[Flavour],
) -> list[Built]:
    directory = build_directory(configuration) / "there"
    with ninja.locked(directory):
        units = [prepare(configuration, directory, each) for each in implementations]
        harness = shared.harness_steps(configuration)
        for_all = [*harness, *_libraries(configuration, units, flavours)]
        plans = [steps.implementation_steps(configuration, u, {}, flavours, harness) for u in units]
        every = {step.output: step for step in (*for_all, *(s for p in plans for s in p.all))}
        wanted = [step.output for plan in plans for step in (*plan.objects, *plan.links.values())]
        made = _run(workshop, list(every.values()), units, wanted)

        def errors(among: Sequence[ninja.Step]) -> str:
            """The first alone: what follows from a missing object says nothing new."""
            for step in among:
                if (report := made.get(f"{step.output}.error")) is not None:
                    return ninja.failure_of(step, report.decode(errors="replace"), here=False)
            return ""

        if error := errors(for_all):
            raise MupqError(f"common/ does not build:\n{error}")
        for name in made.keys() & set(wanted):
            draft = directory / ninja.draft(name)
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(made[name])
            draft.replace(directory / name)
    return [
        Built(unit.implementation, {}, error, symmetric=unit.symmetric)
        if (error := _obstacle(unit.implementation) or errors(plan.all))
        else Built(
            unit.implementation,
            {flavour: directory / link.output for flavour, link in plan.links.items()},
            objects=tuple(directory / step.output for step in plan.objects),
            symmetric=unit.symmetric,
        )
        for unit, plan in zip(units, plans, strict=True)
    ]


def code_size(workshop: Workshop, configuration: Configuration, built: Built) -> CodeSize:
    """Measure the objects where they were built. This machine may have no tool that reads them."""
    directory = build_directory(configuration) / "there"
    objects = [_WORK / each.relative_to(directory) for each in built.objects]
    return size_elsewhere(configuration.toolchain, workshop.output_of, objects)


def _obstacle(implementation: Implementation) -> str:
    """Nothing here checks that such a function is ever called, so it must not be measured."""
    original = {file.name for file in implementation.lineage[0].files}
    if added := [file.name for file in implementation.sources if file.name not in original]:
        return (
            f"a variant that adds source files ({', '.join(added)}) cannot be built over a "
            "connection. Run pqv8 on that machine itself."
        )
    return ""


def _libraries(
    configuration: Configuration, units: Sequence[Unit], flavours: Sequence[Flavour]
) -> list[ninja.Step]:
    toolchain, ar = configuration.toolchain, "ar"
    if configuration.lto and not toolchain.mach_o:
        ar = "llvm-ar" if toolchain.family == "clang" else "gcc-ar"
    return shared.all_library_steps(configuration, ar, units, flavours)


def _run(
    workshop: Workshop, todo: Sequence[ninja.Step], units: Sequence[Unit], wanted: Sequence[str]
) -> dict[str, bytes]:
    """Those of the wanted outputs that were made, and OUTPUT.error for each step that failed."""
    folders = {paths.common_dir()}
    folders |= {Path(flag[2:]) for unit in units for flag in unit.flags if flag.startswith("-I")}
    files = {file for unit in units for file in unit.implementation.files}
    files |= {file for folder in folders for file in folder.rglob("*") if file.suffix in _INCLUDED}
    files |= {unit.path(file) for unit in units for file in unit.implementation.files}
    contents = {f"{_MIRROR}{file}": file.read_bytes() for file in files if file.is_file()}
    contents["build.sh"] = _script(todo, folders | files, wanted).encode(errors="surrogateescape")
    workshop.upload(_archive(contents), "sources.tar")
    unpack = f"rm -rf {_WORK} && mkdir {_WORK} && cd {_WORK} && tar xf ../sources.tar"
    workshop.output_of(["sh", "-c", f"{unpack} && exec sh build.sh"])
    with tarfile.open(fileobj=io.BytesIO(workshop.download("made.tgz"))) as archive:
        return {each.name: file.read() for each in archive if (file := archive.extractfile(each))}


def _script(todo: Sequence[ninja.Step], mirrored: Iterable[Path], wanted: Sequence[str]) -> str:
    renamed = {
        f"{option}{path}": f"{option}{_MIRROR}{path}" for path in mirrored for option in ("", "-I")
    }
    lines = [_STEP]
    # Compilers need nothing but sources. Archivers and linkers follow, in order.
    for index, step in enumerate(sorted(todo, key=lambda step: bool(step.inputs))):
        words = shlex.join(renamed.get(word, word) for word in step.command)
        if step.inputs or index % _AT_ONCE == 0:
            lines.append("wait")
        lines.append(f"step {step.output} {words} &")
    names = " ".join([*wanted, *(f"{step.output}.error" for step in todo)])
    listing = f"for name in build.sh {names}; do [ -e $name ] && echo $name; done"
    return "\n".join([*lines, "wait", f"{listing} | tar czf ../made.tgz -T -", ""])


def _archive(contents: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in contents.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()
