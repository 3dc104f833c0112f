"""Asks a machine, near or far, what it is, and tells whether it is a given board."""

import re
from fnmatch import fnmatchcase

from mupq.boards.model import FEATURES, Board, Identity

# For any POSIX shell. Its lines are short, since it may be typed into a serial console.
IDENTIFY_SCRIPT = r"""echo "pqv8-system: $(uname -s)"
echo "pqv8-architecture: $(uname -m)"
grep -E '^(Features|CPU (impl|part)|Model|model name)' /proc/cpuinfo 2>/dev/null
for f in /proc/device-tree/model /proc/device-tree/compatible \
/sys/class/dmi/id/sys_vendor; do
if [ -r $f ]; then (cat $f; echo) | tr '\000' '\n' | sed 's/^/pqv8-model: /'; fi
done
if [ "$(uname -s)" = Darwin ]; then
for n in machdep.cpu.brand_string hw.optional.armv8_2_sha3 \
sysctl.proc_translated; do /usr/sbin/sysctl $n 2>/dev/null; done
fi
true
"""

# By the implementer and part fields of MIDR_EL1.
CORES = {
    "0x41:0xd03": "cortex-a53",
    "0x41:0xd04": "cortex-a35",
    "0x41:0xd05": "cortex-a55",
    "0x41:0xd07": "cortex-a57",
    "0x41:0xd08": "cortex-a72",
    "0x41:0xd09": "cortex-a73",
    "0x41:0xd0b": "cortex-a76",
    "0x41:0xd0c": "neoverse-n1",
    "0x41:0xd40": "neoverse-v1",
    "0x41:0xd41": "cortex-a78",
    "0x41:0xd49": "neoverse-n2",
    "0x41:0xd4f": "neoverse-v2",
}

REMEDY_FOR_32_BITS = "The system is a 32-bit one: install a 64-bit system, not only its kernel."
REMEDY_FOR_ROSETTA = (
    "Start an arm64 shell (arch -arm64 zsh), remove .venv, and set up with an arm64 Python: "
    "make setup PYTHON=/opt/homebrew/bin/python3"
)

_CRYPTO = frozenset({"asimd", "aes", "pmull", "sha2"})
_SHA3 = _CRYPTO | {"sha3", "sha512"}
# Best first. A flag switches on all of its features, so a CPU must have all of them.
_TIERS = (
    (_SHA3, "-march=armv8.2-a+crypto+sha3"),
    (_CRYPTO, "-march=armv8-a+crypto"),
)


def normal_architecture(name: str) -> str:
    return {"arm64": "aarch64", "amd64": "x86_64"}.get(name.lower(), name.lower())


def core_name(implementer: int, part: int) -> str:
    numbers = f"{implementer:#04x}:{part:#05x}"
    return CORES.get(numbers, numbers)


def parse_identity(answer: str) -> Identity:
    """Read what IDENTIFY_SCRIPT printed. Other lines, such as a banner, do no harm."""

    def values(key: str, form: str = r"\S.*?") -> list[str]:
        return re.findall(rf"^(?:{key})[ \t]*:[ \t]*({form})[ \t\r]*$", answer, re.MULTILINE)

    system = "".join(values("pqv8-system")[-1:])
    architecture = normal_architecture("".join(values("pqv8-architecture")[-1:]))
    features = features_in(answer)
    if (system, architecture) == ("Darwin", "aarch64"):  # every Apple core has AES and SHA-2
        features = _SHA3 if values("hw.optional.armv8_2_sha3") == ["1"] else _CRYPTO
    numbers = (values(key, "0x[0-9a-f]+") for key in ("CPU implementer", "CPU part"))
    cores = frozenset(core_name(int(a, 16), int(b, 16)) for a, b in zip(*numbers, strict=False))
    models = values("Model|machdep.cpu.brand_string") + values("pqv8-model")
    # On Arm, the kernel's "model name" tells less than the cores do.
    names = models if cores else values("model name") + models
    name = ", ".join([*names[:1], *([" and ".join(sorted(cores))] if cores else [])])
    unique = tuple(dict.fromkeys(models))
    translated = values("sysctl.proc_translated") == ["1"]
    name = (name or architecture) + (", under Rosetta" if translated else "")
    return Identity(architecture, system, features, cores, unique, name, translated)


def features_in(cpuinfo: str) -> frozenset[str]:
    """The features that all cores of a /proc/cpuinfo share."""
    cores = [line.split() for line in re.findall(r"^Features\s*:(.*)", cpuinfo, re.MULTILINE)]
    return frozenset(FEATURES).intersection(*cores) if cores else frozenset()


def best_tier(features: frozenset[str]) -> tuple[frozenset[str], tuple[str, ...]]:
    """The features to build for on an Arm CPU that has these, and the flags that do so.

    -mcpu=native would not do: with clang, a core's name switches on AES that a Pi lacks.
    """
    for needed, flag in _TIERS:
        if needed <= features:
            return needed, (flag,)
    return frozenset({"asimd"}), ("-march=armv8-a",)


def native_board(identity: Identity) -> Board:
    """The machine as the board 'native'."""
    on_arm = identity.architecture == "aarch64"
    features, cflags = best_tier(identity.features) if on_arm else (frozenset[str](), ())
    return Board(
        name="native",
        description=f"This machine ({identity.name})",
        architecture=identity.architecture,
        operating_system=identity.operating_system,
        features=features,
        cflags=cflags,
    )


def mismatch(board: Board, identity: Identity) -> str:
    """Why the machine is not this board, as far as its file tells; nothing if it is."""
    if identity.architecture != board.architecture:
        if identity.translated:
            return f"Rosetta makes it look like {identity.architecture}"
        return f"it is {identity.architecture or 'of no known kind'}, not {board.architecture}"
    if missing := sorted(board.features - identity.features - {"asimd"}):
        return f"its CPU lacks {', '.join(missing)}"
    if board.cores and board.cores != identity.cores:
        own, wanted = (" and ".join(sorted(each.cores)) for each in (identity, board))
        return f"its cores are {own or 'unknown'}, not {wanted}"
    pairs = ((name, glob) for name in identity.models for glob in board.models)
    if board.models and not any(fnmatchcase(name.lower(), glob.lower()) for name, glob in pairs):
        own = f"'{identity.models[0]}'" if identity.models else "unknown"
        return f"its model is {own}, not '{board.models[0]}'"
    return ""
