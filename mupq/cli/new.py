"""pqv8 new"""

import argparse
import re
import shlex
import textwrap
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from mupq import variants
from mupq.cli import options
from mupq.cli.console import note, shortened
from mupq.discover import Catalog, Implementation, find, located, manifest
from mupq.discover.kernels import require_api
from mupq.errors import EXIT_OK, MupqError, UsageError, suggest
from mupq.names import folded, spelt

EXAMPLE = "pqv8 new snova-24-5-16-4-esk mine --extends aarch64"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scheme", metavar="SCHEME", help="one scheme's name")
    parser.add_argument("name", metavar="IMPL", help="the new implementation's name")
    parser.add_argument("--extends", metavar="BASE", help="its base (default: ref, or clean)")
    parser.add_argument("--asm", action="store_true", help="start an assembly file, not a C file")
    parser.add_argument(
        "--into",
        type=Path,
        metavar="DIR",
        help="write DIR/SCHEME/IMPL (default: beside the base in your checkout or tree, "
        "otherwise in ./variants)",
    )
    options.add_trees(parser)


def run(arguments: argparse.Namespace) -> int:
    name: str = arguments.name.lower()
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name):
        raise UsageError(
            f"'{arguments.name}' goes into symbols, so it may hold only a-z, 0-9, - and _"
        )
    words, trees = located([arguments.scheme], arguments.schemes_from, note)
    named = _the_scheme(trees, words, arguments.scheme).implementations
    scheme = named[0].scheme
    require_api(scheme)
    catalog = _the_scheme(trees, [scheme.name], scheme.name)
    tree = arguments.into or variants.default_tree(scheme)
    if tree and tree.resolve() not in map(Path.resolve, trees):
        trees.append(tree)
        # A variant that is there already may be the base.
        if any(manifest.find(directory, manifest.IMPL) for directory in tree.glob("*/*")):
            catalog = _the_scheme(trees, [scheme.name], scheme.name)
    for _, warning in catalog.warnings:
        note(f"warning: {warning}")
    _refuse_a_taken_name(catalog, name)
    base = _the_base(catalog, arguments.extends or named[0].name)

    kernels = variants.replaceable(base)
    chip = variants.chip_for(base)
    files = variants.starter_files(base, name, kernels, arguments.asm, bool(chip))
    directory = (tree / scheme.name if tree else shortened(scheme.directory)) / name
    variants.create(directory, files)

    choice = [scheme.name, "--impl", f"{base.name},{name}", *(("-p", chip) if chip else ())]
    choice += [flag for each in trees for flag in ("--schemes-from", str(each))]
    print(f"Started {scheme.name}/{name}, which extends {base.name} and replaces nothing yet.\n")
    print(f"Edit {directory / list(files)[-1]}\n")
    print(_replaceable(kernels))
    if chip and base.has_prepared_keys:
        print(f"\nTo have its prepared keys tested too, see {directory / next(iter(files))}")
    print(f"\nThen check it, and measure it beside {base.name}:")
    for verb in ("test", "bench"):
        print(f"  pqv8 {verb} {shlex.join(choice)}")
    return EXIT_OK


def _the_scheme(trees: Sequence[Path], words: Sequence[str], name: str) -> Catalog:
    catalog = find(trees, words)
    if not catalog.implementations:
        raise MupqError("\n".join([*catalog.missing, *(each.message for each in catalog.failures)]))
    schemes = {each.scheme.name for each in catalog.implementations}
    if len(schemes) > 1:
        raise UsageError(f"'{name}' matches {len(schemes)} schemes; name one")
    return catalog


def _refuse_a_taken_name(catalog: Catalog, name: str) -> None:
    """Refuse a name that differs from another only in punctuation, and shares its namespace."""
    taken = [each.name for each in catalog.implementations]
    taken += [failure.implementation for failure in catalog.failures if failure.implementation]
    for other in taken:
        if re.sub("[-_]", "", other.lower()) == re.sub("[-_]", "", name):
            scheme = catalog.implementations[0].scheme.name
            raise MupqError(f"{scheme}/{other} exists already; choose another name")


def _the_base(catalog: Catalog, wanted: str) -> Implementation:
    found = {each.name: each for each in catalog.implementations}
    *above, last = Path(wanted).parts or [wanted]
    scheme = catalog.implementations[0].scheme.name
    if not above or folded(above[-1]) == folded(scheme):
        wanted = spelt(last, [*found, *(each.implementation for each in catalog.failures)])
    for failure in catalog.failures:
        if failure.implementation == wanted:
            raise MupqError(failure.message)
    if wanted not in found:
        raise UsageError(
            f"there is no '{wanted}' to extend.{suggest(wanted, found)} "
            f"The scheme has: {', '.join(found)}."
        )
    return found[wanted]


def _replaceable(kernels: Sequence[variants.Kernel]) -> str:
    if not kernels:
        return "Define in it any function of the base that is not static."
    lines = ["Define in it any of these functions; the file lists their prototypes:"]
    for header, group in groupby(kernels, lambda kernel: kernel.header):
        text = f"{header}: {', '.join(kernel.name for kernel in group)}"
        lines += textwrap.wrap(text, 100, initial_indent="  ", subsequent_indent="      ")
    return "\n".join(lines)
