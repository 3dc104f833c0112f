"""What this machine is."""

import os
import platform
import subprocess
from dataclasses import replace
from functools import cache

from mupq.boards.identity import IDENTIFY_SCRIPT, native_board, normal_architecture, parse_identity
from mupq.boards.model import Board, Identity


def host_identity() -> Identity:
    # Python's own word counts: a shell may be of another architecture than its parent.
    system, architecture = platform.system(), normal_architecture(platform.machine())
    identity = parse_identity(_answer())
    return replace(identity, operating_system=system, architecture=architecture)


def host_board() -> Board:
    """This machine as the board 'native'."""
    return native_board(host_identity())


def host_cpu_name() -> str:
    return host_identity().name


@cache
def _answer() -> str:
    """Asks in our own environment: in an emulated system, QEMU_CPU chooses each program's core."""
    environment = os.environ | {"PATH": f"{os.defpath}:{os.environ.get('PATH', '')}", "LC_ALL": "C"}
    command = ["/bin/sh", "-c", IDENTIFY_SCRIPT]
    done = subprocess.run(command, capture_output=True, env=environment, check=False)
    return done.stdout.decode(errors="replace")
