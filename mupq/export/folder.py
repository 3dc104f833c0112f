"""Assembles the flat folder with its README, and writes a folder of either layout."""

import os
import shlex
import tempfile
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from mupq import __version__
from mupq.boards import Board
from mupq.boards.tuning import GENERIC, TUNED_CORES, core_macro
from mupq.build import skip_reason
from mupq.discover import Implementation, Scheme
from mupq.discover.prepared import without_unclaimed
from mupq.errors import MupqError, Note, ignore, writing_to
from mupq.export import prepared, trial
from mupq.export.flat import flattened
from mupq.export.kat import FOLDER, SCRIPT, Facts, find_facts, kat_files
from mupq.export.library import licences, with_library
from mupq.export.sources import (
    code_block,
    example_text,
    has_our_names,
    has_pqclean_names,
    own_files,
    pqclean_prefix,
)

LICENCE_SECTION = (
    "## Licence",
    "pqv8's code is under the licence in `LICENSE`; other code keeps its own.",
)
_FOR_CPLUSPLUS = b"#ifdef __cplusplus\n%s\n#endif\n"
_ISA = """\
The compiler's target decides which Arm instructions are used, and the output is the same with
each: `-march=armv8-a`, `-march=armv8-a+crypto` (AES, SHA-2) or `-march=armv8.2-a+crypto+sha3`.
Choose the highest that all your CPUs have."""
_OTHER_CORES = """\
`pqv8_config.h` defines `{macro}` for that, and the code still runs on any other core.
Another macro of that file's list, such as `-DPQV8_CORE_GENERIC`, takes its place."""
NO_AES_WARNING = """\
A Raspberry Pi 3 or 4 has no AES instructions, but clang's `-mcpu=cortex-a72` and
`-mcpu=cortex-a53` switch them on. Code that uses them then dies with an illegal instruction.
Use `-march=armv8-a -mtune=cortex-a72` there."""
_KAT = f"""\
A compiler can miscompile cryptographic code so that round trips still work. Run the known-answer
test (KAT) whenever the compiler or its flags change, with your own in place of `cc -O3`:

```sh
sh {SCRIPT} cc -O3
```

It exits with 0 only if the answer is the expected one and a changed input is noticed. With a cross
compiler, add `-static` and put `RUN=qemu-aarch64` before the command, or put `RUN=true` there and
copy `{FOLDER}/kat` to the board. It needs a 64-bit CPU. The RNG in `{FOLDER}/` is
predictable, so keep that folder out of your own build."""
_OWN_API = f"""\
`api.h` has the scheme's own API, not NIST's. `{FOLDER}/adapter.c` shows how it is called."""
_PREPARED_KAT = """\
Each record is also signed and verified with prepared keys, which must give the same signature."""
_STACK_ADVICE = """\
Other compilers and flags need other amounts, and the KAT prints those of your build. Keys, messages
and the heap are not counted. Give each thread that and a margin: musl's default is 128 KiB."""
_RANDOMNESS = """\
`randombytes.c` is the operating system's RNG. Leave it out to supply your own
`int randombytes(uint8_t *out, size_t size)`, which returns 0 on success. When you link several
exported folders into one program, keep one `randombytes.c`."""


def flat_contents(
    implementation: Implementation, board: Board | None = None, note: Note = ignore
) -> dict[str, bytes]:
    """Return the folder's files by path. `note` is told if the KAT was run and did not pass."""
    implementation = without_unclaimed(implementation)
    core = core_for(implementation, board)
    prefix, api_prefix = implementation.namespace, implementation.api_prefix
    if has_pqclean_names(implementation):
        prefix = api_prefix = pqclean_prefix(implementation)
    flat = flattened(implementation)
    own = own_files(implementation, flat, prefix, core)
    files = with_library(implementation, flat, own, prefix, core=core)
    files["api.h"] = with_c_linkage(files["api.h"])
    files |= licences(implementation)
    facts = find_facts(implementation, files, api_prefix, core)
    if facts.error:
        note(f"The KAT of {implementation.label} has not passed: {facts.error}")
    usage = _usage(implementation, files, api_prefix, core)
    files["README.md"] = _readme(implementation, board, files, api_prefix, facts, usage).encode()
    return files | kat_files(implementation, files, api_prefix, facts)


def core_for(implementation: Implementation, board: Board | None) -> str:
    """Return the core to tune for. Refuse a board that cannot run the implementation."""
    if board and (reason := skip_reason(implementation, board)):
        raise MupqError(f"it {reason}")
    return board.tuned_for if board else GENERIC


def tuning(implementation: Implementation, board: Board | None, names: Collection[str]) -> str:
    """Say in a sentence which core an export of these files is tuned for."""
    if not _has_choice(implementation, names):
        return "This code is the same for every core."
    if not board:
        return "This is the generic code, for any core: `pqv8 export -p BOARD` tunes it for one."
    flags = f"For {board.name}, compile it with `{shlex.join(board.cflags)}`."
    if board.tuned_for != GENERIC:
        return f"This code is tuned for the {TUNED_CORES[board.tuned_for]}. {flags}"
    if named := " or ".join(board.tune or sorted(board.cores)):
        return f"This is the generic code, since none is tuned for {named}. {flags}"
    return f"This is the generic code, for any core. {flags}"


def _has_choice(implementation: Implementation, names: Collection[str]) -> bool:
    return "pqv8_config.h" in names and not implementation.portable_symmetric


def with_c_linkage(header: bytes) -> bytes:
    """Wrap a header in extern "C", unless it provides for C++ itself."""
    if b"__cplusplus" in header:
        return header
    return _FOR_CPLUSPLUS % b'extern "C" {' + header + b"\n" + _FOR_CPLUSPLUS % b"}"


def write(
    files: Mapping[str, bytes], directory: Path, overwrite: bool = False, secret: bool = False
) -> None:
    """Write the files, or none if one would replace a file that differs without `overwrite`.

    If they are `secret`, only their owner can read them, or enter the folders that are new.
    """
    folder_mode = 0o700 if secret else 0o777
    folders = sorted({directory, *((directory / name).parent for name in files)})
    for folder in filter(Path.exists, folders):
        if not folder.is_dir():
            raise MupqError(f"{folder} is not a directory")
        if not os.access(folder, os.W_OK):
            raise MupqError(f"{folder} is read-only")
    differing = sorted(
        name
        for name, data in files.items()
        if (directory / name).exists() and (directory / name).read_bytes() != data
    )
    if differing and not overwrite:
        raise MupqError(
            f"{directory} already holds a different {', '.join(differing)}. "
            "Choose another directory, or pass --force to replace them."
        )
    directory.mkdir(folder_mode, parents=True, exist_ok=True)
    # All are written before any is replaced, so that a full disk leaves the folder as it was.
    with writing_to(directory), tempfile.TemporaryDirectory(dir=directory, prefix=".") as drafts:
        for name, data in files.items():
            Path(drafts, name).parent.mkdir(exist_ok=True)
            Path(drafts, name).write_bytes(data)
            if secret:  # Until then the folder of drafts hides it.
                Path(drafts, name).chmod(0o600)
        for folder in folders:
            folder.mkdir(folder_mode, exist_ok=True)
        for name in files:
            Path(drafts, name).replace(directory / name)


def _usage(
    implementation: Implementation, files: Mapping[str, bytes], api_prefix: str, core: str
) -> str:
    """Return the kind's example if it fits the API, which for other people's code is tried."""
    if not (example := implementation.scheme.kind.example):
        return ""
    if not (has_our_names(implementation) or has_pqclean_names(implementation)):
        program = example_text(implementation, example, api_prefix)
        if not trial.accepts(trial.configuration_for(implementation, core), files, program):
            return _OWN_API
    return code_block(implementation, example, api_prefix)


def opening(scheme: Scheme, implementation: str) -> list[str]:
    """Return the paragraphs with which a README starts. Some may be empty."""
    sizes = ", ".join(f"{name.replace('-', ' ')} {size}" for name, size in scheme.lengths.items())
    security = scheme.security
    warning = f"**Security: {security.status}.** {security.note}".strip()
    return [
        f"# {scheme.name} ({implementation})",
        f"Exported by pqv8 {__version__}. {scheme.specification}".strip().rstrip(".") + ".",
        sizes and f"Sizes in bytes: {sizes}.",
        "" if security.status in ("ok", "unknown") else warning,
    ]


def source_patterns(names: Collection[str]) -> str:
    return " ".join(f"*{s}" for s in (".c", ".S", ".s") if any(n.endswith(s) for n in names))


def joined(paragraphs: Iterable[object]) -> str:
    """Make a page of the paragraphs, but for those that are empty or false."""
    return "\n\n".join(map(str, filter(None, paragraphs))) + "\n"


def _readme(
    implementation: Implementation,
    board: Board | None,
    names: Collection[str],
    api_prefix: str,
    facts: Facts,
    usage: str,
) -> str:
    core = board.tuned_for if board and _has_choice(implementation, names) else GENERIC
    paragraphs = [
        *opening(implementation.scheme, implementation.name),
        f"This folder needs nothing else. Compile it with `cc -O3 -c {source_patterns(names)}`, "
        "include `api.h` from C or C++, and link the objects.",
        usage,
        _has_choice(implementation, names) and tuning(implementation, board, names),
        core != GENERIC and _OTHER_CORES.format(macro=core_macro(core)),
        not implementation.portable_symmetric and _ISA,
        not implementation.portable_symmetric and NO_AES_WARNING,
        "randombytes.c" in names and _RANDOMNESS,
        *prepared.readme_section(implementation, api_prefix),
        "## Known-answer test",
        _KAT,
        _expected_answer(facts),
        implementation.has_prepared_keys and _PREPARED_KAT,
        facts.error and f"**The KAT did not pass during the export:** {facts.error}",
        "## Stack",
        _stack(facts, core),
        _STACK_ADVICE,
        *LICENCE_SECTION,
    ]
    return joined(paragraphs)


def _expected_answer(facts: Facts) -> str:
    if not facts.digest:
        return (
            "**No answer is known:** the scheme stores none, and the export could not compute one. "
            "So the KAT tries a round trip, prints its digest and exits with 2. Put a digest that "
            f"you trust into `{FOLDER}/expected.c`."
        )
    records = "record" if facts.records == 1 else f"{facts.records} records"
    text = (
        f"The KAT takes the SHA-256 of the first {records} of NIST's KAT file. "
        f"The expected digest is {facts.source}."
    )
    if facts.computed_by:
        text += (
            " The scheme stores none, so a pass shows that your build agrees with that one, "
            "and not that either follows a specification."
        )
    return text


def _stack(facts: Facts, core: str) -> str:
    if not facts.stack:
        return "The stack that this code needs has not been measured."
    figures = ", ".join(f"{operation} {size:,}" for operation, size in facts.stack.items())
    text = f"Measured in bytes: {figures}. The build was by {facts.stack_build}."
    if core not in (GENERIC, facts.stack_core):
        text += f" **That was the generic code, not the {TUNED_CORES[core]}'s.**"
    return text
