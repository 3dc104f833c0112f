"""A board's flags mean the same to gcc and to clang, old or new."""

import pytest

from mupq.boards import bundled_boards
from mupq.errors import MupqError
from tests.support.boards import configuration_for, emulated_configuration
from tests.support.toys import write_scheme


@pytest.fixture
def board_file(tmp_path):
    def write(text):
        (tmp_path / "mine.yml").write_text(text)
        return str(tmp_path / "mine.yml")

    return write


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("name", bundled_boards())
def test_every_board_configures_with_just_its_features(name, cc):
    configuration = configuration_for(name, cc=cc)  # which refuses any other features
    assert configuration.board.name == name


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_a_compiler_too_old_for_a_core_tunes_for_the_next(board_file, cc):
    start = "cflags: -march=armv8-a\ngeneric: true\n"
    notes, file = [], board_file(f"{start}tune: [cortex-z9, cortex-a53]")
    older = configuration_for(file, cc=cc, note=notes.append)
    assert older.cflags == ("-O3", "-march=armv8-a", "-mtune=cortex-a53", "-DPQV8_CORE_CORTEX_A53")
    assert "does not know cortex-z9; tuning for cortex-a53" in notes[-1]
    untuned = configuration_for(board_file(f"{start}tune: cortex-z9"), cc=cc)
    assert untuned.cflags == ("-O3", "-march=armv8-a")


@pytest.mark.parametrize("flag", ["-mtune=cortex-a53", "-mcpu=cortex-a53"])
def test_the_users_choice_of_core_displaces_the_boards(flag):
    assert "-mtune=cortex-a72" in configuration_for("rpi4").cflags
    assert "-mtune=cortex-a72" not in configuration_for("rpi4", cflags=flag).cflags


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("cflags: -mcpu=cortex-a72\nfeatures: [asimd]", "switch on aes, pmull, sha2, which"),
        ("cflags: -march=armv8-a\nfeatures: [aes]", "do not switch on aes, pmull, which"),
    ],
)
def test_flags_and_features_must_agree(board_file, text, complaint):
    with pytest.raises(MupqError, match=f"mine.yml:2: with clang, the flags {complaint}"):
        configuration_for(board_file(text), cc="clang")


@pytest.mark.system
@pytest.mark.parametrize("form", ["md", "csv"])
def test_an_emulated_run_does_not_pass_for_the_board(cli, toy_tree, tmp_path, form):
    emulated_configuration("rpi3")
    write_scheme(toy_tree, "toy")
    bench = cli("bench", "-p", "rpi3", "--schemes-from", toy_tree, "-i", 1, "--results", tmp_path)
    assert "This machine is not rpi3" in bench.stderr
    report = cli("report", "--format", form, "--results", tmp_path).stdout.splitlines()
    naming_it = [line for line in report if "rpi3" in line]
    assert naming_it
    if form == "md":  # a table may be copied without the notes
        assert next(line for line in report if "Speed in" in line).endswith(" - emulated")
    assert all("emulated" in line or "qemu" in line for line in naming_it)
