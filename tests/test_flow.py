"""The imports of mupq/ follow the one-way flow of docs/architecture.md."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from mupq import paths

PACKAGE = paths.data_root() / "mupq"
FOR_ALL = {"debian", "errors", "kinds", "names", "paths", "yamlfile", "__version__"}
STAGES = ("discover", "build", "run", "store", "report")
# What each part may import besides. Only cli, and what starts it, may import everything.
MAY_IMPORT = {
    "pqclean": set(),
    "boards": set(),
    "discover": {"pqclean", "store"},
    "build": {"discover", "boards", "pqclean", "store"},
    "run": {"build", "discover", "boards", "store"},
    "store": set(),
    "report": {"store"},
    "compare": {"report", "store"},
    "variants": {"discover"},
    "export": {"run", "store", "build", "discover", "boards"},
    "constant_time": {"profile", "run", "build", "discover", "boards"},
    "profile": {"report", "store", "run", "build", "boards"},
    "doctor": {"constant_time", "report", "store", "run", "build", "boards", "pqclean"},
}
ENTRIES = {"cli", "_bootstrap", "__main__"}


def imported_parts(source, package):
    """Imports inside functions count too."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    return {name.split(".")[1] for name in names if name.startswith("mupq.")}


def trespasses(file, source):
    part = file.parts[0].removesuffix(".py")
    if part in ENTRIES:
        return set()
    package = ".".join(("mupq", *file.parent.parts))
    return imported_parts(source, package) - {part} - FOR_ALL - MAY_IMPORT.get(part, set())


def test_no_module_imports_against_the_flow():
    files = [file.relative_to(PACKAGE) for file in PACKAGE.rglob("*.py")]
    assert {file.parts[0].removesuffix(".py") for file in files} >= MAY_IMPORT.keys()
    found = {str(file): trespasses(file, (PACKAGE / file).read_text()) for file in files}
    assert {file: parts for file, parts in found.items() if parts} == {}


def test_what_is_allowed_flows_one_way():
    TopologicalSorter(MAY_IMPORT).prepare()  # raises at a cycle
    backwards = {
        (stage, later)
        for place, stage in enumerate(STAGES)
        for later in STAGES[place + 1 :]
        if later in MAY_IMPORT[stage]
    }
    # These fill in the store's data types.
    assert backwards == {("discover", "store"), ("build", "store"), ("run", "store")}


@pytest.mark.parametrize(
    "source",
    [
        "import mupq.run.harness",
        "from mupq import store, run",
        "def late():\n    from mupq.run import measure",
        "from ..run import measure",
    ],
)
def test_a_report_that_reaches_for_the_run_stage_is_caught(source):
    assert trespasses((PACKAGE / "report/tables.py").relative_to(PACKAGE), source) == {"run"}
