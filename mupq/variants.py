"""Starts a variant: an implementation that extends another and replaces parts of it."""

import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from mupq import paths
from mupq.boards import bundled_boards
from mupq.build import skip_reason
from mupq.discover import Implementation, Scheme, csource, manifest
from mupq.discover.headers import of as api_headers
from mupq.discover.sources import included_by
from mupq.errors import MupqError, UsageError, writing_to
from mupq.kinds import FIXED_KEY, PREPARED_KEYS

# SNOVA's public kernels, by implementation. docs/variants.md promises that they stay.
SNOVA_KERNELS = {
    "ref": (
        "snova_block_mul_add",
        "snova_block_dot_add",
        "snova_matrix_mul_add",
        "snova_transpose",
        "snova_compute_f12",
        "snova_compute_f21",
        "snova_compute_p22",
        "snova_prepare_term",
        "snova_add_vinegar_sum",
        "snova_compute_c",
        "snova_compute_d",
        "snova_add_public_sum",
    ),
    "aarch64": (
        "snova_solve",
        "snova_transpose",
        "snova_make_tables",
        "snova_multiply_by_t",
        "snova_multiply_by_vinegar",
        "snova_multiply_key_by_vinegar",
        "snova_multiply_by_signature",
    ),
}
_LINE_LENGTH = 100
_AARCH64_ONLY = """\
supported_platforms:
  - architecture: arm_8
    required_flags: [asimd]
"""
_C = """\
/* {label}: a variant of {base}.
 *
 * A function that is defined in this file replaces the one of {base} for every caller. Make your
 * helpers static. No branch or address may depend on a secret. */
{includes}

/* You can replace these. Their headers say what they must do.
{kernels}
 */
"""
_ASSEMBLY = """\
/* {label}: a variant of {base}.
 *
 * A function that is defined in this file replaces the one of {base} for every caller. Keep x18 to
 * x29, and d8 to d15. No branch or address may depend on a secret. A function that saves x30 starts
 * with sign_return_address, and has authenticate_return_address before its ret. */
{includes}

note_branch_protection

/* The assembler's name for a C function, on ELF and on Mach-O. */
#ifdef __APPLE__
#define SYMBOL(name) PQV8_UNDERSCORE({symbol})
#else
#define SYMBOL(name) {symbol}
#endif

/* Write a function like this{hint}:
 *
 *     begin_function SYMBOL(name)
 *         ret
 *     end_function SYMBOL(name)
 *
 * You can replace these. Their headers say what they must do.
{kernels}
 */
"""
_AVR_ONLY = """\
supported_platforms:
  - architecture: avr
"""
_AVR_ASSEMBLY = """\
/* {label}: a variant of {base}.
 *
 * A function that is defined in this file replaces the one of {base} for every caller. No branch or
 * address may depend on a secret.
 *
 * avr-gcc passes arguments from r25 down to r8, each from an even register, and the rest on the
 * stack. An int returns in r24 and r25. Keep r2 to r17, r28 and r29, and return with r1 zero. A
 * routine that only assembly calls has the conventions that its own file gives. */
{includes}

/* Write a function like this:
 *
 *     .section .text.NAME, "ax", @progbits
 *     .global NAME
 *     .type NAME, @function
 * NAME:
 *     ret
 *     .size NAME, . - NAME
 *
 * NAME is the name that the linker sees.{hint}
 *
 * You can replace these. Their headers say what they must do.
{kernels}
 */
"""
_AVR_NAMES = """ api.h turns the API's names into those. Write any other in
 * full, as its header's macro does: it starts with {prefix}."""
_CLAIMS = """\
# A variant does not inherit {optional}. To have those functions tested and
# measured, take the # from the next line.
# claims: [{claims}]
"""


@dataclass(frozen=True)
class Kernel:
    name: str
    header: str
    prototype: str


def snova_kernels(implementation: Implementation) -> tuple[str, ...]:
    """Return the public kernels of one of our SNOVA implementations or its variants; else none."""
    is_snova = "snova" in implementation.scheme.groups
    return SNOVA_KERNELS.get(implementation.lineage[0].name, ()) if is_snova else ()


def replaceable(implementation: Implementation) -> list[Kernel]:
    """List the functions that a header declares and a source defines; of SNOVA, the public ones."""
    sources = (source for source in implementation.sources if source.suffix == ".c")
    defined = {name for source in sources for name, _ in csource.functions(source, defined=True)}
    if implementation.scheme.kind.is_cipher:  # whose whole API may be in assembly
        assembly = (source for source in implementation.sources if source.suffix == ".S")
        defined.update(*(re.findall(r"\w+", csource.code(source)) for source in assembly))
    wanted = snova_kernels(implementation) or defined
    headers = [f for f in implementation.files if f.suffix == ".h" and f.name != "api.h"]
    kernels = {
        name: Kernel(name, header.name, prototype)
        for header in sorted(headers, key=lambda header: header.name)
        for name, prototype in csource.functions(header, defined=False)
        if name in wanted
    }
    return list(kernels.values())


def chip_for(base: Implementation) -> str:
    """Name the bundled microcontroller that runs the base; nothing if none does."""
    chips = (each for each in bundled_boards().values() if each.architecture.firmware)
    return next((each.name for each in chips if not skip_reason(base, each)), "")


def starter_files(
    base: Implementation,
    name: str,
    kernels: Sequence[Kernel],
    assembly: bool,
    for_chip: bool = False,
) -> dict[str, str]:
    """Return a new variant's files by name: IMPL.yml, and then the one to edit.

    `for_chip` is whether it is meant for a microcontroller.
    """
    settings = f'extends: "{base.name}"\n'
    if assembly and not base.requirements:
        settings += _AVR_ONLY if for_chip else _AARCH64_ONLY
    if for_chip and (
        optional := [each for each in (PREPARED_KEYS, FIXED_KEY) if each in base.claims]
    ):
        checked = [each for each in base.scheme.kind.claimed_checks if each in base.claims]
        claims = ", ".join([*optional, *checked])
        settings += _CLAIMS.format(optional=" or ".join(optional), claims=claims)

    is_snova, api = bool(snova_kernels(base)), [each.strip("<>") for each in api_headers(base)]
    template = _C
    hint = ", with its name less snova_" if is_snova else ", with the name that the linker sees"
    if assembly and for_chip:
        is_for_assembly = any(
            "__ASSEMBLER__" in csource.code(f) for f in base.files if f.suffix == ".h"
        )
        prefix = replace(base, name=name).namespace
        template, headers = _AVR_ASSEMBLY, api if is_for_assembly else []
        hint = _AVR_NAMES.format(prefix=prefix) if is_for_assembly else ""
    elif assembly:
        template = _ASSEMBLY
        headers = ["params.h", "pqv8_asm.h"] if is_snova else ["pqv8_asm.h"]
    else:
        # Other people's headers may need each other in some order, so the user picks them.
        headers = sorted({kernel.header for kernel in kernels}) if is_snova else api
    text = template.format(
        label=f"{base.scheme.name}/{name}",
        base=base.name,
        includes="\n".join(f'#include "{header}"' for header in headers),
        kernels=_listing(kernels),
        symbol="SNOVA_NAMESPACE(name)" if is_snova else "name",
        hint=hint,
    )
    return {"IMPL.yml": settings, _file_name(base, name, ".S" if assembly else ".c"): text}


def _file_name(base: Implementation, name: str, suffix: str) -> str:
    """Choose a name that no file of the base has, since the same name would replace that file."""
    files = (
        *base.files,
        *included_by(base.files, base.include_dirs),
        *paths.common_dir().iterdir(),
    )
    taken = {file.stem.lower() for file in files}
    while name.replace("-", "_") in taken:
        name += "_variant"
    return name.replace("-", "_") + suffix


def _listing(kernels: Sequence[Kernel]) -> str:
    lines = []
    for header, group in groupby(kernels, lambda kernel: kernel.header):
        lines += [" *", f' * #include "{header}"']
        for kernel in group:
            first, *arguments = re.split("(?<=,) ", kernel.prototype)
            lines.append(f" *     {first}")
            for argument in arguments:
                if len(lines[-1]) + len(argument) >= _LINE_LENGTH:
                    lines.append(" *        ")
                lines[-1] += f" {argument}"
    return "\n".join(lines or [" *", " * Any function that is not static."])


def default_tree(scheme: Scheme) -> Path | None:
    """Return the folder for a variant kept apart from its scheme; None to go beside its base."""
    directory, root = scheme.directory.resolve(), paths.data_root()
    is_ours = directory.is_relative_to(root) and not Path.cwd().is_relative_to(root)
    is_ours |= _is_installed_or_cached(directory)
    return Path("variants") if is_ours or not manifest.find(directory, manifest.META) else None


def create(directory: Path, files: Mapping[str, str]) -> None:
    if _is_installed_or_cached(directory.resolve()):
        raise UsageError(
            f"{directory} is inside pqv8's installation or cache, where it would be lost. "
            "Name a folder of your own with --into."
        )
    try:
        directory.mkdir(parents=True)
    except FileExistsError as error:
        raise MupqError(f"{error.filename} exists already; choose another name") from error
    try:
        with writing_to(directory):
            for name, text in files.items():
                (directory / name).write_text(text, encoding="utf-8")
    except OSError:
        shutil.rmtree(directory)  # half a variant would keep the name taken
        raise


def _is_installed_or_cached(path: Path) -> bool:
    places = [paths.cache_dir(), *([] if paths.in_checkout() else [paths.data_root().parent])]
    return any(path.is_relative_to(place.resolve()) for place in places)
