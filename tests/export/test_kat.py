"""Each test runs the command that the export's README gives."""

import re
import shlex
import subprocess

import pytest

from mupq import paths, store
from mupq.export.kat import PUBLISHED_RUN
from tests.support.boards import command_for, configuration_for
from tests.support.toys import API, SMALL, write_scheme

KEM = {
    "api.h": """\
#define CRYPTO_PUBLICKEYBYTES 1
#define CRYPTO_SECRETKEYBYTES 1
#define CRYPTO_CIPHERTEXTBYTES 1
#define CRYPTO_BYTES 1
int crypto_kem_keypair(unsigned char *pk, unsigned char *sk);
int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);
""",
    "kem.c": """\
#include "api.h"
#include "randombytes.h"
int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) { randombytes(sk, 1); *pk = *sk; return 0; }
int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    randombytes(ss, 1);
    *ss &= 0xFE;
    *ct = *ss ^ *pk;
    return 0;
}
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    *ss = *ct ^ *sk;
    return 0;
}
""",
}
KEYPAIR = "    memcpy(pk, sk, 16);\n"


@pytest.fixture
def export(cli, toy_tree, tmp_path):
    """The folder, and what was said on stderr."""

    def run(scheme, *argv):
        folder = tmp_path / "an $export"
        toys = (word for toy in toy_tree.iterdir() for word in ("--schemes-from", toy))
        outcome = cli("export", scheme, folder, *toys, *argv)
        assert outcome.status == 0, outcome.stderr
        return folder, outcome.stderr

    return run


def readme_of(folder):
    return (folder / "README.md").read_text()


def run_kat(folder, configuration=None):
    """With a configuration, its compiler takes the place that the README says it may."""
    [command] = re.findall(r"```sh\n(.*)\n```", readme_of(folder))
    if configuration:
        compiler = [*configuration.toolchain.cc, *configuration.cflags, *configuration.ldflags]
        runner = shlex.quote(" ".join(command_for(configuration, "")))
        command = f"RUN={runner} {command.replace('cc -O3', shlex.join(compiler))}"
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)


def replace_in(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def stack_in(text):
    found = re.findall(
        r"\b((?:keypair|sign|verify|prepare|encaps|decaps)(?:-\w+)?) (\d[\d,]*)", text
    )
    return {operation: int(size.replace(",", "")) for operation, size in found}


def test_our_code_is_exported_with_no_compiler_and_passes(export, monkeypatch):
    scheme = "snova-r2-24-5-16-4-shake-ssk"
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        folder, _ = export(scheme, "--impl", "ref")
    run = store.load(paths.data_root() / PUBLISHED_RUN)
    [result] = (
        each for each in run.results if (each.scheme, each.implementation) == (scheme, "ref")
    )
    readme = readme_of(folder)
    assert stack_in(readme) == result.stack
    assert run.toolchain.version in readme and " ".join(run.toolchain.flags) in readme
    assert "nistkat-sha256-10 of the scheme's META.yml" in readme

    (folder / "main.c").write_text("int main(void) { return 1; }\n")  # the user's own
    done = run_kat(folder)
    assert done.returncode == 0, done
    assert stack_in(done.stdout) == pytest.approx(result.stack, rel=0.2)


@pytest.mark.system
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (KEYPAIR, f"    sk[0] ^= 1;\n{KEYPAIR}", "wrong answer"),  # and its round trips work
        ("if (memcmp(expected, sm, CRYPTO_BYTES) != 0) return -1;", "", "verify accepted"),
        ("memmove(m, sm + CRYPTO_BYTES, *mlen);", "", "other bytes back"),
        (KEYPAIR, "return -1;", "keypair returned -1"),
    ],
    ids=["other-keys", "accepts-all", "no-message", "status"],
)
def test_a_miscompilation_fails(export, toy_tree, old, new, cause):
    write_scheme(toy_tree, "toy", {"ref": {"sign.c": SMALL}})
    folder, _ = export("toy")
    replace_in(folder / "sign.c", old, new)
    done = run_kat(folder)
    assert done.returncode == 1 and cause in done.stdout, done


@pytest.mark.system
def test_without_stored_figures_the_export_measures_and_says_so(export, toy_tree):
    """The scheme also has NIST's types, and takes names that the KAT's own files use."""
    frame = "    volatile char frame[9000000];\n    frame[0] = 0;\n    (void)frame[0];\n"
    files = {
        "api.h": f'#include "random.h"\nextern int sign, keypair;\n{API}',
        "sign.c": SMALL.replace(KEYPAIR, KEYPAIR + frame),
        "random.c": "int sign, keypair;\n",
        "random.h": "",
    }
    files = {name: text.replace("size_t ", "unsigned long long ") for name, text in files.items()}
    write_scheme(toy_tree, "toy", {"ref": files})
    folder, said = export("toy")
    readme = readme_of(folder)
    assert "not passed" not in said
    assert "not that either follows a specification" in readme and "with `-O3" in readme
    done = run_kat(folder)
    assert done.returncode == 0 and "gave when it was exported" in done.stdout, done
    for stack in (stack_in(readme), stack_in(done.stdout)):
        assert 9_000_000 < stack["keypair"] < 9_020_000 and stack["sign"] < 20_000
    export("toy")  # A second export is the same, and so needs no --force.


@pytest.mark.system
def test_a_kem_must_notice_a_changed_ciphertext(export, toy_tree):
    scheme = toy_tree / "kem"
    scheme.mkdir()
    for name, text in KEM.items():
        (scheme / name).write_text(text)
    folder, _ = export("kem")
    done = run_kat(folder)
    assert done.returncode == 0 and set(stack_in(done.stdout)) == {"keypair", "encaps", "decaps"}

    replace_in(folder / "kem.c", "*ss = *ct ^ *sk;", "*ss = (*ct ^ *sk) & 0xFE;")
    done = run_kat(folder)
    assert done.returncode == 1 and "one bit changed" in done.stdout, done


@pytest.mark.system
def test_a_stored_digest_that_is_not_met_is_kept_and_reported(export, toy_tree):
    write_scheme(toy_tree, "toy", {"ref": {"sign.c": SMALL}}, {"nistkat-sha256": "a" * 64})
    folder, said = export("toy")
    assert "wrong answer" in said and "did not pass" in readme_of(folder)
    assert not stack_in(readme_of(folder))
    assert run_kat(folder).returncode == 1


@pytest.mark.system
def test_no_known_answer_is_no_pass(export, toy_tree):
    own_randomness = SMALL.replace("randombytes(sk, 16)", "getentropy(sk, 16)")
    source = f"#include <sys/types.h>\n#include <sys/random.h>\n{own_randomness}"
    write_scheme(toy_tree, "toy", {"ref": {"sign.c": source}})
    folder, said = export("toy")
    assert "two runs differed" in said and "No answer is known" in readme_of(folder)
    done = run_kat(folder)
    assert done.returncode == 2 and "NOT CHECKED" in done.stdout, done


def test_a_file_in_the_place_of_the_subfolder_is_left_alone(cli, tmp_path):
    (tmp_path / "kat").write_text("mine")
    outcome = cli("export", "snova-24-5-16-4-esk", tmp_path, "--force")
    assert outcome.status == 1 and "kat is not a directory" in outcome.stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "kat"]


def test_the_readme_warns_of_aes_on_a_pi(export):
    folder, _ = export("snova-24-5-16-4-esk", "--impl", "aarch64")
    assert re.search(r"Raspberry Pi.*clang's `-mcpu=cortex-a72`", readme_of(folder))


@pytest.mark.system
@pytest.mark.parametrize(
    ("scheme", "implementation", "options"),
    [
        ("snova-24-5-16-4-ssk", "aarch64", {"platform": "armv8-a", "lto": True}),
        ("snova-25-8-16-3-esk", "aarch64-blockwise", {"cc": "clang"}),
        ("ml-kem-512", "aarch64-kernels", {}),
    ],
)
def test_neon_code_passes_with_a_cross_compiler(export, scheme, implementation, options):
    configuration = configuration_for(**{"platform": "armv8-a+crypto"} | options)
    folder, _ = export(scheme, "--impl", implementation)
    done = run_kat(folder, configuration)
    assert done.returncode == 0 and "META.yml" in done.stdout, done
    assert stack_in(readme_of(folder)).keys() == stack_in(done.stdout).keys()
