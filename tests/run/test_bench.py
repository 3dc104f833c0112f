import os
import shutil
import signal
import subprocess
import sys

import pytest

from mupq import paths, store
from tests.harness import faults
from tests.support.boards import emulated_configuration
from tests.support.shares import trusting_shares
from tests.support.toys import write_scheme


@pytest.fixture
def runs(tmp_path):
    return tmp_path / "runs"


@pytest.fixture
def bench(cli, toy_tree, runs):
    return lambda *argv: cli("bench", "toy*", "--schemes-from", toy_tree, "--results", runs, *argv)


def stored(runs):
    [path] = runs.iterdir()
    return store.load(path)


@pytest.mark.parametrize("platform", [(), ("-p", "native")])
@trusting_shares
def test_a_run_is_printed_and_stored(bench, toy_tree, runs, platform):
    write_scheme(toy_tree, "toy", {"ref": {}, "twin": {}})
    outcome = bench("-i", 7, "--seed", 5, "--mlen", 300, *platform)
    assert outcome.status == 0, outcome.stderr
    run = stored(runs)
    assert (run.seed, run.message_bytes, run.complete) == (5, 300, True)
    assert [result.implementation for result in run.results] == ["ref", "twin"]
    for result in run.results:
        assert {name: len(each) for name, each in result.speed.items()} == dict.fromkeys(
            ("keypair", "sign", "verify"), 7
        )
        assert result.checked_by == "round trip"
        assert result.stack["sign"] > 200 and result.code_size.text > 0
        assert result.hashing["sign"].symmetric > 0
    assert run.counter.unit in outcome.stdout
    assert f"Counter: {run.counter.name}" in outcome.stderr
    assert all(each.reason in outcome.stderr for each in run.counter.rejected)
    assert "[2/2]" in outcome.stderr and "[2/2]" not in outcome.stdout


def test_a_slow_scheme_gets_fewer_samples_unless_they_are_asked_for(bench, toy_tree, runs):
    write_scheme(toy_tree, "toy")
    emulated_configuration(None)  # only an exact count gives up the fewest samples
    assert "in instructions" in bench("--budget", 1e-7).stderr
    [result] = stored(runs).results
    assert len(result.speed["sign"]) == 1 and result.stack and result.hashing
    shutil.rmtree(runs)
    bench("--budget", 1e-7, "-i", 6)
    [warmed_up] = stored(runs).results
    assert warmed_up.speed["sign"][:1] == result.speed["sign"] and warmed_up.stack == result.stack
    assert len(warmed_up.speed["sign"]) == 6


@trusting_shares
def test_code_that_bypasses_the_harness_is_marked(bench, toy_tree, runs):
    own = faults.changed("if (randombytes(sk, 16) != 0) return -1;", "memset(sk, rand(), 16);")
    bundled = {"fips202x2.c": "int unused_permutation(void) { return 0; }\n"}
    write_scheme(toy_tree, "toy", {"ref": {}, "generator": own, "hash": bundled})
    outcome = bench("-i", 1, "--full")
    results = {result.implementation: result for result in stored(runs).results}
    assert [name for name, result in results.items() if not result.hashing] == ["hash"]
    assert "do not follow from the seed (toy/generator)" in outcome.stdout
    assert "no share is measured: fips202x2.c (hash)" in outcome.stdout


def test_measurements_can_be_left_out(bench, toy_tree, runs):
    write_scheme(toy_tree, "toy")
    assert bench("--nospeed", "--nohashing", "--nosize").status == 0
    [result] = stored(runs).results
    assert result.stack and not (result.speed or result.hashing or result.code_size)


def test_each_failure_costs_one_row(bench, toy_tree, runs):
    planted = {
        "crash": (faults.CRASH, "check", "SIGSEGV"),
        "hang": (faults.HANG, "check", "no answer"),
        "lenient": (faults.ACCEPTS_ALL, "check", "accepted"),
        "late": (faults.in_sign("if (mlen == 60) sm[*smlen] ^= 1;"), "speed", "wrote past"),
        "overrun": (faults.in_sign("sm[*smlen] ^= 1;"), "check", "wrote past"),
        "empty": (faults.in_sign("if (mlen == 0) return 7;"), "check", "returned 7"),
        "any-key": (
            faults.changed("memcpy(input, key, 16);", "memset(input, 0, 16);"),
            "check",
            "another key",
        ),
        "typo": (faults.SYNTAX_ERROR, "build", "no_such_name"),
    }
    write_scheme(toy_tree, "toy", {"valid": {}} | {name: p[0] for name, p in planted.items()})
    write_scheme(toy_tree, "toy-wrong", {"answer": {}}, {"nistkat-sha256": "a" * 64})
    write_scheme(toy_tree, "toy-sized", {"size": {}}, {"length-signature": 33})
    expected = {name: p[1:] for name, p in planted.items()}
    expected |= {"answer": ("check", "wrong answer"), "size": ("check", "api.h says 32")}

    outcome = bench("--timeout", 4, "--nostack", "--mlen", 60)
    run = stored(runs)
    assert outcome.status == 1
    assert [result.implementation for result in run.results] == ["valid"]
    assert {each.implementation for each in run.failures} == set(expected)
    for failure in run.failures:
        stage, message = expected[failure.implementation]
        assert failure.stage == stage and message in failure.message
    assert "1 measured, 10 FAILED" in outcome.stderr


@pytest.mark.parametrize("send", [os.killpg, os.kill], ids=["terminal", "parent-only"])
def test_ctrl_c_keeps_what_was_measured(toy_tree, runs, send):
    write_scheme(toy_tree, "toy", {"ref": {}, "stuck": faults.HANG})
    argv = ["bench", "toy", "--schemes-from", toy_tree, "--results", runs]
    with subprocess.Popen(
        [sys.executable, "-m", "mupq", *argv],
        cwd=paths.data_root(),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell's background job inherits SIGINT as ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any(line.startswith("[1/2] toy/ref") for line in process.stderr)
        send(process.pid, signal.SIGINT)
        stdout, stderr = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "ref" in stdout and "Traceback" not in stderr
    run = stored(runs)
    assert (len(run.results), run.failures, run.complete) == (1, (), False)
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)  # no program was left behind


def test_an_unusable_results_directory_shows_before_the_work(bench, toy_tree, runs):
    write_scheme(toy_tree, "toy")
    runs.write_text("a file")
    outcome = bench()
    assert outcome.status == 1
    assert "cannot store the run" in outcome.stderr and "Measuring" not in outcome.stderr


@pytest.mark.parametrize(
    "argv",
    [
        ("-i", "0"),
        ("-i", "many"),
        ("--mlen", "-1"),
        ("--budget", "nan"),
        ("--timeout", "0"),
        ("--nospeed", "--nostack", "--nohashing", "--nosize"),
    ],
)
def test_senseless_options_are_wrong_usage(bench, toy_tree, runs, argv):
    write_scheme(toy_tree, "toy")
    assert bench(*argv).status == 2
    assert not runs.exists()
