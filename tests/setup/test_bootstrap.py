"""The root scripts and `python3 -m mupq`, with nothing activated."""

import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from mupq import __version__, _bootstrap, paths
from tests.hosts import tools

ENTRIES = {
    "benchmarks.py": "bench",
    "test.py": "test",
    "testvectors.py": "testvectors",
    "convert_benchmarks.py": "report",
    "build_everything.py": "build",
    "-m mupq list": "list",
}


def make_environment(directory, *, with_dependencies):
    venv.create(directory, symlinks=True)
    if with_dependencies:
        [site_packages] = directory.glob("lib/*/site-packages")
        (site_packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return directory / "bin" / "python"


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    return make_environment(tmp_path_factory.mktemp("bare"), with_dependencies=False)


def run(python, *arguments, cwd):
    return subprocess.run([python, *arguments], cwd=cwd, capture_output=True, text=True, timeout=60)


def assert_names_the_set_up(result):
    assert result.returncode == 1
    assert "make setup" in result.stderr
    assert "Traceback" not in result.stderr


def test_before_set_up_every_entry_names_the_command(checkout, bare_python):
    for entry in ENTRIES:
        assert_names_the_set_up(run(bare_python, *entry.split(), cwd=checkout))


def test_after_set_up_every_entry_reaches_its_verb(checkout, bare_python):
    make_environment(checkout / ".venv", with_dependencies=True)
    for entry, verb in ENTRIES.items():
        result = run(bare_python, *entry.split(), "--help", cwd=checkout)
        assert result.stdout.startswith(f"usage: pqv8 {verb} "), result.stderr


def test_a_script_works_from_another_directory_and_keeps_its_status(checkout, bare_python):
    make_environment(checkout / ".venv", with_dependencies=True)
    result = run(bare_python, checkout / "build_everything.py", "no such", cwd=checkout.parent)
    assert result.returncode == 2
    assert "no such" in result.stderr


def test_an_unfinished_venv_names_the_command(checkout, bare_python):
    make_environment(checkout / ".venv", with_dependencies=False)
    assert_names_the_set_up(run(bare_python, "benchmarks.py", cwd=checkout))
    (checkout / ".venv" / "pyvenv.cfg").unlink()
    assert_names_the_set_up(run(bare_python, "benchmarks.py", cwd=checkout))


def test_the_users_own_environment_is_kept(checkout, tmp_path):
    make_environment(checkout / ".venv", with_dependencies=False)
    python = make_environment(tmp_path / "own", with_dependencies=True)
    assert run(python, "-m", "mupq", "--version", cwd=checkout).stdout == f"pqv8 {__version__}\n"


def outdate(python):
    """Makes the Python of an environment look like 3.9."""
    [site_packages] = python.parent.parent.glob("lib/*/site-packages")
    (site_packages / "old.pth").write_text(
        "import sys; sys.version_info = (3, 9, 6); vars(sys).pop('orig_argv', None)\n"
    )
    return python


@pytest.fixture(params=["imitated", pytest.param("real", marks=pytest.mark.system)])
def old_python(request, tmp_path, monkeypatch):
    """Afterwards the PATH has only tmp_path/bin."""
    if request.param == "real":
        python = tools.from_conda_forge("python", "3.9")
    else:
        python = outdate(make_environment(tmp_path / "old", with_dependencies=False))
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return python


def test_an_old_python_finds_a_recent_one_or_gives_a_remedy(checkout, old_python, tmp_path):
    set_up = ("-m", "scripts.set_up", "--help")
    stub = tmp_path / "bin" / "python3.14"
    stub.write_text("#!/bin/sh\nexit 127\n")
    stub.chmod(0o755)
    for argv in (set_up, ["benchmarks.py"]):
        result = run(old_python, *argv, cwd=checkout)
        assert_names_the_set_up(result)
        assert "needs Python 3.10" in result.stderr and "PYTHON=" in result.stderr

    (tmp_path / "bin" / "python3.12").symlink_to(sys.executable)
    assert run(old_python, *set_up, cwd=checkout).stdout.startswith("usage: ")

    (tmp_path / "bin" / "python3.12").unlink()
    make_environment(checkout / ".venv", with_dependencies=True)
    for entry in ("benchmarks.py", "-m mupq list"):
        result = run(old_python, *entry.split(), "--help", cwd=checkout)
        assert result.stdout.startswith(f"usage: pqv8 {ENTRIES[entry]} "), result.stderr


def test_an_outdated_venv_is_named_and_starts_no_loop(checkout, bare_python, monkeypatch):
    outdate(make_environment(checkout / ".venv", with_dependencies=True))
    monkeypatch.setenv("PATH", str(bare_python.parent))
    result = run(bare_python, "benchmarks.py", cwd=checkout)
    assert result.returncode == 1 and f"remove {checkout / '.venv'}" in result.stderr


def test_the_bootstrap_knows_every_dependency():
    project = Path(paths.data_root(), "pyproject.toml").read_text()
    [listed] = re.findall(r"^dependencies = \[(.*?)^\]", project, re.MULTILINE | re.DOTALL)
    known = {*_bootstrap.DEPENDENCIES, _bootstrap.COMPLETION_DEPENDENCY}
    assert set(re.findall(r'"([\w-]+)', listed)) == known
