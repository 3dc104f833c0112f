"""Reads board files."""

import shlex
from pathlib import Path

from mupq import paths, yamlfile
from mupq.boards.model import ANY_QEMU_CPU, FEATURES, Board
from mupq.errors import UsageError, suggest


def bundled_boards() -> dict[str, Board]:
    files = sorted(paths.platforms_dir().glob("*.yml"), key=lambda file: file.stem)
    return {file.stem: read_board(file) for file in files}


def find_board(name_or_path: str) -> Board:
    boards = bundled_boards()
    if name_or_path in boards:
        return boards[name_or_path]
    if Path(name_or_path).is_file():
        return read_board(Path(name_or_path))
    near = suggest(name_or_path, ["native", *boards])
    raise UsageError(
        f"no platform or board file is named '{name_or_path}'.{near} See pqv8 list --platforms."
    )


def read_board(path: Path) -> Board:
    board = yamlfile.read(path)
    board.refuse_keys_but(("description", "generic", "features", "cflags", "qemu-cpu"))
    features = {feature.choice(FEATURES) for feature in board["features"].entries()}
    return Board(
        name=path.stem,
        description=board["description"].text(""),
        architecture="aarch64",
        operating_system="Linux",
        features=frozenset({"asimd", *features}),
        cflags=_flags(board["cflags"]),
        qemu_cpu=board["qemu-cpu"].text(ANY_QEMU_CPU),
        generic=board["generic"].boolean(),
    )


def _flags(value: yamlfile.Value) -> tuple[str, ...]:
    if not value:
        raise value.error("is missing")
    try:
        return tuple(shlex.split(" ".join(value.texts())))
    except ValueError as error:
        raise value.error(f"cannot be split into flags: {error}") from error
