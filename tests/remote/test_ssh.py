"""The system's ssh, against a real sshd on loopback."""

import random
import re
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from mupq import store
from mupq.connect import Endpoint, rpc, ssh
from mupq.engine import benchmark
from tests.harness import faults
from tests.remote import machines
from tests.remote.console import wait_until
from tests.support import needs
from tests.support.shares import trusting_shares
from tests.support.toys import write_scheme

pytestmark = [
    pytest.mark.system,
    needs.on_linux,
]


@pytest.fixture
def server(stack, tmp_path, lock, board_tmp):
    def start(**environment):
        environment |= {"PQV8_LOCK": lock, "TMPDIR": board_tmp}
        config = stack.enter_context(machines.sshd(tmp_path / "sshd", environment))
        return "--ssh", "localhost", "--ssh-config", config

    return start


@trusting_shares
def test_a_run_is_cut_midway_and_resumed(bench, toy_tree, runs, server, board_tmp, monkeypatch):
    over_ssh = server()
    gate = toy_tree.parent / "gate"
    waits = faults.in_sign(
        f'extern int access(const char *, int), creat(const char *, unsigned); creat("in", 0600);'
        f'while (access("{gate}", 0) != 0) {{}}'
    )
    write_scheme(toy_tree, "toy", {"ref": {}, "slow": waits, "twin": {}})
    started, start, measure = [], subprocess.Popen.__init__, benchmark.measure

    def remember(process, command, *rest, **options):
        start(process, command, *rest, **options)
        started.extend([process] * (command[0] == "ssh"))

    def cut_while_it_runs(connection, built, *rest):
        if built.implementation.name == "slow" and not gate.exists():
            machines.when(lambda: list(board_tmp.glob("*/in")), started[0].kill)
        return measure(connection, built, *rest)

    monkeypatch.setattr(subprocess.Popen, "__init__", remember)
    monkeypatch.setattr(benchmark, "measure", cut_while_it_runs)
    outcome = bench(*over_ssh, "-i", 5)
    assert outcome.status == 1 and "the board was lost" in outcome.stderr, outcome.stderr
    [path] = runs.iterdir()
    cut = store.load(path)
    assert (len(cut.results), cut.failures, cut.complete) == (1, (), False)
    assert (cut.machine.connection, cut.machine.host, len(started)) == ("ssh", "localhost", 1)
    wait_until(lambda: not list(board_tmp.iterdir()))  # the board has tidied up by itself

    gate.touch()
    outcome = bench(*over_ssh, "-i", 5, "--resume")
    assert outcome.status == 0 and "Measuring 2 implementations" in outcome.stderr, outcome.stderr
    whole = store.load(path)
    assert [result.implementation for result in whole.results] == ["ref", "slow", "twin"]
    assert whole.complete and whole.results[0] == cut.results[0]
    assert all(len(result.speed["sign"]) == 5 and result.hashing for result in whole.results)


def test_check_results_come_through(cli, toy_tree, server):
    over_ssh = server()
    write_scheme(toy_tree, "toy", {"ref": {}, "crash": faults.CRASH})
    outcome = cli("test", "--schemes-from", toy_tree, *over_ssh)
    assert outcome.status == 1 and "passed  toy/ref" in outcome.stdout
    assert "FAILED  toy/crash" in outcome.stdout and "SIGSEGV" in outcome.stdout
    outcome = cli("testvectors", "snova-25-8-16-3-ssk", "--impl", "ref", *over_ssh)
    assert outcome.status == 0, outcome.stderr


THROTTLE = """
import os, socket, sys, threading, time

def pass_on(source, sink):
    while data := os.read(source, int(sys.argv[2]) // 10):
        time.sleep(0.1)
        os.write(sink, data)
    os._exit(0)

link = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
threading.Thread(target=pass_on, args=(link.fileno(), 1)).start()
pass_on(0, link.fileno())
"""


@pytest.mark.exhaustive
@pytest.mark.parametrize("bytes_per_second", [8000, 700])
def test_a_slow_link_is_waited_for(server, tmp_path, bytes_per_second):
    *_, config = server()
    (tmp_path / "throttle.py").write_text(THROTTLE)
    proxy = f"ProxyCommand {sys.executable} {tmp_path}/throttle.py %p {bytes_per_second}\n"
    config.write_text(config.read_text() + proxy)
    data = random.Random(0).randbytes(int(1.5 * rpc.TIMEOUT * bytes_per_second))
    with closing(ssh.connect(Endpoint("ssh", "localhost", {"ssh-config": config}))) as connection:
        connection.shell.upload(data, "data")
        assert connection.shell.download("data") == data


def test_ssh_s_own_complaint_is_passed_on(bench, toy_tree, server):
    *over_ssh, config = server()
    write_scheme(toy_tree, "toy")
    (config.parent / "known").write_text("")
    outcome = bench(*over_ssh, config)
    assert outcome.status == 1
    assert re.search("ssh localhost: .*Host key verification failed", outcome.stderr, re.DOTALL)


@trusting_shares
def test_a_machine_that_says_it_is_a_mac_builds_for_itself(bench, toy_tree, runs, server, tmp_path):
    """It is still Linux, with its own compiler and ELF programs."""
    tools, log = tmp_path / "bin", tmp_path / "compiled"
    tools.mkdir()
    for name, first in {
        "uname": '[ "$1" = -s ] && echo Darwin && exit',
        "cc": f'echo "$PWD" >>{log}',
    }.items():
        (tools / name).write_text(f'#!/bin/sh\n{first}\nexec {shutil.which(name)} "$@"\n')
        (tools / name).chmod(0o755)
    over_ssh = server(PATH=f"{tools}:/usr/bin:/bin")
    write_scheme(toy_tree, "toy", {"ref": {}, "typo": faults.SYNTAX_ERROR})
    choice = ("toy", "snova-25-8-16-3-ssk", "--impl", "ref,typo")
    outcome = bench(*over_ssh, *choice, "-i", 2, "-o", "debug")  # which compiles soonest
    assert outcome.status == 1 and "Building on localhost" in outcome.stderr, outcome.stderr
    [run] = map(store.load, runs.iterdir())
    assert {result.checked_by for result in run.results} == {"known answer", "round trip"}
    assert all(result.code_size.text and result.hashing for result in run.results)
    [failure] = run.failures
    assert failure.stage == "build" and "no_such_name" in failure.message
    assert run.toolchain.compiler == "cc" and "/work/" in log.read_text()


@pytest.mark.exhaustive
def test_a_board_is_sent_all_that_it_reads_and_a_resume_knows_it(
    bench, toy_tree, runs, server, tmp_path
):
    (tmp_path / "system").mkdir()
    over_ssh = (*server(C_INCLUDE_PATH=tmp_path / "system"), "--build-there", "--nohashing", "-i2")
    files = {
        "n.c": '#include "../n.h"\n#include <boards_own.h>\nvoid aes256_ctr(void) {}\n',
        "t.S": '.data\n.incbin "t.bin"\n',
    }
    toy = write_scheme(toy_tree, "toy", {"ref": files, "twin": {}})
    read = (toy / "n.h", toy / "ref/t.bin", tmp_path / "system/boards_own.h")
    for file in read:
        file.write_text("\n")
    outcome = bench(*over_ssh, "--impl", "ref")
    assert outcome.status == 0, outcome.stderr
    for file in read:
        file.write_text("\n\n")
        assert "sources of toy/ref have changed" in bench(*over_ssh, "--resume").stderr, file
        file.write_text("\n")
    assert bench(*over_ssh, "--resume", "--impl", "twin").status == 0
    [run] = map(store.load, runs.iterdir())
    assert [result.own_symmetric for result in run.results] == [("n.c",), ()]
