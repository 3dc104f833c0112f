"""Narrows a catalog to what the user named."""

from collections.abc import Collection, Mapping, Sequence
from fnmatch import fnmatchcase

from mupq.discover import standards
from mupq.discover.model import Catalog, Scheme
from mupq.errors import UsageError, suggest


def select(
    catalog: Catalog,
    names: Sequence[str] = (),
    excluded: Sequence[str] = (),
    implementations: Sequence[str] = (),
) -> Catalog:
    """No names means all. A word that matches nothing is an error, never an empty success."""
    return narrow(catalog, schemes_chosen(catalog, {}, names, excluded), implementations)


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
    groups: dict[str, set[str]] = {"all": set()}
    for name, its_groups in {**members, **unread}.items():
        for group in ("all", *its_groups):
            groups.setdefault(group, set()).add(name)
    schemes = _schemes_named(names or ["all"], groups) - _schemes_named(excluded, groups)
    if not schemes:
        raise UsageError("--exclude leaves no scheme" if excluded else "there are no schemes")
    return schemes


def narrow(catalog: Catalog, schemes: Collection[str], implementations: Sequence[str]) -> Catalog:
    chosen = [each for each in catalog.implementations if each.scheme.name in schemes]
    problems = [each for each in catalog.problems if each.scheme in schemes]

    available = {each.name for each in chosen}
    available |= {each.implementation for each in problems if each.implementation}
    if implementations and available:
        wanted = _implementations_named(implementations, available)
        chosen = [each for each in chosen if each.name in wanted]
        problems = [each for each in problems if each.implementation in (None, *wanted)]
    return Catalog(tuple(chosen), tuple(problems), catalog.missing)


def _schemes_named(words: Sequence[str], groups: Mapping[str, set[str]]) -> set[str]:
    named: set[str] = set()
    for word in words:
        matches = _matching(word, groups["all"]) or groups.get(word)
        if matches is None:
            near = suggest(word, [*sorted(groups["all"]), *groups])
            raise UsageError(f"no scheme or group matches '{word}'.{near} See pqv8 list.")
        named |= matches
    return named


def _implementations_named(words: Sequence[str], available: Collection[str]) -> set[str]:
    named: set[str] = set()
    for word in words:
        matches = _matching(word, available)
        if not matches:
            raise UsageError(
                f"no implementation matches '{word}'.{suggest(word, available)} "
                f"The chosen schemes have: {', '.join(sorted(available))}."
            )
        named |= matches
    return named


def _matching(word: str, names: Collection[str]) -> set[str]:
    return {word} if word in names else {name for name in names if fnmatchcase(name, word)}
