"""Ways to damage a valid input, and how many of them each test tries.

The examples are the same in every run. PQV8_FUZZ=N tries N times as many, and new ones each time.
"""

import copy
import os

from hypothesis import HealthCheck, example, settings
from hypothesis import strategies as st

_TIMES = int(os.environ.get("PQV8_FUZZ") or 0)

_WORST_TEXTS = ("~nobody-at-all/x", "x" * 300, "-a\0b")
_AWKWARD_TEXTS = (
    *_WORST_TEXTS,
    *("", " ", ".", "..", "/", "*", "[", "a\nb", "\x1b[2J"),
    *("-1", "0", "1.5", "1e3", "0x10", "\N{SUPERSCRIPT TWO}", "9" * 5000, "true", "ref", "'", "-O"),
    *("$\\frac$", "$", "|", "\\", "<b>", "\N{HIRAGANA LETTER A}", "sign", "kem", "keypair"),
)
TEXTS = st.sampled_from(_AWKWARD_TEXTS) | st.text(max_size=8)
NUMBERS = st.sampled_from((0, 1, 2, 2**53 + 1, 2**63, 2**64 - 1)) | st.integers(0, 10**7)
_ODD = st.sampled_from((None, True, False, -1, 2**64, 1.0, float("nan"), float("inf")))
VALUES = st.recursive(
    TEXTS | NUMBERS | _ODD,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=2),
    max_leaves=4,
)


def examples(count):
    return settings(
        max_examples=count * max(_TIMES, 1),
        derandomize=not _TIMES,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def every_place(document, dumped):
    """Adds an example for each text in each place. Chance alone misses most of these pairs."""

    def decorate(test):
        changed = copy.deepcopy(document)
        for parent, key in list(_places(changed)):
            if isinstance(old := parent[key], dict | list):
                continue
            for text in _AWKWARD_TEXTS if _TIMES else _WORST_TEXTS:
                parent[key] = text
                test = example(dumped(changed))(test)
            parent[key] = old
        return test

    return decorate


@st.composite
def changed_values(draw, document, keep_types=False):
    """With `keep_types` most results are still valid, and so get past the reader."""
    document = copy.deepcopy(document)
    for _ in range(draw(st.integers(1, 4))):
        if not (places := list(_places(document))):
            break
        parent, key = places[draw(st.sampled_from(range(len(places))))]
        change = draw(st.sampled_from(("replace", "replace all", "remove", "repeat")))
        if change.startswith("replace"):
            old = parent[key]
            parent[key] = new = draw(_like(old) if keep_types else _like(old) | VALUES)
            for other, its_key in places if change == "replace all" else ():
                if repr(other[its_key]) == repr(old):
                    other[its_key] = copy.deepcopy(new)
        elif change == "remove":
            del parent[key]
        elif isinstance(parent, list):
            parent.append(copy.deepcopy(parent[key]))
        else:
            parent[draw(TEXTS)] = copy.deepcopy(parent[key])
    return document


@st.composite
def changed_bytes(draw, data, argv):
    """`argv` are pieces of the format's syntax, which random bytes would seldom hit."""
    for _ in range(draw(st.integers(1, 3))):
        starts = [0, *(index + 1 for index, byte in enumerate(data) if byte in b" \n")]
        start = draw(st.sampled_from(starts) | st.integers(0, len(data)))
        end = start + draw(st.sampled_from((0, 0, 0, 1, 2, 10, len(data))))
        pieces = st.sampled_from([*argv, *data.splitlines(keepends=True)]) | st.binary(max_size=4)
        data = data[:start] + draw(pieces) + data[end:]
    return data


def _places(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _like(value):
    if isinstance(value, bool):
        return st.booleans()
    if isinstance(value, str):
        return TEXTS
    if isinstance(value, list):
        of_numbers = all(type(each) is int for each in value)
        return st.lists(NUMBERS if of_numbers else st.sampled_from(value), max_size=7)
    return st.just({}) if isinstance(value, dict) else NUMBERS
