"""The claim `prepared-keys` is held against api.h, and a variant must make it for itself."""

from mupq.boards import choose_target
from mupq.build import build, configure
from tests.harness import toy_kem
from tests.support import prepared_toy, toys
from tests.support.prepared_toy import toy, write_variant


def test_a_claim_without_the_names_says_which_are_missing(toy_tree):
    without = prepared_toy.API.replace("CRYPTO_PREPAREDSECRETKEYBYTES", "OTHER")
    impls = {
        "no-macro": toy() | {"api.h": without + "/* CRYPTO_PREPAREDSECRETKEYBYTES */"},
        "plain": {},
        "included": toy() | {"api.h": '#include "all.h"\n', "all.h": prepared_toy.API},
    }
    catalog = toys.read_scheme(prepared_toy.write(toy_tree, impls))
    assert [each.name for each in catalog.implementations] == ["included"]
    no_macro, plain = (each.message for each in catalog.failures)
    assert "META.yml" in no_macro and "has prepared-keys, but" in no_macro
    assert no_macro.endswith("no-macro/api.h lacks CRYPTO_PREPAREDSECRETKEYBYTES")
    assert "crypto_sign_prepare_pk" in plain and "crypto_sign_signature," in plain


def test_a_kem_cannot_claim_them(toy_tree):
    meta = {"type": "kem", "length-ciphertext": 1, "length-shared-secret": 1}
    directory = prepared_toy.write(toy_tree, {"ref": {"api.h": toy_kem.API}}, meta)
    [failure] = toys.read_scheme(directory).failures
    assert "prepared-keys, which KEMs cannot claim" in failure.message


def test_a_variant_has_the_claim_only_if_it_makes_it(toy_tree):
    directory = prepared_toy.write(toy_tree, {"ref": toy()}, claims=["prepared-keys"])
    write_variant(toy_tree, "claiming", "claims: prepared-keys\n", {})
    write_variant(toy_tree, "silent", "", {})
    claims = {each.name: each.claims for each in toys.read_scheme(directory).implementations}
    both = {"prepared-keys", "detached-api"}
    assert claims == {"ref": both, "claiming": both, "silent": {"detached-api"}}


def test_an_older_header_still_builds_and_a_missing_function_is_named(toy_tree):
    needs_macro = toy('#include "sizes.h"\nnewer_type body(void);', prepare_pk="body();") | {
        "core.h": prepared_toy.CORE_H + "typedef int newer_type;\n",
        "sizes.h": '#include "api.h"\nenum { BODY = CRYPTO_PREPAREDPUBLICKEYBYTES - 1 };\n',
        "helper.c": '#include "sizes.h"\nint body(void) { return BODY; }\n',
    }
    directory = prepared_toy.write(toy_tree, {"ref": needs_macro})
    write_variant(toy_tree, "older", "", {"api.h": prepared_toy.DETACHED_API})
    write_variant(toy_tree, "private", "", {"core.h": prepared_toy.CORE_H})
    write_variant(toy_tree, "undefined", "claims: prepared-keys\nexclude: prepared.c\n", {})
    variants = toys.read_scheme(directory).implementations[1:]
    older, private, undefined = build(configure(choose_target("native")), variants)
    assert older.error == private.error == ""
    assert "crypto_sign_verify_prepared" in undefined.error
