"""Turns a configuration into one with AddressSanitizer and UBSan."""

import itertools
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mupq import paths, tools
from mupq.boards import Target
from mupq.build.configuration import Configuration
from mupq.build.executor import directory_name
from mupq.errors import MupqError

START_SECONDS = 30.0
# -O3 is slow to compile, and removes more accesses before they are checked.
_OPTIMISATION = "-O1"
_FLAGS = (
    "-fsanitize=address,undefined",
    # These three test every pointer, at great cost. Using such a pointer is still reported.
    "-fno-sanitize=null,object-size,pointer-overflow",
    "-fno-sanitize-recover=all",
    "-g1",
    "-DPQV8_SANITIZE",  # the harness then refuses to measure
)
# Like the harness, it does not search for leaks, which QEMU cannot do.
_EMPTY_PROGRAM = """\
#include <sanitizer/asan_interface.h>
const char *__asan_default_options(void) { return "detect_leaks=0"; }
int main(void) { return 0; }
"""
_LINUX_REMEDY = (
    "lift any `ulimit -v`, since AddressSanitizer needs a large address space. Under a kernel with "
    "39-bit addresses, as on a Raspberry Pi 3 or 4, name an older compiler with --cc, such as "
    "gcc-12, or test on another machine."
)
_MACOS_REMEDY = "older runtimes hang on macOS 26.4: update Xcode, or name a newer clang with --cc."
_NEON_PREAMBLE = """\
#include_next <arm_neon.h>
#ifndef PQV8_CHECKED_NEON_H
#define PQV8_CHECKED_NEON_H
#define PQV8_INLINE static __inline__ __attribute__((__always_inline__, __unused__))
PQV8_INLINE void pqv8_touch(const void *start, int size) {
    const volatile char *bytes = (const volatile char *)start;
    int i;
    for (i = 0; i < size; i += 16) (void)bytes[i];
    (void)bytes[size - 1];
}"""


class SanitizerStartError(MupqError):
    """This compiler's sanitizers cannot start on this machine."""


def sanitized(configuration: Configuration, keep_optimisation: bool = False) -> Configuration:
    """Add the sanitizers to a configuration, and see that their runtime starts."""
    c = configuration
    cflags = [flag for flag in c.cflags if keep_optimisation or not flag.startswith("-O")]
    cflags = [*([] if keep_optimisation else [_OPTIMISATION]), *_FLAGS, *cflags]
    if "asimd" in c.board.architecture.features:
        cflags += ["-isystem", str(_checked_neon())]
    # Instrumentation makes compilers warn of paths that do not exist.
    result = replace(c, cflags=tuple(cflags), ldflags=_ldflags(c), strict=False)
    _require_runtime(result)
    return result


def _ldflags(configuration: Configuration) -> tuple[str, ...]:
    """Link the shared C library that the runtime needs, by its path, so QEMU needs no option."""
    flags = [flag for flag in configuration.ldflags if flag != "-static"]
    toolchain, name = configuration.toolchain, configuration.board.architecture.loader
    if toolchain.mach_o:
        return tuple(flags)
    # A random address can fall where an older runtime wants its heap.
    flags += ["-no-pie", "-pthread"]
    if configuration.target.emulated:
        loader = Path(toolchain.compile(f"-print-file-name={name}"))
        if loader.is_absolute():
            libraries = loader.parent.resolve()
            flags += [f"-Wl,--dynamic-linker={libraries / name}"]
            flags += [f"-Wl,--disable-new-dtags,-rpath,{libraries}"]
    if toolchain.family == "gcc":
        flags += ["-static-libasan", "-static-libubsan"]
    return tuple(flags)


def _require_runtime(configuration: Configuration) -> None:
    """Link and run an empty program, so that a broken runtime is not blamed on a scheme."""
    c, cc = configuration, configuration.toolchain.cc[0]
    paths.build_root().mkdir(parents=True, exist_ok=True)  # programs may be barred from /tmp
    with tempfile.TemporaryDirectory(dir=paths.build_root()) as scratch:
        source, program = Path(scratch, "empty.c"), Path(scratch, "empty")
        source.write_text(_EMPTY_PROGRAM)
        try:
            c.toolchain.compile(*c.cflags, *c.ldflags, "-o", str(program), str(source))
        except tools.ToolError as error:
            remedy = "install its libasan and libubsan."
            if c.toolchain.family == "clang":
                remedy = "use --cc gcc, or install clang's runtime (libclang-rt-dev) for that CPU."
            cause = f"{cc} cannot link the sanitizers for {c.toolchain.machine}:\n{error.output}"
            raise MupqError(cause, remedy) from error
        if problem := _problem_starting(c.target, program):
            raise SanitizerStartError(
                f"the sanitizers of {cc} do not work here, even in an empty program:\n{problem}",
                _MACOS_REMEDY if c.toolchain.mach_o else _LINUX_REMEDY,
            )


def _problem_starting(target: Target, program: Path) -> str:
    try:
        done = subprocess.run(
            [*target.launcher, str(program)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=START_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"It had not ended after {START_SECONDS:g} s."
    if done.returncode == 0:
        return ""
    return tools.describe_exit("it", done.returncode, "\n".join(done.stderr.splitlines()[:5]))


def _checked_neon() -> Path:
    """Write an arm_neon.h whose loads and stores first touch their memory; give its directory.

    AddressSanitizer does not see those of several registers, such as vld4q_u8 and vld1q_u8_x4.
    """
    text = "\n".join([_NEON_PREAMBLE, *_neon_wrappers(), "#endif", ""])
    directory = paths.build_root() / directory_name("checked-neon", text)
    if not (directory / "arm_neon.h").exists():
        directory.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=directory, delete=False) as draft:
            draft.write(text)
        Path(draft.name).replace(directory / "arm_neon.h")
    return directory


def _neon_wrappers() -> Iterator[str]:
    shapes = itertools.product(("uint", "int"), (8, 16, 32, 64), (64, 128), (2, 3, 4))
    for kind, bits, width, registers in shapes:
        element = f"{kind}{bits}_t"
        vectors = f"{kind}{bits}x{width // bits}x{registers}_t"
        suffix = f"{'q' if width == 128 else ''}_{'u' if kind == 'uint' else 's'}{bits}"
        touch = f"pqv8_touch(p, {registers * width // 8});"
        for form in (f"{registers}{suffix}", f"1{suffix}_x{registers}"):
            load, store = f"vld{form}", f"vst{form}"
            yield (
                f"PQV8_INLINE {vectors} pqv8_{load}(const {element} *p) "
                f"{{ {touch} return {load}(p); }}\n"
                f"PQV8_INLINE void pqv8_{store}({element} *p, {vectors} v) "
                f"{{ {touch} {store}(p, v); }}"
            )
            yield from (f"#undef {name}\n#define {name} pqv8_{name}" for name in (load, store))
