"""pqv8 completion, and the answers that the shell then asks for."""

import argparse
import importlib
import os
from collections.abc import Mapping
from importlib.util import find_spec

from mupq._bootstrap import COMPLETION_DEPENDENCY, remedy
from mupq.boards import bundled_boards
from mupq.build import OPTIMISATIONS
from mupq.discover import find, groups_of
from mupq.errors import EXIT_OK, MupqError

EXAMPLE = "pqv8 completion bash > ~/.local/share/bash-completion/completions/pqv8"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), help="the shell to write it for")


def run(arguments: argparse.Namespace) -> int:
    _require_the_library()
    from argcomplete.shell_integration import shellcode

    print(shellcode(["pqv8"], shell=arguments.shell))
    return EXIT_OK


def answer(verbs: Mapping[str, str]) -> None:
    """Tell the shell what may follow on its line, and end the process."""
    _require_the_library()
    import argcomplete

    overview = argparse.ArgumentParser()
    overview.add_argument("--version", action="store_true", help="show the version")
    subparsers = overview.add_subparsers()
    typed = os.environ.get("COMP_LINE", "").split()
    for verb, summary in verbs.items():
        parser = subparsers.add_parser(verb, help=summary)
        if verb in typed:  # importing them all would keep the user waiting
            importlib.import_module(f"mupq.cli.{verb}").add_arguments(parser)
            for action in parser._actions:
                if completer := _COMPLETERS.get(action.dest):
                    vars(action)["completer"] = completer
    argcomplete.autocomplete(overview, always_complete_options=False)


def _require_the_library() -> None:
    if not find_spec(COMPLETION_DEPENDENCY):
        raise MupqError(
            f"completion needs {COMPLETION_DEPENDENCY}.\n{remedy([COMPLETION_DEPENDENCY])}"
        )


def _schemes(parsed_args: argparse.Namespace, **_: object) -> list[str]:
    catalog = find(getattr(parsed_args, "schemes_from", []), ["all", "lightweight"], fetch=False)
    schemes = [each.scheme for each in catalog.implementations]
    return sorted({name for each in schemes for name in (each.name, "all", *groups_of(each))})


def _implementations(parsed_args: argparse.Namespace, **_: object) -> list[str]:
    catalog = find(getattr(parsed_args, "schemes_from", []), ["all", "lightweight"], fetch=False)
    return sorted({each.name for each in catalog.implementations})


def _platforms(**_: object) -> list[str]:
    return ["native", *bundled_boards()]


def _optimisations(**_: object) -> list[str]:
    return list(OPTIMISATIONS)


_COMPLETERS = {
    **dict.fromkeys(("scheme", "schemes", "exclude"), _schemes),
    **dict.fromkeys(("impl", "extends", "baseline"), _implementations),
    "platform": _platforms,
    "opt": _optimisations,
}
