"""Skips a test on a machine that lacks what it needs. In CI, a skip that is not allowed fails."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mupq import paths
from mupq.boards import AARCH64
from mupq.connect.qemu import find_emulator
from mupq.constant_time.valgrind import arm64_valgrind
from mupq.debian import mirror

CROSS_PREFIX = f"{AARCH64.triple}-"
qemu_program = AARCH64.emulator_program

_LINUX = sys.platform == "linux"
_ARM = platform.machine() in ("aarch64", "arm64")
_OS = platform.freedesktop_os_release() if _LINUX and Path("/etc/os-release").exists() else {}
_DEBIAN = _OS.get("ID") == "debian"

# All that a test may lack, and whether CI accepts that on this host.
ALLOWED_SKIPS = {
    "a tool": not _LINUX,  # on Linux, the Makefile installs them
    "Linux": not _LINUX,
    "x86-64": _ARM,  # for programs that are built for nothing else
    "emulation": _ARM,  # such a host runs the default board itself
    "Debian": not _DEBIAN,  # for packages from its archive
    # The compilers behind results/, and a QEMU that was built with plugins.
    "Debian 12's tools": not (_DEBIAN and _OS.get("VERSION_ID") == "12"),
    "sanitizers that start": _ARM,  # not in 39 bits of address space, nor on some macOS
    "micromamba": True,  # the one tool that the Makefile cannot install
    "user namespaces": True,  # containers often forbid them
}

on_linux = pytest.mark.usefixtures("linux_host")


class Lack(pytest.skip.Exception):
    def __init__(self, what, reason):
        super().__init__(f"needs {what}: {reason}")
        self.allowed = ALLOWED_SKIPS[what]


def lack(what, reason):
    """Skip the test. `what` is a key of ALLOWED_SKIPS."""
    __tracebackhide__ = True
    raise Lack(what, reason)


def tool(*names):
    """The path of the first of these programs that is installed."""
    __tracebackhide__ = True
    found = next(filter(None, map(shutil.which, names)), None)
    return found or lack("a tool", f"{names[0]} is not installed")


def linux():
    if not _LINUX:
        lack("Linux", f"this is {platform.system()}")


def x86_64():
    if platform.machine() != "x86_64":
        lack("x86-64", f"this is {platform.machine()}")


def qemu():
    """QEMU's user mode, and a compiler for it."""
    linux()
    tool(qemu_program())
    if not _ARM:
        tool(f"{CROSS_PREFIX}gcc")


def qemu_plugins():
    """Skips for a QEMU that was built without them, and fails if it is our plugin that fails."""
    qemu()
    emulator = find_emulator()
    if not emulator.has_plugins:
        options = subprocess.run([emulator.program, "-h"], capture_output=True, text=True).stdout
        assert "\n-plugin" not in options, emulator.plugin_problem
        lack("Debian 12's tools", f"QEMU {emulator.version} was built without plugins")


def avr():
    """avr-gcc and simavr."""
    tool("avr-gcc")
    tool("simavr")


def debian():
    if not mirror():
        lack("Debian", "apt here is not set up for Debian's archive")


def valgrind(for_arm=False):
    """The command of the Valgrind that runs portable code here, or code for Arm."""
    linux()
    if _ARM or not for_arm:
        return [tool("valgrind")]
    qemu()
    if not paths.arm64_valgrind_dir().exists():
        debian()
        lack("a tool", "Valgrind for arm64 is not unpacked")
    return list(arm64_valgrind().command)


@pytest.fixture(scope="session")
def linux_host():
    linux()


def _fail_if_not_allowed(report, cause=None):
    in_ci = os.environ.get("CI", "") not in ("", "0", "false")
    allowed = getattr(cause, "allowed", False) or getattr(report, "resumed", False)
    if in_ci and report.skipped and not allowed:
        report.outcome = "failed"
        reason = vars(report).pop("wasxfail", None) or cause or report.longrepr
        report.longrepr = f"CI does not accept this skip (see tests/support/needs.py): {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(call):
    return _fail_if_not_allowed((yield), call.excinfo and call.excinfo.value)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_not_allowed((yield))
