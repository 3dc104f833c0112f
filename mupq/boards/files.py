"""Reads board files."""

import re
import shlex
from pathlib import Path

from mupq import paths, yamlfile
from mupq.boards.identity import CORES, core_name
from mupq.boards.model import ANY_QEMU_CPU, FEATURES, Board
from mupq.errors import UsageError, suggest

_KEYS = ("description", "features", "cflags", "tune", "qemu-cpu", "cores", "models", "generic")
# Compilers switch these on in pairs.
_PARTNERS = {"aes": "pmull", "sha3": "sha512"}


def bundled_boards() -> dict[str, Board]:
    return {name: read_board(file) for name, file in _bundled_files().items()}


def bundled_names() -> list[str]:
    return list(_bundled_files())


def find_board(name_or_path: str) -> Board:
    bundled = _bundled_files()
    if name_or_path in bundled:
        return read_board(bundled[name_or_path])
    if Path(name_or_path).is_file():
        return read_board(Path(name_or_path))
    near = suggest(name_or_path, ["native", *bundled])
    raise UsageError(
        f"no platform or board file is named '{name_or_path}'.{near} See pqv8 list --platforms."
    )


def read_board(path: Path) -> Board:
    board = yamlfile.read(path)
    board.refuse_keys_but(_KEYS)
    features = {feature.choice(FEATURES) for feature in board["features"].words()}
    features |= {_PARTNERS[feature] for feature in features & _PARTNERS.keys()}
    if board["generic"].boolean() and (board["cores"] or board["models"]):
        raise board["generic"].error("means any machine, so 'cores' and 'models' must go")
    return Board(
        name=_name(path),
        description=" ".join(board["description"].text("").split()),
        architecture="aarch64",
        operating_system="Linux",
        features=frozenset({"asimd", *features}),
        cflags=_flags(board["cflags"]),
        qemu_cpu=_cpu(board["qemu-cpu"]) if board["qemu-cpu"] else ANY_QEMU_CPU,
        generic=board["generic"].boolean(),
        tune=tuple(map(_cpu, board["tune"].words())),
        cores=frozenset(map(_core, board["cores"].words())),
        models=board["models"].texts(),
        features_at=f"{path}:{board['features'].line}",
    )


def _bundled_files() -> dict[str, Path]:
    files = sorted(paths.platforms_dir().glob("[!.]*.yml"), key=lambda file: file.stem)
    return {file.stem: file for file in files}


def _name(path: Path) -> str:
    """An edited copy of a bundled file must not carry that board's name into a table."""
    bundled = _bundled_files().get(path.stem)
    edited = bundled and bundled.read_bytes() != path.read_bytes()
    return f"{path.stem}-custom" if edited or path.stem == "native" else path.stem


def _flags(value: yamlfile.Value) -> tuple[str, ...]:
    if not value:
        raise value.error("is missing")
    flags: list[str] = []
    for entry in value.entries():
        try:
            words = shlex.split(entry.text())
        except ValueError as error:
            raise entry.error(f"cannot be split into flags: {error}") from error
        for word in words:
            # Only a flag such as -D or -mllvm is followed by a word of its own.
            follows_flag = flags and re.fullmatch(r"-[^=]+", flags[-1]) and word[:1].isascii()
            if not word.startswith("-") and not follows_flag:
                raise entry.error(f"holds '{word}', which does not start with '-'")
            flags.append(word)
    return tuple(flags)


def _cpu(value: yamlfile.Value) -> str:
    name = value.text().lower()
    if not re.fullmatch(r"[a-z0-9][a-z0-9._-]*(,[a-z0-9_-]+=\w+)*", name):
        raise value.error(f"must name a core, such as cortex-a72, not '{value.text()}'")
    return name


def _core(value: yamlfile.Value) -> str:
    name = value.text().lower()
    if numbers := re.fullmatch(r"(0x[0-9a-f]+):(0x[0-9a-f]+)", name):
        return core_name(int(numbers[1], 16), int(numbers[2], 16))
    if name not in CORES.values():
        raise value.error(
            f"holds the unknown core '{value.text()}'.{suggest(name, CORES.values())} Any core "
            "can be given as its implementer and part in /proc/cpuinfo, such as 0x41:0xd08."
        )
    return name
