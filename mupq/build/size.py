"""The size of a scheme's own code, without common/ and the harness."""

import re
from dataclasses import replace

from mupq.build.configuration import LTO_FLAG
from mupq.build.model import Built, CodeSize, Configuration
from mupq.build.programs import build
from mupq.build.toolchain import ask, first_installed
from mupq.errors import MupqError

# ELF and Mach-O section names. Unwind tables, notes and debugging data count as none of these.
_TEXT = re.compile(r"\.text|\.rodata|\.data\.rel\.ro|__text|__const|__cstring|__literal")
_DATA = re.compile(r"\.t?data(?!\.rel\.ro)|__data")
_BSS = re.compile(r"\.t?bss|__bss|__common")


def code_size(configuration: Configuration, built: Built) -> CodeSize:
    """LTO merges the scheme with everything else, so its files are then compiled again, apart."""
    if configuration.lto:
        cflags = tuple(flag for flag in configuration.cflags if not flag.startswith(LTO_FLAG))
        [built] = build(replace(configuration, lto=False, cflags=cflags), [built.implementation])
    if built.error:
        raise MupqError(built.error)
    if not built.objects:
        return CodeSize(0, 0, 0)
    tool = first_installed(f"{configuration.toolchain.machine}-size", "llvm-size", "size")
    listing = ask([tool, "-A", "-d", *map(str, built.objects)])
    sections = re.findall(r"^(\S+)\s+(\d+)\s+\d+\s*$", listing, re.MULTILINE)
    text, data, bss = (
        sum(int(size) for name, size in sections if kind.match(name))
        for kind in (_TEXT, _DATA, _BSS)
    )
    return CodeSize(text, data, bss)
