"""Every SNOVA implementation gives the answers whose digests its META.yml holds."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from mupq.boards import choose_target, host_board
from mupq.build import Flavour, build, configure, obstacle
from mupq.discover import discover, select
from mupq.run import Harness, connect
from mupq.run.checks import KNOWN_ANSWER_KEYS, TEST_VECTORS_KEY

CATALOG = select(discover([]), ["snova"])
SCHEMES = {each.scheme.name: each.scheme for each in CATALOG.implementations}

every_scheme = pytest.mark.parametrize("scheme", SCHEMES.values(), ids=SCHEMES)


@pytest.fixture(scope="module")
def configuration():
    return configure(choose_target(None, host_board()))


@pytest.fixture
def answers(configuration, scheme):
    """Asks all of the scheme's implementations at once, and returns their answers by name."""
    target = configuration.target
    implementations = [each for each in CATALOG.implementations if each.scheme == scheme]
    for each in implementations:
        if reason := obstacle(each, target.board):
            pytest.skip(f"{each.label} {reason}")
    outcomes = build(configuration, implementations)
    assert not "".join(built.error for built in outcomes)
    harnesses = {
        built.implementation.name: Harness(connect(target), built.programs[Flavour.PLAIN], "sign")
        for built in outcomes
    }

    def ask(question):
        with ThreadPoolExecutor() as pool:
            return dict(zip(harnesses, pool.map(question, harnesses.values()), strict=True))

    return ask


def test_every_scheme_has_ref_and_aarch64():
    assert CATALOG.problems == ()
    labels = {each.label for each in CATALOG.implementations}
    assert labels >= {f"{scheme}/{name}" for scheme in SCHEMES for name in ("ref", "aarch64")}


@every_scheme
def test_one_record(answers, scheme):
    found = answers(lambda harness: harness.known_answers(1)[0])
    assert found == dict.fromkeys(found, scheme.digests[KNOWN_ANSWER_KEYS[1]])


@pytest.mark.exhaustive
@every_scheme
def test_a_hundred_records(answers, scheme):
    """These reach the signing retries."""
    expected = {count: scheme.digests[key] for count, key in KNOWN_ANSWER_KEYS.items()}
    for name, digests in answers(lambda harness: harness.known_answers(100)).items():
        assert {count: digests[count - 1] for count in expected} == expected, name


@pytest.mark.exhaustive
@every_scheme
def test_mupq_vectors(answers, scheme):
    if TEST_VECTORS_KEY not in scheme.digests:
        pytest.skip("mupq has only round 1")
    found = answers(Harness.test_vectors)
    assert found == dict.fromkeys(found, scheme.digests[TEST_VECTORS_KEY])


@pytest.mark.parametrize("verb", ["test", "testvectors"])
def test_the_commands_pass_one_scheme_in_full(cli, verb):
    outcome = cli(verb, "snova-25-8-16-3-ssk")
    assert outcome.status == 0, outcome.stdout
    assert "passed" in outcome.stdout and "not checked" not in outcome.stdout
