"""The release's board files and --boards file mean what they meant."""

import json
import shutil

import pytest

from mupq import store
from mupq.boards import bundled_names, find_board
from mupq.boards.timing import core_named
from mupq.engine import Job, read_boards_file
from tests.docs.desk import REACHED, no_other_machine
from tests.release.frozen import EXAMPLES, FIXTURES, OUTPUTS, rows_of
from tests.support.boards import configuration_for
from tests.support.toys import write_scheme

BOARDS = json.loads((OUTPUTS / "boards.json").read_text())


@pytest.mark.parametrize("file", BOARDS)
def test_a_board_file_is_read_as_it_was(file):
    board = find_board(str(FIXTURES / file))
    read = {key: getattr(board, key) for key in BOARDS[file]}
    assert json.loads(json.dumps(read, default=sorted)) == BOARDS[file]
    assert board.warnings == ()


@pytest.mark.parametrize("file", BOARDS)
def test_a_board_file_gives_the_compiler_its_flags(file):
    configuration = configuration_for(str(FIXTURES / file))
    assert configuration.board.name == BOARDS[file]["name"]
    assert set(BOARDS[file]["cflags"]) <= set(configuration.record.flags)


def test_an_edited_copy_still_loses_the_name(tmp_path):
    copy = tmp_path / "rpi4.yml"
    copy.write_text((FIXTURES / "platforms/rpi4.yml").read_text().replace("-march", "-O1 -march"))
    assert find_board(str(copy)).name == "rpi4-custom"
    shutil.copy(FIXTURES / "platforms/rpi3.yml", copy)
    assert find_board(str(copy)).name == "rpi4-custom"


def test_every_board_keeps_its_name_and_its_instructions(cli):
    released = [board for file, board in BOARDS.items() if file.startswith("platforms/")]
    header, *rows = rows_of(cli("list", "--platforms").stdout)
    assert header[:3] == ["platform", "flags", "description"]
    listed = {row[0]: row[1].split() for row in rows}
    for board in released:
        assert board["name"] in bundled_names() and board["cflags"][0] in listed[board["name"]]
        assert sorted(find_board(board["name"]).features) == board["features"]


@pytest.mark.parametrize(
    ("core", "boards"),
    [
        ("cortex-a53", ["rpi3"]),
        ("cortex-a55", []),
        ("cortex-a72", ["rpi4"]),
        ("cortex-a76", ["rpi5"]),
        ("neoverse-n1", ["graviton2"]),
        ("neoverse-v1", ["graviton3"]),
        ("neoverse-v2", ["graviton4"]),
        ("apple-m1", ["apple-m2"]),
    ],
)
def test_mca_takes_the_names_that_it_took(core, boards):
    assert {core_named(name)[0].name for name in (core, *boards)} == {core}


def test_the_boards_file_of_the_manual():
    jobs = read_boards_file(EXAMPLES / "lab.yml", Job())
    assert [(job.name, job.platform, job.link, job.cpu) for job in jobs] == [
        ("pi@raspberrypi", "rpi4", {"ssh": "pi@raspberrypi"}, None),
        ("/dev/ttyUSB0", "rpi3", {"uart": "/dev/ttyUSB0", "baud": 115200}, None),
        ("rock-little", "rk3588", {"ssh": "rock"}, 0),
    ]


def test_the_other_keys_of_a_boards_file(tmp_path):
    board = shutil.copy(EXAMPLES / "odroid-c4.yml", tmp_path)
    (tmp_path / "lab.yml").write_text(
        "boards:\n"
        "  - {platform: odroid-c4.yml, ssh: c4, build-there: true, cc: clang, counter: pmccntr,\n"
        "     cflags: [-O2, '-Wl,-s']}\n"
    )
    [job] = read_boards_file(tmp_path / "lab.yml", Job(cc="gcc", cflags="-g"))
    assert (job.platform, job.build_there, job.cc) == (str(board), True, "clang")
    assert (job.counter, job.cflags) == ("pmccntr", "-O2 -Wl,-s")


def test_bench_turns_to_each_board_of_the_file(cli, tmp_path, monkeypatch):
    no_other_machine(monkeypatch)
    outcome = cli("bench", "snova-r3-i-s", "--boards", EXAMPLES / "lab.yml", "--results", tmp_path)
    assert outcome.status == 1
    for name in ("pi@raspberrypi", "/dev/ttyUSB0", "rock-little"):
        assert f"{name}: error: {REACHED}" in outcome.stderr


@pytest.mark.system
@pytest.mark.exhaustive
@pytest.mark.parametrize(
    "file", ["examples/odroid-c4.yml", "platforms/rpi4.yml", "platforms/apple-m1.yml"]
)
def test_a_board_file_is_measured_under_its_name(cli, toy_tree, tmp_path, file):
    configuration_for(str(FIXTURES / file))
    write_scheme(toy_tree, "toy")
    where = ("--schemes-from", toy_tree, "--results", tmp_path / "runs")
    outcome = cli("bench", *where, "-p", FIXTURES / file, "-i", 1, "--nohashing")
    assert outcome.status == 0, outcome.stderr
    run = store.load(store.newest(tmp_path / "runs"))
    assert run.machine.board == BOARDS[file]["name"]
    assert [len(samples) for samples in run.results[0].speed.values()] == [1, 1, 1]
