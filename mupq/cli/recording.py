"""What a benchmark run records before its first sample, and where it is kept."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from mupq import store
from mupq.build import Built
from mupq.cli import messages
from mupq.cli.site import Site
from mupq.run import provenance, resume
from mupq.store import Counter, Failure, Machine, Run

MEASUREMENTS = {
    "speed": "speed",
    "stack": "stack use",
    "hashing": "the hashing share",
    "size": "code size",
}


def empty_run(
    arguments: argparse.Namespace,
    site: Site,
    outcomes: Sequence[Built],
    counter: Counter,
    machine: Machine,
) -> Run:
    plan = site.plan
    configuration, compiler = plan.configuration, plan.configuration.toolchain
    failures = list(plan.problems)
    failures += [
        Failure(each.implementation.scheme.name, each.implementation.name, "build", each.error)
        for each in outcomes
        if each.error
    ]
    conditions = {
        resume.BOARD: arguments.name or site.address or machine.board,
        "samples": str(arguments.iterations or "by the budget"),
        "measured": ", ".join(n for n in MEASUREMENTS if not getattr(arguments, f"no{n}")),
        "symmetric code": configuration.symmetric,
        **resume.source_digests(plan.implementations),
    }
    return Run(
        started=provenance.now(),
        revision=provenance.revision(),
        seed=arguments.seed,
        message_bytes=arguments.mlen,
        machine=machine,
        toolchain=store.Compiler(
            " ".join(compiler.cc), compiler.version, configuration.cflags, configuration.lto
        ),
        counter=counter,
        failures=tuple(failures),
        skipped=tuple(store.Skipped(i.scheme.name, i.name, why) for i, why in plan.skipped),
        warnings=(*plan.missing, *(site.remote.session.warnings if site.remote else ())),
        conditions=conditions,
    )


def begin(arguments: argparse.Namespace, record: Run) -> tuple[Path, Run]:
    """Stores it at once: a directory that cannot be written shows before the work, not after."""
    path = store.new_path(arguments.results, record)
    if arguments.resume:
        board = record.conditions[resume.BOARD]
        if found := resume.latest(arguments.results, board):
            path, record = found[0], resume.continued(*found, record)
            messages.note(f"Resuming {path}: {len(record.results)} measured already")
        else:
            messages.note(f"{arguments.results} has no run of {board} to resume; starting one")
    store.save(record, path)
    return path, record
