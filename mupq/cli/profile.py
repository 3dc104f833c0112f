"""pqv8 profile"""

import argparse
import shlex
import sys
from collections.abc import Mapping

from mupq.build import Built, Configuration, Flavour, build, configure
from mupq.cli import building, messages, options, planning, running
from mupq.errors import EXIT_FAILED, EXIT_OK, MupqError, UsageError
from mupq.profile import inlining, recording, tables
from mupq.profile.cores import MODELS, core_named
from mupq.profile.mca import find_estimator
from mupq.report.model import WEAK_LEGEND, Notes, Section, is_weak, marked
from mupq.report.text import show
from mupq.run import Settings
from mupq.run.emulator import Emulator

EXAMPLE = "pqv8 profile snova-24-5-16-4-esk --impl aarch64 --inlined"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    options.add_build(parser)
    group = parser.add_argument_group("profiling")
    group.add_argument(
        "--inlined", action="store_true", help="break each function down by what is inlined into it"
    )
    group.add_argument(
        "--min-share",
        type=percentage,
        default=1.0,
        metavar="PERCENT",
        help="name the functions with at least this share (default: %(default)g)",
    )
    group.add_argument(
        "--mca",
        metavar="CORE",
        help=f"add llvm-mca's rough estimate for the hottest loops: {', '.join(MODELS)}",
    )
    running.add_inputs(group)
    running.add_timeout(group)


def percentage(text: str) -> float:
    value = float(text)
    if not 0 <= value <= 100:
        raise argparse.ArgumentTypeError("must be from 0 to 100")
    return value


def run(arguments: argparse.Namespace) -> int:
    if not arguments.schemes and not arguments.schemes_from:
        raise UsageError(f"name the scheme to profile, as in: {EXAMPLE}")
    estimator = None if arguments.mca is None else find_estimator(core_named(arguments.mca))
    target = recording.emulated_target(arguments.platform)
    emulator = recording.profiling_emulator()
    configuration = configure(target, arguments.opt, arguments.lto, arguments.cc, arguments.cflags)
    plan = planning.plan_for(arguments, planning.chosen(arguments), configuration)
    configuration = plan.configuration
    outcomes = building.build_with_progress(configuration, plan.implementations)
    programs = [built for built in outcomes if not built.error]
    rounds = Settings(arguments.seed, arguments.mlen).rounds(first=0, count=1)

    failed = len(programs) < len(outcomes) or bool(plan.problems)
    counted = estimated = False
    for built in programs:
        implementation = built.implementation
        messages.note(f"Profiling {implementation.label}")
        label = marked(implementation.label, implementation.scheme.security.status)
        try:
            profile = recording.record(configuration, emulator, built, rounds, arguments.timeout)
            chains = _chains(configuration, built, profile.words) if arguments.inlined else {}
            for operation in profile.operations:
                subject = (label, profile, operation, chains, arguments.min_share)
                _show(tables.functions_table(*subject))
                if chains and (inlined := tables.inlined_table(*subject)).rows:
                    _show(inlined)
            counted = True
            if estimator:
                _show(tables.loops_table(label, profile, chains, estimator))
                estimated = True
        except MupqError as error:
            messages.note(f"error: {implementation.label}: {error}")
            failed = True
    if estimator and estimated:
        _show(tables.estimate_notes(estimator))
    if counted:
        weak = any(is_weak(built.implementation.scheme.security.status) for built in programs)
        show([_method(arguments, configuration, emulator, weak)])
    return EXIT_FAILED if failed or running.lacks_named_schemes(arguments, plan) else EXIT_OK


def _show(section: Section) -> None:
    """At once, since the next may take long or fail."""
    show([section])
    if not sys.stdout.isatty():
        print(flush=True)


def _chains(
    configuration: Configuration, built: Built, words: Mapping[int, int]
) -> dict[int, inlining.Chain]:
    implementation = built.implementation
    messages.note("Building it again with -g, for the names of inlined functions")
    [twin] = build(inlining.with_debug_information(configuration), [implementation])
    if twin.error:
        raise MupqError(f"it does not build with -g:\n{twin.error}")
    program = twin.programs[Flavour.PLAIN]
    return inlining.find_chains(configuration.toolchain, program, words, implementation.namespace)


def _method(
    arguments: argparse.Namespace, configuration: Configuration, emulator: Emulator, weak: bool
) -> Notes:
    lines = [
        f"Instructions, not cycles: counted exactly under QEMU {emulator.version}, in the build "
        f"for {configuration.target.board.name}.",
        f"{configuration.toolchain.version}, with {shlex.join(configuration.cflags)}.",
        f"One round, with seed {arguments.seed} and a message of {arguments.mlen} bytes. Each "
        "total is bench's first sample under QEMU, and not its median.",
        "A function's figures leave out the functions that it calls. Vector instructions are "
        "those on the SIMD and floating-point registers, with their loads and stores.",
    ]
    if configuration.symmetric == "pqclean":
        lines.append("With PQClean's symmetric code, except in schemes that need pqv8's streams.")
    if arguments.inlined:
        lines.append(
            f"'{tables.INSIDE}f' is the part of the function above it that came from inlining f. "
            "An inlined function's figures hold those inlined into it, so such rows overlap."
        )
    if weak:
        lines.append(WEAK_LEGEND)
    return Notes("Method", tuple(lines))
