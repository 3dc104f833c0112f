"""Precompiles arm_neon.h for the tests' builds: gcc spends half its time on our code reading it.

The header must then come first in each file, which a user's code may not expect. So only strict
builds do this. The objects are the same bytes either way.
"""

from dataclasses import replace
from pathlib import Path

from mupq import paths
from mupq.build.commands import STRICT_FLAGS
from mupq.build.model import Configuration
from mupq.build.toolchain import ask
from mupq.build.units import Unit


def with_precompiled_neon(configuration: Configuration, unit: Unit) -> Unit:
    """The caller holds the lock of the build directory."""
    c, implementation = configuration, unit.implementation
    is_neon = any("asimd" in each.features for each in implementation.requirements)
    is_ours = implementation.directory.is_relative_to(paths.data_root())
    if not (c.strict and c.toolchain.family == "gcc" and not c.lto and is_neon and is_ours):
        return unit
    header = unit.build_directory / "neon.h"
    compiled, draft = Path(f"{header}.gch"), Path(f"{header}.new")
    if not compiled.exists():
        header.write_text("#include <arm_neon.h>\n", encoding="utf-8")
        ask([*c.toolchain.cc, *c.cflags, *STRICT_FLAGS, "-c", str(header), "-o", str(draft)])
        draft.replace(compiled)
    return replace(unit, first_header=header)
