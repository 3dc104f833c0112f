"""Finds the schemes in our own tree and in the user's."""

import re
from collections.abc import Sequence
from pathlib import Path

from mupq import paths
from mupq.discover.meta import read_scheme
from mupq.discover.model import Catalog, Implementation, Problem
from mupq.errors import UsageError


def discover(outside_trees: Sequence[Path] = ()) -> Catalog:
    directories = _scheme_directories(paths.data_root())
    for tree in outside_trees:
        if not tree.is_dir():
            raise UsageError(f"{tree} is not a directory")
        found = _scheme_directories(tree.resolve())
        if not found:
            raise UsageError(f"{tree} holds no scheme: a scheme is a directory with a META.yml")
        directories += found

    first: dict[str, Path] = {}
    implementations: list[Implementation] = []
    problems: list[Problem] = []
    for directory in sorted(dict.fromkeys(directories), key=_natural_order):
        if first.setdefault(directory.name, directory) != directory:
            message = f"{directory}: the name is taken by {first[directory.name]}; rename it"
            problems.append(Problem(directory.name, None, message))
            continue
        catalog = read_scheme(directory)
        implementations += catalog.implementations
        problems += catalog.problems
    return Catalog(tuple(implementations), tuple(problems))


def _scheme_directories(tree: Path) -> list[Path]:
    patterns = ("META.yml", "*/META.yml", "crypto_sign/*/META.yml", "crypto_kem/*/META.yml")
    return [meta.parent for pattern in patterns for meta in tree.glob(pattern)]


def _natural_order(directory: Path) -> list[str | int]:
    """Sorts saber-9 before saber-10."""
    parts = re.split(r"(\d+)", directory.name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
