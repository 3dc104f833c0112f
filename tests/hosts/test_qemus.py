"""Every kind of QEMU gives the same exact counts."""

import platform
import sys

import pytest

from mupq import store
from mupq.run.emulator import PLUGIN_REMEDY, Emulator, find_emulator
from tests.hosts import tools
from tests.support.boards import configuration_for
from tests.support.toys import SIGN, write_scheme

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="QEMU's user mode needs Linux")

TURNS = 5000
# Two instructions a turn, and a straight run longer than one of QEMU's blocks and than a page.
DETOUR = f"""\
    __asm__ volatile("mov x9, #{TURNS}\\n1: subs x9, x9, #1\\nb.ne 1b\\n"
                     ".rept 2000\\nnop\\n.endr" ::: "x9", "cc");
"""
DETOUR_LENGTH = 1 + 2 * TURNS + 2000
SNOVA = ("snova-25-8-16-3-esk", "--impl", "aarch64", "--nohashing")


def qemu_10():
    if platform.machine() != "x86_64":
        pytest.skip("conda-forge builds qemu-execve-aarch64 for x86-64")
    return tools.from_conda_forge("qemu-execve-aarch64", "10.2.2")


def debian_13():
    return tools.from_debian("trixie", "qemu-user", "usr/bin/qemu-aarch64")


@pytest.fixture
def toys(toy_tree):
    anchor = "    memcpy(pk, sk, 16);\n"
    bodies = {"ref": '    __asm__ volatile("" ::: "x9", "cc");\n', "longer": DETOUR}
    impls = {name: {"sign.c": SIGN.replace(anchor, anchor + body)} for name, body in bodies.items()}
    write_scheme(toy_tree, "toy", impls)
    return ("--schemes-from", toy_tree)


@pytest.fixture
def bench(cli, tmp_path_factory):
    """The figures by implementation, and what was said on stderr."""

    def run(board, *words):
        if configuration_for(board).target.connection != "qemu":
            pytest.skip(f"this machine runs {board} natively")
        runs = tmp_path_factory.mktemp("runs")
        outcome = cli("bench", *words, "-p", board, "-i", 1, "--nosize", "--results", runs)
        assert outcome.status == 0, outcome.stderr
        [record] = map(store.load, runs.glob("*.json"))
        assert (record.counter.unit, record.machine.emulated) == ("instructions", True)
        figures = {each.implementation: (each.speed, each.hashing) for each in record.results}
        return figures, outcome.stderr

    return run


@pytest.mark.system
@pytest.mark.parametrize(("install", "has_plugins"), [(qemu_10, True), (debian_13, False)])
def test_another_qemu_counts_as_the_installed_one(bench, toys, monkeypatch, install, has_plugins):
    cases = [("rpi3", *toys), ("apple-m1", *SNOVA)]
    expected = [bench(*case)[0] for case in cases]
    monkeypatch.setenv("PQV8_QEMU", str(install()))
    emulator = find_emulator()
    assert (emulator.version.partition(".")[0], emulator.has_plugins) == ("10", has_plugins)

    figures, said = zip(*(bench(*case) for case in cases), strict=True)
    assert list(figures) == expected
    [short], [long] = (figures[0][name][0]["keypair"] for name in ("ref", "longer"))
    assert long - short == DETOUR_LENGTH
    assert (PLUGIN_REMEDY in said[0]) == (not has_plugins)


def test_the_log_of_the_installed_qemu_gives_its_plugins_counts(bench, toys, monkeypatch):
    expected, _ = bench("rpi3", *toys)
    monkeypatch.setattr(
        "mupq.run.emulator.Emulator", lambda program, version, _: Emulator(program, version, False)
    )
    figures, said = bench("rpi3", *toys)
    assert figures == expected
    assert "has no plugins" in said


def test_a_wrong_choice_of_qemu_is_named(cli, toys, monkeypatch):
    monkeypatch.setenv("PQV8_QEMU", "/no/such/qemu")
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    outcome = cli("bench", *toys)
    assert outcome.status == 1
    assert "PQV8_QEMU names /no/such/qemu" in outcome.stderr
