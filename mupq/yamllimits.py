"""Refuses YAML that is too large or too deep, before anything recurses into it.

An alias counts as a copy of what it names, so a few lines cannot stand for a billion values.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import yaml

MOST_BYTES = 256 << 10
MOST_VALUES = 20_000
MOST_DEPTH = 32


class LimitError(Exception):
    def __init__(self, event: yaml.Event, complaint: str) -> None:
        super().__init__(complaint)
        self.line = event.start_mark.line + 1 if event.start_mark else 1


@dataclass
class _Extent:
    anchor: str | None = None
    values: int = 1
    characters: int = 0
    depth: int = 0


def check(events: Iterable[yaml.Event]) -> None:
    unfinished = [_Extent(values=0)]  # the file, and each list or mapping that is open
    anchored: dict[str | None, _Extent] = {}
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            unfinished.append(_Extent(event.anchor, depth=1))
            _check_depth(event, len(unfinished) - 1)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            part = unfinished.pop()
        elif isinstance(event, yaml.ScalarEvent):
            part = _Extent(event.anchor, characters=len(event.value))
        elif isinstance(event, yaml.AliasEvent):
            if any(each.anchor == event.anchor for each in unfinished):
                raise LimitError(event, f"puts *{event.anchor} into itself")
            part = anchored.get(event.anchor, _Extent())  # the composer names an unknown one
        else:
            continue
        if part.anchor:
            anchored[part.anchor] = part
        _check_depth(event, len(unfinished) - 1 + part.depth)
        _add(event, part, unfinished[-1])


def _check_depth(event: yaml.Event, depth: int) -> None:
    if depth > MOST_DEPTH:
        raise LimitError(event, f"is nested more than {MOST_DEPTH} deep")


def _add(event: yaml.Event, part: _Extent, whole: _Extent) -> None:
    whole.values += part.values
    whole.characters += part.characters
    whole.depth = max(whole.depth, part.depth + 1)
    if whole.values > MOST_VALUES:
        raise LimitError(event, f"holds more than {MOST_VALUES:,} keys and values")
    if whole.characters > MOST_BYTES:
        raise LimitError(event, f"grows past {MOST_BYTES >> 10} KiB through its aliases")
