"""A variant gives the bytes of clean for malformed keys and ciphertexts too.

The KATs have only honest ones, whose coefficients are reduced or small.
"""

import pytest

from tests.kernels.families import FAMILY_OF, HERE, VARIANT, claim, implementation_of, schemes
from tests.kernels.running import run_properties

pytestmark = pytest.mark.system

FLAGS = {
    "kyber": ["-DIS_KEM", "-DDECRYPT=indcpa_dec"],
    "saber": ["-DIS_KEM", "-DDECRYPT=indcpa_kem_dec"],
    "rainbow": [],
}
# Wrong only for a coefficient of q or more, which no honest key has.
FAULT = """
#include "clean_names.h"
#include "poly.h"
#include "polyvec.h"

void CLEAN(polyvec_frombytes)(polyvec *r, const uint8_t a[KYBER_POLYVECBYTES]) {
    for (int k = 0; k < KYBER_K; k++) {
        CLEAN(poly_frombytes)(&r->vec[k], a + k * KYBER_POLYBYTES);
        r->vec[k].coeffs[0] -= r->vec[k].coeffs[0] < KYBER_Q ? 0 : 4096;
    }
}
"""


def results_of(implementation, directory):
    flags = FLAGS[FAMILY_OF[implementation.scheme.name]]
    arguments = [f"-DPQV8_NAMESPACE={implementation.api_prefix}", *flags, HERE / "malformed.c"]
    done = run_properties(implementation, directory, arguments, cc="gcc")
    assert done.returncode == 0 and done.stdout, done.stderr
    return done.stdout.splitlines()


@claim("kernel-malformed")
@pytest.mark.parametrize("scheme", schemes(sample=["kyber768", "saber"]))
def test_the_variant_agrees_with_clean(scheme, tmp_path):
    expected = results_of(implementation_of(scheme, "clean"), tmp_path)
    assert results_of(implementation_of(scheme), tmp_path) == expected


@pytest.mark.exhaustive
def test_a_fault_that_needs_a_malformed_key_is_caught(toy_tree, tmp_path):
    variant = toy_tree / "kyber768" / "faulty"
    variant.mkdir(parents=True)
    (variant / "IMPL.yml").write_text(f"extends: {VARIANT}\n")
    (variant / "fault.c").write_text(FAULT)
    expected = results_of(implementation_of("kyber768", "clean"), tmp_path)
    assert results_of(implementation_of("kyber768", "faulty", [toy_tree]), tmp_path) != expected
