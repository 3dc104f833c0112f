"""Each kernel agrees with plain C, at the ends of its input range too."""

import pytest

from mupq import paths
from tests.kernels.families import (
    PLATFORM,
    VARIANT,
    claim,
    implementation_of,
    probes_of,
    properties_of,
    schemes,
)
from tests.kernels.running import built_with, run_properties
from tests.support.boards import configuration_for, output_of

pytestmark = pytest.mark.system


# Kernels that see only public data, by the end of their names.
UNTRACED = ("_gen_matrix",)
# Wrong only for a message of all ones, which uniform inputs would never be.
FAULT = """
#include "clean_names.h"
#include "pack_unpack.h"

void CLEAN(BS2POLmsg)(poly *data, const uint8_t bytes[SABER_KEYBYTES]) {
    uint16_t all = 1;
    for (int i = 0; i < SABER_N; i++) {
        all &= data->coeffs[i] = bytes[i / 8] >> i % 8 & 1;
    }
    data->coeffs[0] ^= all;
}
"""


@claim("kernel-properties", "tests/kernels/*_properties.c")
@pytest.mark.parametrize("cc", ["gcc", pytest.param("clang", marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("scheme", schemes())
def test_kernels_agree_with_plain_c(scheme, cc, tmp_path):
    done = run_properties(implementation_of(scheme), tmp_path, cc=cc)
    assert done.returncode == 0, done.stderr
    assert done.stdout.split()


def test_a_fault_at_one_end_of_the_range_is_caught(toy_tree, tmp_path):
    variant = toy_tree / "saber" / "faulty"
    variant.mkdir(parents=True)
    (variant / "IMPL.yml").write_text(f"extends: {VARIANT}\n")
    (variant / "fault.c").write_text(FAULT)
    done = run_properties(implementation_of("saber", "faulty", [toy_tree]), tmp_path, cc="gcc")
    assert done.returncode == 1 and "packing fails in iteration 1," in done.stderr


@pytest.mark.parametrize("scheme", schemes())
def test_every_kernel_has_a_property_and_a_probe(scheme, tmp_path):
    configuration, variant = configuration_for(PLATFORM, cc="gcc"), implementation_of(scheme)
    objects, compiler = built_with(configuration, variant)
    tables = configuration.toolchain.symbols(objects).values()
    ours, known_to_base = set(), set()
    for source, table in zip(variant.sources, tables, strict=True):
        if source in variant.own_files:
            ours |= {symbol.name for symbol in table if symbol.function}
        else:
            known_to_base |= {symbol.name for symbol in table}
    kernels = ours & known_to_base
    assert kernels

    def not_called_by(source):
        output = tmp_path / "caller.o"
        probes = paths.harness_dir() / "constant_time"
        output_of([*compiler, "-O0", f"-I{probes}", "-c", source, "-o", output])
        symbols = configuration.toolchain.symbols([output])[output]
        return kernels - {symbol.name for symbol in symbols}

    assert not_called_by(properties_of(scheme)) == set()
    assert {
        name for name in not_called_by(probes_of(scheme)) if not name.endswith(UNTRACED)
    } == set()
