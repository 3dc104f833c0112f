"""Where the C sources and board files are, and where builds and runs go."""

import os
import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def in_checkout() -> bool:
    """Tell a checkout, whose data is beside the package, from an installation with _data/."""
    return not (_PACKAGE / "_data").is_dir()


def data_root() -> Path:
    """Return the directory that holds common/, crypto_sign/ and platforms/."""
    return _PACKAGE.parent if in_checkout() else _PACKAGE / "_data"


def common_dir() -> Path:
    return data_root() / "common"


def harness_dir() -> Path:
    """Return the sources of the test programs, none of which ships with a scheme."""
    return common_dir() / "harness"


def compatibility_dirs() -> tuple[Path, ...]:
    """Return where we keep the headers that mupq's and NIST's frameworks give their schemes."""
    return harness_dir() / "mupq", harness_dir() / "nist"


def rivals_dir() -> Path:
    """Return our C that joins pinned code to common/."""
    return data_root() / "rivals"


def platforms_dir() -> Path:
    return data_root() / "platforms"


def cache_dir() -> Path:
    configured = Path(os.environ.get("XDG_CACHE_HOME", ""))
    if configured.is_absolute():
        return configured / "pqv8"
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "pqv8"


def arm64_valgrind_dir() -> Path:
    """Return where a Valgrind package for arm64 is unpacked, on a machine that is not Arm."""
    return cache_dir() / "valgrind-arm64"


def sent_dir() -> Path:
    """Return where the uploads are kept that boards' later uploads may be deltas of."""
    return cache_dir() / "sent"


def build_root() -> Path:
    """Return the parent of all build directories."""
    if configured := os.environ.get("PQV8_BUILD_DIR"):
        return Path(configured).resolve()
    return ((data_root() if in_checkout() else cache_dir()) / "build").resolve()


def runs_dir() -> Path:
    """Return where runs are stored unless --results says otherwise."""
    return (data_root() if in_checkout() else Path.cwd()) / "results" / "runs"
