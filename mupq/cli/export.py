"""pqv8 export"""

import argparse
import shlex
from contextlib import suppress
from functools import partial
from pathlib import Path

from mupq import export
from mupq.boards import AARCH64, Board, find_board, host_board, platform_named
from mupq.cli import console, options
from mupq.discover import Implementation, find, manifest
from mupq.discover.kernels import require_api
from mupq.discover.model import SOURCE_SUFFIXES
from mupq.discover.standards import STANDARDS
from mupq.errors import EXIT_OK, MupqError, UsageError
from mupq.export.fixed_key import HEADER
from mupq.export.kat import SCRIPT
from mupq.kinds import FIXED_KEY
from mupq.names import folded

EXAMPLE = "pqv8 export snova-24-5-16-4-esk vendor/snova -p rpi4"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scheme", metavar="SCHEME", help="one scheme's name")
    parser.add_argument("directory", metavar="DIR", type=Path, help="where the files go")
    parser.add_argument(
        "--impl",
        metavar="NAME",
        help="the implementation (default: aarch64, or for an AVR avr, if there is one)",
    )
    parser.add_argument(
        "-p",
        "--platform",
        type=platform_named,
        help="tune for this board's core: native, a name from 'pqv8 list --platforms', or a board "
        "file (default: the code that does well on most cores)",
    )
    parser.add_argument(
        "--layout",
        choices=("flat", "pqclean"),
        default="flat",
        help="a folder that needs nothing else (default), or a scheme for a PQClean or mupq tree",
    )
    parser.add_argument(
        "--cflags",
        default="",
        metavar="FLAGS",
        help="for a microcontroller: the flags of the README's commands and figures, such as "
        "--cflags=-mmcu=atmega328p",
    )
    parser.add_argument(
        "--fixed-key",
        type=Path,
        metavar="KEYFILE",
        help="add a stream cipher's fixed-key form, for the key in this file (hex or raw bytes)",
    )
    parser.add_argument("--force", action="store_true", help="replace files in DIR that differ")
    options.add_trees(parser)


def run(arguments: argparse.Namespace) -> int:
    board = _the_board(arguments.platform)
    chip = board if board and board.architecture.firmware else None
    implementation = _the_implementation(arguments, (chip.architecture if chip else AARCH64).name)
    directory: Path = arguments.directory
    for_pqclean, is_cipher = arguments.layout == "pqclean", implementation.scheme.kind.is_cipher
    if is_cipher and for_pqclean:
        title = implementation.scheme.kind.title
        raise UsageError(f"PQClean and mupq have no {title}", "leave out --layout pqclean")
    if is_cipher and not board:
        board = chip = export.only_board(implementation)
    if arguments.cflags and not chip:
        raise UsageError(
            "--cflags is for a microcontroller's export, as with -p atmega128",
            f"give any other its flags when you compile it, or run {SCRIPT}",
        )
    key = _the_key(arguments.fixed_key, implementation)
    meta_path = manifest.find(directory, manifest.META) or directory / "META.yml"
    try:
        meta = export.pqclean_meta(implementation, meta_path) if for_pqclean else None
        if for_pqclean:
            files = export.pqclean_contents(implementation, board)
        elif is_cipher:
            cflags = arguments.cflags
            files = export.cipher_contents(implementation, board, cflags, key, console.note)
        else:
            files = export.flat_contents(implementation, board, console.note)
    except MupqError as error:
        raise MupqError(f"{implementation.label} cannot be exported: {error}") from error

    if for_pqclean:
        if directory.resolve().name != implementation.scheme.name:
            console.note(
                f"In a PQClean tree, {directory} must be named {implementation.scheme.name}"
            )
        directory /= implementation.name
    export.write(files, directory, arguments.force, secret=bool(key))
    if meta:
        export.write({meta_path.name: meta}, meta_path.parent, overwrite=True)
    console.note(f"Exported {implementation.label} to {directory}: {len(files)} files")
    if key:
        console.note("It holds your key: the folder, and all that is compiled from it, is secret.")
    elif FIXED_KEY in implementation.claims:
        console.note("The fixed-key form is left out: --fixed-key KEYFILE adds it.")
    if board and not is_cipher:
        console.note(export.tuning(implementation, board, files))
    if not for_pqclean:
        script = shlex.quote(str(directory / SCRIPT))
        compiler = shlex.join(export.compiler_for(board if is_cipher else None, arguments.cflags))
        console.note(f"Test it with your compiler and flags: sh {script} {compiler}")
    others = [
        file.name
        for file in sorted(directory.iterdir())
        if (file.suffix in SOURCE_SUFFIXES or file.name == HEADER) and file.name not in files
    ]
    if others:
        console.note(
            f"Also there, and not part of this export: {', '.join(others)}. "
            "Delete any that an earlier export left, since they may not link with this one."
        )
    return EXIT_OK


def _the_board(platform: str | None) -> Board | None:
    if platform is None:
        return None
    board = host_board() if platform == "native" else find_board(platform)
    for warning in board.warnings:
        console.note(f"warning: {warning}")
    return board


def _the_key(file: Path | None, implementation: Implementation) -> bytes | None:
    if file is None:
        return None
    key = export.read_key(file, implementation)
    if key == bytes(range(len(key))):
        console.note(f"warning: {file} holds the key of the known answers, which is public")
    return key


def _the_implementation(arguments: argparse.Namespace, preferred: str) -> Implementation:
    wanted = [arguments.impl] if arguments.impl else []
    choose = partial(find, arguments.schemes_from, [arguments.scheme], [], note=console.note)
    catalog = None
    if not wanted and folded(arguments.scheme) in map(folded, STANDARDS):
        with suppress(UsageError):  # asking for all would fetch its rivals too
            catalog = choose([preferred])
    catalog = catalog or choose(wanted)
    if catalog.failures or catalog.missing:
        raise MupqError("\n".join([*catalog.missing, *(each.message for each in catalog.failures)]))
    found = catalog.implementations
    require_api(found[0].scheme)
    schemes = {each.scheme.name for each in found}
    if len(schemes) > 1:
        raise UsageError(f"'{arguments.scheme}' matches {len(schemes)} schemes; name one")
    if wanted and len(found) > 1:
        raise UsageError(f"'{arguments.impl}' matches {len(found)} implementations; name one")
    # A fixed key is wanted, so an implementation that has the form goes before one that has not.
    found = tuple(e for e in found if arguments.fixed_key and FIXED_KEY in e.claims) or found
    return next((each for each in found if each.name == preferred), found[0])
