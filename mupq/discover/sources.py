"""Reads which files an IMPL.yml gives its implementation: `sources`, `include` and `exclude`."""

import glob
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from mupq.discover import csource
from mupq.discover.model import CPP_SUFFIXES, HEADER_SUFFIXES, SOURCE_SUFFIXES, Implementation
from mupq.discover.roots import expanded, resolved
from mupq.discover.scanner import Scanner
from mupq.yamlfile import FormatError, Value

_SUFFIXES = (*SOURCE_SUFFIXES, *HEADER_SUFFIXES)


@dataclass(frozen=True)
class Sources:
    """The first five are as in Implementation."""

    files: tuple[Path, ...]
    include_dirs: tuple[Path, ...]
    hidden: tuple[Path, ...]
    replacements: Mapping[Path, Path]
    is_flat: bool
    named: frozenset[Path]  # one by one
    unasked: frozenset[Path]  # those that only came with their directory, or were its base's spares

    def reached(self) -> list[Path]:
        """Return the files, and all that they may include."""
        files = [*self.files, *self.replacements.values()]
        return [*files, *included_by(files, self.include_dirs)]


def read(
    manifest: Value,
    root: Path,
    more_includes: Sequence[Path],
    base: Implementation | None = None,
    kernels: Path | None = None,
) -> Sources:
    """Gather the files, but for that of its `kernels`. Headers come in the include path's order."""
    directory = manifest.path.parent
    is_rooted = bool(manifest["root"] or manifest["git"])
    listed = [each for entry in _items(manifest["include"], root) for each in _include(entry, root)]
    includes = [*([] if directory in listed else [directory]), *listed, *more_includes]

    own, named, matched = _inside(directory, _SUFFIXES), set[Path](), set[Path]()
    places, is_tree = [directory], bool(is_rooted or listed or more_includes or manifest["api"])
    entries = _items(manifest["sources"], root)
    for entry in entries or ([manifest["sources"].holding(".")] if is_rooted and not base else []):
        found, is_pattern = _places(entry, root)
        is_tree |= is_pattern
        for place in found:
            if place.is_dir():
                own += _inside(place, _SUFFIXES)
                places.append(place)
            else:
                (matched if is_pattern else named).add(place)
                own += [place, *_inside(place.parent, HEADER_SUFFIXES) * (is_pattern or is_rooted)]
                places.append(place.parent)
    probes = {f for f in own if kernels and f.suffix == ".c" and f.resolve() == kernels}
    own = [file for file in dict.fromkeys(own) if file not in probes]
    headers = [file for each in includes for file in _inside(each, HEADER_SUFFIXES)]
    ahead = (
        [*_inside(directory, _SUFFIXES) * (directory not in listed), *headers] if headers else []
    )
    include_dirs = tuple(dict.fromkeys([*includes, *places, *(base.include_dirs if base else ())]))

    inherited = [*base.files, *base.spare_cpp] if base else []
    is_tree |= len({file.name for file in own}) < len(own) or bool(base and not base.is_flat)
    further = [each for each in includes if each != directory]
    replacements = _replacements(directory, own, further, base) if base else {}
    # A source in place of one that is only ever included is not compiled by itself either.
    parts = {new for old, new in replacements.items() if _is_part(old, new, base)}
    files = [
        file
        for file in dict.fromkeys([*ahead, *own, *inherited])
        if replacements.get(file, file) == file and file not in parts and file not in probes
    ]

    reachable = cache(lambda: included_by(files, include_dirs))
    exclusions = manifest["exclude"].items(lambda text: any(f.name == text for f in files))
    excluded = {file for each in exclusions for file in _excluded(each, root, files, reachable)}
    excluded |= {old for old, new in replacements.items() if new in excluded}
    hidden = (file for file in sorted(excluded) if file.suffix not in SOURCE_SUFFIXES)
    still_hidden = (file for file in (base.hidden if base else ()) if file not in files)
    unasked = {*own, *(base.spare_cpp if base else ())} - named - matched
    return Sources(
        files=tuple(file for file in files if file not in excluded),
        include_dirs=include_dirs,
        hidden=(*still_hidden, *hidden),
        replacements={old: new for old, new in replacements.items() if new not in excluded},
        is_flat=not is_tree and excluded <= {*files, *replacements},
        named=frozenset(named),
        unasked=frozenset(unasked.difference(base.files if base else ())),
    )


def with_cpp_sorted(implementation: Implementation, tree: Sources) -> Implementation:
    """Leave out C++ that has a main, and set aside what merely lies beside C sources.

    That may be a wrapper or a test's helper, or else a part of the scheme: only a link can tell.
    """
    cpp = [f for f in implementation.own_files if f.suffix in CPP_SUFFIXES and f not in tree.named]
    if not cpp:
        return implementation
    mains = tuple(filter(csource.defines_main_or_rng, cpp))
    with_c = {file.parent for file in implementation.sources if file.suffix not in CPP_SUFFIXES}
    base = implementation.base
    is_all_cpp = not with_c or (base and not with_c & {f.parent for f in implementation.own_files})
    spare = tuple(
        file
        for file in cpp
        if file in tree.unasked and file not in (*mains, *implementation.replacements.values())
        if not is_all_cpp or (base and file in base.spare_cpp)
    )
    return replace(
        implementation,
        files=tuple(file for file in implementation.files if file not in (*mains, *spare)),
        left_out=(*implementation.left_out, *mains),
        spare_cpp=spare,
    )


def _items(listed: Value, root: Path) -> list[Value]:
    return listed.items(lambda text: os.path.lexists(root / text))


def _inside(directory: Path, suffixes: tuple[str, ...]) -> list[Path]:
    names = sorted(os.listdir(directory))  # noqa: PTH208 (for speed)
    return [directory / name for name in names if name[0] != "." and name.endswith(suffixes)]


def _places(entry: Value, root: Path) -> tuple[list[Path], bool]:
    """Return the files and directories that an entry means, and whether it is a pattern."""
    if not (text := entry.text("")):
        raise entry.error("has an empty entry")
    if (place := resolved(root, text)).exists():
        return [place], False
    if not re.search(r"[*?\[{]", text):
        raise entry.error(f"names {text}, but {place} does not exist")
    if not (found := [p for p in _matches(text, root) if p.is_dir() or p.suffix in _SUFFIXES]):
        raise entry.error(f"has {text}, which matches no source, header or directory in {root}")
    return found, True


def _matches(pattern: str, root: Path) -> list[Path]:
    """Expand a pattern as a shell would, with ** for any depth and {a,b} for either."""
    if braces := re.search(r"\{([^{}]*)\}", pattern):
        before, after = pattern[: braces.start()], pattern[braces.end() :]
        choices = (before + each.strip() + after for each in braces[1].split(","))
        return [place for choice in choices for place in _matches(choice, root)]
    pattern = re.sub(r"(?<![^/])\*\*(?=[^/])", "**/*", expanded(root, pattern))  # as in src/**.c
    names = glob.glob(pattern, root_dir=root, recursive=True)  # noqa: PTH207 (it may be absolute)
    found = (root / name for name in sorted(names))
    return [p.resolve() if p.is_dir() else p.parent.resolve() / p.name for p in found]


def _include(entry: Value, root: Path) -> list[Path]:
    text = entry.text("")
    is_flag = text.startswith("-I") and not os.path.lexists(root / text)
    places, _ = _places(entry.holding(text[2:]) if is_flag else entry, root)
    if not (directories := list(filter(Path.is_dir, places))):
        raise entry.error(f"must name directories, and {places[0]} is a file")
    return directories


def included_by(files: Sequence[Path], include_dirs: Iterable[Path]) -> list[Path]:
    """Return the further files that these include, as with "sub/x.h" or "../x.h"."""
    found = Scanner().before_compiling(list(map(str, files)), list(map(str, include_dirs)))
    return sorted({Path(os.path.normpath(each)) for each in found.files}.difference(files))


def _excluded(
    entry: Value, root: Path, files: Sequence[Path], reachable: Callable[[], list[Path]]
) -> list[Path]:
    """Return the files of that name, or at or below that path, or else whose path ends so."""
    if not (text := entry.text("")):
        raise entry.error("has an empty entry")
    places = {resolved(root, text), *_matches(text, root), *_matches(glob.escape(text), root)}

    def is_meant(file: Path) -> bool:
        is_named = "/" not in text and (file.name == text or fnmatchcase(file.name, text))
        return is_named or not places.isdisjoint((file, *file.parents))

    def ends_so(file: Path) -> bool:  # a variant's root is seldom its base's
        return any(fnmatchcase(str(each), f"*/{text.rstrip('/')}") for each in (file, file.parent))

    is_source = text.endswith(SOURCE_SUFFIXES)  # which stays open to #include
    candidates = files if is_source else [*files, *reachable()]
    for test in (is_meant, ends_so) if "/" in text else (is_meant,):
        if found := list(filter(test, candidates)):
            return found
    raise entry.error(f"names {text}, which is not one of its files")


def _replacements(
    directory: Path, own: Sequence[Path], includes: Sequence[Path], base: Implementation
) -> dict[Path, Path]:
    """Match a variant's files with its base's of the same name, and add the base's own matches."""
    new = [file for file in own if file not in base.files and file not in base.spare_cpp]
    candidates = [*base.files, *base.spare_cpp, *base.replacements.values()]
    includes = [each for each in includes if each not in base.include_dirs]
    unmatched = {file.name for file in new} - {file.name for file in candidates}
    settled = {*base.replacements, *base.hidden, *own}
    unlisted = []
    if includes or (unmatched and not base.is_flat):
        unlisted = [f for f in included_by(base.files, base.include_dirs) if f not in settled]
    if base.is_flat:  # then a name means only a header that #include finds by that name alone
        for name in (each for each in sorted(unmatched) if each.endswith(HEADER_SUFFIXES)):
            places = (each / name for each in base.include_dirs)
            candidates += [f for f in places if f not in settled and f.is_file()][:1]
    else:
        candidates += unlisted
    found: dict[Path, Path] = {}
    for file in new:
        namesakes = list(dict.fromkeys(each for each in candidates if each.name == file.name))
        if namesakes and found.setdefault(old := _nearest(file, namesakes), file) != file:
            raise FormatError(f"{directory}: both {found[old]} and {file} would replace {old}")
    for old in (*candidates, *unlisted) if includes else ():
        if old not in found and (shadow := _shadow(old, includes, base)) and shadow != old:
            found[old] = found.get(shadow, shadow)
    return {old: found.get(new, new) for old, new in base.replacements.items()} | found


def _shadow(old: Path, includes: Sequence[Path], base: Implementation) -> Path | None:
    """Return the header that a variant's `include` has under the name of one of its base's."""
    if old.suffix in SOURCE_SUFFIXES:
        return None
    places = [old, *(earlier for earlier, new in base.replacements.items() if new == old)]
    names = [p.relative_to(d) for p in places for d in base.include_dirs if p.is_relative_to(d)]
    return next(filter(Path.is_file, (each / name for each in includes for name in names)), None)


def _nearest(file: Path, namesakes: Sequence[Path]) -> Path:
    """Return the one whose directories end most like the file's."""

    def likeness(other: Path) -> int:
        pairs = zip(reversed(file.parts), reversed(other.parts), strict=False)
        return next((index for index, (a, b) in enumerate(pairs) if a != b), 0)

    best, *others = (each for each in namesakes if likeness(each) == max(map(likeness, namesakes)))
    if others:
        raise FormatError(
            f"{file}: it could replace {' or '.join(map(str, (best, *others)))}. Put it into a "
            f"directory named like that file's, such as {best.parent.name}, and add that to "
            "'sources'"
        )
    return best


def _is_part(old: Path, new: Path, base: Implementation | None) -> bool:
    """Tell whether a source stands in for one that the base includes, and does not compile."""
    if not base or new.suffix not in SOURCE_SUFFIXES:
        return False
    return not {old, base.replacements.get(old)} & {*base.files, *base.spare_cpp}
