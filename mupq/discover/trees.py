"""Finds the schemes in our tree, the user's and the pinned ones, and selects among them."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mupq import paths
from mupq.discover import kernels, manifest
from mupq.discover.fetching import with_commits
from mupq.discover.layout import FLAT_NAME, Folder, outside_folders, scheme_folders
from mupq.discover.model import Catalog, Scheme
from mupq.discover.pinned import GROUPS, Pinned, is_pinned
from mupq.discover.scheme import assemble
from mupq.discover.standards import STANDARDS
from mupq.discover.typed_paths import located
from mupq.errors import MupqError, Note, UsageError, ignore, suggest
from mupq.kinds import KINDS
from mupq.names import Pair, folded, pairs_named, split
from mupq.store import Failure

_CANDIDATES = "candidates"  # the group
_Words = tuple[Sequence[str], Sequence[str], Sequence[str]]  # SCHEME, --exclude and --impl


def discover(outside_trees: Sequence[Path] = ()) -> Catalog:
    """Read every scheme on this machine, without the pinned trees."""
    folders = _folders(outside_trees)
    return _local(folders, folders)


def find(
    outside_trees: Sequence[Path],
    names: Sequence[str] = (),
    excluded: Sequence[str] = (),
    implementations: Sequence[str] = (),
    fetch: bool = True,
    note: Note = ignore,
    kinds: Collection[str] = (),
) -> Catalog:
    """Read what the user selected. A pinned tree is fetched only if that needs it.

    No names means what the outside trees hold, or all if there are none. A name that matches any
    of `kinds`, by default those that are not on request, chooses no other kind.
    """
    names, outside_trees = located(names, outside_trees, note)
    excluded = located(excluded, ())[0]
    implementations, outside_trees = located(implementations, outside_trees, note)
    folders = _folders(outside_trees, [Path(word).name for word in (*names, *implementations)])
    trees = {tree.resolve() for tree in outside_trees}
    outside = [name for name, its in folders.items() if trees & {each.tree for each in its}]
    names = names or outside or ["all"]
    # Only a group, a pattern or a path makes it necessary to read every scheme.
    named = {*names, *excluded, *(word for word in implementations if "/" in word)}
    pinned = Pinned(folders, fetch, note)

    asked = {folded(word.partition("/")[0]) for word in split(names)}
    is_symmetric = kernels.SYMMETRIC in asked - set(map(folded, folders))

    def choose() -> Catalog:
        known = {*folders, *pinned.groups, kernels.SYMMETRIC}
        local = _local(folders, named if named <= known else folders)
        local = _joined([local, kernels.symmetric()]) if is_symmetric else local
        return _with_pinned(local, pinned, (names, excluded, implementations), kinds)

    catalog = with_commits(choose, fetch, note)
    for message in catalog.absent:
        note(message)
    for _, warning in catalog.warnings:
        note(f"warning: {warning}")
    if catalog.missing and not catalog.implementations and not catalog.failures:
        raise MupqError("\n".join(catalog.missing))
    return catalog


def _with_pinned(local: Catalog, pinned: Pinned, words: _Words, kinds: Collection[str]) -> Catalog:
    """Add the pinned schemes that the words choose, and keep only what they choose.

    A rival that cannot be fetched is missing only if a word asks for it. Otherwise it is absent.
    """
    pairs = _pairs_chosen(local, pinned.groups, pinned.pairs(), *words[:2], (), kinds)
    standards = sorted({name for name, _ in pairs} & pinned.groups.keys() & STANDARDS.keys())
    parts = {name: pinned.read(name, with_rivals=False) for name in standards}
    known = pinned.pairs([name for name, part in parts.items() if part.implementations])
    catalog = _joined([local, *parts.values()])
    pairs = _pairs_chosen(catalog, pinned.groups, known, *words, kinds)

    # A variant that cannot be read may only lack its base, which is a rival.
    failed = {(each.scheme, each.implementation) for each in catalog.failures}
    rivals = {n: pinned.rivals(n) for n, _ in sorted(pairs & (known | failed)) if pinned.rivals(n)}
    parts |= {name: pinned.read(name, with_rivals=True) for name in rivals}
    missing = pinned.missing({name: STANDARDS[name].pin for name in standards})
    absent = pinned.missing(
        {f"{n}/{e.name}" if n in STANDARDS else n: e.pin for n, its in rivals.items() for e in its}
    )
    if absent and _asks_for_rivals(catalog, pinned, known, words):
        missing, absent = missing + absent, []
    catalog = narrow(_joined([local, *parts.values()]), *words, pinned.groups, known, kinds)
    return replace(catalog, missing=tuple(missing), absent=tuple(absent))


def _asks_for_rivals(catalog: Catalog, pinned: Pinned, rivals: set[Pair], words: _Words) -> bool:
    """Tell whether a word is their group, or chooses nothing but rivals."""
    names, excluded, implementations = words
    schemes = split(names, {each.scheme.name for each in catalog.implementations})
    choices: list[_Words] = [([word], (), ()) for word in schemes]
    choices += [(names, excluded, [word]) for word in split(implementations)]
    return _CANDIDATES in map(folded, schemes) or any(
        _pairs_chosen(catalog, pinned.groups, rivals, *choice) <= rivals for choice in choices
    )


def _folders(
    outside_trees: Sequence[Path], asked_for: Sequence[str] = ()
) -> dict[str, list[Folder]]:
    """Return the folders of all trees by the scheme's name, ours first."""
    found = scheme_folders(paths.data_root())
    for tree in outside_trees:
        found += outside_folders(tree)
    by_name: dict[str, list[Folder]] = {}
    for folder in found:
        by_name.setdefault(folder.name, []).append(folder)
    return {name: _fitting(folders, asked_for) for name, folders in by_name.items()}


def _fitting(folders: list[Folder], asked_for: Sequence[str]) -> list[Folder]:
    """Drop our variants from the user's own copy of a scheme, unless they are named."""
    first, *others = folders
    if first.tree != paths.data_root() or all(folder.only_adds for folder in others):
        return folders
    is_named = set(map(folded, first.implementations)) & set(map(folded, asked_for))
    return others if first.only_adds and not is_named else folders


def _local(folders: dict[str, list[Folder]], wanted: Collection[str]) -> Catalog:
    names = (name for name in folders if name in wanted and not is_pinned(name, folders))
    return _joined(_scheme(folders[name], [*folders, *GROUPS]) for name in names)


def _scheme(folders: Sequence[Folder], known: Collection[str]) -> Catalog:
    whole = [folder for folder in folders if not folder.only_adds]
    if not whole and (orphans := _orphans(folders, known)):
        return Catalog((), orphans)
    tree = (whole or folders)[0].tree
    first = min(whole or folders, key=lambda folder: (folder.tree != tree, not folder.described))

    parts, failures = [first], []
    for folder in folders:
        # pqm4 spreads one scheme over itself, mupq and PQClean.
        spread = folder.tree == tree and not folder.described
        spread &= FLAT_NAME not in (*folder.implementations, *first.implementations)
        if folder.directory == first.directory or folder.only_adds or spread:
            parts.append(folder)
        else:
            message = f"{folder.directory}: the name is taken by {first.directory}; rename it"
            failures.append(Failure(folder.name, "", "discover", message))
    origin = "" if tree == paths.data_root() else str(first.directory)
    catalog = assemble(parts, origin)
    return replace(catalog, failures=(*failures, *catalog.failures))


def _orphans(folders: Sequence[Folder], known: Collection[str]) -> tuple[Failure, ...]:
    """Return a failure for each variant in a directory that is named after no scheme."""
    scheme = folders[0].name
    complaint = f"a variant belongs in a directory named after its scheme, and none is '{scheme}'."
    complaint += suggest(scheme, (name for name in known if name != scheme))
    return tuple(
        Failure(scheme, name, "discover", f"{file}: {complaint}")
        for folder in folders
        for name, directory in folder.implementations.items()
        if (file := manifest.find(directory, manifest.IMPL))
    )


def _joined(catalogs: Iterable[Catalog]) -> Catalog:
    """Join catalogs in table order, our own schemes first."""
    parts = list(catalogs)
    implementations = sorted(
        (each for part in parts for each in part.implementations),
        key=lambda each: (bool(each.scheme.origin), _natural_order(each.scheme.name)),
    )
    failures = (failure for part in parts for failure in part.failures)
    missing = (message for part in parts for message in part.missing)
    warnings = tuple(warning for part in parts for warning in part.warnings)
    return Catalog(tuple(implementations), tuple(dict.fromkeys(failures)), tuple(missing), warnings)


def _natural_order(name: str) -> list[str | int]:
    """Return a key that sorts saber-9 before saber-10."""
    parts = re.split(r"(\d+)", name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def groups_of(scheme: Scheme) -> tuple[str, ...]:
    """Return the groups besides "all" that select a scheme."""
    paper = ("paper",) if "snova-r1" in scheme.groups else ()  # it sets these beside the standards
    candidates = (_CANDIDATES,) if "snova-r3" in scheme.groups else ()
    return tuple(dict.fromkeys((*scheme.groups, *scheme.kind.groups, *paper, *candidates)))


def narrow(
    catalog: Catalog,
    names: Sequence[str] = (),
    excluded: Sequence[str] = (),
    implementations: Sequence[str] = (),
    unread: Mapping[str, Sequence[str]] | None = None,
    known: Collection[Pair] = (),
    kinds: Collection[str] = (),
) -> Catalog:
    """Keep what the words choose.

    `unread` has the groups of schemes that the catalog may lack, and `known` such implementations.
    """
    pairs = _pairs_chosen(catalog, unread or {}, known, names, excluded, implementations, kinds)
    chosen = [each for each in catalog.implementations if (each.scheme.name, each.name) in pairs]
    failures = (each for each in catalog.failures if (each.scheme, each.implementation) in pairs)
    schemes = {scheme for scheme, _ in pairs}
    warnings = (each for each in catalog.warnings if each[0] in schemes)
    read = (*catalog.baselines, *catalog.implementations)
    firsts = {each.scheme.name: each for each in reversed(read) if each.scheme.name in schemes}
    baselines = tuple(each for name, each in firsts.items() if (name, each.name) not in pairs)
    return Catalog(tuple(chosen), tuple(failures), catalog.missing, tuple(warnings), baselines)


def _pairs_chosen(
    catalog: Catalog,
    unread: Mapping[str, Sequence[str]],
    known: Collection[Pair],
    names: Sequence[str],
    excluded: Sequence[str],
    implementations: Sequence[str] = (),
    kinds: Collection[str] = (),
) -> set[Pair]:
    schemes = (each.scheme for each in catalog.implementations)
    groups = {each.name: (*groups_of(each), each.kind.directory) for each in schemes}
    pairs = {(each.scheme.name, each.name) for each in catalog.implementations}
    pairs |= {(each.scheme, each.implementation) for each in catalog.failures}
    pairs |= {(name, "") for name in unread.keys() - groups.keys() - {name for name, _ in known}}
    pairs |= set(known)
    words = (names, excluded, implementations)
    usual = kinds or [kind.name for kind in KINDS.values() if not kind.on_request]
    chosen = pairs_named(pairs, {**unread, **groups}, *words, advice="See pqv8 list.", usual=usual)
    if not chosen:
        raise UsageError("--exclude leaves no scheme" if excluded else "there are no schemes")
    return chosen
