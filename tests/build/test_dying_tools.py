"""A tool that dies of a signal, or without a word, is reported with its cause."""

import subprocess
import sys

import pytest

from mupq import paths, tools
from mupq.build import executor
from mupq.errors import MupqError
from tests.support import needs
from tests.support.toys import write_scheme

ENDS = {
    "kill -KILL $$": "sh was ended by SIGKILL (out of memory?)",
    "echo half a word >&2; kill -TERM $$": "sh was ended by SIGTERM",
    "exit 3": "sh ended with status 3 and no message",
    "printf 'no such name' >&2; exit 1": "no such name",
}


@pytest.mark.parametrize(("script", "cause"), ENDS.items())
def test_a_tool_that_is_asked(script, cause):
    with pytest.raises(MupqError) as failure:
        tools.run(["sh", "-c", script])
    assert str(failure.value).splitlines()[-1] == cause


def test_a_step_of_the_build(tmp_path):
    steps = [executor.Step(f"out{i}", ("sh", "-c", script)) for i, script in enumerate(ENDS)]
    errors = executor.LOCAL.run(tmp_path, steps)
    assert [errors[step.output].splitlines()[-1] for step in steps] == list(ENDS.values())
    assert errors["out1"].startswith("half a word")


def build_under(limit, tree):
    write_scheme(tree, "toy")
    argv = [sys.executable, "-m", "mupq", "build", "-p", "native", "--schemes-from", tree]
    command = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *argv]
    return subprocess.run(command, cwd=paths.data_root(), capture_output=True, text=True)


@pytest.mark.system
def test_a_small_soft_limit_on_the_stack_is_raised(toy_tree):
    done = build_under("-S -s 512", toy_tree)
    assert done.returncode == 0, done.stderr


def test_a_small_hard_limit_does_no_harm_or_is_named(toy_tree):
    done = build_under("-s 512", toy_tree)
    assert done.returncode == 0 or "The stack is limited to 512 KiB" in done.stderr, done.stderr


@pytest.mark.parametrize("status", [2, 130])
def test_an_interrupted_ninja_is_not_started_again(tmp_path, monkeypatch, status):
    """Even though a step has failed, which otherwise has the rest of the build confirmed."""
    started = []

    def interrupted(directory, steps, on_step):
        started.append(directory)
        (directory / "bad.error").write_text("[status 1]")
        return status, ""

    monkeypatch.setattr(executor, "_run_ninja", interrupted)
    with pytest.raises(MupqError, match="stopped"):
        executor.LOCAL.run(tmp_path, [executor.Step(name, ("true",)) for name in ("bad", "slow")])
    assert started == [tmp_path]


def test_a_build_needs_no_working_emulator(cli, toy_tree, monkeypatch):
    needs.qemu()
    monkeypatch.setenv("PQV8_QEMU", "false")
    write_scheme(toy_tree, "toy")
    assert cli("build", "-p", "rpi3", "--schemes-from", toy_tree).status == 0


def test_an_output_that_ninja_removes_as_it_stops_is_made_again(tmp_path, monkeypatch):
    """It does so at Ctrl-C and on a full disk, even if the step has just succeeded."""
    steps, run_ninja = [executor.Step("out", ("touch", executor.draft("out")))], executor._run_ninja

    def stopped(*arguments):
        run_ninja(*arguments)
        (tmp_path / "out").unlink()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(executor, "_run_ninja", stopped)
        executor.LOCAL.run(tmp_path, steps)
    assert executor.LOCAL.run(tmp_path, steps) == {} and (tmp_path / "out").exists()
