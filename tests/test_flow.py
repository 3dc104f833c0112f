"""The imports of mupq/ follow the one-way flow of docs/architecture.md."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

from mupq import paths

PACKAGE = paths.data_root() / "mupq"
FOR_ALL = {"errors", "kinds", "names", "paths", "revision", "tools", "yamlfile", "__version__"}
STAGES = ("discover", "build", "connect", "run", "engine")
# What each part may import besides.
MAY_IMPORT = {
    "debian": set(),
    "pins": set(),
    "boards": set(),
    "store": set(),  # the stages fill in its data types
    "counters": {"store"},
    "stats": {"store"},
    "discover": {"pins", "store"},
    "build": {"discover", "boards", "pins", "store"},
    "connect": {"build", "boards", "store"},
    "run": {"connect", "counters", "stats", "build", "discover", "boards", "store"},
    "engine": {"run", "connect", "counters", "stats", "build", "discover", "boards", "store"},
    "report": {"stats", "store"},
    # The tools on top:
    "binary": {"build"},
    "compare": {"report", "stats", "store"},
    "paper": {"report", "stats", "store"},
    "rerun": {"engine", "report", "run", "connect", "build", "discover", "boards", "store"}
    | {"counters", "stats"},
    "variants": {"build", "discover", "boards"},
    "adopt": {"build", "discover", "boards"},
    "export": {"run", "connect", "store", "build", "discover", "boards", "pins"},
    "constant_time": {"engine", "binary", "run", "connect", "build", "discover", "boards"},
    "profile": {"engine", "binary", "report", "run", "connect", "build", "boards"}
    | {"counters", "stats", "store"},
    "doctor": {"engine", "constant_time", "report", "run", "connect", "build", "discover"}
    | {"boards", "pins", "store"},
}
TOOLS = {
    "paper",
    "rerun",
    "compare",
    "variants",
    "adopt",
    "export",
    "constant_time",
    "profile",
    "doctor",
}
# The command line calls the engine and the tools. Of the stages, it names only a few constants.
CLI_MAY_IMPORT = {
    "engine",
    "report",
    "store",
    "discover",
    "boards",
    "counters",
    "_bootstrap",
    *TOOLS,
}
CLI_MAY_NAME = {
    "mupq.build.OPTIMISATIONS",
    "mupq.build.executor.OnStep",
    "mupq.connect.DEFAULT_TIMEOUT",
    "mupq.connect.remote_types",
    "mupq.run.Settings",
    "mupq.run.checks.KAT_KEYS",
    "mupq.run.checks.SLOW_SECONDS",
    "mupq.run.measuring.MEASUREMENTS",
    "mupq.run.measuring.Settings",
}
MAY_IMPORT |= {"cli": CLI_MAY_IMPORT}
ENTRIES = {"_bootstrap": {"cli"}, "__main__": {"_bootstrap"}}
TEXTS = ("message", "remedy", "problem", "reason", "summary", "detail", "error")
SEARCHES = ("startswith", "endswith", "partition", "rpartition", "find", "search", "match")


def imported_names(file, source):
    """Imports inside functions count too."""
    package, names = ".".join(("mupq", *file.parent.parts)), set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names |= {f"{module}.{alias.name}" for alias in node.names}
    return names


def trespasses(file, source):
    part = file.parts[0].removesuffix(".py")
    names = imported_names(file, source) - (CLI_MAY_NAME if part == "cli" else set())
    parts = {name.split(".")[1] for name in names if name.startswith("mupq.")}
    if part != "cli":
        parts |= {"argparse"} & {name.split(".")[0] for name in names}
    return parts - {part} - FOR_ALL - (MAY_IMPORT | ENTRIES).get(part, set())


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
    assert backwards == set()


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


@pytest.mark.parametrize(
    ("file", "source", "part"),
    [
        ("cli/bench.py", "from mupq.run import measure", "run"),
        ("cli/bench.py", "from mupq.build import OPTIMISATIONS, build", "build"),
        ("engine/job.py", "from argparse import Namespace", "argparse"),
        ("engine/job.py", "from mupq.cli import console", "cli"),
    ],
)
def test_logic_in_the_command_line_or_argparse_outside_it_is_caught(file, source, part):
    assert trespasses(Path(file), source) == {part}


def decisions_on_messages(source):
    """The lines that search or compare the text of an error."""

    def is_message(node):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "str" and node.args:
            return ast.unparse(node.args[0]).rpartition(".")[2] in ("error", "stop", "stopped")
        return isinstance(node, ast.Attribute) and node.attr in TEXTS

    def decides(node):
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
            return any(map(is_message, sides)) and any(map(is_text, sides))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            return node.func.attr in SEARCHES and any(
                map(is_message, [node.func.value, *node.args])
            )
        return False

    def is_text(node):
        return isinstance(node, ast.JoinedStr | ast.Name) or isinstance(
            getattr(node, "value", 0), str
        )

    return [node.lineno for node in ast.walk(ast.parse(source)) if decides(node)]


def test_no_decision_depends_on_the_text_of_a_message():
    found = {str(file): decisions_on_messages(file.read_text()) for file in PACKAGE.rglob("*.py")}
    assert {file: lines for file, lines in found.items() if lines} == {}


@pytest.mark.parametrize(
    "source",
    [
        'trial.problem.endswith("--cpu")',
        'str(error).partition(". ")',
        '"only on" in error.message',
        "re.search(PATTERN, result.summary)",
    ],
)
def test_such_a_decision_is_caught(source):
    assert decisions_on_messages(source) == [1]
