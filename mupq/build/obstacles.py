"""Says why an implementation cannot be built for a board."""

import shutil

from mupq.boards import Board
from mupq.discover import Implementation, Requirement


def obstacle(implementation: Implementation, board: Board) -> str:
    """Why the implementation does not apply to the board; nothing if it does."""
    unmet = [_unmet(requirement, board) for requirement in implementation.requirements]
    if unmet and all(unmet):
        return f"needs {', or '.join(unmet)}"
    if implementation.apple_assembly and not shutil.which("clang"):
        return "needs clang, since its assembly is in Apple's syntax"
    return ""


def _unmet(requirement: Requirement, board: Board) -> str:
    if requirement.architecture != board.architecture:
        article = "a" if requirement.architecture[0] in "Cpc" else "an"
        return f"{article} {requirement.architecture} CPU"
    systems = requirement.operating_systems
    if systems and board.operating_system.lower() not in map(str.lower, systems):
        return " or ".join(systems)
    missing = sorted(requirement.features - board.features)
    return f"a CPU with {' and '.join(missing)}" if missing else ""
