"""Reads the options that take a list with commas. A comma that belongs to one value stays in it."""

import argparse
import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from mupq.boards import platform_named
from mupq.build import OPTIMISATIONS
from mupq.engine.job import MAX_MESSAGE_BYTES
from mupq.run import Settings

T = TypeVar("T")

LTO_LIST = "--lto-list"  # stands for -l with a value, which argparse cannot tell from a scheme
_LTO_WORDS = {"both": (False, True), "off": (False,), "on": (True,), "no": (False,), "yes": (True,)}
_USUAL_LENGTHS = {0, 16, 32, Settings.message_bytes, 64, 128, 256, 512}
_COMPILER = re.compile(r"(ccache\s|([^\s,]*[-/])?(gcc|clang|cc)(-[\d.]+)?([\s,]|$))")


class Several(tuple[Any, ...]):
    """The values of an option that was given more than one."""


def each(value: Any) -> Sequence[Any]:
    """Return an option's values, be they one or several."""
    return value if isinstance(value, Several) else [value]


def platforms(text: str) -> Any:
    names = _joined(text, lambda path: os.path.isfile(os.path.expanduser(path)))  # noqa: PTH111, PTH113
    if names == [text]:
        return platform_named(text)
    return _values(text, (platform_named(os.path.expanduser(name)) for name in names))  # noqa: PTH111


def optimisations(text: str) -> Any:
    words = _words(text)
    if unknown := [word for word in words if word not in OPTIMISATIONS]:
        choices = ", ".join(OPTIMISATIONS)
        raise argparse.ArgumentTypeError(f"invalid choice: '{unknown[0]}' (choose from {choices})")
    return _values(text, words)


def lto(text: str) -> Any:
    return _values(text, (value for word in _words(text.lower()) for value in _LTO_WORDS[word]))


def is_lto_list(text: str) -> bool:
    words = _words(text.lower())
    return bool(words) and all(word in _LTO_WORDS for word in words)


def compilers(text: str) -> Any:
    """Split commands at their commas, but not at those of a path, a quoted word or a flag."""
    commands, start = [], 0
    for match in re.finditer(r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.|,""", text):
        if match[0] == "," and _ends_a_command(text[start : match.start()], text[match.end() :]):
            commands.append(text[start : match.start()])
            start = match.end()
    if not commands:
        return text
    stripped = filter(None, map(str.strip, (*commands, text[start:])))
    return _values(text, map(os.path.expanduser, stripped))


def _ends_a_command(before: str, after: str) -> bool:
    """Tell whether the comma between these two texts separates two compilers."""
    words = before.split() or [""]
    word, rest = words[-1], re.split(r"\s", after)[0].split(",")
    longer = (",".join([word, *rest[:count]]) for count in range(1, len(rest) + 1))
    if any(map(os.path.exists, longer)):
        return False
    if "/" in word and re.match(r"[^/~\s]+/", after):  # a path on the board, which we cannot see
        return False
    if word.startswith("-D") or re.match(r"\w+=", word):
        return bool(re.match(r"\s", after) and _COMPILER.match(after.lstrip()))
    has_flags = any(each.startswith("-") for each in words)
    return not has_flags or bool(_COMPILER.match(after.lstrip()))


def lengths(text: str) -> Any:
    """Read lengths in bytes. What looks like one number with its thousands set off is refused."""
    for match in re.finditer(r"(?<!\d)(?=(\d{1,3}(?:,\d{3})+)(?!\d))", text):
        groups = match[1].split(",")
        for count in range(len(groups), 1, -1):
            if _may_be_one_number(groups[:count], text):
                number = int("".join(groups[:count]))
                typed, apart = ",".join(groups[:count]), (str(int(g)) for g in groups[:count])
                raise argparse.ArgumentTypeError(
                    f"'{typed}' could be one length or {count}. "
                    f"Write {number} for one, or '{', '.join(apart)}' with the spaces for a list"
                )
    return _values(text, map(_length, _words(text)))


def _may_be_one_number(groups: Sequence[str], text: str) -> bool:
    """Tell 1,500 and 16,384 from lists such as 32,100 and 64,128,256."""
    number = int("".join(groups))
    if any(group.startswith("0") for group in groups[1:]) or number.bit_count() == 1:
        return int(groups[0]) > 0 or groups[1].startswith("0")
    if len(groups) > 2 or len(groups[0]) > 2 or not _USUAL_LENGTHS.isdisjoint(map(int, groups)):
        return False
    # A longer list shows what it is by rising.
    values = list(map(int, re.findall(r"\d{1,9}", text)))
    return len(values) == 2 or values != sorted(values)


def _length(word: str) -> int:
    try:
        value = int(word)
    except ValueError:
        raise argparse.ArgumentTypeError(f"'{word}' is not a whole number of bytes") from None
    if not 0 <= value <= MAX_MESSAGE_BYTES:
        raise argparse.ArgumentTypeError(f"must be from 0 to {MAX_MESSAGE_BYTES}")
    return value


def _words(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split(","))))


def _joined(text: str, is_whole: Callable[[str], bool]) -> list[str]:
    """Split at commas, keeping together the longest stretches that are one value."""
    pieces, values = text.split(","), []
    while pieces:
        counts = range(len(pieces), 1, -1)
        count = next((n for n in counts if is_whole(",".join(pieces[:n]).strip())), 1)
        values.append(",".join(pieces[:count]).strip())
        del pieces[:count]
    return list(filter(None, values)) if "," in text else [text]


def _values(text: str, values: Iterable[T]) -> T | Several:
    """Return the only value, or else them all. One that is repeated counts once."""
    if not (distinct := Several(dict.fromkeys(values))):
        raise argparse.ArgumentTypeError(f"'{text}' holds no value")
    return distinct if len(distinct) > 1 else distinct[0]
