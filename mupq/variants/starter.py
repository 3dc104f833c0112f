"""The two files of a new variant: its IMPL.yml, and the one to edit."""

import re
from collections.abc import Sequence
from itertools import groupby

from mupq import paths
from mupq.discover import Implementation
from mupq.variants.kernels import Kernel, snova_kernels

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


def starter_files(
    base: Implementation, name: str, kernels: Sequence[Kernel], assembly: bool
) -> dict[str, str]:
    """The file to edit comes last."""
    manifest = f'extends: "{base.name}"\n'
    if assembly and not base.requirements:
        manifest += _AARCH64_ONLY

    is_snova = bool(snova_kernels(base))
    if assembly:
        headers = ["params.h", "pqv8_asm.h"] if is_snova else ["pqv8_asm.h"]
    else:
        # Other people's headers may need each other in some order, so the user picks them.
        headers = sorted({kernel.header for kernel in kernels}) if is_snova else ["api.h"]
    text = (_ASSEMBLY if assembly else _C).format(
        label=f"{base.scheme.name}/{name}",
        base=base.name,
        includes="\n".join(f'#include "{header}"' for header in headers),
        kernels=_listing(kernels),
        symbol="SNOVA_NAMESPACE(name)" if is_snova else "name",
        hint=", with its name less snova_" if is_snova else ", with the name that the linker sees",
    )
    return {"IMPL.yml": manifest, _file_name(base, name, ".S" if assembly else ".c"): text}


def _file_name(base: Implementation, name: str, suffix: str) -> str:
    """With the name of a file of the base it would replace all of that file."""
    taken = {file.stem.lower() for file in (*base.files, *paths.common_dir().iterdir())}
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
