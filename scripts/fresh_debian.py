"""Run the README's commands in a fresh clone, on a Debian that holds only git, make and Python.

It takes root and debootstrap. Packages come from where this machine's apt, pip and cargo get
theirs, and no git host is asked. What is cloned is the last commit, without uncommitted changes.
"""

import argparse
import ast
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mupq._bootstrap import CHECKOUT
from scripts import system_packages

README_COMMANDS = ("make bench", "make test")
_CLONE = "root/pqv8"
_SETTINGS = ("/etc/resolv.conf", "/etc/hosts", "/usr/local/share/ca-certificates")
_ENVIRONMENT = {
    "PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
    "HOME": "/root",
    "GIT_ALLOW_PROTOCOL": "file",
    "CARGO_NET_GIT_FETCH_WITH_CLI": "true",
}
# The mounts are new file systems, in a namespace of their own: no rm -r reaches the host by them.
_OWN_MOUNTS = ("unshare", "--mount", "--propagation", "private")
_ENTER = f"""\
set -e
mount -t proc proc /proc
mount -t sysfs -o ro sysfs /sys
mount -t tmpfs tmpfs /dev/shm
mount -t devpts -o newinstance,ptmxmode=666 devpts /dev/pts
ln -sf pts/ptmx /dev/ptmx
cd /{_CLONE}
"""


def obstacle() -> str:
    """Why this machine cannot do it; nothing if it can."""
    if not shutil.which("apt-get") or not _mirror():
        return "it takes a Debian, whose apt names the mirror"
    if os.geteuid() != 0:
        return "debootstrap and chroot take root"
    if subprocess.run([*_OWN_MOUNTS, "true"], capture_output=True, check=False).returncode:
        return "mount namespaces are not allowed here"
    if not (CHECKOUT / ".git").exists():
        return "there is no repository to clone"
    if not shutil.which("debootstrap") and not system_packages.install(["debootstrap"]):
        return "debootstrap is not installed"
    return ""


def make_root(root: Path) -> None:
    """It gets its name only when it is whole."""
    root.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
        draft = Path(scratch, "root")
        options = ("--variant=minbase", "--include=git,make,python3")
        _run(*_OWN_MOUNTS, "debootstrap", *options, _release(), draft, _mirror())
        draft.rename(root)


def try_commands(root: Path, commands: Sequence[str]) -> dict[str, int]:
    """The exit status of each. They run in a copy, so the root stays as it is."""
    with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
        copy = Path(scratch, "root")
        _run("cp", "--archive", root, copy)
        _copy_settings(copy)
        _run("git", "clone", "--quiet", "--no-hardlinks", CHECKOUT, copy / _CLONE)
        environment = _network_variables() | _ENVIRONMENT
        enter = (*_OWN_MOUNTS, "chroot", str(copy), "sh", "-c")
        return {
            command: subprocess.call([*enter, _ENTER + command], env=environment)
            for command in commands
        }


def _release() -> str:
    return platform.freedesktop_os_release().get("VERSION_CODENAME", "")


def _mirror() -> str:
    wanted = ("Created-By: Packages", f"Release: {_release()}", "Origin: Debian")
    found = _output("apt-get", "indextargets", "--format", "$(REPO_URI)", *wanted)
    return found.partition("\n")[0]


def _copy_settings(root: Path) -> None:
    for place in filter(Path.exists, map(Path, _SETTINGS)):
        _run("cp", "--recursive", "--dereference", "--parents", place, root)
    (root / "etc/apt/apt.conf.d/99host").write_text(
        _output("apt-config", "dump", "--no-empty", "Acquire")
    )
    cargo = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo", "config.toml")
    if cargo.exists():
        (root / "root/.cargo").mkdir()
        shutil.copy(cargo, root / "root/.cargo")


def _network_variables() -> dict[str, str]:
    variables = {name: text for name, text in os.environ.items() if name.lower().endswith("_proxy")}
    for line in _output(sys.executable, "-m", "pip", "config", "list").splitlines():
        key, _, value = line.partition("=")
        name = key.rpartition(".")[2].upper().replace("-", "_")
        if name in ("INDEX_URL", "EXTRA_INDEX_URL", "TRUSTED_HOST", "PROXY", "DEFAULT_TIMEOUT"):
            variables[f"PIP_{name}"] = ast.literal_eval(value)
    return variables


def _run(*command: str | Path) -> None:
    if subprocess.call(command) != 0:
        sys.exit(f"failed: {shlex.join(map(str, command))}")


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m scripts.fresh_debian", description=__doc__)
    parser.add_argument("root", type=Path, help="the root; it is made if absent, and kept as it is")
    parser.add_argument(
        "commands",
        nargs="*",
        default=README_COMMANDS,
        metavar="COMMAND",
        help=f"shell commands to run in the clone (default: {', '.join(README_COMMANDS)})",
    )
    arguments = parser.parse_args()
    if reason := obstacle():
        sys.exit(f"cannot try a fresh Debian: {reason}")
    root = arguments.root.resolve()
    if not root.exists():
        make_root(root)
    elif root == root.parent or not (root / "etc/debian_version").exists():
        parser.error(f"{root} exists, and is no root made by debootstrap")
    statuses = try_commands(root, arguments.commands)
    for command, status in statuses.items():
        print(f"{f'FAILED with status {status}' if status else 'passed'}: {command}")
    return int(any(statuses.values()))


if __name__ == "__main__":
    sys.exit(main())
