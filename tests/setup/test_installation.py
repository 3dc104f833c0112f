"""Real installations by pip: .venv in a fresh checkout, and packages away from any checkout."""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import pytest

from mupq import __version__, store
from mupq._bootstrap import MIN_PYTHON
from tests.hosts.tools import from_conda_forge

pytestmark = pytest.mark.system

SCHEME = "snova-24-5-16-4-ssk"
DATA = ("common", "crypto_sign", "crypto_kem", "platforms")


def run(*command, cwd, **variables):
    ours = ("PQV8_BUILD_DIR", "PYTHONPATH")  # which would lead back to this checkout
    inherited = {name: value for name, value in os.environ.items() if name not in ours}
    result = subprocess.run(
        command, cwd=cwd, env=inherited | variables, capture_output=True, text=True, timeout=3000
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def files_below(directory):
    """With the time of their last change."""
    files = (path for path in directory.rglob("*") if "__pycache__" not in path.parts)
    return {path: path.stat().st_mtime_ns for path in files if path.is_file()}


def oldest_python():
    version = ".".join(map(str, MIN_PYTHON))
    found = shutil.which(f"python{version}")
    # pyenv puts every version on the PATH, whether it will start it or not.
    if found and not subprocess.run([found, "-c", "import ensurepip"], check=False).returncode:
        return found
    return from_conda_forge("python", version)


def wheel_of(source, directory):
    pip = (sys.executable, "-m", "pip")
    run(*pip, "wheel", "--no-deps", "--no-cache-dir", "--wheel-dir", directory, source, cwd=None)
    return directory / f"pqv8-{__version__}-py3-none-any.whl"


def as_wheel(checkout):
    return wheel_of(checkout, checkout.with_name("wheel"))


def as_sdist(checkout):
    run(sys.executable, "-m", "build", "--sdist", "--outdir", checkout.parent, cwd=checkout)
    return checkout.with_name(f"pqv8-{__version__}.tar.gz")


def as_git_url(checkout):
    repository = checkout.with_name("repository.git")
    run("git", "clone", "--bare", checkout, repository, cwd=checkout)
    return f"git+{repository.as_uri()}"


def committed(directory, *files):
    """Make the directory a repository, and return its commit as a run records it."""
    run("git", "init", cwd=directory)
    run("git", "add", "--", *files, cwd=directory)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    run("git", *author, "commit", "--no-gpg-sign", "--allow-empty", "-m", "all", cwd=directory)
    return run("git", "rev-parse", "--short=12", "HEAD", cwd=directory).stdout.strip()


def contents(wheel):
    with ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_make_sets_up_a_fresh_checkout_once(checkout):
    python = os.path.realpath(sys.executable)  # Outside any virtual environment.
    make = ("make", "setup", f"PYTHON={python}", "PQV8_NO_SUDO=1")

    first = run(*make, cwd=checkout, PIP_COMPILE="0")
    assert "installing the Python packages" in first.stderr
    assert "installing" not in run(*make, cwd=checkout).stderr
    assert SCHEME in run(python, "-m", "mupq", "list", cwd=checkout).stdout


def test_the_sdist_and_git_give_the_same_wheel_and_it_holds_every_source(checkout, tmp_path):
    commit = committed(checkout, ".")
    wheel = contents(as_wheel(checkout))
    assert wheel["mupq/_data/COMMIT"].decode().strip() == commit
    for top, place in (*((name, "mupq/_data") for name in DATA), ("mupq", "")):
        sources = {str(Path(place, f.relative_to(checkout))) for f in files_below(checkout / top)}
        assert {name for name in sources - set(wheel) if "/snova/generate/" not in name} == set()
    assert {Path(name).parts[0] for name in wheel} == {"mupq", f"pqv8-{__version__}.dist-info"}
    for package in (as_sdist, as_git_url):
        assert contents(wheel_of(package(checkout), tmp_path / package.__name__)) == wheel


def review(pqv8, stored, author, desk):
    """Repeat the author's run from another directory, and then with one changed source file."""
    shutil.copytree(author / "variants", desk / "theirs")
    repeated = pqv8("rerun", stored, "--schemes-from", "theirs")
    assert re.search(r"\| mine .*\| match +\|$", repeated, re.MULTILINE)
    assert "changed:" not in repeated and "revision" not in repeated
    [again] = desk.glob("results/runs/*.json")
    assert store.load(again).sources == store.load(stored).sources

    edited = min((desk / "theirs" / SCHEME / "mine").glob("*.c"))
    edited.write_text(f"{edited.read_text()}// edited\n")
    named = pqv8("rerun", stored, "--schemes-from", "theirs", "--dry-run")
    assert re.findall(r"changed: (\S+)", named) == [f"{SCHEME}/mine/{edited.name}"]


@pytest.mark.parametrize(
    "package",
    [as_wheel, *(pytest.param(p, marks=pytest.mark.exhaustive) for p in (as_sdist, as_git_url))],
)
def test_an_installation_works_without_the_checkout(checkout, tmp_path, package):
    environment, cache, empty = tmp_path / "environment", tmp_path / "cache", tmp_path / "empty"
    empty.mkdir()
    python = oldest_python() if package is as_wheel else sys.executable
    run(python, "-m", "venv", environment, cwd=empty)
    commit = committed(checkout, ".")
    source = package(checkout)
    committed(tmp_path)  # another repository, in which the installation lies
    shutil.rmtree(checkout)
    run(environment / "bin/pip", "install", "--no-compile", source, cwd=empty)
    installed = files_below(environment)

    def pqv8(*argv, cwd=empty):
        return run(environment / "bin/pqv8", *argv, cwd=cwd, XDG_CACHE_HOME=str(cache)).stdout

    for verb in pqv8("--help").partition("commands:")[2].partition("\n\n")[0].splitlines()[1:]:
        assert "example:" in pqv8(verb.split()[0], "--help")
    pqv8("new", SCHEME, "mine", "--extends", "ref")
    mine = (SCHEME, "--impl", "mine", "--schemes-from", "variants")
    assert SCHEME in pqv8("test", *mine, "--budget", "0.01")
    assert SCHEME in pqv8("bench", *mine, "-i", "1", "--nohashing")
    assert SCHEME in pqv8("report")
    [stored] = empty.glob("results/runs/*.json")
    assert store.load(stored).revision == f"{__version__}+{commit}"
    review(partial(pqv8, cwd=tmp_path / "a reviewer"), stored, empty, tmp_path / "a reviewer")
    pqv8("export", SCHEME, "exported", "--impl", "ref")
    assert "Apache License" in (empty / "exported/LICENSE").read_text()
    assert "Measured in bytes" in (empty / "exported/README.md").read_text()
    run("sh", "exported/kat/run.sh", cwd=empty)
    assert {path.name for path in empty.iterdir()} == {"exported", "results", "variants"}
    assert list((cache / "pqv8/build").iterdir())
    assert files_below(environment) == installed


@pytest.mark.exhaustive
def test_the_framework_passes_its_tests_under_the_oldest_python(checkout):
    parts = ("boards", "build", "cli", "compare", "discover", "doctor", "run", "store")
    tests = " ".join(f"tests/{part}" for part in parts)
    make = ("make", "test", f"PYTHON={oldest_python()}", "PQV8_NO_SUDO=1")
    run(*make, f"ARGS={tests}", cwd=checkout)
