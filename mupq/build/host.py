"""Builds what serves an emulator on this machine: its plugins, and the programs that drive it."""

from collections.abc import Sequence
from pathlib import Path

from mupq import paths
from mupq.boards import host_board
from mupq.build.executor import LOCAL, Step, directory_name, draft, locked
from mupq.build.toolchain import find_toolchain
from mupq.errors import MupqError


def build_for_host(
    emulator: str,
    output: str,
    sources: Sequence[Path],
    flags: Sequence[str] = (),
    libraries: Sequence[str] = (),
) -> Path:
    """Compile and link the sources, whose names must differ, in that emulator's directory."""
    toolchain = find_toolchain(host_board())
    directory = paths.build_root() / directory_name(emulator, (paths.data_root(), toolchain))
    compiler = (*toolchain.cc, "-std=c11", "-O2", *flags)

    def compiled(source: Path) -> Step:
        made = f"{output}-{source.stem}.o"
        command = (*compiler, "-MD", "-MF", f"{made}.d", "-c", str(source), "-o", draft(made))
        return Step(made, command, source=source, depfile=f"{made}.d")

    parts = list(map(compiled, sources))
    objects = tuple(part.output for part in parts)
    link = Step(output, (*compiler, *objects, *libraries, "-o", draft(output)), objects)
    with locked(directory):
        if errors := LOCAL.run(directory, [*parts, link]):
            raise MupqError(f"{sources[0]} does not build:\n{next(iter(errors.values()))}")
    return directory / output
