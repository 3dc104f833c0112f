"""Turns a configuration into one with AddressSanitizer and UBSan."""

import itertools
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mupq import paths
from mupq.build.configuration import directory_name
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


def sanitized(configuration: Configuration, keep_optimisation: bool = False) -> Configuration:
    """The flags give it a build directory of its own, and a harness that refuses to measure."""
    c = configuration
    cflags = [flag for flag in c.cflags if keep_optimisation or not flag.startswith("-O")]
    cflags = [*([] if keep_optimisation else [_OPTIMISATION]), *_FLAGS, *cflags]
    if c.target.board.architecture == "aarch64":
        cflags += ["-isystem", str(_checked_neon())]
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


def _checked_neon() -> Path:
    """A directory with an arm_neon.h in which loads and stores first touch their memory.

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
