"""Exported folders are compiled here as a user would, with none of the framework's flags."""

import shutil

import pytest

from mupq import paths
from mupq.discover import discover, find
from mupq.engine import Job
from mupq.run import Settings
from scripts.counting import count_instructions
from tests.export.compiling import (
    compile_folder,
    defined_symbols,
    example_of,
    link_and_run,
    transcript,
)
from tests.support import needs
from tests.support.boards import TIERS, configuration_for, output_of

SCHEME = "snova-24-5-16-4-esk"
SCHEMES = [
    pytest.param(name, marks=() if name == SCHEME else pytest.mark.exhaustive)
    for name in dict.fromkeys(each.scheme.name for each in discover().implementations)
    if name.startswith("snova")
]


@pytest.fixture
def export(cli, tmp_path):
    def run(scheme, implementation):
        folder = tmp_path / f"{scheme} {implementation}"
        outcome = cli("export", scheme, folder, "--impl", implementation)
        assert outcome.status == 0, outcome.stderr
        return folder

    return run


@pytest.mark.system
@pytest.mark.parametrize(
    "tier", [*(pytest.param(each, marks=pytest.mark.exhaustive) for each in TIERS[:-1]), TIERS[-1]]
)
@pytest.mark.parametrize("scheme", SCHEMES)
def test_aarch64_gives_the_bytes_of_ref_at_every_tier(export, scheme, tier):
    """In CI, the KATs of test_kat.py and test_pqclean_layout.py take the two lower tiers."""
    expected = transcript(configuration_for("native"), export(scheme, "ref"))
    assert len(set(expected)) > 200
    assert transcript(configuration_for(tier), export(scheme, "aarch64")) == expected


@pytest.mark.system
def test_exports_are_namespaced_and_link_into_one_program(export):
    configuration = configuration_for("armv8.2-a+sha3", cc="clang")
    objects = []
    for scheme, implementation in [(SCHEME, "ref"), ("snova-25-8-16-3-ssk", "aarch64")]:
        folder = export(scheme, implementation)
        own = compile_folder(configuration, folder)
        prefix = f"pqv8_{scheme}_{implementation}_".replace("-", "_")
        symbols = defined_symbols(configuration, own)
        assert f"{prefix}crypto_sign_keypair" in symbols
        assert {symbol for symbol in symbols if not symbol.startswith(prefix)} == set()
        objects += own
    rng = folder / "randombytes.o"
    assert defined_symbols(configuration, [rng]) == {"randombytes"}

    (folder / "example.c").write_text(example_of(folder))
    link_and_run(configuration, folder, [folder / "example.c", rng, *objects])


@pytest.mark.system
@pytest.mark.parametrize("scheme", SCHEMES)
def test_an_export_takes_as_many_instructions_as_its_source(export, toy_tree, scheme):
    """The folder, with its own copy of common/, is measured as a scheme beside the original."""
    needs.qemu()
    copy = toy_tree / "exported"
    shutil.copytree(export(scheme, "aarch64"), copy / "aarch64")
    shutil.copy(paths.data_root() / "crypto_sign" / scheme / "META.yml", copy)
    (copy / "aarch64/randombytes.c").unlink()

    catalog = find([copy], [scheme, "exported"], (), ["aarch64"])
    settings = Settings(samples=1, stack=False, hashing=False)
    run = count_instructions(Job(catalog, settings=settings))
    assert run.counter.unit == "instructions"
    exported, original = run.results
    for operation in ("keypair", "sign", "verify"):
        assert exported.speed[operation] == pytest.approx(original.speed[operation], rel=0.005)


def test_a_portable_export_stays_portable(export):
    configuration = configuration_for("armv8-a+crypto")
    folder = export(SCHEME, "ref")
    compiler = [*configuration.toolchain.cc, *configuration.cflags]
    assert b"arm_neon.h" not in output_of([*compiler, "-M", *folder.glob("*.c")])
