"""Says which candidates of NIST's third round of additional signatures a comparison lacks."""

import re
from collections.abc import Iterator, Sequence

from mupq.kinds import SIGN
from mupq.store import Result

# How the names of each one's parameter sets begin, without punctuation.
_FAMILIES = {
    "FAEST": "faest",
    "HAWK": "hawk",
    "MAYO": "mayo",
    "MQOM": "mqom",
    "QR-UOV": "qruov",
    "SDitH": "sdith",
    "SNOVA": "snova",
    "SQIsign": "sqisign",
    "UOV": "(pq|u)?ov",
}


def absent_candidates(results: Sequence[Result]) -> Iterator[str]:
    """Yield a sentence if the results set a candidate beside another family of signatures."""
    signatures = (each.scheme for each in results if each.kind == SIGN.name)
    names = {re.sub("[^a-z0-9]", "", scheme.lower()) for scheme in signatures}
    of_each = {
        family: set(filter(re.compile(start).match, names)) for family, start in _FAMILIES.items()
    }
    absent = [family for family, its in of_each.items() if not its]
    is_comparison = any(its and its != names for its in of_each.values())
    if absent and is_comparison:
        call = "NIST's third round of additional signatures"
        yield f"Absent candidates of {call}: {', '.join(absent)}."
