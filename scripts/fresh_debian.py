"""Run the README's commands in a fresh clone, on a Debian that holds only git, make and Python.

It takes root and debootstrap. Packages come from where this machine's apt, pip and cargo get
theirs, and no git host is asked. The clone gets the uncommitted changes to tracked files too.

With --arm64 on another machine, the whole root runs under QEMU. Only a namespace of its own is told
to start Arm programs that way, which takes Linux 6.7.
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

from mupq import debian
from mupq._bootstrap import CHECKOUT
from mupq.errors import MupqError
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
# Where debootstrap takes the machine for Docker, it makes /proc a link, which cannot be mounted.
_DEBOOTSTRAP_SETTING = ("env", "container=lxc")
# This machine's mount runs these, with the root as $0.
_MOUNT = """\
set -e
mount -t proc proc "$0/proc"
mount -t tmpfs tmpfs "$0/dev/shm"
mount -t devpts -o newinstance,ptmxmode=666 devpts "$0/dev/pts"
ln -sf pts/ptmx "$0/dev/ptmx"
"""
_MOUNT_SYSFS = 'mount -t sysfs -o ro sysfs "$0/sys"\n'
_CHROOT = 'exec chroot "$0" sh -ec "$1"'

# Debian 13's is linked statically, and makes /proc/cpuinfo describe the emulated core.
_QEMU_RELEASE = "trixie"
_QEMU = "usr/bin/qemu-aarch64"
_QEMU_PLACE = "emulator"  # in the root, off its PATH
_QEMU_CPU = "cortex-a76"  # a Raspberry Pi 5's
_ELF_MAGIC = r"\x7fELF\x02\x01\x01" + 9 * r"\x00" + r"\x02\x00\xb7\x00"
_ELF_MASK = 7 * r"\xff" + r"\x00" + 8 * r"\xff" + r"\xfe\xff\xff\xff"
# Waits for its users to be mapped. Only a program that starts after that has root's rights.
_AWAIT_USERS = ("sh", "-c", 'echo >"/dev/fd/$0"; read -r _; exec "$@"')
_REGISTER_QEMU = f"""\
formats=$0/proc/sys/fs/binfmt_misc
mount -t binfmt_misc none "$formats"
printf %s ':arm64:M::{_ELF_MAGIC}:{_ELF_MASK}:/{_QEMU_PLACE}:P' >"$formats/register"
"""


def skip_reason() -> str:
    """Return why this machine cannot do it; nothing if it can."""
    if not debian.mirror():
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


def make_root(root: Path, release: str = "", arm64: bool = False) -> None:
    """Bootstrap this machine's release, or the given one. The root is named only when whole."""
    root.parent.mkdir(parents=True, exist_ok=True)
    emulated = arm64 and platform.machine() != "aarch64"
    with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
        draft = Path(scratch, "root")
        options = ["--variant=minbase", "--include=git,make,python3"]
        options += ["--arch=arm64", "--foreign"] if emulated else []
        release = release or platform.freedesktop_os_release()["VERSION_CODENAME"]
        debootstrap = (*_OWN_MOUNTS, *_DEBOOTSTRAP_SETTING, "debootstrap")
        _run(*debootstrap, *options, release, draft, debian.mirror())
        if emulated:
            with debian.archive(release=_QEMU_RELEASE) as archive:
                archive.unpack(["qemu-user"], Path(scratch, "qemu"))
            Path(scratch, "qemu", _QEMU).rename(draft / _QEMU_PLACE)
            second_stage = (*_DEBOOTSTRAP_SETTING, "/debootstrap/debootstrap", "--second-stage")
            if _enter(draft, shlex.join(second_stage)) != 0:
                raise MupqError("debootstrap's second stage failed under QEMU")
        draft.rename(root)


def try_commands(root: Path, commands: Sequence[str]) -> dict[str, int]:
    """Run each in a copy of the root, which stays as it is, and return the exit statuses."""
    with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
        copy = Path(scratch, "root")
        _run("cp", "--archive", root, copy)
        _copy_settings(copy)
        _run("git", "clone", "--quiet", "--no-hardlinks", CHECKOUT, copy / _CLONE)
        changes = Path(scratch, "changes.patch")
        _run("git", "-C", CHECKOUT, "diff-index", "--binary", f"--output={changes}", "HEAD")
        _run("git", "-C", copy / _CLONE, "apply", "--allow-empty", changes)
        return {command: _enter(copy, f"cd /{_CLONE}\n{command}") for command in commands}


def _enter(root: Path, script: str) -> int:
    """Run a shell script in the root, and return its exit status."""
    environment = _network_variables() | _ENVIRONMENT
    if not (root / _QEMU_PLACE).exists():
        command = [*_OWN_MOUNTS, "sh", "-c", _MOUNT + _MOUNT_SYSFS + _CHROOT, str(root), script]
        return subprocess.call(command, env=environment)

    # A user namespace may mount /proc only for processes of its own, and /sys not at all.
    inner = [*_OWN_MOUNTS, "--pid", "--kill-child", "sh", "-c"]
    inner += [_MOUNT + _REGISTER_QEMU + _CHROOT, str(root), script]
    started, tell = os.pipe()
    with subprocess.Popen(
        ["unshare", "--user", *_AWAIT_USERS, str(tell), *inner],
        env=environment | {"QEMU_CPU": _QEMU_CPU},
        stdin=subprocess.PIPE,
        pass_fds=[tell],
    ) as process:
        os.close(tell)
        with os.fdopen(started) as pipe:
            if not pipe.readline():
                raise MupqError("user namespaces are not allowed here")
        for name in ("uid_map", "gid_map"):  # all of them, since packages own files
            Path(f"/proc/{process.pid}/{name}").write_text("0 0 65536")
        process.communicate(b"\n")
    return process.returncode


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
        raise MupqError(f"{shlex.join(map(str, command))} failed")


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
    parser.add_argument("--release", default="", help="for a new root (default: this machine's)")
    parser.add_argument("--arm64", action="store_true", help="make the new root one for Arm")
    arguments = parser.parse_intermixed_args()
    if reason := skip_reason():
        sys.exit(f"cannot try a fresh Debian: {reason}")
    root = arguments.root.resolve()
    if root.exists() and (root == root.parent or not (root / "etc/debian_version").exists()):
        parser.error(f"{root} exists, and is no root made by debootstrap")
    if root.exists() and (arguments.release or arguments.arm64):
        parser.error(f"{root} exists, and --release and --arm64 describe a new root")
    try:
        if not root.exists():
            make_root(root, arguments.release, arguments.arm64)
        statuses = try_commands(root, arguments.commands)
    except MupqError as error:
        sys.exit(f"cannot try a fresh Debian: {error}")
    for command, status in statuses.items():
        print(f"{f'FAILED with status {status}' if status else 'passed'}: {command}")
    return int(any(statuses.values()))


if __name__ == "__main__":
    sys.exit(main())
