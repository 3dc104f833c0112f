"""The licences that go with an export."""

from mupq import paths
from mupq.discover import Implementation


def licences(implementation: Implementation) -> dict[str, bytes]:
    """Ours as LICENSE, and those of the scheme and of each base under longer names."""
    directories = [implementation.scheme.directory]
    directories += [each.directory for each in implementation.lineage]
    return {"LICENSE": (paths.data_root() / "LICENSE").read_bytes()} | {
        f"{licence.name}.{directory.name}": licence.read_bytes()
        for directory in directories
        for pattern in ("LICEN[CS]E*", "COPYING*", "NOTICE*")
        for licence in directory.glob(pattern)
        if licence.is_file()
    }
