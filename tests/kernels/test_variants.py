"""Each variant as a whole: its KAT, the sanitizers, the trace check, and its export."""

import re

import pytest

from mupq import paths
from mupq.discover import find
from tests.export.compiling import compile_folder, defined_symbols, example_of, link_and_run
from tests.kernels.families import (
    FAMILY_OF,
    PLATFORM,
    VARIANT,
    claim,
    implementation_of,
    schemes,
)
from tests.support import needs
from tests.support.boards import configuration_for, sanitized_for
from tests.support.toys import write_scheme

system, exhaustive = pytest.mark.system, pytest.mark.exhaustive

BUILDS = [
    ("gcc", "default"),
    *(
        pytest.param(*each, marks=exhaustive)
        for each in [("gcc", "LTO"), ("clang", "default"), ("clang", "LTO")]
    ),
]
TRACER = ("common/harness/constant_time/**/*.[ch]", "common/harness/qemu/trace.c")


def is_kem(parameter):
    return FAMILY_OF[parameter.values[0]] != "rainbow"


def passing_output(cli, scheme, *arguments):
    configuration_for(PLATFORM)
    outcome = cli("test", scheme, "--impl", VARIANT, "-p", PLATFORM, "--timeout", 1800, *arguments)
    assert outcome.status == 0, outcome.stdout + outcome.stderr
    return outcome.stdout


def expect_kat(cli, scheme, *arguments):
    output = passing_output(cli, scheme, *arguments)
    assert re.search("^1 passed", output, re.MULTILINE), output
    assert "known-answer" not in output  # only what did not pass is listed


def test_the_table_of_families_has_every_variant():
    found = paths.data_root().glob(f"crypto_*/*/{VARIANT}/*")
    assert sorted((file.parts[-3], file.name) for file in found) == sorted(
        (scheme, "IMPL.yml") for scheme in FAMILY_OF
    )


def test_without_pqclean_the_variants_are_no_problem(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PQV8_OFFLINE", "1")
    listed = cli("list")
    assert listed.status == 0 and "snova" in listed.stdout
    assert VARIANT not in listed.stdout + listed.stderr
    named = cli("test", "saber", "--impl", VARIANT)
    assert named.status == 1 and "Missing saber" in named.stderr


def test_the_users_own_copy_of_a_scheme_gets_the_variant_only_by_name(toy_tree):
    write_scheme(toy_tree, "saber", {"clean": {}})
    catalog = find([toy_tree], ["saber"])
    assert [each.name for each in catalog.implementations] == ["clean"] and not catalog.failures

    for name in ("pack_unpack.c", "poly.c", "poly_mul.c"):
        (toy_tree / "saber" / "clean" / name).touch()
    assert implementation_of("saber", trees=[toy_tree]).base.directory.is_relative_to(toy_tree)


@claim("kernel-answer", detail="{build}")
@system
@pytest.mark.parametrize(("cc", "build"), BUILDS)
@pytest.mark.parametrize("scheme", schemes())
def test_kat(cli, scheme, cc, build):
    expect_kat(cli, scheme, "--cc", cc, *(["--lto"] if build == "LTO" else []))


@claim("kernel-sanitizers", "common/harness/kinds/*.c")
@system
@pytest.mark.parametrize("scheme", schemes(sample=["lightsaber"]))
def test_sanitizers(cli, scheme):
    sanitized_for(PLATFORM)
    expect_kat(cli, scheme, "--sanitize")


@claim("kernel-trace", "common/harness/probes/*.c", *TRACER)
@system
@pytest.mark.parametrize("cc", ["gcc", pytest.param("clang", marks=exhaustive)])
@pytest.mark.parametrize("scheme", schemes())
def test_trace(cli, scheme, cc):
    needs.qemu_plugins()
    output = passing_output(cli, scheme, "--cc", cc, "--ct", "--kernels")
    assert re.search(rf"^pass\w* +{scheme}/{VARIANT} +trace", output, re.MULTILINE), output


@pytest.fixture
def whole_kem(cli):
    def expect_pass(scheme, method):
        output = passing_output(cli, scheme, "--ct", "--method", method)
        assert re.search(rf"^pass +{scheme}/{VARIANT} +{method} .* decaps", output, re.M), output

    return expect_pass


@claim("kernel-trace", "mupq/constant_time/reveals.yml", *TRACER, detail="the whole KEM")
@system
@pytest.mark.parametrize("scheme", [each for each in schemes(["kyber768"]) if is_kem(each)])
def test_trace_of_a_whole_kem(whole_kem, scheme):
    needs.qemu_plugins()
    whole_kem(scheme, "trace")


@system
@pytest.mark.parametrize("scheme", [each for each in schemes([]) if is_kem(each)])
def test_valgrind_on_a_whole_kem(whole_kem, scheme):
    needs.valgrind(for_arm=True)
    whole_kem(scheme, "valgrind")


@system
@pytest.mark.parametrize(
    "scheme",
    [
        "lightsaber",
        *(pytest.param(s, marks=exhaustive) for s in ("ml-kem-768", "rainbowI-classic")),
    ],
)
def test_export(cli, scheme, tmp_path):
    """The folder needs no flag, keeps to a namespace of its own, and runs its README's example."""
    configuration = configuration_for("armv8-a", optimisation="size")
    outcome = cli("export", scheme, tmp_path, "--impl", VARIANT)
    assert outcome.status == 0, outcome.stderr
    objects = compile_folder(configuration, tmp_path)
    assert all("_AARCH64KERNELS_" in name for name in defined_symbols(configuration, objects))

    (tmp_path / "example.c").write_text(example_of(tmp_path))
    link_and_run(
        configuration, tmp_path, [tmp_path / "example.c", tmp_path / "randombytes.o", *objects]
    )


@system
@pytest.mark.full_sweeps
@pytest.mark.parametrize("scheme", [each for each in schemes(["kyber512"]) if is_kem(each)])
def test_changed_ciphertexts_are_rejected_as_in_clean(cli, scheme):
    output = passing_output(cli, scheme, "--budget", 4)
    assert "ciphertext-bytes: pass" in output and "equal-bytes" not in output, output
