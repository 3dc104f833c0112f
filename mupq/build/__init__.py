"""The build stage: implementations become harness programs for one board."""

from mupq.build.configuration import OPTIMISATIONS, configure
from mupq.build.counting import build_log_reader, build_plugin
from mupq.build.model import Built, Configuration, Driver, Flavour, Toolchain
from mupq.build.obstacles import obstacle
from mupq.build.programs import build, replaced_symbols
from mupq.build.size import code_size

__all__ = [
    "OPTIMISATIONS",
    "Built",
    "Configuration",
    "Driver",
    "Flavour",
    "Toolchain",
    "build",
    "build_log_reader",
    "build_plugin",
    "code_size",
    "configure",
    "obstacle",
    "replaced_symbols",
]
