"""`bench` and `profile` with prepared keys: what is measured, and what stays as it was."""

import json
import re
from dataclasses import replace

import pytest

from mupq import store
from tests.support import needs, prepared_toy
from tests.support.prepared_toy import toy, write_variant

OPERATIONS = ["prepare-sk", "sign-prepared", "prepare-pk", "verify-prepared"]
# Signing takes as many rounds as the salt and the key say.
VARYING = "for (volatile int i = 0; i < (sig[24] ^ expanded[0]); i++) {}"


@pytest.fixture
def bench(cli, toy_tree, tmp_path):
    def run(*options):
        runs = tmp_path / f"runs{len(list(tmp_path.glob('runs*')))}"
        argv = ("--schemes-from", toy_tree, "--results", runs, "--nohashing", *options)
        outcome = cli("bench", "toy", *argv)
        return outcome, store.newest(runs)

    return run


def results(path):
    return {each.implementation: each for each in store.load(path).results}


def test_the_four_are_measured_apart_and_on_the_same_inputs(bench, cli, toy_tree):
    needs.qemu_plugins()
    files = toy(signing=VARYING, prepared_pk="volatile uint8_t big[5000]; big[0] = 1;")
    files["prepared.c"] += "const uint8_t table[3000] = {1};"
    plain = {name: text for name, text in files.items() if name != "prepared.c"}
    prepared_toy.write(toy_tree, {"ref": files, "plain": plain | {"IMPL.yml": "claims: no-heap"}})
    write_variant(toy_tree, "silent", "", {})
    choice = ("-p", "armv8-a+crypto", "--counter", "qemu")
    outcome, path = bench(*choice, "-i", 6)
    found = results(path)
    ref, own = found["ref"], found["ref"].prepared
    assert own.sizes == prepared_toy.KEY_BYTES
    assert list(own.speed) == list(own.stack) == list(own.heap) == OPERATIONS
    assert own.stack["prepare-pk"] > 5000 > own.stack["prepare-sk"]
    saved = {a - b for a, b in zip(ref.speed["sign"], own.speed["sign-prepared"], strict=True)}
    assert len(set(ref.speed["sign"])) > 3 and len(saved) == 1
    assert 3000 < own.code_size.text < 4000
    for other in (found["plain"], found["silent"]):
        assert other.prepared is None
        assert (other.speed, other.stack, other.code_size) == (ref.speed, ref.stack, ref.code_size)
    assert "Prepared keys in instructions - emulated" in outcome.stdout

    document = json.loads(path.read_text())
    assert document["format_version"] == 1
    assert list(document["results"][0]["speed"]) == ["keypair", "sign", "verify"]
    assert "no_estimate" not in document["results"][0]["prepared"]

    _, without = bench(*choice, "-i", 6, "--impl", "ref", "--noprepared")
    assert results(without) == {"ref": replace(ref, prepared=None)}

    profile = cli("profile", "toy/ref", "--schemes-from", toy_tree, *choice).stdout
    totals = re.findall(r"## toy/ref: (\S+)\n.*?\| Total[^\n]* ([\d,]+) \| +100.0", profile, re.S)
    first = {name: f"{each[0]:,}" for name, each in ref.with_prepared().speed.items()}
    assert totals == list(first.items())


def test_a_wrong_answer_voids_every_figure_and_hidden_work_is_flagged(bench, toy_tree):
    work = "for (volatile int i = 0; i < 20000000; i++) {}"
    impls = {
        "accepts-all": toy(verify="return 0;"),
        "other-bytes": toy(sign="mlen--;"),
        "late": toy(verify="if (mlen == 59) return -1;"),
        "set-up": toy(sign=f"static int done; if (!done++) {work}"),
    }
    prepared_toy.write(toy_tree, impls)
    outcome, path = bench("-p", "native", "--counter", "clock", "-i", 5, "--nostack")
    run = store.load(path)
    stages = {each.implementation: each.stage for each in run.failures}
    assert stages == {"accepts-all": "check", "other-bytes": "check", "late": "prepared"}
    [result] = run.results
    assert ("sign-prepared", "set-up") in [(f.operation, f.cause) for f in result.prepared.flags]
    assert result.flags == ()
    assert "sign-prepared has set-up" in outcome.stdout and outcome.status == 1


def test_a_resumed_run_keeps_them(bench, cli, toy_tree):
    prepared_toy.write(toy_tree, {"ref": toy(), "twin": toy()})
    quick = ("-p", "native", "--counter", "clock", "-i", 2, "--nostack", "--nosize")
    _, path = bench(*quick, "--impl", "ref")
    before = results(path)["ref"]
    again = ("bench", "toy", "--schemes-from", toy_tree, "--results", path.parent, "--resume")
    refused = cli(*again, *quick, "--nohashing", "--noprepared")
    assert refused.status == 1 and "speed, prepared then, speed now" in refused.stderr
    assert cli(*again, *quick, "--nohashing").status == 0
    after = results(path)
    assert after["ref"] == before and list(after["twin"].prepared.speed) == OPERATIONS


@pytest.mark.system
def test_the_model_gives_the_share_of_cache_stalls_where_it_withholds(bench, toy_tree):
    needs.qemu_plugins()
    misses = "for (int i = 0; i < 4096; i++) mlen += far[i * 4160];"
    prepared_toy.write(toy_tree, {"ref": toy("static volatile char far[1 << 25];", verify=misses)})
    outcome, path = bench("-p", "rpi4", "--counter", "model", "-i", 2, "--nostack")
    [result] = store.load(path).results
    own = result.prepared
    assert list(own.no_estimate) == ["verify-prepared"] and result.no_estimate == {}
    assert list(own.speed) == OPERATIONS[:3] and list(own.instructions) == OPERATIONS
    assert re.search(r"cache stalls make up \d+\.\d% .*toy/ref verify-prepared", outcome.stdout)
