"""The adapter takes the API in the forms that other people's code has."""

import re

from tests.support.toys import API, SIGN

NAMES = r"\b(CRYPTO_[A-Z]+|crypto_sign\w*)"


def test_other_forms_of_the_api_give_the_same_answers(harnesses, target):
    def namespaced(text):
        return re.sub(NAMES, r"TOY_CLEAN_\1", text)

    def nist(text):
        text = re.sub(r"size_t( \*?s?mlen)", r"unsigned long long\1", text)
        return text.replace('"randombytes.h"', '"rng.h"')

    def behind_a_macro(text):
        return text.replace("crypto_sign_keypair(uint8_t *pk", "keypair(int unused, uint8_t *pk")

    variants = [{"api.h": form(API), "sign.c": form(SIGN)} for form in (namespaced, nist)]
    macro = "#define crypto_sign_keypair(pk, sk) keypair(0, pk, sk)\n"
    variants.append({"api.h": behind_a_macro(API) + macro, "sign.c": behind_a_macro(SIGN)})
    void_rng = SIGN.replace("if (randombytes(sk, 16) != 0) return -1;", "randombytes(sk, 16);")
    declaration = "void randombytes(unsigned char *, unsigned long long);"
    variants.append({"sign.c": void_rng.replace('#include "randombytes.h"', declaration)})

    plain, *others = harnesses(target, {}, *variants)
    assert [each.kat(2) for each in others] == [plain.kat(2)] * len(variants)
