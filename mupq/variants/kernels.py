"""The functions of an implementation that a variant can replace, read from its headers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mupq.discover import Implementation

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
    "aarch64": ("snova_solve", "snova_transpose", "snova_make_tables"),
}

_NOT_CODE = re.compile(r'/\*.*?\*/|//[^\n]*|^[ \t]*#(?:\\\r?\n|[^\n])*|extern "C" \{', re.S | re.M)
_INNERMOST_BRACES = re.compile(r"\{[^{}]*\}")
_FUNCTION = re.compile(r"(?![^(]*\b(?:static|typedef)\b)[\w\s*]*[\s*](\w+) ?\(.*\)")
_BODY = "@"


@dataclass(frozen=True)
class Kernel:
    name: str
    header: str
    prototype: str


def snova_kernels(implementation: Implementation) -> tuple[str, ...]:
    """Nothing, unless it is one of our SNOVA implementations or a variant of one."""
    is_snova = "snova" in implementation.scheme.groups
    return SNOVA_KERNELS.get(implementation.lineage[0].name, ()) if is_snova else ()


def replaceable(implementation: Implementation) -> list[Kernel]:
    """What a header declares and a C file defines. Of SNOVA, only the public kernels."""
    defined = {
        name
        for source in implementation.sources
        if source.suffix == ".c"
        for name, _ in _functions(source, _BODY)
    }
    wanted = snova_kernels(implementation) or defined
    headers = [f for f in implementation.files if f.suffix == ".h" and f.name != "api.h"]
    kernels = {
        name: Kernel(name, header.name, prototype)
        for header in sorted(headers, key=lambda header: header.name)
        for name, prototype in _functions(header, ";")
        if name in wanted
    }
    return list(kernels.values())


def _functions(file: Path, ending: str) -> Iterator[tuple[str, str]]:
    """The name and prototype of each non-static function that ends in a semicolon, or a body."""
    text = _NOT_CODE.sub(" ", file.read_text(encoding="utf-8-sig", errors="replace"))
    count = 1
    while count:
        text, count = _INNERMOST_BRACES.subn(_BODY, text)
    for statement, end in re.findall(rf"([^;{_BODY}]*)([;{_BODY}])", text):
        prototype = " ".join(statement.split()).removeprefix("extern ")
        if end == ending and (function := _FUNCTION.fullmatch(prototype)):
            yield function[1], prototype
