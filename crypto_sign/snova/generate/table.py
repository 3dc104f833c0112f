"""Reads parameters.tsv, security.tsv and retries.tsv."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

SNOVA_DIRECTORY = Path(__file__).resolve().parent.parent
PARAMETER_TABLE = SNOVA_DIRECTORY / "parameters.tsv"
SECURITY_TABLE = SNOVA_DIRECTORY / "security.tsv"
RETRY_TABLE = SNOVA_DIRECTORY / "retries.tsv"

_STATUSES = ("ok", "weakened", "weak-keys", "below-level", "broken")
_DIGESTS = (
    "nistkat_sha256",
    "nistkat_sha256_10",
    "nistkat_sha256_100",
    "nistkat_rsp_sha256",
    "mupq_testvectors_sha256",
)
_SEED_BYTES, _SEEDS_BYTES, _SALT_BYTES = 16, 48, 16

_Record = TypeVar("_Record")


class TableError(Exception):
    """A table cannot be read; the message names the place and the cause."""


@dataclass(frozen=True)
class Round:
    """What the generator needs to know of a round; the C has a header for each."""

    number: int
    specification: str
    terms: Callable[[int, int], int]  # Of one equation, from l and r.
    fixed_coefficients: Callable[[int], bool]  # Whether a rank's A, B, q1 and q2 are constants.
    shared_coefficients: bool = False  # All equations have the same.
    overlapping_q: bool = False  # Fixed q1 and q2 reuse the nibbles of A and B.
    nonzero_polynomials: bool = True
    has_expanded_key: bool = True
    key_hash_bytes: int = 0


ROUNDS = {
    "1": Round(
        1,
        "SNOVA, NIST additional signatures, round 1",
        terms=lambda rank, r: rank**2,
        fixed_coefficients=lambda rank: False,
        shared_coefficients=True,
    ),
    "2": Round(
        2,
        "SNOVA, NIST additional signatures, round 2",
        terms=lambda rank, r: rank**2 + rank,
        fixed_coefficients=lambda rank: rank <= 3,
        overlapping_q=True,
    ),
    "3": Round(
        3,
        "SNOVA 3.0 and 3.1, NIST additional signatures, round 3",
        terms=lambda rank, r: r * (rank + 2),
        fixed_coefficients=lambda rank: True,
        nonzero_polynomials=False,
        has_expanded_key=False,
        key_hash_bytes=48,
    ),
}


@dataclass(frozen=True)
class Security:
    status: str
    note: str
    source: str


@dataclass(frozen=True)
class ParameterSet:
    name: str
    round: Round
    v: int
    o: int
    rank: int  # The specification's l.
    r: int
    m1: int
    expanded_key: bool
    shake_stream: bool
    level: int
    security: Security
    digests: dict[str, str]  # By their keys in META.yml.

    @property
    def response_title(self) -> str:
        """Give the name that round 3's .rsp files give the set."""
        numbers = (self.v, self.o, 16, self.rank, self.r, self.m1, self.o * self.r * self.rank)
        return "_".join(["SNOVA", *map(str, numbers), *([] if self.shake_stream else ["AES"])])

    @property
    def public_key_bytes(self) -> int:
        return _SEED_BYTES + packed_bytes(self.m1 * self.o**2 * self.rank**2)

    @property
    def secret_key_bytes(self) -> int:
        size = _SEEDS_BYTES + self.round.key_hash_bytes
        if self.expanded_key:
            families = 1 if self.round.shared_coefficients else self.o
            blocks = 4 * families * self.round.terms(self.rank, self.r) + self.v * self.o
            blocks += self.m1 * self.v * (self.v + 2 * self.o)
            size += packed_bytes(blocks * self.rank**2)
        return size

    @property
    def signature_bytes(self) -> int:
        return packed_bytes((self.v + self.o) * self.rank * self.r) + _SALT_BYTES


def read_parameter_sets(path: Path = PARAMETER_TABLE) -> list[ParameterSet]:
    assessments = _read_table(SECURITY_TABLE, _security)
    return list(_read_table(path, lambda row: _parameter_set(row, assessments)).values())


def read_retrying_secrets() -> dict[str, str]:
    """Read the secrets with which sign retries, by the name of a set. A set need not have any."""
    pattern, expected = r"[0-9]+(, [0-9]+)*", "numbers like 10, 16"
    return _read_table(RETRY_TABLE, lambda row: _matching(row, "secrets", pattern, expected))


def packed_bytes(nibbles: int) -> int:
    return (nibbles + 1) // 2


def _read_table(path: Path, parse: Callable[[dict[str, str]], _Record]) -> dict[str, _Record]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise TableError(f"{path}: {error.strerror}") from error
    columns: list[str] = []
    records: dict[str, _Record] = {}
    for number, line in enumerate(lines, start=1):
        if not line.strip() or line.startswith("#"):
            continue
        cells = line.split("\t")
        if not columns:
            columns = cells
            continue
        try:
            if len(cells) != len(columns):
                raise ValueError(f"expected {len(columns)} tab-separated cells, not {len(cells)}")
            row = dict(zip(columns, cells, strict=True))
            if row["name"] in records:
                raise ValueError(f"{row['name']} has a row already")
            records[row["name"]] = parse(row)
        except KeyError as error:
            raise TableError(f"{path}: there is no column {error}") from error
        except ValueError as error:
            raise TableError(f"{path}:{number}: {error}") from error
    return records


def _choice(row: dict[str, str], column: str, choices: Collection[str]) -> str:
    if row[column] not in choices:
        raise ValueError(f"{column} is {row[column]!r}, not one of {', '.join(choices)}")
    return row[column]


def _matching(row: dict[str, str], column: str, pattern: str, expected: str) -> str:
    if not re.fullmatch(pattern, row[column]):
        raise ValueError(f"{column} is {row[column]!r}, not {expected}")
    return row[column]


def _count(row: dict[str, str], column: str) -> int:
    return int(_matching(row, column, r"[1-9][0-9]*", "a positive number"))


def _security(row: dict[str, str]) -> Security:
    return Security(_choice(row, "status", _STATUSES), row["note"], row["source"])


def _parameter_set(row: dict[str, str], assessments: dict[str, Security]) -> ParameterSet:
    parameters = ParameterSet(
        name=_matching(row, "name", r"snova(-[a-z0-9]+)+", "a name like snova-24-5-16-4-esk"),
        round=ROUNDS[_choice(row, "round", ROUNDS)],
        v=_count(row, "v"),
        o=_count(row, "o"),
        rank=int(_choice(row, "l", ("2", "3", "4", "5"))),
        r=_count(row, "r"),
        m1=_count(row, "m1"),
        expanded_key=_choice(row, "key", ("esk", "ssk")) == "esk",
        shake_stream=_choice(row, "stream", ("aes", "shake")) == "shake",
        level=_count(row, "level"),
        security=assessments[_choice(row, "security", assessments)],
        digests={
            column.replace("_", "-"): _matching(row, column, r"[0-9a-f]{64}", "a SHA-256 digest")
            for column in _DIGESTS
            if row[column] != "-"
        },
    )
    if parameters.expanded_key and not parameters.round.has_expanded_key:
        raise ValueError(f"round {parameters.round.number} has no expanded key")
    square = (parameters.r, parameters.m1) == (parameters.rank, parameters.o)
    if parameters.round.number < 3 and not square:
        raise ValueError("before round 3, r must equal l and m1 must equal o")
    return parameters
