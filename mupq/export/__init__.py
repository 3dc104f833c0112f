"""Export: one implementation as a folder of sources that builds without pqv8."""

from mupq.export.cipher import cipher_contents, compiler_for, only_board
from mupq.export.fixed_key import read_key
from mupq.export.folder import flat_contents, tuning, write
from mupq.export.pqclean_layout import pqclean_contents, pqclean_meta

__all__ = [
    "cipher_contents",
    "compiler_for",
    "flat_contents",
    "only_board",
    "pqclean_contents",
    "pqclean_meta",
    "read_key",
    "tuning",
    "write",
]
