"""The licences that go with an export."""

from importlib import metadata

from mupq import paths
from mupq.discover import Implementation
from mupq.errors import MupqError


def licences(implementation: Implementation) -> dict[str, bytes]:
    """Ours as LICENSE, and those of the scheme and of each base under longer names."""
    directories = [implementation.scheme.directory]
    directories += [each.directory for each in implementation.lineage]
    return {"LICENSE": _our_licence()} | {
        f"{licence.name}.{directory.name}": licence.read_bytes()
        for directory in directories
        for pattern in ("LICEN[CS]E*", "COPYING*", "NOTICE*")
        for licence in directory.glob(pattern)
        if licence.is_file()
    }


def _our_licence() -> bytes:
    if paths.in_checkout():
        return (paths.data_root() / "LICENSE").read_bytes()
    text = metadata.distribution("pqv8").read_text("licenses/LICENSE")
    if text is None:
        raise MupqError("this installation of pqv8 lacks its LICENSE; install it again")
    return text.encode()
