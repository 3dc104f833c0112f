"""Holds the claim `prepared-keys` against an implementation's headers, and settles what follows."""

import re
from dataclasses import replace
from pathlib import Path

from mupq.discover import csource
from mupq.discover.model import Implementation
from mupq.kinds import PREPARED_KEYS
from mupq.yamlfile import Value


def settled(implementation: Implementation, claims: Value) -> Implementation:
    """Return it with the claims that this one implies. Raise at `claims` if it cannot be true.

    A variant whose own api.h is older than its base's prepared keys loses the files that hold them.
    """
    kind = implementation.scheme.kind
    if implementation.has_prepared_keys:
        if not kind.prepared.operations:
            raise claims.error(f"has {PREPARED_KEYS}, which {kind.title} cannot claim")
        api = (*kind.prepared.macros, *kind.prepared.functions, *kind.prepared.plain_functions)
        if missing := _undeclared(implementation, api):
            raise claims.error(
                f"has {PREPARED_KEYS}, but {_api(implementation)} lacks {', '.join(missing)}"
            )
        implied = implementation.claims.union(kind.prepared.implied_claims)
        return replace(implementation, claims=implied)
    own = implementation.own_files
    has_own_api = _api(implementation) in own
    if has_own_api and any(each.has_prepared_keys for each in implementation.lineage):
        text = csource.code(_api(implementation))
        if not any(name in text for name in kind.prepared.functions):
            files = (f for f in implementation.files if f in own or not _is_only(implementation, f))
            return replace(implementation, files=tuple(files))
    return implementation


def _api(implementation: Implementation) -> Path:
    return next(file for file in implementation.files if file.name == "api.h")


def _undeclared(implementation: Implementation, names: tuple[str, ...]) -> list[str]:
    """Return the names that neither api.h has, under any prefix, nor a header that it includes."""
    headers = {file.name: file for file in implementation.files}
    reached = [_api(implementation)]
    for header in reached:  # which grows meanwhile
        included = (headers.get(Path(name).name) for name in csource.includes(header, {}))
        reached += [file for file in included if file and file not in reached]
    text = "\n".join(map(csource.code, reached))
    return [name for name in names if not re.search(rf"{name}\b", text)]


def _is_only(implementation: Implementation, file: Path) -> bool:
    """Tell whether a file defines functions of the prepared API, and no other for callers."""
    if file.suffix != ".c":
        return False
    defined = [name for name, _ in csource.functions(file, defined=True)]
    functions = implementation.scheme.kind.prepared.functions
    return bool(defined) and all(name.endswith(functions) for name in defined)
