"""pqv8 export"""

import argparse
from pathlib import Path

from mupq import export
from mupq.cli import options
from mupq.discover import Implementation, discover, select
from mupq.discover.model import SOURCE_SUFFIXES
from mupq.errors import EXIT_OK, MupqError, UsageError

EXAMPLE = "pqv8 export snova-24-5-16-4-esk vendor/snova --impl aarch64"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scheme", metavar="SCHEME", help="one scheme's name")
    parser.add_argument("directory", metavar="DIR", type=Path, help="where the files go")
    parser.add_argument(
        "--impl", metavar="NAME", help="the implementation (default: aarch64 if there is one)"
    )
    parser.add_argument("--force", action="store_true", help="replace files in DIR that differ")
    options.add_trees(parser)


def run(arguments: argparse.Namespace) -> int:
    implementation = _the_implementation(arguments)
    directory: Path = arguments.directory
    files = export.contents(implementation)
    export.write(files, directory, arguments.force)
    options.note(f"Exported {implementation.label} to {directory}: {len(files)} files")
    others = [
        file.name
        for file in sorted(directory.iterdir())
        if file.suffix in SOURCE_SUFFIXES and file.name not in files
    ]
    if others:
        options.note(f"Also there, and not part of this export: {', '.join(others)}")
    return EXIT_OK


def _the_implementation(arguments: argparse.Namespace) -> Implementation:
    wanted = [arguments.impl] if arguments.impl else []
    catalog = select(discover(arguments.schemes_from), [arguments.scheme], [], wanted)
    if catalog.problems:
        raise MupqError("\n".join(problem.message for problem in catalog.problems))
    found = catalog.implementations
    schemes = {each.scheme.name for each in found}
    if len(schemes) > 1:
        raise UsageError(f"'{arguments.scheme}' matches {len(schemes)} schemes; name one")
    if wanted and len(found) > 1:
        raise UsageError(f"'{arguments.impl}' matches {len(found)} implementations; name one")
    return next((each for each in found if each.name == "aarch64"), found[0])
