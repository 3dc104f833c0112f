"""The kinds of scheme. All that differs between them is a field of one row in KINDS."""

from dataclasses import dataclass
from pathlib import Path

from mupq import paths

PREPARED_KEYS = "prepared-keys"  # the claim
DETACHED_API = "detached-api"  # another
COUNTER_MODE, FIXED_KEY = "counter-mode", "fixed-key"  # those of a stream cipher


@dataclass(frozen=True)
class Function:
    """A function of a kind's API. It returns an int, which is 0 for success."""

    name: str
    parameters: str  # in C. A manifest's call uses these names
    short: tuple[str, ...] = ()  # what else may follow a prefix; "" is the prefix alone
    takes_context: bool = False  # whether FIPS 204's context string may come before the key
    claim: str = ""  # without which the harness does not call it


@dataclass(frozen=True)
class PreparedOperation:
    """An operation as it runs with a key that was prepared beforehand."""

    name: str
    plain: str  # the operation that does the same from the key itself, if there is one
    preparation: str  # the operation that prepares the key
    key: str  # the length of that key
    earlier: tuple[str, ...] = ()  # the preparations that `preparation` builds on

    @property
    def preparations(self) -> tuple[str, ...]:
        """All that must run before it, in order."""
        return (*self.earlier, self.preparation)


@dataclass(frozen=True)
class PreparedKeys:
    """What the claim `prepared-keys` brings to a kind."""

    operations: tuple[PreparedOperation, ...] = ()
    functions: tuple[str, ...] = ()  # in api.h, as are the macros
    optional_functions: tuple[str, ...] = ()  # which the claim does not require
    macros: tuple[str, ...] = ()
    implied_claims: tuple[str, ...] = ()  # of the API that the functions are held against
    plain_functions: tuple[str, ...] = ()  # the rest of the API, which must not pay for their code
    checks: tuple[str, ...] = ()
    compared_checks: tuple[str, ...] = ()  # of those, what bench and testvectors compare as well
    bad_input_checks: tuple[str, ...] = ()  # with --sanitize

    @property
    def operation_names(self) -> tuple[str, ...]:
        """All that may be measured, in the order of execution."""
        names = ((*each.preparations, each.name) for each in self.operations)
        return tuple(dict.fromkeys(name for each in names for name in each))


@dataclass(frozen=True)
class Kind:
    """One kind of scheme. A new one needs the fields without a default."""

    name: str  # as a run stores it
    directory: str  # of a tree, which holds the schemes of this kind
    meta_type: str  # `type` in META.yml
    title: str  # in the plural, for tables and plots
    adapter: Path  # the C file through which the harness calls api.h
    operations: tuple[str, ...]  # in the order of execution
    lengths: tuple[str, ...]  # each is `length-NAME` in META.yml, and a size in a run
    # What the build binds to the implementation's names for the adapter, key generation first.
    # Without them, the adapter includes api.h by itself.
    functions: tuple[Function, ...] = ()
    sizes: tuple[str, ...] = ()
    transmitted: tuple[str, ...] = ()  # the lengths that cost is shown against; by default all
    # The harness's checks besides the round trip:
    negative_checks: tuple[str, ...] = ()  # for every implementation; quick enough for bench
    thorough_checks: tuple[str, ...] = ()  # for every implementation, in test alone
    compared_checks: tuple[str, ...] = ()  # of those, what bench and testvectors compare as well
    compared_subject: str = ""  # what those, or its prepared keys', confirm: to start a sentence
    claimed_checks: tuple[str, ...] = ()  # only where META.yml has the claim of that name
    bad_input_checks: tuple[str, ...] = ()  # with --sanitize; much valid code fails them
    api_pattern: str = ""  # a regular expression that recognises an api.h without a META.yml
    groups: tuple[str, ...] = ()  # that select every scheme of this kind
    takes_message: bool = False  # whether --mlen applies
    retrying_operation: str = ""  # the one with rejection sampling, whose spread is plotted
    pqclean_claims: tuple[str, ...] = ()  # what all of PQClean's schemes of this kind provide
    pqm4_title: str = ""  # of the section that pqm4's layout always has for it
    pqm4_operations: tuple[str, ...] = ()  # pqm4's headings for `operations`
    example: str = ""  # a C program, for the README of an export
    prepared: PreparedKeys = PreparedKeys()
    harness: tuple[Path, ...] = ()  # sources of the harness that only this kind's programs link
    draws_randomness: bool = True
    on_request: bool = False  # whether `all` leaves it out, unless an architecture lists it

    @property
    def is_cipher(self) -> bool:
        """Whether its cost goes by its message alone: it makes no keys, and never retries."""
        return self.takes_message and not self.draws_randomness

    def may_retry(self, operation: str) -> bool:
        """Tell whether this is the operation with rejection sampling, with or without preparing."""
        plain = {each.name: each.plain for each in self.prepared.operations}
        return (plain.get(operation) or operation) == self.retrying_operation


FIRST_CALL = "first-call"  # the one check that needs a process to itself
_ADAPTERS = paths.harness_dir() / "adapters"
_KEYS = "uint8_t *pk, uint8_t *sk"
_SIGNER = "uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *"
_VERIFIER = "const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen, const uint8_t *"

SIGN = Kind(
    name="sign",
    directory="crypto_sign",
    meta_type="signature",
    title="signatures",
    adapter=_ADAPTERS / "sign.c",
    operations=("keypair", "sign", "verify"),
    lengths=("public-key", "secret-key", "signature"),
    functions=(
        Function("crypto_sign_keypair", _KEYS, ("keypair", "sign_keypair")),
        Function(
            "crypto_sign",
            "uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk",
            ("sign", ""),
            takes_context=True,
        ),
        Function(
            "crypto_sign_open",
            "uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk",
            ("open", "sign_open"),
            takes_context=True,
        ),
        Function(
            "crypto_sign_signature",
            f"{_SIGNER}sk",
            ("signature", "sign_signature"),
            takes_context=True,
            claim=DETACHED_API,
        ),
        Function(
            "crypto_sign_verify",
            f"{_VERIFIER}pk",
            ("verify", "sign_verify"),
            takes_context=True,
            claim=DETACHED_API,
        ),
        Function("crypto_sign_prepare_pk", "uint8_t *ppk, const uint8_t *pk", claim=PREPARED_KEYS),
        Function("crypto_sign_prepare_sk", "uint8_t *psk, const uint8_t *sk", claim=PREPARED_KEYS),
        Function("crypto_sign_signature_prepared", f"{_SIGNER}psk", (), True, PREPARED_KEYS),
        Function("crypto_sign_verify_prepared", f"{_VERIFIER}ppk", (), True, PREPARED_KEYS),
    ),
    sizes=("CRYPTO_PUBLICKEYBYTES", "CRYPTO_SECRETKEYBYTES", "CRYPTO_BYTES"),
    transmitted=("public-key", "signature"),
    negative_checks=("wrong-key", "changed-signature"),
    thorough_checks=("signature-bytes", "key-bytes", "message-bytes", FIRST_CALL),
    claimed_checks=(
        DETACHED_API,
        "unaligned-buffers",
        "overlapping-buffers",
        "randombytes-failure",
        PREPARED_KEYS,
    ),
    bad_input_checks=(
        "every-bit",
        "every-length",
        "withheld-message",
        "extreme-input",
        "damaged-key",
    ),
    prepared=PreparedKeys(
        operations=(
            PreparedOperation("sign-prepared", "sign", "prepare-sk", "secret-key"),
            PreparedOperation("verify-prepared", "verify", "prepare-pk", "public-key"),
        ),
        functions=(
            "crypto_sign_prepare_pk",
            "crypto_sign_prepare_sk",
            "crypto_sign_signature_prepared",
            "crypto_sign_verify_prepared",
        ),
        macros=("CRYPTO_PREPAREDPUBLICKEYBYTES", "CRYPTO_PREPAREDSECRETKEYBYTES"),
        implied_claims=(DETACHED_API,),
        plain_functions=(
            "crypto_sign_keypair",
            "crypto_sign",
            "crypto_sign_open",
            "crypto_sign_signature",
            "crypto_sign_verify",
        ),
        checks=("prepared-forgeries", "prepared-damage"),
        bad_input_checks=("prepared-bad-input",),
    ),
    takes_message=True,
    retrying_operation="sign",
    pqclean_claims=(DETACHED_API,),
    pqm4_title="Signature Schemes",
    pqm4_operations=("Key Generation", "Sign", "Verify"),
    example="""\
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
)
KEM = Kind(
    name="kem",
    directory="crypto_kem",
    meta_type="kem",
    title="KEMs",
    adapter=_ADAPTERS / "kem.c",
    operations=("keypair", "encaps", "decaps"),
    lengths=("public-key", "secret-key", "ciphertext", "shared-secret"),
    functions=(
        Function("crypto_kem_keypair", _KEYS, ("keypair", "kem_keypair")),
        Function(
            "crypto_kem_enc",
            "uint8_t *ct, uint8_t *ss, const uint8_t *pk",
            ("enc", "kem_enc", "encaps"),
        ),
        Function(
            "crypto_kem_dec",
            "uint8_t *ss, const uint8_t *ct, const uint8_t *sk",
            ("dec", "kem_dec", "decaps"),
        ),
    ),
    sizes=(
        "CRYPTO_PUBLICKEYBYTES",
        "CRYPTO_SECRETKEYBYTES",
        "CRYPTO_CIPHERTEXTBYTES",
        "CRYPTO_BYTES",
    ),
    transmitted=("public-key", "ciphertext"),
    negative_checks=("wrong-key", "changed-ciphertext"),
    thorough_checks=("ciphertext-bytes", "many-keys", FIRST_CALL),
    compared_checks=("changed-ciphertext", "ciphertext-bytes", "wrong-key"),
    compared_subject="Rejection of changed ciphertexts",
    claimed_checks=("unaligned-buffers", "randombytes-failure"),
    bad_input_checks=("every-bit", "extreme-input"),
    api_pattern="crypto_kem_|CIPHERTEXTBYTES",
    groups=("kem",),
    pqm4_title="Key Encapsulation Schemes",
    pqm4_operations=("Key Generation", "Encapsulation", "Decapsulation"),
    example="""\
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
)
_CIPHERS = paths.harness_dir() / "ciphers"
AEAD = Kind(
    name="aead",
    directory="crypto_aead",
    meta_type="aead",
    title="authenticated ciphers",
    adapter=_ADAPTERS / "aead.c",
    harness=(_CIPHERS / "aead.c",),
    operations=("encrypt", "decrypt"),
    lengths=("key", "nonce", "tag"),
    transmitted=("nonce", "tag"),
    negative_checks=("wrong-key", "changed-tag", "changed-ciphertext", "changed-ad"),
    thorough_checks=("changed-nonce", "short-lengths", "short-ciphertext"),
    claimed_checks=("unaligned-buffers", "overlapping-buffers"),
    prepared=PreparedKeys(
        operations=(
            PreparedOperation("encrypt-key-cache", "encrypt", "cache-key", "key-cache"),
            PreparedOperation("decrypt-key-cache", "decrypt", "cache-key", "key-cache"),
            *(
                PreparedOperation(
                    f"{plain}-prefix-cache", plain, "cache-prefix", "prefix-cache", ("cache-key",)
                )
                for plain in ("encrypt", "decrypt")
            ),
            PreparedOperation("permute-short", "", "cache-key", "key-cache"),
            PreparedOperation("permute-long", "", "cache-key", "key-cache"),
        ),
        functions=(
            "crypto_aead_cache_key",
            "crypto_aead_encrypt_key_cache",
            "crypto_aead_decrypt_key_cache",
            "crypto_aead_cache_prefix",
            "crypto_aead_encrypt_prefix_cache",
            "crypto_aead_decrypt_prefix_cache",
        ),
        optional_functions=("crypto_aead_permute_short", "crypto_aead_permute_long"),
        macros=("CRYPTO_KEYCACHEBYTES", "CRYPTO_PREFIXBYTES", "CRYPTO_PREFIXCACHEBYTES"),
        plain_functions=("crypto_aead_encrypt", "crypto_aead_decrypt"),
        checks=("prepared-lengths", "prepared-forgeries", "permutations"),
        compared_checks=("permutations",),
    ),
    compared_subject="The output of the permutations",
    example="""\
#include <stddef.h>
#include "api.h"
static unsigned char key[CRYPTO_KEYBYTES]; /* put your secret here */
static unsigned char nonce[CRYPTO_NPUBBYTES]; /* never the same twice under one key */
static unsigned char hello[] = "hello", c[5 + CRYPTO_ABYTES], opened[sizeof c];
int main(void) {
    unsigned long long clen, mlen;
    if (crypto_aead_encrypt(c, &clen, hello, 5, NULL, 0, NULL, nonce, key) != 0) return 1;
    return crypto_aead_decrypt(opened, &mlen, NULL, c, clen, NULL, 0, nonce, key) != 0;
}
""",
    api_pattern=r"(?s)\A(?!.*PUBLICKEYBYTES).*CRYPTO_NPUBBYTES",
    takes_message=True,
    draws_randomness=False,
    on_request=True,
)
STREAM = Kind(
    name="stream",
    directory="crypto_stream",
    meta_type="stream",
    title="stream ciphers",
    adapter=_ADAPTERS / "stream.c",
    harness=(_CIPHERS / "stream.c",),
    operations=("xor",),
    lengths=("key", "nonce"),
    transmitted=("nonce",),
    negative_checks=("wrong-key", "changed-nonce"),
    thorough_checks=("short-lengths",),
    claimed_checks=("unaligned-buffers", "overlapping-buffers", COUNTER_MODE),
    prepared=PreparedKeys(
        operations=(
            PreparedOperation("block", "", "set-nonce", "context", ("set-key",)),
            PreparedOperation("xor-context", "xor", "set-nonce", "context", ("set-key",)),
            PreparedOperation("fixed-block", "", "fixed-set-nonce", "fixed-context"),
            PreparedOperation("fixed-xor", "xor", "fixed-set-nonce", "fixed-context"),
        ),
        functions=(
            "crypto_stream_set_key",
            "crypto_stream_set_nonce",
            "crypto_stream_xor_context",
            "crypto_stream_block",
        ),
        optional_functions=(
            "crypto_stream_fixed_set_nonce",
            "crypto_stream_fixed_xor",
            "crypto_stream_fixed_block",
        ),
        macros=("CRYPTO_CONTEXTBYTES", "CRYPTO_COUNTERBYTES"),
        implied_claims=(COUNTER_MODE,),
        plain_functions=("crypto_stream_xor",),
        checks=("prepared-lengths", "prepared-pieces"),
    ),
    example="""\
#include "api.h"
static unsigned char key[CRYPTO_KEYBYTES]; /* put your secret here */
/* Never the same twice under one key. Where it starts with a counter, change what follows that:
 * the next value of the counter is this message's second block. */
static unsigned char nonce[CRYPTO_NONCEBYTES];
static unsigned char hello[] = "hello", c[5], opened[5];
int main(void) {
    if (crypto_stream_xor(c, hello, 5, nonce, key) != 0) return 1;
    return crypto_stream_xor(opened, c, 5, nonce, key) != 0;
}
""",
    api_pattern=r"(?s)\A(?!.*(PUBLICKEYBYTES|ZEROBYTES)).*CRYPTO_NONCEBYTES",
    takes_message=True,
    draws_randomness=False,
    on_request=True,
)
# A file of kernels, which names its own operations. Any scheme may be measured as this kind, and
# no tree holds schemes of it, so it is no row of KINDS.
KERNELS = Kind("kernels", "common", "", "kernels", _ADAPTERS / "kernels.c", (), ())
# In the order of a report's tables. Read it at call time: a test may add a row.
KINDS = {kind.name: kind for kind in (SIGN, KEM, AEAD, STREAM)}
DEFAULT_KIND = SIGN  # of a scheme that nothing marks as another


def stored_kind(name: str) -> Kind:
    """Return the kind that a stored result names, or a bare record if KINDS has no such row."""
    return {KERNELS.name: KERNELS, **KINDS}.get(name) or Kind(name, "", "", name, Path(), (), ())
