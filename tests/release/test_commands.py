"""The commands that the release showed work. Those that a page still shows are run from there."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from mupq import paths, store
from tests.docs.desk import case_of, follow, furnish, is_remote
from tests.docs.pages import PAGES, SCRIPTS, Command, commands_of
from tests.release.frozen import EXAMPLES, FIXTURES, rows_of
from tests.support.boards import configuration_for, output_of, run_program
from tests.variants.test_compatibility import FIXTURES as VARIANTS
from tests.variants.test_compatibility import SNOVA


def cases():
    shown = {each.words for page in PAGES for each in commands_of(page)}
    for line in (FIXTURES / "commands.txt").read_text().splitlines():
        page, _, words = line.partition(": ")
        if (command := Command(page, tuple(shlex.split(words)))).words not in shown:
            yield case_of(command)


def benched(words, stdout):
    results = store.load(store.newest(Path("results/runs"))).results
    assert results and all(each.speed and each.implementation in stdout for each in results)


def built(words, stdout):
    """The page put the whole output after qemu-aarch64."""
    assert stdout and all(Path(line).is_file() for line in stdout.splitlines())


def completed(words, stdout):
    assert "pqv8" in stdout and "_ARGCOMPLETE" in stdout


def exported(words, stdout):
    assert {"api.h", "LICENSE"} <= {file.name for file in Path(words[2]).rglob("*")}


def listed(words, stdout):
    assert {"native", "snova-24-5-16-4-esk (!)"} & {row[0] for row in rows_of(stdout)}


def started(words, stdout):
    assert "extends:" in Path("variants", *words[1:3], "IMPL.yml").read_text()


def profiled(words, stdout):
    assert {"Scalar (instructions)", "Vector (instructions)"} <= set(rows_of(stdout)[0])
    assert "--mca" not in words or words[words.index("--mca") + 1] in stdout


RESULTS = {
    "bench": benched,
    "build": built,
    "completion": completed,
    "export": exported,
    "list": listed,
    "new": started,
    "profile": profiled,
}


@pytest.mark.parametrize("command", list(cases()))
def test_a_command_that_is_no_longer_shown_works(cli, command, tmp_path, monkeypatch):
    furnish(tmp_path, monkeypatch)
    if command.words[0] == "bench":
        shutil.rmtree("results/runs")
    if command.page == "variants.md" and command.words[0] != "new":
        for name in ("mine", "neon"):  # as that page left them
            shutil.copytree(VARIANTS / "crypto_sign" / SNOVA / name, Path("variants", SNOVA, name))
    outcome = follow(cli, command, tmp_path, monkeypatch)
    if command.words[0] in RESULTS and not is_remote(command) and outcome.status == 0:
        RESULTS[command.words[0]](command.words, outcome.stdout)


def test_the_make_targets_and_pqm4s_scripts_are_there():
    root = paths.data_root()
    targets = set(re.findall(r"^([\w-]+):", (root / "Makefile").read_text(), re.MULTILINE))
    assert {"setup", "bench", "test", "test-system", "test-all", "results"} <= targets
    assert [name for name in SCRIPTS if not (root / name).is_file()] == []


@pytest.mark.system
@pytest.mark.exhaustive
def test_an_export_compiles_as_the_manual_said_and_serves_its_example(cli, tmp_path):
    configuration, folder = configuration_for("armv8-a+crypto"), tmp_path / "vendor/snova"
    assert cli("export", "snova-24-5-16-4-esk", folder, "--impl", "aarch64").status == 0
    names = {file.name for file in folder.iterdir()}
    assert {"api.h", "randombytes.c", "LICENSE", "README.md"} <= names
    cc, sources = configuration.toolchain.cc, [*folder.glob("*.c"), *folder.glob("*.S")]
    output_of([*cc, "-O3", "-march=armv8-a+crypto", "-c", *sources], cwd=folder)
    objects, program = list(folder.glob("*.o")), tmp_path / "example"
    static = ["-static"] if configuration.target.emulated else []
    example = shutil.copy(EXAMPLES / "export_example.inc", tmp_path / "example.c")
    output_of([*cc, *static, f"-I{folder}", example, *objects, "-o", program])
    run_program(configuration, program)
    assert b"pqv8_snova_24_5_16_4_esk_aarch64_crypto_sign_keypair" in program.read_bytes()


def test_an_export_for_pqclean_has_its_files_where_they_were(cli, tmp_path):
    folder = tmp_path / "crypto_sign/snova-24-5-16-4-esk"
    assert cli("export", folder.name, folder, "--impl", "ref", "--layout", "pqclean").status == 0
    assert "name: ref" in (folder / "META.yml").read_text()
    assert "libsnova-24-5-16-4-esk_ref.a" in (folder / "ref/Makefile").read_text()
    api = (folder / "ref/api.h").read_text()
    assert "PQCLEAN_SNOVA245164ESK_REF_crypto_sign_keypair" in api
