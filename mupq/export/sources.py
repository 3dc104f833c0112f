"""An implementation's own files, changed so that they need no flags and keep to one namespace."""

import codecs
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from mupq.build import Configuration, replaced_symbols
from mupq.discover import Implementation
from mupq.errors import MupqError
from mupq.export import trial
from mupq.export.library import with_library
from mupq.export.replacements import with_replacements

_SETTINGS = "pqv8_settings.h"


def pqclean_prefix(implementation: Implementation) -> str:
    names = (implementation.scheme.name, implementation.name)
    return "PQCLEAN_{}_{}_".format(*(re.sub(r"[^A-Z0-9_]", "", name.upper()) for name in names))


def has_our_names(implementation: Implementation) -> bool:
    api = next(file for file in implementation.files if file.name == "api.h")
    return implementation.namespace.encode() in implementation.read(api)


def has_pqclean_names(implementation: Implementation) -> bool:
    return implementation.api_prefix.startswith("PQCLEAN_")


def own_files(implementation: Implementation, prefix: str) -> dict[str, bytes]:
    """Every global symbol will start with the prefix.

    Only code that follows our conventions and extends nothing is exported without a trial build.
    """
    files = {
        file.name: _renamed(implementation, implementation.read(file), prefix)
        for file in implementation.files
    }
    if has_our_names(implementation) and not implementation.base and not implementation.defines:
        return files

    configuration = trial.configuration_for(implementation)
    replaced = _replaced(implementation, configuration, prefix)

    def attempt(to_prefix: list[str]) -> tuple[dict[str, bytes], list[str]]:
        """The files, and the symbols that are left without the prefix."""
        final = {
            source: [prefix + name if name in to_prefix else name for name in names]
            for source, names in replaced.items()
        }
        own = _with_settings(implementation, files, prefix, to_prefix)
        own = with_replacements(implementation, own, final, prefix)
        symbols = trial.defined_symbols(configuration, with_library(implementation, own, prefix))
        # Assembly often defines a second name with an underscore in front, for Mach-O.
        strays = (name for name in symbols if not name.lstrip("_").startswith(prefix))
        return own, sorted(set(strays) - {"randombytes"})

    result, strays = attempt([])
    if strays:
        result, strays = attempt(strays)
    if strays:
        raise MupqError(f"no macro can give these symbols a prefix: {', '.join(strays)}")
    return result


def _replaced(
    implementation: Implementation, configuration: Configuration, prefix: str
) -> dict[Path, list[str]]:
    """The functions that a variant replaces, by their names in the export's C."""
    underscore = "_" if configuration.toolchain.mach_o else ""
    return {
        source: [
            _renamed(implementation, name.removeprefix(underscore).encode(), prefix).decode()
            for name in names
        ]
        for source, names in replaced_symbols(configuration, implementation).items()
    }


def _renamed(implementation: Implementation, text: bytes, prefix: str) -> bytes:
    ours = implementation.namespace
    changes = {ours: prefix, ours.upper(): prefix.upper()}
    if has_pqclean_names(implementation):
        changes[implementation.api_prefix] = prefix
    text = text.removeprefix(codecs.BOM_UTF8)  # Lines may be put in front of it.
    return re.sub("|".join(changes).encode(), lambda old: changes[old[0].decode()].encode(), text)


def _with_settings(
    implementation: Implementation, files: Mapping[str, bytes], prefix: str, strays: list[str]
) -> dict[str, bytes]:
    """Macros stand in for the -D flags, and put a prefix on each symbol that has none."""
    renamed = (_renamed(implementation, each.encode(), prefix) for each in implementation.defines)
    defines = [define.decode().partition("=") for define in renamed]
    flags = [f"{name} {value if equals else 1}" for name, equals, value in defines]
    renames = {symbol: f"{symbol} {prefix}{symbol}" for symbol in strays}
    result = dict(files)
    if not flags and not renames:
        return result
    for name in files:
        if name.endswith((".c", ".S")):
            result[name] = f'#include "{_SETTINGS}"\n'.encode() + files[name]
    result[_SETTINGS] = _macros([*flags, *renames.values()])

    # The user's own code sees api.h, and must not find its names taken by all those macros.
    in_api = set(re.findall(r"\w+", files["api.h"].decode(errors="replace")))
    public = [line for name, line in renames.items() if name in in_api or "crypto_" in name]
    result["api.h"] = _macros([*flags, *public]) + files["api.h"]
    return result


def _macros(definitions: Iterable[str]) -> bytes:
    lines = "".join(f"#define {definition}\n" for definition in definitions)
    return f"/* Added by pqv8 export, in place of compiler flags. */\n{lines}".encode()
