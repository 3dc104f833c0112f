"""Runs a build's steps and tools on this machine, through ninja. A board has a subclass."""

import errno
import fcntl
import hashlib
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from mupq import paths, tools
from mupq.boards import Board, host_board
from mupq.build import records
from mupq.build.includes import Reads
from mupq.errors import MupqError, writing_to

OnStep = Callable[[int, int], None]  # steps done, steps in all

# An output appears whole or not at all, since another command may be running the old one.
# ninja only runs the steps: records.py has decided which, and OUTPUT.log shows which succeeded.
_RULE = """\
rule step
  command = rm -f $out.new; $argv >$out.running 2>&1 && mv -f $out.new $out $
    && mv -f $out.running $out.log $
    || { echo "[status $$?]" >>$out.running; mv -f $out.running $out.error; exit 1; }
  description = $out
"""
_STATUS = "step "
_STEP_FAILED = 1  # ninja's exit status; after Ctrl-C it has another
_AMPLE_MIB = 16  # with less, a step may have filled the disk, and given the room back as it failed
_ANOTHER_PLACE = "PQV8_BUILD_DIR names another place for builds."


@dataclass(frozen=True)
class Step:
    """One command. It writes `draft(output)`, which becomes the output if it succeeds."""

    output: str  # relative to the build directory, and safe in a shell
    command: tuple[str, ...]
    inputs: tuple[str, ...] = ()  # outputs of other steps
    fingerprint: str = ""  # of what else it depends on: a change reruns the step
    source: Path | None = None  # what it compiles
    depfile: str = ""
    sent: tuple[Path, ...] = ()  # the files and include directories that a board must be sent
    links: bool = False  # whether its output is a program, which a board must send back


class Executor:
    """The machine on which the compiler runs."""

    address = ""  # of another machine

    @property
    def host(self) -> Board:
        return host_board()

    def find(self, *names: str) -> str:
        """Return the first of these tools that is installed, or raise MissingToolError."""
        return tools.find(*names)

    def ask(self, command: Sequence[str]) -> str:
        """Run a tool and return what it prints, or raise ToolError."""
        return tools.run(command)

    def locate(self, output: Path) -> str:
        """Return the name by which a tool finds this output of a step."""
        return str(output)

    def locate_sent(self, file: Path) -> str:
        """Return the name by which a tool finds a file of this machine that a step was sent."""
        return str(file)

    def scratch(self) -> AbstractContextManager[str]:
        """Give a directory in which a tool may write."""
        return tempfile.TemporaryDirectory()

    def run(
        self, directory: Path, steps: Iterable[Step], on_step: OnStep | None = None
    ) -> dict[str, str]:
        """Bring all that can be built up to date. Return each failed step's error, by output."""
        unique = {step.output: step for step in steps}
        known = records.Records(directory, unique)
        if not (todo := known.outdated()):
            return {}
        for step in todo:
            records.forget(directory, step.output)
            for ending in ("log", "error"):
                (directory / f"{step.output}.{ending}").unlink(missing_ok=True)
        started = _file_time(directory)
        try:
            status, printed = _run_ninja(directory, todo, on_step)
        finally:  # what was built before Ctrl-C is kept
            made = {s.output: s for s in todo if (directory / f"{s.output}.log").exists()}
            known.write(made.values(), started)
        if status == 0:
            return {}
        logs = ((step, directory / f"{step.output}.error") for step in todo)
        errors = {step.output: step_error(step, _read(log)) for step, log in logs if log.exists()}
        if cause := _lack_of_room(directory, [unique[output] for output in errors]):
            message = "\n".join([cause, *list(errors.values())[:1]])
            raise MupqError(message, f"make room and run the command again. {_ANOTHER_PLACE}")
        # The failed steps explain ninja's status only if all the rest has been built.
        rest_is_built = all(step.output in made for step in unaffected(todo, errors))
        if not (errors and status == _STEP_FAILED and rest_is_built):
            cause = tools.describe_exit("ninja", status, printed)
            raise MupqError(f"the build in {directory} stopped:\n{cause}")
        return errors

    def reads(self, directory: Path, step: Step) -> Reads:
        """Return what a step that `run` has brought up to date read."""
        return records.reads(directory, step.output)

    def contents(self, outputs: Sequence[Path]) -> list[bytes]:
        """Return what these outputs of steps hold."""
        return [output.read_bytes() for output in outputs]

    def read(self, file: str) -> bytes:
        """Return what a tool wrote into `scratch`."""
        return Path(file).read_bytes()


LOCAL = Executor()


def draft(output: str) -> str:
    return f"{output}.new"


def directory_name(label: str, identity: object) -> str:
    """Make a readable name that is safe in a build file, and differs when the identity does."""
    digest = hashlib.sha256(repr(identity).encode()).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9+._-]', '_', label)}-{digest}"


def fingerprint(files: Iterable[Path], start: str = "") -> str:
    """Digest the names and contents of the files."""
    digest = hashlib.sha256(start.encode())
    for file in files:
        digest.update(bytes(file) + b"\0")
        digest.update(file.read_bytes() if file.is_file() else b"")
    return digest.hexdigest()[:16]


def unaffected(steps: Iterable[Step], failed: Collection[str]) -> list[Step]:
    """Return the steps that neither failed nor depend on one that did."""
    rest = [step for step in steps if step.output not in failed]
    blocked = {step.output for step in rest if any(each in failed for each in step.inputs)}
    return unaffected(rest, blocked) if blocked else rest


def step_error(step: Step, log: str, local: bool = True) -> str:
    """Say why a step failed, from its log, to which the exit status was appended."""
    if ending := re.fullmatch(r"(.*)\[status (\d+)\]\s*", log, re.DOTALL):
        return tools.describe_exit(step.command[0], int(ending[2]), ending[1], local)
    return log or f"{step.command[0]} failed without a message"


def warnings(directory: Path, step: Step) -> str:
    """Return what a step printed when it last succeeded."""
    log = directory / f"{step.output}.log"
    return _read(log) if log.exists() else ""


@contextmanager
def locked(directory: Path) -> Iterator[None]:
    """Wait until no other command is building in the directory, and hold it."""
    with writing_to(directory), _open_lock(directory) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print(f"Waiting for another build in {directory}", file=sys.stderr)
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _open_lock(directory: Path) -> TextIO:
    try:
        directory.mkdir(parents=True, exist_ok=True)
        return (directory / "lock").open("w")
    except PermissionError as error:
        root, remedy = paths.build_root(), _ANOTHER_PLACE
        if root.is_dir():
            command = f'sudo chown -R "$USER" {shlex.quote(str(root))}'
            remedy = f"if a command under sudo left it so, run: {command}\n{remedy}"
        raise MupqError(f"{error.filename}: {error.strerror}", remedy) from error


def _lack_of_room(directory: Path, failed: Sequence[Step]) -> str:
    """Say so if the disk or the quota is to blame, which is no scheme's fault."""
    free = 0
    try:
        with tempfile.TemporaryFile(dir=directory, buffering=0) as trial:
            while free < _AMPLE_MIB:  # the write that fills the disk is cut short; the next fails
                trial.write(bytes(1 << 20))
                free += 1
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        if is_full and not (
            failed and free > 1 and all(_fails_anyway(directory, s) for s in failed)
        ):
            return f"cannot build in {directory}: {error.strerror} (under {_AMPLE_MIB} MiB is free)"
    return ""


def _fails_anyway(directory: Path, step: Step) -> bool:
    """Tell whether a step of the compiler also fails when it has nothing to write."""
    if not (step.source or step.links):
        return False
    command = [os.devnull if a in (draft(step.output), step.depfile) else a for a in step.command]
    try:
        tools.run([*command, "-pipe"], cwd=directory)
    except tools.ToolError:
        return True
    return False


def _statement(step: Step) -> str:
    argv = shlex.join(step.command)
    if "\n" in argv:
        raise MupqError(f"a path or flag holds a line break: {argv!r}")
    escaped = argv.replace("$", "$$")
    return f"build {step.output}: step {' '.join(step.inputs)}\n  argv = {escaped}\n"


def _file_time(directory: Path) -> int:
    """Return the present by the clock that stamps files, which may be a file server's."""
    with tempfile.TemporaryFile(dir=directory) as file:
        return os.fstat(file.fileno()).st_ctime_ns


def _run_ninja(directory: Path, steps: Iterable[Step], on_step: OnStep | None) -> tuple[int, str]:
    """Run the steps, and return ninja's exit status and what it printed."""
    manifest = "\n".join([_RULE, *map(_statement, steps)])
    (directory / "build.ninja").write_bytes(os.fsencode(manifest))
    for memory in (".ninja_log", ".ninja_deps"):  # without these, ninja takes no step for done
        (directory / memory).unlink(missing_ok=True)
    ninja = shutil.which("ninja", path=sysconfig.get_path("scripts")) or tools.find(
        "ninja", remedy=f"run: {sys.executable} -m pip install ninja"
    )
    _raise_stack_limit()
    printed = []
    with subprocess.Popen(
        [ninja, "-k", "0"],
        cwd=directory,
        # With the compilers' temporary files here too, only one disk can be full.
        env=os.environ | {"NINJA_STATUS": f"{_STATUS}%f %t ", "MAKEFLAGS": "", "TMPDIR": "."},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                if not line.startswith(_STATUS):
                    printed.append(line)
                elif on_step:
                    done, total = line.split()[1:3]
                    on_step(int(done), int(total))
        except BaseException:
            process.terminate()
            process.wait()
            raise
    return process.returncode, "".join(printed)


def _raise_stack_limit() -> None:
    """Raise a small soft limit as far as the hard one allows. ninja needs over 512 KiB."""
    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    usual = tools.DEFAULT_STACK_BYTES
    wanted = usual if hard == resource.RLIM_INFINITY else min(hard, usual)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):  # macOS may refuse
            resource.setrlimit(resource.RLIMIT_STACK, (wanted, hard))


def _read(path: Path) -> str:
    return path.read_text(errors="replace").strip()


def errors_of(steps: Iterable[Step], errors: Mapping[str, str]) -> str:
    """Return what these steps printed as they failed, each text once."""
    return "\n".join(dict.fromkeys(errors[step.output] for step in steps if step.output in errors))
