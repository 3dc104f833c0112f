"""Turns a configuration into one with AddressSanitizer and UBSan."""

import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from mupq import paths
from mupq.boards import Target, qemu_program
from mupq.build.checked_neon import checked_neon
from mupq.build.model import Configuration
from mupq.build.toolchain import ask
from mupq.errors import MupqError, tool_failure

# -O3 is slow to compile, and removes more accesses before they are checked.
_OPTIMISATION = "-O1"
_FLAGS = (
    "-fsanitize=address,undefined",
    # These three test every pointer, at great cost. Using such a pointer is still a finding.
    "-fno-sanitize=null,object-size,pointer-overflow",
    "-fno-sanitize-recover=all",
    "-g1",
    "-DPQV8_SANITIZE",
)
_LOADER = "ld-linux-aarch64.so.1"
START_SECONDS = 30.0
# Like the harness, it does not search for leaks, which QEMU cannot do.
_EMPTY_PROGRAM = """\
#include <sanitizer/asan_interface.h>
const char *__asan_default_options(void) { return "detect_leaks=0"; }
int main(void) { return 0; }
"""
_LINUX_REMEDY = (
    "AddressSanitizer needs a large address space: lift any `ulimit -v`. Under a kernel with "
    "39-bit addresses, as on a Raspberry Pi 3 or 4, name an older compiler with --cc, such as "
    "gcc-12, or test on another machine."
)
_MACOS_REMEDY = "Older runtimes hang on macOS 26.4: update Xcode, or name a newer clang with --cc."


class SanitizerStartError(MupqError):
    """This compiler's sanitizers cannot start on this machine."""


def sanitized(configuration: Configuration, keep_optimisation: bool = False) -> Configuration:
    """The flags give it a build directory of its own, and a harness that refuses to measure."""
    c = configuration
    cflags = [flag for flag in c.cflags if keep_optimisation or not flag.startswith("-O")]
    cflags = [*([] if keep_optimisation else [_OPTIMISATION]), *_FLAGS, *cflags]
    if c.target.board.architecture == "aarch64":
        cflags += ["-isystem", str(checked_neon())]
    # Instrumentation makes compilers warn of paths that do not exist.
    result = replace(c, cflags=tuple(cflags), ldflags=_linking(c), strict=False)
    _require_runtime(result)
    return result


def _linking(configuration: Configuration) -> tuple[str, ...]:
    """The runtime needs a shared C library. The program names its own, so QEMU needs no option."""
    flags = [flag for flag in configuration.ldflags if flag != "-static"]
    toolchain = configuration.toolchain
    if toolchain.mach_o:
        return tuple(flags)
    # A random address can fall where an older runtime wants its heap.
    flags += ["-no-pie", "-pthread"]
    if configuration.target.connection == "qemu":
        loader = Path(ask([*toolchain.cc, f"-print-file-name={_LOADER}"]))
        if loader.is_absolute():
            libraries = loader.parent.resolve()
            flags += [f"-Wl,--dynamic-linker={libraries / _LOADER}"]
            flags += [f"-Wl,--disable-new-dtags,-rpath,{libraries}"]
    if toolchain.family == "gcc":
        flags += ["-static-libasan", "-static-libubsan"]
    return tuple(flags)


def _require_runtime(configuration: Configuration) -> None:
    """Link and run an empty program, so that a broken runtime is not blamed on a scheme."""
    c = configuration
    paths.build_root().mkdir(parents=True, exist_ok=True)  # programs may be barred from /tmp
    with tempfile.TemporaryDirectory(dir=paths.build_root()) as scratch:
        source, program = Path(scratch, "empty.c"), Path(scratch, "empty")
        source.write_text(_EMPTY_PROGRAM)
        try:
            ask([*c.toolchain.cc, *c.cflags, *c.ldflags, "-o", str(program), str(source)])
        except MupqError as error:
            remedy = "Install its libasan and libubsan."
            if c.toolchain.family == "clang":
                remedy = "Use --cc gcc, or install clang's runtime (libclang-rt-dev) for that CPU."
            _, _, words = str(error).partition("\n")
            raise MupqError(
                f"{c.toolchain.cc[0]} cannot link the sanitizers for {c.toolchain.machine}. "
                f"{remedy}\n{words}"
            ) from error
        if problem := _problem_starting(c.target, program):
            raise SanitizerStartError(
                f"the sanitizers of {c.toolchain.cc[0]} do not work here, even in an empty "
                f"program. {_MACOS_REMEDY if c.toolchain.mach_o else _LINUX_REMEDY}\n{problem}"
            )


def _problem_starting(target: Target, program: Path) -> str:
    qemu = [qemu_program(), "-cpu", target.board.qemu_cpu] if target.connection == "qemu" else []
    try:
        done = subprocess.run(
            [*qemu, str(program)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=START_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return f"It had not ended after {START_SECONDS:g} s."
    if done.returncode == 0:
        return ""
    return tool_failure("it", done.returncode, "\n".join(done.stderr.splitlines()[:5]))
