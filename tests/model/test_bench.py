"""`bench --counter model`, on toys whose key generation runs loops of known cost."""

import json

import pytest

from mupq import store
from mupq.boards.core_model import bundled_cores, read_core
from mupq.cli import bench as bench_command
from mupq.errors import MupqError
from tests.support import needs
from tests.support.toys import SIGN, write_scheme

pytestmark = needs.on_linux

TURNS = 1000
SPEED_ALONE = ("--nostack", "--nohashing", "--nosize")


def in_keypair(code):
    anchor = "    memcpy(pk, sk, 16);\n"
    return {"sign.c": SIGN.replace(anchor, f"{anchor}    {code}\n")}


def chain(instruction):
    """Eight of an instruction a turn, each of which waits for the one before."""
    loop = rf"mov x9, #{TURNS}\n1: .rept 8\n{instruction}\n.endr\nsubs x9, x9, #1\nb.ne 1b"
    return in_keypair(f'__asm__ volatile("{loop}" ::: "x9", "x12", "cc");')


ADDS, PRODUCTS = chain("add x12, x12, #1"), chain("mul x12, x12, x12")
CRC32 = in_keypair('__asm__ volatile(".inst 0x1acc418c" ::: "x12");')
# 256 lines, 64 KiB apart, in an order that no prefetcher follows. They contend for one set of each
# cache, and leave the others warm: signing is so short that a cold start would be a tenth of it.
MISSES = in_keypair(
    "static volatile uint8_t far[1 << 24]; static uint32_t at;"
    "for (int i = 0; i < 4000; i++) at = at * 1664525 + 1013904223 + far[at >> 24 << 16];"
)
# Half on the stack and half elsewhere, and together as large as L1.
LARGE_FRAME = in_keypair(
    "static volatile uint8_t kept[20000]; volatile uint8_t frame[12000] = {0};"
    "for (int i = 0; i < 20000; i += 7) kept[i] = frame[i * 64 % 12000];"
)


@pytest.fixture(autouse=True)
def _needs_plugins():
    needs.qemu_plugins()


@pytest.fixture
def bench(cli, toy_tree, tmp_path_factory):
    """Gives the outcome, and the path of the run."""

    def run(board, *argv, counter="model", status=0, runs=None):
        runs = runs or tmp_path_factory.mktemp("runs")
        options = ["--schemes-from", toy_tree, "-p", board, "--results", runs]
        outcome = cli("bench", *options, *(["--counter", counter] if counter else []), *argv)
        assert outcome.status == status, outcome.stderr
        return outcome, next(runs.glob("*.json"), None)

    return run


def results(path):
    return {each.implementation: each for each in store.load(path).results}


def cycles_a_product(path):
    found = results(path)
    [products], [adds] = (found[name].speed["keypair"] for name in ("products", "adds"))
    return 1 + (products - adds) / (8 * TURNS)


def test_it_tells_apart_what_instructions_do_not(bench, toy_tree):
    write_scheme(toy_tree, "toy", {"adds": ADDS, "products": PRODUCTS})
    outcome, path = bench("rpi4", "-i", 1)
    counted = results(bench("rpi4", "-i", 1, counter="qemu")[1])
    assert counted["adds"].speed == counted["products"].speed
    latency = read_core(bundled_cores()["cortex-a72"]).timing("multiply-64").latency
    assert cycles_a_product(path) == pytest.approx(latency, rel=0.01)
    for name, result in results(path).items():
        assert (result.instructions, result.stack) == (counted[name].speed, counted[name].stack)
    run = store.load(path)
    assert (run.counter.unit, run.counter.model.core) == ("modelled cycles", "cortex-a72")
    assert json.loads(path.read_text())["format_version"] == 2
    assert "modelled Cortex-A72" in outcome.stdout and "--counter model" not in outcome.stderr


def test_the_figures_do_not_depend_on_paths_or_the_environment(
    bench, toy_tree, tmp_path, monkeypatch
):
    write_scheme(toy_tree, "toy", {"ref": LARGE_FRAME})
    first = results(bench("rpi3", "-i", 3, *SPEED_ALONE)[1])["ref"]
    monkeypatch.setenv("PADDING", "x" * 1234)
    monkeypatch.setenv("PQV8_BUILD_DIR", str(tmp_path / ("b" * 77)))
    monkeypatch.setenv("QEMU_STACK_SIZE", "9004K")  # which moves all that is mapped after the stack
    assert results(bench("rpi3", "-i", 3, *SPEED_ALONE)[1])["ref"].speed == first.speed


def test_a_sample_is_the_same_however_many_are_taken(bench, toy_tree):
    write_scheme(toy_tree, "toy")
    asked = results(bench("rpi3", "-i", 8, *SPEED_ALONE)[1])["ref"].speed
    afforded = results(bench("rpi3", *SPEED_ALONE)[1])["ref"].speed
    assert {name: samples[:8] for name, samples in afforded.items()} == asked


def test_cpu_chooses_the_core_of_a_board_with_two_kinds(bench, toy_tree):
    write_scheme(toy_tree, "toy")
    for argv, core in (((), "cortex-a76"), (("--cpu", 1), "cortex-a55")):
        _, path = bench("rk3588", "-i", 1, *SPEED_ALONE, *argv)
        assert store.load(path).counter.model.core == core
    outcome, _ = bench("rk3588", "--cpu", 8, status=2)
    assert "cortex-a76: 4, 5, 6, 7" in outcome.stderr


def test_a_users_core_is_modelled_and_claims_no_error(bench, toy_tree, tmp_path):
    write_scheme(toy_tree, "toy", {"adds": ADDS, "products": PRODUCTS})
    board, core = tmp_path / "mine.yml", tmp_path / "slow.yml"
    board.write_text("cflags: -march=armv8-a\ntiming: slow.yml\n")
    text = (
        "extends: cortex-a72\ninstructions:\n  multiply-64: {latency: %d, uses: M, source: guessed}"
    )
    core.write_text(text % 11)
    outcome, path = bench(board, "-i", 1, *SPEED_ALONE)
    assert cycles_a_product(path) == pytest.approx(11, rel=0.01)
    assert "its error is unknown" in outcome.stdout

    core.write_text(text % 12)
    outcome, _ = bench(board, "-i", 1, *SPEED_ALONE, "--resume", status=1, runs=path.parent)
    assert "timing model" in outcome.stderr


@pytest.mark.parametrize(("board", "nearest"), [("apple-m3", "apple-m1"), ("armv8-a", "rpi4")])
def test_a_board_without_a_model_gets_no_table(bench, toy_tree, board, nearest):
    write_scheme(toy_tree, "toy")
    outcome, path = bench(board, status=2)
    assert (outcome.stdout, path) == ("", None)
    assert f"-p {nearest}" in outcome.stderr


def test_it_is_never_chosen_but_is_offered(bench, toy_tree):
    write_scheme(toy_tree, "toy")
    outcome, path = bench("rpi3", "-i", 1, *SPEED_ALONE, counter=None)
    if store.load(path).machine.emulated:
        assert "For modelled cycles, add --counter model." in outcome.stderr
    stored = json.loads(path.read_text())
    assert stored["format_version"] == 1 and "model" not in stored["counter"]


def test_it_takes_no_board(bench, toy_tree):
    write_scheme(toy_tree, "toy")
    assert "leave out --ssh" in bench("rpi3", "--ssh", "pi", status=2)[0].stderr


@pytest.mark.parametrize("board", ["rpi3", "rpi4"])
def test_an_operation_past_its_limits_gets_a_reason_and_no_figure(bench, cli, toy_tree, board):
    write_scheme(toy_tree, "toy", {"ref": {}, "crc": CRC32, "misses": MISSES})
    outcome, path = bench(board, "-i", 2)
    found = results(path)
    assert found["ref"].no_estimate == {}
    for name, reason in (("crc", "instruction 0x1acc418c"), ("misses", "cache stalls")):
        assert reason in found[name].no_estimate["keypair"] and reason in outcome.stdout
        assert found[name].speed.keys() == {"sign", "verify"}
        assert "keypair" in found[name].instructions and "keypair" not in found[name].hashing
        gate = cli("compare", "ref", name, "--run", path, "--fail-above", 1e6)
        assert gate.status == 1 and reason in gate.stderr


def test_the_gate_judges_two_samples_of_a_count_that_never_varies(bench, cli, toy_tree):
    write_scheme(toy_tree, "toy", {"adds": ADDS, "products": PRODUCTS})
    _, path = bench("rpi4", "-i", 2, *SPEED_ALONE)
    faster = cli("compare", "products", "adds", "--run", path, "--fail-above", 5)
    assert faster.status == 0 and "sign: so few samples may have missed" in faster.stderr
    slower = cli("compare", "adds", "products", "--run", path, "--fail-above", 5)
    assert slower.status == 1 and "keypair: B costs" in slower.stderr
    assert "modelled" in slower.stdout


def test_the_default_selection_leaves_out_slow_code_and_says_so(cli, monkeypatch):
    labels = []

    def stop(job, progress):
        labels.extend(each.label for each in job.catalog.implementations)
        raise MupqError("stopped")

    monkeypatch.setattr(bench_command, "DEFAULT_SELECTION", ("snova-r3-i-s",))
    monkeypatch.setattr("mupq.engine.bench", stop)
    assert "leaves out" in cli("bench", "-p", "rpi3", "--counter", "model").stderr
    assert labels == ["snova-r3-i-s/aarch64"]
    cli("bench", "snova-r3-i-s", "-p", "rpi3", "--counter", "model")
    assert "snova-r3-i-s/ref" in labels
