"""Hands a command to its verb's module, which is imported only then, and reports errors.

A verb's module has EXAMPLE, add_arguments(parser) and run(arguments) -> exit status.
"""

import argparse
import importlib
import io
import os
import sys
import textwrap
from collections.abc import Sequence
from contextlib import suppress

from mupq import __version__
from mupq.cli import sudo, termination
from mupq.errors import EXIT_FAILED, EXIT_INTERRUPTED, EXIT_USAGE, MupqError, UsageError, suggest

VERBS = {
    "bench": "check, then measure speed, stack, code size and hashing share",
    "test": "run the functional, negative and known-answer tests (KATs)",
    "testvectors": "check that all implementations of a scheme give the same bytes",
    "report": "turn stored runs into tables and plots",
    "paper": "make a paper's tables and plots from stored runs and one file of choices",
    "compare": "give speed-ups with intervals, between two runs or two implementations",
    "rerun": "repeat a stored run, and say whether its counts match",
    "profile": "show where each operation's instructions go",
    "build": "only build, and print each program's path",
    "list": "show the schemes, or the platforms",
    "doctor": "say what this machine or a board can do, and how to fix the rest",
    "new": "start a variant of an implementation",
    "adopt": "draft the manifest with which another project's checkout runs",
    "export": "copy one implementation into a folder that needs nothing else",
    "completion": "print the script that lets a shell complete pqv8's commands",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, given without the program's name, and return its exit status."""
    _open_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):  # an ASCII locale must not cost the tables
        sys.stdout.reconfigure(errors="backslashreplace")
    status = EXIT_FAILED
    # After SIGHUP there may be no terminal left to take a message.
    with termination.as_interruption() as signals, suppress(KeyboardInterrupt, OSError):
        status = _reporting_errors(list(sys.argv[1:] if argv is None else argv))
    return 128 + signals[0] if signals else status


def _open_closed_streams() -> None:
    """Put /dev/null in place of a closed stream, whose number the next file would get."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, errors="replace"))


def _reporting_errors(argv: list[str]) -> int:
    try:
        status = _dispatch(argv)
        sys.stdout.flush()
        return status
    except SystemExit as stop:  # argparse's way out, after --help or wrong usage
        return int(stop.code or 0)
    except MupqError as error:
        print(f"pqv8: {error}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        print("pqv8: interrupted", file=sys.stderr)
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        # The reader left, as head does. Keep Python from failing again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_FAILED
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"pqv8: {place}{error.strerror or error}", file=sys.stderr)
        return EXIT_FAILED


def _dispatch(argv: list[str]) -> int:
    if "_ARGCOMPLETE" in os.environ:  # set by the script of `pqv8 completion`
        importlib.import_module("mupq.cli.completion").answer(VERBS)
    if not argv:
        _overview().print_help(sys.stderr)
        return EXIT_USAGE
    verb = _overview().parse_args(argv[:1]).verb
    if verb not in VERBS:
        raise UsageError(f"no command is named '{verb}'.{suggest(verb, VERBS)} See pqv8 --help.")
    module = importlib.import_module(f"mupq.cli.{verb}")
    summary = VERBS[verb]
    parser = argparse.ArgumentParser(
        prog=f"pqv8 {verb}",
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog="example:\n" + textwrap.indent(module.EXAMPLE, "  "),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # an abbreviation would break when an option is added
    )
    module.add_arguments(parser)
    words = attach_cflags(argv[1:])
    if parser.get_default("lto") is None:
        arguments = parser.parse_intermixed_args(words)
    else:
        arguments = importlib.import_module("mupq.cli.options").parse_with_lto(parser, words)
    with sudo.giving_back(arguments.results if verb in ("bench", "rerun") else None):
        return int(module.run(arguments))


def attach_cflags(argv: list[str]) -> list[str]:
    """Join --cflags to its value, since argparse would take '-O2' for an option of ours."""
    attached: list[str] = []
    for argument in argv:
        if attached[-1:] == ["--cflags"]:
            attached[-1] += f"={argument}"
        else:
            attached.append(argument)
    return attached


def _overview() -> argparse.ArgumentParser:
    verbs = "\n".join(f"  {verb:13}{summary}" for verb, summary in VERBS.items())
    parser = argparse.ArgumentParser(
        prog="pqv8",
        usage="pqv8 [--help] [--version] COMMAND [options]",
        description="Test and benchmark post-quantum cryptography on 64-bit Arm.\n\n"
        f"commands:\n{verbs}",
        epilog="example:\n  pqv8 bench snova-24-5-16-4-esk\n\n"
        "'pqv8 COMMAND --help' lists a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"pqv8 {__version__}")
    parser.add_argument("verb", metavar="COMMAND", help=argparse.SUPPRESS)
    return parser
