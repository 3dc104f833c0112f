"""What can go wrong in one program. It fails that implementation, and no other."""

from mupq.errors import MupqError


class ProgramError(MupqError):
    """The program crashed, gave a wrong answer, or broke the protocol."""


class HangError(ProgramError):
    """The program stayed silent for too long, and was stopped."""
