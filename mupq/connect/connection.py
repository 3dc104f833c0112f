"""What a connection is, and the plainest one: programs run natively on this machine."""

import fcntl
import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mupq.boards import Board, Identity, host_identity
from mupq.build import Toolchain
from mupq.build.executor import LOCAL, Executor
from mupq.errors import FloodError, HangError, MupqError, Note, ProgramError, ignore
from mupq.store import Machine

DEFAULT_TIMEOUT = 120.0
MAX_STDOUT_BYTES = 16 << 20
KEPT_STDERR_BYTES = 2000
POLL_SECONDS = 0.1
WAITING = "Waiting for another run to finish on {}"

_SECONDS_TO_CANCEL = 0.5


@dataclass(frozen=True)
class Output:
    status: int  # negative: the signal that ended the program
    stdout: bytes
    stderr: str  # only its end


@dataclass(frozen=True)
class Memory:
    """What the jobs of one command pass on to each other about their machines."""

    places: dict[str, str] = field(default_factory=dict)  # the one that each address gave first
    shared: set[str] = field(default_factory=set)  # the addresses that several jobs have
    by_ssh: dict[str, bool] = field(default_factory=dict)  # how each place was reached
    silent: set[str] = field(default_factory=set)  # consoles whose board may have rebooted


@dataclass(frozen=True)
class Endpoint:
    """What a connection is opened with."""

    connection: str  # the name of its row
    address: str = ""  # of another machine
    options: Mapping[str, Any] = field(default_factory=dict)  # those that were given, by name
    timeout: float = DEFAULT_TIMEOUT  # seconds for which a program may be silent
    cancelled: threading.Event = field(default_factory=threading.Event)
    note: Note = ignore
    memory: Memory = field(default_factory=Memory)


class Connection:
    """Runs programs natively on this machine. Other connections override what differs."""

    emulated = False  # whether an emulator on this machine runs each program
    board: Board  # set by attach
    place = ""  # the machine's name, where a lab chose it for the address
    others: frozenset[str] = frozenset()  # the further places that the address stands for

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.plugin_options: dict[str, dict[str, object]] = {}  # by the plugin that takes them

    @property
    def identity(self) -> Identity:
        """What the machine says about itself. On another machine, it decides the build."""
        return host_identity()

    @property
    def host(self) -> str:
        """What to call the machine; nothing if it is this one."""
        return self.place or self.endpoint.address

    def executor(self, on_board: bool) -> Executor:
        """Return what runs the compiler: the machine's own if `on_board`, and if it has one."""
        return LOCAL

    def attach(self, board: Board, toolchain: Toolchain | None = None) -> None:
        """Learn what the programs are built for. This comes before all that follows."""
        self.board = board

    @property
    def machine(self) -> Machine:
        """Where the programs run, as a run stores it."""
        name = self.endpoint.connection
        return Machine(self.board.name, name, self.identity.name, self.emulated, host=self.host)

    @property
    def slots(self) -> int:
        """How many programs can run at once when none of them is timed."""
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1

    @property
    def warnings(self) -> Sequence[str]:
        """What a run over this connection should record."""
        return ()

    def plugin_error(self, plugin: str) -> MupqError | None:
        """Return why this QEMU plugin cannot count here; nothing if it can."""
        return MupqError(
            f"the programs run {'on a board' if self.endpoint.address else 'natively'}"
        )

    def slowdown(self, plugin: str) -> int:
        """Return how many times slower than usual the plugin counts, and tell the user if so."""
        return 1

    def run(self, program: Path, arguments: Sequence[str], plugin: str = "") -> Output:
        """Run a program from this machine's disk. Raise HangError at the endpoint's timeout."""
        return execute([str(program), *arguments], self.endpoint.timeout, self.endpoint.cancelled)

    def exclusive(self) -> AbstractContextManager[None]:
        """Keep other runs from timing on the machine meanwhile."""
        return lock_this_machine(self.endpoint)

    def spare(self, unfit: set[str], cancelled: threading.Event) -> "Connection | None":
        """Connect to a further machine of the address, if one is free now and is not `unfit`.

        One that fails to connect is added to those. It obeys `cancelled`, in place of the job's.
        """
        return None

    def close(self) -> None:
        """Release the machine."""


@dataclass(frozen=True)
class Option:
    """A setting of a connection: the flag --NAME, and the key NAME in the file of --boards."""

    name: str
    metavar: str
    help: str
    short: str = ""  # another flag for it
    bounds: tuple[int, int] | None = None  # with these it is a whole number, and otherwise text
    problem: Callable[[str], str] = lambda text: ""  # what is wrong with a text, as in "must be…"
    canonical: Callable[[str], str] = str  # one spelling for all texts that mean the same
    per_board: bool = True  # whether the file of --boards takes it


@dataclass(frozen=True)
class ConnectionType:
    """One row of CONNECTIONS."""

    name: str  # as a run stores it
    open: Callable[[Endpoint], Connection]
    # To another machine: first the address, which has the row's name, and then any others.
    options: tuple[Option, ...] = ()


def execute(command: Sequence[str], timeout: float, cancelled: threading.Event) -> Output:
    """Run a program, which may take any time as long as it is never silent for `timeout` s."""
    try:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
    except OSError as error:
        raise ProgramError(f"cannot start {command[0]}: {error.strerror}") from error
    with process:
        try:
            output = _collect(process, timeout, cancelled)
        finally:
            _stop(process)
    # Ctrl-C reaches the whole process group, and is no fault of the program's.
    if output.status == -signal.SIGINT:
        raise KeyboardInterrupt
    # So may these, but a program can also send them to itself.
    if -output.status in (signal.SIGTERM, signal.SIGHUP) and cancelled.wait(_SECONDS_TO_CANCEL):
        raise KeyboardInterrupt
    return output


def flooded() -> FloodError:
    return FloodError(f"it printed more than {MAX_STDOUT_BYTES >> 20} MiB")


def hung(timeout: float) -> HangError:
    return HangError(f"no answer for {timeout:g} s", "if it is only slow, raise --timeout")


def _stop(process: subprocess.Popen[bytes]) -> None:
    """End the process, with SIGTERM first: a counter may have to restore the system's state."""
    process.terminate()
    try:
        process.wait(1)
    except subprocess.TimeoutExpired:
        pass
    finally:
        process.kill()


def _collect(
    process: subprocess.Popen[bytes], timeout: float, cancelled: threading.Event
) -> Output:
    assert process.stdout and process.stderr
    stdout, stderr = bytearray(), bytearray()
    deadline = time.monotonic() + timeout
    with selectors.DefaultSelector() as pipes:
        pipes.register(process.stdout, selectors.EVENT_READ, stdout)
        pipes.register(process.stderr, selectors.EVENT_READ, stderr)
        while pipes.get_map() or process.poll() is None:
            # With both pipes closed, the exit is only a moment away.
            for pipe, _ in pipes.select(POLL_SECONDS if pipes.get_map() else 0.001):
                chunk = os.read(pipe.fd, 1 << 16)
                pipe.data.extend(chunk)
                if not chunk:
                    pipes.unregister(pipe.fileobj)
                elif pipe.data is stdout:
                    deadline = time.monotonic() + timeout
            del stderr[:-KEPT_STDERR_BYTES]
            if cancelled.is_set():
                raise KeyboardInterrupt
            if len(stdout) > MAX_STDOUT_BYTES:
                raise flooded()
            if time.monotonic() > deadline:
                raise hung(timeout)
    return Output(process.wait(), bytes(stdout), stderr.decode(errors="replace").strip())


@contextmanager
def lock_this_machine(endpoint: Endpoint) -> Iterator[None]:
    """Wait for the lock on timing, which board.sh takes too, and hold it.

    Every user can lock a directory that is merely readable, and the lock dies with its run.
    """
    path = Path(os.environ.get("PQV8_LOCK") or "/tmp/pqv8.lock")
    try:
        with suppress(FileExistsError):
            path.mkdir()
            path.chmod(0o755)
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError as error:
        cause = f"cannot lock {path}: {error.strerror}"
        raise MupqError(cause, "name another place with PQV8_LOCK") from error
    try:
        if not _try_lock(descriptor):
            endpoint.note(WAITING.format("this machine"))
            while not _try_lock(descriptor):
                if endpoint.cancelled.wait(0.2):
                    raise KeyboardInterrupt
        yield
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
