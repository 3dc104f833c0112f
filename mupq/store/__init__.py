"""The store stage: runs, and the files that hold them."""

from mupq.store.model import (
    CodeSize,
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
    "CodeSize",
    "Counter",
    "Failure",
    "Hashing",
    "Machine",
    "Rejection",
    "Result",
    "Run",
    "Skipped",
    "Toolchain",
    "Unit",
]
