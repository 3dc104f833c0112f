import os
import shutil
from unittest.mock import Mock

import pytest

from mupq import paths
from mupq.counters import COUNTERS
from mupq.doctor import State, diagnose_counters, diagnose_host
from mupq.errors import ProgramError
from mupq.run.counter_choice import Trial
from mupq.tools import install_command
from tests.support import needs
from tests.support.boards import configuration_for


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """An x86-64 machine with apt, on whose PATH are only the scripts that the test adds."""

    def add(name, script=""):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    add("apt-get")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.delenv("PQV8_QEMU", raising=False)
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    return add


def by_topic(diagnoses):
    return {diagnosis.topic: diagnosis for diagnosis in diagnoses}


@pytest.mark.system
def test_a_working_platform_is_built_run_and_counted(cli):
    target = configuration_for("armv8-a").target
    outcome = cli("doctor", "-p", "armv8-a")
    assert outcome.status == 0, outcome.stdout
    assert "-O3 -march=armv8-a\nok       Run:" in outcome.stdout
    if target.emulated:
        assert "Platform: armv8-a (emulated)" in outcome.stdout
        assert "ok       Counter qemu: it counts instructions" in outcome.stdout
        assert "lacking  Cycles" in outcome.stdout


@needs.on_linux
def test_a_bare_machine_gets_a_command_for_each_lack(cli, bare):
    outcome = cli("doctor")
    assert outcome.status == 1
    assert "BROKEN   Platform" in outcome.stdout
    fixes = [line.partition("fix: sudo apt-get install ")[2] for line in outcome.stdout.split("\n")]
    assert list(filter(None, fixes)) == [
        "build-essential",
        "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
        "clang lld",
        "qemu-user",
        "valgrind",
        "git",
        "cargo",
        "openssh-client",
    ]
    assert "fork of pyserial\n         fix: pipx install labgrid" in outcome.stdout


@needs.on_linux
def test_a_compiler_without_its_library_and_a_qemu_without_plugins(bare):
    failure = "echo 'fatal error: stdio.h: No such file' >&2; exit 1"
    bare(
        "aarch64-linux-gnu-gcc", f"case $1 in --v*|-dump*) echo aarch64-linux;; *) {failure}; esac"
    )
    bare("qemu-aarch64", "echo qemu-aarch64 version 10.0.3")
    found = by_topic(diagnose_host())
    assert "stdio.h" in found["Cross compiler"].detail
    assert "libc6-dev-arm64-cross" in found["Cross compiler"].fix
    assert found["QEMU"].state == State.LACKING
    assert "does not count with our plugin" in found["QEMU"].detail


def test_the_command_is_the_systems_own(monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Linux")
    monkeypatch.setattr(shutil, "which", lambda name: name == "pacman")
    assert install_command("openssh-client", "git") == "sudo pacman -S openssh git"
    assert install_command("git", system="Darwin") == "xcode-select --install"


def test_a_board_that_counts_only_time_is_told_how_to_count_cycles():
    trials = [
        Trial(
            COUNTERS["perf_event"], ProgramError("run: sudo sysctl kernel.perf_event_paranoid=2")
        ),
        Trial(COUNTERS["qemu"], ProgramError("the programs run on a board")),
        Trial(COUNTERS["clock"], None, "nanoseconds", 3, {"governor": "ondemand"}),
    ]
    found = by_topic(diagnose_counters(trials, emulated=False))
    assert list(found) == ["Counter perf_event", "Counter clock", "Governor"]
    assert {diagnosis.state for diagnosis in found.values()} == {State.LACKING}
    assert "perf_event_paranoid=2" in found["Counter perf_event"].detail
    assert "echo performance | sudo tee" in found["Governor"].detail


def test_worse_counters_are_not_missed_but_having_none_is():
    trap = Trial(COUNTERS["pmccntr"], ProgramError("it traps"))
    [diagnosis] = diagnose_counters(
        [Trial(COUNTERS["perf_event"], None, "cycles", 3), trap], emulated=False
    )
    assert (diagnosis.state, diagnosis.detail) == (State.OK, "it counts cycles on core 3")
    assert [each.state for each in diagnose_counters([trap], emulated=False)] == [
        State.LACKING,
        State.BROKEN,
    ]


def test_a_port_that_is_not_there_is_named(cli, tmp_path):
    outcome = cli("doctor", "--uart", tmp_path / "tty")
    assert outcome.status == 1
    assert f"BROKEN   Platform: cannot open {tmp_path}{os.sep}tty" in outcome.stdout


def test_a_misspelt_board_is_wrong_usage(cli):
    outcome = cli("doctor", "-p", "rpi44")
    assert (outcome.status, outcome.stdout) == (2, "")
    assert "Did you mean rpi4" in outcome.stderr


@needs.on_linux
def test_valgrind_for_neon_code_is_explained_and_then_tried(bare, monkeypatch):
    def diagnosis():
        return by_topic(diagnose_host())["Valgrind for NEON code"]

    directory = paths.arm64_valgrind_dir()
    assert (diagnosis().state, diagnosis().fix) == (State.LACKING, "make setup")
    assert str(directory) in diagnosis().detail
    with monkeypatch.context() as installed:
        installed.setattr("mupq.doctor.paths", Mock(wraps=paths, in_checkout=lambda: False))
        assert diagnosis().fix.endswith(f"dpkg-deb -x valgrind_*_arm64.deb {directory}")

    (directory / "valgrind").mkdir(parents=True)
    for name in ("memcheck-arm64-linux", "memcheck.h"):
        (directory / "valgrind" / name).touch()
    bare("qemu-aarch64")
    bare("env", "echo 'Exec format error' >&2; exit 1")
    assert diagnosis().state is State.LACKING and "Exec format error" in diagnosis().detail
    bare("env", "echo valgrind-3.24.0")
    assert (diagnosis().state, diagnosis().detail) == (
        State.OK,
        "valgrind-3.24.0 for arm64, under QEMU",
    )
