"""Reads the file that --boards names."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mupq import yamlfile
from mupq.boards import bundled_names
from mupq.cli import site
from mupq.errors import suggest
from mupq.run import counters
from mupq.yamlfile import Value

MOST_CPU = 1023


def read_fleet(path: Path) -> list[dict[str, object]]:
    """For each board, the options that it sets, and always a name of its own."""
    document = yamlfile.read(path)
    document.refuse_keys_but(("boards",))
    boards: list[dict[str, object]] = []
    lines: dict[str, int] = {}
    for entry in document["boards"].entries():
        board = _board(entry)
        name = str(board["name"])
        if name in lines:
            raise entry.error(
                f"has '{name}' already, on line {lines[name]}. Give each a 'name' of its own."
            )
        lines[name] = entry.line
        boards.append(board)
    if not boards:
        raise document["boards"].error("must list at least one board")
    return boards


def _board(entry: Value) -> dict[str, object]:
    entry.refuse_keys_but(_READERS)
    board = {}
    for key, value in entry.fields().items():
        # An empty 'ssh' must not turn a board into an emulation.
        if not value or (key != "cflags" and not value.text()):
            raise value.error("has no value")
        board[key.replace("-", "_")] = _READERS[key](value)
    if entry["ssh"] and entry["uart"]:
        raise entry["uart"].error("and 'ssh' exclude each other. Each board starts with '- '.")
    if entry["baud"] and not entry["uart"]:
        raise entry["baud"].error("needs 'uart'")
    if entry["build-there"] and not (entry["ssh"] or entry["uart"]):
        raise entry["build-there"].error("needs 'ssh' or 'uart'")
    names = [entry[key].text() for key in ("name", "ssh", "uart", "platform") if entry[key]]
    if not names or not any(entry[key] for key in ("ssh", "uart", "platform")):
        raise entry.error("has an entry with none of 'ssh', 'uart' and 'platform'")
    return board | {"name": names[0]}


def _platform(value: Value) -> str:
    known = ["native", *bundled_names()]
    if value.text() in known:
        return value.text()
    with suppress(OSError, RuntimeError):  # a name that is too long; ~ of an unknown user
        file = value.path.parent / Path(value.text()).expanduser()
        if file.is_file():
            return str(file.absolute())
    near = suggest(value.text(), known)
    raise value.error(f"names no platform or board file: '{value.text()}'.{near}")


def _destination(value: Value) -> str:
    if problem := site.destination_problem(value.text()):
        raise value.error(problem)
    return value.text()


def _number(least: int, most: int) -> Callable[[Value], int]:
    def read(value: Value) -> int:
        if not least <= value.integer() <= most:
            raise value.error(f"must be from {least} to {most}")
        return value.integer()

    return read


_READERS: dict[str, Callable[[Value], object]] = {
    "name": Value.text,
    "platform": _platform,
    "ssh": _destination,
    "uart": Value.text,
    "baud": _number(*site.BAUD_RATES),
    "build-there": Value.boolean,
    "cc": Value.text,
    "cflags": lambda value: " ".join(value.texts()),
    "counter": lambda value: value.choice(counters.NAMES),
    "cpu": _number(0, MOST_CPU),
}
