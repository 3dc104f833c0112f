"""Tells what keeps a project's directory from running without a manifest."""

import os
import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from mupq import paths, yamlfile
from mupq.discover import csource, manifest
from mupq.discover.model import SOURCE_SUFFIXES

_PLACEHOLDER = re.compile(r"@\w+@|\{\{.*\}\}|\$\{\w+\}")
_MOST_DIRECTORIES = 2000  # that are searched, since a tree may be someone's home directory


def of_meta(directory: Path, implementations: Collection[str]) -> str:
    """Say so if a META.yml has another schema: no length, and no implementation that is here."""
    file = manifest.find(directory, manifest.META)
    try:
        meta = yamlfile.read(file) if file else None
        if meta is None or any(key.lower().startswith("length") for key in meta.fields()):
            return ""
        entries = meta["implementations"].entries()
        listed = {(each if each.is_text else each["name"]).text("") for each in entries}
        if listed & set(implementations):
            return ""
    except yamlfile.FormatError:
        return ""  # reported when the scheme is read
    is_another = bool(listed) or not implementations
    return f"{file} has another schema, without 'length-public-key'" if is_another else ""


def of_directory(directory: Path, tree: Path) -> str:
    """Say why a directory with an api.h cannot be a whole implementation, if it surely cannot."""
    api = directory / "api.h"
    if manifest.spellings(directory, manifest.IMPL) or not api.is_file():
        return ""
    try:
        if _PLACEHOLDER.search(csource.code(api)):
            return f"{api} is a template"
        files = sorted(file for file in directory.iterdir() if file.is_file())
        sources = [
            f for f in files if f.suffix in SOURCE_SUFFIXES and not csource.defines_main_or_rng(f)
        ]
        if not sources:
            headers = (file for file in files if file.suffix == ".h")
            inline = any(re.search(r"\)\s*\{", csource.code(file)) for file in headers)
            elsewhere = not inline and next(_checkout_of(tree).glob("**/*.c"), None)
            return f"there is no source beside {api}" if elsewhere else ""
        return next(_needs_from_elsewhere(directory, sources, tree), "")
    except (yamlfile.FormatError, OSError):
        return ""  # likewise


def of_tree(tree: Path) -> str:
    """Say what a tree without any scheme lacks."""
    for name in ("api.h", "api.h.in"):
        if found := _files_named(name, tree):
            return f"{found[0]} is {'a template' if name != 'api.h' else 'too deep to be found'}"
    return "there is no META.yml, api.h or IMPL.yml"


def _needs_from_elsewhere(directory: Path, sources: list[Path], tree: Path) -> Iterator[str]:
    """Yield each header in another directory whose functions are called but not defined here.

    A header of macros alone is no obstacle, since --cflags can give its directory.
    """
    files = [directory / "api.h", *sources]
    for file in files:  # which grows meanwhile
        for name in csource.always_included(file):
            if (directory / name).is_file():
                files += {Path(os.path.realpath(directory / name))} - set(files)
            elif name not in _our_headers():
                for header in _files_named(Path(name).name, _checkout_of(tree)):
                    if _lacks_functions_of(header, files):
                        yield f"{file} needs {header} and the code behind it"


def _lacks_functions_of(header: Path, files: list[Path]) -> bool:
    declared = {name for name, _ in csource.functions(header, defined=False)}
    for file in files:
        if file.suffix in (".S", ".s"):
            declared -= set(re.findall(r"\w+", csource.code(file)))
        else:
            declared -= {name for name, _ in csource.functions(file, defined=True)}
    return any(declared & set(re.findall(r"(\w+)\s*\(", csource.code(file))) for file in files)


@cache
def _our_headers() -> frozenset[str]:
    places = (paths.common_dir(), *paths.compatibility_dirs())
    usual = ("stddef.h", "stdint.h", "stdio.h", "stdlib.h", "string.h")  # spares the search
    return frozenset((*usual, *(file.name for place in places for file in place.glob("*.h"))))


def _checkout_of(tree: Path) -> Path:
    """Return the checkout of which a tree is a part, or else the tree."""
    near = (each for each in (tree, *tree.parents[:3]) if each != Path.home())
    return next((each for each in near if (each / ".git").exists()), tree)


def _files_named(name: str, tree: Path) -> list[Path]:
    found = []
    for directory, below, names in islice(os.walk(tree), _MOST_DIRECTORIES):
        below[:] = sorted(each for each in below if each[0] != ".")
        found += [Path(directory, name)] if name in names else []
    return found
