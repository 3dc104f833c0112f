"""Assembles a cipher's folder: its sources, its KAT, and on a microcontroller its memory figures.

cipher_kat/ is the KAT's program, with the harness's hash and adapter. Whatever is compiled during
the export has the sources' own fixed key: the user's goes into the finished files alone.
"""

import os
import shlex
from dataclasses import replace
from pathlib import Path

from mupq import paths
from mupq.boards import Board, bundled_boards
from mupq.build import (
    OPTIMISATIONS,
    PLAIN,
    Configuration,
    adapter,
    build,
    code_size,
    prepared_code_size,
    skip_reason,
)
from mupq.connect import connect
from mupq.discover import Implementation, lwc
from mupq.discover.model import SOURCE_SUFFIXES
from mupq.discover.prepared import without_unclaimed
from mupq.errors import MupqError, Note, ProgramError, ignore
from mupq.export import fixed_key, trial
from mupq.export.cipher_readme import Answer, Contents, Memory, readme
from mupq.export.flat import flattened
from mupq.export.folder import core_for, with_c_linkage
from mupq.export.kat import FOLDER, SCRIPT, TIMEOUT_SECONDS, with_includes
from mupq.export.library import licences, with_library
from mupq.export.sources import own_files
from mupq.run import Harness, Settings, checks
from mupq.run.checks import KAT_KEYS

_PROGRAM = Path(__file__).with_name("cipher_kat")
_EXPECTED = """\
/* The SHA-256 of so many records, from the scheme's META.yml or its KAT file. */
#include "kat.h"

#ifdef KAT_FULL
const struct kat_answer kat_answer = {{
    {full.records}, {full.is_file:d}, "{full.digest}"}};
#else
const struct kat_answer kat_answer = {{
    {usual.records}, {usual.is_file:d}, "{usual.digest}"}};
#endif
"""


def only_board(implementation: Implementation) -> Board | None:
    """Return the microcontroller that it is for, if it runs on no other bundled board."""
    boards = [each for each in bundled_boards().values() if not skip_reason(implementation, each)]
    return boards[0] if boards and all(each.architecture.firmware for each in boards) else None


def compiler_for(board: Board | None, cflags: str = "") -> list[str]:
    """Return the command that the README and the KAT suggest. `cflags` are a microcontroller's."""
    if not (board and board.architecture.firmware):
        return ["cc", *OPTIMISATIONS["speed"], *(board.cflags if board else ())]
    flags = (
        trial.for_chip(board, cflags).cflags if cflags else (*OPTIMISATIONS["speed"], *board.cflags)
    )
    return [f"{board.architecture.triple}-gcc", *flags]


def cipher_contents(
    whole: Implementation,
    board: Board | None = None,
    cflags: str = "",
    key: bytes | None = None,
    note: Note = ignore,
) -> dict[str, bytes]:
    """Return the folder's files by path. Only with a `key` does it hold the fixed-key form."""
    implementation = without_unclaimed(whole if key else fixed_key.without_form(whole))
    core, prefix = core_for(implementation, board), implementation.namespace
    chip = board if board and board.architecture.firmware else None
    compiler = compiler_for(board, cflags)
    flat = flattened(implementation)
    own = own_files(implementation, flat, prefix, core, chip, cflags)
    files = with_library(implementation, flat, own, prefix, core=core)
    files["api.h"] = with_c_linkage(files["api.h"])
    files |= licences(implementation)
    if key:
        files[fixed_key.HEADER] = fixed_key.header(key)

    memory, failure = None, ""
    if chip:
        try:
            memory = _measured(whole, implementation, trial.for_chip(chip, cflags))
        except ProgramError as error:
            failure = str(error)
            note(f"{whole.label} did not pass during the export: {failure}")
        except MupqError as error:
            note(f"The README has no figures for flash and RAM: {error}")
    usual, full = _answers(implementation)
    contents = Contents(implementation, files, compiler, chip, usual, full, memory, failure)
    kat = _kat_files(contents)
    return files | {"README.md": readme(contents, whole).encode()} | kat


def _answers(implementation: Implementation) -> tuple[Answer, Answer]:
    """Return the stored answer that is checked by default, and the longest."""
    digests = implementation.scheme.digests
    stored = [Answer(count, digests[key]) for count, key in KAT_KEYS.items() if key in digests]
    if lwc.FILE_KEY in digests:
        stored.append(Answer(lwc.RECORDS, digests[lwc.FILE_KEY], is_file=True))
    stored = stored or [Answer(10, "")]
    return next((each for each in stored if each.records >= 10), stored[-1]), stored[-1]


def _measured(whole: Implementation, exported: Implementation, c: Configuration) -> Memory:
    """Check and measure the build that bench makes, less the files that the export leaves out."""
    [built] = build(c, [whole])
    if built.error:
        raise ProgramError(f"it does not build:\n{built.error}")
    harness = Harness(connect(c.target, TIMEOUT_SECONDS), built.programs[PLAIN])
    checks.check_before_measuring(harness, whole.scheme)
    iterations = Settings().iterations(0, 1)
    stack = dict(harness.memory(iterations).stack)
    if whole.has_prepared_keys:
        checks.check_prepared_kat(harness, whole.scheme, 1)
        stack |= replace(harness, prepared=True).memory(iterations).stack
    objects = zip(built.implementation.sources, built.objects, strict=True)
    kept = tuple(file for source, file in objects if source in exported.sources)
    built = replace(built, implementation=exported, objects=kept)
    build_name = f"{c.toolchain.version} with `{shlex.join(c.cflags)}`"
    return Memory(code_size(c, built), prepared_code_size(c, built), stack, build_name)


def _kat_files(contents: Contents) -> dict[str, bytes]:
    implementation = contents.implementation
    kind = implementation.scheme.kind
    own = [_PROGRAM / name for name in ("main.c", "machine.c", f"{kind.name}.c")]
    texts = with_includes([*own, paths.harness_dir() / "core/transcript.c"])
    above = ("api.h", fixed_key.HEADER)
    adapted = with_includes([kind.adapter], above)
    claims = "".join(f"#define {flag[2:]}\n" for flag in adapter.claim_flags(implementation))
    texts["adapter.c"] = claims + adapted.pop(kind.adapter.name)
    texts |= adapted
    texts["expected.c"] = _EXPECTED.format(usual=contents.usual, full=contents.full)

    sources = sorted(name for name in contents.files if name.endswith(SOURCE_SUFFIXES))
    lines = "\n".join(f'    "$kat"/../{shlex.quote(name)} \\' for name in sources)
    script = (_PROGRAM / "run.sh").read_text(encoding="utf-8").replace("@SOURCES@", lines)
    texts[Path(SCRIPT).name] = script.replace("@COMPILER@", shlex.join(contents.compiler))
    return {f"{FOLDER}/{name}": os.fsencode(text) for name, text in sorted(texts.items())}
