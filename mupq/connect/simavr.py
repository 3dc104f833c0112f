"""Runs an AVR's programs under simavr, through a harness that is built for this machine."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from mupq import paths, tools
from mupq.boards import host_board
from mupq.build.host import build_for_host
from mupq.build.toolchain import find_toolchain
from mupq.connect.connection import Connection, Output, execute
from mupq.store import Machine

_HEADER = "simavr/sim_avr.h"
_SOURCES = ("core/*.c", "ciphers/*.c", "platform/*.c", "simavr/*.c")  # in common/harness
_REPLACED = ("call.c", "loops.c")  # by simavr/runner.c


class Simavr(Connection):
    emulated = True

    @cached_property
    def _runner(self) -> Path:
        """Built at its first use, since a command that only builds needs none."""
        try:
            find_toolchain(host_board()).compile("-E", "-include", _HEADER, "-xc", os.devnull)
        except tools.ToolError as error:
            remedy = tools.install_remedy(*self.board.architecture.emulator_packages)
            raise tools.MissingToolError(f"the header {_HEADER} was not found", remedy) from error
        found = (file for pattern in _SOURCES for file in sorted(paths.harness_dir().glob(pattern)))
        sources = [file for file in found if file.name not in _REPLACED]
        return build_for_host("simavr", "runner", sources, libraries=("-lsimavr",))

    @property
    def machine(self) -> Machine:
        chips = [flag.partition("=")[2] for flag in self.board.cflags if flag.startswith("-mmcu=")]
        return replace(super().machine, cpu=", ".join(["simavr", *chips[-1:]]))

    def run(self, program: Path, arguments: Sequence[str], plugin: str = "") -> Output:
        command = ["env", f"PQV8_FIRMWARE={os.fspath(program)}", str(self._runner), *arguments]
        return execute(command, self.endpoint.timeout, self.endpoint.cancelled)
