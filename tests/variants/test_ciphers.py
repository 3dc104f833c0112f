"""A variant of a cipher is drafted, tested, measured and exported for the AVR."""

import re
from pathlib import Path

import pytest

from mupq.boards import choose_target
from mupq.build import build, code_size, configure
from mupq.discover import find
from tests.export.test_ciphers import expect_pass
from tests.support import needs
from tests.support.boards import output_of
from tests.variants.test_new import advised, elsewhere  # noqa: F401

CHAM = "cham-64-128-ctr16"
SAME_CODE = '#include "cham_counter_mode.inc"\ndefine_set_nonce crypto_stream_set_nonce\n'
BLOCK = """
#include <string.h>
int crypto_stream_fixed_block(uint8_t *out, const uint8_t *ctx) {
    uint8_t copy[CRYPTO_FIXEDCONTEXTBYTES];
    memcpy(copy, ctx, sizeof copy);
    memset(out, 0, CRYPTO_NONCEBYTES);
    return crypto_stream_fixed_xor(out, out, CRYPTO_NONCEBYTES, copy);
}
"""


def add(file, text):
    file.write_text(file.read_text() + text)


def test_assembly_for_ref_is_for_the_avr(cli):
    started = cli("new", "tinyjambu-128", "mine", "--asm")
    assert "atmega128" in advised(started, "bench") and "tinyjambu_permute" in started.stdout
    text = "".join(file.read_text() for file in Path("variants/tinyjambu-128/mine").iterdir())
    assert "architecture: avr" in text and not re.search("pqv8_asm|x30|arm_8|NEON", text)


def test_one_function_in_assembly_replaces_its_like_even_in_a_library(cli):
    needs.avr()
    assert cli("new", CHAM, "mine", "--extends", "avr", "--asm").status == 0
    add(Path(f"variants/{CHAM}/mine/mine.S"), SAME_CODE.replace("\ndefine", "\n.text\nnop\ndefine"))
    configuration = configure(choose_target("atmega128"))
    both = find([Path("variants")], [CHAM], [], ["avr", "mine"]).implementations
    base, mine = (code_size(configuration, built) for built in build(configuration, both))
    assert mine == base  # nothing reaches the nop

    assert cli("export", f"{CHAM}/mine", "out", "--schemes-from", "variants").status == 0
    expect_pass(Path("out"))
    output_of(["sh", "-c", "avr-gcc -mmcu=atmega128 -c *.c *.S && avr-ar rcs all.a *.o"], cwd="out")
    function = "pqv8_cham_64_128_ctr16_mine_crypto_stream"
    Path("out/main.c").write_text("int main(void) { return 0; }\n")
    output_of(["avr-gcc", "-mmcu=atmega128", "main.c", "-u", f"{function}_xor", "all.a"], cwd="out")
    assert f"T {function}_set_nonce" in output_of(["avr-nm", "out/a.out"]).decode()


@pytest.mark.system
def test_a_part_of_the_fixed_key_form_runs_only_with_its_claims(cli):
    needs.avr()
    started = cli("new", CHAM, "mine", "--extends", "avr")
    variant, trees = Path(f"variants/{CHAM}/mine"), ("--schemes-from", "variants")
    add(variant / "mine.c", BLOCK.replace("memset(out, 0", "memset(out, 1"))
    Path("key").write_text("5a" * 16)
    export = ("export", f"{CHAM}/mine", "out", *trees, "--fixed-key", "key")
    assert "does not claim fixed-key" in cli(*export).stderr
    unclaimed = re.findall(r"(\S+): not claimed", cli(*advised(started, "test")).stdout)
    assert unclaimed == ["fixed-key", "prepared-keys"]

    settings = variant / "IMPL.yml"
    settings.write_text(settings.read_text().replace("# claims:", "claims:"))
    tested = cli(*advised(started, "test"))
    assert tested.status == 1 and re.search(f"FAILED  {CHAM}/mine", tested.stdout)
    assert "did not pass during the export" in cli(*export).stderr

    (variant / "mine.c").write_text(f'#include "api.h"\n{BLOCK}')
    assert cli(*export, "--force").status == 0
    expect_pass(Path("out"))
    assert cli("export", f"{CHAM}/mine", "plain", *trees).status == 0
    assert not Path("plain/mine.c").exists()
    add(variant / "mine.c", "int crypto_stream_block(uint8_t *o, const uint8_t *c) { return 0; }")
    assert "file of its own" in cli("export", f"{CHAM}/mine", "other", *trees).stderr
