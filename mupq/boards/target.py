"""Turns -p, or its absence, into a board and the place where its programs run."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, replace

from mupq import tools
from mupq.boards.architectures import CORE_TITLES
from mupq.boards.board import Board, bundled_boards, find_board
from mupq.boards.identity import REMEDY_FOR_ROSETTA, Identity, host_identity, mismatch
from mupq.boards.tuning import fastest, first_tuned
from mupq.errors import MupqError, Note, ignore

DEFAULT_BOARD = "armv8-a+crypto"


@dataclass(frozen=True)
class Target:
    """A board, and where its programs run: by default natively, on this machine."""

    board: Board
    emulated: bool = False  # on this machine, under the emulator of the board's architecture
    remote: bool = False  # on another machine

    @property
    def launcher(self) -> list[str]:
        """The argv that goes before a program's own, to run it on this machine."""
        if not self.emulated:
            return []
        cpu = ["-cpu", self.board.qemu_cpu] if self.board.qemu_cpu else []
        return [self.board.architecture.emulator_program(), *cpu]


def choose_target(platform: str | None, *, note: Note = ignore, emulate: bool = False) -> Target:
    """Choose the target on this machine: natively if it is the board, and otherwise emulated.

    With `emulate`, a Linux host uses the emulator even if it is the board.
    """
    identity = host_identity()
    target = _native_or_emulated(platform, identity, ignore if emulate else note)
    if not emulate or target.emulated:
        return target
    board, architecture = target.board, target.board.architecture
    if board.operating_system != "Linux":
        raise MupqError("QEMU's user mode needs Linux", "use a virtual machine")
    if not architecture.emulator:
        remedy = "name a board with -p" if platform else _remedy(find_board(DEFAULT_BOARD))
        raise MupqError("this needs a build for AArch64, and QEMU to run it", remedy)
    return _emulated(replace(board, qemu_cpu=board.qemu_cpu or architecture.any_cpu))


def remote_target(platform: str | None, identity: Identity, address: str) -> Target:
    """Choose the target on another machine. A board that is named must be that machine."""
    board = identity.board
    if platform is None:
        board = recognised_board(identity) or board
    elif platform != "native":
        board = find_board(platform)
        if difference := mismatch(board, identity):
            raise MupqError(
                f"{address} is not {board.name}: {difference}",
                "with no platform named, the build follows what the machine has",
            )
    return Target(replace(board, operating_system=identity.operating_system), remote=True)


def tuned_for_cpu(target: Target, cpu: int | None, identity: Identity) -> Target:
    """Tune for the CPU that --cpu names, if that is not of the board's usual kind of core.

    The machine says which kind it is. Under an emulator, the board's `timing` does.
    """
    board = target.board
    kinds = {number: core.file.stem for core in board.timing for number in core.cpus}
    if not target.emulated and len(board.cores) > 1:
        kinds |= identity.cpus
    usual = [core.file.stem for core in board.timing[:1]] or fastest(board.cores)
    if cpu is None or cpu not in kinds or kinds[cpu] in usual:
        return target
    tune = (kinds[cpu], *board.tune) if board.tune and kinds[cpu] in CORE_TITLES else board.tune
    return replace(target, board=replace(board, tune=tune, tuned_for=first_tuned([kinds[cpu]])))


def recognised_board(identity: Identity) -> Board | None:
    """Return the bundled board that this very machine is, unless that leaves features unused."""
    features = identity.board.features
    for board in bundled_boards().values():
        if not board.generic and board.features >= features and not _difference(board, identity):
            return replace(board, operating_system=identity.operating_system)
    return None


def _native_or_emulated(platform: str | None, identity: Identity, note: Note) -> Target:
    host, on_mac = identity.board, identity.operating_system == "Darwin"
    board = host if platform == "native" else find_board(platform or DEFAULT_BOARD)
    cross = board.architecture != host.architecture
    if identity.translated and not host.features:
        cause = "Python runs under Rosetta, as x86 code"
        if platform not in (None, "native"):
            raise MupqError(f"{cause}, so it cannot build for {board.name}", REMEDY_FOR_ROSETTA)
        note(f"{cause}, so only the portable implementations run, translated; {REMEDY_FOR_ROSETTA}")
        return Target(host)
    if platform == "native":
        return Target(host)
    if platform is None and not cross:
        return Target(recognised_board(identity) or host)
    if platform is None and on_mac:
        note(
            f"Only the portable implementations run on this {host.architecture.name} Mac. "
            "For the others, reach an Arm machine with --ssh."
        )
        return Target(host)

    difference, emulator = _difference(board, identity), board.architecture.emulator
    if not difference:
        return Target(replace(board, operating_system=host.operating_system))
    if on_mac and not board.architecture.firmware:
        raise MupqError(
            f"this machine is not {board.name}: {difference}. macOS has no {emulator} to run it",
            "reach the board with --ssh, or leave out -p",
        )
    needed = [f"{board.architecture.triple}-gcc"] if cross else []
    needed.append(board.architecture.emulator_program())
    if missing := " and ".join(tool for tool in needed if not shutil.which(tool)):
        if platform is not None:
            cause = f"{board.name} is emulated here, which needs {missing}"
            raise tools.MissingToolError(cause, _remedy(board))
        note(
            f"Without {missing}, only the portable implementations run, "
            f"on this {host.architecture.name} CPU; {_remedy(board)}"
        )
        return Target(host)
    if board.architecture.firmware:
        return Target(board, emulated=True)
    if not board.generic:
        note(
            f"This machine is not {board.name} ({difference}), so QEMU runs its build and counts "
            "instructions. For the board's cycles, add --ssh or --uart."
        )
    return _emulated(board)


def _remedy(board: Board) -> str:
    architecture = board.architecture
    return tools.install_remedy(*architecture.compiler_packages, *architecture.emulator_packages)


def _difference(board: Board, identity: Identity) -> str:
    """Return why the machine cannot be taken for the board; nothing if it can."""
    recognisable = board.generic or board.cores or board.models
    unknown = "" if recognisable else "its file has no 'cores' or 'models' to know it by"
    return mismatch(board, identity) or unknown


def _emulated(board: Board) -> Target:
    """Emulate the board, on QEMU's most capable CPU if this QEMU is older than its core."""
    with suppress(tools.ToolError):
        # QEMU ends this listing with status 1.
        listing = ["/bin/sh", "-c", '"$0" -cpu help || :', board.architecture.emulator_program()]
        known = tools.run(listing).split()
        if "max" in known and board.qemu_cpu.partition(",")[0] not in known:
            board = replace(board, qemu_cpu=board.architecture.any_cpu)
    return Target(board, emulated=True)
