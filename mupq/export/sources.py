"""An implementation's own files, changed so that they need no flags and keep to one namespace.

A replaced function becomes weak in its base's file, so that no call is inlined past it. That is
not enough in a static library, where the linker is content with the weak one and never opens the
replacement's object. So the base's file also refers to an anchor in each file of the variant.
"""

import codecs
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from mupq.boards import Board
from mupq.build import Configuration, replaced_symbols
from mupq.discover import Implementation, headers, symbols
from mupq.errors import MupqError
from mupq.export import trial
from mupq.export.flat import Flat
from mupq.export.library import with_library

_SETTINGS = "pqv8_settings.h"
_C_REFERENCES = """
/* Makes the linker take the replacements out of a static library as well. */
extern const char {names};
__attribute__((used)) static const char *const pqv8_anchors[] = {{{addresses}}};
"""
_ASSEMBLY_REFERENCES = """
/* Replaced by this variant. The data makes the linker take the replacements out of a library. */
    .data
    .p2align 3
#ifdef __APPLE__
{mach_o}
#else
{elf}
#endif
"""
_C_ANCHOR = """
/* The files whose functions are replaced refer to this, so that this object is always linked. */
extern const char {name};
const char {name} = 0;
"""
_ASSEMBLY_ANCHOR = """
/* The files whose functions are replaced refer to this, so that this object is always linked.
 * It has one name for ELF and one for Mach-O. */
    .data
    .globl {name}
    .globl _{name}
{name}:
_{name}:
    .byte 0
"""
# These two take no memory, of which a microcontroller has little.
_FIRMWARE_REFERENCES = """
/* Replaced by this variant. The anchors make the linker take the replacements out of a library. */
{directives}
"""
_FIRMWARE_ANCHOR = """
/* The files whose functions are replaced refer to this, so that this object is always linked. */
    .text
    .globl {name}
{name}:
"""


def pqclean_prefix(implementation: Implementation) -> str:
    names = (implementation.scheme.name, implementation.name)
    return "PQCLEAN_{}_{}_".format(*(re.sub(r"[^A-Z0-9_]", "", name.upper()) for name in names))


def has_our_names(implementation: Implementation) -> bool:
    api = filter(None, headers.of(implementation).values())
    return any(implementation.namespace.encode() in implementation.read(file) for file in api)


def has_pqclean_names(implementation: Implementation) -> bool:
    return implementation.api_prefix.startswith("PQCLEAN_")


def code_block(implementation: Implementation, program: str, api_prefix: str) -> str:
    """Return an example as Markdown, with the names and the types that the export's api.h has."""
    return f"```c\n{example_text(implementation, program, api_prefix)}```"


def example_text(implementation: Implementation, program: str, api_prefix: str) -> str:
    text = re.sub(r"\b(?=crypto_|CRYPTO_)", api_prefix, program)
    return text.replace("size_t", "unsigned long long") if implementation.nist_api else text


def own_files(
    implementation: Implementation,
    flat: Flat,
    prefix: str,
    core: str,
    chip: Board | None = None,
    cflags: str = "",
) -> dict[str, bytes]:
    """Return the implementation's files, changed so that every global symbol has the prefix.

    Only code that follows our conventions and extends nothing is exported without a trial build.
    That is for the microcontroller `chip` with `cflags`, if there is one.
    """
    files = {name: renamed(implementation, text, prefix) for name, text in flat.texts.items()}
    if has_our_names(implementation) and not implementation.base and not implementation.defines:
        return files

    configuration = (
        trial.for_chip(chip, cflags) if chip else trial.configuration_for(implementation, core)
    )
    replaced = _replaced(implementation, configuration, prefix)

    def attempt(to_prefix: list[str]) -> tuple[dict[str, bytes], list[str]]:
        """Return the files, and the symbols that are left without the prefix."""
        final = {
            source: [prefix + name if name in to_prefix else name for name in names]
            for source, names in replaced.items()
        }
        own = _with_settings(implementation, flat, files, prefix, to_prefix)
        own = _with_replacements(implementation, flat.names, own, final, prefix, bool(chip))
        whole = with_library(implementation, flat, own, prefix)
        defined = trial.defined_symbols(configuration, whole)
        # Assembly often defines a second name with an underscore in front, for Mach-O.
        strays = (name for name in defined if not name.lstrip("_").startswith(prefix))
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
    """Return the functions that a variant replaces, by their names in the export's C."""
    underscore = "_" if configuration.toolchain.mach_o else ""
    return {
        source: [
            renamed(implementation, name.removeprefix(underscore).encode(), prefix).decode()
            for name in names
        ]
        for source, names in replaced_symbols(configuration, implementation).items()
    }


def renamed(implementation: Implementation, text: bytes, prefix: str) -> bytes:
    ours = implementation.namespace
    changes = {ours: prefix, ours.upper(): prefix.upper()}
    if has_pqclean_names(implementation):
        changes[implementation.api_prefix] = prefix
    text = text.removeprefix(codecs.BOM_UTF8)  # Lines may be put in front of it.
    return re.sub("|".join(changes).encode(), lambda old: changes[old[0].decode()].encode(), text)


def _with_settings(
    implementation: Implementation,
    flat: Flat,
    files: Mapping[str, bytes],
    prefix: str,
    strays: list[str],
) -> dict[str, bytes]:
    """Add macros that replace the -D flags and put the prefix on each symbol in `strays`."""
    texts = (renamed(implementation, each.encode(), prefix) for each in implementation.defines)
    defines = [define.decode().partition("=") for define in texts]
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
    in_api = _words(files[name] for name in flat.api)
    in_api |= _words(code.encode() for code in symbols.of(implementation).functions.values())
    if not has_our_names(implementation) and not has_pqclean_names(implementation):
        # What no source spells out, a macro has put into a namespace.
        in_api |= renames.keys() - _words(t for n, t in files.items() if not n.endswith(".h"))
    public = [line for name, line in renames.items() if name in in_api or "crypto_" in name]
    result["api.h"] = _macros([*flags, *public]) + files["api.h"]
    return result


def _words(texts: Iterable[bytes]) -> set[str]:
    return {word.decode() for text in texts for word in re.findall(rb"\w+", text)}


def _macros(definitions: Iterable[str]) -> bytes:
    lines = "".join(f"#define {definition}\n" for definition in definitions)
    return f"/* Added by pqv8 export, in place of compiler flags. */\n{lines}".encode()


def _with_replacements(
    implementation: Implementation,
    names: Mapping[Path, str],
    files: Mapping[str, bytes],
    replaced: Mapping[Path, Sequence[str]],
    prefix: str,
    for_chip: bool,
) -> dict[str, bytes]:
    """Weaken the `replaced` symbols, given by final name: #pragma weak expands no macro."""
    result = dict(files)
    if not replaced:
        return result
    anchors = {
        source: f"{prefix}anchor_{re.sub(r'[^A-Za-z0-9]', '_', names[source])}"
        for source in implementation.sources
        if implementation.layer(source) > 0
    }
    for source, functions in replaced.items():
        if source.suffix == ".s":
            raise MupqError(f"it replaces only part of {source.name}; replace the whole file")
        weaken = _weakened_firmware if for_chip else _weakened_assembly
        weaken = _weakened_c if source.suffix == ".c" else weaken
        others = [anchor for file, anchor in anchors.items() if file != source]
        result[names[source]] = weaken(result[names[source]], functions, others)
    for source, anchor in anchors.items():
        template = _FIRMWARE_ANCHOR if for_chip else _ASSEMBLY_ANCHOR
        template = _C_ANCHOR if source.suffix == ".c" else template
        result[names[source]] += template.format(name=anchor).encode()
    return result


def _weakened_c(text: bytes, functions: Sequence[str], anchors: Sequence[str]) -> bytes:
    pragmas = "".join(f"#pragma weak {symbol}\n" for symbol in functions)
    references = _C_REFERENCES.format(
        names=", ".join(anchors), addresses=", ".join(f"&{anchor}" for anchor in anchors)
    )
    return f"/* Replaced by this variant. */\n{pragmas}\n".encode() + text + references.encode()


def _weakened_firmware(text: bytes, functions: Sequence[str], anchors: Sequence[str]) -> bytes:
    lines = [*(f"    .weak {name}" for name in functions), *(f"    .globl {a}" for a in anchors)]
    return text + _FIRMWARE_REFERENCES.format(directives="\n".join(lines)).encode()


def _weakened_assembly(text: bytes, functions: Sequence[str], anchors: Sequence[str]) -> bytes:
    def directives(weak: str, underscore: str) -> str:
        lines = [f"    {weak} {underscore}{symbol}" for symbol in functions]
        return "\n".join([*lines, *(f"    .quad {underscore}{anchor}" for anchor in anchors)])

    mach_o, elf = directives(".weak_definition", "_"), directives(".weak", "")
    return text + _ASSEMBLY_REFERENCES.format(mach_o=mach_o, elf=elf).encode()
