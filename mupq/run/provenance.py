"""What a run records about its origin."""

import subprocess
from datetime import datetime, timezone

from mupq import __version__, paths


def now() -> str:
    return datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


def revision() -> str:
    """The version, and in a git checkout the commit, marked if any file differs from it."""
    # Without this test, git would describe whatever repository happens to lie further up.
    if not (paths.data_root() / ".git").exists():
        return __version__
    try:
        commit = _git("rev-parse", "--short=12", "HEAD")
        # New tables in results/ do not make the measured code another.
        changes = _git("status", "--porcelain", "--", ":!results")
    except (OSError, subprocess.CalledProcessError):
        return __version__
    return f"{__version__}+{commit}{'.dirty' if changes else ''}"


def _git(*words: str) -> str:
    command = ["git", "--no-optional-locks", "-C", str(paths.data_root()), *words]
    return subprocess.check_output(command, stderr=subprocess.DEVNULL, errors="replace").strip()
