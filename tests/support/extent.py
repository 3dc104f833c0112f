"""Writes the column "Extent" of docs/security.md from the record of passes, results/tested.tsv."""

import argparse
import contextlib
import io
import re
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from mupq.kinds import KINDS
from tests.support import record
from tests.support.claims import PAGE, RECORD, Keys, claim_of

# A cell is the rest of its line, up to the table's next bar.
_CELL = re.compile(r"(<!-- extent: (\S+) -->)[^|\n]*")
_TOOLS = "tools"
_CIPHERS = [kind.directory for kind in KINDS.values() if kind.is_cipher]


class _Collector:
    def __init__(self):
        self.claims = {}

    def pytest_collection_finish(self, session):
        keys = Keys(session.config.rootpath)
        found = ((item, claim_of(item)) for item in session.items)
        self.claims = {(item.nodeid, keys.of(item)): claim for item, claim in found if claim}


def current_claims(root):
    """By the test and its key."""
    tests = sorted(root.glob("tests/**/test_*.py"))
    files = [str(each) for each in tests if re.search(r"\bclaim\(", each.read_text())]
    collector = _Collector()
    options = ["--collect-only", "-qqq", "--no-header", "--assert=plain", "-pno:cacheprovider"]
    with contextlib.redirect_stdout(io.StringIO()) as said:
        status = pytest.main([*options, *files], plugins=[collector])
    if status != pytest.ExitCode.OK:
        raise pytest.UsageError(f"the tests with claims could not be collected:\n{said.getvalue()}")
    return collector.claims


def _listed(words):
    def numerically(word):
        return [part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", word)]

    *others, last = sorted(words, key=numerically)
    return f"{', '.join(others)} and {last}" if others else last


def _merged(facts, axis):
    """Join the facts that differ on this axis alone. A fact stands for all its combinations."""
    joined = defaultdict(frozenset)
    for fact in facts:
        joined[fact[:axis], fact[axis + 1 :]] |= fact[axis]
    return [(*before, values, *after) for (before, after), values in joined.items()]


def _sets_with(root, name, tested):
    """Count the sets that have this implementation. The ciphers' `ref` is not SNOVA's."""
    found = [each.parents[1] for each in root.glob(f"crypto_*/*/{name}/IMPL.yml")]
    ciphers = {each.name for each in found if each.parent.name in _CIPHERS}
    return len(ciphers) if ciphers & tested else len(found) - len(ciphers)


def extent(root, passes):
    """One row's cell, from its pairs of a claim and an entry."""
    schemes = defaultdict(set)
    for claim, entry in passes:
        compiler = re.sub(r"(\.\d+)+", "", entry.compilers)
        for scheme, name in (label.split("/") for label in claim.labels):
            schemes[name, compiler, claim.detail].add(scheme)
    facts = []
    for (name, compiler, detail), sets in schemes.items():
        total = _sets_with(root, name, sets)
        axes = (f"`{name}`", compiler, detail or "default")
        facts.append((*(frozenset([each]) for each in axes), frozenset(sets), total))
    for axis in (2, 1, 0):
        facts = _merged(facts, axis)

    sentences = []
    for names, compilers, details, sets, total in facts:
        count = f"all {total}" if len(sets) == total else f"{len(sets)} of {total}"
        detail = "" if details == {"default"} else f" ({_listed(details)})"
        text = f"{_listed(names)} of {count} sets with {_listed(compilers)}{detail}"
        sentences.append((min(names), -len(sets), text))
    return "<br>".join(text for *_, text in sorted(sentences)) or "not run"


def _tools(entries):
    names = {name for each in entries for name in each.compilers.split(" + ")}
    names |= {name for each in entries for name in each.others.split(", ")} - {"-"}
    hosts = {each.host.rpartition("-")[0] for each in entries}
    return f"{_listed(names)}, on {_listed(hosts)}." if entries else "none."


def rendered(root, page, claims, entries):
    """The page with each cell filled in. An entry whose key is out of date counts for nothing."""
    current = [each for each in entries if each[:2] in claims]
    rows = {name: [] for _, name in _CELL.findall(page)}
    if unknown := {claim.row for claim in claims.values()} - set(rows):
        raise pytest.UsageError(f"{PAGE} has no row for the claim {_listed(unknown)}")
    for entry in current:
        rows[claims[entry[:2]].row].append((claims[entry[:2]], entry))

    def cell(match):
        if match[2] == _TOOLS:
            return f"{match[1]} {_tools(current)}"
        return f"{match[1]} {extent(root, rows[match[2]])} "

    return _CELL.sub(cell, page)


def _run(root, arguments):
    for other in arguments.join:
        if not other.is_file():
            raise pytest.UsageError(f"{other} is no file")
        record.update(root / RECORD, record.read(other).union)
    claims = current_claims(root)
    if arguments.prune:
        record.update(root / RECORD, lambda old: {each for each in old if each[:2] in claims})
    page = (root / PAGE).read_text()
    wanted = rendered(root, page, claims, record.read(root / RECORD))
    if wanted != page:
        if arguments.check:
            raise pytest.UsageError(f"{PAGE} is not what {RECORD} gives. Run: make extent")
        (root / PAGE).write_text(wanted)


def main():
    parser = argparse.ArgumentParser(prog="make extent", description=__doc__)
    parser.add_argument("join", nargs="*", type=Path, help="other clones' records, to add first")
    parser.add_argument("--prune", action="store_true", help="drop the entries that are outdated")
    parser.add_argument("--check", action="store_true", help="fail if the page would change")
    try:
        _run(Path.cwd(), parser.parse_args())
    except pytest.UsageError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
