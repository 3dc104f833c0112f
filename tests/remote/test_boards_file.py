from dataclasses import replace

import pytest

from mupq import store
from mupq.engine import Job, read_boards_file
from mupq.errors import MupqError
from tests.support import needs
from tests.support.toys import write_scheme


@pytest.fixture
def listing(tmp_path):
    def write(text):
        path = tmp_path / "boards.yml"
        path.write_text(text)
        return path

    return write


def test_a_list_is_read(listing, tmp_path):
    (tmp_path / "own.yml").touch()
    path = listing(
        "boards:\n- {ssh: me@localhost, cpu: 4, platform: own.yml}\n"
        "- {name: old, uart: /no/port, baud: 9600, cflags: [-O2, -g]}\n- platform: native\n"
    )
    base = Job(cflags="-O1", lto=True, link={"ssh-config": "config"})
    assert read_boards_file(path, base) == [
        replace(
            base,
            name="me@localhost",
            link={"ssh": "me@localhost", "ssh-config": "config"},
            cpu=4,
            platform=f"{tmp_path}/own.yml",
        ),
        replace(
            base,
            name="old",
            link={"uart": "/no/port", "baud": 9600, "ssh-config": "config"},
            cflags="-O2 -g",
        ),
        replace(base, name="native", platform="native"),
    ]


def test_tags_in_any_order_and_spacing_are_one_address(listing):
    text = "boards:\n- {name: a, labgrid: 'rev=b, board = pi'}\n- labgrid: board=pi rev=b\n"
    assert [job.address for job in read_boards_file(listing(text), Job())] == ["board=pi,rev=b"] * 2


@pytest.mark.parametrize(
    ("entries", "complaint"),
    [
        ("", ":1: 'boards' must list at least one"),
        ("- shh: localhost", ":2: 'shh' is not a known key. Did you mean ssh?"),
        ("- platform: rpi4\n  ssh:", ":3: 'ssh' has no value"),
        ("- ssh: localhost\n  uart: /no/port", ":3: 'uart' and 'ssh' exclude each other"),
        ("- ssh: localhost\n- ssh: localhost", ":3: 'boards' has 'localhost' already, on line 2"),
        ("- ssh: -V", ":2: 'ssh' must be [USER@]HOST"),
        ("- ssh: localhost:22", "must be written ssh://localhost:22"),
        ("- platform: rpi9", ":2: 'platform' names no platform"),
        ("- uart: /no/port\n  baud: fast", ":3: 'baud' must be a whole number"),
        ("- platform: rpi4\n  baud: 9600", ":3: 'baud' needs 'uart'"),
        (
            "- platform: rpi4\n  build-there: true",
            ":3: 'build-there' needs 'ssh' or 'uart'",
        ),
        ("- ssh: '{0} {'", ":2: 'ssh' must be [USER@]HOST"),
        ("- labgrid: board=", ":2: 'labgrid' must be a place, or tags"),
        ("- labgrid: board=a, board=b", ":2: 'labgrid' gives a tag twice"),
        ("- labgrid: pi\n  ssh: localhost", ":2: 'labgrid' and 'ssh' exclude each other"),
        ("- uart: loop://", ":2: 'uart' must be a device, rfc2217://HOST:PORT or"),
        ("- uart: socket://localhost", ":2: 'uart' must be a device, rfc2217://HOST:PORT or"),
        ("- name: lonely", ":2: 'boards' has an entry with none of"),
        ("- localhost", ":2: 'boards' must hold 'key: value' lines"),
    ],
)
def test_a_mistake_is_named_with_its_line(listing, entries, complaint):
    with pytest.raises(MupqError) as error:
        read_boards_file(listing(f"boards:\n{entries}\n"), Job())
    assert complaint in str(error.value)


@pytest.mark.parametrize(
    "argv",
    [
        ("--ssh=-V",),
        ("--ssh", ""),
        ("--ssh", "localhost", "-u", "/no/port"),
        ("--build-there",),
        ("--boards", "boards.yml", "-p", "rpi4"),
        ("-u", "/no/port", "-p", "rpi9"),
        ("--counter", "sundial"),
    ],
)
def test_senseless_options_are_wrong_usage(bench, toy_tree, argv):
    write_scheme(toy_tree, "toy")
    assert bench(*argv).status == 2


@pytest.mark.system
@needs.on_linux
def test_a_missing_board_stops_no_other(bench, toy_tree, runs, console, listing):
    write_scheme(toy_tree, "toy")
    text = (
        "boards:\n- {name: late, uart: %s}\n"
        f"- {{name: near, uart: {console().port}}}\n- platform: native\n"
    )
    argv = ("-i", 2, "--nohashing", "--counter", "clock", "--boards")
    outcome = bench(*argv, listing(text % "/no/port"))
    assert outcome.status == 1
    assert outcome.stderr.endswith("late: FAILED, near: done, native: done\n")
    assert "late: error: cannot open /no/port" in outcome.stderr and "| near " in outcome.stdout
    before = {path: store.load(path).results for path in runs.iterdir()}

    outcome = bench(*argv, listing(text % console().port), "--resume")
    assert outcome.status == 0, outcome.stderr
    after = {path: store.load(path).results for path in runs.iterdir()}
    assert (len(before), len(after)) == (2, 3) and all(after.values())
    assert all(after[path] == results for path, results in before.items())
