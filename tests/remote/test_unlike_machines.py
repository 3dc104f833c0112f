"""A host and a board that differ from this machine. The board is a shell on a pseudo-terminal."""

import os
import shutil
from dataclasses import replace

import pytest

from mupq import store
from mupq.boards import find_board, host_identity, parse_identity
from mupq.build import Toolchain
from mupq.connect import shell
from mupq.discover import find
from mupq.doctor import State, diagnose_host
from mupq.engine import Job, open_session, session
from mupq.errors import MupqError
from tests.boards.test_identity import PI4
from tests.report.runs import REAL
from tests.support import needs
from tests.support.toys import write_scheme

pytestmark = [pytest.mark.system, needs.on_linux]


@pytest.fixture
def tools(tmp_path):
    """Writes a script into a directory of its own, and gives a PATH that starts there."""

    def add(name, script):
        (tmp_path / "bin").mkdir(exist_ok=True)
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)
        return f"{tmp_path / 'bin'}:{os.environ['PATH']}"

    return add


@pytest.fixture
def pi(monkeypatch):
    """Every board says that it is a Raspberry Pi 4."""
    monkeypatch.setattr(shell, "parse_identity", lambda _: parse_identity(PI4))


@pytest.fixture
def board_for(toy_tree, runs):
    """The board that bench would build for."""
    write_scheme(toy_tree, "toy")

    def board(**fields):
        with open_session(Job(find([toy_tree], ["toy"]), results=runs, **fields)) as opened:
            return opened.configuration.board

    return board


def store_run(runs, board, key, started):
    machine = replace(REAL.machine, board=board)
    run = replace(REAL, machine=machine, started=started, conditions={"board": key})
    store.save(run, store.new_path(runs, run))


@pytest.mark.usefixtures("pi")
@pytest.mark.parametrize("is_remote", [True, False])
def test_a_recognised_board_has_its_name_unless_a_native_run_is_resumed(
    board_for, console, runs, monkeypatch, is_remote
):
    needs.qemu()  # for its compiler
    port = console().port if is_remote else ""
    way = (
        {"link": {"uart": port}}
        if is_remote
        else {"cc": needs.tool("aarch64-linux-gnu-gcc", "gcc")}
    )
    if not is_remote:
        monkeypatch.setattr("platform.machine", lambda: "aarch64")
        monkeypatch.setattr("mupq.boards.identity._answer", lambda: PI4)
    assert board_for(**way, resume=True) == find_board("rpi4")
    assert board_for(**way, platform="native").name == "native"

    store_run(runs, "native", port or "native", "2030-01-01T00:00:00Z")
    assert (board_for(**way, resume=True).name, board_for(**way).name) == ("native", "rpi4")
    store_run(runs, "rpi4", port or "rpi4", "2030-01-02T00:00:00Z")
    assert board_for(**way, resume=True).name == "rpi4"


@pytest.mark.usefixtures("pi")
def test_a_boards_32_bit_compiler_is_refused(cli, console, tools):
    port = console(path=tools("cc", "echo arm-linux-gnueabihf")).port
    outcome = cli("doctor", "-p", "rpi4", "--uart", port, "--build-there")
    assert outcome.status == 1 and "install a 64-bit system" in outcome.stdout
    assert "BROKEN   Platform: the board's cc compiles for arm-linux-gnueabihf" in outcome.stdout


def test_a_mac_lets_a_linux_board_build_and_size_its_programs(
    bench, toy_tree, runs, console, monkeypatch
):
    mac, which = replace(host_identity(), operating_system="Darwin"), shutil.which
    monkeypatch.setattr(session, "host_identity", lambda: mac)
    lacking = ("-gnu-", "size")  # a Mac has no tool for ELF
    monkeypatch.setattr(
        "shutil.which", lambda n: None if any(x in n for x in lacking) else which(n)
    )
    write_scheme(toy_tree, "toy", {"ref": {"data.c": "char data[200] = {1};\n"}})
    outcome = bench("--uart", console().port, "-i", 1, "--nohashing", "-o", "debug")
    assert outcome.status == 0 and "Building on /dev/" in outcome.stderr, outcome.stderr
    [result] = store.load(store.newest(runs)).results
    assert result.speed and result.code_size.text > 0 and result.code_size.data == 200


def test_apples_size_is_not_given_elf(monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    monkeypatch.setattr("shutil.which", lambda name: name if name == "size" else None)
    with pytest.raises(MupqError, match="llvm-size was not found"):
        Toolchain(("cc",), "clang", "", "aarch64-unknown-linux-gnu").binutil("size")


@pytest.fixture
def no_static_library(tools, monkeypatch):
    refuse = 'case " $* " in *" -static "*) echo "ld: cannot find -lc" >&2; exit 1 ;; esac'
    real = needs.tool("aarch64-linux-gnu-gcc", "gcc")
    tools("dnf", "")
    which = shutil.which
    monkeypatch.setattr("shutil.which", lambda name: None if name == "apt-get" else which(name))
    for name in ("gcc", "aarch64-linux-gnu-gcc"):
        path = tools(name, f'{refuse}\nexec {real} "$@"')
    monkeypatch.setenv("PATH", path)


@pytest.mark.usefixtures("pi", "no_static_library")
def test_a_missing_static_library_is_named_before_the_build(bench, toy_tree, console):
    needs.qemu()  # for its compiler
    write_scheme(toy_tree, "toy")
    outcome = bench("--uart", console().port)
    assert outcome.status == 1
    assert "glibc-static" in outcome.stderr and "--build-there" in outcome.stderr


@pytest.mark.usefixtures("no_static_library")
def test_the_doctor_tries_it_on_an_arm_host(monkeypatch):
    needs.qemu()  # for its compiler
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    found = next(each for each in diagnose_host() if each.topic == "Static C library")
    assert (found.state, found.fix) == (State.LACKING, "sudo dnf install glibc-static")


@pytest.mark.parametrize(
    "lto", [(), pytest.param(("-l",), marks=pytest.mark.exhaustive)], ids=["plain", "lto"]
)
def test_a_board_builds_a_variant_as_this_machine_does(bench, toy_tree, runs, console, lto):
    base = {
        "spare.c": "int spare(volatile int *x) { return x[0] * x[1] + x[2] / x[3]; }\n",
        "caller.c": "int spare(volatile int *);\nint call(int *x) { return spare(x); }\n",
    }
    toy = write_scheme(toy_tree, "toy", {"ref": base})
    for name, function in (("mine", "spare"), ("misspelt", "spear")):
        (toy / name).mkdir()
        (toy / name / "IMPL.yml").write_text("extends: ref\n")
        (toy / name / "new.c").write_text(f"int {function}(volatile int *x) {{ return *x; }}\n")

    def code_sizes(*argv):
        quick = ("-i", 1, "--nohashing", "--nostack", "-o", "debug")
        outcome = bench("-p", "native", "--cc", "gcc", *quick, *lto, *argv)
        assert outcome.status == 1 and "toy/mine replaces spare" in outcome.stderr, outcome.stderr
        run = store.load(store.newest(runs))
        [failure] = run.failures
        assert failure.label == "toy/misspelt" and "spear replaces no function" in failure.message
        return {each.implementation: each.code_size.text for each in run.results}

    here = code_sizes()
    assert here["mine"] < here["ref"]
    assert code_sizes("--uart", console().port, "--build-there") == here
