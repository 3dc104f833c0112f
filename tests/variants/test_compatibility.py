"""Variants and probes that were written for a release still build and pass, unedited."""

import re
import shutil
from pathlib import Path

import pytest

from mupq import paths
from mupq.discover import find
from tests.support import needs
from tests.support.boards import configuration_for, output_of
from tests.support.toys import write_scheme

FIXTURES = Path(__file__).with_name("fixtures")
PLATFORM = "armv8-a+crypto"
SNOVA = "snova-24-5-16-4-ssk"
WARNINGS = ("-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror")

VARIANTS = [each.parts[-3:-1] for each in sorted(FIXTURES.glob("crypto_*/*/*/IMPL.yml"))]


def passing_output(cli, tree, scheme, variant, *options):
    configuration_for(PLATFORM)
    choice = (scheme, "--impl", variant, "--schemes-from", tree)
    outcome = cli("test", *choice, "-p", PLATFORM, *options)
    assert outcome.status == 0, outcome.stdout + outcome.stderr
    return outcome.stdout


def expect_kat(cli, tree, scheme, *variants):
    output = passing_output(cli, tree, scheme, ",".join(variants))
    assert re.search(f"^{len(variants)} passed", output, re.MULTILINE), output
    assert "known-answer" not in output  # only what did not pass is listed


@pytest.mark.system
@pytest.mark.parametrize("scheme", dict(VARIANTS))
def test_the_variants_pass_the_kat(cli, scheme):
    """One command takes them all, so that each base runs beside them only once."""
    expect_kat(cli, FIXTURES, scheme, *(name for of, name in VARIANTS if of == scheme))


@pytest.mark.parametrize("cc", ["gcc", pytest.param("clang", marks=pytest.mark.system)])
@pytest.mark.parametrize(
    ("scheme", "name"),
    [
        (SNOVA, "names-ref"),
        (SNOVA, "names-aarch64"),
        pytest.param("kyber768", "names-kernels", marks=pytest.mark.system),
    ],
)
def test_the_headers_keep_their_names_and_take_none_of_a_variants(scheme, name, cc):
    """The build only warns of a macro that a variant redefines, so this compiles with -Werror."""
    configuration = configuration_for(PLATFORM, cc=cc)
    [variant] = find([FIXTURES], [scheme], [], [name]).implementations
    command = [*configuration.toolchain.cc, *configuration.cflags, *WARNINGS, "-fsyntax-only"]
    command += [f"-I{each}" for each in (*variant.include_dirs, paths.common_dir())]
    command += [f"-D{each}" for each in variant.defines]
    sources = sorted(variant.directory.glob("*.c"))
    assert variant.directory / "own_names.c" in sources
    output_of([*command, *sources])


def test_our_own_code_uses_no_compatibility_name():
    root = paths.data_root()
    headers = [root / "crypto_sign/snova/aarch64/vector.h", root / "common/kernels/unrolling.h"]
    blocks = "".join(each.read_text().partition("COMPATIBILITY")[2] for each in headers)
    names = set(re.findall(r"^#define (?!PQV8_)(\w+)", blocks, re.MULTILINE))
    assert {"SMALLER", "INLINE"} <= names
    for file in (*root.glob("crypto_*/**/*.[ch]"), *root.glob("common/kernels/*.h")):
        code = file.read_text().partition("COMPATIBILITY")[0]
        assert not names & set(re.findall(r"\w+", code)), file


@pytest.mark.system
@pytest.mark.parametrize(
    ("probes", "variant"), [("probes.c", "start-aarch64"), ("names.c", "names-aarch64")]
)
def test_a_probe_passes_the_trace(cli, probes, variant):
    needs.qemu_plugins()
    options = ("--ct", "--method", "trace", "--kernels", FIXTURES / "probes" / probes)
    output = passing_output(cli, FIXTURES, SNOVA, variant, *options)
    assert re.search(rf"^pass\w* +{SNOVA}/{variant} +trace", output, re.MULTILINE), output


@pytest.mark.system
def test_the_manifest_of_a_kernel_family(cli, tmp_path):
    variant = tmp_path / "crypto_kem/kyber768/mine"
    variant.mkdir(parents=True)
    shutil.copy(FIXTURES / "manifests/kernels.yml", variant / "IMPL.yml")
    for directory in ("crypto_kem/kyber", "common"):
        (tmp_path / directory).symlink_to(paths.data_root() / directory)
    expect_kat(cli, tmp_path, "kyber768", "mine")


@pytest.mark.system
def test_the_manifest_with_every_kind_of_entry(cli, toy_tree):
    """Each file that it names, or excludes, breaks the build unless the manifest is obeyed."""
    excluded = dict.fromkeys(["fips202.c", "fips202.h"], "#error excluded\n")
    scheme = write_scheme(toy_tree, "toy", {"ref": excluded})
    files = {
        "toy/mine/IMPL.yml": (FIXTURES / "manifests/schemes.yml").read_text(),
        "toy/mine/mine.c": '#include "shared.h"\nconst int *const used = &ntt;\n',
        "shared/shared.h": '_Static_assert(VARIANT == NO_OPENSSL, "");\nextern int ntt;\n',
        "kernels/ntt.S": '#include "pqv8_asm.h"\n.data\n.globl ntt, _ntt\nntt:\n_ntt: .long 0\n',
    }
    for name, text in files.items():
        (toy_tree / name).parent.mkdir(exist_ok=True)
        (toy_tree / name).write_text(text)
    assert re.search("^1 passed", passing_output(cli, toy_tree, scheme.name, "mine"), re.MULTILINE)
