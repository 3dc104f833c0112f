"""Works out from a stored run what to build and how, and which of that needs consent.

A run file is somebody else's data. Until a plan is `admitted`, no program that the file names is
started, and no directory that it names is searched: even that may run git, or fetch a repository.
"""

import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from mupq import discover
from mupq.boards import ARCHITECTURES, Board, bundled_names, find_board, host_board
from mupq.boards.architectures import CORE_TITLES
from mupq.boards.target import DEFAULT_BOARD, choose_target
from mupq.boards.tuning import CORE_MACROS, GENERIC, core_macro
from mupq.build import OPTIMISATIONS
from mupq.build.configuration import ISA_FLAGS
from mupq.connect import remote_types
from mupq.counters import COUNTERS
from mupq.discover import Catalog
from mupq.engine import Job, resume
from mupq.engine.job import MAX_CPU, MAX_ITERATIONS, MAX_MESSAGE_BYTES
from mupq.engine.session import SYMMETRIC
from mupq.errors import MupqError, Note, UsageError
from mupq.kinds import KERNELS
from mupq.names import pairs_named
from mupq.run import Settings
from mupq.store import Result, Run

_CUSTOM = "-custom"  # ends the name of a board whose ISA the flags changed


@dataclass(frozen=True)
class Choices:
    """What the reviewer says. Each replaces what the run has, and needs no consent."""

    job: Job = field(default_factory=Job)  # its platform, cc, kernels, connection and results
    cflags: str | None = None
    trees: Sequence[Path] = ()
    schemes: Sequence[str] = ()
    excluded: Sequence[str] = ()
    implementations: Sequence[str] = ()


@dataclass(frozen=True)
class Plan:
    stored: Run
    rows: tuple[Result, ...]  # those that were asked for
    job: Job  # its catalog has the rows that have been found
    flags: tuple[str, ...]  # as far as they are known without the compiler
    trees: Mapping[str, tuple[Path, ...]]  # by label: where rows of the user's own code lie
    waiting: tuple[Result, ...]  # the rows whose trees the file names, until it is admitted
    foreign: Mapping[str, str]  # what the file brings that pqv8 would not choose, by its option
    lost: Mapping[str, str]  # why a row cannot be repeated, by its label
    obstacles: tuple[str, ...]  # why no row can
    remarks: tuple[str, ...]

    @property
    def description(self) -> str:
        """Say what will be built and run. No character of the file can hide another."""
        job, labels = self.job, [row.label for row in self.rows if row.label not in self.lost]
        trees = dict.fromkeys(str(tree) for label in labels for tree in self.trees.get(label, ()))
        here = "this machine" + f", under {_emulator(self.stored)}" * job.emulate
        entries = {
            "rows": ", ".join(labels) or "none",
            "board": job.platform or "",
            "compiler": (job.cc or "") + ", on the board" * job.build_there,
            "flags": shlex.join(self.flags),
            "symmetric": job.symmetric,
            "directories": shlex.join(trees),
            "kernels": "each scheme's own" if job.kernels is True else str(job.kernels or ""),
            "connection": f"{job.connection.name} {job.address}" if job.connection else here,
        }
        lines = [f"  {name + ':':13}{text}" for name, text in entries.items() if text]
        if self.foreign:
            lines.append("The run file chooses these, which can execute its author's code as you:")
            lines += [f"  {option} {value}" for option, value in self.foreign.items()]
        return "\n".join(["To build and run:", *map(_visible, lines)])


def plan(stored: Run, choices: Choices, note: Note) -> Plan:
    rows, given = _rows(stored, choices), choices.job
    foreign: dict[str, str] = {}
    obstacles, remarks = _unsupported(stored, rows), []

    platform = given.platform or _platform(stored, given)
    if not given.platform and stored.board_file:
        foreign["-p"] = platform
    board = _board(platform, stored, given, obstacles)
    counter = COUNTERS.get(stored.counter.name)
    is_exact = bool(counter and counter.deterministic)
    if given.connection and is_exact:
        cause = f"the run's {stored.counter.unit} come from {_emulator(stored)} on this machine"
        raise UsageError(cause, f"leave out --{given.connection.name}")
    emulations = {each.emulation for each in ARCHITECTURES.values()}
    emulate = stored.machine.connection in emulations and not given.connection
    lacks_machine = not (is_exact or given.connection or emulate or _runs_here(platform))
    if lacks_machine or (stored.machine.host and not given.connection):
        place = stored.machine.host or stored.machine.board
        effect = "its speed is not repeated" if lacks_machine else "this machine stands in"
        ways = " or ".join(f"--{each.name}" for each in remote_types())
        remarks.append(
            f"The run was measured on {place}, and {effect}. To use a board, give {ways}."
        )
    cpu = None if lacks_machine else stored.counter.cpu

    own_board = _board(_platform(stored, given), stored, given, []) or board
    level, core, extra = _flags(stored, own_board, has_cpu=cpu is not None)
    if choices.cflags is not None:
        extra = _split(choices.cflags)
    elif extra:
        foreign["--cflags"] = shlex.join(extra)
    is_other_board = board and own_board and board.name != own_board.name
    names_core = any(flag[2:] in CORE_MACROS for flag in extra)
    extra += [] if is_other_board or names_core else [core]

    cc = given.cc or _compiler(stored.toolchain.compiler)
    if not given.cc and cc not in ("gcc", "clang", "cc"):
        foreign["--cc"] = cc
    kernels = _kernels(stored, rows, given, obstacles)
    if isinstance(kernels, Path) and not given.kernels:
        foreign["--kernels"] = str(kernels)

    job = replace(
        given,
        name="" if lacks_machine else stored.name,
        combination=stored.combination,
        platform=platform,
        emulate=emulate or lacks_machine,
        optimisation=level,
        lto=stored.toolchain.lto,
        cc=cc,
        cflags=shlex.join(extra),
        symmetric=stored.conditions.get("symmetric code", SYMMETRIC[0]),
        build_there=given.build_there or (stored.built_there and bool(given.connection)),
        settings=_settings(stored, rows, with_speed=not lacks_machine or bool(kernels)),
        counter=counter.name if counter and _insists(stored, is_exact, lacks_machine) else None,
        cpu=cpu,
        kernels=kernels,
    )
    # A board's file may no longer have the flags that it gave the run.
    is_as_stored = choices.cflags is None and not given.platform
    is_as_stored &= not board or set(board.cflags) <= set(stored.toolchain.flags)
    flags = stored.toolchain.flags if is_as_stored else _expected_flags(job, board)
    draft = Plan(stored, rows, job, flags, {}, (), foreign, {}, tuple(obstacles), tuple(remarks))
    return _with_code(draft, choices.trees, note)


def admitted(plan: Plan, note: Note) -> Plan:
    """Return the plan once it has consent, with the rows that lie in the file's directories."""
    by_trees: dict[tuple[Path, ...], list[Result]] = {}
    for row in plan.waiting:
        by_trees.setdefault(plan.trees[row.label], []).append(row)
    for trees, rows in by_trees.items():
        plan = _with_found(plan, rows, trees, note)
    return replace(plan, waiting=(), foreign={})


def samples_of(row: Result) -> int:
    return max(map(len, (*row.speed.values(), *row.instructions.values())), default=0)


def _emulator(stored: Run) -> str:
    counter = COUNTERS.get(stored.counter.name)
    return (counter and counter.connection) or "QEMU"


def _visible(text: str) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def _split(cflags: str) -> list[str]:
    try:
        return shlex.split(cflags)
    except ValueError as error:
        raise UsageError(f"--cflags: {error}") from error


def _rows(stored: Run, choices: Choices) -> tuple[Result, ...]:
    if not stored.results:
        raise MupqError("the run has no results to repeat")
    pairs = {(row.scheme, row.implementation) for row in stored.results}
    groups = {row.scheme: row.groups for row in stored.results}
    words = (choices.schemes, choices.excluded, choices.implementations)
    if not (chosen := pairs_named(pairs, groups, *words, " in this run")):
        raise UsageError("--exclude leaves no row of the run")
    return tuple(row for row in stored.results if (row.scheme, row.implementation) in chosen)


def _unsupported(stored: Run, rows: Sequence[Result]) -> list[str]:
    """Name the values that no command of this pqv8 could have been given."""
    symmetric = stored.conditions.get("symmetric code", SYMMETRIC[0])
    is_unknown = stored.counter.name not in COUNTERS
    texts = (stored.toolchain.compiler, *stored.toolchain.flags)
    problems = {
        f"the symmetric code '{symmetric}'": symmetric not in SYMMETRIC,
        f"the counter '{stored.counter.name}'": is_unknown,
        f"messages of {stored.message_bytes:,} bytes": stored.message_bytes > MAX_MESSAGE_BYTES,
        f"the CPU {stored.counter.cpu}": (stored.counter.cpu or 0) > MAX_CPU,
        "so many samples": max(map(samples_of, rows)) > MAX_ITERATIONS,
        "a NUL in its compiler or flags": any("\0" in each for each in texts),
    }
    return [
        f"The run has {what}, which this pqv8 cannot use." for what, so in problems.items() if so
    ]


def _platform(stored: Run, given: Job) -> str:
    """Return the run's board as -p names it. Only `board_file` is ever taken for a path."""
    if stored.board_file:
        return os.path.abspath(stored.board_file)  # noqa: PTH100 (never raises)
    name = stored.machine.board.removesuffix(_CUSTOM)
    if name != "native":
        return name
    is_arm = any(flag.startswith("-march=armv") for flag in stored.toolchain.flags)
    is_foreign = is_arm and host_board().architecture != find_board(DEFAULT_BOARD).architecture
    return DEFAULT_BOARD if is_foreign and not given.connection else name


def _board(platform: str, stored: Run, given: Job, obstacles: list[str]) -> Board | None:
    if platform == "native":
        if not given.connection:
            return host_board()
        isa = [flag for flag in stored.toolchain.flags if re.fullmatch(r"-march=[\w.+-]+", flag)]
        return replace(host_board(), cflags=tuple(isa[:1]))  # that machine will choose its own
    if platform == given.platform:
        return find_board(platform)
    if not (os.path.isfile(platform) if stored.board_file else platform in bundled_names()):  # noqa: PTH113
        obstacles.append(f"The board {platform} is missing. Name its file with -p.")
        return None
    try:
        return find_board(platform)
    except MupqError as error:
        obstacles.append(f"The board's file cannot be used: {error}")
        return None


def _runs_here(platform: str) -> bool:
    """Tell whether this machine runs the board's programs without an emulator."""
    if platform == "native" or platform in bundled_names() or os.path.isfile(platform):  # noqa: PTH113
        with suppress(MupqError):
            return not choose_target(platform).emulated
    return False


def _flags(stored: Run, board: Board | None, has_cpu: bool) -> tuple[str, str, list[str]]:
    """Take the run's flags apart: into the value of -o, the core's macro, and those of --cflags."""
    flags = list(stored.toolchain.flags)
    levels = (name for name, its in OPTIMISATIONS.items() if tuple(flags[: len(its)]) == its)
    if level := next(levels, ""):
        del flags[: len(OPTIMISATIONS[level])]
    if stored.toolchain.lto and flags[-1:] == ["-flto"]:
        flags.pop()
    macros = [flag for flag in flags if flag.startswith("-D") and flag[2:] in CORE_MACROS]
    for flag in (*(board.cflags if board else ()), *macros[:1]):
        if flag in flags:
            flags.remove(flag)
    if board and board.tune and not any(flag.startswith(ISA_FLAGS) for flag in flags):
        cores = (*board.tune, *(CORE_TITLES if has_cpu else ()))
        del flags[: flags[:1] in ([f"-mtune={core}"] for core in cores)]
    return level or "speed", macros[0] if macros else f"-D{core_macro(GENERIC)}", flags


def _expected_flags(job: Job, board: Board | None) -> tuple[str, ...]:
    own = (*board.cflags, *(f"-mtune={core}" for core in board.tune[:1])) if board else ()
    extra = (flag for flag in shlex.split(job.cflags) if flag != f"-D{core_macro(GENERIC)}")
    return (*OPTIMISATIONS[job.optimisation], *own, *extra, *["-flto"] * job.lto)


def _compiler(command: str) -> str:
    """Return the value of --cc that gives this command. gcc and clang find their own cross form."""
    for triple in filter(None, (each.triple for each in ARCHITECTURES.values())):
        plain = {f"{triple}-gcc": "gcc", f"clang --target={triple}": "clang"}
        command = plain.get(command, command)
    return shlex.quote(command) if os.path.isfile(command) else command  # noqa: PTH113


def _kernels(stored: Run, rows: Sequence[Result], given: Job, obstacles: list[str]) -> Path | bool:
    if all(row.kind != KERNELS.name for row in rows):
        if given.kernels:
            raise UsageError("--kernels names the file of a run of kernels, which this is not")
        return False
    if given.kernels or not stored.kernel_file:
        return given.kernels or True
    if not os.path.isfile(stored.kernel_file):  # noqa: PTH113
        obstacles.append(f"The kernels' file {stored.kernel_file} is missing. Give --kernels.")
    return Path(os.path.abspath(stored.kernel_file))  # noqa: PTH100


def _insists(stored: Run, is_exact: bool, lacks_machine: bool) -> bool:
    """Tell whether to ask for the run's counter by name. Otherwise the best is taken, as it was."""
    return is_exact or (stored.counter.forced and not lacks_machine)


def _settings(stored: Run, rows: Sequence[Result], with_speed: bool) -> Settings:
    """Measure what the rows have. Without speed, -i still decides the hashing share's inputs."""
    asked = stored.conditions.get("samples", "")
    return Settings(
        stored.seed,
        stored.message_bytes,
        int(asked) if re.fullmatch("[1-9][0-9]{0,5}", asked) else None,
        speed=with_speed and any(map(samples_of, rows)),
        stack=any(row.stack for row in rows),
        hashing=with_speed and any(row.hashing for row in rows),
        size=any(row.code_size for row in rows),
        prepared=any(row.prepared for row in rows),
    )


def _with_code(plan: Plan, given: Sequence[Path], note: Note) -> Plan:
    """Find the rows in the reviewer's trees, or else in ours. The others wait for the file's."""
    if given:
        plan = _with_found(plan, plan.rows, given, note)
        return replace(plan, trees={row.label: tuple(given) for row in plan.rows})
    # Code of ours may have the name of the author's own copy, and must not pass for it.
    plan = _with_found(plan, [r for r in plan.rows if not r.origin.startswith("/")], (), note)
    found, lost = {each.label for each in plan.job.catalog.implementations}, dict(plan.lost)
    trees: dict[str, tuple[Path, ...]] = {}
    for row in (row for row in plan.rows if row.label not in found):
        recorded = resume.trees_of(plan.stored, row.label)
        recorded = recorded or [Path(row.origin)] * row.origin.startswith("/")
        if absent := [tree for tree in recorded if not os.path.isdir(tree)]:  # noqa: PTH112
            lost[row.label] = f"{absent[0]} is missing. Say where it is with --schemes-from"
        elif recorded:
            trees[row.label] = tuple(tree.absolute() for tree in recorded)
            lost.pop(row.label, None)
    named = shlex.join(dict.fromkeys(str(tree) for its in trees.values() for tree in its))
    return replace(
        plan,
        trees=trees,
        waiting=tuple(row for row in plan.rows if row.label in trees),
        foreign={**plan.foreign, **({"--schemes-from": named} if named else {})},
        lost=lost,
    )


def _with_found(plan: Plan, rows: Sequence[Result], trees: Sequence[Path], note: Note) -> Plan:
    catalog, lost = plan.job.catalog, dict(plan.lost)
    for scheme in dict.fromkeys(row.scheme for row in rows):
        names = [row.implementation for row in rows if row.scheme == scheme]
        for asked, part, cause in _searched(scheme, names, trees, note):
            labels = [f"{scheme}/{name}" for name in asked]
            found = [each for each in part.implementations if each.label in labels]
            lost |= dict.fromkeys(set(labels) - {each.label for each in found}, cause)
            catalog = Catalog(
                (*catalog.implementations, *found), baselines=(*catalog.baselines, *part.baselines)
            )
    return replace(plan, job=replace(plan.job, catalog=catalog), lost=lost)


def _searched(
    scheme: str, names: Sequence[str], trees: Sequence[Path], note: Note
) -> Iterable[tuple[Sequence[str], Catalog, str]]:
    """Yield the names that were looked for, what was found, and why any of them was not."""
    absent = "its code was not found. Say where it is with --schemes-from"
    try:
        # Such a word would be taken for a directory, and bring in the code that lies there.
        if any(re.search(r"[/\0]|(^|,)\s*\.\.?\s*(,|$)", word) for word in (scheme, *names)):
            raise MupqError("that is not the name of a scheme and an implementation")
        catalog = discover.find(trees, [scheme], (), names, note=note)
    except MupqError as error:
        if len(names) > 1:
            for name in names:
                yield from _searched(scheme, [name], trees, note)
        else:
            yield names, Catalog(()), absent if isinstance(error, UsageError) else str(error)
        return
    causes = [*(each.message for each in catalog.failures), *catalog.missing, *catalog.absent]
    yield names, catalog, causes[0] if causes else absent
