"""Every kind of QEMU gives the same exact counts."""

import shutil
import subprocess
from pathlib import Path

import pytest

from mupq import paths, store
from mupq.connect import known_length
from mupq.connect.qemu import PLUGIN_REMEDY, TESTED_QEMU, find_emulator
from mupq.doctor import diagnose_host
from tests.hosts import tools
from tests.support import needs
from tests.support.boards import emulated_configuration
from tests.support.cores import AES
from tests.support.needs import qemu_program
from tests.support.toys import SIGN, write_scheme

pytestmark = [pytest.mark.system, needs.on_linux]

ITERATIONS = 5000
# Two instructions a turn, and a straight run longer than one of QEMU's blocks and than a page.
DETOUR = f"""\
    __asm__ volatile("mov x9, #{ITERATIONS}\\n1: subs x9, x9, #1\\nb.ne 1b\\n"
                     ".rept 2000\\nnop\\n.endr" ::: "x9", "cc");
"""
DETOUR_LENGTH = 1 + 2 * ITERATIONS + 2000
TUNED = ("--impl", "aarch64", "--nohashing")
REFUSAL = "plugin requires API version 2, but this QEMU supports only a minimum version of 99"
# Each is the part of a wrapper that runs before the installed QEMU.
REFUSES = f'case "$*" in *-plugin*) echo "{REFUSAL}" >&2; exit 1; esac\n'
HIDES_ITS_LOG = '[ -z "$QEMU_LOG" ] || { echo "no such log item" >&2; exit 1; }\n'
# Loads $MOCK in place of the plugin, whose path becomes $plugin.
SWAPS = """\
for word; do
    shift
    case $word in file=*) plugin=${word%%.so*}.so; word=file=$MOCK${word#"$plugin"}; esac
    set -- "$@" "$word"
done
plugin=${plugin#file=}
"""


def qemu_10():
    needs.x86_64()
    return tools.from_conda_forge("qemu-execve-aarch64", TESTED_QEMU)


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

    def run(board, *argv):
        emulated_configuration(board)
        runs = tmp_path_factory.mktemp("runs")
        outcome = cli("bench", *argv, "-p", board, "-i", 1, "--nosize", "--results", runs)
        assert outcome.status == 0, outcome.stderr
        [record] = map(store.load, runs.glob("*.json"))
        assert (record.counter.unit, record.machine.emulated) == ("instructions", True)
        figures = {each.implementation: (each.speed, each.hashing) for each in record.results}
        return figures, outcome.stderr

    return run


@pytest.fixture
def wrap(tmp_path, monkeypatch):
    """Puts a script before the installed QEMU, and a plugin from a C file where it says $MOCK."""
    needs.qemu_plugins()
    real = shutil.which(qemu_program())

    def install(script, source=None):
        wrapper, mock = tmp_path / "qemu", tmp_path / "mock.so"
        if source:
            include = f"-I{paths.harness_dir() / 'qemu'}"
            subprocess.run(["cc", "-shared", "-fPIC", include, source, "-o", mock], check=True)
        wrapper.write_text(f'#!/bin/sh\nMOCK={mock}\n{script}exec {real} "$@"\n')
        wrapper.chmod(0o755)
        monkeypatch.setenv("PQV8_QEMU", str(wrapper))

    return install


@pytest.mark.parametrize(("install", "has_plugins"), [(qemu_10, True), (debian_13, False)])
def test_another_qemu_counts_as_the_installed_one(bench, toys, monkeypatch, install, has_plugins):
    cases = [("rpi3", *toys), ("armv8.2-a+sha3", "snova-25-8-16-3-esk", *TUNED)]
    expected = [bench(*case)[0] for case in cases]
    monkeypatch.setenv("PQV8_QEMU", str(install()))
    emulator = find_emulator()
    assert (emulator.version.partition(".")[0], emulator.has_plugins) == ("10", has_plugins)

    figures, said = zip(*(bench(*case) for case in cases), strict=True)
    assert list(figures) == expected
    [short], [long] = (figures[0][name][0]["keypair"] for name in ("ref", "longer"))
    assert long - short == DETOUR_LENGTH
    assert (PLUGIN_REMEDY in said[0]) == (not has_plugins)


def test_qemu_10_models_as_the_installed_one(cli, monkeypatch, tmp_path):
    def modelled(board, runs):
        argv = (AES, *TUNED, "-p", board, "--counter", "model", "-i", 2, "--nostack", "--nosize")
        outcome = cli("bench", *argv, "--results", runs)
        assert outcome.status == 0, outcome.stderr
        [record] = map(store.load, runs.glob("*.json"))
        return record.results[0].speed, record.results[0].instructions

    needs.qemu_plugins()
    boards = ("rpi3", "rpi5")  # whose builds tests/model/test_baseline.py has too
    expected = [modelled(board, tmp_path / board) for board in boards]
    monkeypatch.setenv("PQV8_QEMU", str(qemu_10()))
    assert [modelled(board, tmp_path / f"{board}-10") for board in boards] == expected


def test_a_refused_plugin_leads_to_the_log_and_the_same_counts(bench, toys, wrap):
    expected, _ = bench("rpi3", *toys)
    wrap(REFUSES)
    figures, said = bench("rpi3", *toys)
    assert figures == expected
    assert REFUSAL in said
    assert PLUGIN_REMEDY in said


def test_a_plugin_that_counts_wrongly_is_not_used(bench, toys, wrap, tmp_path):
    expected, _ = bench("rpi3", *toys)
    source = (paths.harness_dir() / "qemu" / "count.c").read_text()
    (tmp_path / "wrong.c").write_text(source.replace("length = ", "length = 1 + "))
    wrap(SWAPS, tmp_path / "wrong.c")
    figures, said = bench("rpi3", *toys)
    assert figures == expected
    assert f" for {known_length.LENGTH})" in said


def test_the_interface_of_qemu_11_1_counts_profiles_and_traces(bench, cli, toys, wrap):
    def outputs():
        profile = cli("profile", *toys, "-p", "rpi3", "--counter", "model")
        traced = cli("test", "--ct", "--method", "trace", "--secrets", 4, *toys, "-p", "rpi3")
        assert (profile.status, traced.status) == (0, 0), (profile, traced)
        return bench("rpi3", *toys)[0], profile.stdout, traced.stdout

    expected = outputs()
    rename = r"s/\(vcpu_tb_trans_c\|vcpu_syscall_c\)b/\17/g"
    script = f"""{SWAPS}export API_7_PLUGIN=$MOCK.$$
[ -z "$plugin" ] || LC_ALL=C sed '{rename}' "$plugin" > "$API_7_PLUGIN"
"""
    wrap(script, Path(__file__).with_name("api_7.c"))
    assert find_emulator().plugin("count").name == "count-7.so"
    assert outputs() == expected


def test_bench_stops_where_nothing_counts(cli, toys, wrap, tmp_path):
    emulated_configuration("rpi3")
    wrap(REFUSES + HIDES_ITS_LOG)
    argv = ("bench", *toys, "-p", "rpi3", "-i", 1, "--nosize", "--results", tmp_path / "runs")
    outcome = cli(*argv)
    assert (outcome.status, outcome.stdout) == (1, "")
    for part in (REFUSAL, "no such log item", PLUGIN_REMEDY, "--counter clock"):
        assert part in outcome.stderr
    assert not (tmp_path / "runs").exists()

    outcome = cli(*argv, "--counter", "clock")
    assert outcome.status == 0
    assert "nanoseconds" in outcome.stdout


def test_what_needs_plugins_names_the_cause_and_the_remedy(cli, toys, wrap):
    wrap(REFUSES)
    profile, traced = cli("profile", *toys), cli("test", "--ct", "--method", "trace", *toys)
    model = cli("bench", *toys, "-p", "rpi3", "--counter", "model")
    assert (profile.status, traced.status, model.status) == (1, 1, 1)
    [diagnosis] = (each for each in diagnose_host() if each.topic == "QEMU")
    for said in (
        profile.stderr,
        traced.stdout,
        model.stderr,
        f"{diagnosis.detail} {diagnosis.fix}",
    ):
        assert REFUSAL in said
        assert PLUGIN_REMEDY in said
    assert TESTED_QEMU in PLUGIN_REMEDY


@pytest.mark.parametrize(
    ("script", "cause"),
    [("exit 0", "no count"), ("exit 3", "status 3"), ("exec sleep 9", "no answer")],
)
def test_a_trial_without_a_count_fails(tmp_path, monkeypatch, script, cause):
    if cause == "no answer":
        monkeypatch.setattr(known_length, "TIMEOUT_SECONDS", 0.01)
    assert cause in known_length.problem(["sh", "-c", script], tmp_path)


def test_no_other_qemu_is_advised_for_a_missing_compiler(wrap, tmp_path, monkeypatch):
    wrap("")
    monkeypatch.setenv("PATH", str(tmp_path))
    reason = str(find_emulator().plugin_error())
    assert "the compiler gcc was not found" in reason
    assert PLUGIN_REMEDY not in reason


def test_a_wrong_choice_of_qemu_is_named(cli, toys, monkeypatch):
    monkeypatch.setenv("PQV8_QEMU", "/no/such/qemu")
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    outcome = cli("bench", *toys)
    assert outcome.status == 1
    assert "PQV8_QEMU names /no/such/qemu" in outcome.stderr
