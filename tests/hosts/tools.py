"""Pinned programs that the system tests install once, into the user's cache and nowhere else."""

import fcntl
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from mupq import paths
from tests.support import needs

ZIG = "ziglang==0.17.1"
_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


def from_pypi(requirement):
    def install(directory):
        options = ["--quiet", "--no-deps", "--no-compile", "--target", directory]
        _run([sys.executable, "-m", "pip", "install", *options, requirement], requirement)

    return _cached(requirement.replace("==", "-"), install)


def from_conda_forge(package, version):
    def install(directory):
        client = needs.tool("micromamba", "mamba", "conda")
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        _run([client, "create", *options, "--prefix", directory, f"{package}={version}"], package)

    return _cached(f"{package}-{version}", install) / "bin" / package


def from_debian(release, package, file):
    """One file of another release's package. apt gets a private state, so the system is left be."""

    def install(directory):
        mirror, state = _debian_mirror(package), directory / "apt"
        for name in ("lists/partial", "archives/partial", "none"):
            (state / name).mkdir(parents=True)
        (state / "status").touch()
        (state / "sources.list").write_text(f"deb [signed-by={_KEYRING}] {mirror} {release} main\n")
        settings = {
            "Dir::State": state,
            "Dir::State::status": state / "status",
            "Dir::Cache": state,
            "Dir::Etc::sourcelist": state / "sources.list",
            "Dir::Etc::sourceparts": state / "none",
            "Acquire::Languages": "none",
        }
        apt = ["apt-get", *(f"--option={key}={value}" for key, value in settings.items())]
        _run([*apt, "update"], package)
        _run([*apt, "download", package], package, cwd=state)
        [archive] = state.glob("*.deb")
        unpack = 'dpkg-deb --fsys-tarfile "$1" | tar -x "./$2"'
        _run(["sh", "-c", unpack, "sh", archive, file], package, cwd=directory)
        shutil.rmtree(state)

    return _cached(f"{package}-{release}", install) / file


def _debian_mirror(package):
    if shutil.which("apt-get") and _KEYRING.exists():
        fields = "$(REPO_URI) $(RELEASE)"
        command = ["apt-get", "indextargets", "--no-release-info", "--format", fields]
        for line in _run(command, package).splitlines():
            mirror, _, release = line.partition(" ")
            if release in ("bookworm", "trixie", "stable"):
                return mirror
    needs.lack("Debian", f"{package} comes from Debian's archive, which apt here is not set up for")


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


def _run(command, what, cwd=None):
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True, timeout=900, check=False)
    assert done.returncode == 0, f"{what} was not installed: {shlex.join(words)}:\n{done.stderr}"
    return done.stdout
