"""Guards against figures that are right in themselves, but stand under the wrong name."""

import hashlib
from collections.abc import Iterable

from mupq.build import Built
from mupq.store import Result


def fingerprint(built: Built) -> list[bytes]:
    """Commands share their build directory, so an edit and a build elsewhere replace a program."""
    return [
        hashlib.sha256(program.read_bytes()).digest() if program.exists() else b""
        for program in built.programs.values()
    ]


def disagreements(result: Result, earlier: Iterable[Result]) -> list[str]:
    """Round trips pass an implementation that leaves work out, if it does so on both sides."""
    answers = {each.first_answer for each in (result, *earlier) if each.scheme == result.scheme}
    if len(answers - {""}) < 2:
        return []
    return [
        f"The implementations of {result.scheme} give different bytes, so a speed-up between them "
        f"may compare different work. See which with: pqv8 test {result.scheme}"
    ]
