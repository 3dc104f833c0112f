"""Turns a configuration into one with AddressSanitizer and UBSan."""

import tempfile
from dataclasses import replace
from pathlib import Path

from mupq.build.checked_neon import checked_neon
from mupq.build.model import Configuration
from mupq.build.toolchain import ask
from mupq.errors import MupqError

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
    c = configuration
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "empty.c")
        source.write_text("#include <sanitizer/asan_interface.h>\nint main(void) { return 0; }\n")
        try:
            ask([*c.toolchain.cc, *c.cflags, *c.ldflags, "-o", f"{source}.out", str(source)])
        except MupqError as error:
            remedy = "Install its libasan and libubsan."
            if c.toolchain.family == "clang":
                remedy = "Use --cc gcc, or install clang's runtime (libclang-rt-dev) for that CPU."
            _, _, words = str(error).partition("\n")
            raise MupqError(
                f"{c.toolchain.cc[0]} cannot link the sanitizers for {c.toolchain.machine}. "
                f"{remedy}\n{words}"
            ) from error
