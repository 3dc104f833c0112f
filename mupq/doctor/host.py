"""The tools on this machine. Each is tried, since one that is there may still not work."""

import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace

from mupq import pqclean
from mupq.boards import (
    REMEDY_FOR_32_BITS,
    REMEDY_FOR_ROSETTA,
    Board,
    bundled_boards,
    host_board,
    host_identity,
    mismatch,
    qemu_program,
)
from mupq.build.toolchain import find_toolchain, link_trial
from mupq.doctor.findings import Finding, State
from mupq.doctor.packages import install_command
from mupq.doctor.valgrind import valgrind_findings
from mupq.errors import MupqError
from mupq.run.emulator import LOG_SLOWDOWN, PLUGIN_REMEDY, find_emulator


def host_findings() -> Iterator[Finding]:
    host = host_board()
    system = host.operating_system
    yield _machine()
    yield _compiler("Compiler", host, None, (), "build-essential")
    if system == "Linux":
        arm = replace(host, architecture="aarch64")
        if host != arm:
            cross = ("gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross")
            yield _compiler("Cross compiler", arm, None, ("-static",), *cross)
        else:  # for --ssh, --uart and QEMU
            yield _compiler("Static C library", arm, None, ("-static",), "libc6-dev")
        yield _compiler("clang, with LTO", arm, "clang", ("-flto", "-fuse-ld=lld"), "clang", "lld")
        yield _qemu(system)
        yield from valgrind_findings(host)
    yield _pqclean(system)
    if found := shutil.which("ssh"):
        yield Finding(State.OK, "SSH", found)
    else:
        fix = install_command(system, "openssh-client")
        yield Finding(State.LACKING, "SSH", "there is no client, so --ssh cannot work", fix)


def _machine() -> Finding:
    identity = host_identity()
    detail = f"{identity.name}; {identity.architecture} {identity.operating_system}"
    if identity.translated:
        return Finding(State.LACKING, "Machine", f"{detail}. {REMEDY_FOR_ROSETTA}")
    if _is_32_bit_arm():
        return Finding(State.LACKING, "Machine", f"{detail}. {REMEDY_FOR_32_BITS}")
    if native := [name for name, each in bundled_boards().items() if not mismatch(each, identity)]:
        detail += f". It runs natively: {', '.join(native)}"
    return Finding(State.OK, "Machine", detail)


def _is_32_bit_arm() -> bool:
    """uname names the kernel, which may have 64 bits under a system of 32."""
    architecture = host_identity().architecture
    return architecture.startswith("arm") or (architecture == "aarch64" and sys.maxsize < 2**32)


def _compiler(
    topic: str, board: Board, cc: str | None, flags: tuple[str, ...], *packages: str
) -> Finding:
    host = host_board()
    try:
        toolchain = find_toolchain(board, host, cc)
        link_trial(toolchain, flags)
    except MupqError as error:
        fix = "" if _is_32_bit_arm() else install_command(host.operating_system, *packages)
        return Finding(State.LACKING, topic, _cause(error), fix)
    return Finding(State.OK, topic, toolchain.version)


def _cause(error: MupqError) -> str:
    """Without the general advice that follows it, or all that a failed tool said."""
    first, *said = str(error).splitlines()
    errors = (line for line in said if "error" in line or "cannot" in line)
    return next(errors, first.partition(". ")[0])


def _qemu(system: str) -> Finding:
    try:
        if not shutil.which(qemu_program()):
            detail = "it is not installed, so other boards' programs cannot run here"
            return Finding(State.LACKING, "QEMU", detail, install_command(system, "qemu-user"))
        emulator = find_emulator()
    except MupqError as error:
        return Finding(State.LACKING, "QEMU", str(error), PLUGIN_REMEDY)
    if emulator.has_plugins:
        return Finding(State.OK, "QEMU", f"{emulator.version}, with plugins")
    cost = f"counting takes {LOG_SLOWDOWN} times as long"
    if emulator.obstacle():
        cost = "nothing is counted, since its log does not serve either"
    detail = f"{emulator.plugin_problem}. So {cost}"
    return Finding(State.LACKING, "QEMU", detail, emulator.remedy)


def _pqclean(system: str) -> Finding:
    if all(map(pqclean.cached, pqclean.PINS)):
        return Finding(State.OK, "PQClean", "it is in the cache")
    if fetcher := next(filter(shutil.which, ("cargo", "git")), None):
        return Finding(State.OK, "PQClean", f"{fetcher} will fetch it when it is first needed")
    detail = "ML-DSA, Falcon and the others cannot be fetched without cargo or git"
    return Finding(State.LACKING, "PQClean", detail, install_command(system, "git"))
