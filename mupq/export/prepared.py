"""Prepared keys in an export: their part of the README, and their files where they are not claimed.

The files are found without a compiler, so the answer holds for every tier and core.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from mupq.discover import Implementation, csource
from mupq.export.sources import code_block

_EXAMPLE = """\
#include <stddef.h>
#include <stdint.h>
#include "api.h"
static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], sig[CRYPTO_BYTES];
/* Static or on the heap: these may be too large for a thread's stack. */
static uint8_t ppk[CRYPTO_PREPAREDPUBLICKEYBYTES];
static uint8_t psk[CRYPTO_PREPAREDSECRETKEYBYTES];

/* Unlike a last memset, this is not optimised away. */
static void wipe(volatile uint8_t *secret, size_t size) {
    while (size > 0) secret[--size] = 0;
}

int main(void) {
    int failed = crypto_sign_keypair(pk, sk) != 0 ||
                 crypto_sign_prepare_pk(ppk, pk) != 0 ||
                 crypto_sign_prepare_sk(psk, sk) != 0;
    for (uint8_t message = 0; message < 3 && !failed; message++) {
        size_t siglen;
        failed = crypto_sign_signature_prepared(sig, &siglen, &message, 1, psk) != 0 ||
                 crypto_sign_verify_prepared(sig, siglen, &message, 1, ppk) != 0;
    }
    wipe(psk, sizeof psk);
    wipe(sk, sizeof sk);
    return failed;
}
"""
_PURPOSE = """\
To sign or verify many times with one key, prepare it once. The signatures are the same as without,
and so is the set that is accepted."""
_RULES = """\
- You own the memory, at any alignment, and `api.h` has its sizes. A prepared key is only read in
  use, so threads can share it.
- `psk` is as secret as `sk`. Wipe it after use.
- A prepared key is no storage format: it may differ between builds. Store `pk` and `sk`."""
_UNCLAIMED = """\
This variant does not claim `prepared-keys`, so the files that only they need are left out. Do not
call those functions, even if `api.h` declares them."""


def readme_section(implementation: Implementation, api_prefix: str) -> list[str]:
    """Return the paragraphs on prepared keys; none if neither it nor a base has them."""
    if implementation.has_prepared_keys:
        example = code_block(implementation, _EXAMPLE, api_prefix)
        return ["## Prepared keys", _PURPOSE, example, _RULES]
    return ["## Prepared keys", _UNCLAIMED] if _inherits_unclaimed(implementation) else []


def without_unclaimed(implementation: Implementation) -> Implementation:
    """Leave out the files that only a base's prepared keys need, unless the variant claims them."""
    if not _inherits_unclaimed(implementation):
        return implementation
    api = implementation.scheme.kind.prepared.functions
    files = {file.name: file for file in implementation.files}
    defined = cache(_functions)

    def reached(roots: Iterable[Path]) -> set[Path]:
        """Follow each #include, and each name of a function that another file defines."""
        found = list(set(roots))
        for file in found:  # which grows meanwhile
            words = set(re.findall(r"\w+", csource.code(file, strings=True)))
            if file.name == "api.h":
                words = {word for word in words if not word.endswith(api)}
            more = {files[name] for name in csource.includes(file, {}) if name in files}
            more |= {source for source in implementation.sources if defined(source) & words}
            found += more.difference(found)
        return set(found)

    inherited = (source for base in implementation.lineage[:-1] for source in base.sources)
    prepared = reached(s for s in inherited if any(name.endswith(api) for name in defined(s)))
    others = (source for source in implementation.sources if source not in prepared)
    dead = prepared - reached([files["api.h"], *implementation.own_files, *others])
    return replace(implementation, files=tuple(f for f in implementation.files if f not in dead))


def _inherits_unclaimed(implementation: Implementation) -> bool:
    claims = [each.has_prepared_keys for each in implementation.lineage]
    return any(claims) and not claims[-1]


def _functions(source: Path) -> set[str]:
    """Return the functions that a source defines. Assembly shows none, and so is always kept."""
    found = csource.functions(source, defined=True) if source.suffix == ".c" else ()
    return {name for name, _ in found}
