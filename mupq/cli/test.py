"""pqv8 test"""

import argparse
import textwrap
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from mupq import constant_time, engine
from mupq.cli import kernels, options
from mupq.cli.console import Console, run_each
from mupq.constant_time import reveals
from mupq.constant_time.sampling import DEFAULT_SECRETS, MIN_SECRETS
from mupq.discover import Catalog
from mupq.errors import EXIT_FAILED, EXIT_INTERRUPTED, BoardLostError, UsageError
from mupq.run.checks import KAT_KEYS, SLOW_SECONDS

EXAMPLE = "pqv8 test 'snova-24-5-*' --records 100"

_MAX_SECRETS = 256
_INDENT = " " * 8


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that testvectors has too."""
    options.add_selection(parser)
    options.add_build(parser)
    options.add_boards(parser)
    options.add_timeout(parser)
    parser.add_argument(
        "--strict",
        action="store_true",
        help="fail also for whatever is 'not checked', and for a scheme that cannot be fetched",
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_common_arguments(parser)
    parser.add_argument(
        "--records",
        type=int,
        choices=list(KAT_KEYS),
        default=1,
        help="how many of NIST's KAT records to check (default: 1)",
    )
    parser.add_argument(
        "--budget",
        type=options.seconds,
        default=SLOW_SECONDS,
        metavar="SECONDS",
        help="seconds for each check that sweeps many cases; if one record takes longer, "
        "run only the checks that reuse it (default: %(default)g)",
    )
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument(
        "--sanitize",
        action="store_true",
        help="test with AddressSanitizer and UBSan, guard pages and bad input",
    )
    modes.add_argument(
        "--ct", action="store_true", help="check that no branch or address depends on a secret"
    )
    group = parser.add_argument_group("with --ct")
    kernels.add_argument(
        group, "check this file's kernels, or the scheme's own, in place of its operations"
    )
    group.add_argument(
        "--reveals",
        type=Path,
        metavar="FILE.yml",
        help="what schemes make public on purpose, declared outside their trees",
    )
    group.add_argument(
        "--method", choices=list(constant_time.METHODS), help="only this one (default: both)"
    )
    group.add_argument(
        "--secrets",
        type=options.whole_number(MIN_SECRETS, _MAX_SECRETS),
        metavar="COUNT",
        help="how many secrets to trace "
        f"(default: {DEFAULT_SECRETS}, and down to {MIN_SECRETS} for slow code)",
    )


def run(arguments: argparse.Namespace) -> int:
    a = arguments
    job = options.connected_job(a, records=a.records, test_budget=a.budget, sanitize=a.sanitize)
    if a.ct:
        return _constant_time(a, replace(job, kernels=kernels.chosen(a)))
    for name in ("kernels", "reveals", "method", "secrets"):
        if getattr(a, name) not in (None, False):
            raise UsageError(f"--{name} needs --ct")
    return run_suite(a, job, engine.test)


def run_suite(
    arguments: argparse.Namespace,
    base: engine.Job,
    suite: Callable[[engine.Job, Console], engine.Report],
) -> int:
    """Run the suite on each board, and print its results."""

    def command(job: engine.Job, console: Console) -> int:
        report = suite(job, console)
        if lost := isinstance(report.stopped, BoardLostError):
            console.note(f"error: {report.stopped}")
        with console.printing():
            _print(job, report, arguments.strict)
        if report.stopped:
            return EXIT_FAILED if lost else EXIT_INTERRUPTED
        outcomes = {result.outcome for tested in report.tested for result in tested.results}
        return _exit_status(arguments, job, console, "fail" in outcomes, "not checked" in outcomes)

    return run_each(options.jobs(arguments, base), command)


def _exit_status(
    arguments: argparse.Namespace, job: engine.Job, console: Console, failed: bool, gaps: bool
) -> int:
    """Return the status. `gaps` says whether anything was 'not checked'."""
    if refused := arguments.strict and (gaps or bool(job.catalog.missing)):
        console.note("With --strict, what was not checked is a failure.")
    return options.exit_status(arguments, job.catalog, failed or refused)


def _print(job: engine.Job, report: engine.Report, strict: bool) -> None:
    tally = Counter({"passed": 0, "failed": len(job.catalog.failures), "not checked": 0})
    for tested in report.tested:
        counts = Counter[str](result.outcome for result in tested.results)
        passed, due = counts["pass"], counts.total() - counts["not claimed"]
        failed = tested.failed or (strict and counts["not checked"] > 0)
        outcome = "failed" if failed else "passed" if passed else "not checked"
        tally[outcome] += 1
        shown = outcome.upper() if failed else outcome
        print(f"{shown}  {tested.implementation.label}  ({passed} of {due} checks)")
        for each in tested.results:
            if each.outcome != "pass" or each.summary:
                print(textwrap.indent(f"{each.check}: {each.outcome}: {each.summary}", _INDENT))
    tally.update({"not applicable": len(report.skipped), "interrupted": report.untested})
    manner = ", with AddressSanitizer and UBSan" if job.sanitize else ""
    place = f"on {report.machine.board} ({report.machine.connection}){manner}"
    _conclude(job.catalog, "FAILED", "not tested", tally, place)


def _constant_time(arguments: argparse.Namespace, job: engine.Job) -> int:
    elsewhere = [job.connection.name] if job.connection else []
    elsewhere += [name for name in ("boards", "build_there") if getattr(arguments, name)]
    if elsewhere:
        flag = f"--{elsewhere[0].replace('_', '-')}"
        raise UsageError(f"--ct runs on this machine, so it excludes {flag}", "-p picks a build")
    if job.kernels and arguments.reveals:
        raise UsageError("--kernels excludes --reveals", "a probe says for itself what is public")

    job = replace(job, catalog=options.catalog(arguments, default=("snova",)))
    schemes = [each.scheme for each in job.catalog.implementations]
    declarations = reveals.read(arguments.reveals, schemes)
    methods = [arguments.method] if arguments.method else list(constant_time.METHODS)
    tally = Counter({"pass": 0, "fail": len(job.catalog.failures), "not checked": 0})
    unproven, console = False, Console()
    with engine.open_session(job, console) as session:
        results = constant_time.check(session, methods, declarations, arguments.secrets)
        with closing(results):  # which stops the programs, however this ends
            for implementation, result in results:
                summary, *more = result.summary.splitlines()
                lines = [f"{result.outcome}  {implementation.label}  {result.check}  ({summary})"]
                lines += [textwrap.indent(line, _INDENT) for line in (*more, *result.details)]
                print("\n".join(lines), flush=True)
                tally[result.outcome] += 1
                # Valgrind may see another architecture's code, so it cannot make up for a trace.
                unproven |= result.check == methods[0] and result.outcome != "pass"
    c = session.configuration
    tally["not applicable"] = len(session.skipped) if job.kernels else 0
    place = f"for {c.board.name} ({' '.join((c.toolchain.family, *c.cflags))})"
    _conclude(job.catalog, "fail", "not checked", tally, place)
    failed = tally["fail"] > 0 or unproven
    return _exit_status(arguments, job, console, failed, tally["not checked"] > 0)


def _conclude(catalog: Catalog, failed: str, absent: str, tally: Counter[str], place: str) -> None:
    """Print the schemes that could not be read or fetched, and the tally."""
    for failure in catalog.failures:
        print(f"{failed}  {failure.message}")
    for message in catalog.missing:
        print(f"{absent}  {message}")
    print(", ".join(f"{count} {outcome}" for outcome, count in tally.items() if count), place)
