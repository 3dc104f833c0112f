import pytest

from mupq import paths
from mupq.boards import bundled_boards, choose_target, find_board, host_board, parse_identity
from mupq.errors import MupqError, UsageError

PI4 = "Features\t: fp asimd evtstrm crc32 cpuid\n"
PI5 = "Features\t: fp asimd evtstrm aes pmull sha1 sha2 crc32 atomics\n"
GRAVITON3 = "Features\t: fp asimd aes pmull sha1 sha2 sha3 sm3 sha512 sve\n"
PC = parse_identity("pqv8-system: Linux\npqv8-architecture: x86_64\n")


def arm(cpuinfo, system="Linux"):
    return parse_identity(f"pqv8-system: {system}\npqv8-architecture: aarch64\n{cpuinfo}")


@pytest.fixture
def choose(monkeypatch):
    """Chooses a target as that host would, and gives it with the notes."""

    def on(host, platform, **options):
        monkeypatch.setattr("mupq.boards.target.host_identity", lambda: host)
        notes = []
        return choose_target(platform, note=notes.append, **options), notes

    return on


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
    native, board = arm(cpuinfo).board, bundled_boards()[tier]
    assert (native.cflags, native.features) == (board.cflags, board.features)


def test_the_host_is_read_from_the_system(monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    monkeypatch.setattr("platform.system", lambda: "Linux")
    monkeypatch.setattr(
        "mupq.boards.identity._answer", lambda: PI5 + "CPU implementer: 0x41\nCPU part\t: 0xd0b\n"
    )
    assert host_board().cflags == ("-march=armv8-a+crypto",)
    assert "cortex-a76" in host_board().description


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize(
    ("host", "platform", "board", "emulated"),
    [
        (arm(PI4), None, "native", False),
        (PC, None, "armv8-a+crypto", True),
        (PC, "native", "native", False),
        (PC, "armv8-a", "armv8-a", True),
        (arm(PI5), "armv8-a", "armv8-a", False),
        (arm(PI4), "armv8-a+crypto", "armv8-a+crypto", True),
    ],
)
def test_the_choice_of_board_and_connection(choose, host, platform, board, emulated):
    target, notes = choose(host, platform)
    assert (target.board.name, target.emulated, notes) == (board, emulated, [])


@pytest.mark.usefixtures("installed")
def test_emulation_can_be_forced_on_the_board_itself(choose):
    target, _ = choose(arm(PI5), None, emulate=True)
    assert (target.board.name, target.emulated) == ("native", True)
    assert target.launcher == ["qemu-aarch64", "-cpu", "max,sve=off"]
    with pytest.raises(MupqError, match="needs a build for AArch64"):
        choose(PC, "native", emulate=True)
    with pytest.raises(MupqError, match="needs Linux"):
        choose(arm("", "Darwin"), None, emulate=True)


def test_a_generic_board_on_a_mac_is_built_for_macos(choose):
    assert choose(arm("", "Darwin"), "armv8-a")[0].board.operating_system == "Darwin"


def test_without_qemu_the_default_falls_back_but_a_named_board_does_not(choose, installed):
    installed.remove("qemu-aarch64")
    target, [note] = choose(PC, None)
    assert (target.board, target.emulated) == (PC.board, False)
    assert "Without qemu-aarch64" in note and "install" in note
    with pytest.raises(MupqError, match="needs qemu-aarch64"):
        choose(PC, "armv8-a")


@pytest.mark.usefixtures("installed")
def test_another_machine_never_runs_under_a_particular_boards_name(choose, tmp_path):
    path = tmp_path / "mine.yml"
    path.write_text("cflags: [-mcpu=cortex-a53, -fno-tree-vectorize -g]\n")
    target, _ = choose(arm(GRAVITON3), str(path))
    assert (target.board.name, target.emulated) == ("mine", True)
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
