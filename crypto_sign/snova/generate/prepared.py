"""The sizes of prepared keys. The C asserts that they are those of its layouts."""

from typing import NamedTuple

from .table import ParameterSet, packed_bytes


class Sizes(NamedTuple):
    public: int
    secret: int


def has_prepared_keys(parameters: ParameterSet) -> bool:
    """Tell whether a set has fixed coefficients, and a shape that Toom-Cook takes."""
    return parameters.round.number == 3 and parameters.rank >= 4 and parameters.o < 16


def of_ref(parameters: ParameterSet) -> Sizes:
    """Give the sizes for prepared/ref, which packs the structures of keys.h."""
    v, o, rank, r = parameters.v, parameters.o, parameters.rank, parameters.r
    coefficients = o * parameters.round.terms(rank, r) * (r * r + r * rank + 2 * rank**2)
    public = parameters.m1 * (v + o) ** 2 * rank**2
    secret = (v * o + parameters.m1 * v * (v + 2 * o)) * rank**2
    return _around(
        parameters, packed_bytes(coefficients + public), packed_bytes(coefficients + secret)
    )


def of_aarch64(parameters: ParameterSet) -> Sizes:
    """Give the sizes for prepared/aarch64, whose layout is in evaluated.h."""
    v, o, rank, m1 = parameters.v, parameters.o, parameters.rank, parameters.m1
    oil_start = v + v * rank % 2
    group = _divide_up(m1, _divide_up(m1 * parameters.r, 32))

    def values(rows: int, length: int) -> int:
        members = (min(group, m1 - first) for first in range(0, m1, group))
        vectors = sum(_divide_up(each * packed_bytes(length * rank), 16) for each in members)
        return (2 * rank - 1) * rows * 16 * vectors

    t = o * rank * 16 * _divide_up(v, 32)
    return _around(
        parameters, values(oil_start + o, oil_start + o), values(v, oil_start + 2 * o) + t
    )


def _around(parameters: ParameterSet, public_body: int, secret_body: int) -> Sizes:
    return Sizes(
        public_body + parameters.round.key_hash_bytes, secret_body + parameters.secret_key_bytes
    )


def _divide_up(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)
