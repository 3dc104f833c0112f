"""What can go wrong in one program, which fails that implementation alone, or with a board."""

from mupq.errors import MupqError


class ProgramError(MupqError):
    """The program crashed, gave a wrong answer, or broke the protocol."""


class HangError(ProgramError):
    """The program stayed silent for too long, and was stopped."""


class MeasurementError(ProgramError):
    """The machine or its counter failed, which says nothing against the implementation."""


class BoardLostError(MupqError):
    """The board does not answer. That is no fault of the program that was running on it."""
