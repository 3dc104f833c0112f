"""Which ciphers a command takes, and a submission to NIST's lightweight process as it comes."""

import pytest

from mupq.boards import ARCHITECTURES
from mupq.discover import find, lwc
from mupq.yamlfile import FormatError
from tests.ciphers.toys import AEAD, AEAD_API, toy_kat_file, with_fault, write_cipher

KAT = toy_kat_file()


def kinds(*names, **options):
    found = find((), names, fetch=False, **options).implementations
    return {each.scheme.kind.name for each in found}


def test_all_has_no_cipher_and_a_name_or_a_group_has():
    assert not {"aead", "stream"} & (kinds() | kinds("all") | kinds("*"))
    assert kinds("lightweight") == {"aead", "stream"} and kinds("crypto_aead") == {"aead"}
    assert kinds("cham-*", "snova-r3-i-s") == {"stream", "sign"}


def test_on_an_avr_all_is_the_ciphers():
    assert kinds("all", kinds=ARCHITECTURES["avr"].kinds) == {"aead", "stream"}


def test_a_signature_scheme_does_not_apply_to_an_avr(on_avr):
    outcome = on_avr("build", "snova-r3-i-s/ref")
    assert outcome.status == 1 and "signatures need a 64-bit CPU" in outcome.stderr


def test_without_the_tools_the_error_names_their_packages(cli, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)
    outcome = cli("test", "-p", "atmega128")
    assert outcome.status == 1 and "gcc-avr avr-libc simavr libsimavr-dev" in outcome.stderr


def test_a_sweep_of_lengths_names_the_missing_tools_once(cli, monkeypatch, tmp_path):
    monkeypatch.setattr("shutil.which", lambda name: None)
    outcome = cli("bench", "-p", "atmega128", "--results", tmp_path)
    assert outcome.status == 1 and outcome.stderr.count("gcc-avr") == 1


def test_without_simavrs_header_the_error_names_its_package(on_avr, monkeypatch):
    monkeypatch.setattr("mupq.connect.simavr._HEADER", "simavr/absent.h")
    outcome = on_avr("test", "cham-64-128-ctr16/avr")
    assert outcome.status == 1 and "libsimavr-dev" in outcome.stdout + outcome.stderr


@pytest.fixture
def submission(toy_tree):
    """The scheme's directory, with NIST's generator beside the code."""
    scheme = toy_tree / "Toy/Implementations/crypto_aead/toy128v1"
    late = with_fault(AEAD, "mix(1, k,", "mix(1 + (adlen == 7), k,")
    write_cipher(scheme, AEAD_API, ref=AEAD, late=late, wrong=with_fault(AEAD, "mix(1,", "mix(2,"))
    (scheme / "ref/genkat_aead.c").write_text("int main(void) { return 0; }\n")
    (scheme / "ref/lwc_crypto_aead.c").write_text('#include "lwc_crypto_aead.h"\n')
    (scheme / "LWC_AEAD_KAT_128_96.txt").write_text(KAT)
    return scheme


def test_a_submission_is_held_against_its_own_kat_file(cli, toy_tree, submission, platform):
    argv = ("test", "--schemes-from", toy_tree / "Toy", "-p", platform)
    outcome = cli(*argv, "--impl", "ref,wrong")
    assert "passed  toy128v1/ref" in outcome.stdout and "known-answer: not" not in outcome.stdout
    assert "FAILED  toy128v1/wrong" in outcome.stdout and "its KAT file is" in outcome.stdout
    assert cli(*argv, "--impl", "late").status == 0
    assert cli(*argv, "--impl", "late", "--records", 100).status == 1
    assert cli(*argv, "--impl", "ref", "--records", 100).status == 0


def test_an_implementation_given_alone_is_held_against_the_kat_file_above(cli, submission):
    right, wrong = (
        cli("test", "--schemes-from", submission / name, "-p", "native")
        for name in ("ref", "wrong")
    )
    assert right.status == 0 and "known-answer: not" not in right.stdout
    assert wrong.status == 1 and "its KAT file is" in wrong.stdout


def test_a_kat_file_above_is_not_taken_for_another_schemes(toy_tree):
    write_cipher(toy_tree, AEAD_API, one=AEAD, other=AEAD)
    (toy_tree / "LWC_AEAD_KAT_128_96.txt").write_text(KAT)
    [found] = find([toy_tree / "one"], (), fetch=False).implementations
    assert not found.scheme.digests


def test_what_submissions_commonly_do_passes_with_a_remark(cli, toy_tree, platform):
    early = with_fault(AEAD, "    if (difference) return -1;\n", "")
    early = with_fault(early, "= size;\n    return 0;", "= size;\n    return -!!difference;")
    words = with_fault(early, "i < size; i++) m[i]", "i < ((size + 3) & ~3); i++) m[i]")
    write_cipher(toy_tree / "toy", AEAD_API, ref=words)
    outcome = cli("test", "--schemes-from", toy_tree, "-p", platform)
    assert outcome.status == 0, outcome.stdout
    assert "writes past the message" in outcome.stdout and "of a forgery" in outcome.stdout


@pytest.mark.parametrize(
    "text",
    [
        KAT.replace("\n", "\r\n"),
        "\ufeff" + KAT.rstrip(),
        KAT.replace("= \n", "=\n").lower(),
        "# Toy\n\n" + KAT.replace("\n\n", "\n"),
    ],
    ids=["crlf", "bom", "trimmed", "titled"],
)
def test_a_kat_file_reads_the_same_after_an_editor(submission, text):
    clean = lwc.digests(submission)
    (submission / "LWC_AEAD_KAT_128_96.txt").write_bytes(text.encode())
    assert lwc.digests(submission) == clean


def test_a_lone_avr_directory_is_an_implementation_of_the_scheme_above(toy_tree):
    write_cipher(toy_tree / "toy", AEAD_API, avr=AEAD)
    (toy_tree / "toy/LWC_AEAD_KAT_128_96.txt").write_text(KAT)
    [found] = find([toy_tree], (), fetch=False).implementations
    assert found.label == "toy/avr" and lwc.FILE_KEY in found.scheme.digests


def test_a_kat_file_may_lie_where_an_implementation_wrote_it(submission):
    clean, name = lwc.digests(submission), "LWC_AEAD_KAT_128_96.txt"
    (submission / name).rename(submission / "ref" / name)
    (submission / "late" / name).write_bytes(KAT.replace("\n", "\r\n").encode())
    assert lwc.digests(submission) == clean
    (submission / "wrong" / name).write_text(KAT.replace("CT = ", "CT = 00", 1))
    with pytest.raises(FormatError, match=f"late/{name} and wrong/{name} differ"):
        lwc.digests(submission)
    (submission / name).write_text(KAT)
    assert lwc.digests(submission) == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [(KAT[: KAT.index("Count = 9\n")], "it has 8 records"), (KAT.replace("PT", "M", 1), "txt:4: ")],
    ids=["short", "other"],
)
def test_a_damaged_kat_file_is_an_error(submission, text, message):
    (submission / "LWC_AEAD_KAT_128_96.txt").write_text(text)
    with pytest.raises(FormatError, match=message):
        lwc.digests(submission)
