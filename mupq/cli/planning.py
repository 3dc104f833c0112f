"""What the options amount to: which implementations, built how."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import dataclass

from mupq.boards import choose_target, host_board
from mupq.build import Configuration, configure, obstacle
from mupq.build.configuration import require_static_library
from mupq.build.sanitizers import sanitized
from mupq.build.symmetric import with_pqclean_common
from mupq.cli.messages import note, subjects
from mupq.discover import Catalog, Implementation, find
from mupq.errors import MupqError
from mupq.store import Failure


@dataclass(frozen=True)
class Plan:
    """What a command will work on."""

    configuration: Configuration
    implementations: tuple[Implementation, ...]
    skipped: tuple[tuple[Implementation, str], ...]  # not applicable, with the reason
    problems: tuple[Failure, ...]  # each counts as a failure
    missing: tuple[str, ...] = ()  # which schemes could not be fetched, and why


def chosen(
    arguments: argparse.Namespace, default: Sequence[str] = ("all",), fetch: bool = True
) -> Catalog:
    """The schemes that the command line names. Their problems are printed."""
    trees = arguments.schemes_from
    names = arguments.schemes or (() if trees else default)
    catalog = find(trees, names, arguments.exclude, arguments.impl, fetch, note)
    for message in catalog.missing:
        note(message)
    for problem in catalog.failures:
        note(f"error: {problem.message}")
    return catalog


def wants_sanitizers(arguments: argparse.Namespace) -> bool:
    return bool(getattr(arguments, "sanitize", False))  # only `test` has the option


def plan(arguments: argparse.Namespace, default: Sequence[str] = ("all",)) -> Plan:
    return plan_for(arguments, chosen(arguments, default))


def plan_for(
    arguments: argparse.Namespace, catalog: Catalog, configuration: Configuration | None = None
) -> Plan:
    """Settle what to build and how, and tell the user what is left out."""
    if configuration is None:
        target = choose_target(arguments.platform, host_board())
        choices = (arguments.opt, arguments.lto, arguments.cc, arguments.cflags)
        configuration = configure(target, *choices)
    if wants_sanitizers(arguments):
        own_level = arguments.opt != "speed" or re.search(r"(^|\s)-O", arguments.cflags)
        configuration = sanitized(configuration, keep_optimisation=bool(own_level))
    require_static_library(configuration)
    if arguments.symmetric == "pqclean":
        configuration = with_pqclean_common(configuration, catalog.implementations, note)
    board = configuration.target.board
    for line in configuration.target.notes:
        note(line)

    reasons = [(each, obstacle(each, board)) for each in catalog.implementations]
    skipped = tuple((each, reason) for each, reason in reasons if reason)
    _note_skipped(skipped)
    applicable = tuple(each for each, reason in reasons if not reason)
    if not applicable:
        raise MupqError(f"none of the chosen implementations can run on {board.name}")
    return Plan(configuration, applicable, skipped, catalog.failures, catalog.missing)


def _note_skipped(skipped: Sequence[tuple[Implementation, str]]) -> None:
    for reason in dict.fromkeys(reason for _, reason in skipped):
        names = subjects([each for each, why in skipped if why == reason])
        note(f"Not applicable: {', '.join(names)}: {reason}")
