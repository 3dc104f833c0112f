"""Turns parsed JSON into the dataclasses of a run, as their annotations direct."""

import dataclasses
import functools
import types
import typing
from typing import Any, Literal, TypeVar

T = TypeVar("T")

_LARGEST = 2**64 - 1
# Tables follow the order of a map's keys, which means nothing in JSON and which tools change.
_OPERATIONS = ("keypair", "sign", "verify", "encaps", "decaps")
_SIZES = ("public-key", "secret-key", "signature", "ciphertext", "shared-secret")
_RANKS = {key: rank for rank, key in enumerate((*_OPERATIONS, *_SIZES))}


class ShapeError(Exception):
    """A value is not what its place calls for."""


def decode(kind: type[T], value: object) -> T:
    """Unknown keys are passed over, so a field can be added without a new format version."""
    return typing.cast(T, _decode(kind, value, ""))


def _decode(kind: Any, value: object, place: str) -> object:
    if kind is int:
        if type(value) is not int or not 0 <= value <= _LARGEST:
            raise ShapeError(f"{place} must be a whole number from 0 to 2^64 - 1")
        return value
    if kind is bool:
        return _expect(value, bool, place, "true or false")
    if kind is str:
        return _printable(_expect(value, str, place, "text"))

    origin, parameters = typing.get_origin(kind), typing.get_args(kind)
    if origin is Literal:
        if value not in parameters:
            raise ShapeError(f"{place} must be one of {', '.join(parameters)}")
        return value
    if origin is types.UnionType:  # always X | None
        return None if value is None else _decode(parameters[0], value, place)
    if origin is tuple:
        return _sequence(parameters[0], _expect(value, list, place, "a list"), place)

    members = _expect(value, dict, place, "an object")
    if origin is dict:
        return {
            _printable(key): _decode(parameters[1], members[key], f"{place}.{key}")
            for key in sorted(members, key=lambda key: _RANKS.get(key, len(_RANKS)))
        }
    return _record(kind, members, place)


def _sequence(kind: Any, items: list[Any], place: str) -> tuple[object, ...]:
    # Samples are nearly all of a file, so they are checked in bulk. The slow way finds the culprit.
    if kind is int and set(map(type, items)) == {int} and 0 <= min(items) <= max(items) <= _LARGEST:
        return tuple(items)
    return tuple(_decode(kind, item, f"{place}[{i}]") for i, item in enumerate(items))


def _printable(text: str) -> str:
    """A file name that is not UTF-8 leaves lone surrogates, which no report could write."""
    return text.encode(errors="backslashreplace").decode()


def _record(kind: type, members: dict[str, object], place: str) -> object:
    values = {}
    for name, annotation, required in _fields(kind):
        inner = f"{place}.{name}" if place else name
        if name in members:
            values[name] = _decode(annotation, members[name], inner)
        elif required:
            raise ShapeError(f"{inner} is missing")
    return kind(**values)


@functools.cache
def _fields(kind: type) -> list[tuple[str, object, bool]]:
    missing = dataclasses.MISSING
    return [
        (field.name, field.type, field.default is missing and field.default_factory is missing)
        for field in dataclasses.fields(kind)
    ]


def _expect(value: object, kind: type[T], place: str, description: str) -> T:
    if not isinstance(value, kind):
        raise ShapeError(f"{place} must be {description}")
    return value
