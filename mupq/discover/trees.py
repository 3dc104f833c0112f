"""Finds the schemes in our own tree, in the user's and in PQClean's, and selects among them."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mupq import paths, pqclean
from mupq.discover.layout import FLAT_NAME, Folder, scheme_folder, scheme_folders
from mupq.discover.model import Catalog, Scheme
from mupq.discover.scheme import assemble
from mupq.discover.standards import STANDARDS
from mupq.errors import MupqError, UsageError, suggest
from mupq.names import implementations_named, schemes_named
from mupq.store import Failure


def discover(outside_trees: Sequence[Path] = ()) -> Catalog:
    """Read every scheme on this machine, without the pinned PQClean."""
    folders = _folders(outside_trees)
    return _local(folders, folders)


def find(
    outside_trees: Sequence[Path],
    names: Sequence[str] = (),
    excluded: Sequence[str] = (),
    implementations: Sequence[str] = (),
    fetch: bool = True,
    note: Callable[[str], None] = lambda text: None,
) -> Catalog:
    """Read what the user selected. PQClean is read, and fetched, only as far as that needs.

    No names means what the outside trees hold, or all if there are none.
    """
    folders = _folders(outside_trees, implementations)
    trees = {tree.resolve() for tree in outside_trees}
    outside = [name for name, its in folders.items() if trees & {each.tree for each in its}]
    # Only a group or a pattern makes it necessary to read every scheme.
    named = {*(names or outside or ["all"]), *excluded}
    local = _local(folders, named if named <= {*folders, *STANDARDS} else folders)
    pinned = {name: each.groups for name, each in STANDARDS.items() if _is_pinned(name, folders)}
    chosen = schemes_chosen(local, pinned, names, excluded)
    if outside_trees and not names:
        chosen &= set(outside)
        if not chosen:
            raise UsageError("--exclude leaves no scheme")

    catalogs = [local]
    for pin in pqclean.PINS:
        if wanted := sorted(name for name in chosen & set(pinned) if STANDARDS[name].pin == pin):
            catalogs.append(_from_pqclean(pin, wanted, folders, fetch, note))
    catalog = narrow(_joined(catalogs), chosen, implementations)
    if catalog.missing and not catalog.implementations and not catalog.failures:
        raise MupqError("\n".join(catalog.missing))
    return catalog


def _folders(
    outside_trees: Sequence[Path], asked_for: Sequence[str] = ()
) -> dict[str, list[Folder]]:
    """Return the folders of all trees by the scheme's name, ours first."""
    found = scheme_folders(paths.data_root())
    for tree in outside_trees:
        if not tree.is_dir():
            raise UsageError(f"{tree} is not a directory")
        if not (inside := scheme_folders(tree.resolve())):
            raise UsageError(f"{tree} holds no scheme: there is no META.yml, api.h or IMPL.yml")
        found += inside
    by_name: dict[str, list[Folder]] = {}
    for folder in found:
        by_name.setdefault(folder.name, []).append(folder)
    return {name: _fitting(folders, asked_for) for name, folders in by_name.items()}


def _fitting(folders: list[Folder], asked_for: Sequence[str]) -> list[Folder]:
    """Drop our variants from the user's own copy of a scheme, unless they are named."""
    first, *others = folders
    if first.tree != paths.data_root() or all(folder.only_adds for folder in others):
        return folders
    is_unwanted = first.only_adds and first.implementations.keys().isdisjoint(asked_for)
    return others if is_unwanted else folders


def _is_pinned(name: str, folders: dict[str, list[Folder]]) -> bool:
    """Tell whether a scheme comes from the pinned PQClean: the user's own copy goes first."""
    return name in STANDARDS and all(folder.only_adds for folder in folders.get(name, ()))


def _local(folders: dict[str, list[Folder]], wanted: Collection[str]) -> Catalog:
    names = (name for name in folders if name in wanted and not _is_pinned(name, folders))
    return _joined(_scheme(folders[name], [*folders, *STANDARDS]) for name in names)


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
        Failure(scheme, name, "discover", f"{directory / 'IMPL.yml'}: {complaint}")
        for folder in folders
        for name, directory in folder.implementations.items()
        if (directory / "IMPL.yml").exists()
    )


def _from_pqclean(
    pin: pqclean.Pin,
    names: Sequence[str],
    folders: dict[str, list[Folder]],
    fetch: bool,
    note: Callable[[str], None],
) -> Catalog:
    subject = ", ".join(names) if len(names) < 5 else f"{len(names)} schemes such as {names[0]}"
    try:
        tree = pqclean.fetch(pin, note=note) if fetch else pqclean.cached(pin)
    except pqclean.FetchError as error:
        return Catalog((), missing=(f"Missing {subject}: {error}",))
    if not tree:
        return Catalog((), missing=(f"Not fetched yet: {subject}. Run: pqv8 list pqclean",))
    catalogs = []
    for name in names:
        directory = tree.directory / STANDARDS[name].kind.directory / name
        parts = [scheme_folder(directory, tree.directory), *folders.get(name, ())]
        if not parts[0].described:
            message = f"{directory}: there is no META.yml; remove {tree.directory} to fetch it anew"
            catalogs.append(Catalog((), (Failure(name, "", "discover", message),)))
            continue
        catalog = assemble(parts, tree.source)
        # Its code for other architectures would only add a line of "not applicable" to every run.
        for_us = (each for each in catalog.implementations if each.name not in ("avx2", "aesni"))
        catalogs.append(replace(catalog, implementations=tuple(for_us)))
    return _joined(catalogs)


def _joined(catalogs: Iterable[Catalog]) -> Catalog:
    """Join catalogs in table order, our own schemes first."""
    parts = list(catalogs)
    implementations = sorted(
        (each for part in parts for each in part.implementations),
        key=lambda each: (bool(each.scheme.origin), _natural_order(each.scheme.name)),
    )
    failures = (failure for part in parts for failure in part.failures)
    missing = (message for part in parts for message in part.missing)
    return Catalog(tuple(implementations), tuple(dict.fromkeys(failures)), tuple(missing))


def _natural_order(name: str) -> list[str | int]:
    """Return a key that sorts saber-9 before saber-10."""
    parts = re.split(r"(\d+)", name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def groups_of(scheme: Scheme) -> tuple[str, ...]:
    """Return the groups besides "all" that select a scheme."""
    paper = ("paper",) if "snova-r1" in scheme.groups else ()  # it sets these beside the standards
    return tuple(dict.fromkeys((*scheme.groups, *scheme.kind.groups, *paper)))


def schemes_chosen(
    catalog: Catalog,
    unread: Mapping[str, Sequence[str]],
    names: Sequence[str],
    excluded: Sequence[str],
) -> set[str]:
    """Resolve names to schemes. `unread` has the groups of those that are not in the catalog."""
    members = dict.fromkeys((each.scheme for each in catalog.failures), tuple[str, ...]())
    members |= {each.scheme.name: groups_of(each.scheme) for each in catalog.implementations}
    known, advice = {**members, **unread}, "See pqv8 list."
    schemes = schemes_named(names or ["all"], known, advice=advice)
    schemes -= schemes_named(excluded, known, advice=advice)
    if not schemes:
        raise UsageError("--exclude leaves no scheme" if excluded else "there are no schemes")
    return schemes


def narrow(catalog: Catalog, schemes: Collection[str], implementations: Sequence[str]) -> Catalog:
    chosen = [each for each in catalog.implementations if each.scheme.name in schemes]
    failures = [each for each in catalog.failures if each.scheme in schemes]

    available = {each.name for each in chosen}
    available |= {each.implementation for each in failures if each.implementation}
    if implementations and available:
        advice = f"The chosen schemes have: {', '.join(sorted(available))}."
        wanted = implementations_named(implementations, available, advice=advice)
        chosen = [each for each in chosen if each.name in wanted]
        failures = [each for each in failures if each.implementation in ("", *wanted)]
    return Catalog(tuple(chosen), tuple(failures), catalog.missing)
