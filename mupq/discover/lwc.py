"""Takes known answers from the KAT file that a NIST lightweight submission has beside its code."""

import hashlib
import re
from pathlib import Path

from mupq.yamlfile import FormatError

FILE_KEY = "lwc-kat-sha256"  # in META.yml: the digest of the whole file

_NAME = re.compile(r"LWC_AEAD_KAT.*\.txt", re.IGNORECASE)
_FIELDS = ("Count", "Key", "Nonce", "PT", "AD", "CT")
RECORDS = 33 * 33


def digests(directory: Path, in_a_scheme: bool = False) -> dict[str, str]:
    """Return the digests of the scheme's KAT file, by their keys in META.yml; none without.

    If its own directory has none, those count that the generator left in its implementations'.
    An implementation that is read alone, though it lies `in_a_scheme`, falls back on that scheme's.
    """
    files = _own_file(directory) or _kat_files(directory, "*/*")
    if in_a_scheme and not files:
        files = _own_file(directory.parent)
    if not files:
        return {}
    records = _records(files[0])
    for other in files[1:]:
        if _records(other) != records:
            first, second = (each.relative_to(directory) for each in (files[0], other))
            raise FormatError(f"{directory}: {first} and {second} differ; move the right one here")
    # As record_of in common/harness/ciphers/aead.c.
    counts = [records[(1052 + 265 * count) % RECORDS] for count in range(10)]
    texts = {
        "nistkat-sha256": counts[0],
        "nistkat-sha256-10": "\n".join(counts),
        FILE_KEY: "".join(f"{record}\n" for record in records),
    }
    return {key: hashlib.sha256(text.encode()).hexdigest() for key, text in texts.items()}


def _own_file(directory: Path) -> list[Path]:
    files = _kat_files(directory, "*")
    if len(files) > 1:
        raise FormatError(f"{directory}: both {files[0].name} and {files[1].name} hold its KATs")
    return files


def _kat_files(directory: Path, pattern: str) -> list[Path]:
    return sorted(file for file in directory.glob(pattern) if _NAME.fullmatch(file.name))


def _records(file: Path) -> list[str]:
    """Return each record as NIST's generator writes it, whatever an editor has made of it."""
    try:
        text = file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise FormatError(f"{file}: {error.strerror}") from error
    lines: list[str] = []
    for number, line in enumerate(text.splitlines(), start=1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        field = _FIELDS[len(lines) % len(_FIELDS)]
        if not (match := re.fullmatch(rf"\s*{field}\s*=\s*([0-9A-F]*)\s*", line, re.IGNORECASE)):
            raise FormatError(f"{file}:{number}: expected '{field} = ' and its digits")
        lines.append(f"{field} = {match[1].upper()}\n")
    if len(lines) != RECORDS * len(_FIELDS):
        whole = len(lines) // len(_FIELDS)
        raise FormatError(f"{file}: it has {whole} records, and NIST's file has {RECORDS}")
    return ["".join(lines[at : at + len(_FIELDS)]) for at in range(0, len(lines), len(_FIELDS))]
