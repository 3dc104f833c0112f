"""Names the directories below the root of all builds."""

import hashlib
import re
from pathlib import Path

from mupq import paths
from mupq.build.model import Configuration


def build_directory(configuration: Configuration) -> Path:
    c = configuration
    words = [c.target.board.name, c.toolchain.family, c.optimisation, *(["lto"] if c.lto else [])]
    identity = (paths.data_root(), c.toolchain, c.cflags, c.ldflags, c.strict)
    return paths.build_root() / directory_name("-".join(words), identity)


def directory_name(label: str, identity: object) -> str:
    """A readable name that is safe in a build file, and differs when the identity does."""
    digest = hashlib.sha256(repr(identity).encode()).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9+._-]', '_', label)}-{digest}"
