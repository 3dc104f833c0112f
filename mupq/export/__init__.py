"""Export: one implementation as a flat folder of sources that needs nothing else."""

from mupq.export.folder import contents, write

__all__ = ["contents", "write"]
