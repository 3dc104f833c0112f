"""Which implementations link PQClean's common code under --symmetric pqclean, and which copy."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from mupq import pqclean
from mupq.build.model import Configuration
from mupq.discover import Implementation, Scheme

_OUR_STREAMS = re.compile(rb'#\s*include\s*"(aes_stream|shake_stream|shake_x2|keccak)\.h"')


def with_pqclean_common(
    configuration: Configuration,
    implementations: Sequence[Implementation],
    note: Callable[[str], None],
) -> Configuration:
    """Fetches PQClean only for an implementation that can use it and is in no such tree."""
    needed = any(not _common_beside(i.scheme) and not _needs_ours(i) for i in implementations)
    common = pqclean.fetch(pqclean.NEWER, note=note).directory / "common" if needed else None
    return replace(configuration, symmetric="pqclean", pqclean_common=common)


def pqclean_common(configuration: Configuration, implementation: Implementation) -> Path | None:
    if configuration.symmetric != "pqclean" or _needs_ours(implementation):
        return None
    return _common_beside(implementation.scheme) or configuration.pqclean_common


def _common_beside(scheme: Scheme) -> Path | None:
    """Each PQClean tree's schemes go with its own common/."""
    common = scheme.directory.parent.parent / "common"
    header = common / "randombytes.h"
    is_pqclean = header.is_file() and b"PQCLEAN_RANDOMBYTES_H" in header.read_bytes()
    return common if is_pqclean and (common / "fips202.c").is_file() else None


def _needs_ours(implementation: Implementation) -> bool:
    """Whether it includes a header of ours that PQClean's common/ has nothing like."""
    files = [file for file in implementation.files if file.is_file()]
    own_headers = {os.fsencode(file.stem) for file in files if file.suffix == ".h"}
    return any(set(_OUR_STREAMS.findall(file.read_bytes())) - own_headers for file in files)
