"""An export's known-answer test (KAT): its files, its expected answer, and the stack it reports.

kat.c is its main program. The DRBG, the hash, the stack and the adapter are the harness's.
"""

import json
import os
import re
import shlex
import tempfile
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from mupq import paths, pins, store, tools
from mupq.boards.tuning import GENERIC
from mupq.build import Configuration, binding
from mupq.connect import Output, connect
from mupq.discover import Implementation, symbols
from mupq.discover.model import SOURCE_SUFFIXES
from mupq.errors import HangError, MupqError
from mupq.export import trial
from mupq.export.sources import has_pqclean_names, renamed
from mupq.run.checks import KAT_KEYS

FOLDER = "kat"
SCRIPT = f"{FOLDER}/run.sh"
PUBLISHED_RUN = "results/benchmarks.json"
TIMEOUT_SECONDS = 60.0  # for a run during the export

_RECORDS = (10, 1, 100)  # by preference: ten reach more of the code than one, and are still quick
_HARNESS_SOURCES = ("core/call.c", "core/rng.c", "core/transcript.c", "platform/memory.c")
_INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)
_MESSAGE_BYTES = "#define HARNESS_MESSAGE_BYTES (*mlen) /* kat.c leaves it there */\n"
_SCRIPT = """\
#!/bin/sh
# Builds and runs the known-answer test: sh run.sh [COMPILER FLAG...]
# RUN goes before the program, such as RUN=qemu-aarch64. With RUN=true it is only built.
set -e
[ $# -gt 0 ] || set -- cc -O3
kat=$(dirname -- "$0")
rm -f "$kat/kat"
"$@" -o "$kat/kat" "$kat"/*.c \\
{sources}    -lm
exec $RUN "$kat/kat"
"""
_EXPECTED = """\
/* The SHA-256 of so many records of NIST's KAT file, and where it comes from. */
#include <stddef.h>

const size_t kat_records = {records};
const char kat_digest[] = "{digest}";
const char kat_source[] = {source};
"""


@dataclass(frozen=True)
class Facts:
    """What the KAT expects, and what the README says of it and of the stack."""

    records: int = 1
    digest: str = ""  # empty if no answer is known
    computed_by: str = ""  # the build that gave the digest; empty for a stored one
    stack: Mapping[str, int] | None = None  # bytes, by operation
    stack_build: str = ""
    stack_core: str = GENERIC  # whose code that build had
    error: str = ""  # why a run during the export told nothing

    @property
    def source(self) -> str:
        if self.computed_by:
            return f"the one that this code gave when it was exported, built by {self.computed_by}"
        return f"the {KAT_KEYS[self.records]} of the scheme's META.yml"


def find_facts(
    implementation: Implementation, files: Mapping[str, bytes], prefix: str, core: str
) -> Facts:
    """Take what is stored, and run the KAT on the export's `files` only for what is not."""
    digests = implementation.scheme.digests
    records = next((each for each in _RECORDS if KAT_KEYS[each] in digests), 1)
    facts = Facts(records, digests.get(KAT_KEYS[records], ""))
    facts = _with_published_stack(implementation, facts)
    if facts.digest and facts.stack:
        return facts
    try:
        configuration = trial.configuration_for(implementation, core)
        kat = kat_files(implementation, files, prefix, facts)
        digest, stack = _run(configuration, {**files, **kat}, bool(facts.digest))
    except MupqError as error:
        return replace(facts, error=str(error))
    toolchain = configuration.toolchain
    build = f"{toolchain.version} for {toolchain.machine} with `{shlex.join(configuration.cflags)}`"
    facts = replace(facts, stack=stack, stack_build=build, stack_core=core)
    return facts if facts.digest else replace(facts, digest=digest, computed_by=build)


def kat_files(
    implementation: Implementation, files: Mapping[str, bytes], prefix: str, facts: Facts
) -> dict[str, bytes]:
    """Return the subfolder's files by path. `prefix` is that of api.h's names."""
    adapter = implementation.scheme.kind.adapter
    head = _binding(implementation, prefix)
    wanted = [Path(__file__).with_name("kat.c"), adapter]
    wanted += (adapter.with_name(name) for name in _INCLUDE.findall(head) if "/" not in name)
    wanted += [paths.harness_dir() / name for name in _HARNESS_SOURCES]
    texts = with_includes(wanted)
    texts["adapter.c"] = head + texts.pop(adapter.name)
    source = json.dumps(facts.source if facts.digest else "", ensure_ascii=False)
    texts["expected.c"] = _EXPECTED.format(
        records=facts.records, digest=facts.digest, source=source
    )
    sources = sorted(n for n in files if n.endswith(SOURCE_SUFFIXES) and n != "randombytes.c")
    lines = "".join(f'    "$kat"/../{shlex.quote(name)} \\\n' for name in sources)
    texts[Path(SCRIPT).name] = _SCRIPT.format(sources=lines)
    return {f"{FOLDER}/{name}": os.fsencode(text) for name, text in sorted(texts.items())}


def with_includes(files: Iterable[Path], above: Collection[str] = ()) -> dict[str, str]:
    """Return the files and all that they include, by name, as they must be in one folder.

    The headers in `above` are those of the export.
    """
    wanted, common = list(files), paths.common_dir()
    texts: dict[str, str] = {}

    def flat(match: re.Match[str]) -> str:
        return f'#include "{"../" * (match[1] in above)}{Path(match[1]).name}"'

    while wanted:
        file = wanted.pop()
        if file.name not in texts:
            text = file.read_text(encoding="utf-8")
            texts[file.name] = _INCLUDE.sub(flat, text)
            for name in set(_INCLUDE.findall(text)).difference(above):
                wanted.append(next(d / name for d in (file.parent, common) if (d / name).exists()))
    return texts


def _binding(implementation: Implementation, prefix: str) -> str:
    """Return the binding of the build, for the export's api.h and its names."""
    claims = implementation.claims if implementation.has_prepared_keys else frozenset()
    found = symbols.of(replace(implementation, claims=claims))
    text = binding.text(found, claims, ['"../api.h"']).replace("harness/adapters/", "")
    text = re.sub(r"^#line .*\n", "", text, flags=re.MULTILINE)
    own = prefix if has_pqclean_names(implementation) else implementation.namespace
    text = renamed(implementation, text.encode(), own).decode()
    return text + _MESSAGE_BYTES * found.detached_only + "\n"


def _with_published_stack(implementation: Implementation, facts: Facts) -> Facts:
    """Add the published stack figures if they are of this code, and of all its operations."""
    path, scheme = paths.data_root() / PUBLISHED_RUN, implementation.scheme
    homes = (paths.data_root() / scheme.kind.directory, paths.cache_dir())
    if not (path.exists() and any(map(implementation.directory.is_relative_to, homes))):
        return facts
    if any(map(pins.edits, pins.folders_of(map(str, implementation.files)))):
        return facts
    run = store.load(path)
    wanted = (scheme.name, implementation.name, scheme.origin)
    operations = set(scheme.kind.operations)
    if implementation.has_prepared_keys:
        operations.update(scheme.kind.prepared.operation_names)
    for result in run.with_prepared().results:
        is_its_own = (result.scheme, result.implementation, result.origin) == wanted
        if is_its_own and operations <= result.stack.keys():
            flags = shlex.join(run.toolchain.flags)
            build = f"{run.toolchain.version} with `{flags}`, at pqv8 {run.revision}"
            return replace(facts, stack=result.stack, stack_build=build)
    return facts


def _run(
    configuration: Configuration, files: Mapping[str, bytes], has_digest: bool
) -> tuple[str, dict[str, int]]:
    """Build and run the KAT, and return its digest and stack. Raise unless they are reliable."""
    compiler = [*configuration.toolchain.cc, *configuration.cflags, *configuration.ldflags]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / FOLDER).mkdir()
        for file, data in files.items():
            (folder / file).write_bytes(data)
        try:
            tools.run(["sh", str(folder / SCRIPT), *compiler], env=os.environ | {"RUN": "true"})
        except tools.ToolError as error:
            cause = tools.headline(error.output.replace(f"{name}/", ""))
            raise MupqError(f"it did not build: {cause}") from error
        connection = connect(configuration.target, TIMEOUT_SECONDS)
        try:
            # An answer that is to become the expected one must at least come twice.
            outputs = [
                _read(connection.run(folder / FOLDER / "kat", []), has_digest)
                for _ in range(1 if has_digest else 2)
            ]
        except HangError as error:
            raise MupqError(f"it took more than {TIMEOUT_SECONDS:g} s") from error
    if len({digest for digest, _ in outputs}) > 1:
        raise MupqError("two runs differed, so not all its randomness comes from randombytes")
    return outputs[0]


def _read(output: Output, has_digest: bool) -> tuple[str, dict[str, int]]:
    text = output.stdout.decode(errors="replace")
    digest = re.search(r"^digest ([0-9a-f]{64})$", text, re.MULTILINE)
    if output.status != (0 if has_digest else 2) or not digest:
        last = "".join(text.splitlines()[-1:])
        raise MupqError(f"it ended with status {output.status}. {last}".strip())
    stack = re.findall(r"stack (\S+) (\d+) bytes$", text, re.MULTILINE)
    return digest[1], {operation: int(size) for operation, size in stack}
