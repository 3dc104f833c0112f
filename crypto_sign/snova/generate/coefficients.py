"""The fixed coefficients A, B, Q1 and Q2 of a parameter set, as aarch64 keeps them.

ref derives them at run time, so the KATs check this module against the specification.
"""

import hashlib
import textwrap
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import accumulate, count
from operator import xor
from pathlib import Path
from typing import NamedTuple

from .field import first_column, matrix_s, multiply, plus_multiple
from .table import ParameterSet

_Matrix = list[list[int]]
_Array = Sequence["int | _Array"]

_LABEL = b"SNOVA_ABQ"
# Beside snova/ and not in it, since with --out that may be a link to another tree's.
TABLES_DIRECTORY = Path("snova_coefficients")


class _Terms(NamedTuple):
    """The coefficients of every equation's terms in turn. A Q is given by its coordinates."""

    a: list[_Matrix]
    b: list[_Matrix]
    q1: _Matrix
    q2: _Matrix


def tables_of(parameters: ParameterSet) -> dict[Path, str]:
    """Render a set's tables by their paths below crypto_sign/: none if the key gives the terms.

    A directory's name holds all that its table depends on, so sets with equal tables share a file.
    """
    if not parameters.round.fixed_coefficients(parameters.rank):
        return {}
    terms = _terms(parameters)
    name = f"round{parameters.round.number}-o{parameters.o}-l{parameters.rank}-r{parameters.r}"
    tables = {
        f"{name}/fixed_coefficients.h": _coefficients(terms),
        f"{name}-m{parameters.m1}/fixed_slots.h": _slots(terms, parameters),
    }
    return {TABLES_DIRECTORY / path: _text(members) for path, members in tables.items()}


def _terms(parameters: ParameterSet) -> _Terms:
    rank, r, rules = parameters.rank, parameters.r, parameters.round
    per_equation = rules.terms(rank, r)
    terms = parameters.o * per_equation
    a_size, b_size = terms * r * r, terms * r * rank
    q1_start = 2 * per_equation * rank**2 if rules.overlapping_q else a_size + b_size
    nibbles = _nibbles(a_size + b_size + 2 * terms * rank)

    a = _matrices(nibbles[:a_size], r, r)
    b = _matrices(nibbles[a_size : a_size + b_size], r, rank)
    if r == rank:
        a, b = list(map(_invertible, a)), list(map(_invertible, b))
    q = [
        _first_column(polynomial, nonzero=rules.nonzero_polynomials)
        for polynomial in _chunks(nibbles[q1_start : q1_start + 2 * terms * rank], rank)
    ]
    return _Terms(a, b, q[:terms], q[terms:])


def _coefficients(terms: _Terms) -> dict[str, _Array]:
    """Give the members of a snova_coefficients; coefficients.h gives their meaning."""
    columns = range(len(terms.a[0]))
    return {
        "a": [_by_term(_paired([row[w] for row in each]) for each in terms.a) for w in columns],
        "b": [_by_term(_paired(each[w]) for each in terms.b) for w in columns],
        "q": [_by_term(terms.q1), _by_term(terms.q2)],
    }


def _slots(terms: _Terms, parameters: ParameterSet) -> dict[str, _Array]:
    """Give the members of a snova_slots, as terms.c works them out for other sets."""
    o, m1, coordinates = parameters.o, parameters.m1, range(parameters.rank)
    per_equation = len(terms.a) // o
    per_matrix = o * (per_equation // m1) + min(o, per_equation % m1)
    per_matrix += per_matrix % 2
    free = [count(j * per_matrix) for j in range(m1)]
    slots = [next(free[(e + alpha) % m1]) for e in range(o) for alpha in range(per_equation)]

    def products(of_q1: int, of_q2: int) -> list[int]:
        row = [0] * (m1 * per_matrix)
        for slot, q1, q2 in zip(slots, terms.q1, terms.q2, strict=True):
            row[slot] = multiply(q1[of_q1], q2[of_q2])
        return _paired(row)

    return {
        "q_products": [
            [[products(t, c) for t in coordinates] for c in coordinates],
            [[products(c, t) for t in coordinates] for c in coordinates],
        ],
        "slot": _chunks(slots, per_equation),
    }


def _nibbles(length: int) -> list[int]:
    packed = hashlib.shake_256(_LABEL).digest((length + 1) // 2)
    return [nibble for byte in packed for nibble in (byte & 15, byte >> 4)]


def _chunks(values: Sequence[int], size: int) -> _Matrix:
    return [list(values[start : start + size]) for start in range(0, len(values), size)]


def _matrices(values: Sequence[int], rows: int, columns: int) -> list[_Matrix]:
    return [_chunks(entries, columns) for entries in _chunks(values, rows * columns)]


def _determinant(matrix: _Matrix) -> int:
    """Compute the determinant by Laplace's expansion, which has no signs in characteristic 2."""
    if not matrix:
        return 1
    rest = [row[1:] for row in matrix]
    minors = (_determinant(rest[:x] + rest[x + 1 :]) for x in range(len(matrix)))
    return reduce(xor, map(multiply, (row[0] for row in matrix), minors))


def _invertible(matrix: _Matrix) -> _Matrix:
    rows = list(zip(matrix, matrix_s(len(matrix)), strict=True))
    candidates = (
        [list(plus_multiple(row, c, s_row)) for row, s_row in rows]
        for c in accumulate(range(16), xor)
    )
    return next(filter(_determinant, candidates))


def _first_column(polynomial: list[int], *, nonzero: bool) -> list[int]:
    """Compute the coordinates of the specification's poly(c), whose top may have to be nonzero."""
    if nonzero and polynomial[-1] == 0:
        polynomial = [*polynomial[:-1], 16 - max(polynomial[0], 1)]
    return list(first_column(polynomial))


def _paired(values: list[int]) -> list[int]:
    return [pair[0] | sum(pair[1:]) << 4 for pair in _chunks(values, 2)]


def _by_term(vectors: Iterable[list[int]]) -> _Matrix:
    return [list(entries) for entries in zip(*vectors, strict=True)]


def _text(members: dict[str, _Array]) -> str:
    text = "".join(f".{name} = {_initializer(member)},\n" for name, member in members.items())
    return f"/* clang-format off */\n{text}"


def _initializer(array: _Array) -> str:
    rows = [each for each in array if not isinstance(each, int)]
    if rows:
        return "{" + ",\n".join(map(_initializer, rows)) + "}"
    return "{" + textwrap.fill(", ".join(map(str, array)), 96) + "}"
