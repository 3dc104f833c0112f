"""Reads the marker `claim`, and keys each test on the contents of what it tests.

A key depends on no code of mupq/ and on no path of this machine, so it is the same in every clone.
"""

import ast
import hashlib
import re
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
import yaml

from mupq.discover import Implementation, Scheme
from mupq.discover.standards import STANDARDS

RECORD = "results/tested.tsv"
PAGE = "docs/security.md"
# These modules only install, build and start things, as mupq/ does, so no key holds them.
_PLUMBING = re.compile(r"tests\.(support|conftest|hosts\.tools)\b")
_C_FILE = re.compile(r"[\w./-]+\.[chS]")


@dataclass(frozen=True)
class Claim:
    row: str  # of the page
    labels: tuple[str, ...]  # SCHEME/IMPLEMENTATION
    detail: str  # what sets this test apart from the row's others, such as "-Os"
    uses: tuple[str, ...]  # patterns, from the root, of further files that decide the outcome


def claim_of(item):
    """The test's claim, with its parameters filled in; or None."""
    marker = item.get_closest_marker("claim")
    return marker and _claim(_parameters(item), *marker.args, **marker.kwargs)


def _claim(parameters, row, of="{implementation}", detail="", uses=()):
    if "/" in str(parameters.get("implementation")):
        parameters = {"scheme": parameters["implementation"].partition("/")[0], **parameters}

    def filled(patterns):
        patterns = [patterns] if isinstance(patterns, str) else patterns
        return tuple(each.format(**parameters) for each in patterns)

    return Claim(row, filled(of), *filled(detail), filled(uses))


def _parameters(item):
    found = item.callspec.params if hasattr(item, "callspec") else {}
    return {name: _plain(found[name], item.config.rootpath) for name in sorted(found)}


def _plain(value, root):
    """A parameter in a form whose repr is the same on every machine."""
    match value:
        case Implementation():
            return value.label
        case Scheme():
            return value.name
        case Path():
            return value.relative_to(root).as_posix()
        case dict():
            return {name: _plain(each, root) for name, each in value.items()}
        case list() | tuple():
            return [_plain(each, root) for each in value]
        case str() | int() | float() | None:
            return value
    raise pytest.UsageError(f"a test with a claim cannot be keyed on the parameter {value!r}")


class Keys:
    """The keys of tests, for the tree as it is when each file is first read."""

    def __init__(self, root):
        self._root = root
        self._file = cache(self._file)
        self._implementation = cache(self._implementation)
        self._matches = cache(self._matches)
        self._tree = cache(self._tree)

    def of(self, item):
        claim = claim_of(item)
        if not claim:
            return self._tree()
        code, programs = own_code(self._root, item.path, (item.originalname, *item.fixturenames))
        patterns = ("common/*.[chS]", "platforms/armv8*.yml", *claim.uses)
        files = {file for each in patterns for file in self._matches(each)}
        parts = [code, repr(_parameters(item)), *map(self._implementation, claim.labels)]
        return _digest([*parts, *sorted(map(self._file, _with_headers({*files, *programs})))])

    def _matches(self, pattern):
        if found := [each for each in self._root.glob(pattern) if each.is_file()]:
            return found
        raise pytest.UsageError(f"a claim uses {pattern}, and there is no such file")

    def _file(self, file):
        name = file.resolve().relative_to(self._root.resolve()).as_posix()
        return f"{name} {hashlib.sha256(file.read_bytes()).hexdigest()}"

    def _implementation(self, label):
        """Its files, its bases' and its META.yml. PQClean's are known by the pin's checksum."""
        scheme, _, name = label.partition("/")
        pinned = [STANDARDS[scheme].pin.sha256] if scheme in STANDARDS else []
        manifest = next(self._root.glob(f"crypto_*/{scheme}/{name}/IMPL.yml"), None)
        if not manifest:
            if pinned and name == "clean":
                return _digest([label, *pinned])
            raise pytest.UsageError(f"a claim is of {label}, and there is no such implementation")
        settings, directory = yaml.safe_load(manifest.read_text()), manifest.parent
        files = list(directory.parent.glob("META.yml"))
        for place in (directory, *(directory / each for each in settings.get("sources", ()))):
            files += place.glob("[!.]*") if place.is_dir() else [place]
        files = [each for each in files if each.is_file() and each.suffix != ".md"]
        base = settings.get("extends")
        bases = [self._implementation(f"{scheme}/{base}")] if base else []
        return _digest([*sorted(map(self._file, files)), *bases, *pinned])

    def _tree(self):
        """Every file that git does not ignore, but for the two that a recorded run writes."""
        command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        names = set(subprocess.check_output(command, cwd=self._root, text=True).split("\0"))
        files = (self._root / name for name in sorted(names - {RECORD, PAGE}))
        return _digest(self._file(each) for each in files if each.is_file())


def _digest(parts):
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


def _with_headers(files):
    """With the headers that lie beside them and that they include."""
    while more := {header for file in files for header in _headers(file)} - files:
        files = files | more
    return files


@cache
def _headers(file):
    names = re.findall(r'^\s*#\s*include\s+"([^"/]+)"', file.read_text(), re.MULTILINE)
    return [file.with_name(name) for name in names if file.with_name(name).is_file()]


@cache
def own_code(root, file, names):
    """The definitions in tests/ that these names lead to, and the C files that those name.

    The first name is a test and the others are its fixtures. Comments, docstrings and the test's
    decorators are left out. This is the text, since a syntax tree differs between Pythons.
    """
    conftests = [each / "conftest.py" for each in file.parents if root / "tests" in each.parents]
    waiting = [(file, name) for name in names]
    waiting += [(each, name) for each in conftests if each.exists() for name in names[1:]]
    seen, texts, programs = set(), set(), set()
    while waiting:
        module, name = place = waiting.pop()
        if place in seen:
            continue
        seen.add(place)
        lines, statements, imports = _module(root, module)
        waiting += imports.get(name, [])
        for statement in (*statements.get(name, ()), *statements.get(None, ())):
            is_test = place == (file, names[0]) and isinstance(statement, ast.FunctionDef)
            decorators = [] if is_test else getattr(statement, "decorator_list", [])
            first = min(each.lineno for each in (statement, *decorators))
            texts.add("\n".join(filter(None, lines[first - 1 : statement.end_lineno])))
            parts = [statement.args, *statement.body] if is_test else [statement]
            for node in (node for part in parts for node in ast.walk(part)):
                if isinstance(node, ast.Name):
                    waiting.append((module, node.id))
                elif isinstance(node, ast.arg):  # which may be a fixture
                    waiting.append((module, node.arg))
                elif isinstance(node, ast.Constant) and _C_FILE.fullmatch(str(node.value)):
                    programs |= {module.parent / node.value, file.parent / node.value}
    if not _module(root, file)[1].get(names[0]):
        raise pytest.UsageError(f"{names[0]} has a claim, so it must be at the top of {file}")
    return "\n".join(sorted(texts)), frozenset(filter(Path.is_file, programs))


@cache
def _module(root, file):
    """Its lines, its statements by the names that they bind or None, and its imports by name."""
    text = file.read_text()
    tree, lines = ast.parse(text), text.split("\n")
    in_strings = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant | ast.JoinedStr):
            in_strings |= set(range(node.lineno, node.end_lineno))
        elif isinstance(node, ast.Module | ast.FunctionDef) and ast.get_docstring(node):
            for index in range(node.body[0].lineno - 1, node.body[0].end_lineno):
                lines[index] = ""
    for index, line in enumerate(lines):
        if line.lstrip().startswith("#") and index not in in_strings:
            lines[index] = ""

    statements, imports = {}, {}
    for statement in tree.body[bool(ast.get_docstring(tree)) :]:
        if isinstance(statement, ast.ImportFrom | ast.Import):
            for alias in statement.names:
                places = imports.setdefault(alias.asname or alias.name.partition(".")[0], [])
                places += _imported(root, getattr(statement, "module", None), alias.name)
        else:
            for name in _bound_by(statement):
                statements.setdefault(name, []).append(statement)
    return lines, statements, imports


def _bound_by(statement):
    """A statement such as an `if` gives None, and is in the key of all its module's tests."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    targets = getattr(statement, "targets", [])
    nodes = (node for target in targets for node in ast.walk(target))
    return [node.id for node in nodes if isinstance(node, ast.Name)] or [None]


def _imported(root, module, name):
    """The definitions that an import from tests/ stands for: one, or all of a module's."""
    dotted = f"{module}.{name}" if module else name
    if not dotted.startswith("tests.") or _PLUMBING.match(dotted):
        return []
    whole = root.joinpath(*dotted.split(".")).with_suffix(".py")
    if not whole.exists():
        return [(whole.parent.with_suffix(".py"), name)]
    _, statements, _ = _module(root, whole)
    return [(whole, each) for each in statements]
