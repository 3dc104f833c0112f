"""Holds the claim `prepared-keys` against an implementation's headers, and settles what follows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from mupq.discover import csource
from mupq.discover.model import Implementation
from mupq.kinds import PREPARED_KEYS
from mupq.yamlfile import Value


def settled(implementation: Implementation, claims: Value) -> Implementation:
    """Return it with the claims that this one implies. Raise at `claims` if it cannot be true.

    A variant whose own api.h is older than its base's prepared keys loses the sources of those.
    """
    kind = implementation.scheme.kind
    if not any(each.has_prepared_keys for each in implementation.lineage):
        return implementation
    api = next(file for file in implementation.files if file.name == "api.h")
    headers = _with_includes(implementation, [api])
    names = (*kind.prepared.macros, *kind.prepared.functions)
    if not implementation.has_prepared_keys:
        is_older = api in implementation.own_files and not _mentioned(names, headers)
        return _without_users(implementation, names) if is_older else implementation
    if not names:
        raise claims.error(f"has {PREPARED_KEYS}, which {kind.title} cannot claim")
    needed = (*names, *kind.prepared.plain_functions)
    found = _mentioned(needed, headers)
    if missing := [name for name in needed if name not in found]:
        raise claims.error(f"has {PREPARED_KEYS}, but {api} lacks {', '.join(missing)}")
    return replace(implementation, claims=implementation.claims.union(kind.prepared.implied_claims))


def _without_users(variant: Implementation, names: Sequence[str]) -> Implementation:
    """Leave out each source of a base that uses the names, itself or through a header.

    The files that hold the rest of the API stay, and the headers that they include do not count.
    """
    plain = variant.scheme.kind.prepared.plain_functions
    holders = [
        file
        for file in variant.sources
        if any(name.endswith(plain) for name, _ in csource.functions(file, defined=True))
    ]
    kept = {*_with_includes(variant, holders), *variant.own_files}
    users = {file for file in variant.files if file not in kept and _mentioned(names, [file])}
    sources = (file for file in variant.sources if file not in kept)
    left_out = {file for file in sources if users.intersection(_with_includes(variant, [file]))}
    return replace(variant, files=tuple(file for file in variant.files if file not in left_out))


def _with_includes(implementation: Implementation, roots: Iterable[Path]) -> list[Path]:
    """Return these files, and all of the implementation's that they include, directly or not."""
    by_name = {file.name: file for file in implementation.files}
    reached = list(roots)
    for file in reached:  # which grows meanwhile
        included = (by_name.get(Path(name).name) for name in csource.includes(file, {}))
        reached += dict.fromkeys(each for each in included if each and each not in reached)
    return reached


def _mentioned(names: Sequence[str], files: Iterable[Path]) -> set[str]:
    """Return the names that the files' code has, under any prefix."""
    text = "\n".join(map(csource.code, files))
    return {name for name in names if re.search(rf"{name}\b", text)}
