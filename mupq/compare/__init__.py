"""Compares the speed samples of two runs, or of two implementations in one."""

from mupq.compare.gate import judge
from mupq.compare.rows import Comparison, Side, compare
from mupq.compare.tables import sections

__all__ = ["Comparison", "Side", "compare", "judge", "sections"]
