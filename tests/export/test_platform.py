"""export -p writes a board's choice of code into the folder."""

import re

import pytest

from tests.export.test_kat import readme_of, run_kat
from tests.support.boards import TIERS, configuration_for
from tests.support.toys import SMALL, write_scheme

SCHEME = "snova-r2-24-5-16-4-shake-ssk"


@pytest.fixture
def export(cli, tmp_path):
    def run(*argv, scheme=SCHEME):
        outcome = cli("export", scheme, tmp_path / scheme, *argv)
        assert outcome.status == 0, outcome.stderr
        return tmp_path / scheme, outcome.stderr

    return run


def cores_defined(folder, *flags):
    compile_ = configuration_for("armv8-a").toolchain.compile
    macros = compile_(*flags, "-dM", "-E", str(folder / "pqv8_isa.h"))
    return re.findall(r"#define PQV8_CORE_(\w+)", macros)


def test_the_folder_has_the_boards_core_unless_the_user_names_another(export):
    folder, said = export("--platform", "RPi4")
    assert cores_defined(folder) == ["CORTEX_A72"]
    for other in ("CORTEX_A55", "GENERIC"):
        assert cores_defined(folder, f"-DPQV8_CORE_{other}") == [other]
    for text in (said, readme_of(folder)):
        assert "tuned for the Cortex-A72. For rpi4, compile it with `-march=armv8-a+crc`" in text
    assert "the generic code, not the Cortex-A72's" in readme_of(folder)  # the stack figures


@pytest.mark.parametrize("argv", [(), ("-p", "armv8-a")])
def test_without_a_core_the_code_is_generic(export, argv):
    folder, _ = export(*argv)
    assert cores_defined(folder) == []
    assert "This is the generic code" in readme_of(folder)


def test_a_core_without_code_of_its_own_is_named(export, tmp_path):
    (tmp_path / "mine.yml").write_text("cflags: -march=armv8-a\ntune: cortex-a57")
    folder, said = export("-p", tmp_path / "mine.yml")
    assert cores_defined(folder) == [] and "none is tuned for cortex-a57" in said


def test_the_layout_for_pqclean_has_the_core_too(export):
    folder, _ = export("-p", "graviton3", "--layout", "pqclean")
    assert cores_defined(folder / "aarch64") == ["NEOVERSE_V1"]
    assert "tuned for the Neoverse V1" in (folder / "aarch64/Makefile").read_text()


def test_a_misspelt_board_or_one_that_cannot_run_the_code_is_refused(cli, toy_tree, tmp_path):
    outcome = cli("export", SCHEME, tmp_path / "out", "-p", "rpi44")
    assert outcome.status == 2 and "Did you mean rpi4" in outcome.stderr
    platforms = [{"architecture": "arm_8", "required_flags": ["aes"]}]
    listed = [{"name": "ref", "supported_platforms": platforms}]
    write_scheme(toy_tree, "toy", meta={"implementations": listed})
    outcome = cli("export", "toy", tmp_path / "out", "--schemes-from", toy_tree, "-p", "rpi4")
    assert outcome.status == 1 and "needs a CPU with aes" in outcome.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.system
def test_a_stack_that_is_measured_is_that_of_the_boards_code(export, toy_tree):
    in_order = '#include "pqv8_isa.h"\n#if !PQV8_IN_ORDER\n#error "generic"\n#endif\n'
    write_scheme(toy_tree, "toy", {"aarch64": {"sign.c": in_order + SMALL}})
    folder, _ = export("-p", "rpi3", "--schemes-from", toy_tree, scheme="toy")
    assert re.search("Measured in bytes.*-DPQV8_CORE_CORTEX_A53`.\n", readme_of(folder))


@pytest.mark.system
@pytest.mark.exhaustive
@pytest.mark.parametrize("tier", TIERS)
@pytest.mark.parametrize("board", ["rpi3", "rpi4", "graviton3", "apple-m1"])
def test_an_export_for_one_board_passes_its_kat_at_any_tier(export, board, tier):
    folder, _ = export("-p", board)
    done = run_kat(folder, configuration_for(tier))
    assert done.returncode == 0, done
