"""Lays a tree of sources out in one folder, where no #include needs a directory or a flag."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from mupq import paths
from mupq.discover import Implementation, csource, headers, including
from mupq.discover.model import SOURCE_SUFFIXES
from mupq.errors import MupqError

# An #include, or a macro that names a header for one.
_NAMED = re.compile(
    rb"""(?mx) ^([ \t]* (?:\#[ \t]*include | \.include) [ \t]*) ["<] ([^">\n]+) [">]
    | ^([ \t]* \#[ \t]*define [ \t]+ \w+ (?:[ \t]|\\\r?\n)+) " ([^"\n]+\.(?:h|inc|i)) " """
)


@dataclass(frozen=True)
class Flat:
    """An implementation's files in an export."""

    names: Mapping[Path, str]  # of its sources and of all that they include, but for common/
    texts: Mapping[str, bytes]  # by those names, with every #include to match; api.h is the API's
    api: tuple[str, ...]  # the names of the headers that hold the API


def refuse_unless_plain(implementation: Implementation) -> None:
    """Raise unless `cc -c` on its sources would build it as the harness does."""
    each = implementation
    for key, words in (
        ("cc", each.cc.split()),
        ("cflags", each.cflags),
        ("libraries", each.libraries),
    ):
        if words:
            raise MupqError(
                f"its IMPL.yml has '{key}: {' '.join(words)}', and an export must build with any "
                "compiler and nothing else"
            )
    if each.has_cpp:
        raise MupqError("it has C++, and an export holds only C and assembly")
    if rng := next((f for f in each.sources if f.suffix == ".c" and csource.defines_rng(f)), None):
        raise MupqError(
            f"it needs {rng}, whose randombytes could take the place of the system's. Move that "
            "function into a file of its own"
        )


def flattened(implementation: Implementation) -> Flat:
    """Follow every #include, in all branches, as the build would resolve it."""
    refuse_unless_plain(implementation)
    extra = paths.compatibility_dirs()
    commons = (paths.common_dir(), *extra)
    search = (*implementation.include_dirs, *commons)
    searching = replace(implementation, include_dirs=search)
    places = {new: old for old, new in reversed(list(implementation.replacements.items()))}

    def resolve(match: re.Match[bytes], includer: Path) -> Path | None:
        name, is_quoted = os.fsdecode(match[2] or match[4]), not match[0].endswith(b">")
        if implementation.is_flat and implementation.is_copied:
            start = includer if is_quoted else None
            return including.in_flat_copy(implementation, name, start, commons)
        if is_quoted and (meant := including.redirected(implementation, name, includer)):
            return meant
        home = places.get(implementation.replacements.get(includer, includer), includer)
        found = headers.locate(searching, name, home.parent if is_quoted else None)
        return found if found and found.is_file() else None

    included = headers.of(implementation)
    api = [file for file in included.values() if file]
    reached = list(dict.fromkeys([*api, *implementation.files]))
    texts: dict[Path, bytes] = {}
    for file in reached:  # which grows meanwhile
        texts[file] = implementation.read(file)
        found = (resolve(match, file) for match in _NAMED.finditer(texts[file]))
        reached += dict.fromkeys(f for f in found if f and f not in reached and not _is_common(f))
    is_usual = [file.name for file in api] == [headers.USUAL] and len(included) == 1
    names = _names(searching, reached, () if is_usual else (headers.USUAL,), api)

    def rewritten(match: re.Match[bytes], includer: Path) -> bytes:
        if not (found := resolve(match, includer)):
            return match[0]
        name = (
            found.relative_to(paths.common_dir()).as_posix() if found not in names else names[found]
        )
        return (match[1] or match[3]) + os.fsencode(f'"{name}"')

    flat = {names[f]: _NAMED.sub(partial(rewritten, includer=f), text) for f, text in texts.items()}
    if not is_usual:
        spelt = (f'"{names[file]}"' if file else name for name, file in included.items())
        lines = "".join(f"#include {each}\n" for each in ("<stddef.h>", "<stdint.h>", *spelt))
        flat[headers.USUAL] = os.fsencode(f"/* Added by pqv8 export. */\n{lines}")
    return Flat(names, flat, tuple(names[file] for file in api))


def _is_common(file: Path) -> bool:
    return file.is_relative_to(paths.common_dir()) and not file.is_relative_to(paths.harness_dir())


def _names(
    implementation: Implementation, files: list[Path], reserved: Collection[str], api: list[Path]
) -> dict[Path, str]:
    """Give each file a name of its own. It keeps the one by which the include path finds it."""
    taken, names = {name.lower() for name in reserved}, {}

    def is_shadowed(file: Path) -> bool:
        found = headers.locate(implementation, file.name)
        return file not in api and file.suffix not in SOURCE_SUFFIXES and found not in (file, None)

    for file in sorted(files, key=is_shadowed):
        # A source that is only included must not look like one to compile.
        is_part = file.suffix in SOURCE_SUFFIXES and file not in implementation.sources
        name, above = file.name + ".inc" * is_part, list(file.parent.parts[1:])
        if is_shadowed(file):
            name = f"{above.pop()}_{name}"
        while name.lower() in taken:  # macOS does not tell cases apart
            name = f"{above.pop() if above else ''}_{name}"
        taken.add(name.lower())
        names[file] = name
    return names
