"""Count the instructions of SNOVA's aarch64, beside its bound and the best prior implementation.

The counts are those of QEMU, with gcc and with clang. With --write they become the baseline in
results/, which the tests hold later changes to.
"""

import argparse
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from mupq import paths, store
from mupq.discover import find
from mupq.engine import Job
from mupq.errors import MupqError
from mupq.report.model import Column, Notes, Section, Table, marked
from mupq.report.text import markdown
from mupq.run import Settings
from scripts.counting import count_instructions
from scripts.results.others import read_rows

RESULTS = paths.data_root() / "results"
BASELINES = {cc: RESULTS / f"snova-{cc}.json" for cc in ("gcc", "clang")}
SAMPLES = 5

Cell = tuple[str, str]  # A scheme and an operation.


@dataclass(frozen=True)
class Bound:
    count: int
    target: int
    prior: str  # the best prior implementation
    prior_count: int


def count(cc: str, schemes: Sequence[str], memory: bool = True) -> store.Run:
    settings = Settings(samples=SAMPLES, hashing=False, stack=memory, size=memory)
    return count_instructions(Job(find((), schemes, (), ["aarch64"]), cc=cc, settings=settings))


def medians(run: store.Run) -> dict[Cell, int]:
    return {
        (result.scheme, operation): statistics.median_low(samples)
        for result in run.results
        for operation, samples in result.speed.items()
    }


def bounds() -> dict[Cell, Bound]:
    peers = read_rows(RESULTS / "peers.tsv")
    found = {}
    for row in read_rows(RESULTS / "snova-bounds.tsv"):
        scheme, operation = row["scheme"], row["operation"]
        best, name = min(
            (int(peer[operation]), peer["peer"] + ("" if peer["exact"] == "yes" else " (proxy)"))
            for peer in peers
            if peer["scheme"] == scheme
        )
        found[scheme, operation] = Bound(int(row["bound"]), int(row["target"]), name, best)
    return found


def sections(gcc: store.Run, clang: store.Run) -> list[Section]:
    operations = gcc.results[0].speed
    return [
        *(_speed(operation, gcc, clang) for operation in operations),
        _memory(gcc, clang),
        _method(gcc, clang),
    ]


def _speed(operation: str, gcc: store.Run, clang: store.Run) -> Table:
    counts, clang_counts, known = medians(gcc), medians(clang), bounds()
    rows = []
    for result in gcc.results:
        cell = result.scheme, operation
        ours = counts[cell]
        beside = ("-",) * 6
        if bound := known.get(cell):
            beside = (
                f"{bound.count:,}",
                f"{bound.target:,}",
                "met" if ours <= bound.target else "MISSED",
                f"{bound.prior_count:,}",
                bound.prior,
                f"{bound.prior_count / ours:.1f}",
            )
        name = marked(result.scheme, result.security)
        rows.append((name, f"{ours:,}", f"{clang_counts[cell]:,}", *beside))
    columns = (
        Column("scheme", numeric=False),
        *(Column(name, "instructions") for name in ("gcc", "clang", "bound", "target")),
        Column("gcc at target", numeric=False),
        Column("best prior implementation", "instructions"),
        Column("which", numeric=False),
        Column("best prior / gcc"),
    )
    return Table(f"SNOVA aarch64: {operation}", columns, tuple(rows))


def _memory(*runs: store.Run) -> Table:
    def sizes(result: store.Result) -> tuple[str, str]:
        code = f"{result.code_size.text:,}" if result.code_size else "-"
        return f"{max(result.stack.values()):,}", code

    rows = tuple(
        (marked(gcc.scheme, gcc.security), str(gcc.level), *sizes(gcc), *sizes(clang))
        for gcc, clang in zip(*(run.results for run in runs), strict=True)
    )
    names = (
        f"{what}, {cc}" for cc in BASELINES for what in ("maximum stack", "code and constants")
    )
    columns = (
        Column("scheme", numeric=False),
        Column("level"),
        *(Column(n, "bytes") for n in names),
    )
    return Table("SNOVA aarch64: memory", columns, rows)


def _method(*runs: store.Run) -> Notes:
    return Notes(
        "Method",
        (
            "Instructions executed under QEMU, which are not cycles.",
            f"Each is the median of {SAMPLES} operations on {runs[0].message_bytes}-byte messages.",
            *(f"{run.toolchain.version}: {' '.join(run.toolchain.flags)}, no LTO." for run in runs),
            f"Revision {', '.join(dict.fromkeys(run.revision for run in runs))}.",
            "results/README.md defines the bound, the target and the prior implementations.",
            "(!) marks a set with a published attack; 'pqv8 list' gives its status.",
        ),
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m scripts.snova_speed", description=__doc__)
    parser.add_argument("schemes", nargs="*", metavar="SCHEME", help="default: all of SNOVA")
    parser.add_argument("--write", action="store_true", help="rewrite the files in results/")
    arguments = parser.parse_args()
    if arguments.write and arguments.schemes:
        parser.error("the baseline holds every scheme, so --write takes no names")
    try:
        runs = {cc: count(cc, arguments.schemes or ["snova"]) for cc in BASELINES}
    except MupqError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    text = markdown(sections(*runs.values()))
    print(text, end="")
    if arguments.write:
        for cc, run in runs.items():
            store.save(run, BASELINES[cc])
        (RESULTS / "snova.md").write_text(text, encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main())
