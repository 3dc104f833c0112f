"""Each skips the test, with the reason, on a machine that lacks a tool."""

import shutil
import sys

import pytest

from mupq.errors import MupqError
from mupq.run.emulator import find_emulator


def qemu_plugins():
    if sys.platform != "linux":
        pytest.skip("QEMU's user mode needs Linux")
    try:
        emulator = find_emulator()
    except MupqError as error:
        pytest.skip(str(error))
    if not emulator.has_plugins:
        pytest.skip("this QEMU has no plugins")


def valgrind():
    if sys.platform != "linux" or not shutil.which("valgrind"):
        pytest.skip("Valgrind is not installed, or this is not Linux")
