"""Which commit this pqv8 is: git tells in a checkout, and a package has it in a file.

The build of a package imports this to write that file, so it needs only the standard library.
"""

import os
from pathlib import Path

from mupq import __version__, paths, tools

COMMIT_FILE = "COMMIT"  # beside common/, in a wheel and in an sdist
DIRTY = ".dirty"


def current() -> str:
    """Return the version, with `+` and the commit if that is known."""
    return "+".join(filter(None, (__version__, commit_of(paths.data_root()))))


def commit_of(root: Path) -> str:
    """Return the commit of pqv8's sources at `root`, marked if any file differs from it."""
    if (root / COMMIT_FILE).is_file():
        return (root / COMMIT_FILE).read_text(encoding="utf-8").strip()
    # Without this test, git would describe whatever repository happens to lie further up.
    if not (root / ".git").exists():
        return ""
    try:
        commit = ask_git(root, "rev-parse", "--short=12", "HEAD")
        # New tables in results/ do not make the measured code another.
        changes = ask_git(root, "status", "--porcelain", "--", ":!results")
    except tools.ToolError:
        return ""
    return commit + DIRTY * bool(changes)


def ask_git(checkout: Path, *arguments: str) -> str:
    """Run a query of git in a checkout, and return what it prints, or raise ToolError."""
    # Inside a git hook, some of these would point at another repository.
    env = {name: value for name, value in os.environ.items() if not _names_a_repository(name)}
    return tools.run(["git", "--no-optional-locks", "-C", str(checkout), *arguments], env=env)


def _names_a_repository(variable: str) -> bool:
    return variable.startswith("GIT_") and not variable.startswith("GIT_CONFIG")
