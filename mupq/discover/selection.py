"""Narrows a catalog to what the user named."""

from collections.abc import Collection, Mapping, Sequence

from mupq.discover import standards
from mupq.discover.model import Catalog, Scheme
from mupq.errors import UsageError
from mupq.names import implementations_named, schemes_named


def groups_of(scheme: Scheme) -> tuple[str, ...]:
    kind = ("kem",) if scheme.kind == "kem" else ()
    return tuple(dict.fromkeys((*scheme.groups, *kind, *standards.further_groups(scheme))))


def schemes_chosen(
    catalog: Catalog,
    unread: Mapping[str, Sequence[str]],
    names: Sequence[str],
    excluded: Sequence[str],
) -> set[str]:
    """`unread` holds the groups of schemes that can be chosen but are not in the catalog."""
    members = dict.fromkeys((each.scheme for each in catalog.problems), tuple[str, ...]())
    members |= {each.scheme.name: groups_of(each.scheme) for each in catalog.implementations}
    known, advice = {**members, **unread}, "See pqv8 list."
    schemes = schemes_named(names or ["all"], known, advice=advice)
    schemes -= schemes_named(excluded, known, advice=advice)
    if not schemes:
        raise UsageError("--exclude leaves no scheme" if excluded else "there are no schemes")
    return schemes


def narrow(catalog: Catalog, schemes: Collection[str], implementations: Sequence[str]) -> Catalog:
    chosen = [each for each in catalog.implementations if each.scheme.name in schemes]
    problems = [each for each in catalog.problems if each.scheme in schemes]

    available = {each.name for each in chosen}
    available |= {each.implementation for each in problems if each.implementation}
    if implementations and available:
        advice = f"The chosen schemes have: {', '.join(sorted(available))}."
        wanted = implementations_named(implementations, available, advice=advice)
        chosen = [each for each in chosen if each.name in wanted]
        problems = [each for each in problems if each.implementation in (None, *wanted)]
    return Catalog(tuple(chosen), tuple(problems), catalog.missing)
