"""What test and testvectors share: build, test each implementation, and print the verdicts."""

import argparse
import textwrap
from collections.abc import Callable
from functools import partial

from mupq.build import Built, Flavour
from mupq.cli import fleet, messages, options, planning, running
from mupq.cli.site import Site
from mupq.discover import Implementation
from mupq.errors import EXIT_FAILED, EXIT_INTERRUPTED, EXIT_OK
from mupq.run import BoardLostError, Harness, Tested, Verdict, compare_outputs
from mupq.run.findings import Sanitized

Test = Callable[[Harness, Implementation], Tested]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    options.add_build(parser)
    fleet.add_arguments(parser)
    running.add_timeout(parser)


def run(arguments: argparse.Namespace, test: Test) -> int:
    return fleet.run(arguments, partial(_test_all, test))


def _test_all(test: Test, arguments: argparse.Namespace, site: Site) -> int:
    plan, outcomes, connection = site.plan, site.build(), site.connect()
    sanitized = planning.wants_sanitizers(arguments)
    if sanitized:
        connection = Sanitized(connection)
    finished = {
        built.implementation.label: Tested(
            built.implementation, (Verdict("build", "fail", built.error),)
        )
        for built in outcomes
        if built.error
    }

    def work(built: Built) -> Tested:
        return test(Harness(connection, built.programs[Flavour.PLAIN]), built.implementation)

    def keep(built: Built, tested: Tested) -> str:
        finished[built.implementation.label] = tested
        failed = (verdict for verdict in tested.verdicts if verdict.outcome == "fail")
        first = next(failed, None)
        return f"FAILED ({first.check}): {first.detail.splitlines()[0]}" if first else "done"

    stopped = EXIT_OK
    try:
        programs = [built for built in outcomes if not built.error]
        running.work_through("Testing", connection, programs, work, keep, connection.slots)
    except KeyboardInterrupt:
        stopped = EXIT_INTERRUPTED
    except BoardLostError as error:
        messages.note(f"error: {error}")
        stopped = EXIT_FAILED

    in_order = [finished[each.label] for each in plan.implementations if each.label in finished]
    all_tested = compare_outputs(in_order)
    with fleet.turn_to_print():
        _print(plan, all_tested, sanitized)
    if stopped:
        return stopped
    failed = plan.problems or any(each.failed for each in all_tested)
    return EXIT_FAILED if failed or running.lacks_named_schemes(arguments, plan) else EXIT_OK


def _print(plan: planning.Plan, all_tested: list[Tested], sanitized: bool) -> None:
    tally = {"passed": 0, "failed": len(plan.problems), "not checked": 0}
    for tested in all_tested:
        passed = sum(verdict.outcome == "pass" for verdict in tested.verdicts)
        outcome = "failed" if tested.failed else "passed" if passed else "not checked"
        tally[outcome] += 1
        word = outcome.upper() if tested.failed else outcome
        print(f"{word}  {tested.implementation.label}  ({passed} of {len(tested.verdicts)} checks)")
        for verdict in tested.verdicts:
            if verdict.outcome != "pass":
                print(
                    textwrap.indent(
                        f"{verdict.check}: {verdict.outcome}: {verdict.detail}", " " * 8
                    )
                )
    for problem in plan.problems:
        print(f"FAILED  {problem.message}")
    for message in plan.missing:
        print(f"not tested  {message}")

    tally["not applicable"] = len(plan.skipped)
    tally["interrupted"] = len(plan.implementations) - len(all_tested)
    counts = ", ".join(f"{count} {outcome}" for outcome, count in tally.items() if count)
    target = plan.configuration.target
    manner = ", with AddressSanitizer and UBSan" if sanitized else ""
    print(f"{counts} on {target.board.name} ({target.connection}){manner}")
