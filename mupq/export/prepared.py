"""Prepared keys in the README of an export."""

from mupq.discover import Implementation
from mupq.discover.prepared import inherits_unclaimed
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
    return ["## Prepared keys", _UNCLAIMED] if inherits_unclaimed(implementation) else []
