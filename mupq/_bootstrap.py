"""Starts the command line in a Python that has its dependencies.

This runs before any set-up, so it uses the standard library alone, in syntax old enough for an
outdated Python to get as far as looking for a recent one.
"""

from __future__ import annotations

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

MIN_PYTHON = (3, 10)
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
        _hand_over(VENV_PYTHON)
    if missing:
        sys.exit(f"pqv8 is not set up: this Python lacks {', '.join(missing)}.\n{remedy(missing)}")

    from mupq import cli

    return cli.main([*verb, *sys.argv[1:]])


def require_recent_python() -> None:
    """In an outdated Python, start the program again in a recent one, or exit with a remedy."""
    if sys.version_info[:2] >= MIN_PYTHON:
        return
    # A recent Python would hand over to an outdated .venv again, without end.
    if not _in_venv():
        for python in filter(_is_recent, _other_pythons()):
            _hand_over(python)
    oldest = ".".join(map(str, MIN_PYTHON))
    remove = f"remove {VENV} and " if _in_venv() else ""
    sys.exit(
        f"pqv8 needs Python {oldest} or later, and this is {sys.version.split()[0]}.\n"
        "Install one (macOS: brew install python; Amazon Linux: sudo dnf install python3.12).\n"
        f"Then {remove}run the command again. If that Python is not on the PATH, first run: "
        "make setup PYTHON=/path/to/python3"
    )


def _other_pythons() -> list[Path]:
    """List the Pythons to try: that of .venv, then those on the PATH, the newest first."""
    directories = [Path(each) for each in os.get_exec_path() if each]
    numbered = [file for each in directories for file in each.glob("python3.[1-9][0-9]")]
    numbered.sort(key=lambda file: file.name, reverse=True)
    plain = [each / "python3" for each in directories]
    return [*([VENV_PYTHON] if venv_exists() else []), *numbered, *plain]


def _is_recent(python: Path) -> bool:
    """Run it to see its version, since the name may be that of a version manager's stub."""
    command = [str(python), "-c", f"import sys; sys.exit(sys.version_info < {MIN_PYTHON})"]
    try:
        return subprocess.run(command, input=b"", capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def _hand_over(python: Path) -> None:
    """Replace this process with the same program in that Python."""
    if hasattr(sys, "orig_argv"):  # from Python 3.10 on
        argv = sys.orig_argv[1:]
    else:
        module = sys.modules["__main__"].__spec__
        argv = ["-m", module.name, *sys.argv[1:]] if module else sys.argv
    os.execv(python, [str(python), *argv])


def _in_venv() -> bool:
    return Path(sys.prefix).resolve() == VENV.resolve()


def venv_exists() -> bool:
    # Without pyvenv.cfg that Python would not know that it is in the environment.
    return VENV_PYTHON.exists() and (VENV / "pyvenv.cfg").exists()


def _should_enter_venv(*, has_dependencies: bool) -> bool:
    if not venv_exists() or _in_venv():
        return False
    # An environment that the user chose is kept if it will do. The system's packages may be old.
    return not (has_dependencies and sys.prefix != sys.base_prefix)


def remedy(missing: list[str]) -> str:
    if (CHECKOUT / "Makefile").exists():
        return f"Run `make setup` in {CHECKOUT}, or `make bench` to set up and measure in one go."
    return f"Run: {sys.executable} -m pip install {' '.join(missing)}"
