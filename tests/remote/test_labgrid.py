"""--labgrid, against a real coordinator and exporter in front of sshd and the virtual board."""

import fcntl
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from mupq import paths, store
from mupq.connect import Endpoint, labgrid, rpc, shell
from mupq.engine import spreading
from mupq.errors import BoardLostError
from tests.harness import faults
from tests.kernels.test_timing import FILES, OWN, PROBES
from tests.remote import labs, machines
from tests.remote.console import wait_until
from tests.support import needs
from tests.support.toys import write_scheme

pytestmark = [pytest.mark.system, needs.on_linux]

QUICK = ("-i", 2, "--nohashing", "--nostack", "--counter", "clock")


@pytest.fixture(scope="module")
def whole_lab(tmp_path_factory):
    """Two equal places, `pi-1` and `pi-2`, with an sshd each. A program sees which in $PLACE."""
    needs.linux()
    directory = tmp_path_factory.mktemp("lab")
    with ExitStack() as stack:
        lab, places = stack.enter_context(labs.lab(directory)), {}
        for name in ("pi-1", "pi-2"):
            home = directory / f"{name}-home"
            home.mkdir()
            environment = {"PLACE": name, "PQV8_LOCK": home / "lock", "TMPDIR": home}
            config = stack.enter_context(machines.sshd(directory / name, environment))
            places[name] = (f"board=pi own={name}", labs.ssh_service(config))
        lab.export(places)
        lab.ask("-p", "pi-1", "add-alias", "desk")
        yield lab


@pytest.fixture
def lab(whole_lab, tmp_path, monkeypatch):
    """The user `ada`, whose ssh has the boards' keys and reads no file of this machine's user."""
    tools = tmp_path / "bin"
    tools.mkdir()
    (tools / "labgrid-client").symlink_to(whole_lab.programs / "labgrid-client")
    keys = " ".join(f"-i {k}" for k in (*whole_lab.directory.glob("pi-?/user"), tmp_path / "key"))
    (tmp_path / "ssh_config").touch()
    real = f"{shutil.which('ssh')} -F {tmp_path}/ssh_config {keys}"
    (tools / "ssh").write_text(f'#!/bin/sh\necho "$*" >>{tmp_path}/ssh.log\nexec {real} "$@"\n')
    (tools / "ssh").chmod(0o755)
    for name in [name for name in os.environ if name.startswith("LG_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", f"{tools}:{os.environ['PATH']}")
    monkeypatch.setenv("LG_COORDINATOR", whole_lab.address)
    monkeypatch.setenv("LG_USERNAME", "ada")
    yield whole_lab
    assert whole_lab.is_idle()


class Gate:
    """Code for a toy that stops in its first signature, until the gate is opened."""

    def __init__(self, directory):
        self._open, self._reached = directory / "open", directory / "reached"
        self._reached.mkdir(parents=True)
        self.code = faults.in_sign(
            "extern int access(const char *, int), chdir(const char *), usleep(unsigned);"
            "extern int creat(const char *, unsigned), close(int);"
            "extern char *getenv(const char *);"
            f'if (chdir("{self._reached}") == 0) {{ close(creat(getenv("PLACE"), 0600)); }}'
            f'while (access("{self._open}", 0) != 0) {{ usleep(20000); }}'
        )

    def reached_on(self):
        return {file.name for file in self._reached.iterdir()}

    def open(self):
        self._open.touch()


@pytest.fixture
def gate(tmp_path):
    gate = Gate(tmp_path / "gate")
    yield gate
    gate.open()


@pytest.fixture
def command(stack, toy_tree, runs, tmp_path):
    """Starts bench as a user would, in a process group of its own. Gives it and its messages."""

    def start(*argv, user="ada"):
        log = tmp_path / f"{len(list(tmp_path.glob('*.out')))}.out"
        words = ["--schemes-from", toy_tree, "--results", runs, *QUICK, *argv]
        process = machines.running(
            [sys.executable, paths.data_root() / "benchmarks.py", *map(str, words)],
            env=os.environ | {"LG_USERNAME": user},
            stdout=subprocess.DEVNULL,
            stderr=stack.enter_context(log.open("w")),
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        return stack.enter_context(process), log.read_text

    return start


def cut_the_link(lab, place):
    """End the sessions of that place's sshd."""
    for session in machines.sessions(lab.directory / place):
        os.kill(session, signal.SIGKILL)


def test_a_second_user_waits_for_the_first(lab, command, toy_tree, runs, gate):
    write_scheme(toy_tree, "toy", {"ref": gate.code})
    first, said = command("--labgrid", "desk")
    wait_until(gate.reached_on, 120)
    second, told = command("--labgrid", "own=pi-1", user="bob")
    again, told_again = command("--labgrid", "pi-1")  # ada's own command holds it, and not ada
    for each in (told, told_again):
        wait_until(lambda each=each: "Waiting for labgrid's place pi-1 (" in each(), 120)
        assert "/ada)" in each() and "Connecting" not in each()
    assert lab.holders() == {"pi-1": "ada"}
    os.killpg(again.pid, signal.SIGINT)
    assert again.wait(60) == 130 and lab.holders() == {"pi-1": "ada"}
    gate.open()
    assert (first.wait(120), second.wait(120)) == (0, 0), said() + told()
    for run in map(store.load, runs.glob("*.json")):
        assert (run.machine.connection, run.machine.host) == ("labgrid", "pi-1")
        assert [(each.place, len(each.speed["sign"])) for each in run.results] == [("pi-1", 2)]
    assert len(list(runs.glob("*.json"))) == 2


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("Ctrl-C", 130),
        ("lost link", 1),
        ("SIGKILL", -9),
        pytest.param("SIGTERM", 143, marks=pytest.mark.exhaustive),
    ],
)
def test_the_place_is_free_however_the_command_ends(lab, command, toy_tree, gate, ending, status):
    write_scheme(toy_tree, "toy", {"ref": gate.code})
    process, said = command("--labgrid", "pi-1")
    wait_until(gate.reached_on, 120)
    assert lab.holders() == {"pi-1": "ada"}
    if ending == "lost link":
        cut_the_link(lab, "pi-1")
    elif ending == "Ctrl-C":
        os.killpg(process.pid, signal.SIGINT)
    else:
        process.send_signal(getattr(signal, ending))
    assert process.wait(120) == status, said()
    if ending == "SIGKILL":
        wait_until(lab.is_idle, 60)
    assert lab.is_idle() and "Traceback" not in said()
    assert ("the connection ended" in said()) == (ending == "lost link")


def test_a_place_that_the_user_holds_is_used_and_kept(lab, bench, toy_tree, tmp_path, runs):
    write_scheme(toy_tree, "toy")
    (tmp_path / "boards.yml").write_text("boards:\n- labgrid: pi-2\n")
    lab.ask("-p", "pi-2", "acquire", user="ada")
    try:
        outcome = bench("--boards", tmp_path / "boards.yml", *QUICK)
        assert outcome.status == 0 and "will keep it" in outcome.stderr, outcome.stderr
        assert lab.holders() == {"pi-2": "ada"}
    finally:
        lab.ask("-p", "pi-2", "release", user="ada")
    assert store.load(store.newest(runs)).results[0].place == "pi-2"


@pytest.mark.exhaustive
def test_a_place_that_the_user_has_reserved_is_found_by_its_token(lab, bench, toy_tree, runs):
    write_scheme(toy_tree, "toy")
    token = lab.ask("reserve", "--wait", "own=pi-2", user="ada").split("'")[1]
    lab.ask("-p", f"+{token}", "acquire", user="ada")
    try:
        outcome = bench("--labgrid", f"+{token}", *QUICK)
        assert outcome.status == 0 and "will keep it" in outcome.stderr, outcome.stderr
        assert lab.holders() == {"pi-2": "ada"} and token in lab.ask("reservations")
    finally:
        lab.ask("-p", "pi-2", "release", user="ada")
        lab.ask("cancel-reservation", token)
    assert store.load(store.newest(runs)).results[0].place == "pi-2"


@pytest.mark.exhaustive
def test_kernels_are_built_and_measured_on_a_place(lab, bench, toy_tree, runs, tmp_path):
    write_scheme(toy_tree, "toy", {"ref": FILES | OWN})
    (probes := tmp_path / "probes.c").write_text(PROBES)
    there = ("--build-there", "-o", "debug")
    outcome = bench("--labgrid", "own=pi-2", *QUICK, "--kernels", probes, *there)
    assert outcome.status == 0 and "Building on pi-2" in outcome.stderr, outcome.stderr
    [result] = store.load(store.newest(runs)).results
    assert (result.place, len(result.speed["doubling"])) == ("pi-2", 2)


@pytest.mark.exhaustive
def test_the_users_environment_file_applies_to_one_place(
    lab, command, toy_tree, tmp_path, gate, monkeypatch
):
    write_scheme(toy_tree, "toy", {"ref": gate.code})
    roles = "".join(
        f"  {name}:\n    resources: {{RemotePlace: {{name: {name}}}}}\n"
        f"    drivers: {{SSHDriver: {{keyfile: key-of-{name}}}}}\n"
        for name in ("pi-1", "pi-2")
    )
    shutil.copy(lab.directory / "pi-2/user", tmp_path / "key-of-pi-2")
    options = "options: {coordinator_address: !template $LG_OURS}\n"
    (tmp_path / "env.yaml").write_text(f"targets:\n{roles}{options}")
    monkeypatch.setenv("LG_ENV", str(tmp_path / "env.yaml"))
    monkeypatch.setenv("LG_OURS", lab.address)
    monkeypatch.setenv("LG_COORDINATOR", f"127.0.0.1:{machines.free_port()}")  # the file's wins
    process, said = command("--labgrid", "pi-2")
    wait_until(lambda: gate.reached_on() or process.poll() is not None, 120)
    assert lab.holders() == {"pi-2": "ada"}, said()
    gate.open()
    assert process.wait(120) == 0 and "key-of-pi-2" in (tmp_path / "ssh.log").read_text()


@pytest.mark.parametrize(
    ("address", "complaint"),
    [("pi-3", "Did you mean pi-"), ("board=po", "no place of labgrid has board=po. Did you mean")],
)
def test_what_no_place_matches_is_not_waited_for(lab, bench, toy_tree, address, complaint):
    write_scheme(toy_tree, "toy")
    outcome = bench("--labgrid", address)
    assert outcome.status == 2 and complaint in outcome.stderr, outcome.stderr


def test_a_coordinator_that_is_down_is_named(lab, bench, toy_tree, monkeypatch):
    write_scheme(toy_tree, "toy")
    monkeypatch.setenv("LG_COORDINATOR", address := f"127.0.0.1:{machines.free_port()}")
    outcome = bench("--labgrid", "pi-1")
    assert outcome.status == 1 and f"coordinator at {address}" in outcome.stderr


@pytest.mark.exhaustive
def test_a_place_is_released_although_its_reservation_is_gone(lab, bench, toy_tree, gate):
    write_scheme(toy_tree, "toy", {"ref": gate.code})

    def cancel():
        lab.ask("cancel-reservation", lab.ask("reservations").split("'")[1])
        gate.open()

    machines.when(gate.reached_on, cancel, 120)
    outcome = bench("--labgrid", "pi-1", *QUICK)
    assert outcome.status == 0 and "had given up our reservation" in outcome.stderr, outcome.stderr


@pytest.mark.exhaustive
def test_a_broken_place_does_not_block_its_tags(lab, bench, toy_tree, runs):
    write_scheme(toy_tree, "toy")
    for words in (["create"], ["add-match", "gone/*/*"], ["set-tags", "own=pi-2"]):
        lab.ask("-p", "broken", *words)
    lab.ask("-p", "pi-2", "acquire", user="bob")
    release = ("-p", "pi-2", "release")
    machines.when(
        lambda: "name=pi-2" in lab.ask("reservations"), lambda: lab.ask(*release, user="bob"), 120
    )
    outcome = bench("--labgrid", "own=pi-2", *QUICK)
    lab.ask("-p", "broken", "delete")
    assert outcome.status == 0 and "broken is left out" in outcome.stderr, outcome.stderr
    assert store.load(store.newest(runs)).machine.host == "pi-2"


STRATEGY = """
import pathlib
from labgrid import target_factory
from labgrid.strategy import Strategy, StrategyError

@target_factory.reg_driver
class Boot(Strategy):
    def transition(self, state):
        if state != "shell":
            raise StrategyError("it does not boot")
        pathlib.Path(__file__).with_name("booted").touch()
"""


@pytest.fixture
def wired(lab, stack, console):
    """Exports a place with a serial port and further resources. Gives its name and console."""

    def export(**resources):
        name, line = f"wired-{machines.free_port()}", console(environment={"PLACE": "wired"})
        port = stack.enter_context(labs.serial_server(line.port, "raw"))
        lab.export({name: ("board=wired", labs.serial_port(port, "raw") | resources)})
        return name, line

    return export


@pytest.mark.exhaustive
def test_the_users_strategy_boots_the_board(wired, bench, toy_tree, tmp_path, monkeypatch):
    write_scheme(toy_tree, "toy")
    name, line = wired()
    (tmp_path / "boot.py").write_text(STRATEGY)
    (tmp_path / "env.yaml").write_text(
        "targets:\n  main:\n    resources: {RemotePlace: {name: !template $LG_PLACE}}\n"
        "    drivers: {Boot: {}}\nimports: [boot.py]\n"
    )
    monkeypatch.setenv("LG_ENV", str(tmp_path / "env.yaml"))
    monkeypatch.setenv("LG_STATE", "other")
    outcome = bench("--labgrid", name, *QUICK)
    assert (outcome.status, line.sent) == (1, 0) and "it does not boot" in outcome.stderr
    monkeypatch.setenv("LG_STATE", "shell")
    outcome = bench("--labgrid", name, *QUICK)
    assert outcome.status == 0 and (tmp_path / "booted").exists(), outcome.stderr


@pytest.mark.exhaustive
def test_the_console_stands_in_for_ssh_only_from_the_start(wired, stack, tmp_path, monkeypatch):
    monkeypatch.setenv("LG_SSH_CONNECT_TIMEOUT", "2")
    with machines.sshd(tmp_path / "sshd", {}) as config:
        shutil.copy(tmp_path / "sshd/user", tmp_path / "key")
        name, line = wired(**labs.ssh_service(config))
        endpoint = Endpoint("labgrid", name)
        with closing(labgrid.connect(endpoint)) as connection:
            assert not connection.shell.transport.noisy
    with pytest.raises(BoardLostError):  # as in a sweep's next job, while the board reboots
        labgrid.connect(endpoint)
    assert line.sent == 0
    with closing(labgrid.connect(Endpoint("labgrid", name))) as connection:
        assert connection.shell.ask("echo $PLACE") == b"wired\n"


@pytest.mark.exhaustive
@pytest.mark.parametrize("link", ["ssh", "serial"])
def test_a_lab_behind_a_jump_host(wired, stack, bench, toy_tree, tmp_path, runs, monkeypatch, link):
    write_scheme(toy_tree, "toy")
    place = "pi-1" if link == "ssh" else wired()[0]
    config = stack.enter_context(machines.sshd(tmp_path / "gateway", {}))
    # labgrid also jumps through the exporter, by its host name.
    (tmp_path / "ssh_config").write_text(f"Host * !127.0.0.1\n{config.read_text()}")
    monkeypatch.setenv("LG_PROXY", "gateway")
    outcome = bench("--labgrid", place, *QUICK)
    assert outcome.status == 0, outcome.stderr
    assert store.load(store.newest(runs)).machine.host == place
    assert "Accepted publickey" in (tmp_path / "gateway/log").read_text()
    wait_until(lambda: not machines.sessions(tmp_path / "gateway"))  # no tunnel is left open


def places_by_scheme(runs):
    [run] = map(store.load, runs.glob("*.json"))
    assert run.complete and not run.failures
    assert run.machine.host == ", ".join(sorted({each.place for each in run.results}))
    found = {}
    for each in run.results:
        found.setdefault(each.scheme, []).append(each.place)
    return found


@pytest.mark.parametrize("loses_one", [False, pytest.param(True, marks=pytest.mark.exhaustive)])
def test_a_long_run_is_spread_by_scheme(lab, bench, toy_tree, runs, gate, monkeypatch, loses_one):
    monkeypatch.setattr(spreading, "SECONDS_BEFORE_A_SPARE", 0.1)
    for name in ("one", "two"):
        write_scheme(toy_tree, name, {"ref": {}, "slow": gate.code})

    def go_on():
        if loses_one:
            cut_the_link(lab, "pi-2")
            wait_until(lambda: list(lab.holders()) == ["pi-1"], 60)
        gate.open()

    machines.when(lambda: len(gate.reached_on()) == 2, go_on, 120)
    outcome = bench("--labgrid", "board = pi", *QUICK)
    assert outcome.status == 0, outcome.stderr
    second = "pi-1" if loses_one else "pi-2"
    assert sorted(places_by_scheme(runs).values()) == [["pi-1"] * 2, [second] * 2]
    assert ("Another place may take" in outcome.stderr) == loses_one
    assert ("Only part of the run is from pi-2" in outcome.stdout) != loses_one


@pytest.mark.exhaustive
def test_a_spare_that_is_locked_does_not_hold_up_the_end(
    lab, stack, bench, toy_tree, runs, gate, monkeypatch
):
    monkeypatch.setattr(spreading, "SECONDS_BEFORE_A_SPARE", 0.1)
    for name in ("one", "two"):
        write_scheme(toy_tree, name, {"ref": gate.code})
    lab.ask("-p", "pi-2", "acquire", user="bob")
    (lock := lab.directory / "pi-2-home/lock").mkdir(exist_ok=True)
    stack.callback(os.close, descriptor := os.open(lock, os.O_RDONLY))
    fcntl.flock(descriptor, fcntl.LOCK_EX)

    def go_on():
        lab.ask("-p", "pi-2", "release", user="bob")
        wait_until(lambda: list(lock.parent.glob("pqv8.*/used")), 60)
        gate.open()

    machines.when(gate.reached_on, go_on, 120)
    outcome = bench("--labgrid", "board=pi", *QUICK)
    assert outcome.status == 0 and "Connecting: labgrid's place pi-2" in outcome.stderr
    assert places_by_scheme(runs) == {"one": ["pi-1"], "two": ["pi-1"]}


@pytest.mark.exhaustive
def test_a_free_place_takes_over_from_the_only_one(lab, bench, toy_tree, runs, gate):
    write_scheme(toy_tree, "toy", {"ref": {}, "slow": gate.code})
    lost = []

    def cut():
        lost.extend(gate.reached_on())
        cut_the_link(lab, lost[0])
        wait_until(lambda: len(gate.reached_on()) == 2, 60)
        gate.open()

    machines.when(gate.reached_on, cut, 120)
    outcome = bench("--labgrid", "board=pi", *QUICK)
    assert outcome.status == 0, outcome.stderr
    assert set(places_by_scheme(runs)["toy"]) == {"pi-1", "pi-2"} - set(lost)


@pytest.mark.exhaustive
def test_a_place_that_is_not_equal_is_left_out(lab, bench, toy_tree, runs, gate, monkeypatch):
    monkeypatch.setattr(spreading, "SECONDS_BEFORE_A_SPARE", 0.1)
    parse, seen = shell.parse_identity, []

    def each_another(text):
        seen.append(text)
        return replace(parse(text), name=f"Pi {len(seen)}")

    monkeypatch.setattr(shell, "parse_identity", each_another)
    for name in ("one", "two"):
        write_scheme(toy_tree, name, {"ref": gate.code})
    machines.when(lambda: len(seen) == 2 and len(lab.holders()) == 1, gate.open, 120)
    outcome = bench("--labgrid", "board=pi", *QUICK)
    assert outcome.status == 0 and "(Pi 2) is not the same model" in outcome.stderr, outcome.stderr
    places = places_by_scheme(runs)
    assert places["one"] == places["two"]


@pytest.mark.exhaustive
def test_a_sweep_keeps_to_one_place(lab, bench, toy_tree, runs, monkeypatch):
    monkeypatch.setattr(spreading, "SECONDS_BEFORE_A_SPARE", 0)
    for name in ("one", "two"):
        write_scheme(toy_tree, name)
    lab.ask("-p", "pi-1", "acquire", user="bob")
    release = ("-p", "pi-1", "release")
    machines.when(lambda: len(lab.holders()) == 2, lambda: lab.ask(*release, user="bob"), 120)
    outcome = bench("--labgrid", "board=pi", "-o", "speed,size", *QUICK)
    assert outcome.status == 0, outcome.stderr
    assert [store.load(each).machine.host for each in runs.glob("*.json")] == ["pi-2"] * 2


def test_the_virtual_board_is_measured_over_its_serial_port(
    lab, stack, bench, toy_tree, runs, tmp_path
):
    needs.qemu()  # for its compiler
    write_scheme(toy_tree, "toy")
    device = stack.enter_context(machines.virtual_board(tmp_path))
    port = stack.enter_context(labs.serial_server(device))
    lab.export({"virtual": ("board=virt", labs.serial_port(port))})
    outcome = bench("--labgrid", "board=virt", "-i", 2, "--nohashing", "--nostack")
    assert outcome.status == 0, outcome.stderr
    run = store.load(store.newest(runs))
    assert (run.machine.host, run.counter.unit) == ("virtual", "emulated cycles")
    assert len(run.results[0].speed["sign"]) == 2


@pytest.mark.exhaustive
def test_a_serial_link_that_is_lost_frees_the_place(wired, bench, toy_tree, gate, monkeypatch):
    monkeypatch.setattr(rpc, "TIMEOUT", 5)
    write_scheme(toy_tree, "toy", {"ref": gate.code})
    name, line = wired()
    machines.when(gate.reached_on, line.unplug, 120)
    outcome = bench("--labgrid", name, *QUICK)
    assert outcome.status == 1 and f"console of {name} at 115200 baud: no valid" in outcome.stderr
