"""The products, the terms and the system of aarch64, each by itself against ref."""

from functools import cache
from pathlib import Path

import pytest

from crypto_sign.snova.generate.field import TOOM_RANKS
from crypto_sign.snova.generate.table import read_parameter_sets
from mupq import paths
from tests.snova.sample import IMPLEMENTATIONS, probe, rows_of
from tests.support.boards import configuration_for, output_of

pytestmark = pytest.mark.system

# Every rank, both kinds of key, and a signature of eight columns in two groups.
SAMPLE = ("snova-28-17-16-2-esk", "snova-25-8-16-3-ssk", "snova-r3-i-k", "snova-r2-24-5-16-5-esk")
# The scheme's objects want an RNG, though nothing draws on it.
FLAGS = ("-O1", paths.common_dir() / "randombytes.c")
# A layer's probe, its flags, and its cases that are wrong on purpose.
LAYERS = {
    "products": ("products.c", [], ["planted:overrun", "planted"]),
    "schoolbook": ("products.c", ["-DBY_TOOM_COOK=0"], ["planted:overrun", "planted"]),
    "terms": ("terms.c", [], ["planted"]),
    "system": ("system.c", [], ["planted"]),
}


def cases():
    """Where a set multiplies by Toom-Cook, a source file may still choose the schoolbook."""
    for each in read_parameter_sets():
        marks = () if each.name in SAMPLE else pytest.mark.exhaustive
        for layer in LAYERS:
            if layer != "schoolbook" or each.rank in TOOM_RANKS:
                yield pytest.param(each.name, layer, marks=marks)


@pytest.fixture(scope="module")
def ref_object(tmp_path_factory):
    """Gives a scheme's ref and the bridge as one object.

    It is compiled here, since ref's own objects are for the portable AES and SHAKE, and a program
    holds only one kind.
    """

    @cache
    def compiled(scheme):
        ref, configuration = IMPLEMENTATIONS[f"{scheme}/ref"], configuration_for(None)
        unused = ("api.c", "keypair.c", "sign.c", "verify.c", "prepared_")
        sources = [each for each in ref.sources if not each.name.startswith(unused)]
        target = tmp_path_factory.mktemp("ref") / "ref.o"
        command = [*configuration.toolchain.cc, *configuration.cflags, "-O2", "-r", "-nostdlib"]
        command += [f"-I{each}" for each in (*ref.include_dirs, paths.common_dir())]
        output_of([*command, "-o", target, Path(__file__).with_name("ref_bridge.c"), *sources])
        return target

    return compiled


@pytest.mark.claim("layers", of=["{scheme}/aarch64", "{scheme}/ref"], detail="{layer}")
@pytest.mark.parametrize(("scheme", "layer"), list(cases()))
def test_a_layer_agrees_with_ref(scheme, layer, ref_object, tmp_path):
    source, flags, planted = LAYERS[layer]
    implementation = IMPLEMENTATIONS[f"{scheme}/aarch64"]
    flags = [*FLAGS, *flags, ref_object(scheme)]

    rows = rows_of(probe(source, implementation, tmp_path, flags=flags))

    assert len(rows) > len(planted) and all(int(tried) > 0 for _, tried, _ in rows)
    failing = [name for name, _, wrong in rows if int(wrong) > 0]
    assert failing == planted, " ".join(failing)
