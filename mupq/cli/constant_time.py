"""pqv8 test --ct"""

import argparse
import os
import textwrap
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mupq.cli import messages, planning, running
from mupq.constant_time.methods import METHODS, Request, prepare
from mupq.constant_time.model import Finding
from mupq.constant_time.sampling import FEWEST_SECRETS, USUAL_SECRETS
from mupq.errors import EXIT_FAILED, EXIT_OK, UsageError

_MOST_SECRETS = 256


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("with --ct")
    group.add_argument(
        "--kernels",
        type=Path,
        metavar="FILE.c",
        help="check this file's probes in place of keypair and sign",
    )
    group.add_argument("--method", choices=METHODS, help="only this one (default: both)")
    group.add_argument(
        "--secrets",
        type=running.whole_number(FEWEST_SECRETS, _MOST_SECRETS),
        metavar="COUNT",
        help="how many secrets to trace "
        f"(default: {USUAL_SECRETS}, and down to {FEWEST_SECRETS} for slow code)",
    )


def check_usage(arguments: argparse.Namespace) -> None:
    if not arguments.ct:
        for name in ("kernels", "method", "secrets"):
            if getattr(arguments, name) is not None:
                raise UsageError(f"--{name} needs --ct")
        return
    for name in ("ssh", "uart", "boards", "build_there"):
        if getattr(arguments, name) not in (None, False):
            flag = f"--{name.replace('_', '-')}"
            raise UsageError(f"--ct runs on this machine, so it excludes {flag}; -p picks a build")
    if arguments.kernels and not (arguments.kernels.is_file() and arguments.kernels.suffix == ".c"):
        raise UsageError(f"--kernels must name a C file, and {arguments.kernels} is none")


def run(arguments: argparse.Namespace) -> int:
    plan = planning.plan(arguments, default=("snova",))
    request = Request(
        plan.configuration,
        arguments.cflags,
        arguments.kernels.resolve() if arguments.kernels else None,
        arguments.secrets,
        arguments.timeout,
        threading.Event(),
    )
    checks = {}
    for method in [arguments.method] if arguments.method else METHODS:
        messages.note(f"Building for {method}")
        checks[method] = prepare(method, request, plan.implementations)

    labels = [each.label for each in plan.implementations]
    jobs = [(label, method) for label in labels for method in checks]
    messages.note(f"Checking {running.counted(len(labels), 'implementation')}")
    tally = Counter({"pass": 0, "fail": len(plan.problems), "not checked": 0})
    # Valgrind may see another architecture's code, so it cannot make up for a missing trace.
    deciding, unproven = next(iter(checks)), False
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        try:
            findings = pool.map(lambda job: checks[job[1]][job[0]](), jobs)
            for (label, method), finding in zip(jobs, findings, strict=True):
                _print(label, method, finding)
                tally[finding.outcome] += 1
                unproven |= method == deciding and finding.outcome != "pass"
        except BaseException:
            request.cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise
    for problem in plan.problems:
        print(f"fail  {problem.message}")
    for message in plan.missing:
        print(f"not checked  {message}")

    built = plan.configuration
    counts = ", ".join(f"{count} {outcome}" for outcome, count in tally.items() if count)
    compiler = " ".join((built.toolchain.family, *built.cflags))
    print(f"{counts} for {built.target.board.name} ({compiler})")
    failed = tally["fail"] or unproven or running.lacks_named_schemes(arguments, plan)
    return EXIT_FAILED if failed else EXIT_OK


def _print(label: str, method: str, finding: Finding) -> None:
    summary, *more = finding.summary.splitlines()
    lines = [f"{finding.outcome}  {label}  {method}  ({summary})"]
    lines += [textwrap.indent(line, " " * 8) for line in (*more, *finding.details)]
    print("\n".join(lines), flush=True)
