import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from mupq import __version__, paths
from mupq.cli import VERBS
from tests.support.toys import write_scheme


def test_the_overview_names_every_verb(cli):
    outcome = cli("--help")
    assert outcome.status == 0
    assert all(f"  {verb} " in outcome.stdout for verb in VERBS)
    assert cli().status == 2


def test_the_version_is_the_packages(cli):
    assert cli("--version").stdout == f"pqv8 {__version__}\n"


@pytest.mark.parametrize("verb", VERBS)
def test_each_help_has_an_example_that_parses(cli, monkeypatch, verb):
    example = cli(verb, "--help").stdout.partition("example:\n")[2].splitlines()[0]
    monkeypatch.setattr(f"mupq.cli.{verb}.run", lambda arguments: 42)
    assert cli(*shlex.split(example.partition(">")[0])[1:]).status == 42


@pytest.mark.parametrize("verb", VERBS)
def test_every_option_is_in_the_manual(cli, verb):
    manual = (paths.data_root() / "docs/commands.md").read_text()
    options = set(re.findall(r"--[a-z][a-z-]+[a-z]", cli(verb, "--help").stdout))
    assert {option for option in options if option not in manual} == set()


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["bnech"], "Did you mean bench?"),
        (["build", "snova-24-5-16-4-eks"], "Did you mean snova-24-5-16-4-esk"),
        (["build", "-p", "nativ"], "Did you mean native?"),
        (["build", "-o", "fast"], "invalid choice"),
        (["list", "--schemes-from", "no such place"], "no such place is not a directory"),
    ],
)
def test_wrong_usage_exits_2(cli, argv, message):
    outcome = cli(*argv)
    assert (outcome.status, outcome.stdout) == (2, "")
    assert message in outcome.stderr


def test_list_shows_sizes_and_marks_weak_sets(cli, toy_tree):
    write_scheme(toy_tree, "toy-a", {"ref": {}, "b": {}}, {"security": {"status": "ok"}})
    write_scheme(toy_tree, "toy-b", meta={"security": {"status": "broken"}})
    write_scheme(toy_tree, "toy-c", meta={"type": "hash"})
    outcome = cli("list", "toy-*", "--schemes-from", toy_tree)
    assert outcome.status == 1
    assert "toy-c/META.yml:2" in outcome.stderr
    squeezed = re.sub(" +", " ", outcome.stdout)
    assert "| toy-a | ref, b | 1 | 16 | 16 | 32 | ok |" in squeezed
    assert "| toy-b (!) | ref |" in squeezed
    names = cli("list", "toy-*", "--names", "--schemes-from", toy_tree, "--exclude", "toy-c")
    assert (names.status, names.stdout) == (0, "toy-a\ntoy-b\n")
    assert "armv8-a+crypto" in cli("list", "--platforms").stdout


def test_list_loads_no_slow_library():
    code = "import sys, mupq.cli; mupq.cli.main(['list']); sys.exit('rich' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=paths.data_root(), capture_output=True)
    assert done.returncode == 0, done.stderr


def test_accents_survive_an_ascii_locale(toy_tree):
    write_scheme(toy_tree, "toy", meta={"groups": ["Zoë"]})
    command = [sys.executable, "-m", "mupq", "list", "toy", "--schemes-from", toy_tree]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, cwd=paths.data_root(), env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert rb"Zo\xeb" in done.stdout


def test_build_prints_the_programs_and_goes_on_after_an_error(cli, toy_tree):
    elsewhere = {"name": "other", "supported_platforms": [{"architecture": "sparc"}]}
    impls = {"ref": {}, "bad": {"x.c": "#error on purpose\n"}, "other": {}}
    write_scheme(toy_tree, "toy", impls, {"implementations": [elsewhere]})
    command = ("build", "-p", "native", "toy", "--no-aio", "--schemes-from", toy_tree)
    outcome = cli(*command)
    assert outcome.status == 1
    [program] = outcome.stdout.splitlines()
    assert os.access(program, os.X_OK)
    assert "toy/bad does not build" in outcome.stderr and "on purpose" in outcome.stderr
    assert "Not applicable: toy/other" in outcome.stderr
    assert "\x1b" not in outcome.stderr
    again = cli(*command, "--impl", "ref")
    assert (again.status, again.stdout, again.stderr) == (0, f"{program}\n", "")
    assert cli(*command, "--impl", "other").status == 1


def test_cflags_may_start_with_a_dash(cli):
    outcome = cli("build", "-p", "native", "--cflags", "-fno-such-flag")
    assert outcome.status == 1
    assert "-fno-such-flag" in outcome.stderr


def test_a_build_directory_that_cannot_be_made_gets_a_plain_message(cli, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PQV8_BUILD_DIR", str(tmp_path / "file"))
    outcome = cli("build", "-p", "native", "--impl", "ref")
    assert outcome.status == 1
    assert outcome.stderr.endswith("Not a directory\n")


def test_an_installed_package_writes_nothing_into_itself(tmp_path, monkeypatch):
    (tmp_path / "mupq/_data").mkdir(parents=True)
    monkeypatch.setattr(paths, "_PACKAGE", tmp_path / "mupq")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("PQV8_BUILD_DIR")
    assert paths.common_dir() == tmp_path / "mupq/_data/common"
    assert paths.build_root() == tmp_path / "cache/pqv8/build"
    assert paths.runs_dir() == Path.cwd() / "results/runs"


def test_the_project_and_its_citation_give_the_packages_version():
    root = paths.data_root()
    assert f'\nversion = "{__version__}"\n' in (root / "pyproject.toml").read_text()
    assert f"\nversion: {__version__}\n" in (root / "CITATION.cff").read_text()
