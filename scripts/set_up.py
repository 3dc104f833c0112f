"""Install what a target of the Makefile needs: system tools, and .venv with its packages.

This is the first thing to run on a fresh machine, so it needs only the standard library. It is
silent and quick when there is nothing to do.
"""

from __future__ import annotations

import argparse
import fcntl
import hashlib
import subprocess
import sys

from mupq._bootstrap import CHECKOUT, VENV, VENV_PYTHON, require_recent_python, venv_exists

require_recent_python()  # first, since an outdated Python cannot import the rest

from scripts import system_packages  # noqa: E402
from scripts.system_packages import say  # noqa: E402

# What pip installs for each purpose.
_REQUIREMENTS = {"bench": ".", "test": ".[test]", "lint": ".[lint]"}
# These need the same as a purpose, and Valgrind for arm64 besides.
_WITH_MORE = {"setup": "bench", "test-system": "test"}
_PYPROJECT = CHECKOUT / "pyproject.toml"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("purpose", choices=(*_REQUIREMENTS, *_WITH_MORE))
    parser.add_argument("command", nargs=argparse.REMAINDER, help="the words that bench will get")
    arguments = parser.parse_args()
    target = arguments.purpose
    purpose = _WITH_MORE.get(target, target)

    with _PYPROJECT.open("rb") as lock:
        # Two makes at once take turns.
        fcntl.flock(lock, fcntl.LOCK_EX)
        needs_venv = not (venv_exists() and (VENV / "bin" / "pip").exists())
        packages = system_packages.missing_tools(for_tests=purpose == "test")
        if purpose != "bench" or system_packages.names_an_avr(arguments.command):
            packages += system_packages.missing_for_avr()
        if needs_venv:
            packages += system_packages.missing_for_venv()
        if not system_packages.install(packages):
            say("going on with what this machine has")
        if purpose == "test" and not system_packages.install(system_packages.missing_for_clang()):
            say("the tests that need clang's sanitizers or fuzzer may be skipped")
        if target == "test-system" and not system_packages.install_for_documents():
            say("the tests that need TeX or a browser may be skipped")
        if target in _WITH_MORE and not system_packages.unpack_arm64_valgrind():
            say("test --ct will only trace NEON code; pqv8 doctor says more")
        if needs_venv:
            _create_venv()
        _install_python_packages(purpose)


def _create_venv() -> None:
    say(f"creating {VENV}")
    _run([sys.executable, "-m", "venv", "--clear", str(VENV)], f"could not create {VENV}")


def _install_python_packages(purpose: str) -> None:
    # The installation points at this checkout, so moving that makes it stale too.
    state = hashlib.sha256(_PYPROJECT.read_bytes() + bytes(CHECKOUT)).hexdigest()
    stamp = VENV / f"pqv8-{purpose}.stamp"
    if stamp.exists() and stamp.read_text() == state:
        return
    requirement = _REQUIREMENTS[purpose]
    say(f"installing the Python packages into {VENV}: pip install -e {requirement}")
    pip = [str(VENV_PYTHON), "-m", "pip", "--disable-pip-version-check", "--quiet"]
    _run([*pip, "install", "--editable", requirement], "pip could not install the packages")
    stamp.write_text(state)


def _run(command: list[str], failure: str) -> None:
    if subprocess.run(command, cwd=CHECKOUT, stdout=sys.stderr, check=False).returncode != 0:
        say(f"{failure}; the cause is above. Mend it and run the same command again.")
        sys.exit(1)


if __name__ == "__main__":
    main()
