"""What the names, globs and groups on a command line stand for.

A word that matches nothing is an error, never an empty success.
"""

from collections.abc import Collection, Iterable, Mapping
from fnmatch import fnmatchcase

from mupq.errors import UsageError, suggest


def schemes_named(
    words: Iterable[str], groups_of: Mapping[str, Iterable[str]], place: str = "", advice: str = ""
) -> set[str]:
    """Resolve names, globs and groups. `groups_of` has every scheme's groups besides "all"."""
    groups: dict[str, set[str]] = {"all": set()}
    for scheme, its_groups in groups_of.items():
        for group in ("all", *its_groups):
            groups.setdefault(group, set()).add(scheme)
    return _named(words, groups_of, groups, f"scheme or group{place}", advice)


def implementations_named(
    words: Iterable[str], names: Collection[str], place: str = "", advice: str = ""
) -> set[str]:
    return _named(words, names, {}, f"implementation{place}", advice)


def _named(
    words: Iterable[str],
    names: Collection[str],
    groups: Mapping[str, set[str]],
    what: str,
    advice: str,
) -> set[str]:
    named: set[str] = set()
    for word in words:
        matches = {word} if word in names else {name for name in names if fnmatchcase(name, word)}
        if not matches and word not in groups:
            near = suggest(word, [*sorted(names), *groups])
            raise UsageError(f"no {what} matches '{word}'.{near} {advice}".rstrip())
        named |= matches or groups[word]
    return named
