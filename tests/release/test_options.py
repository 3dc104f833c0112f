"""Every flag and choice of the release is taken, and bench stores what they ask for."""

import importlib
import json

import pytest

from mupq import store
from mupq.cli.lists import Several
from tests.release.frozen import FIXTURES, RUNS
from tests.support.boards import emulated_configuration
from tests.support.toys import write_scheme

OPTIONS = json.loads((FIXTURES / "options.json").read_text())
VERBS = sorted({verb for option in OPTIONS for verb in option["verbs"]})
REQUIRED = {"compare": ("a", "b"), "new": ("scheme", "mine"), "export": ("scheme", "folder")}


@pytest.mark.parametrize("verb", VERBS)
def test_every_flag_and_value_reaches_the_verb(cli, tmp_path, monkeypatch, verb):
    """A flag's spellings must agree, its values must differ, and none may pass for a list."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my,board.yml").touch()
    taken = []
    module = importlib.import_module(f"mupq.cli.{verb}")
    monkeypatch.setattr(module, "run", lambda arguments: taken.append(arguments) or 0)

    def parsed(*words):
        outcome = cli(verb, *REQUIRED.get(verb, ()), *words)
        assert outcome.status == 0, outcome.stderr
        arguments = taken.pop()
        assert not any(isinstance(each, Several) for each in vars(arguments).values()), words
        return repr(arguments)

    plain = parsed()
    for option in (each for each in OPTIONS if verb in each["verbs"]):
        flags, meanings = option["flags"], []
        for value in option["values"] or [None]:
            spellings = [[flag] if value is None else [flag, value] for flag in flags]
            spellings += [[f"{flags[-1]}={value}"]] if value else []
            [meaning] = {parsed(*words) for words in spellings}
            meanings.append(meaning)
        assert len(set(meanings)) == len(meanings) and set(meanings) != {plain}, flags


@pytest.fixture
def bench(cli, toy_tree, tmp_path):
    """Measure a toy, and give the run as a user's script reads it."""
    emulated_configuration("armv8-a+crypto")
    write_scheme(toy_tree, "toy", {"ref": {}, "other": {}})

    def run(*words):
        where = ("--schemes-from", toy_tree, "--results", tmp_path / "runs")
        outcome = cli("bench", *where, "--impl", "ref", *words)
        assert outcome.status == 0, outcome.stderr
        return json.loads(store.newest(tmp_path / "runs").read_text())

    return run


def shape_of(value, place=""):
    """Every key's place with the type of its value. Lists are taken by their first entry."""
    if isinstance(value, dict):
        return {pair for key in value for pair in shape_of(value[key], f"{place}/{key}")}
    inner = shape_of(value[0], f"{place}/0") if isinstance(value, list) and value else ()
    return {(place, type(value)), *inner}


def test_bench_stores_the_keys_and_the_defaults_of_the_release(bench):
    now, then = bench("-i", 5), json.loads((RUNS / "qemu.json").read_text())
    then["results"][0]["groups"] = []  # a toy has none
    conditions = then.pop("conditions")
    assert shape_of(then) <= shape_of(now)
    for key in ("format", "format_version", "seed", "message_bytes", "complete"):
        assert now[key] == then[key]
    for key in ("board", "samples", "symmetric code"):
        assert now["conditions"][key] == conditions[key]
    assert (now["counter"]["name"], now["counter"]["unit"]) == ("qemu", "instructions")
    assert now["toolchain"]["flags"] == then["toolchain"]["flags"]


def test_bench_obeys_the_flags_of_the_release(bench):
    words = "-i 2 --seed 7 --mlen 32 --counter qemu --nostack --nohashing --nosize --no-aio"
    run = bench(*words.split())
    assert (run["seed"], run["message_bytes"], run["counter"]["forced"]) == (7, 32, True)
    [result] = run["results"]
    assert [len(result["speed"][name]) for name in ("keypair", "sign", "verify")] == [2, 2, 2]
    assert (result["stack"], result["hashing"], result["code_size"]) == ({}, {}, None)
