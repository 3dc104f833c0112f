"""Leaves out a scheme's own main and RNG, and sees that it still has the rest of NIST's rng.h."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from mupq import paths
from mupq.discover import csource, headers
from mupq.discover.model import Implementation

SEED_EXPANDER = paths.harness_dir() / "nist/seedexpander.c"

_LWC_GLUE = ("lwc_crypto_aead.c", "lwc_crypto_hash.c")  # of NIST's benchmarks on microcontrollers
_HARNESS_HAS = {"randombytes", "randombytes_init", "PQCLEAN_randombytes"}
_EXPANDER_HAS = {"seedexpander", "seedexpander_init", "AES256_ECB", "AES256_CTR_DRBG_Update"}
_STATE = re.compile(r"\{([^{}]*)\}\s*AES_XOF_struct\s*;|struct\s+AES_XOF_struct\s*\{([^{}]*)\}")
_NISTS_STATE = re.compile(
    r"(unsignedchar|uint8_t)buffer\[16\];(unsigned|int|long|size_t|uint(32|64)_t)+buffer_pos;"
    r"(unsigned|long|size_t|uint64_t)+length_remaining;\1key\[32\];\1ctr\[16\];"
)
_RENAMED = re.compile(r"#\s*define\s+randombytes[ \t]+(?!(PQCLEAN_)?randombytes\b)\w")
_RESEEDS = re.compile(r"[;{})]\s*randombytes_init\s*\(")


def settled(implementation: Implementation, named: Collection[Path]) -> Implementation:
    """Return it without the files that the harness stands in for, unless IMPL.yml `named` them.

    A file with a randombytes stays if the scheme needs another of its functions, as it may need
    seedexpander from NIST's rng.c. The build then lets the harness's randombytes replace that one.
    """
    own = (f for f in implementation.own_files if f.suffix == ".c" and f not in named)
    left_out = [f for f in own if f.name in _LWC_GLUE or csource.defines_main_or_rng(f)]
    rest = [f for f in implementation.files if f not in left_out and f != SEED_EXPANDER]
    for file in list(left_out):
        if _must_stay(implementation, file, rest):
            left_out.remove(file)
            rest.append(file)
    files = [file for file in implementation.files if file in rest]
    if _lacking(rest, _EXPANDER_HAS) and _has_nists_state(implementation):
        files.append(SEED_EXPANDER)
    return replace(implementation, files=tuple(files), left_out=tuple(left_out))


def reseeding(implementation: Implementation) -> str:
    """Return a warning if it calls randombytes_init, whose effect its answers may depend on."""
    sources = (f for f in implementation.sources if "randombytes_init" in csource.read(f))
    callers = [
        f for f in sources if not csource.defines_rng(f) and _RESEEDS.search(csource.body(f))
    ]
    if not callers:
        return ""
    return (
        f"{callers[0]} calls randombytes_init, which does nothing here: the harness chooses the "
        "seeds. If it expands a seed in that way, its answers are not those of its KAT files"
    )


def renaming_header(implementation: Implementation) -> Path | None:
    """Return the header that gives another name to the randombytes that was left out, if any."""
    left_out = (file for each in implementation.lineage for file in each.left_out)
    found = _renaming(implementation, list(filter(csource.defines_rng, left_out)))
    return None if not found or any(map(csource.defines_rng, implementation.sources)) else found


def _renaming(implementation: Implementation, sources: Collection[Path]) -> Path | None:
    reached = (f for f in headers.with_includes(implementation, sources) if f not in sources)
    return next((file for file in reached if _RENAMED.search(csource.code(file))), None)


def _must_stay(implementation: Implementation, file: Path, rest: Iterable[Path]) -> bool:
    if csource.defines_main(file) or not (
        needed := _lacking(rest, _functions(file) - _HARNESS_HAS)
    ):
        return False
    if _renaming(implementation, [file]):
        return False  # under another name, its randombytes would not give way to the harness's
    is_replaceable = needed <= _EXPANDER_HAS and _has_nists_state(implementation)
    return not (is_replaceable and _lacks_openssl(implementation, file))


def _functions(file: Path) -> set[str]:
    return {name for name, _ in csource.functions(file, defined=True)}


def _lacking(files: Iterable[Path], names: Collection[str]) -> set[str]:
    """Return those of the functions that these files use and do not define."""
    used, defined = set[str](), set[str]()
    for file in files:
        if file.is_file() and any(map(csource.read(file).__contains__, names)):
            used |= set(re.findall(r"\w+", csource.body(file))).intersection(names)
            defined |= _functions(file)
    return used - defined


def _has_nists_state(implementation: Implementation) -> bool:
    """Tell whether our seed expander fits the AES_XOF_struct that the scheme would give it."""
    code = headers.text(implementation, [f for f in implementation.files if f.is_file()])
    states = ("".join("".join(each).split()) for each in _STATE.findall(code))
    return all(map(_NISTS_STATE.fullmatch, states))


def _lacks_openssl(implementation: Implementation, file: Path) -> bool:
    """Tell whether the file needs OpenSSL, as NIST's does, and the manifest does not link that."""
    needs = any(name.startswith("openssl/") for name in csource.includes(file, {}))
    return needs and not any("crypto" in Path(each).name for each in implementation.libraries)
