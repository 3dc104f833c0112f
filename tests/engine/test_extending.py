"""A kind, a connection, an architecture and a counter each join through one row of one table."""

from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from mupq import paths, store
from mupq.boards import ARCHITECTURES, Architecture
from mupq.connect import CONNECTIONS, ConnectionType
from mupq.counters import COUNTERS
from mupq.kinds import KINDS, Kind
from tests.engine import fake_connection
from tests.support import needs
from tests.support.toys import write_scheme

MAC = Kind(
    name="mac",
    directory="crypto_auth",
    meta_type="mac",
    title="MACs",
    adapter=Path(__file__).with_name("toy_mac.c"),
    operations=("authenticate", "confirm"),
    lengths=("key", "tag"),
    negative_checks=("changed-tag",),
    takes_message=True,
)
FAKE = ConnectionType("fake", fake_connection.Fake, fake_connection.OPTIONS)

MAC_API = (paths.data_root() / "scripts/sample_apis/toy_mac/api.h").read_text()
MAC_CODE = """\
#include <string.h>
#include "api.h"
#include "fips202.h"
int crypto_auth(uint8_t *tag, const uint8_t *m, size_t mlen, const uint8_t *key) {
    shake256(tag, CRYPTO_BYTES, m, mlen);
    for (int i = 0; i < CRYPTO_BYTES; i++) tag[i] ^= key[i];
    return 0;
}
int crypto_auth_verify(const uint8_t *tag, const uint8_t *m, size_t mlen, const uint8_t *key) {
    uint8_t expected[CRYPTO_BYTES];
    crypto_auth(expected, m, mlen, key);
    return memcmp(expected, tag, CRYPTO_BYTES) != 0;
}
"""


@pytest.fixture
def bench(cli, toy_tree, tmp_path, monkeypatch):
    """Runs bench, and gives what it printed and the run that it stored."""
    monkeypatch.setenv("PQV8_LOCK", str(tmp_path / "lock"))

    def run(*argv):
        runs = tmp_path / "runs"
        outcome = cli("bench", "--schemes-from", toy_tree, "--results", runs, "-i", 5, *argv)
        assert outcome.status == 0, outcome.stderr
        return outcome, store.newest(runs)

    return run


@pytest.fixture
def write_mac(toy_tree, monkeypatch):
    monkeypatch.setitem(KINDS, MAC.name, MAC)

    def write(**code):
        scheme = toy_tree / "crypto_auth/rattle"
        for name, text in code.items():
            (scheme / name).mkdir(parents=True)
            (scheme / name / "api.h").write_text(MAC_API)
            (scheme / name / "auth.c").write_text(text)
        meta = {"type": "mac", "length-key": 24, "length-tag": 12}
        (scheme / "META.yml").write_text(yaml.safe_dump(meta))

    return write


def test_a_new_kind_is_listed_and_tested(cli, toy_tree, tmp_path, write_mac):
    write_mac(ref=MAC_CODE, lax=MAC_CODE.replace("CRYPTO_BYTES) != 0", "0) != 0"))
    assert "rattle" in cli("list", "--schemes-from", toy_tree).stdout
    outcome = cli("test", "--schemes-from", toy_tree, "-p", "native")
    assert outcome.status == 1 and "passed  rattle/ref" in outcome.stdout
    assert "FAILED  rattle/lax" in outcome.stdout and "accepted a changed tag" in outcome.stdout
    argv = ("--schemes-from", toy_tree, "-p", "native", "--results", tmp_path, "--nospeed")
    outcome = cli("bench", *argv, "--nohashing")
    assert outcome.status == 1 and "rattle/lax: FAILED (check)" in outcome.stderr


def test_a_new_kinds_rows_are_in_every_report_format(cli, bench, toy_tree, tmp_path, write_mac):
    write_mac(ref=MAC_CODE, twin=MAC_CODE)
    write_scheme(toy_tree / "crypto_sign", "toy")
    printed, path = bench("-p", "native", "--counter", "clock", "--nohashing")
    [twin] = [each for each in store.load(path).results if each.label == "rattle/twin"]
    assert (twin.kind, list(twin.speed), twin.sizes["tag"]) == ("mac", list(MAC.operations), 12)

    formats = [("md",), ("csv",), *(("--format", f) for f in ("md", "csv", "latex", "html"))]
    texts = [printed.stdout, *(cli("report", *each, path).stdout for each in formats)]
    texts.append(cli("compare", "ref", "twin", "--run", path).stdout)
    for text in texts:
        assert all(part in text for part in ("rattle", "twin", *MAC.operations)), text
    for text in texts[1:-1]:
        rows = [line.replace(",", "") for line in text.splitlines() if "twin" in line]
        assert any(str(twin.stack["confirm"]) in row for row in rows), text
    assert cli("report", path, "--plots", tmp_path / "plots").status == 0
    assert any("rattle" in each.read_text() for each in (tmp_path / "plots").glob("*.svg"))


@pytest.fixture
def fake_board(tmp_path, toy_tree, monkeypatch):
    needs.linux()  # a program for another machine is linked statically
    monkeypatch.setitem(CONNECTIONS, FAKE.name, FAKE)
    write_scheme(toy_tree, "toy")
    (tmp_path / "board").mkdir()
    return tmp_path / "board"


def test_a_new_connection_gets_its_flags_and_its_name_in_the_run(cli, bench, toy_tree, fake_board):
    _, path = bench("--fake", fake_board, "--fake-slots", 2, "--nohashing")
    run = store.load(path)
    assert (run.machine.connection, run.machine.host) == ("fake", str(fake_board))
    assert len(run.results[0].speed["sign"]) == 5 and list(fake_board.glob("toy_ref-*-plain"))
    assert (fake_board / "closed").read_text() == "2"
    assert "toy" in cli("report", path).stdout

    outcome = cli("test", "--schemes-from", toy_tree, "--fake", fake_board)
    assert outcome.status == 0 and "(fake)" in outcome.stdout
    assert cli("bench", "--fake", fake_board, "--uart", "/no/port").status == 2


def test_and_its_keys_in_the_file_of_boards(cli, bench, fake_board, tmp_path):
    listing = tmp_path / "boards.yml"
    listing.write_text(f"boards:\n- {{name: lab, fake: '{fake_board}', fake-slots: 3}}\n")
    outcome, _ = bench("--boards", listing, "--nohashing")
    assert outcome.stderr.endswith("lab: done\n") and (fake_board / "closed").read_text() == "3"
    listing.write_text(f"boards:\n- {{fake: '{fake_board}', fake-slots: 5}}\n")
    assert "'fake-slots' must be from 1 to 4" in cli("bench", "--boards", listing).stderr


@pytest.mark.system
def test_a_new_architecture_is_built_for_and_emulated(bench, toy_tree, tmp_path, monkeypatch):
    """x86-64 serves, since its compiler and its QEMU are here already."""
    needs.linux()
    needs.x86_64()
    row = Architecture("x86_64", "x86_64-linux-gnu", emulator=needs.tool("qemu-x86_64"))
    monkeypatch.setitem(ARCHITECTURES, row.name, row)
    (tmp_path / "pc.yml").write_text("architecture: x86_64\ncflags: -march=x86-64\n")
    write_scheme(toy_tree, "toy")
    _, path = bench("-p", tmp_path / "pc.yml", "--counter", "clock", "--nohashing")
    run = store.load(path)
    assert (run.machine.board, run.machine.connection, run.machine.emulated) == ("pc", "qemu", True)
    assert len(run.results[0].speed["sign"]) == 5


def test_a_counters_row_must_agree_with_the_harness(cli, toy_tree, monkeypatch):
    write_scheme(toy_tree, "toy")
    chosen = ("-p", "native", "--counter", "clock", "--nohashing")
    monkeypatch.setitem(COUNTERS, "clock", replace(COUNTERS["clock"], unit="cycles"))
    outcome = cli("bench", "--schemes-from", toy_tree, *chosen)
    assert outcome.status == 1 and "counts nanoseconds with it, not cycles" in outcome.stderr

    monkeypatch.setitem(COUNTERS, "sundial", replace(COUNTERS["clock"], name="sundial"))
    outcome = cli("bench", "--schemes-from", toy_tree, "-p", "native", "--counter", "sundial")
    assert outcome.status == 1 and "there is no counter named sundial" in outcome.stderr
