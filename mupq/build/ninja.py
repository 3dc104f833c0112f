"""Runs a list of commands through ninja, and tells which of them failed and why."""

import errno
import fcntl
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from mupq import paths
from mupq.errors import USUAL_STACK_BYTES, MupqError, tool_failure, writing_to

Progress = Callable[[int, int], None]  # steps done, steps in all

# An output appears whole or not at all, since another command may be running the old one.
# Depfiles are read each time: ninja's own database forgets what the current file leaves out.
_RULE = """\
rule step
  command = rm -f $out.new; $words >$out.log 2>&1 && mv -f $out.new $out $
    || { echo "[status $$?]" >>$out.log; mv -f $out.log $out.error; exit 1; } # $fingerprint
  description = $out
"""
_STATUS = "step "
_ONLY_STEPS_FAILED = ("subcommand failed", "subcommands failed", "due to previous errors")
_NO_ROOM = (os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT))
_NEARLY_FULL_BYTES = 16 << 20  # a step that fails gives back what it had written


@dataclass(frozen=True)
class Step:
    """One command. It writes `draft(output)`, which becomes the output if it succeeds."""

    output: str  # relative to the build directory, and safe in a shell
    command: tuple[str, ...]
    inputs: tuple[str, ...] = ()  # outputs of other steps
    fingerprint: str = ""  # of the sources: a change reruns the step, whatever the timestamps say
    depfile: str = ""


def draft(output: str) -> str:
    return f"{output}.new"


@contextmanager
def locked(directory: Path) -> Iterator[None]:
    """Wait until no other command is building in the directory."""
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
        root = paths.build_root()
        remedy = "PQV8_BUILD_DIR names another place for builds."
        if root.is_dir():
            command = f'sudo chown -R "$USER" {shlex.quote(str(root))}'
            remedy = f"If a command under sudo left it so, run: {command}\n{remedy}"
        raise MupqError(f"{error.filename}: {error.strerror}\n{remedy}") from error


def run(directory: Path, steps: Iterable[Step], progress: Progress | None = None) -> dict[str, str]:
    """Bring all that can be built up to date. Return the words of each failed step, by output."""
    unique = {step.output: step for step in steps}
    manifest = "\n".join([_RULE, *map(_statement, unique.values())])
    (directory / "build.ninja").write_bytes(os.fsencode(manifest))
    reports = {output: directory / f"{output}.error" for output in unique}
    for report in reports.values():
        report.unlink(missing_ok=True)

    status, said = _run_ninja(directory, progress)
    failed = {output: _read(report) for output, report in reports.items() if report.exists()}
    if status != 0 and (cause := _lack_of_room(directory, [said, *failed.values()])):
        for depfile in filter(None, (unique[output].depfile for output in failed)):
            (directory / depfile).unlink(missing_ok=True)  # ninja would refuse half of one
        raise MupqError(
            f"cannot build in {directory}: {cause}\n"
            "Make room and run the command again. PQV8_BUILD_DIR names another place for builds."
        )
    errors = {output: failure_of(unique[output], report) for output, report in failed.items()}
    steps_failed = said.count("FAILED: ")
    explained = steps_failed == len(errors) and any(end in said for end in _ONLY_STEPS_FAILED)
    if status != 0 and not explained:
        raise MupqError(f"the build in {directory} stopped:\n{tool_failure('ninja', status, said)}")
    return errors


def failure_of(step: Step, report: str, here: bool = True) -> str:
    """Why a step failed, from its log with the exit status appended."""
    if ending := re.fullmatch(r"(.*)\[status (\d+)\]\s*", report, re.DOTALL):
        return tool_failure(step.command[0], int(ending[2]), ending[1], here)
    return report or f"{step.command[0]} failed without a message"


def messages(directory: Path, output: str) -> str:
    """What a step printed when it last succeeded."""
    log = directory / f"{output}.log"
    return _read(log) if log.exists() else ""


def _lack_of_room(directory: Path, messages: list[str]) -> str:
    """A full disk is no fault of an implementation. It may leave no room for the complaint."""
    if not all(messages) and shutil.disk_usage(directory).free < _NEARLY_FULL_BYTES:
        return _NO_ROOM[0]
    lines = (line for message in messages for line in message.splitlines())
    return next((line for line in lines if any(words in line for words in _NO_ROOM)), "")


def _statement(step: Step) -> str:
    words = shlex.join(step.command)
    if "\n" in words:
        raise MupqError(f"a path or flag holds a line break: {words!r}")
    lines = [f"build {step.output}: step {' '.join(step.inputs)}"]
    lines.append(f"  words = {words.replace('$', '$$')}")
    lines.append(f"  fingerprint = {step.fingerprint}")
    if step.depfile:
        lines.append(f"  depfile = {step.depfile}")
    return "\n".join(lines) + "\n"


def _run_ninja(directory: Path, progress: Progress | None) -> tuple[int, str]:
    ninja = shutil.which("ninja", path=sysconfig.get_path("scripts")) or shutil.which("ninja")
    if not ninja:
        raise MupqError(f"ninja was not found. Run: {sys.executable} -m pip install ninja")
    _raise_stack_limit()
    said = []
    with subprocess.Popen(
        [ninja, "-k", "0"],
        cwd=directory,
        env=os.environ | {"NINJA_STATUS": f"{_STATUS}%f %t ", "MAKEFLAGS": ""},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                if not line.startswith(_STATUS):
                    said.append(line)
                elif progress:
                    done, total = line.split()[1:3]
                    progress(int(done), int(total))
        except BaseException:
            process.terminate()
            process.wait()
            raise
    return process.returncode, "".join(said)


def _raise_stack_limit() -> None:
    """Raise a small soft limit as far as the hard one allows. ninja needs over 512 KiB."""
    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    wanted = USUAL_STACK_BYTES if hard == resource.RLIM_INFINITY else min(hard, USUAL_STACK_BYTES)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):  # macOS may refuse
            resource.setrlimit(resource.RLIMIT_STACK, (wanted, hard))


def _read(path: Path) -> str:
    return path.read_text(errors="replace").strip()
