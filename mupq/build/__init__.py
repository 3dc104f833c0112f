"""The build stage: implementations become programs for one board, here or on the board itself."""

from mupq.build.builder import build, replaced_symbols, skip_reason
from mupq.build.built import Built
from mupq.build.configuration import OPTIMISATIONS, Configuration, configure
from mupq.build.own_symmetric import with_own_symmetric
from mupq.build.plan import HASHING, KERNELS, MEMORY, PLAIN, Program
from mupq.build.size import code_size, has_constructor, prepared_code_size
from mupq.build.toolchain import Toolchain
from mupq.discover.scanner import Scanner

__all__ = [
    "HASHING",
    "KERNELS",
    "MEMORY",
    "OPTIMISATIONS",
    "PLAIN",
    "Built",
    "Configuration",
    "Program",
    "Scanner",
    "Toolchain",
    "build",
    "code_size",
    "configure",
    "has_constructor",
    "prepared_code_size",
    "replaced_symbols",
    "skip_reason",
    "with_own_symmetric",
]
