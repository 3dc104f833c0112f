"""Starts the command line in a Python that has its dependencies.

This runs before any set-up, so it uses the standard library alone, in syntax old enough for an
outdated Python to get as far as the message about its version.
"""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec
from pathlib import Path

OLDEST_PYTHON = (3, 10)
# Each dependency in pyproject.toml, with the module that it provides.
DEPENDENCIES = {
    "matplotlib": "matplotlib",
    "ninja": "ninja",
    "pyserial": "serial",
    "PyYAML": "yaml",
    "rich": "rich",
}
# Only shell completion needs this one, so an environment that lacks it still runs the rest.
COMPLETION_DEPENDENCY = "argcomplete"

CHECKOUT = Path(__file__).resolve().parent.parent
VENV = CHECKOUT / ".venv"
VENV_PYTHON = VENV / "bin" / "python"


def run(*verb: str) -> int:
    """Run the command line on the program's arguments, after the verb if one is given."""
    require_recent_python()
    missing = [name for name, module in DEPENDENCIES.items() if find_spec(module) is None]
    if _should_enter_venv(has_dependencies=not missing):
        os.execv(VENV_PYTHON, [str(VENV_PYTHON), *sys.orig_argv[1:]])
    if missing:
        sys.exit(f"pqv8 is not set up: this Python lacks {', '.join(missing)}.\n{remedy(missing)}")

    from mupq import cli

    return cli.main([*verb, *sys.argv[1:]])


def require_recent_python() -> None:
    if sys.version_info[:2] < OLDEST_PYTHON:
        oldest = ".".join(map(str, OLDEST_PYTHON))
        sys.exit(f"pqv8 needs Python {oldest} or later, and this is {sys.version.split()[0]}.")


def venv_exists() -> bool:
    # Without pyvenv.cfg that Python would not know that it is in the environment.
    return VENV_PYTHON.exists() and (VENV / "pyvenv.cfg").exists()


def _should_enter_venv(*, has_dependencies: bool) -> bool:
    if not venv_exists() or Path(sys.prefix).resolve() == VENV.resolve():
        return False
    # An environment that the user chose is kept if it will do. The system's packages may be old.
    return not (has_dependencies and sys.prefix != sys.base_prefix)


def remedy(missing: list[str]) -> str:
    if (CHECKOUT / "Makefile").exists():
        return f"Run `make setup` in {CHECKOUT}, or `make bench` to set up and measure in one go."
    return f"Run: {sys.executable} -m pip install {' '.join(missing)}"
