"""The store stage: runs, and the files that hold them."""

from mupq.store.files import FORMAT_VERSION, RunFileError, load, new_path, newest, save
from mupq.store.model import (
    CodeSize,
    CoreState,
    Counter,
    Failure,
    Hashing,
    Machine,
    Rejection,
    Result,
    Run,
    Skipped,
    Toolchain,
    Unit,
)

__all__ = [
    "FORMAT_VERSION",
    "CodeSize",
    "CoreState",
    "Counter",
    "Failure",
    "Hashing",
    "Machine",
    "Rejection",
    "Result",
    "Run",
    "RunFileError",
    "Skipped",
    "Toolchain",
    "Unit",
    "load",
    "new_path",
    "newest",
    "save",
]
