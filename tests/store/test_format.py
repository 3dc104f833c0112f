"""The stored runs here are never edited: they stand for the files that users keep."""

import dataclasses
import json
import re
import types
import typing
from pathlib import Path

import pytest

from mupq import paths, store
from mupq.store import model

STORED = sorted(Path(__file__).parent.glob("version-*.json"))
RECORDS = {
    name: kind
    for name, kind in vars(model).items()
    if dataclasses.is_dataclass(kind) and not name.startswith("_")
}


def holds(whole, part):
    """Whether `whole` is `part`, but for keys that were added since."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], part[key]) for key in part)
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return (type(whole), whole) == (type(part), part)


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.name)
def test_a_released_run_opens_whole(cli, tmp_path, path):
    store.save(store.load(path), tmp_path / "again.json")
    assert holds(json.loads((tmp_path / "again.json").read_text()), json.loads(path.read_text()))
    assert "no difference shown" in cli("compare", "ref", "mine", "--run", path).stdout
    assert cli("report", path).status == 0


def test_the_current_version_has_a_stored_run():
    assert f"version-{store.FORMAT_VERSION}.json" in [path.name for path in STORED]


def type_text(kind):
    origin, parameters = typing.get_origin(kind), typing.get_args(kind)
    if origin is typing.Literal:
        return "text"
    if origin is types.UnionType:
        return f"{type_text(parameters[0])} or null"
    if origin is tuple:
        return f"list of {type_text(parameters[0])}"
    if origin is dict:
        return f"map of {type_text(parameters[1])}"
    return {int: "number", str: "text", bool: "boolean"}.get(kind, kind.__name__)


def default_text(field):
    if field.default is dataclasses.MISSING:
        return "" if field.default_factory is dataclasses.MISSING else "`{}`"
    return f"`{json.dumps(field.default, default=lambda record: {})}`"


@pytest.mark.parametrize("name", RECORDS)
def test_the_manual_gives_every_key_with_its_type_and_default(name):
    manual = (paths.data_root() / "docs/run-format.md").read_text()
    section = manual.partition(f"\n## {name}\n")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \| (.+?) \| (\S*) ?\|", section, re.MULTILINE)
    envelope = [("format", "text", ""), ("format_version", "number", "")] if name == "Run" else []
    fields = dataclasses.fields(RECORDS[name])
    assert rows == envelope + [(f.name, type_text(f.type), default_text(f)) for f in fields]
