"""Reads the lists that an implementation has in META.yml or IMPL.yml: claims, platforms, macros."""

import re
from collections.abc import Iterator

from mupq import names
from mupq.discover.model import Requirement
from mupq.errors import suggest
from mupq.kinds import COUNTER_MODE, DETACHED_API, FIXED_KEY, PREPARED_KEYS
from mupq.yamlfile import Value, comma_separated

_CLAIMS = (
    DETACHED_API,
    "unaligned-buffers",
    "overlapping-buffers",
    "randombytes-failure",
    PREPARED_KEYS,
    "thread-safe",
    "no-heap",
    "wipes-secrets",
    "constant-time",
    COUNTER_MODE,
    FIXED_KEY,
)
_NO_BOARD = "which no board has, so the entry is never met."
_NAME = r"[A-Za-z_]\w*"


def claims(listed: Value) -> frozenset[str]:
    found = (each.read(lambda claim: claim.choice(_CLAIMS), "") for each in listed.items())
    return frozenset(filter(None, found))


def requirements(platforms: Value) -> tuple[Requirement, ...]:
    return tuple(each for platform in platforms.entries() for each in _requirements(platform))


def _requirements(platform: Value) -> Iterator[Requirement]:
    """Yield one for each architecture of an entry, which may be no more than their names."""
    architectures, flags, systems = platform, Value(platform.path), Value(platform.path)
    if not platform.is_text:
        platform.warn_of_keys_but(("architecture", "operating_systems", "required_flags"))
        architectures = platform["architecture"]
        flags, systems = platform["required_flags"], platform["operating_systems"]
    if not architectures.items() or not all(architectures.texts()):
        raise architectures.error("is missing")
    words: list[Value] = flags.read(Value.words, [])
    listed: list[Value] = systems.read(Value.items, [])
    its_systems = tuple(_known(each, names.SYSTEM_NAMES, each.text()) for each in listed)
    for each in architectures.items():
        name = _known(each, names.ARCHITECTURE_NAMES, each.text().lower())
        features = frozenset(feature for word in words for feature in _features(name, word))
        yield Requirement(name, its_systems, features)


def _known(value: Value, table: names.Aliases, otherwise: str) -> str:
    if meant := names.meant_by(value.text(), table):
        return meant[0]
    value.warn(f"names '{value.text()}', {_NO_BOARD}{suggest(value.text(), table)}")
    return otherwise


def _features(architecture: str, flag: Value) -> list[str]:
    table = names.FEATURE_NAMES.get(architecture, {})
    meant = names.meant_by(flag.text(), table)
    if table and not meant:
        flag.warn(f"names '{flag.text()}', {_NO_BOARD} Boards can have {', '.join(table)}.")
    return meant or [flag.text().lower()]


def defines(listed: Value) -> tuple[str, ...]:
    """Return each macro as NAME or NAME=VALUE."""
    found = []
    for entry in listed.entries():
        for macro in _macros(entry, alone=listed.is_text):
            if not re.fullmatch(rf"{_NAME}(=.*)?", macro):
                raise entry.error(f"must be NAME or NAME=VALUE, not '{macro}'")
            if re.fullmatch(rf"{_NAME}=\w*[\s;]+{_NAME}(=[^=].*)", macro):
                entry.warn(f"has '{macro}', which is one macro; put a comma between two")
            found.append(macro)
    return tuple(found)


def _macros(entry: Value, alone: bool) -> list[str]:
    """Split an entry at each comma that starts another macro. Other commas are part of a value.

    An entry that is not `alone` is one of a YAML list, which has commas of its own.
    """
    first, *pieces = comma_separated(entry.text())
    macros, in_doubt = [first], False
    for piece in pieces:
        in_value, is_name = "=" in macros[-1], bool(re.fullmatch(_NAME, piece.strip()))
        is_assignment = bool(re.match(rf"\s*{_NAME}=(?!=)", piece))
        in_doubt |= in_value and (is_name if alone else is_assignment)
        if not piece.strip() and (len(macros) > 1 or not in_value):
            continue
        if not in_value or is_assignment or (is_name and alone and piece[0].isspace()):
            macros.append(piece)
        else:
            macros[-1] += f",{piece}"
    macros = [macro.strip() for macro in macros]
    if in_doubt:
        read = " and ".join(f"'{macro}'" for macro in macros)
        entry.warn(f"is read as {read}; to be sure, give each macro a line that starts with '- '")
    return macros
