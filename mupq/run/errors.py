"""What can go wrong in one program, which fails that implementation alone, or with a board."""

from enum import Enum

from mupq.errors import MupqError


class Fault(Enum):
    """What a failure is blamed on. The values are the codes of the harness's `fail` line."""

    SCHEME = "scheme"
    MACHINE = "machine"
    UNSUPPORTED = "unsupported"  # the counter does not exist on this kind of system
    CORE = "core"  # the one asked for with --cpu, so no other counter would help


class ProgramError(MupqError):
    """The program crashed, gave a wrong answer, or broke the protocol."""

    code = Fault.SCHEME


class HangError(ProgramError):
    """The program stayed silent for too long, and was stopped."""


class MeasurementError(ProgramError):
    """The machine or its counter failed, which says nothing against the implementation."""

    def __init__(self, message: str, remedy: str = "", code: Fault = Fault.MACHINE) -> None:
        super().__init__(message, remedy)
        self.code = code


class BoardLostError(MupqError):
    """The board does not answer. That is no fault of the program that was running on it."""
