"""Random keys and messages give the same bytes in aarch64 and ref, with threads or without."""

import pytest

from tests.snova.sample import IMPLEMENTATIONS, SAMPLE, each_implementation, probe, rows_of

pytestmark = pytest.mark.system


@pytest.fixture
def digests(tmp_path_factory):
    commands = {}

    def run(implementation, threaded, iterations, *planted):
        if implementation.label not in commands:
            directory = tmp_path_factory.mktemp("transcripts")
            commands[implementation.label] = probe("transcripts.c", implementation, directory)
        rows = rows_of([*commands[implementation.label], int(threaded), iterations, *planted])
        assert len({digest for [digest] in rows}) == 4
        return rows

    return run


@pytest.mark.claim("agreement", of=["{implementation}", "{scheme}/ref"])
@each_implementation("aarch64", sample=SAMPLE[:2])
def test_aarch64_agrees_with_ref(implementation, digests):
    ref = IMPLEMENTATIONS[f"{implementation.scheme.name}/ref"]
    assert digests(implementation, False, 1) == digests(ref, False, 1)


@pytest.mark.claim("threads")
@each_implementation("aarch64")
def test_threads_agree_with_one_thread(implementation, digests):
    assert digests(implementation, True, 8) == digests(implementation, False, 8)


@pytest.mark.claim("threads")
@each_implementation("ref", "aarch64-blockwise", sample=SAMPLE[1:2])
def test_threads_of_the_slow_implementations_agree(implementation, digests):
    assert digests(implementation, True, 1) == digests(implementation, False, 1)


def test_shared_state_is_noticed(digests):
    implementation = IMPLEMENTATIONS[f"{SAMPLE[0]}/aarch64"]
    alone = digests(implementation, False, 1, "planted")
    assert alone == digests(implementation, False, 1)
    assert alone != digests(implementation, True, 1, "planted")
