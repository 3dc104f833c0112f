"""Tells which directories of a tree are schemes, and which of theirs are implementations."""

import os
import re
import shlex
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from mupq import yamlfile
from mupq.discover import csource, foreign, manifest, unreadable
from mupq.errors import UsageError
from mupq.kinds import KINDS, Kind

FLAT_NAME = "default"  # of the one implementation of a folder that holds api.h itself

_SUBMODULES = ("mupq", "pqclean")
_USUAL_NAMES = re.compile(r"(ref|reference|clean|opt|optimized|aarch64|neon|avx2|avr)($|[-_])")
# These may also begin a scheme's name, so only the whole name counts.
_PLAIN_NAMES = ("c", "default", "portable", "generic", "asm", "native", "arm64", "armv8")
# The directories of a project, which never name a scheme.
_PART = re.compile(r"src|sources?|inc|includes?|libs?|api|core|common|extras?|templates?", re.I)
_OWN_CODE = ("sources", "root", "git", "include", "api")  # keys that say where the code is
_FOR_A_PROJECT = ("root", "git", "include", "api", "cc", "cflags", "libraries")


@dataclass(frozen=True)
class Folder:
    """A directory that holds a scheme, or some implementations of one."""

    directory: Path
    tree: Path
    implementations: dict[str, Path]

    @property
    def name(self) -> str:
        return self.directory.name

    @cached_property
    def described(self) -> bool:
        """Whether it has a META.yml. One of another name, such as conda's, must give a length."""
        file = manifest.find(self.directory, manifest.META)
        if not file or manifest.is_proper(file):
            return bool(file)
        try:
            return bool(yamlfile.read(file)["length-public-key"])
        except yamlfile.FormatError:
            return False  # reported when the scheme is read

    @property
    def kind_by_place(self) -> Kind | None:
        """The kind whose directory this one is in, if any."""
        return next((k for k in KINDS.values() if k.directory == self.directory.parent.name), None)

    @property
    def is_in_a_scheme(self) -> bool:
        """Whether it is one implementation of the scheme above it, which was not given."""
        if self.directory not in self.implementations.values():
            return False
        return _is_scheme(scheme_folder(self.directory.parent, self.tree))

    @property
    def only_adds(self) -> bool:
        """Whether it only adds implementations to a scheme of its name from elsewhere."""
        if _is_unclear(self.directory):
            return False
        return not self.described and all(
            _is_variant(directory) or foreign.is_for_cortex_m(name)
            for name, directory in self.implementations.items()
        )

    @property
    def lack(self) -> str:
        """What keeps all of it from running, if it is a project that needs a manifest."""
        if self.kind_by_place:
            return ""
        if self.described:
            return unreadable.of_meta(self.directory, self.implementations)
        lacks = [unreadable.of_directory(d, self.tree) for d in self.implementations.values()]
        return lacks[0] if lacks and all(lacks) else ""


def names_no_scheme(name: str) -> bool:
    """Tell the name of an implementation, or of a part of a project, from that of a scheme."""
    return bool(_PART.fullmatch(name) or _USUAL_NAMES.match(name) or name in _PLAIN_NAMES)


def scheme_folder(directory: Path, tree: Path) -> Folder:
    if _is_implementation(directory):
        others = [child for child in _children(directory) if manifest.find(child, manifest.IMPL)]
        if not _is_manifest(directory):
            others = [child for child in others if _is_manifest(child) or _is_variant(child)]
        return Folder(directory, tree, {c.name: c for c in others} | {FLAT_NAME: directory})
    inside = (child for child in _children(directory) if _is_implementation(child))
    return Folder(directory, tree, {child.name: child for child in inside})


def scheme_folders(tree: Path, depth: int = 2) -> list[Folder]:
    """Return a tree's folders, without a template or the like that lies beside them."""
    found = _all_folders(tree, depth)
    return [each for each in found if not (_is_only_a_part(each) and each.lack)] or found


def outside_folders(tree: Path) -> list[Folder]:
    """Return the folders of a tree that the user gave, or say why it cannot be read."""
    if not tree.is_dir():
        raise UsageError(f"{tree} is not a directory")
    place = tree.resolve()
    inside = scheme_folders(place)
    if any(not folder.lack for folder in inside):
        return inside
    lack = inside[0].lack if inside else unreadable.of_tree(place)
    project = place.parent if _PART.fullmatch(place.name) else tree
    raise UsageError(
        f"{tree} holds no scheme that runs as it is: {lack.replace(f'{place}/', '')}",
        f"to draft a manifest for it, run: pqv8 adopt {shlex.quote(str(project))}",
    )


def _all_folders(tree: Path, depth: int) -> list[Folder]:
    has_manifest = _is_manifest(tree) and not manifest.find(tree, manifest.META)
    # With a root, a manifest is no folder of sources that could stand for itself.
    is_named_so = tree.name in _PLAIN_NAMES or (names_no_scheme(tree.name) and _has_root(tree))
    if _is_variant(tree) or (has_manifest and is_named_so):
        itself = [scheme_folder(tree, tree)] if _is_unclear(tree) else []
        return [Folder(tree.parent, tree, {tree.name: tree}), *itself]
    return _search(tree, tree, depth)


def _search(directory: Path, tree: Path, depth: int) -> list[Folder]:
    places = [directory / kind.directory for kind in KINDS.values()]
    if any(map(Path.is_dir, places)):
        inside = (child for place in places for child in _children(place))
        folders = [scheme_folder(child, tree) for child in inside]
        folders = [folder for folder in folders if folder.implementations or folder.described]
        for name in _SUBMODULES:
            folders += _search(directory / name, tree, depth=0)
        return folders
    folder = scheme_folder(directory, tree)
    if _PART.fullmatch(directory.name) and _is_manifest(directory) and not folder.described:
        return [Folder(directory.parent, tree, {directory.name: directory})]
    # An unclear manifest is read as a variant and as a scheme, so either name reaches its error.
    held = folder.implementations
    unclear = {name: each for name, each in held.items() if each != directory and _is_unclear(each)}
    clear = {name: each for name, each in held.items() if name not in unclear}
    if _is_scheme(replace(folder, implementations=clear)):
        return [folder]
    below = _children(directory) if depth else []
    found = [folder for child in below for folder in _search(child, tree, depth - 1)]
    return [Folder(directory, tree, unclear), *found] if unclear else found


def _is_scheme(folder: Folder) -> bool:
    """Tell a scheme from a submission's directory of parameter sets, which looks much the same."""
    names = set(folder.implementations)
    # Beside other names at the top of a tree, or after a and b, c is a scheme like the others.
    may_be_mixed = folder.directory != folder.tree and not {"a", "b"} <= names
    plain = {
        name for name in names & set(_PLAIN_NAMES) if _is_manifest(folder.implementations[name])
    }
    if plain and (FLAT_NAME in plain or may_be_mixed or names <= set(_PLAIN_NAMES)):
        return True
    return folder.described or any(
        folder.kind_by_place
        or directory == folder.directory
        or _USUAL_NAMES.match(name)
        or foreign.is_for_cortex_m(name)
        or _is_variant(directory)
        for name, directory in folder.implementations.items()
    )


def _is_only_a_part(folder: Folder) -> bool:
    names = (each.name for each in folder.implementations.values())
    return not folder.described and all(map(_PART.fullmatch, names))


def _is_manifest(directory: Path) -> bool:
    """Tell an IMPL.yml that describes a project from one that adds to a folder with an api.h."""
    if not manifest.find(directory, manifest.IMPL):
        return False
    return not os.path.lexists(directory / "api.h") or bool(_keys(directory) & {*_FOR_A_PROJECT})


def _is_unclear(directory: Path) -> bool:
    """Tell an IMPL.yml that cannot be read, and does not even show whether it is a variant's."""
    if not _is_variant(directory) or "extends" in _keys(directory):
        return False
    try:
        yamlfile.read(manifest.find(directory, manifest.IMPL) or directory).fields()
    except yamlfile.FormatError:
        return True
    return False


def _has_root(directory: Path) -> bool:
    return bool({"root", "git"} & _keys(directory))


def _keys(directory: Path) -> set[str]:
    """Return the keys of an IMPL.yml that tell what kind of directory it is in."""
    if not (file := manifest.find(directory, manifest.IMPL)):
        return set()
    known = {"extends", *_OWN_CODE, *_FOR_A_PROJECT}
    try:
        settings = yamlfile.read(file)
        return {key for key in known if settings[key]}
    except yamlfile.FormatError:  # reported when the scheme is read, so that must be found
        text = csource.read(file) if os.access(file, os.R_OK) and file.is_file() else ""
        return known & set(re.findall(r"(?m)^[\s{]*(\w+)", text.lower()))


def _is_implementation(directory: Path) -> bool:
    # lexists, since pqm4's links lead nowhere until its submodules are there.
    return os.path.lexists(directory / "api.h") or bool(
        manifest.spellings(directory, manifest.IMPL)
    )


def _is_variant(directory: Path) -> bool:
    if not manifest.find(directory, manifest.IMPL):
        return False
    if keys := _keys(directory) & {"extends", *_OWN_CODE}:
        return "extends" in keys
    return not (directory / "api.h").exists()


def _children(directory: Path) -> list[Path]:
    return sorted(child for child in directory.glob("[!.]*") if child.is_dir())
