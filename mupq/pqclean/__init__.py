"""PQClean as a pinned dependency: fetched on first use, checked, and kept in the user's cache."""

from mupq.pqclean.cache import Tree, cached, fetch
from mupq.pqclean.pins import NEWER, OLDER, PINS, Pin
from mupq.pqclean.sources import FetchError

__all__ = ["NEWER", "OLDER", "PINS", "FetchError", "Pin", "Tree", "cached", "fetch"]
