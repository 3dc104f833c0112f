"""Toy ciphers, laid out as NIST's and SUPERCOP's submissions are. They have no security at all."""

AEAD_API = """\
#define CRYPTO_KEYBYTES 16
#define CRYPTO_NSECBYTES 0
#define CRYPTO_NPUBBYTES 12
#define CRYPTO_ABYTES 4
#define CRYPTO_NOOVERLAP 1
"""

# A fault takes the place of a word in capitals, or of any other text.
AEAD = """\
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include "api.h"
#include "crypto_aead.h"
/* OUTSIDE */
static uint32_t mix(uint32_t s, const unsigned char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) s = (s << 8 | s >> 24) + (s ^ bytes[i]) * 2 + 1;
    return s + (uint32_t)size;
}

int crypto_aead_encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                        unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
                        const unsigned char *nsec, const unsigned char *npub,
                        const unsigned char *k) {
    uint32_t s = mix(mix(mix(1, k, 16), npub, 12), ad, adlen);
    for (size_t i = 0; i < mlen; i++) c[i] = m[i] ^ (unsigned char)s;
    s = mix(s, c, mlen);
    memcpy(c + mlen, &s, 4);
    *clen = mlen + 4;
    /* ENCRYPTED */
    return 0;
}

int crypto_aead_decrypt(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                        const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                        unsigned long long adlen, const unsigned char *npub,
                        const unsigned char *k) {
    if (clen < 4) return -1;
    const size_t size = clen - 4;
    uint32_t s = mix(mix(mix(1, k, 16), npub, 12), ad, adlen), tag = mix(s, c, size);
    unsigned char difference = 0;
    for (size_t i = 0; i < 4; i++) difference |= c[size + i] ^ ((unsigned char *)&tag)[i];
    if (difference) return -1;
    for (size_t i = 0; i < size; i++) m[i] = c[i] ^ (unsigned char)s;
    *mlen = size;
    return 0;
}
"""

STREAM_API = """\
#define CRYPTO_KEYBYTES 16
#define CRYPTO_NONCEBYTES 8
#define CRYPTO_COUNTERBYTES 2
"""

STREAM = """\
#include <stddef.h>
#include <stdint.h>
#include "api.h"
#include "crypto_stream.h"

int crypto_stream_xor(unsigned char *c, const unsigned char *m, unsigned long long mlen,
                      const unsigned char *n, const unsigned char *k) {
    const uint16_t first = (uint16_t)(n[0] | (uint16_t)n[1] << 8);
    const size_t size = mlen;
    unsigned char sum = 0;
    if (size != 0 && (size - 1) / 8 > (uint16_t)~first) return -1;
    for (size_t i = 0; i < 16; i++) sum = (unsigned char)(3 * sum + k[i]);
    for (size_t i = 2; i < 8; i++) sum = (unsigned char)(3 * sum + n[i]);
    for (size_t i = 0; i < size; i++) {
        const uint16_t counter = (uint16_t)(first + i / 8);
        c[i] = m[i] ^ (unsigned char)(sum + counter + 5 * (counter >> 8) + 29 * (i % 8));
    }
    return 0;
}
"""


def with_fault(code, old, new):
    assert old in code, old
    return code.replace(old, new)


def write_cipher(scheme, api, claims=(), **code):
    """Write a scheme without a META.yml, with an implementation for each text of `code`."""
    for name, text in code.items():
        (scheme / name).mkdir(parents=True)
        (scheme / name / "api.h").write_text(api)
        (scheme / name / "cipher.c").write_text(text)
        if claims:
            (scheme / name / "IMPL.yml").write_text(f"claims: [{', '.join(claims)}]\n")


def toy_encrypt(key, nonce, ad, message):
    """What AEAD computes."""

    def mix(s, data):
        for byte in data:
            s = ((s << 8 | s >> 24) + (s ^ byte) * 2 + 1) % 2**32
        return (s + len(data)) % 2**32

    s = mix(mix(mix(1, key), nonce), ad)
    ciphertext = bytes(byte ^ s % 256 for byte in message)
    return ciphertext + mix(s, ciphertext).to_bytes(4, "little")


def toy_kat_file():
    """The text of the toy's LWC_AEAD_KAT_128_96.txt."""
    text = ""
    for index in range(33 * 33):
        key, nonce, message, ad = (bytes(range(n)) for n in (16, 12, index // 33, index % 33))
        fields = {"Key": key, "Nonce": nonce, "PT": message, "AD": ad}
        fields["CT"] = toy_encrypt(key, nonce, ad, message)
        text += f"Count = {index + 1}\n"
        text += "".join(f"{name} = {value.hex().upper()}\n" for name, value in fields.items())
        text += "\n"
    return text
