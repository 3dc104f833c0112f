"""Real machines for the system tests: an sshd on loopback, and an arm64 Linux under QEMU."""

import getpass
import os
import re
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import serial

from mupq import debian, paths
from scripts import system_packages
from tests.remote.console import wait_until
from tests.support import needs
from tests.support.boards import output_of

_INIT = b"""#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc; mount -t sysfs sys /sys; mount -t devtmpfs dev /dev
while sleep 2; do echo "<2>test: sample sign 12345" >/dev/kmsg; done &
exec setsid cttyhack sh
"""


def require(program, package):
    path = f"{os.environ['PATH']}:/usr/sbin"
    if not shutil.which(program, path=path):
        if not system_packages.may_install():
            needs.lack("a tool", f"{program} is not installed")
        assert system_packages.install([package]), f"{package} could not be installed"
    return shutil.which(program, path=path)


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def when(condition, action, seconds=30):
    threading.Thread(target=lambda: (wait_until(condition, seconds), action())).start()


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def sshd(directory, environment):
    """Gives a client configuration, in which the host 'localhost' is this server."""
    server = require("sshd", "openssh-server")
    directory.mkdir()
    for key in ("host", "user"):
        output_of(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", directory / key])
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)  # a service manager would make it
    port, log = free_port(), directory / "log"
    environment = {"XDG_CACHE_HOME": directory} | environment
    settings = " ".join(f'"{name}={value}"' for name, value in environment.items())
    (directory / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {directory}/host\nPidFile {directory}/pid\n"
        f"AuthorizedKeysFile {directory}/user.pub\nStrictModes no\nPermitUserRC no\n"
        "PasswordAuthentication no\nKbdInteractiveAuthentication no\nUsePAM yes\n"
        f"SetEnv {settings}\n"
    )
    (directory / "known").write_text(f"board {(directory / 'host.pub').read_text()}")
    (directory / "config").write_text(
        f"HostName 127.0.0.1\nPort {port}\nUser {getpass.getuser()}\nHostKeyAlias board\n"
        f"IdentityFile {directory}/user\nIdentitiesOnly yes\nIdentityAgent none\nBatchMode yes\n"
        f"UserKnownHostsFile {directory}/known\nGlobalKnownHostsFile /dev/null\n"
    )
    with running([server, "-D", "-f", directory / "sshd_config", "-E", log]):
        wait_until(lambda: log.exists() and "Server listening" in log.read_text())
        yield directory / "config"


def sessions(directory):
    """The processes that serve the clients of the sshd in that directory."""
    found = [int((directory / "pid").read_text())]
    for parent in found:  # which grows meanwhile
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                name, _, rest = stat.read_text().rpartition(")")
                if "(sshd" in name and int(rest.split()[1]) == parent:
                    found.append(int(stat.parent.name))
    return found[1:]


@contextmanager
def virtual_board(directory):
    """Gives its serial port. Its kernel writes lines there that look like samples."""
    qemu = require("qemu-system-aarch64", "qemu-system-arm")
    kernel, busybox = _debian_arm64()
    folders = [(name, 0o40755, b"") for name in ("bin", "dev", "proc", "sys", "tmp")]
    files = [("bin/busybox", 0o100755, busybox.read_bytes()), ("init", 0o100755, _INIT)]
    (directory / "initrd").write_bytes(_cpio([*folders, *files]))
    command = [qemu, "-M", "virt", "-cpu", "cortex-a72", "-m", "256", "-nic", "none", "-no-reboot"]
    command += ["-display", "none", "-monitor", "none", "-serial", "pty", "-icount", "shift=1"]
    command += ["-kernel", kernel, "-initrd", directory / "initrd"]
    command += ["-append", "console=ttyAMA0 quiet panic=-1"]
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        said = process.stdout.readline()
        port = re.search(r"/dev/\S+", said)
        assert port, said
        # QEMU 7.2's UART stays deaf for good if anything is typed before the kernel has opened it.
        with serial.Serial(port[0], timeout=120) as console:
            assert console.read_until(b"sample").endswith(b"sample"), "the board did not boot"
        yield port[0]


def _debian_arm64():
    """A kernel and busybox."""
    unpacked = paths.build_root() / "virtual-board" / "unpacked"
    if not unpacked.exists():
        needs.debian()
        with debian.archive("arm64") as archive:
            depends = archive.ask("apt-cache", "depends", "linux-image-cloud-arm64")
            image = re.search(r"Depends: (linux-image-\S+)", depends)[1]
            archive.unpack(["busybox-static", image], unpacked)
    return next(unpacked.glob("boot/vmlinuz-*")), next(unpacked.glob("**/bin/busybox"))


def _cpio(entries):
    archive = b""
    for number, (name, mode, data) in enumerate([*entries, ("TRAILER!!!", 0, b"")], 1):
        fields = (number, mode, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(name) + 1, 0)
        archive += f"070701{''.join(f'{field:08x}' for field in fields)}{name}\0".encode()
        archive += bytes(-len(archive) % 4) + data
        archive += bytes(-len(archive) % 4)
    return archive
