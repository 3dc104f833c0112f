"""Compiles and links an export as its user will, to find out what stands in the way."""

import os
import re
import tempfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from mupq import tools
from mupq.boards import Board, Target, choose_target
from mupq.build import Configuration, configure, skip_reason
from mupq.discover import Implementation
from mupq.discover.model import SOURCE_SUFFIXES
from mupq.errors import MupqError

# The richest ISA comes first, since it hides the least code behind #if.
_PLATFORMS = ("armv8.2-a+sha3", None, "native")
_MAIN = "pqv8_trial_main.c"
_LINES_OF_AN_ERROR = 12


def configuration_for(implementation: Implementation, core: str) -> Configuration:
    """Return a build that this machine can make of the implementation, with this core's code."""
    reason = ""
    for platform in _PLATFORMS:
        try:
            target = choose_target(platform)
            configuration = configure(replace(target, board=replace(target.board, tuned_for=core)))
        except MupqError as error:
            reason = reason or str(error)
            continue
        if not (unmet := skip_reason(implementation, configuration.board)):
            return configuration
        reason = reason or f"it {unmet}"
    raise MupqError(f"it has to be compiled once, which this machine cannot do: {reason}")


def for_chip(chip: Board, cflags: str) -> Configuration:
    """Return the build for a microcontroller that bench makes with these --cflags."""
    return configure(Target(chip, emulated=True), cflags=cflags)


def defined_symbols(configuration: Configuration, files: Mapping[str, bytes]) -> set[str]:
    """Compile and link the files, and return their global symbols by their names in C."""
    sources = [name for name in files if name.endswith(SOURCE_SUFFIXES)]
    objects = {name: str(Path(name).with_suffix(".o")) for name in sources}
    if clash := [name for name in sources if list(objects.values()).count(objects[name]) > 1]:
        raise MupqError(f"{' and '.join(clash)} would compile to the same object; rename one")

    compiler = [*configuration.toolchain.cc, *configuration.cflags]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, data in {**files, _MAIN: b"int main(void) { return 0; }\n"}.items():
            (folder / file).write_bytes(data)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda file: _run([*compiler, "-c", file], folder, "compile"), sources))
        _run([*compiler, _MAIN, *objects.values(), "-lm"], folder, "link")
        nm = configuration.toolchain.binutil("nm")
        listing = tools.run([nm, "-g", "--defined-only", *objects.values()], cwd=folder)
    underscore = "_?" if configuration.toolchain.mach_o else ""
    return set(re.findall(rf"^[0-9a-f]+ \w {underscore}(\S+)$", listing, re.MULTILINE))


def accepts(configuration: Configuration, files: Mapping[str, bytes], program: str) -> bool:
    """Tell whether a program calls the functions of these files' headers as they are declared."""
    strict = ("-Werror=implicit-function-declaration", "-Werror=int-conversion", "-fsyntax-only")
    with tempfile.TemporaryDirectory() as name:
        for file, data in {**files, _MAIN: program.encode()}.items():
            Path(name, file).write_bytes(data)
        try:
            configuration.toolchain.compile(*configuration.cflags, *strict, str(Path(name, _MAIN)))
        except tools.ToolError:
            return False
    return True


def _run(command: list[str], folder: Path, purpose: str) -> None:
    try:
        tools.run(command, cwd=folder)
    except tools.ToolError as error:
        output = "\n".join(error.output.splitlines()[:_LINES_OF_AN_ERROR])
        cause = f"its files do not {purpose} in a folder by themselves:\n{output}"
        raise MupqError(cause) from error
