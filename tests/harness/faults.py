"""Variants of the toy scheme, each with one thing planted in it."""

from tests.support.toys import SIGN, write_scheme

KEYPAIR = "    memcpy(pk, sk, 16);\n"
SIGNED = "    *smlen = CRYPTO_BYTES + mlen;\n"
COMPARISON = "if (memcmp(expected, sm, CRYPTO_BYTES) != 0) return -1;"


def changed(old, new):
    assert SIGN.count(old) == 1
    return {"sign.c": "#include <stdio.h>\n#include <stdlib.h>\n" + SIGN.replace(old, new)}


def in_keypair(statements):
    return changed(KEYPAIR, KEYPAIR + statements + "\n")


def in_sign(statements):
    return changed(SIGNED, SIGNED + statements + "\n")


CRASH = in_sign("*(volatile int *)8 = 1;")
HANG = in_sign("for (volatile int forever = 1; forever;) {}")
ACCEPTS_ALL = changed(COMPARISON, "")
OTHER_BYTES = in_keypair("pk[0] ^= 1; sk[0] ^= 1;")
SYNTAX_ERROR = in_sign("no_such_name += 1;")


def write_claiming(root, name, impls, claims):
    entries = [{"name": each, "claims": list(claims)} for each in impls]
    return write_scheme(root, name, impls, {"implementations": entries})
