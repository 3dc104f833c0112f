from dataclasses import replace

import pytest

from mupq import paths
from mupq.boards import INSTALL_HINT, Board, bundled_boards, choose_target, find_board, host_board
from mupq.boards.identity import best_tier, features_in
from mupq.errors import MupqError, UsageError

PI4 = "Features\t: fp asimd evtstrm crc32 cpuid\n"
PI5 = "Features\t: fp asimd evtstrm aes pmull sha1 sha2 crc32 atomics\n"
GRAVITON3 = "Features\t: fp asimd aes pmull sha1 sha2 sha3 sm3 sha512 sve\n"
PC = Board("native", "", "x86_64", "Linux", frozenset(), ())


def arm(cpuinfo):
    return Board("native", "", "aarch64", "Linux", *best_tier(features_in(cpuinfo)))


@pytest.fixture
def installed(monkeypatch):
    tools = {"qemu-aarch64", "aarch64-linux-gnu-gcc"}
    monkeypatch.setattr("shutil.which", lambda name: name if name in tools else None)
    return tools


@pytest.mark.parametrize(
    ("cpuinfo", "tier"),
    [
        (PI4, "armv8-a"),
        (PI5 * 4, "armv8-a+crypto"),
        (GRAVITON3, "armv8.2-a+sha3"),
        (GRAVITON3 + PI5, "armv8-a+crypto"),
        ("", "armv8-a"),
    ],
)
def test_a_native_build_uses_what_every_core_has(cpuinfo, tier):
    native, board = arm(cpuinfo), bundled_boards()[tier]
    assert (native.cflags, native.features) == (board.cflags, board.features)


def test_the_host_is_read_from_the_system(monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    monkeypatch.setattr("platform.system", lambda: "Linux")
    monkeypatch.setattr(
        "mupq.boards.host._answer", lambda: PI5 + "CPU implementer: 0x41\nCPU part\t: 0xd0b\n"
    )
    assert host_board().cflags == ("-march=armv8-a+crypto",)
    assert "cortex-a76" in host_board().description


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize(
    ("host", "platform", "board", "connection"),
    [
        (arm(PI4), None, "native", "local"),
        (PC, None, "armv8-a+crypto", "qemu"),
        (PC, "native", "native", "local"),
        (PC, "armv8-a", "armv8-a", "qemu"),
        (arm(PI5), "armv8-a", "armv8-a", "local"),
        (arm(PI4), "armv8-a+crypto", "armv8-a+crypto", "qemu"),
    ],
)
def test_the_choice_of_board_and_connection(host, platform, board, connection, monkeypatch):
    monkeypatch.setattr("mupq.boards.host._answer", lambda: "")  # no board that we know
    target = choose_target(platform, host)
    assert (target.board.name, target.connection, target.notes) == (board, connection, ())


def test_a_generic_board_on_a_mac_is_built_for_macos():
    mac = replace(arm(GRAVITON3), operating_system="Darwin")
    assert choose_target("armv8-a", mac).board.operating_system == "Darwin"


def test_without_qemu_the_default_falls_back_but_a_named_board_does_not(installed):
    installed.remove("qemu-aarch64")
    target = choose_target(None, PC)
    assert (target.board, target.connection) == (PC, "local")
    assert INSTALL_HINT in target.notes[0]
    with pytest.raises(MupqError, match="needs qemu-aarch64"):
        choose_target("armv8-a", PC)


@pytest.mark.usefixtures("installed")
def test_another_machine_never_runs_under_a_particular_boards_name(tmp_path):
    path = tmp_path / "mine.yml"
    path.write_text("cflags: [-mcpu=cortex-a53, -fno-tree-vectorize -g]\n")
    target = choose_target(str(path), arm(GRAVITON3))
    assert (target.board.name, target.connection) == ("mine", "qemu")
    assert target.board.cflags == ("-mcpu=cortex-a53", "-fno-tree-vectorize", "-g")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("cflags: -g\nfeature: [aes]", "mine.yml:2: 'feature' is not a known key"),
        ("cflags: -g\nfeatures:\n- aes\n- avx", "mine.yml:4: 'features' must be one of"),
        ("features: [aes]", "'cflags' is missing"),
        ("cflags: -DX='", "cannot be split into flags"),
        ("cflags:\n- -march=armv8-a\n- O3", "mine.yml:3: 'cflags' holds 'O3'"),
        ("cflags: \N{EN DASH}march=armv8-a", "mine.yml:1: .* does not start with '-'"),
        ("cflags: -g\ntune: -mtune=x", "mine.yml:2: 'tune' must name a core"),
        ("cflags: -g\ncores: cortex-a27", "mine.yml:2: .* Did you mean cortex-a"),
        ("cflags: -g\nmodels: *Pi*", "mine.yml:2: .* in quotes"),
        ("cflags: -g\ngeneric: maybe", "mine.yml:2: 'generic' must be one of"),
        ("cflags: -g\ngeneric: true\nmodels: Pi", "mine.yml:2: 'generic' means any machine"),
    ],
)
def test_a_wrong_board_file_is_named_with_its_line(tmp_path, text, complaint):
    (tmp_path / "mine.yml").write_text(text)
    with pytest.raises(MupqError, match=complaint):
        find_board(str(tmp_path / "mine.yml"))


def test_a_misspelt_board_gets_a_suggestion():
    with pytest.raises(UsageError, match=r"Did you mean armv8\.2-a\+sha3"):
        find_board("armv8-a+sha3")


def test_lists_may_be_written_as_people_type_them(tmp_path):
    text = "cflags: -g\r\nfeatures: AES, sha2\r\ncores: 0x41:0xD08 0x51:0x1\r\n"
    (tmp_path / "mine.yml").write_bytes(text.encode("utf-8-sig"))
    board = find_board(str(tmp_path / "mine.yml"))
    assert board.features == {"asimd", "aes", "pmull", "sha2"}
    assert board.cores == {"cortex-a72", "0x51:0x001"}


def test_an_edited_copy_loses_the_bundled_boards_name(tmp_path):
    copy = tmp_path / "rpi4.yml"
    copy.write_bytes((paths.platforms_dir() / "rpi4.yml").read_bytes())
    assert find_board(str(copy)).name == "rpi4"
    copy.write_text("cflags: -march=armv8-a -O1")
    assert find_board(str(copy)).name == "rpi4-custom"
