"""Lists for -p, --cc, -o, --mlen and --lto: how they are read, and what bench makes of them."""

import argparse
import os
import shlex
import signal
from dataclasses import replace

import pytest

from mupq import discover, engine, store
from mupq.cli import bench, lists, options
from mupq.kinds import KINDS
from mupq.run import Settings
from tests.support import toys

QUICK = ("-p", "native", "-i", "2", "--nostack", "--nohashing", "--nosize")


def parsed(*argv):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    bench.add_arguments(parser)
    return options.parse_with_lto(parser, list(map(str, argv)))


@pytest.fixture
def sweep(cli, toy_tree, tmp_path):
    toys.write_scheme(toy_tree, "toy")

    def run(*argv, quick=QUICK):
        outcome = cli("bench", "--schemes-from", toy_tree, "--results", tmp_path, *quick, *argv)
        return outcome, {file: store.load(file) for file in tmp_path.glob("*.json")}

    return run


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("gcc,clang", ["gcc", "clang"]),
        ("gcc-12, clang-14,", ["gcc-12", "clang-14"]),
        ("gcc,gcc", ["gcc"]),
        ("ccache gcc,ccache clang", ["ccache gcc", "ccache clang"]),
        ("gcc -fno-ipa-ra,/usr/bin/clang", ["gcc -fno-ipa-ra", "/usr/bin/clang"]),
        ("gcc -Wl,-z,now,clang", ["gcc -Wl,-z,now", "clang"]),
        *(
            (one, [one])
            for one in (
                "gcc -Wl,-z,now",
                "gcc -fsanitize=address,undefined",
                "gcc -DWHICH=gcc,clang",
                "gcc -Xlinker a,b",
                "env A=b,c gcc",
                "'my,gcc' -O2",
                "/on/the,board/gcc",
            )
        ),
    ],
)
def test_compilers_are_split_only_between_commands(text, commands):
    assert list(lists.each(parsed("--cc", text).cc)) == commands


def test_a_file_keeps_the_comma_in_its_name(tmp_path):
    file = tmp_path / "a,b"
    file.touch()
    assert (parsed("-p", file).platform, parsed("--cc", file).cc) == (str(file), str(file))
    assert parsed("-p", f"RPi4,{file},rpi4").platform == ("rpi4", str(file))
    assert parsed("--cc", f"{file},clang").cc == (str(file), "clang")


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        ("1_024", 1024),
        (" +059", 59),
        ("64,128,256", (64, 128, 256)),
        ("8, 192", (8, 192)),
        ("0,128", (0, 128)),
        ("32,100", (32, 100)),
        ("100,200", (100, 200)),
        ("1,10,100", (1, 10, 100)),
    ],
)
def test_lengths_are_read(text, lengths):
    assert parsed("--mlen", text).mlen == lengths


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("1,024", 1024),
        ("59,1,000", 1000),
        ("16,384", 16384),
        ("1,048,576", 1 << 20),
        ("1,500", 1500),
        ("65,535", 65535),
        ("32,1,500", 1500),
    ],
)
def test_a_length_with_its_thousands_set_off_is_no_list(cli, text, meant):
    outcome = cli("bench", "--mlen", text)
    assert outcome.status == 2
    assert f"Write {meant} for one" in outcome.stderr


@pytest.mark.parametrize(
    ("argv", "lto", "schemes"),
    [
        ("-l toy", True, ["toy"]),
        ("-lo size toy", True, ["toy"]),
        ("--lto both toy", (False, True), ["toy"]),
        ("toy --lto=both", (False, True), ["toy"]),
        ("-l on,off", (True, False), []),
        ("--lto both -l", True, []),
        ("toy", False, ["toy"]),
    ],
)
def test_lto_may_have_a_value(argv, lto, schemes):
    arguments = parsed(*argv.split())
    assert (arguments.lto, arguments.schemes) == (lto, schemes)


def test_a_scheme_named_both_stays_a_scheme(toy_tree):
    toys.write_scheme(toy_tree, "both")
    arguments = parsed("--schemes-from", toy_tree, "-l", "both")
    assert (arguments.lto, arguments.schemes) == (True, ["both"])


def test_the_last_of_a_repeated_flag_counts():
    assert parsed("-o", "speed", "-o", "size").opt == "size"


@pytest.mark.parametrize(
    "argv",
    ["test --cc gcc,clang", "build -o speed,size", "profile toy --mlen 1,2", "doctor -l both"],
)
def test_other_commands_say_that_they_take_one(cli, argv):
    outcome = cli(*argv.replace("toy", "snova-r3-i-s/ref").split())
    assert outcome.status == 2
    assert "takes one value" in outcome.stderr


def test_each_combination_is_a_run_that_resume_finds_again(sweep, cli, monkeypatch):
    printed = []
    monkeypatch.setattr(bench, "print_tables", lambda *runs, full: printed.append((runs, full)))
    outcome, runs = sweep("-o", "speed,size", "--mlen", "32,100", "--full")
    assert outcome.status == 0
    [(shown, full)] = printed
    wanted = [("-O3", 32), ("-O3", 100), ("-Os", 32), ("-Os", 100)]
    assert full and [(run.toolchain.flags[0], run.message_bytes) for run in shown] == wanted
    assert all(f"{r.toolchain.flags[0]}-{r.message_bytes}-bytes" in f.name for f, r in runs.items())
    report = shlex.split(outcome.stderr.rpartition("again: pqv8 ")[2].splitlines()[0])
    assert len(report) == 5 and cli(*report).status == 0

    lost = next(file for file, run in runs.items() if run.combination == "-O3, 100 bytes")
    lost.unlink()
    outcome, after = sweep("-o", "speed,size", "--mlen", "32,100", "--resume")
    assert outcome.status == 0 and len(after) == 4
    assert all(after[file].results == run.results for file, run in runs.items() if file != lost)


@pytest.mark.parametrize("argv", [("--cc", "cc,no-such-cc"), ("-p", "native,no-such-board")])
def test_a_bad_value_shows_before_anything_is_measured(sweep, argv):
    outcome, runs = sweep(*argv)
    assert (outcome.status, runs) == (2, {})
    assert "no-such" in outcome.stderr


def test_one_failure_loses_no_other_combination(sweep, toy_tree):
    source = f"#ifndef __OPTIMIZE_SIZE__\n#error only small\n#endif\n{toys.SIGN}"
    toys.write_scheme(toy_tree, "toy", {"ref": {"sign.c": source}})
    outcome, runs = sweep("-o", "speed,size")
    assert outcome.status == 1 and "-O3: FAILED; -Os: done" in outcome.stderr
    assert [run.combination for run in runs.values()] == ["-Os"]
    assert "toy" in outcome.stdout


def test_ctrl_c_still_gives_the_table_of_what_was_measured(sweep, monkeypatch, request):
    measure = engine.bench
    # A shell's background job inherits SIGINT as ignored.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))

    def interrupted_at_the_second(job, progress):
        if job.settings.message_bytes == 1:
            return measure(job, progress)
        os.kill(os.getpid(), signal.SIGINT)
        assert progress.cancelled.wait(60)
        raise KeyboardInterrupt

    monkeypatch.setattr(engine, "bench", interrupted_at_the_second)
    outcome, runs = sweep("--mlen", "1,2,3")
    assert (outcome.status, len(runs)) == (130, 1)
    assert "| toy " in outcome.stdout


def test_a_build_is_measured_once_and_keeps_its_boards_name(sweep, tmp_path):
    boards = tmp_path / "boards.yml"
    boards.write_text("boards:\n  - {name: desk, platform: native, cflags: -O3}\n")
    outcome, runs = sweep("--boards", boards, "-o", "speed,size", quick=QUICK[2:])
    assert [run.name for run in runs.values()] == ["desk"]
    assert "'desk, -Os' is the same build as 'desk, -O3'" in outcome.stderr


def test_a_kem_is_measured_at_one_length():
    [signer] = discover.find([], ["snova-r3-i-s/ref"]).implementations
    kem = replace(signer, scheme=replace(signer.scheme, name="kem", kind=KINDS["kem"]))

    def swept(*chosen):
        catalog, notes = discover.Catalog(chosen), []
        jobs = [engine.Job(catalog, settings=Settings(message_bytes=n)) for n in (1, 2)]
        jobs = engine.sweep.prepared(jobs, notes.append)
        assert "does not apply to kem" in notes[0]
        return [(job.combination, len(job.catalog.implementations)) for job in jobs]

    assert swept(kem) == [("", 1)]
    assert swept(signer, kem) == [("1 byte", 2), ("2 bytes", 1)]
