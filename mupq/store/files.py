"""Reads, validates and writes run files."""

import dataclasses
import fcntl
import json
import math
import os
import re
import secrets
import types
import typing
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, Literal, TypeVar

from mupq.errors import MupqError
from mupq.kinds import stored_kind
from mupq.store.model import MODELLED, SIMULATED, Prepared, Result, Run

FORMAT = "pqv8-run"
FORMAT_VERSION = 2  # the newest that can be read
_FROM_VERSION_2 = ("model", "no_estimate")
# Only a file that names the format near its start is read beyond this.
MAX_FOREIGN_BYTES = 256 << 20
MAX_PIPED_BYTES = 1 << 30  # a file has an end, and may be as large as bench has made it
MAX_DEPTH = 64
_START_BYTES = 1024
_MAX_NAME = 150  # of the part of a file's name that describes the run
_OUR_START = re.compile(rb'{"format": "pqv8-run", "format_version": \d+, "started": "([^"]*)"')
_CHUNK_BYTES = 1 << 20
_TOO_DEEP = f"nested too deeply to be a run: more than {MAX_DEPTH} levels"
T = TypeVar("T")
_MAX_INTEGER = 2**64 - 1


class RunFileError(MupqError):
    """A run file cannot be read or written. The message names the file and the cause."""


class ShapeError(Exception):
    """A value is not what its place calls for."""


def new_path(directory: Path, run: Run) -> Path:
    """Return a file name that sorts by time, and says what tells the run from its sweep's others.

    It differs for two runs that start together.
    """
    time = re.sub(r"[^0-9TZ]", "", run.started)
    board = re.sub(r"[^A-Za-z0-9+._-]", "_", run.machine.board)
    values = (value for value in run.combination.split(", ") if value != run.machine.board)
    # Of a compiler's path, the last part says most.
    words = re.findall(r"[A-Za-z0-9+._]+", re.sub(r"\S*/", "", " ".join(values)))
    name = "-".join([board, *words])[:_MAX_NAME]
    return directory / f"{time}-{name}-{secrets.token_hex(3)}.json"


def newest(directory: Path) -> Path:
    """Return the run in the directory that started last."""
    if not (runs := newest_first(directory)):
        raise RunFileError(f"there is no run in {directory}. Make one with: pqv8 bench")
    return runs[0]


def newest_first(directory: Path) -> list[Path]:
    """List a directory's runs by when they started, which unlike a file's time survives a copy.

    A damaged file keeps its place as far as that can be told, so that an older run is not taken
    for the newest without a word. JSON that is no run comes last.
    """

    def age(path: Path) -> tuple[float, float, str]:
        written = path.lstat().st_mtime
        started = _started(path)
        return written if started is None else started, written, path.name

    return sorted(directory.glob("[!.]*.json"), key=age, reverse=True)


@contextmanager
def claimed(path: Path, wait: Callable[[], None]) -> Iterator[None]:
    """Be the only command that has claimed this name. While another has, call `wait` repeatedly."""
    lock = path.with_name(f".{path.name}.lock")
    while True:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(lock, os.O_RDWR | os.O_CREAT, 0o666)
        except OSError as error:
            raise _cannot_store(path, error) from error
        try:
            if _takes(descriptor, lock):
                try:
                    yield
                finally:
                    with suppress(OSError):
                        lock.unlink()
                return
        finally:
            os.close(descriptor)
        wait()


def _takes(descriptor: int, lock: Path) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return os.path.samestat(os.fstat(descriptor), lock.stat())  # its last holder removed it
    except (BlockingIOError, FileNotFoundError):
        return False
    except OSError:  # a file system without locks must still take runs
        return True


def _started(path: Path) -> float | None:
    """Return when a run started, by its `started` or else by its name. Most need no parsing."""
    with suppress(OSError, ValueError, RunFileError):
        with path.open("rb") as file:
            if start := _OUR_START.match(file.read(_START_BYTES)):
                return _seconds(start[1].decode())
        document = _read_json(path)
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            return -math.inf
        return _seconds(str(document.get("started")))
    with suppress(ValueError):
        return datetime.strptime(path.name.partition("-")[0], "%Y%m%dT%H%M%S%z").timestamp()
    return None


def _seconds(started: str) -> float:
    moment = datetime.fromisoformat(started.replace("Z", "+00:00"))
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()


def _cannot_store(path: Path, error: OSError) -> RunFileError:
    return RunFileError(f"cannot store the run in {path.parent}: {error.strerror}")


def _version_for(run: Run) -> int:
    """Return the oldest version that can express the run, so that users' scripts go on reading."""
    return 2 if run.counter.unit in (MODELLED, SIMULATED) else 1


def save(run: Run, path: Path) -> None:
    """Write the run atomically: the file holds its old content or the new, in full."""
    version = _version_for(run)

    def members(record: object) -> dict[str, object]:
        left_out = _FROM_VERSION_2 if version == 1 else ()
        return {name: value for name, value in vars(record).items() if name not in left_out}

    document = {"format": FORMAT, "format_version": version, **vars(run)}
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w", encoding="utf-8") as file:
                file.write(json.dumps(document, default=members) + "\n")
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise _cannot_store(path, error) from error


def load(path: Path) -> Run:
    document = _read_json(path)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise RunFileError(f"{path}: this is JSON, but not a run of pqv8")
    version = document.get("format_version")
    if type(version) is not int or version < 1:
        raise RunFileError(f"{path}: format_version must be a whole number from 1 up")
    if version > FORMAT_VERSION:
        raise RunFileError(
            f"{path}: the run has format version {version}, and this pqv8 reads up to "
            f"{FORMAT_VERSION}. Update pqv8."
        )
    try:
        run = typing.cast(Run, _decode(Run, document, ""))
        _check_run(run, version)
    except ShapeError as error:
        raise RunFileError(f"{path}: {error}") from error
    return dataclasses.replace(run, results=tuple(map(_in_order, run.results)))


def _in_order(result: Result) -> Result:
    """Put operations and sizes in their kind's order. Tables follow it, but tools reorder JSON."""
    kind = stored_kind(result.kind)
    order = (*kind.operations, *kind.prepared.operation_names, *kind.lengths)

    def ordered(figures: Result | Prepared) -> dict[str, Any]:
        return {
            name: {key: value[key] for key in (*order, *value) if key in value}
            for name, value in vars(figures).items()
            if isinstance(value, dict)
        }

    prepared = result.prepared and dataclasses.replace(result.prepared, **ordered(result.prepared))
    return dataclasses.replace(result, prepared=prepared, **ordered(result))


def _read_json(path: Path) -> object:
    try:
        document = json.loads(_content(path), object_pairs_hook=_members)
        _check_depth(document, MAX_DEPTH)
        return document
    except OSError as error:
        raise RunFileError(f"{path}: {error.strerror}") from error
    except ShapeError as error:
        raise RunFileError(f"{path}: {error}") from error
    except (json.JSONDecodeError, UnicodeError) as error:
        raise RunFileError(f"{path}: cut short, or not JSON ({error})") from error
    except ValueError as error:
        raise RunFileError(f"{path}: it holds a number with thousands of digits") from error
    except RecursionError as error:
        raise RunFileError(f"{path}: {_TOO_DEEP}") from error
    except MemoryError as error:
        raise RunFileError(f"{path}: too large for this machine's memory") from error


def _content(path: Path) -> bytearray:
    with path.open("rb") as file:
        content = bytearray(file.read(_START_BYTES))
        size = os.fstat(file.fileno()).st_size  # of a pipe, at most what is waiting in it
        if f'"{FORMAT}"'.encode() in content:
            limit, advice = max(size, MAX_PIPED_BYTES), "from a pipe. Save it as a file first."
        else:
            limit, advice = MAX_FOREIGN_BYTES, "and does not begin as a run"
        while max(size, len(content)) <= limit:
            if not (chunk := file.read(_CHUNK_BYTES)):
                break
            content += chunk
        else:
            raise ShapeError(f"over {limit >> 20} MiB, {advice}")
    if not content:
        raise ShapeError("the file is empty")
    return content


def _check_depth(value: object, levels: int) -> None:
    """Refuse deep nesting at one limit, since that of Python's parser depends on its version."""
    if not isinstance(value, dict | list):
        return
    if not levels:
        raise ShapeError(_TOO_DEEP)
    inside = value.values() if isinstance(value, dict) else value
    if {dict, list} & set(map(type, inside)):  # samples are passed over in bulk
        for each in inside:
            _check_depth(each, levels - 1)


def _members(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Build a JSON object, refusing a repeated key: readers disagree on which one counts."""
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ShapeError(f"the key {_repeated(key for key, _ in pairs)[0]!r} appears twice")
    return members


def _check_run(run: Run, version: int) -> None:
    if version < _version_for(run):
        raise ShapeError(f"counter.unit cannot be {run.counter.unit} in format version {version}")
    if (run.counter.unit == MODELLED) != bool(run.counter.model):
        raise ShapeError(f"counter.model must be given with {MODELLED}, and with no other unit")
    if run.machine.emulated and run.counter.unit == "cycles":
        raise ShapeError("counter.unit cannot be cycles on an emulated machine")
    if twice := _repeated(each.label for each in run.results):
        raise ShapeError(f"results has {twice[0]} twice")
    for index, result in enumerate(run.results):
        _check_result(result, f"results[{index}]")


def _check_result(result: Result, place: str) -> None:
    if not (result.scheme and result.implementation):
        raise ShapeError(f"{place} needs the names of its scheme and implementation")
    _check_samples(result, place)
    for operation, share in result.hashing.items():
        if share.symmetric > share.total:
            raise ShapeError(f"{place}.hashing.{operation} exceeds its total")
    if result.prepared:
        _check_samples(result.prepared, f"{place}.prepared")
        if both := _operations(result) & _operations(result.prepared):
            raise ShapeError(f"{place}.prepared has {min(both)}, which the result itself has")


def _operations(figures: Result | Prepared) -> set[str]:
    return {*figures.speed, *figures.no_estimate, *figures.stack, *figures.heap}


def _check_samples(result: Result | Prepared, place: str) -> None:
    for operation, samples in result.speed.items():
        if not samples:
            raise ShapeError(f"{place}.speed.{operation} has no samples")
    for operation, retired in result.instructions.items():
        expected = retired if operation in result.no_estimate else result.speed.get(operation, ())
        if len(retired) != len(expected):
            raise ShapeError(f"{place}.instructions.{operation} must have one entry a sample")
    if both := result.speed.keys() & result.no_estimate.keys():
        raise ShapeError(f"{place}.speed.{min(both)} has samples, though no_estimate names it")


def _repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def _decode(wanted: Any, value: object, place: str) -> object:
    """Check parsed JSON against the annotation `wanted`, and convert it to that type."""
    if wanted is int:
        if type(value) is not int or not 0 <= value <= _MAX_INTEGER:
            raise ShapeError(f"{place} must be a whole number from 0 to 2^64 - 1")
        return value
    if wanted is bool:
        return _expect(value, bool, place, "true or false")
    if wanted is str:
        return _printable(_expect(value, str, place, "text"))

    origin, parameters = typing.get_origin(wanted), typing.get_args(wanted)
    if origin is Literal:
        if value not in parameters:
            raise ShapeError(f"{place} must be one of {', '.join(parameters)}")
        return value
    if origin is types.UnionType:  # always X | None
        return None if value is None else _decode(parameters[0], value, place)
    if origin is tuple:
        items, item = _expect(value, list, place, "a list"), parameters[0]
        # Samples are nearly all of a file, so they are checked in bulk, and singly only on failure.
        are_integers = item is int and set(map(type, items)) == {int}
        if are_integers and 0 <= min(items) <= max(items) <= _MAX_INTEGER:
            return tuple(items)
        return tuple(_decode(item, each, f"{place}[{i}]") for i, each in enumerate(items))

    members = _expect(value, dict, place, "an object")
    if origin is dict:
        decoded = (_decode(parameters[1], members[key], f"{place}.{key}") for key in members)
        return dict(zip(map(_printable, members), decoded, strict=True))
    return _record(wanted, members, place)


def _printable(text: str) -> str:
    """Escape the lone surrogates that a file name leaves if it is not UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def _record(record: Any, members: dict[str, object], place: str) -> object:
    """Fill a dataclass. Unknown keys are ignored, so a new field needs no new format version."""
    values = {}
    for field in dataclasses.fields(record):
        inner = f"{place}.{field.name}".removeprefix(".")
        if field.name in members:
            values[field.name] = _decode(field.type, members[field.name], inner)
        elif field.default is field.default_factory is dataclasses.MISSING:
            raise ShapeError(f"{inner} is missing")
    return record(**values)


def _expect(value: object, wanted: type[T], place: str, description: str) -> T:
    if not isinstance(value, wanted):
        raise ShapeError(f"{place} must be {description}")
    return value
