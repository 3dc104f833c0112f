"""What crosses the line to a board, which is a shell on a pseudo-terminal."""

import os
import random
import shutil

import pytest

from mupq.connect import uploads
from tests.support import needs
from tests.support.toys import write_scheme

LIBRARY = random.Random(1).randbytes(100_000)
OVERHEAD = 10_000  # of the requests for one file


def program(own, shift=0):
    """Its own code, and then a library in which every thousandth byte depends on the address."""
    library = bytearray(LIBRARY)
    library[::1000] = bytes([shift]) * 100
    return random.Random(own).randbytes(20_000) + bytes(shift) + library


@pytest.fixture
def line(console):
    needs.tool("xz")
    return console()


def cost(line, board, data, family=""):
    """Upload the data, see that it has arrived, and return the bytes that it took."""
    before = line.sent
    board.upload(data, "file", family)
    sent = line.sent - before
    assert board.ask("$k <file").startswith(board.rpc.digest(data).encode())
    return sent


def test_only_what_is_new_is_sent(line, session):
    board = session(line)
    assert cost(line, board, program("a"), "a") > 160_000
    assert cost(line, board, program("a", 1), "a") < OVERHEAD
    assert 26_000 < cost(line, board, program("b", 2), "b") < 28_000 + OVERHEAD
    assert cost(line, board, program("b", 3), "b") < OVERHEAD
    assert cost(line, board, program("b", 2)) < 2_000
    board.close()

    later = session(line)
    assert cost(line, later, program("b", 3)) < 2_000
    assert cost(line, later, program("c", 4)) < 28_000 + OVERHEAD


def test_a_file_that_is_unlike_the_base_becomes_the_next(line, session):
    board, other = session(line), random.Random(2).randbytes(100_000)
    cost(line, board, program("a"))
    cost(line, board, other)
    assert cost(line, board, b"x" + other) < OVERHEAD


@pytest.mark.parametrize("damage", ["cut", "flipped", "gone", "emptied"])
def test_a_damaged_cache_never_gives_a_wrong_file(line, session, board_tmp, damage):
    board = session(line)
    cost(line, board, program("a"))
    [base] = board_tmp.glob(".cache/pqv8/received/*.*")
    cost(line, board, program("b"))
    data = base.read_bytes()
    flipped = data[:50_000] + bytes([data[50_000] ^ 1]) + data[50_001:]
    base.write_bytes({"cut": data[:50_000], "flipped": flipped}.get(damage, b""))
    if damage == "gone":
        base.unlink()
    assert cost(line, board, program("b")) > 160_000


def test_a_damaged_base_of_this_machine_is_not_used(line, session, tmp_path):
    first = session(line)
    cost(line, first, program("a"))
    first.close()
    [base] = (tmp_path / "sent").iterdir()
    base.write_bytes(base.read_bytes()[:-1])
    assert cost(line, session(line), program("b")) > 160_000


def test_the_cache_does_not_grow_without_end(line, session, board_tmp, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_KEPT_KIB", 100)
    board = session(line)
    for seed in range(4):
        cost(line, board, random.Random(seed).randbytes(60_000))
    assert len(list(board_tmp.glob(".cache/pqv8/received/*.*"))) <= 2


@pytest.mark.parametrize("is_linked", [False, True])
def test_without_a_home_the_cache_is_in_tmp_if_that_is_ours(console, session, board_tmp, is_linked):
    (board_tmp / ".cache").touch()
    (board_tmp / "elsewhere").mkdir()
    if is_linked:
        (board_tmp / "pqv8-received").symlink_to("elsewhere")
    line = console()
    cost(line, session(line), b"data")
    assert bool(list(board_tmp.glob("pqv8-received/*"))) != is_linked


def test_a_board_without_xz_still_keeps_what_it_has(console, session, tmp_path):
    (tmp_path / "bin").mkdir()
    for name in ("xz", "xzcat"):
        (tmp_path / "bin" / name).symlink_to(shutil.which("false"))
    line = console(path=f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    board = session(line)
    assert cost(line, board, bytes(1_000_000)) < OVERHEAD + 2_000
    cost(line, board, LIBRARY)
    assert cost(line, board, LIBRARY) < 2_000


@pytest.mark.system
@pytest.mark.exhaustive
@needs.on_linux
def test_real_programs_cross_the_line_once(line, bench, toy_tree):
    """Nine static programs cost less than two would whole, and nothing in a second run."""
    write_scheme(toy_tree, "toy", {"ref": {}, "twin": {"a.c": "int a[99] = {1};\n"}})
    write_scheme(toy_tree, "other")
    costs = []
    for choice in (("other", "--nohashing", "--nostack"), (), ()):
        before, outcome = line.sent, bench("-u", line.port, "-i", 1, "--counter", "clock", *choice)
        assert outcome.status == 0, outcome.stderr
        costs.append(line.sent - before)
    one, eight_more, again = costs
    assert eight_more < one and again < one / 4, costs


@pytest.mark.system
@needs.on_linux
def test_what_a_board_has_built_is_not_sent_back_to_it(line, bench, toy_tree, monkeypatch):
    names, upload = [], uploads.Uploader.upload

    def watched(self, data, name, family=""):
        names.append(name)
        upload(self, data, name, family)

    monkeypatch.setattr(uploads.Uploader, "upload", watched)
    write_scheme(toy_tree, "toy")
    outcome = bench("-u", line.port, "--build-there", "-i", 1, "-o", "debug", "--nohashing")
    assert outcome.status == 0 and set(names) == {"sources.tar"}, outcome.stderr
