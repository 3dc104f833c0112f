"""Where a command's programs run: here, under QEMU, or on a board that --ssh or --uart reaches."""

import argparse
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from mupq.boards import (
    CROSS_PREFIX,
    IDENTIFY_SCRIPT,
    Identity,
    Target,
    find_board,
    host_identity,
    mismatch,
    native_board,
    parse_identity,
    recognised_board,
)
from mupq.build import Built, Flavour, code_size, configure, there
from mupq.build.toolchain import binutil
from mupq.cli import building, messages, planning, running
from mupq.discover import Catalog
from mupq.errors import MupqError, UsageError
from mupq.run import Connection, connect, lock, resume
from mupq.run.lines import DEFAULT_BAUD, Line, PortBusyError, SerialLine, SshLine
from mupq.run.remote import Remote
from mupq.run.session import Session
from mupq.store import CodeSize, Machine

BAUD_RATES = (300, 12_000_000)


def add_arguments(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("running on a board")
    group.add_argument("--ssh", metavar="[USER@]HOST", help="reach it through OpenSSH")
    group.add_argument(
        "--ssh-config", type=Path, metavar="FILE", help="use this in place of ~/.ssh/config"
    )
    group.add_argument("-u", "--uart", metavar="PORT", help="reach a shell on its serial console")
    group.add_argument(
        "--baud",
        type=running.whole_number(*BAUD_RATES),
        default=DEFAULT_BAUD,
        help="the console's speed (default: %(default)s)",
    )
    group.add_argument(
        "--build-there",
        action="store_true",
        help="use the board's own compiler, as is done unasked for a Mac or from one",
    )
    return group


def destination_problem(text: str) -> str:
    if not text or text.startswith("-") or not text.isprintable() or " " in text:
        return f"must be [USER@]HOST or ssh://[USER@]HOST:PORT, not {text!r}"
    if text.count(":") == 1 and text.rpartition(":")[2].isdigit():
        return f"has a port, so it must be written ssh://{text}"
    return ""


def check_usage(arguments: argparse.Namespace) -> None:
    if arguments.ssh is not None and arguments.uart is not None:
        raise UsageError("--ssh and --uart exclude each other. For several boards, see --boards.")
    if arguments.ssh is not None and (problem := destination_problem(arguments.ssh)):
        raise UsageError(f"--ssh {problem}")
    if arguments.uart == "":
        raise UsageError("--uart must name a port, such as /dev/ttyUSB0")
    if arguments.build_there and not address(arguments):
        raise UsageError("--build-there needs --ssh or --uart")
    if address(arguments) and planning.wants_sanitizers(arguments):
        raise UsageError(
            "--sanitize runs on this machine or under QEMU. For a board, run pqv8 on the board."
        )
    if address(arguments) and getattr(arguments, "platform", None) not in (None, "native"):
        find_board(arguments.platform)  # a misspelt name shows before any waiting


def address(arguments: argparse.Namespace) -> str:
    return str(arguments.ssh or arguments.uart or "")


@dataclass(frozen=True)
class Reached:
    session: Session
    identity: Identity


@contextmanager
def reach(
    arguments: argparse.Namespace, cancelled: threading.Event | None = None
) -> Iterator[Reached | None]:
    """Gives None if the command line names no board."""
    check_usage(arguments)
    if not address(arguments):
        yield None
        return
    cancelled = cancelled or threading.Event()
    with closing(Session(_open_line(arguments, cancelled), cancelled, messages.noter())) as session:
        messages.note(f"Connecting: {session.line.name}")
        session.start()
        identity = parse_identity(session.ask(IDENTIFY_SCRIPT).decode(errors="replace"))
        if identity.operating_system not in ("Linux", "Darwin"):
            system = identity.operating_system or "a system without uname"
            raise MupqError(f"{session.line.name} runs {system}, not Linux or macOS")
        yield Reached(session, identity)


@dataclass(frozen=True)
class Site:
    plan: planning.Plan
    remote: Reached | None
    address: str
    builds_there: bool
    patience: float
    cancelled: threading.Event

    def build(self, flavours: Sequence[Flavour] = (Flavour.PLAIN,)) -> list[Built]:
        configuration, implementations = self.plan.configuration, self.plan.implementations
        if not (self.remote and self.builds_there):
            return building.build_with_progress(configuration, implementations, flavours)
        messages.note(f"Building on {self.address}")
        outcomes = there.build(self.remote.session, configuration, implementations, flavours)
        building.note_outcomes(configuration, outcomes)
        return outcomes

    def code_size(self, built: Built) -> CodeSize:
        if self.remote and self.builds_there:
            return there.code_size(self.remote.session, self.plan.configuration, built)
        return code_size(self.plan.configuration, built)

    def connect(self) -> Connection:
        configuration = self.plan.configuration
        target = configuration.target
        if not self.remote:
            return connect(target, self.patience, self.cancelled)
        strip = ""
        if not configuration.toolchain.mach_o:  # stripping those would void their signature
            with suppress(MupqError):
                strip = binutil(configuration.toolchain, "strip")
        name = self.remote.identity.name
        machine = Machine(
            target.board.name, target.connection, name, emulated=False, host=self.address
        )
        return Remote(machine, self.remote.session, self.patience, strip)

    def alone(self) -> AbstractContextManager[None]:
        """No other run times meanwhile. A board is held from the first program on anyway."""
        return nullcontext() if self.remote else lock.this_machine(self.cancelled, messages.note)


@contextmanager
def open_site(
    arguments: argparse.Namespace, catalog: Catalog, cancelled: threading.Event | None = None
) -> Iterator[Site]:
    cancelled = cancelled or threading.Event()
    with reach(arguments, cancelled) as remote:
        if _resumes_native(arguments, remote.identity if remote else host_identity()):
            arguments = argparse.Namespace(**vars(arguments) | {"platform": "native"})
        builds_there, configuration = False, None
        if remote:
            builds_there = _builds_there(arguments, remote.identity)
            target = _target(arguments, remote.identity)
            choices = (target, arguments.opt, arguments.lto, arguments.cc, arguments.cflags)
            if builds_there:
                configuration = there.configure(remote.session, *choices)
            else:
                try:
                    configuration = configure(*choices)
                except MupqError as error:
                    advice = "With --build-there, the board's own compiler is used."
                    raise type(error)(f"{error}\n{advice}") from error
        plan = planning.plan_for(arguments, catalog, configuration)
        yield Site(plan, remote, address(arguments), builds_there, arguments.timeout, cancelled)


def _resumes_native(arguments: argparse.Namespace, identity: Identity) -> bool:
    """Whether --resume, without -p, finds that a recognised board's latest run is a native one."""
    if not getattr(arguments, "resume", False) or arguments.platform is not None:
        return False
    if not (board := recognised_board(identity)):
        return False
    native, own = ([name, f"{name}-custom"] for name in ("native", board.name))
    keys = [key] if (key := arguments.name or address(arguments)) else [*own, *native]
    runs = [found[1] for key in keys if (found := resume.latest(arguments.results, key))]
    return bool(runs) and max(runs, key=lambda run: run.started).machine.board in native


def _builds_there(arguments: argparse.Namespace, identity: Identity) -> bool:
    """A Mac builds for itself, and for Linux only if it has been given a cross compiler."""
    if arguments.build_there or identity.operating_system == "Darwin":
        return True
    on_a_mac = host_identity().operating_system == "Darwin"
    return on_a_mac and not arguments.cc and not shutil.which(f"{CROSS_PREFIX}gcc")


def _target(arguments: argparse.Namespace, identity: Identity) -> Target:
    board = native_board(identity)
    if arguments.platform is None:
        board = recognised_board(identity) or board
    elif arguments.platform != "native":
        board = find_board(arguments.platform)
        if difference := mismatch(board, identity):
            raise MupqError(
                f"{address(arguments)} is not {board.name}: {difference}. "
                "With no platform named, the build follows what the machine has."
            )
    board = replace(board, operating_system=identity.operating_system)
    return Target(board, "ssh" if arguments.ssh else "uart")


def _open_line(arguments: argparse.Namespace, cancelled: threading.Event) -> Line:
    if arguments.ssh:
        return SshLine(arguments.ssh, arguments.ssh_config)
    waited = False
    while True:
        try:
            return SerialLine(arguments.uart, arguments.baud)
        except PortBusyError:
            if not waited:
                messages.note(f"Waiting for another run, or a terminal, to leave {arguments.uart}")
            waited = True
        if cancelled.wait(0.2):
            raise KeyboardInterrupt
