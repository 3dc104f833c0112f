"""CHAM and TinyJAMBU give their known answers, and pass every check."""

import csv
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from mupq import paths
from mupq.discover import find
from tests.ciphers.toys import with_fault
from tests.support import needs

HERE = Path(__file__).parent
LINES = (HERE / "vectors.tsv").read_text().splitlines()
VECTORS = list(csv.DictReader((line for line in LINES if line[0] != "#"), delimiter="\t"))
SCHEMES = list(dict.fromkeys(row["scheme"] for row in VECTORS))
# The part of the harness that makes the cases and judges the answers.
CHECKS = ("common/harness/ciphers/*", "common/harness/simavr/*", "common/harness/avr/*")
# By the name that docs/security.md gives.
BUILDS = {
    "whole KAT files": ("--records", 100),
    "-Os with LTO": ("-o", "size", "--lto"),
    "ATmega328P": ("--cflags=-mmcu=atmega328p",),
}


def call(row):
    key, nonce, ad, data = (
        '"' + re.sub("(..)", r"\\x\1", row[name].strip("-")) + '"'
        for name in ("key", "nonce", "ad", "input")
    )
    if row["operation"] == "stream":
        return f"STREAM({key}, {nonce}, {len(row['output']) // 2});\n"
    if row["operation"] == "aead":
        return f"AEAD({key}, {nonce}, {ad}, {data});\n"
    return f"PERMUTE({row['operation']}, {key}, {data});\n"


def printed(label, rows, directory, first_includes=()):
    """Run vectors.c under the stock simavr, without the harness."""
    needs.avr()
    [code] = find((), [label]).implementations
    (directory / "vectors.h").write_text("".join(map(call, rows)))
    folders = (directory, *first_includes, *code.include_dirs, paths.common_dir())
    command = ["avr-gcc", "-mmcu=atmega128", "-O3", *(f"-I{each}" for each in folders)]
    subprocess.run([*command, HERE / "vectors.c", *code.sources], cwd=directory, check=True)
    simavr = ["simavr", "-m", "atmega128", "-f", "16000000", directory / "a.out"]
    done = subprocess.run(simavr, capture_output=True, text=True, timeout=60, check=True)
    return re.findall("<([0-9a-f]*)>", done.stdout + done.stderr)


@pytest.mark.claim("cipher-stack", of="{scheme}/{name}", uses=["tests/ciphers/vectors.tsv"])
@pytest.mark.parametrize("name", ["ref", "avr"])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_published_vectors_and_a_clean_stack(scheme, name, tmp_path, tools_used):
    rows = [row for row in VECTORS if row["scheme"] == scheme]
    *answers, leftovers = printed(f"{scheme}/{name}", rows, tmp_path)
    assert answers == [row["output"] for row in rows] and leftovers == "00"
    tools_used.add("avr-gcc")


def test_without_its_wipe_the_stack_is_not_clean(tmp_path):
    header = Path(shutil.copy(paths.common_dir() / "secret.h", tmp_path))
    header.write_text(with_fault(header.read_text(), "memset(memory, 0, size);", ""))
    assert printed("cham-64-128-ctr16/avr", [], tmp_path) == ["01"]


def test_every_cipher_has_vectors():
    assert {each.scheme.name for each in find((), ["lightweight"]).implementations} == {*SCHEMES}


def assert_passed(outcome, count):
    """All passed, and nothing went unchecked but the comparison with another implementation."""
    assert outcome.status == 0, outcome.stdout
    assert len(re.findall("^passed", outcome.stdout, re.MULTILINE)) == count
    assert set(re.findall(r"([\w-]+): not checked", outcome.stdout)) <= {"equal-bytes"}
    assert set(re.findall(r"([\w-]+): pass: ", outcome.stdout)) <= {"prepared-records"}  # no remark


@pytest.mark.claim("cipher-checks", of=[f"{each}/avr" for each in SCHEMES], uses=CHECKS)
def test_the_assembly_passes_every_check(on_avr):
    assert_passed(on_avr("test", "--impl", "avr", "--records", 10), len(SCHEMES))
    assert_passed(on_avr("testvectors", "--impl", "avr"), len(SCHEMES))


def test_the_c_passes_every_check_with_the_whole_kat_files(cli):
    assert_passed(cli("test", "lightweight", "-p", "native", "--records", 100), len(SCHEMES))


@pytest.mark.system
def test_the_c_under_the_sanitizers(cli):
    needs.x86_64()
    chosen = ("cham-128-256-ctr32", "tinyjambu-192")
    assert_passed(cli("test", *chosen, "-p", "native", "--sanitize"), len(chosen))


@pytest.mark.exhaustive
@pytest.mark.claim(
    "cipher-checks", of=["{scheme}/avr", "{scheme}/ref"], detail="{build}", uses=CHECKS
)
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("build", BUILDS)
def test_both_implementations_on_the_chip(on_avr, scheme, build):
    assert_passed(on_avr("test", scheme, *BUILDS[build]), 2)
