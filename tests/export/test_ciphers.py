"""A cipher's export builds by itself, and its KAT passes only what is right."""

import os
import re
import shlex
import subprocess

import pytest

from mupq import paths
from mupq.discover import find
from tests.ciphers.toys import (
    AEAD,
    AEAD_API,
    STREAM,
    STREAM_API,
    toy_kat_file,
    with_fault,
    write_cipher,
)
from tests.support import needs
from tests.support.boards import output_of

CHAM, JAMBU = "cham-64-128-ctr16", "tinyjambu-128"
KEY = "a3f1c07e5b9d2846e0b7194c6df2358a"
AVR, NATIVE = ("avr-gcc", "-O1", "-mmcu=atmega128"), ("cc", "-O1")
EVERY = [each.label for each in find((), ["lightweight"], fetch=False).implementations]


@pytest.fixture
def export(cli, tmp_path):
    def run(*argv):
        folder = tmp_path / "my $folder"
        outcome = cli("export", argv[0], folder, *argv[1:])
        assert outcome.status == 0, outcome.stderr
        return folder

    return run


@pytest.fixture
def key_file(tmp_path):
    (tmp_path / "key.hex").write_text(f"{KEY}\n")
    return tmp_path / "key.hex"


@pytest.fixture
def toy(export, toy_tree):
    """The export of a submission to NIST, as it comes."""
    scheme = toy_tree / "crypto_aead/toy"
    write_cipher(scheme, AEAD_API, ref=AEAD)
    (scheme / "LWC_AEAD_KAT_128_96.txt").write_text(toy_kat_file())
    return export("toy", "--schemes-from", toy_tree, "-p", "native")


def kat(folder, *compiler, **environment):
    if "avr-gcc" in compiler:
        needs.avr()
    done = subprocess.run(
        ["sh", folder / "kat/run.sh", *compiler],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=500,
    )
    return done.returncode, done.stdout + done.stderr


def expect_pass(folder, *compiler, records=10):
    status, output = kat(folder, *compiler)
    assert status == 0 and f"passed: {records} records" in output, output


def expect_failure(folder, words, *compiler, **environment):
    status, output = kat(folder, *compiler, **environment)
    assert status == 1 and re.search(f"FAILED.*{words}", output), output
    assert "passed" not in output


def edit(file, old, new):
    file.write_text(with_fault(file.read_text(), old, new))


def link_examples(folder, suffix):
    """Follow the README: its command, and then each of its programs."""
    readme = (folder / "README.md").read_text()
    command = re.search(r"Compile it with `(.*?)`", readme)[1]
    output_of(["sh", "-c", command], cwd=folder)
    compiler, objects = shlex.split(command.partition(" -c ")[0]), sorted(folder.glob("*.o"))
    examples = re.findall(r"```c\n(.*?)```", readme, re.DOTALL)
    for example in examples:
        (source := folder.with_name(f"example{suffix}")).write_text(example)
        program = source.with_suffix("")
        output_of([*compiler, "-Wall", "-Werror", "-I", folder, source, *objects, "-o", program])
    return len(examples), program


def test_assembly_needs_no_platform_and_passes_under_simavr(export):
    needs.avr()
    folder = export(f"{JAMBU}/avr")
    expect_pass(folder)
    assert link_examples(folder, ".cpp")[0] == 1
    readme = (folder / "README.md").read_text()
    assert "nothing here has run on a real chip" in readme and "encrypt-key-cache 38" in readme
    assert not re.search("random|keccak|arm|level", readme, re.IGNORECASE)


def test_portable_code_gives_nists_whole_file(export):
    folder = export(JAMBU)
    expect_pass(folder, *NATIVE, "-DKAT_FULL", records=1089)
    output_of([link_examples(folder, ".c")[1]])


@pytest.mark.exhaustive
@pytest.mark.parametrize("label", EVERY)
def test_every_cipher_passes_on_both_chips(export, label):
    needs.avr()
    folder = export(label, "-p", "atmega128")
    expect_pass(folder)
    expect_pass(folder, "avr-gcc", "-Os", "-mmcu=atmega328p")


@pytest.mark.exhaustive
def test_nists_whole_file_passes_under_simavr(export):
    needs.avr()
    expect_pass(export(f"{JAMBU}/avr"), *AVR, "-DKAT_FULL", records=1089)


def test_without_the_flag_there_is_no_fixed_key(export):
    needs.avr()
    folder = export(CHAM, "-p", "atmega128")
    assert (folder / "context.S").exists() and not list(folder.rglob("fixed_key*"))
    expect_pass(folder)
    assert "fixed" not in output_of(["avr-nm", folder / "kat/kat"]).decode()


def test_a_fixed_key_is_used_checked_and_kept_to_the_folder(cli, key_file, tmp_path):
    needs.avr()
    folder = tmp_path / "secret"
    outcome = cli("export", CHAM, folder, "--fixed-key", key_file, "--cflags=-mmcu=atmega328p")
    assert outcome.status == 0 and "sh " in outcome.stderr and "atmega328p" in outcome.stderr
    expect_pass(folder)
    assert all(file.stat().st_mode & 0o077 == 0 for file in (folder, *folder.rglob("*")))

    spellings = (bytes.fromhex(KEY), KEY.encode(), b"0xA3, 0xF1, 0xC0")
    built = paths.build_root().glob(f"atmega128*/schemes/{CHAM}_avr*/**/*")
    files = [file for file in (*folder.rglob("*"), *built) if file.is_file()]
    holders = {file for file in files if any(each in file.read_bytes() for each in spellings)}
    assert holders == {folder / "fixed_key.h", folder / "kat/kat"}
    assert link_examples(folder, ".c")[0] == 2

    edit(folder / "fixed_key.S", "ROL(.Lword, 11)", "ROL(.Lword, 12)")
    expect_failure(folder, "fixed-key form and crypto_stream_xor differ")


@pytest.mark.parametrize(
    ("compiler", "fault", "words"),
    [
        (NATIVE, "c[0] ^= mlen == 31; c[mlen] ^= mlen == 31;", "did not give the message back"),
        (NATIVE, "abort();", "before its verdict"),
        (NATIVE, "exit(0);", "status 0 before its verdict"),
        (AVR, "*(volatile char *)0x8000 = 1;", "crashed"),
        (AVR, '__asm__ volatile("jmp 0");', "started again"),
        pytest.param(AVR, "for (;;) {}", "hangs", marks=pytest.mark.system),
        pytest.param(NATIVE, "for (;;) {}", "hangs", marks=pytest.mark.system),
    ],
)
def test_a_fault_fails(toy, compiler, fault, words):
    edit(toy / "cipher.c", "/* ENCRYPTED */", fault)
    expect_failure(toy, words, *compiler, TIMEOUT="1" if words == "hangs" else "60")


def test_a_wrong_answer_and_a_forgery_fail_though_round_trips_work(toy):
    expect_pass(toy, *NATIVE)
    output_of([link_examples(toy, ".c")[1]])
    edit(toy / "cipher.c", "i < 4; i++) difference", "i < 3; i++) difference")
    expect_failure(toy, "accepted a forgery", *NATIVE)
    edit(toy / "cipher.c", "mix(1, k", "mix(2, k")
    expect_failure(toy, "wrong answer", *AVR)


def test_no_known_answer_is_no_pass_and_a_wrapping_counter_fails(export, toy_tree):
    write_cipher(toy_tree / "crypto_stream/toy", STREAM_API, ref=STREAM)
    folder = export("toy", "--schemes-from", toy_tree)
    status, output = kat(folder, *NATIVE)
    assert status == 2 and "NOT CHECKED" in output
    edit(folder / "cipher.c", "return -1;", "{}")
    expect_failure(folder, "the counter wraps", *NATIVE)


def test_it_needs_no_compiler(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)
    outcome = cli("export", f"{CHAM}/avr", tmp_path)
    assert outcome.status == 0 and "no figures for flash and RAM" in outcome.stderr


@pytest.mark.parametrize(
    ("argv", "words"),
    [
        ((JAMBU, "--layout", "pqclean"), "PQClean and mupq have no authenticated ciphers"),
        ((f"{CHAM}/ref", "--fixed-key", "key.hex"), "does not claim fixed-key"),
        ((CHAM, "--fixed-key", KEY), "not the key"),
        ((f"{CHAM}/avr", "-p", "rpi4"), "needs an avr CPU"),
        (("snova-r3-i-s", "--cflags=-O2"), "--cflags is for a microcontroller"),
        (("snova-r3-i-s/ref", "-p", "atmega128"), "need a 64-bit CPU"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(cli, tmp_path, argv, words):
    outcome = cli("export", argv[0], tmp_path / "out", *argv[1:])
    assert outcome.status != 0 and words in outcome.stderr and KEY not in outcome.stderr
    assert not (tmp_path / "out").exists()
