"""Whatever a hand-written file holds, it is understood or refused with its name."""

import os
import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from mupq import yamlfile
from mupq.boards.board import read_board
from mupq.engine import Job, read_boards_file
from mupq.engine.job import MAX_CPU
from mupq.yamlfile import FormatError
from tests.readers.damage import changed_bytes, changed_values, every_place, examples
from tests.support.toys import read_scheme

PLATFORM = {"architecture": "arm_8", "operating_systems": ["Linux"], "required_flags": ["asimd"]}
META = {
    "type": "signature",
    "claimed-nist-level": 1,
    "length-public-key": 16,
    "length-secret-key": 24,
    "length-signature": 32,
    "nistkat-sha256": "ab" * 32,
    "security": {"status": "broken", "note": "A toy."},
    "groups": ["toys"],
    "implementations": [{"name": "ref", "claims": ["no-heap"], "supported_platforms": [PLATFORM]}],
}
IMPL = {
    "extends": "ref",
    "sources": ["../ref/more"],
    "exclude": ["sign.c"],
    "defines": ["ROUNDS=2"],
    "symmetric": "tuned",
    "claims": ["no-heap"],
    "supported_platforms": [PLATFORM],
}
BOARD = {
    "description": "A board",
    "features": ["asimd", "aes"],
    "cflags": ["-march=armv8-a+crypto", "-D X"],
    "tune": ["cortex-a55"],
    "qemu-cpu": "cortex-a53",
    "cores": ["cortex-a55", "0x41:0xd08"],
    "models": ["*ODROID*"],
    "generic": False,
}
BOARDS_FILE = {
    "boards": [
        {"platform": "rpi4", "ssh": "pi@pi", "cpu": 2, "build-there": True, "cc": "gcc"},
        {"name": "b", "platform": "rpi3", "uart": "/dev/ttyS0", "baud": 9600, "cflags": ["-O2"]},
    ]
}
SYNTAX = (
    *(b"&a ", b"*a", b"<<: ", b"<<: [*a]\n", b"? ", b": ", b"- ", b"[", b"]", b"{", b"}", b'"'),
    *(b"!!null ", b"!!merge ", b"!%ff ", b"|\n", b"---\n", b"\t", b"\r", b"#", b"\xff\xfe", b"~"),
    *(b'"\\0" ', b'"\\ud800" ', b'"\\U00110000" ', b"%YAML 9.9\n", b"\xef\xbb\xbf"),
)


def dumped(document):
    return yaml.safe_dump(document, sort_keys=False).encode()


def damaged(document):
    return changed_values(document).map(dumped) | changed_bytes(dumped(document), SYNTAX)


def can_be_arguments(words):
    return all(b"\0" not in os.fsencode(word) for word in words)


@pytest.fixture
def scheme(tmp_path):
    """Reads a scheme with a ref and a variant."""
    for file in ("ref/api.h", "ref/sign.c", "ref/more/more.c", "mine/mine.c"):
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).touch()

    def read(meta=None, impl=None):
        (tmp_path / "META.yml").write_bytes(dumped(META) if meta is None else meta)
        (tmp_path / "mine/IMPL.yml").write_bytes(dumped(IMPL) if impl is None else impl)
        catalog = read_scheme(tmp_path)
        assert catalog.implementations or catalog.failures
        assert all(str(tmp_path) in problem.message for problem in catalog.failures)
        return catalog

    return read


@pytest.fixture
def file(tmp_path):
    def write(content):
        (tmp_path / "file.yml").write_bytes(os.fsencode(content))
        return tmp_path / "file.yml"

    return write


def test_the_undamaged_files_are_sound(scheme, file):
    assert [each.name for each in scheme().implementations] == ["ref", "mine"]
    assert read_board(file(dumped(BOARD))).cflags == ("-march=armv8-a+crypto", "-D", "X")
    assert [board.name for board in read_boards_file(file(dumped(BOARDS_FILE)), Job())] == [
        "pi@pi",
        "b",
    ]


@examples(50)
@every_place(META, dumped)
@given(damaged(META))
def test_any_meta_yml(scheme, content):
    for each in scheme(meta=content).implementations:
        for name, length in each.scheme.lengths.items():
            assert type(length) is int and length >= 0
            assert str(length).encode() in content, name
        assert all(re.fullmatch("[0-9a-f]{64}", digest) for digest in each.scheme.digests.values())


@examples(50)
@every_place(IMPL, dumped)
@given(damaged(IMPL))
def test_any_impl_yml(scheme, content):
    catalog = scheme(impl=content)
    assert "ref" in [each.name for each in catalog.implementations]
    assert len(catalog.implementations) + len(catalog.failures) == 2
    assert all(can_be_arguments(each.defines) for each in catalog.implementations)


@examples(50)
@every_place(BOARD, dumped)
@given(damaged(BOARD) | st.binary(max_size=30))
def test_any_board_file(file, content):
    try:
        board = read_board(file(content))
    except FormatError as error:
        assert "file.yml" in str(error)
    else:
        assert board.features <= set(board.architecture.features)
        assert can_be_arguments((*board.cflags, *board.tune, board.qemu_cpu))


@examples(50)
@every_place(BOARDS_FILE, dumped)
@given(damaged(BOARDS_FILE))
def test_any_boards_file(file, content):
    try:
        boards = read_boards_file(file(content), Job())
    except FormatError as error:
        assert "file.yml" in str(error)
    else:
        assert len({board.name for board in boards}) == len(boards) > 0
        for board in boards:
            assert 0 <= (board.cpu or 0) <= MAX_CPU and board.link.get("baud", 1) > 0
            assert can_be_arguments(
                map(str, (board.name, board.platform, board.cc, board.cflags, board.address))
            )


def tower(first, form, floors):
    """Each line names the one before it."""
    lines = (f"a{n + 1}: &a{n + 1} {form.replace('*', f'*a{n}')}\n" for n in range(floors))
    return f"a0: &a0 {first}\n" + "".join(lines)


PAST_A_LIMIT = {
    "brackets": ("[" * 200_000, "nested more than 32 deep|maximum nesting depth"),
    "dashes": ("- " * 100_000, "nested more than 32 deep"),
    "one level more": ("[" * 33 + "]" * 33, "nested more than 32 deep"),
    "chain of merges": (tower("{}", "{<<: *}", 2000) + "<<: *a2000", "nested more than 32 deep"),
    "bomb of merges": (tower("{}", "{<<: [*, *, *, *, *]}", 14) + "<<: *a14", "20,000 keys"),
    "bomb as a key": (tower("x", "[*, *, *, *, *]", 20) + "? *a20\n: x", "20,000 keys"),
    "one value more": ("- x\n" * 20_000, "20,000 keys"),
    "bomb of text": (tower("x" * 100_000, "[*, *, *]", 1), "past 256 KiB through its aliases"),
    "circle": ("&a {<<: [*a]}", r"puts \*a into itself"),
    "one byte more": ("#" * (yamlfile.MAX_BYTES + 1), "larger than 256 KiB"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused(file, name):
    content, cause = PAST_A_LIMIT[name]
    with pytest.raises(FormatError, match=rf"file\.yml.*({cause})"):
        read_board(file(content))


def test_a_file_at_each_limit_is_read(file):
    assert yamlfile.read(file("[" * 32 + "]" * 32))
    assert len(yamlfile.read(file("- x\n" * 19_999)).entries()) == 19_999
    assert len(yamlfile.read(file("x" * yamlfile.MAX_BYTES)).text()) == yamlfile.MAX_BYTES


def test_an_endless_file_is_refused(cli):
    outcome = cli("test", "snova-24-5-16-4-esk", "--boards", "/dev/zero")
    assert outcome.status == 1 and "larger than 256 KiB" in outcome.stderr


def test_boards_may_share_settings_through_aliases(file):
    text = "boards:\n- &pi {platform: rpi4, ssh: a, cpu: 3}\n- {<<: *pi, ssh: b}\n"
    assert read_boards_file(file(text), Job())[1] == Job(
        name="b", platform="rpi4", link={"ssh": "b"}, cpu=3
    )


@pytest.mark.parametrize("platform", ["~nobody-at-all/b.yml", "x" * 300], ids=["user", "long"])
def test_a_platform_that_cannot_be_a_path_is_named(file, platform):
    with pytest.raises(FormatError, match=r"file\.yml:2: 'platform' names no platform"):
        read_boards_file(file(f"boards:\n- platform: {platform}"), Job())


def test_a_zero_byte_reaches_no_command(scheme, file):
    with pytest.raises(FormatError, match="'cflags' holds an escape that is no character"):
        read_board(file(r'cflags: "-I..\0"'))
    assert "no character" in scheme(impl=rb'sources: "..\0"').failures[0].message


@pytest.mark.parametrize("escape", ["ud800", "U00110000", "Uffffffff"])
def test_an_escape_of_no_character_is_refused_without_libyaml_too(file, monkeypatch, escape):
    monkeypatch.setattr(yamlfile, "_LOADER", yaml.SafeLoader)
    with pytest.raises(FormatError, match=r"file\.yml"):
        read_board(file(f'cflags: "-\\{escape}"'))


def test_a_name_too_long_for_a_path_fails_its_implementation_alone(scheme):
    long = "x" * 300
    for catalog in (
        scheme(impl=dumped(IMPL | {"sources": long})),
        scheme(meta=dumped(META | {"implementations": [{"name": long}]})),
    ):
        assert catalog.implementations[0].name == "ref" and len(catalog.failures) == 1


def test_a_circle_of_links_fails_its_implementation_alone(scheme, tmp_path):
    (tmp_path / "mine/loop").symlink_to("loop")
    catalog = scheme(impl=dumped(IMPL | {"sources": "loop"}))
    assert catalog.implementations[0].name == "ref" and "loop" in catalog.failures[0].message
