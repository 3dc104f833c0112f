"""The README of a cipher's export."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from mupq.boards import Board
from mupq.discover import Implementation
from mupq.discover.prepared import inherits_unclaimed
from mupq.export.fixed_key import HEADER
from mupq.export.folder import LICENCE_SECTION, joined, opening, source_patterns
from mupq.export.kat import FOLDER, SCRIPT
from mupq.export.sources import code_block
from mupq.kinds import FIXED_KEY
from mupq.store import CodeSize

_Paragraphs = list[str | Literal[False] | None]

_SECRET = f"""\
**This folder is secret.** `{HEADER}` holds the key, and so does whatever is compiled from it:
objects, libraries, `{FOLDER}/kat`, firmware images and the chip's flash. Keep them out of version
control and build caches, and set the chip's lock bits."""
_NO_CHIP = """\
pqv8 runs code for AVR under simavr only: nothing here has run on a real chip."""
_UNUSED = """\
Compile with `-ffunction-sections` and link with `-Wl,--gc-sections` to drop the functions that you
do not call."""
_PREPARED = """\
To encrypt many times under one key, prepare it once; the output is the same. What is prepared is as
secret as the key, so wipe it after use, and it is no storage format."""
_UNCLAIMED = """\
This variant does not claim `prepared-keys`, so the KAT does not cover its base's functions for
them. Do not call those, even if `api.h` declares them."""
_FIXED = f"""\
The key of `{HEADER}` is part of the code, which then needs no round keys in RAM. The nonce is free,
and must never repeat under that key: not after a reset, nor on another chip with the same firmware.
To change the key, export again."""
_FIXED_EXAMPLE = """\
#include <stdint.h>
#include "api.h"
static uint8_t context[CRYPTO_FIXEDCONTEXTBYTES]; /* secret too */
static uint8_t nonce[CRYPTO_NONCEBYTES]; /* new for each message, in the bytes after the counter */
static uint8_t text[] = "hello";
int main(void) {
    crypto_stream_fixed_set_nonce(context, nonce);
    return crypto_stream_fixed_xor(text, text, 5, context) != 0;
}
"""
_NO_FIXED = """\
The fixed-key form is left out, though its functions are declared. `pqv8 export` adds it for your
key with `--fixed-key KEYFILE`."""
_KAT = f"""\
A compiler can miscompile cryptographic code so that round trips still work. Run the known-answer
test (KAT) whenever the compiler or its flags change, with your own in place of these:

```sh
sh {SCRIPT} {{compiler}}
```

It exits with 0 only for the expected answer, and with 1 for a wrong one, a crash, or `TIMEOUT`
seconds without progress (60). Keep `{FOLDER}/` out of your own build."""
_KAT_ON_AVR = f"""\
With `avr-gcc` it runs under the `simavr` command, on the chip that `-mmcu` names, which needs
USART0 and 2 KiB of RAM. After a crash simavr listens for a debugger on TCP port 1234, until the
script ends it a moment later. With `RUN=true` before the command, `{FOLDER}/kat` is only built.
That firmware judges itself, and prints over USART0 at 9600 baud, 8N1. It expects a clock of 16 MHz,
unless a flag such as `-DF_CPU=8000000` gives another."""
_KAT_ELSEWHERE = """\
With a cross compiler for Linux, add `-static` and put `RUN=qemu-aarch64`, or its like, before the
command."""
_NO_ANSWER = f"""\
**No answer is known,** since the scheme stores none. So the KAT prints its digest and exits with 2.
Put a digest that you trust into `{FOLDER}/expected.c`."""


@dataclass(frozen=True)
class Answer:
    """As struct kat_answer in cipher_kat/kat.h."""

    records: int
    digest: str
    is_file: bool = False

    def __str__(self) -> str:
        if self.is_file:
            return f"all {self.records} records of NIST's KAT file"
        return "one record" if self.records == 1 else f"{self.records} records"


@dataclass(frozen=True)
class Memory:
    """What bench would report for the exported files, in bytes."""

    plain: CodeSize
    prepared: CodeSize  # of the files that only prepared keys need
    stack: Mapping[str, int]  # by operation
    build: str


@dataclass(frozen=True)
class Contents:
    """A cipher's folder, before its README and its KAT."""

    implementation: Implementation  # without what is left out
    files: Mapping[str, bytes]
    compiler: Sequence[str]  # with its flags
    chip: Board | None  # the microcontroller that it is for
    usual: Answer
    full: Answer
    memory: Memory | None
    failure: str  # of its check during the export

    @property
    def has_fixed_key(self) -> bool:
        return FIXED_KEY in self.implementation.claims


def readme(contents: Contents, whole: Implementation) -> str:
    """`whole` is the implementation with what the export leaves out."""
    each, files = contents.implementation, contents.files
    title, *facts = opening(each.scheme, each.name)
    security = each.scheme.security
    command = f"{shlex.join(contents.compiler)} -c {source_patterns(files)}"
    return joined(
        [
            title,
            contents.has_fixed_key and _SECRET,
            *facts,
            security.status == "ok" and security.note and f"Security: {security.note}",
            f"This folder needs nothing else. Compile it with `{command}`, include `api.h` from C "
            "or C++, and link the objects.",
            contents.chip and f"Give `-mmcu` your own chip. {_NO_CHIP}",
            *_usage(contents),
            *_prepared(contents, whole),
            "## Known-answer test",
            _KAT.format(compiler=shlex.join(contents.compiler)),
            _coverage(contents),
            (contents.chip or not each.requirements) and _KAT_ON_AVR,
            not contents.chip and _KAT_ELSEWHERE,
            contents.failure and f"**It did not pass during the export:** {contents.failure}",
            "## Memory",
            *_memory(contents),
            *LICENCE_SECTION,
        ]
    )


def _declaring(contents: Contents, function: str) -> str:
    """Name the header that declares a function of the API; nothing if none does."""
    declaration = re.compile(rf"\bint\s+{function}\s*\(".encode())
    headers = (name for name in contents.files if name.endswith(".h"))
    return next((name for name in headers if declaration.search(contents.files[name])), "")


def _usage(contents: Contents) -> _Paragraphs:
    each, kind = contents.implementation, contents.implementation.scheme.kind
    header = _declaring(contents, kind.prepared.plain_functions[0])
    framework = f"{kind.directory}.h"
    if header and header != framework:
        return [code_block(each, kind.example, ""), f"`{header}` describes the functions."]
    # NIST's and SUPERCOP's api.h has only sizes.
    lines = f'#include "api.h"\n#include "{header or f"{FOLDER}/{framework}"}"\n'
    return [code_block(each, kind.example.replace('#include "api.h"\n', lines), "")]


def _prepared(contents: Contents, whole: Implementation) -> _Paragraphs:
    each = contents.implementation
    if not each.has_prepared_keys:
        return ["## Prepared keys", _UNCLAIMED] if inherits_unclaimed(each) else []
    functions = ", ".join(f"`{name}`" for name in each.scheme.kind.prepared.functions)
    found: _Paragraphs = ["## Prepared keys", _PREPARED, f"The functions are {functions}."]
    if contents.has_fixed_key:
        return [*found, "## The fixed key", _FIXED, code_block(each, _FIXED_EXAMPLE, "")]
    return [*found, FIXED_KEY in whole.claims and _NO_FIXED]


def _coverage(contents: Contents) -> str:
    if not contents.usual.digest:
        return _NO_ANSWER
    sentences = [f"It compares the SHA-256 of {contents.usual} with the scheme's stored one."]
    if contents.full != contents.usual:
        sentences.append(f"With `-DKAT_FULL` among the flags it takes {contents.full}.")
    if contents.implementation.has_prepared_keys:
        sentences.append("Prepared keys must give the same output for each.")
    if contents.has_fixed_key:
        sentences.append("The fixed-key form must agree with `crypto_stream_xor` under your key.")
    return " ".join(sentences)


def _memory(contents: Contents) -> _Paragraphs:
    if not (memory := contents.memory):
        return ["Flash, RAM and stack have not been measured here: `pqv8 bench` gives them."]
    rows = ["| Files | Flash | Static RAM |", "|---|--:|--:|"]
    sizes = {"Those that the example needs": memory.plain, "The others add": memory.prepared}
    rows += (f"| {n} | {s.flash} | {s.ram} |" for n, s in sizes.items() if s.total)
    stack = ", ".join(
        f"{operation} {size}"
        for operation, size in memory.stack.items()
        if contents.has_fixed_key or not operation.startswith("fixed-")
    )
    return [
        f"In bytes, as built by {memory.build}. Other compilers and flags need other amounts.",
        "\n".join(rows),
        f"Those are whole files, with the library routines that they call. {_UNUSED}",
        f"Stack, with the return address and without interrupts: {stack}.",
    ]
