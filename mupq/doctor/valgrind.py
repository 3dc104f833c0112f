"""Whether `test --ct` can follow secrets with Valgrind, in portable code and in code for Arm."""

import shlex
import shutil
from collections.abc import Iterator

from mupq import paths
from mupq.boards import Board
from mupq.build.toolchain import ask
from mupq.constant_time.model import NotCheckedError
from mupq.constant_time.valgrind import arm64_valgrind
from mupq.doctor.findings import Finding, State
from mupq.doctor.packages import install_command
from mupq.errors import MupqError

_BY_HAND = (
    "sudo dpkg --add-architecture arm64 && sudo apt-get update && "
    "apt-get download valgrind:arm64 && mkdir -p {0} && dpkg-deb -x valgrind_*_arm64.deb {0}"
)


def valgrind_findings(host: Board) -> Iterator[Finding]:
    yield _native(host)
    if host.architecture != "aarch64":
        yield _arm64()


def _native(host: Board) -> Finding:
    fix = install_command(host.operating_system, "valgrind")
    if not shutil.which("valgrind"):
        return Finding(State.LACKING, "Valgrind", "it is not installed, so --ct only traces", fix)
    try:
        return Finding(State.OK, "Valgrind", ask(["valgrind", "--version"]))
    except MupqError as error:
        return Finding(State.LACKING, "Valgrind", str(error), fix)


def _arm64() -> Finding:
    topic, directory = "Valgrind for NEON code", paths.arm64_valgrind_dir()
    try:
        return Finding(State.OK, topic, f"{arm64_valgrind().version} for arm64, under QEMU")
    except NotCheckedError as error:
        detail = (
            f"{error}\n"
            "--ct runs code for Arm under QEMU with Valgrind for arm64, which is unpacked there "
            "and not installed.\n"
            "Any distribution's package will do. On Ubuntu, first add its arm64 ports to apt's "
            "sources."
        )
        fix = "make setup" if paths.in_checkout() else _BY_HAND.format(shlex.quote(str(directory)))
        return Finding(State.LACKING, topic, detail, fix)
