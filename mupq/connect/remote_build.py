"""Runs a build's steps on a board, with its own compiler, and brings the programs back.

The sources travel in an archive that mirrors this machine's paths, so that relative includes hold.
"""

import io
import os
import shlex
import tarfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from mupq import paths, tools
from mupq.boards import Board
from mupq.build import Scanner
from mupq.build.executor import Executor, OnStep, Step, draft, step_error, unaffected
from mupq.build.includes import Reads
from mupq.build.records import file_digest, text_digest

if TYPE_CHECKING:
    from mupq.connect.shell import Shell

_MIRROR = "sources"
_INCLUDED = (".c", ".h", ".i", ".inc", ".s", ".S", ".hpp", ".hh", ".hxx")
_PARALLEL_STEPS = 8
_FIND = 'for name; do command -v "$name" >/dev/null && echo "$name" && break; done; true'
# "done" gets a digest of the board's own headers that each step read: those with absolute paths.
_STEP = """step() {
    out=$1; shift; mkdir -p "${out%/*}"; rm -f "$out" "$out.new" "$out.error"; echo "$out"
    if "$@" >"$out.log" 2>&1; then mv "$out.new" "$out"
        sum=$(cat $(grep -o ' /[^ ]*' "$out.d" 2>/dev/null) </dev/null 2>/dev/null | $checksum)
        echo "$out $sum" >>done
    else echo "[status $?]" >>"$out.log"; mv "$out.log" "$out.error"; fi
}"""


class RemoteExecutor(Executor):
    """Keeps, for as long as the connection lasts, what it has sent and built."""

    def __init__(self, shell: "Shell", address: str, host: Board) -> None:
        self._shell, self.address, self._host = shell, address, host
        self._found: dict[tuple[str, ...], str] = {}
        self._sent: dict[str, bytes] = {}
        self._built: dict[tuple[Path, Step], Reads] = {}  # with this machine's files
        self._headers: dict[Path, str] = {}  # a digest of the board's, by output

    @property
    def host(self) -> Board:
        return self._host

    def find(self, *names: str) -> str:
        if names not in self._found:
            self._found[names] = self.ask(["sh", "-c", _FIND, "sh", *names])
        if not self._found[names]:
            raise tools.MissingToolError(f"the board has no {names[-1]}", "install it there")
        return self._found[names]

    def ask(self, command: Sequence[str]) -> str:
        return self._shell.output_of(command)

    def locate(self, output: Path) -> str:
        return f"work/{output.relative_to(paths.build_root())}"

    def has_linked(self, program: Path) -> bool:
        """Tell whether the board made this program, and so has it."""
        return any(directory / step.output == program for directory, step in self._built)

    def locate_sent(self, file: Path) -> str:
        return f"{_MIRROR}{file}"

    def scratch(self) -> AbstractContextManager[str]:
        return nullcontext(".")

    def run(
        self, directory: Path, steps: Iterable[Step], on_step: OnStep | None = None
    ) -> dict[str, str]:
        reads = _reads(directory, {step.output: step for step in steps}.values())
        fresh = (step for step in reads if self._built.get((directory, step)) == reads[step])
        kept = set(unaffected(reads, {step.output for step in reads.keys() - set(fresh)}))
        todo = [step for step in reads if step not in kept]
        if on_step:
            on_step(0, len(todo))
        mirrored = {paths.common_dir(), *(path for step in todo for path in step.sent)}
        included = {f for path in mirrored for f in path.rglob("*") if f.suffix in _INCLUDED}
        included |= set(map(Path, {file for step in todo for file in reads[step].files}))
        files = {
            _MIRROR + os.path.normpath(file): file.read_bytes()
            for file in mirrored | included
            if file.is_file()
        }
        new = {name: data for name, data in files.items() if self._sent.get(name) != data}
        script = _script(self.locate(directory), todo, mirrored, self._shell.rpc.checksum)
        self._shell.upload(_archive(new | {"build.sh": os.fsencode(script)}), "sources.tar")
        self.ask(["sh", "-c", "tar xf sources.tar && exec sh build.sh"])
        self._sent |= new
        made = self._unpacked("made.tgz")
        for line in made.get("./done", b"").decode(errors="replace").splitlines():
            output, _, digest = line.partition(" ")
            self._headers[directory / output] = digest

        logs = {step.output: made.get(f"{step.output}.error") for step in todo}
        failed = {output for output, log in logs.items() if log is not None}
        for step in unaffected(todo, failed):
            self._built[directory, step] = reads[step]
            if step.links:
                program = directory / draft(step.output)
                program.parent.mkdir(parents=True, exist_ok=True)
                program.write_bytes(made[step.output])
                program.replace(directory / step.output)
        # What follows from a missing input says nothing new.
        return {
            step.output: step_error(step, log.decode(errors="replace"), local=False)
            for step in todo
            if (log := logs[step.output]) is not None and failed.isdisjoint(step.inputs)
        }

    def reads(self, directory: Path, step: Step) -> Reads:
        here, there = self._built[directory, step], self._headers.get(directory / step.output, "")
        return Reads(here.files, text_digest(here.digest, there), here.whole)

    def contents(self, outputs: Sequence[Path]) -> list[bytes]:
        names = list(map(self.locate, outputs))
        self.ask(["tar", "czf", "outputs.tgz", *names])
        members = self._unpacked("outputs.tgz")
        return [members[name] for name in names]

    def read(self, file: str) -> bytes:
        return self._shell.download(file)

    def _unpacked(self, name: str) -> dict[str, bytes]:
        with tarfile.open(fileobj=io.BytesIO(self._shell.download(name))) as archive:
            return {each.name: f.read() for each in archive if (f := archive.extractfile(each))}


def _reads(directory: Path, steps: Iterable[Step]) -> dict[Step, Reads]:
    """Find the files of this machine that each step may read, since it must be sent them first."""
    scanner, digest, reads = Scanner(), cache(file_digest), {}
    for step in steps:
        # A link is sent archives, which are files of this machine.
        sent = tuple(map(str, step.sent))
        reads[step] = Reads(sent, text_digest(*map(digest, sent))) if step.links else Reads()
        if step.source:
            search = [str(path) for path in step.sent if not path.is_file()]
            found = scanner.before_compiling([name for name in sent if name not in search], search)
            theirs = (digest(file) for file in found.files if not file.startswith(f"{directory}/"))
            # The assembler would take an absolute name for a file of the board's.
            whole = found.whole and not any(name.startswith("/") for name in found.names)
            reads[step] = Reads(found.files, text_digest(*theirs), whole)
    return reads


def _script(directory: str, steps: Sequence[Step], mirrored: Iterable[Path], checksum: str) -> str:
    """Write the script that runs the steps, and packs the programs and the errors."""
    renamed = {
        f"{flag}{path}": f"{flag}{_MIRROR}{path}" for path in mirrored for flag in ("", "-I")
    }
    lines = [_STEP, f"checksum={shlex.quote(checksum)}"]
    lines += [f"mkdir -p {directory} && cd {directory} || exit"]
    lines.append(f"[ -e {_MIRROR} ] || ln -s ../../{_MIRROR} .; : >done")
    # Compilers need nothing but sources. Archivers and linkers follow, in order.
    for index, step in enumerate(sorted(steps, key=lambda step: (step.links, bool(step.inputs)))):
        if step.inputs or index % _PARALLEL_STEPS == 0:
            lines.append("wait")
        lines.append(f"step {step.output} {shlex.join(renamed.get(a, a) for a in step.command)} &")
    wanted = [step.output for step in steps if step.links]
    names = " ".join(["./done", *wanted, *(f"{step.output}.error" for step in steps)])
    listing = f"for name in {names}; do [ -e $name ] && echo $name; done"
    return "\n".join([*lines, "wait", f"{listing} | tar czf ../../made.tgz -T -", ""])


def _archive(contents: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in contents.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()
