"""pqv8 rerun: what it names, what needs consent, and what it takes for a match."""

import io
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from mupq import paths, rerun, revision, store
from mupq.cli import main
from mupq.connect import ssh
from mupq.errors import ignore
from tests.support import needs, toys

HEAP = toys.SIGN.replace("memcpy(pk, sk, 16);", "memcpy(pk, sk, 16); free(block = malloc(99));")
HEAP = HEAP.replace(
    '#include "api.h"', '#include <stdlib.h>\n#include "api.h"\nvoid *volatile block;'
)
STORED = sorted(
    (*paths.data_root().glob("results/*.json"), *paths.data_root().glob("tests/store/*.json"))
)


@pytest.fixture(scope="module")
def author(tmp_path_factory):
    """A directory with two toys, and a run of them in instructions."""
    needs.qemu_plugins()
    home = tmp_path_factory.mktemp("author")
    files = {"ref": {"notes.h": ""}, "heap": {"sign.c": HEAP}}
    toys.write_scheme(home / "toys", "toy", files)
    argv = (
        f"bench -p armv8-a+crypto --counter qemu -i 3 --results {home} --schemes-from {home}/toys"
    )
    assert main(argv.split()) == 0
    return home


@pytest.fixture
def stored(author):
    return store.load(store.newest(author))


@pytest.fixture
def repeat(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(stored, *argv):
        store.save(stored, tmp_path / "given.json")
        return cli("rerun", "given.json", "--results", "new", *argv)

    return run


@pytest.fixture
def canary(tmp_path):
    """A compiler that leaves a file behind when it is started."""
    script = tmp_path / "canary"
    script.write_text(f'#!/bin/sh\ntouch "{script}.ran"\nexit 1\n')
    script.chmod(0o755)
    return script


def with_compiler(run, **fields):
    return replace(run, toolchain=replace(run.toolchain, **fields))


def with_row(run, **fields):
    return replace(run, results=(replace(run.results[0], **fields),))


def verdicts(outcome):
    return dict(re.findall(r"^\| toy +\| (\w+) .*\| ([\w ]+?) +\|$", outcome.stdout, re.MULTILINE))


def test_rows_match_elsewhere_each_with_its_samples(repeat, stored, author, tmp_path, monkeypatch):
    shutil.copytree(author / "toys", tmp_path / "a much longer name for it")
    monkeypatch.setenv("MALLOC_PERTURB_", "5")
    first, second = stored.results
    fewer = replace(first, speed={name: each[:2] for name, each in first.speed.items()})
    stored = replace(stored, results=(fewer, second))

    outcome = repeat(stored, "--schemes-from", "a much longer name for it")
    assert (outcome.status, verdicts(outcome)) == (0, {"ref": "match", "heap": "match"})
    [new] = map(store.load, tmp_path.glob("new/*.json"))
    assert [each.speed for each in new.results] == [fewer.speed, second.speed]
    assert new.complete and new.sources == stored.sources
    assert str(author) not in json.dumps(stored.sources)


def test_each_changed_file_is_named_before_consent(repeat, stored, author, tmp_path):
    toy = shutil.copytree(author / "toys/toy", tmp_path / "toy")
    trees = {key: json.dumps([str(toy)]) for key in stored.conditions if key.startswith("trees")}
    stored = replace(stored, conditions=stored.conditions | trees)
    (toy / "ref/sign.c").write_text(HEAP)
    (toy / "ref/notes.h").unlink()
    (toy / "ref/more.h").touch()

    def named(outcome):
        return re.findall(r"^- (changed|new file|missing file): (\S+)", outcome.stdout, re.M)

    edits = [("changed", "toy/ref/sign.c"), ("missing file", "toy/ref/notes.h")]
    refused = repeat(stored)
    assert (refused.status, named(refused)) == (2, edits)
    outcome = repeat(stored, "toy/ref", "--yes")
    assert named(outcome) == [*edits, ("new file", "toy/ref/more.h")]
    assert (outcome.status, verdicts(outcome)) == (1, {"ref": "DIFFERS"})
    assert "instructions, keypair: 3 of 3 samples differ" in outcome.stdout
    assert named(repeat(stored, "--impl", "heap", "--dry-run", "--yes")) == []


def test_other_conditions_are_named(repeat, stored):
    old = {folder: dict.fromkeys(files, "0") for folder, files in stored.sources.items()}
    kept = {folder: old[folder] for folder in ("pqv8/platforms", "--cc")}
    stored = replace(
        with_compiler(stored, version="gcc 1.0"),
        revision="0.0.1+abc",
        machine=replace(stored.machine, cpu="QEMU 1.2.3, cortex-a72"),
        sources=stored.sources | kept,
    )
    outcome = repeat(stored, "--dry-run", "--yes")
    for line in ("revision: 0.0.1+abc", "QEMU: 1.2.3", "compiler version: gcc 1.0"):
        assert f"{line} then" in outcome.stdout
    assert "changed: pqv8/platforms/armv8-a+crypto.yml" in outcome.stdout
    assert "changed: --cc/libc.a" in outcome.stdout


@pytest.mark.parametrize(
    "change",
    [
        {"stack": {"sign": 1}},
        {"sizes": {"signature": 1}},
        {"first_answer": "00"},
        {"code_size": store.CodeSize(1, 0, 0)},
        {"speed": {"sign": (1, 2, 3)}},
        {"speed": {"another": (1, 2, 3)}},
        {"no_estimate": {"sign": "why"}, "speed": {}},
        {"implementation": "absent"},
    ],
)
def test_no_other_figure_passes_for_a_match(stored, author, change):
    choices = rerun.Choices(trees=[author / "toys"])
    plan = rerun.Plan(stored, stored.results, choices.job, (), {}, (), {}, {}, (), ())
    assert rerun.judged(plan, stored).passed
    other = with_row(stored, **change)
    assert not rerun.judged(replace(plan, stored=other, rows=other.results), stored).passed


def test_time_gets_a_ratio_and_no_match(cli, repeat, author, tmp_path):
    argv = ("toy/ref", "-p", "native", "--counter", "clock", "-i", 2, "--nohashing")
    assert cli("bench", *argv, "--schemes-from", author / "toys", "--results", "old").status == 0
    outcome = repeat(store.load(store.newest(tmp_path / "old")), "--yes")
    assert (outcome.status, verdicts(outcome)) == (0, {"ref": "exact figures match"})
    assert re.search(r"sign \d+\.\d\dx", outcome.stdout)
    assert "cannot match exactly" in outcome.stdout


def test_the_files_host_is_never_reached(repeat, stored, monkeypatch):
    monkeypatch.setattr(ssh, "SshTransport", lambda *_: pytest.fail("it connected"))
    needs.x86_64()
    machine = replace(stored.machine, connection="ssh", host="board.invalid", emulated=False)
    on_a_board = replace(stored, machine=machine, counter=store.Counter("perf_event", "cycles"))
    outcome = repeat(on_a_board, "--impl", "ref", "--yes")
    assert (outcome.status, verdicts(outcome)) == (1, {"ref": "NOT REPEATED"})
    assert "its speed is not repeated" in outcome.stdout and "| match " in outcome.stdout


@pytest.mark.parametrize(("answer", "is_run"), [(None, False), ("\n", False), ("y\n", True)])
def test_the_files_compiler_waits_for_consent(repeat, stored, canary, monkeypatch, answer, is_run):
    if answer:
        monkeypatch.setattr(sys, "stdin", io.StringIO(answer))
        monkeypatch.setattr("mupq.cli.rerun._is_a_terminal", lambda: True)
    outcome = repeat(with_compiler(stored, compiler=f"{canary} \x1b[2K"))
    assert outcome.status == (1 if answer else 2)
    assert f"--cc {canary} \\x1b[2K" in outcome.stderr
    assert canary.with_suffix(".ran").exists() == is_run


def test_flags_and_files_need_consent_unless_the_reviewer_gives_them(repeat, stored, author):
    board = shutil.copy(paths.platforms_dir() / "armv8-a+crypto.yml", author / "toys/mine.yml")
    flags = (*stored.toolchain.flags, "-fplugin=theirs.so")
    stored = replace(with_compiler(stored, flags=flags), board_file=str(board))
    asked = repeat(stored).stderr.partition("The run file chooses")[2]
    assert re.findall(r"^  (\S+)", asked, re.M) == ["-p", "--cflags", "--schemes-from"]
    own = ("-p", board, "--cflags", "", "--schemes-from", author / "toys")
    outcome = repeat(stored, *own, "--dry-run")
    assert outcome.status == 0 and "The run file chooses" not in outcome.stderr
    assert "flags: -O3 -march=armv8-a+crypto -fplugin=theirs.so then" in outcome.stdout


def test_no_further_run_passes_for_repeated(cli, stored, tmp_path):
    files = [tmp_path / "a.json", tmp_path / "b.json"]
    for file in files:
        store.save(stored, file)
    assert "and not the 1 older run there" in cli("rerun", tmp_path, "--dry-run").stderr
    outcome = cli("rerun", *files)
    assert outcome.status == 2 and "takes one run" in outcome.stderr


def test_a_name_is_never_taken_for_a_path(repeat, stored, author):
    outcome = repeat(with_row(stored, scheme=str(author / "toys/toy"), origin=""))
    assert outcome.status == 1 and "not the name of a scheme" in outcome.stdout


def test_a_file_of_kernels_is_recorded_and_may_move(cli, repeat, author, tmp_path):
    file = tmp_path / "mine.c"
    file.write_text(
        '#include "pqv8_probe.h"\n'
        "static void idle(void) { volatile int x = 0; PQV8_PROBE_TIME(NULL, x++); }\n"
        "PQV8_PROBES(PQV8_PROBE(idle));\n"
    )
    argv = ("toy/ref", "-p", "armv8-a+crypto", "--counter", "qemu", "-i", 2, "--kernels", file)
    assert cli("bench", *argv, "--schemes-from", author / "toys", "--results", "old").status == 0
    stored = store.load(store.newest(tmp_path / "old"))
    assert f"--kernels {file}" in repeat(stored).stderr
    moved = file.rename(tmp_path / "moved.c")
    assert "Give --kernels" in repeat(stored, "--yes").stdout
    moved.write_text(f"{moved.read_text()}// edited\n")
    outcome = repeat(stored, "--yes", "--kernels", moved)
    assert (outcome.status, verdicts(outcome)) == (0, {"ref": "match"})
    assert "changed: --kernels/FILE.c" in outcome.stdout


@pytest.mark.parametrize("file", STORED, ids=lambda file: file.name)
def test_a_stored_runs_flags_are_all_pqv8s_own(file):
    run = with_row(store.load(file), origin="/no/such/place")
    plan = rerun.plan(replace(run, conditions={}), rerun.Choices(), ignore)
    assert (plan.foreign, plan.obstacles) == ({}, ())
    assert (plan.job.platform, plan.job.lto) == (run.machine.board, run.toolchain.lto)


def test_an_earlier_release_says_what_it_does_not_record(cli, author, tmp_path):
    file = paths.data_root() / "tests/store/version-1.json"
    outcome = cli("rerun", file, "--schemes-from", author / "toys", "--dry-run")
    assert outcome.status == 1
    assert "does not record each source file" in outcome.stdout
    assert "toy/mine: its code was not found" in outcome.stdout
    assert "rows:        toy/ref\n" in outcome.stderr


def test_the_commit_is_that_of_pqv8s_own_sources(tmp_path):
    git = ["git", "-C", tmp_path, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-q", "--no-gpg-sign", "--allow-empty", "-m", "a"], check=True)
    commit = revision.commit_of(tmp_path)
    assert re.fullmatch("[0-9a-f]{12}", commit)
    (tmp_path / "installed").mkdir()
    assert revision.commit_of(tmp_path / "installed") == ""
    (tmp_path / "installed/COMMIT").write_text("abc\n")
    assert revision.commit_of(tmp_path / "installed") == "abc"
    assert revision.commit_of(tmp_path) == f"{commit}.dirty"


def test_simulated_cycles_are_repeated_exactly(repeat):
    needs.avr()
    run = store.load(paths.data_root() / "results/atmega128-8.json")
    [row] = (each for each in run.results if each.label == "tinyjambu-128/avr")
    speed = row.speed | {"decrypt": tuple(each + 1 for each in row.speed["decrypt"])}
    outcome = repeat(replace(run, results=(replace(row, speed=speed),)))
    assert outcome.status == 1 and "under simavr" in outcome.stderr
    differing = re.findall(r"^- tinyjambu-128/avr: (.*?):", outcome.stdout, re.MULTILINE)
    assert differing == ["simulated cycles, decrypt"]
