"""Pinned programs that the system tests install once, into the user's cache and nowhere else."""

import fcntl
import shlex
import shutil
import subprocess
import sys

from mupq import debian, paths
from scripts import fresh_debian
from tests.support import needs

ZIG = "ziglang==0.17.1"


def from_pypi(requirement):
    def install(directory):
        options = ["--quiet", "--no-deps", "--no-compile", "--target", directory]
        _run([sys.executable, "-m", "pip", "install", *options, requirement], requirement)

    return _cached(requirement.replace("==", "-"), install)


def with_own_python(requirement):
    """The programs of a package that has an environment to itself, as pipx would give it."""

    def install(directory):
        _run([sys.executable, "-m", "venv", directory], requirement)
        _run([directory / "bin/pip", "install", "--quiet", "--compile", requirement], requirement)

    return _cached(requirement.replace("==", "-"), install) / "bin"


def from_conda_forge(package, version):
    def install(directory):
        client = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
        if not client:
            needs.lack("micromamba", f"{package} comes from conda-forge")
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        _run([client, "create", *options, "--prefix", directory, f"{package}={version}"], package)

    return _cached(f"{package}-{version}", install) / "bin" / package


def from_debian(release, package, file, *others):
    """One file of another release's package, which is unpacked together with the others."""

    def install(directory):
        needs.debian()
        with debian.archive(release=release) as archive:
            archive.unpack([package, *others], directory)

    return _cached(f"{package}-{release}", install) / file


def arm64_root(release):
    """A Debian for Arm with only git, make and Python."""
    return _cached(
        f"{release}-arm64", lambda directory: fresh_debian.make_root(directory, release, arm64=True)
    )


def _cached(name, install):
    directory = paths.cache_dir() / "test-tools" / name
    done = directory.with_name(f"{name}.installed")
    directory.parent.mkdir(parents=True, exist_ok=True)
    with directory.with_name(f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests that run at once take turns
        if not (done.exists() and directory.exists()):
            done.unlink(missing_ok=True)
            shutil.rmtree(directory, ignore_errors=True)
            install(directory)
            done.touch()
    return directory


def _run(command, what):
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, timeout=900, check=False)
    assert done.returncode == 0, f"{what} was not installed: {shlex.join(words)}:\n{done.stderr}"
