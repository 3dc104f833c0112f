"""Which inlined functions an instruction came from.

The program that runs has no debug information. That is read from a twin, built with -g.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from mupq.build import Configuration, Toolchain
from mupq.build.toolchain import ask, binutil
from mupq.errors import MupqError
from mupq.profile.program import read_words, short_name

Chain = tuple[str, ...]  # inlined functions, the outermost first

_INTRINSICS = re.compile(r"\barm_(neon|acle|sve|fp16)\.h:")
_ADDRESSES_AT_ONCE = 10_000  # which fit any command line


def with_debug_information(configuration: Configuration) -> Configuration:
    return replace(configuration, cflags=(*configuration.cflags, "-g"))


def find_chains(
    toolchain: Toolchain, twin: Path, words: Mapping[int, int], prefix: str
) -> dict[int, Chain]:
    if read_words(twin, words) != words:
        raise MupqError("-g changes the code, so --inlined needs --cflags -g, which measures that")
    command = [binutil(toolchain, "addr2line"), "-a", "-f", "-i", "-e", str(twin)]
    addresses, chains = [hex(address) for address in sorted(words)], {}
    for first in range(0, len(addresses), _ADDRESSES_AT_ONCE):
        answer = ask([*command, *addresses[first : first + _ADDRESSES_AT_ONCE]])
        for entry in re.split(r"^0x", answer, flags=re.MULTILINE)[1:]:
            # A name and a place for each frame, from the innermost to the function that holds it.
            address, *lines = entry.splitlines()
            frames = list(zip(lines[::2], lines[1::2], strict=True))[:-1]
            names = [name for name, place in reversed(frames) if not _INTRINSICS.search(place)]
            chains[int(address, 16)] = tuple(short_name(name, prefix) for name in names)
    return chains
