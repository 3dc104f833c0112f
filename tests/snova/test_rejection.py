"""Verification accepts one encoding only: no other length, and no padding but zero."""

from collections import defaultdict

import pytest

from mupq.discover import find
from tests.snova.sample import IMPLEMENTATIONS, generate_row, probe, rows_of
from tests.support.boards import configuration_for

ACCEPTED = (0, 0)
REJECTED = (-1, -1)
# The smallest schemes with a spare nibble, and where it is.
PADDED = {"snova-25-8-16-3-ssk": "signature", "snova-49-11-16-3-esk": "key"}


def statuses_of(command):
    """Give the statuses that rejection.c prints, by case and number."""
    found = defaultdict(dict)
    for case, number, *statuses in rows_of(command):
        found[case][int(number)] = tuple(map(int, statuses))
    return found


@pytest.fixture(
    scope="module", params=[f"{scheme}/{name}" for scheme in PADDED for name in ("ref", "aarch64")]
)
def statuses(request, tmp_path_factory):
    implementation = IMPLEMENTATIONS[request.param]
    place = PADDED[implementation.scheme.name]
    command = probe("rejection.c", implementation, tmp_path_factory.mktemp("rejection"))
    found = statuses_of([*command, place])
    return found | {"padding": found[place]}


def test_wrong_lengths_are_rejected(statuses):
    assert set(statuses["short"].values()) == {REJECTED}
    assert set(statuses["long"].values()) == {REJECTED}


def test_only_zero_padding_is_accepted(statuses):
    assert statuses["padding"] == {0: ACCEPTED} | dict.fromkeys(range(1, 16), REJECTED)


@pytest.mark.system
def test_prepared_keys_of_a_set_with_odd_sizes(tmp_path):
    """No set of round 3's own has a spare nibble in its key, or a spare block in P's vinegar."""
    generate_row(tmp_path, "snova-odd 3 19 3 5 5 3 ssk aes 1 r3 - - - - -")
    by_name = {each.name: each for each in find([tmp_path], ["snova-odd"]).implementations}
    transcripts = []
    for name, board in (("ref", "native"), ("aarch64", None)):
        built = by_name[name], tmp_path, configuration_for(board)
        found = statuses_of([*probe("rejection.c", *built), "key"])
        transcripts.append(rows_of([*probe("transcripts.c", *built), 0, 1]))

        assert found["key"] == {0: ACCEPTED * 2} | dict.fromkeys(range(1, 16), REJECTED * 2)
        assert {*found["short"].values(), *found["long"].values()} == {(*REJECTED, 0, -1)}
    assert transcripts[0] == transcripts[1]
