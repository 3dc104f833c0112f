"""Reads and writes run files."""

import dataclasses
import json
import os
import re
import secrets
from pathlib import Path

from mupq.errors import MupqError
from mupq.store.decode import ShapeError, decode
from mupq.store.model import Run

FORMAT = "pqv8-run"
FORMAT_VERSION = 1
MOST_BYTES = 256 << 20


class RunFileError(MupqError):
    """A run file cannot be read or written. The message names the file and the cause."""


def new_path(directory: Path, run: Run) -> Path:
    """Names sort by time, and two runs that start together get different ones."""
    time = re.sub(r"[^0-9TZ]", "", run.started)
    board = re.sub(r"[^A-Za-z0-9+._-]", "_", run.machine.board)
    return directory / f"{time}-{board}-{secrets.token_hex(3)}.json"


def save(run: Run, path: Path) -> None:
    """Whatever happens meanwhile, the file holds either its old content or the new, in full."""
    document = {"format": FORMAT, "format_version": FORMAT_VERSION, **dataclasses.asdict(run)}
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w", encoding="utf-8") as file:
                file.write(json.dumps(document) + "\n")
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RunFileError(f"cannot store the run in {path.parent}: {error.strerror}") from error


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
        run = decode(Run, document)
        _check_samples(run)
    except ShapeError as error:
        raise RunFileError(f"{path}: {error}") from error
    return run


def _read_json(path: Path) -> object:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise RunFileError(f"{path}: {error.strerror}") from error
    if len(content) > MOST_BYTES:
        raise RunFileError(f"{path}: larger than the limit of {MOST_BYTES >> 20} MiB")
    try:
        return json.loads(content)
    except ValueError as error:
        raise RunFileError(f"{path}: cut short, or not JSON ({error})") from error
    except RecursionError as error:
        raise RunFileError(f"{path}: nested too deeply to be a run") from error


def _check_samples(run: Run) -> None:
    if run.machine.emulated and run.counter.unit == "cycles":
        raise ShapeError("counter.unit cannot be cycles on an emulated machine")
    for index, result in enumerate(run.results):
        for operation, samples in result.speed.items():
            if not samples:
                raise ShapeError(f"results[{index}].speed.{operation} has no samples")
        for operation, share in result.hashing.items():
            if share.symmetric > share.total:
                raise ShapeError(f"results[{index}].hashing.{operation} exceeds its total")
