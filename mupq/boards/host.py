"""What this machine is."""

import platform
import re
import subprocess
from pathlib import Path

from mupq.boards.model import FEATURES, Board

_CRYPTO = frozenset({"asimd", "aes", "pmull", "sha2"})
_SHA3 = _CRYPTO | {"sha3", "sha512"}
# Best first. A flag switches on all of its features, so a CPU must have all of them.
_TIERS = (
    (_SHA3, "-march=armv8.2-a+crypto+sha3"),
    (_CRYPTO, "-march=armv8-a+crypto"),
)


def normal_architecture(name: str) -> str:
    return {"arm64": "aarch64", "amd64": "x86_64"}.get(name.lower(), name.lower())


def host_board() -> Board:
    """This machine as the board 'native'."""
    architecture = normal_architecture(platform.machine())
    features, cflags = best_tier(host_features()) if architecture == "aarch64" else ((), ())
    return Board(
        name="native",
        description=f"This machine ({host_cpu_name()})",
        architecture=architecture,
        operating_system=platform.system(),
        features=frozenset(features),
        cflags=cflags,
    )


def best_tier(features: frozenset[str]) -> tuple[frozenset[str], tuple[str, ...]]:
    """The features to build for on an Arm CPU that has these, and the flags that do so.

    -mcpu=native would not do: with clang, a core's name switches on AES that a Pi lacks.
    """
    for needed, flag in _TIERS:
        if needed <= features:
            return needed, (flag,)
    return frozenset({"asimd"}), ("-march=armv8-a",)


def host_features() -> frozenset[str]:
    """The features of this Arm CPU."""
    if platform.system() == "Darwin":  # every Apple core has the crypto extension
        return _SHA3 if _sysctl("hw.optional.armv8_2_sha3") == "1" else _CRYPTO
    return features_in(_cpuinfo())


def features_in(cpuinfo: str) -> frozenset[str]:
    """The features that all cores of a /proc/cpuinfo share."""
    cores = [line.split() for line in re.findall(r"^Features\s*:(.*)", cpuinfo, re.MULTILINE)]
    return frozenset(FEATURES).intersection(*cores) if cores else frozenset()


def host_cpu_name() -> str:
    if platform.system() == "Darwin":
        return _sysctl("machdep.cpu.brand_string") or platform.machine()
    cpuinfo = _cpuinfo()
    if model := re.search(r"^(?:model name|Model)\s*:\s*(.+)", cpuinfo, re.MULTILINE):
        return model[1].strip()
    parts = dict.fromkeys(re.findall(r"^CPU part\s*:\s*(\S+)", cpuinfo, re.MULTILINE))
    return platform.machine() + (f", CPU part {' and '.join(parts)}" if parts else "")


def _cpuinfo() -> str:
    try:
        return Path("/proc/cpuinfo").read_text(errors="replace")
    except OSError:
        return ""


def _sysctl(name: str) -> str:
    command = ["/usr/sbin/sysctl", "-n", name]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
