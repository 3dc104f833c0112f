"""Every SNOVA implementation gives the answers whose digests its META.yml holds."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from crypto_sign.snova.generate.table import PARAMETER_TABLE, SNOVA_DIRECTORY
from mupq import paths
from mupq.boards import choose_target, host_board
from mupq.build import Flavour, build, configure, obstacle
from mupq.discover import find
from mupq.run import Harness, connect
from mupq.run.checks import KNOWN_ANSWER_KEYS, TEST_VECTORS_KEY, check_known_answers
from tests.support.boards import TIERS

CATALOG = find([], ["snova"])
SCHEMES = {each.scheme.name: each.scheme for each in CATALOG.implementations}
ROUND_1 = {name: scheme for name, scheme in SCHEMES.items() if "snova-r1" in scheme.groups}


def each_of(schemes):
    return pytest.mark.parametrize("scheme", schemes.values(), ids=schemes)


def ask(question, scheme, names=None, platform=None):
    """Asks the scheme's implementations at once, and returns their answers by name."""
    configuration = configure(choose_target(platform, host_board()))
    target = configuration.target
    implementations = [
        each
        for each in CATALOG.implementations
        if each.scheme == scheme and (names is None or each.name in names)
    ]
    for each in implementations:
        if reason := obstacle(each, target.board):
            pytest.skip(f"{each.label} {reason}")
    outcomes = build(configuration, implementations)
    assert outcomes
    assert not "".join(built.error for built in outcomes)
    harnesses = {
        built.implementation.name: Harness(connect(target), built.programs[Flavour.PLAIN], "sign")
        for built in outcomes
    }
    with ThreadPoolExecutor() as pool:
        return dict(zip(harnesses, pool.map(question, harnesses.values()), strict=True))


def test_every_scheme_has_ref_and_aarch64():
    assert CATALOG.problems == ()
    labels = {each.label for each in CATALOG.implementations}
    assert labels >= {f"{scheme}/{name}" for scheme in SCHEMES for name in ("ref", "aarch64")}


@each_of(SCHEMES)
def test_one_record(scheme):
    found = ask(lambda harness: harness.known_answers(1)[0], scheme)
    assert found == dict.fromkeys(found, scheme.digests[KNOWN_ANSWER_KEYS[1]])


@pytest.mark.exhaustive
@each_of(SCHEMES)
@pytest.mark.parametrize("tier", TIERS)
def test_a_hundred_records_of_aarch64(scheme, tier):
    """These reach the signing retries. A wrong digest raises."""
    stored = ask(
        lambda harness: check_known_answers(harness, scheme, 100), scheme, ["aarch64"], tier
    )
    assert stored == {"aarch64": True}


@pytest.mark.exhaustive
@each_of(SCHEMES)
def test_a_hundred_records_of_the_others(scheme):
    others = ["ref", "aarch64-blockwise"]
    stored = ask(lambda harness: check_known_answers(harness, scheme, 100), scheme, others)
    assert all(stored.values())


@pytest.mark.exhaustive
@each_of(ROUND_1)
def test_mupq_vectors(scheme):
    found = ask(Harness.test_vectors, scheme)
    assert found == dict.fromkeys(found, scheme.digests[TEST_VECTORS_KEY])


@pytest.mark.parametrize("verb", ["test", "testvectors"])
def test_the_commands_pass_one_scheme_in_full(cli, verb):
    outcome = cli(verb, "snova-25-8-16-3-ssk")
    assert outcome.status == 0, outcome.stdout
    assert "passed" in outcome.stdout and "not checked" not in outcome.stdout


def test_a_response_file_is_checked_with_its_title():
    scheme = SCHEMES["snova-r3-i-s-aes"]
    titles = (scheme.response_title, "SNOVA")
    digests = ask(lambda harness: list(map(harness.response_file, titles)), scheme, ["aarch64"])
    right, wrong = digests["aarch64"]
    assert right == scheme.digests["nistkat-rsp-sha256"] != wrong


def test_a_further_parameter_set_takes_one_row(cli, tmp_path):
    """Round 2's 25-8-3 with the SHAKE stream, which the table does not have."""
    name = "snova-r2-25-8-16-3-shake-ssk"
    digest = "432ac1b8448086ef246ad74077a23db20943c3b62cc2cf5513c09cacdae60265"
    row = f"{name} 2 25 8 3 3 8 ssk shake 1 r2-25-8-3 {digest} - - - -".replace(" ", "\t")
    header = next(line for line in PARAMETER_TABLE.read_text().splitlines() if line[0] != "#")
    table, tree = tmp_path / "table.tsv", tmp_path / "crypto_sign"
    table.write_text(f"{header}\n{row}\n")
    generate = [sys.executable, "-m", "crypto_sign.snova.generate", "--table", table, "--out", tree]
    subprocess.run(generate, cwd=paths.data_root(), check=True)
    (tree / "snova").symlink_to(SNOVA_DIRECTORY)

    outcome = cli("test", name, "--schemes-from", str(tmp_path))

    assert name not in SCHEMES
    assert outcome.status == 0, outcome.stdout
    assert f"{name}/ref" in outcome.stdout and f"{name}/aarch64" in outcome.stdout
    assert "not checked" not in outcome.stdout
