"""Real installations by pip: .venv in a fresh checkout, and a wheel away from any checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from mupq import __version__

pytestmark = pytest.mark.system

SCHEME = "snova-24-5-16-4-ssk"


def run(*command, cwd, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "PQV8_BUILD_DIR"}
    result = subprocess.run(
        command, cwd=cwd, env=inherited | variables, capture_output=True, text=True, timeout=900
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def files_below(directory):
    return {path for path in directory.rglob("*") if "__pycache__" not in path.parts}


def test_make_sets_up_a_fresh_checkout_once(checkout):
    python = os.path.realpath(sys.executable)  # Outside any virtual environment.
    make = ("make", "setup", f"PYTHON={python}", "PQV8_NO_SUDO=1")

    assert "installing the Python packages" in run(*make, cwd=checkout).stderr
    assert "installing" not in run(*make, cwd=checkout).stderr
    assert SCHEME in run(python, "-m", "mupq", "list", cwd=checkout).stdout


def test_a_wheel_works_without_the_checkout(checkout, tmp_path):
    environment, cache, empty = tmp_path / "environment", tmp_path / "cache", tmp_path / "empty"
    empty.mkdir()
    run(sys.executable, "-m", "venv", environment, cwd=empty)
    pip = environment / "bin" / "pip"
    run(pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, checkout, cwd=empty)
    shutil.rmtree(checkout)
    run(pip, "install", tmp_path / f"pqv8-{__version__}-py3-none-any.whl", cwd=empty)
    installed = files_below(environment)

    def pqv8(*words):
        return run(environment / "bin" / "pqv8", *words, cwd=empty, XDG_CACHE_HOME=str(cache))

    assert SCHEME in pqv8("bench", SCHEME, "-i", "1").stdout
    pqv8("export", SCHEME, "exported", "--impl", "ref")
    assert (empty / "exported" / "api.h").exists()
    assert (empty / "exported" / "LICENSE").exists()
    assert list((empty / "results" / "runs").iterdir())
    assert list((cache / "pqv8").iterdir())
    assert files_below(environment) == installed
