"""Works out which files of common/ an implementation needs, without a compiler.

A header needs the sources named after it: keccak.h needs keccak.c and keccak_portable.c.
All ISA tiers are kept, since the user chooses one only when compiling.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from mupq.discover.model import SOURCE_SUFFIXES

_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w+)[ \t]*(.*)", re.MULTILINE)
_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
_CONDITIONALS = ("if", "ifdef", "ifndef")


def common_files(own: Sequence[Path], common: Path, provided: Collection[str] = ()) -> list[Path]:
    """`own` are the implementation's files. One of them hides a common file of the same name.

    A `provided` header comes from elsewhere, so neither it nor what it needs is listed.
    """
    own_names = {file.name for file in own}
    library = {
        file.name: file
        for file in common.glob("[!.]*")
        if file.is_file() and file.name not in own_names
    }
    headers = [file.stem for file in common.glob("*.h")]
    sources: dict[str | None, list[str]] = {}
    for name, file in library.items():
        if file.suffix in SOURCE_SUFFIXES:
            sources.setdefault(_header_of(file, headers), []).append(name)

    wanted = [*included_by(own), *sources.get(None, [])]
    needed: dict[str, Path] = {}
    while wanted:
        name = wanted.pop()
        if "/" in name and (common / name).is_file():
            library[name] = common / name
        if name in library and name not in needed and name not in provided:
            needed[name] = library[name]
            wanted += [*_includes(library[name], {}), *sources.get(name, [])]
    return sorted(needed.values())


def included_by(own: Sequence[Path]) -> set[str]:
    parameters = _parameters(own)
    return {name for file in own for name in _includes(file, parameters)}


def _header_of(source: Path, headers: Collection[str]) -> str | None:
    owners = [stem for stem in headers if f"{source.stem}_".startswith(f"{stem}_")]
    return f"{max(owners, key=len)}.h" if owners else None


def _parameters(own: Sequence[Path]) -> dict[str, bool]:
    """The switches in params.h, provided that nothing but its include guard is conditional."""
    lines = [line for file in own if file.name == "params.h" for line in _directives(file)]
    if sum(word in _CONDITIONALS for word, _ in lines) > 1:
        return {}
    definitions = (re.fullmatch(r"(\w+)\s+([01])", rest) for w, rest in lines if w == "define")
    return {match[1]: match[2] == "1" for match in definitions if match}


def _includes(file: Path, parameters: Mapping[str, bool]) -> Iterator[str]:
    """Every included name, except in a branch that '#if PARAMETER' rules out."""
    branches: list[bool | None] = []  # whether each open branch is taken; None if unknown
    for word, rest in _directives(file):
        if word in _CONDITIONALS:
            branches.append(parameters.get(rest) if word == "if" else None)
        elif word in ("elif", "else") and branches:
            branches[-1] = False if branches[-1] else None
        elif word == "endif" and branches:
            branches.pop()
        elif word == "include" and False not in branches:
            yield rest.strip('"<>')


def _directives(file: Path) -> list[tuple[str, str]]:
    text = _COMMENT.sub("", file.read_text(encoding="utf-8-sig", errors="replace"))
    return [(word, rest.strip()) for word, rest in _DIRECTIVE.findall(text)]
