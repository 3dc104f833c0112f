"""Builds what counts and traces instructions under QEMU. It runs here, and not on the board."""

from pathlib import Path

from mupq import paths
from mupq.boards import host_board
from mupq.build import commands, ninja
from mupq.build.directories import directory_name
from mupq.build.toolchain import find_toolchain
from mupq.errors import MupqError


def build_plugin(name: str = "count", api_7: bool = False) -> Path:
    """One of count, profile and trace. `api_7` is for the interface of QEMU 11.1."""
    if api_7:
        return _build(f"{name}.c", f"{name}-7.so", "-shared", "-fPIC", "-DPLUGIN_API_7")
    return _build(f"{name}.c", f"{name}.so", "-shared", "-fPIC")


def build_log_reader() -> Path:
    """For a QEMU without plugins."""
    return _build("count_log.c", "count_log")


def _build(name: str, output: str, *flags: str) -> Path:
    host = host_board()
    toolchain = find_toolchain(host, host)
    directory = paths.build_root() / directory_name("qemu", (paths.data_root(), toolchain))
    source = paths.harness_dir() / "qemu" / name
    command = (*toolchain.cc, "-std=c11", "-O2", *flags, str(source), "-o", ninja.draft(output))
    fingerprint = commands.fingerprint(sorted(source.parent.glob("*.[ch]")))
    with ninja.locked(directory):
        errors = ninja.run(directory, [ninja.Step(output, command, (), fingerprint)])
    if errors:
        raise MupqError(f"{source} does not build:\n{errors[output]}")
    return directory / output
