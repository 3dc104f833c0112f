"""The README of an exported folder."""

import re
from collections.abc import Collection

from mupq import __version__
from mupq.discover import Implementation

_EXAMPLES = {
    "sign": """\
#include <stddef.h>
#include <stdint.h>
#include "api.h"
static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
static uint8_t sm[CRYPTO_BYTES + 5], opened[sizeof sm], hello[] = "hello";
int main(void) {
    size_t smlen, mlen;
    if (crypto_sign_keypair(pk, sk) != 0 || crypto_sign(sm, &smlen, hello, 5, sk) != 0) return 1;
    return crypto_sign_open(opened, &mlen, sm, smlen, pk) != 0;
}
""",
    "kem": """\
#include <stdint.h>
#include <string.h>
#include "api.h"
static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
static uint8_t ct[CRYPTO_CIPHERTEXTBYTES], sent[CRYPTO_BYTES], received[CRYPTO_BYTES];
int main(void) {
    if (crypto_kem_keypair(pk, sk) != 0) return 1;
    if (crypto_kem_enc(ct, sent, pk) != 0) return 1;
    return crypto_kem_dec(received, ct, sk) != 0 || memcmp(sent, received, sizeof sent) != 0;
}
""",
}

_ISA = """\
The compiler's target decides which Arm instructions are used, and the output is the same with
each: `-march=armv8-a`, `-march=armv8-a+crypto` (AES, SHA-2) or `-march=armv8.2-a+crypto+sha3`.
Choose the highest that all your CPUs have."""

_RANDOMNESS = """\
`randombytes.c` is the operating system's generator. Leave it out to supply your own
`int randombytes(uint8_t *out, size_t size)`, which returns 0 on success. When you link several
exported folders into one program, keep one `randombytes.c`."""


def readme(implementation: Implementation, names: Collection[str], api_prefix: str) -> str:
    scheme = implementation.scheme
    sizes = ", ".join(f"{name.replace('-', ' ')} {size}" for name, size in scheme.lengths.items())
    patterns = " ".join(f"*{s}" for s in (".c", ".S", ".s") if any(n.endswith(s) for n in names))
    security = scheme.security
    paragraphs = [
        f"# {scheme.name} ({implementation.name})",
        f"Exported by pqv8 {__version__}. {scheme.specification}".strip().rstrip(".") + ".",
        sizes and f"Sizes in bytes: {sizes}.",
        security.status not in ("ok", "unknown")
        and f"**Security: {security.status}.** {security.note}".strip(),
        f"This folder needs nothing else. Compile it with `cc -O3 -c {patterns}`, "
        "include `api.h` from C or C++, and link the objects.",
        _example(implementation, api_prefix),
        not implementation.portable_symmetric and _ISA,
        "randombytes.c" in names and _RANDOMNESS,
        "pqv8's code is under the licence in `LICENSE`; other code keeps its own.",
    ]
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph) + "\n"


def _example(implementation: Implementation, api_prefix: str) -> str:
    text = re.sub(r"\b(?=crypto_|CRYPTO_)", api_prefix, _EXAMPLES[implementation.scheme.kind])
    text = f"```c\n{text}```"
    return text.replace("size_t", "unsigned long long") if implementation.nist_api else text
