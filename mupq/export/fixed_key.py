"""A stream cipher's fixed-key form: reads the user's key, and writes it in or leaves the form out.

No message here holds any part of a key.
"""

import codecs
import re
import textwrap
from dataclasses import replace
from pathlib import Path

from mupq.discover import Implementation, csource
from mupq.errors import MupqError, UsageError
from mupq.kinds import FIXED_KEY

HEADER = "fixed_key.h"

_MAX_FILE_BYTES = 4096
_TOKEN = re.compile(r"""[^\s,;:{}\[\]"'\\-]+|\\[^\s,;:{}\[\]"'\\-]*""")
_HEX = re.compile(r"(0x|\\x)?([0-9a-f]+)", re.IGNORECASE)
_WORD_DIGITS = ({4}, {8})
_FUNCTION = re.compile(r"crypto_stream_fixed_\w")
_HEADER = """\
/* SECRET: the key of crypto_stream_fixed_*. Written by pqv8 export. */
#define CRYPTO_FIXEDKEY \\
{rows}
"""


def read_key(file: Path, implementation: Implementation) -> bytes:
    """Read a key of the implementation's size: raw bytes, or hexadecimal text."""
    if FIXED_KEY not in implementation.claims:
        raise UsageError(f"--fixed-key: {implementation.label} does not claim {FIXED_KEY}")
    if not (size := implementation.scheme.lengths.get("key")):
        raise UsageError(f"--fixed-key: {implementation.label} has no META.yml with its length-key")
    try:
        with file.open("rb") as stream:
            data = stream.read(_MAX_FILE_BYTES + 1)
    except OSError as error:  # The name is left out, since it may be the key itself.
        raise UsageError(
            f"--fixed-key: the file cannot be read: {error.strerror}",
            "give the name of a file that holds the key, and not the key",
        ) from None
    try:
        return _parsed(data, size)
    except ValueError as error:
        raise UsageError(
            f"{file}: {error}",
            f"give the key's {size} bytes in the order of memory: raw, or as {2 * size} hex digits",
        ) from None


def _parsed(data: bytes, size: int) -> bytes:
    """Text is never taken as raw bytes: 32 digits are half a key of 32 bytes, and not a whole."""
    if len(data) > _MAX_FILE_BYTES:
        raise ValueError(f"it has more than {_MAX_FILE_BYTES} bytes")
    if (text := _as_text(data)) is None:
        if len(data) != size:
            raise ValueError(f"it is not text, and has {len(data)} bytes")
        return data
    groups, has_prefix = [], False
    for token in _TOKEN.finditer(text):
        lines = text[: token.start() + 1].splitlines()
        place = f"line {len(lines)}, column {len(lines[-1])}"
        if not (number := _HEX.fullmatch(token[0])):
            raise ValueError(f"it is text, and the word at {place} is not hexadecimal")
        digits = number[2].zfill(2) if number[1] else number[2]
        if len(digits) % 2:
            raise ValueError(f"the number at {place} has an odd count of digits")
        groups.append(digits)
        has_prefix |= bool(number[1])
    key, widths = bytes.fromhex("".join(groups)), set(map(len, groups))
    if len(key) != size:
        raise ValueError(f"it is text, with {2 * len(key) or 'no'} hex digits")
    # The cipher's papers, od and hexdump write little-endian words, and other tools big-endian.
    if len(groups) > 1 and (widths in _WORD_DIGITS or (has_prefix and widths != {2})):
        raise ValueError("its digits are grouped as words, whose byte order would be a guess")
    if "," in text and not has_prefix and "".join(groups).isdecimal():
        raise ValueError("its numbers may be decimal, as in C; if they are not, put 0x before each")
    return key


def _as_text(data: bytes) -> str | None:
    """Return None unless it is printable, as fewer than one random key in 100,000 is."""
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        return None
    visible = "".join(text.split())
    return text if visible.isprintable() and (visible.isascii() or not is_wide) else None


def header(key: bytes) -> bytes:
    rows = textwrap.wrap(", ".join(f"0x{byte:02X}" for byte in key), 48)
    return _HEADER.format(rows=" \\\n".join(f"    {row}" for row in rows)).encode()


def without_form(implementation: Implementation) -> Implementation:
    """Leave out the key's header, and the sources that include it or name the form's functions."""
    if not any(FIXED_KEY in each.claims for each in implementation.lineage):
        return implementation
    api = implementation.scheme.kind.prepared
    dropped = {file for file in implementation.files if file.name == HEADER}
    for source in implementation.sources:
        code = csource.code(source)
        if HEADER not in csource.includes(source, {}) and not _FUNCTION.search(code):
            continue
        dropped.add(source)
        if source.suffix == ".c":
            code = " ".join(name for name, _ in csource.functions(source, defined=True))
        for name in (*api.plain_functions, *api.functions):
            if re.search(rf"{name}\b", code):
                raise MupqError(
                    f"{source} has both {name} and a part of the fixed-key form, which an export "
                    "without --fixed-key leaves out",
                    "move that part into a file of its own",
                )
    files = tuple(file for file in implementation.files if file not in dropped)
    return replace(implementation, files=files, claims=implementation.claims - {FIXED_KEY})
