"""The discover stage: which schemes there are, and which of them the user chose."""

from mupq.discover.model import Catalog, Implementation, Problem, Requirement, Scheme, Security
from mupq.discover.selection import groups_of
from mupq.discover.trees import discover, find

__all__ = [
    "Catalog",
    "Implementation",
    "Problem",
    "Requirement",
    "Scheme",
    "Security",
    "discover",
    "find",
    "groups_of",
]
