"""Shows where an implementation's instructions and modelled cycles go. No run stores any of it."""

import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mupq.binary import disassemble
from mupq.build.symmetric import PROVIDERS
from mupq.connect.qemu import Qemu
from mupq.engine import Job, Progress, Session, open_session
from mupq.errors import MupqError
from mupq.profile import cycles, recording, tables
from mupq.report.model import WEAK_LEGEND, Notes, Section, is_weak, marked
from mupq.run.estimates import described


def profile(
    job: Job,
    progress: Progress,
    show: Callable[[Section], None],
    inlined: bool = False,
    min_percent: float = 1.0,
    listed_loops: int = 3,
    caveat: str = "",
    iteration: int | None = None,
) -> bool:
    """Profile the job under QEMU, and return whether every implementation got its tables.

    Each is shown at once, since the next may take long or fail. `caveat` is about the job's core.
    """
    with open_session(replace(job, emulate=True), progress) as session:
        c, qemu = session.configuration, session.connection
        if not (isinstance(qemu, Qemu) and c.board.architecture.decodable):
            remedy = "name such a board with -p"
            if c.board.architecture.firmware:
                remedy += (
                    f". On {c.board.name}, bench gives each operation's cycles, and test has the "
                    f"check {', '.join(c.board.architecture.checks)}"
                )
            raise MupqError("a profile needs a build for AArch64", remedy)
        qemu.emulator.require_plugins("a profile")
        outcomes = session.build()
        programs = [built for built in outcomes if not built.error]
        counted = finished = 0
        choices: list[str] = []
        for built in programs:
            implementation = built.implementation
            progress.note(f"Profiling {implementation.label}")
            label = marked(implementation.label, implementation.scheme.security.status)
            try:
                counter = job.counter or "qemu"
                found = recording.record(c, qemu, built, job.settings, counter, iteration)
                choices += _choices(implementation.label, found)
                chains = {}
                if inlined:
                    progress.note("Building it again with -g, for the names of inlined functions")
                    chains = recording.inline_chains(c, built, found)
                for operation in found.operations:
                    subject = (label, found, operation, chains, min_percent)
                    show(tables.functions_table(*subject))
                    if chains and (table := tables.inlined_table(*subject)).rows:
                        show(table)
                counted += 1
                if session.core:
                    shown = cycles.Tables(label, session.core.name, found, chains)
                    for section in shown.by_function(min_percent):
                        show(section)
                    listing = partial(disassemble, c.toolchain, built.program)
                    for section in shown.loops(listed_loops, listing):
                        show(section)
                finished += 1
            except MupqError as error:
                progress.note(f"error: {implementation.label}: {error}")
        if session.core and counted:
            show(cycles.notes(described(session.core), caveat))
        if counted:
            weak = any(is_weak(built.implementation.scheme.security.status) for built in programs)
            show(_method(session, qemu.emulator.version, iteration or 0, choices, weak))
        return finished == len(outcomes)


def _choices(label: str, found: recording.Profile) -> list[str]:
    """Say which iteration each operation that retries was taken from."""
    return [
        f"{label}: {each.name} retries. This is iteration {each.iteration}, which has the fewest "
        f"attempts of the first {found.retrying[each.name]}, so the mean costs more."
        for each in found.operations
        if each.name in found.retrying
    ]


def _method(
    session: Session, qemu_version: str, iteration: int, choices: list[str], weak: bool
) -> Notes:
    c, settings = session.configuration, session.job.settings
    lines = [
        f"Instructions, not cycles: counted exactly under QEMU {qemu_version}, in the build "
        f"for {c.board.name}.",
        f"{c.toolchain.version}, with {shlex.join(c.cflags)}.",
        f"Iteration {iteration}, with seed {settings.seed} and a message of "
        f"{settings.message_bytes} bytes. Each total is one of bench's samples, not its median.",
        *choices,
        "Inclusive and per call count the functions that a function calls, and the other figures "
        "leave them out. Vector instructions are "
        "those on the SIMD and floating-point registers, with their loads and stores.",
    ]
    if provider := PROVIDERS.get(c.symmetric):
        lines.append(
            f"With {provider.pin.project}'s symmetric code, in the schemes that can take it."
        )
    return Notes("Method", (*lines, *([WEAK_LEGEND] if weak else [])))
