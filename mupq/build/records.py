"""Decides which steps are out of date, by contents alone: a timestamp proves nothing.

A step that succeeded leaves OUTPUT.record, which lists what it read, under a seal. The seal is a
digest of its command, those files, its inputs' seals and its output. The step is up to date as long
as the same seal comes out again, so damage to the output or to the record only makes it run anew.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from mupq.build import includes
from mupq.build.includes import Reads
from mupq.discover.scanner import Scanner

if TYPE_CHECKING:
    from mupq.build.executor import Step

_MAX_DEPTH = 4  # of the directories in an #include, when looking for namesakes


@dataclass(frozen=True)
class _Record:
    files: list[str]
    names: list[str]  # as in scanner.Found
    digest: str  # as in Reads
    whole: bool
    seal: str = ""


class Records:
    """The records of one build. Each source is read once, so make a new one for each build."""

    def __init__(self, directory: Path, steps: Mapping[str, "Step"]) -> None:
        self._directory, self._steps = directory, steps
        self._seals: dict[str, str] = {}  # by output; empty if its step must run
        self._source_digest, self._listing = cache(file_digest), cache(_listing)
        self._changed_at, self._scanner = cache(_changed_at), Scanner()
        variables = (os.environ.get(name, "") for name in includes.SEARCH_VARIABLES)
        self._search = [place for value in variables for place in value.split(os.pathsep) if place]

    def outdated(self) -> list["Step"]:
        return [step for output, step in self._steps.items() if not self._stored_seal(output)]

    def write(self, made: Iterable["Step"], started_ns: int) -> None:
        """Record the steps that have just succeeded, in a build that began at that file time."""
        self._listing.cache_clear()
        waiting = {step.output: step for step in made}

        def write(step: "Step") -> None:
            for name in step.inputs:
                if name in waiting:
                    write(waiting.pop(name))
            record = self._observe(step, started_ns)
            self._seals[step.output] = self._seal(step, record)
            text = json.dumps(vars(replace(record, seal=self._seals[step.output])))
            with suppress(OSError):  # without its record, the step runs again
                _path(self._directory, step.output).write_text(text, encoding="ascii")

        while waiting:
            write(waiting.popitem()[1])

    def _stored_seal(self, output: str) -> str:
        """Return the seal of an output that is up to date, and otherwise nothing."""
        if output not in self._seals:
            step, seal, file = self._steps.get(output), "", self._directory / output
            if not step:
                seal = file_digest(file)
            # As it stops, ninja may remove the output of a step that has succeeded and is recorded.
            elif file.exists() and all(map(self._stored_seal, step.inputs)):
                record = _load(self._directory, output)
                if record and record.whole and record.seal == self._seal(step, record):
                    seal = record.seal
            self._seals[output] = seal
        return self._seals[output]

    def _observe(self, step: "Step", started_ns: int) -> _Record:
        directory, listed, whole = self._directory, [str(step.source)] if step.source else [], True
        try:
            listed += includes.listed_in(directory / step.depfile) if step.depfile else []
        except OSError:
            whole = False
        found = self._scanner.after_compiling(map(self._absolute, listed), self._places(step))
        files = list(dict.fromkeys([*found.files, *_named_in_flags(step.command)]))
        # The compiler may have read a file before it was edited or removed.
        whole &= found.whole and all(0 < self._changed_at(file) <= started_ns for file in files)
        theirs = [self._source_digest(f) for f in files if not f.startswith(f"{directory}/")]
        return _Record(files, list(found.names), text_digest(*theirs), whole)

    def _seal(self, step: "Step", record: _Record) -> str:
        output = f"{self._directory}/{step.output}"
        return text_digest(
            *(*step.command, step.fingerprint, *self._search),
            *map(self._stored_seal, step.inputs),
            *(*record.files, *record.names, record.digest, str(record.whole)),
            *map(self._source_digest, record.files),
            *(self._namesakes(step, record) if step.source else ()),
            *(file_digest(output), str(os.access(output, os.X_OK))),
        )

    def _namesakes(self, step: "Step", record: _Record) -> list[str]:
        """List the files in the search path that are named like one that was read or looked for.

        A new one may be found first, in place of a file that has not changed at all.
        """
        paths = [*record.files, *record.names]
        names = set("/".join(paths).split("/"))
        places = {*self._places(step), *(file.rpartition("/")[0] for file in record.files)}
        if ".." in names:
            ups = max(path.split("/").count("..") for path in paths)
            places |= {place + "/.." * up for place in places for up in range(1, ups + 1)}
        found: list[str] = []
        for _ in range(_MAX_DEPTH):
            below: list[str] = []
            for place in places:
                files, directories = self._listing(place)
                found += (f"{place}/{name}" for name in files & names)
                below += (f"{place}/{name}" for name in directories & names)
            places = set(below)
        return sorted(set(found))

    def _places(self, step: "Step") -> list[str]:
        places = [*includes.search_path(step.command), *self._search]
        return list(map(self._absolute, places))

    def _absolute(self, path: str) -> str:
        return path if path.startswith("/") else f"{self._directory}/{path}"


def reads(directory: Path, output: str) -> Reads:
    """Return what the step read when it last succeeded."""
    record = _load(directory, output)
    return Reads(tuple(record.files), record.digest, record.whole) if record else Reads(whole=False)


def forget(directory: Path, output: str) -> None:
    _path(directory, output).unlink(missing_ok=True)


def text_digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()[:32]


def file_digest(file: str | Path) -> str:
    """Digest a file's contents. What cannot be read has an empty digest."""
    try:
        return hashlib.sha256(Path(file).read_bytes()).hexdigest()[:32]
    except (OSError, ValueError):
        return ""


def _path(directory: Path, output: str) -> Path:
    return directory / f"{output}.record"


def _load(directory: Path, output: str) -> _Record | None:
    try:
        record = _Record(**json.loads(_path(directory, output).read_bytes()))
        "".join([*record.files, *record.names, record.digest])  # raises unless all are text
    except (OSError, ValueError, TypeError):
        return None
    return record


def _named_in_flags(command: Iterable[str]) -> list[str]:
    """Find the files that a command names, as in @FILE, -fprofile-use=FILE or a library's path."""
    _, *arguments = command
    words = (each.removeprefix("@") for each in arguments if not each.startswith("-I"))
    paths = (word if word.startswith("/") else word.rpartition("=")[2] for word in words)
    return list(filter(os.path.isfile, (path for path in paths if path.startswith("/"))))


def _changed_at(file: str) -> int:
    """Return when the file last changed, which no program can set back; 0 if it is not there."""
    try:
        return Path(file).stat().st_ctime_ns
    except OSError:
        return 0


def _listing(directory: str) -> tuple[set[str], set[str]]:
    """Return the names of a directory's files, and of its directories."""
    try:
        with os.scandir(directory) as entries:
            is_directory = {entry.name: entry.is_dir() for entry in entries}
    except (OSError, ValueError):
        return set(), set()
    directories = {name for name in is_directory if is_directory[name]}
    return is_directory.keys() - directories, directories
