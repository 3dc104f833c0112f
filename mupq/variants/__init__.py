"""Starts a variant: an implementation that extends another and replaces parts of it."""

from mupq.variants.directory import create, default_tree
from mupq.variants.kernels import Kernel, replaceable
from mupq.variants.starter import starter_files

__all__ = ["Kernel", "create", "default_tree", "replaceable", "starter_files"]
