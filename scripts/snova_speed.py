"""Count the instructions of SNOVA's aarch64, beside its bound and the best prior implementation.

The counts are those of QEMU, with gcc and with clang. With --write they become the baseline in
results/, which the tests hold later changes to.
"""

import argparse
import statistics
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from mupq import paths, store
from mupq.discover import find
from mupq.engine import Job
from mupq.errors import MupqError
from mupq.kinds import SIGN, PreparedOperation
from mupq.report.model import NO_FIGURE, SCHEME, Column, Notes, Section, Table, integer, marked
from mupq.report.text import markdown
from mupq.run import Settings
from scripts.counting import count_instructions
from scripts.results.others import read_rows

RESULTS = paths.data_root() / "results"
BASELINES = {cc: RESULTS / f"snova-{cc}.json" for cc in ("gcc", "clang")}
SAMPLES = 5

Cell = tuple[str, str]  # A scheme and an operation.
_Figures = store.Result | store.Prepared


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
        for result in run.with_prepared().results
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


def prepared_targets() -> dict[Cell, int]:
    rows = read_rows(RESULTS / "snova-prepared-targets.tsv")
    return {(row["scheme"], row["operation"]): int(row["target"]) for row in rows}


def sections(gcc: store.Run, clang: store.Run) -> list[Section]:
    tables = (
        *(_speed(operation, gcc, clang) for operation in gcc.results[0].speed),
        _memory("SNOVA aarch64: memory", lambda result: result, gcc, clang),
        *(_prepared_speed(operation, gcc, clang) for operation in SIGN.prepared.operations),
        _memory(
            "SNOVA aarch64 with a prepared key: stack and added code",
            attrgetter("prepared"),
            gcc,
            clang,
        ),
    )
    return [*(table for table in tables if table.rows), _method(gcc, clang)]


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
                _verdict(ours, bound.target),
                f"{bound.prior_count:,}",
                bound.prior,
                f"{bound.prior_count / ours:.1f}",
            )
        name = marked(result.scheme, result.security)
        rows.append((name, f"{ours:,}", f"{clang_counts[cell]:,}", *beside))
    columns = (
        SCHEME,
        *(Column(name, "instructions") for name in ("gcc", "clang", "bound", "target")),
        Column("gcc at target", numeric=False),
        Column("best prior implementation", "instructions"),
        Column("which", numeric=False),
        Column("best prior / gcc"),
    )
    return Table(f"SNOVA aarch64: {operation}", columns, tuple(rows))


def _memory(
    title: str, figures_of: Callable[[store.Result], _Figures | None], *runs: store.Run
) -> Table:
    def sizes(figures: _Figures) -> tuple[str, str]:
        code = figures.code_size.text if figures.code_size else None
        return integer(max(figures.stack.values())), integer(code)

    rows = tuple(
        (marked(gcc.scheme, gcc.security), str(gcc.level), *sizes(first), *sizes(second))
        for gcc, clang in zip(*(run.results for run in runs), strict=True)
        if (first := figures_of(gcc)) and (second := figures_of(clang))
    )
    names = (
        f"{what}, {cc}" for cc in BASELINES for what in ("maximum stack", "code and constants")
    )
    return Table(title, (SCHEME, Column("level"), *(Column(n, "bytes") for n in names)), rows)


def _prepared_speed(operation: PreparedOperation, gcc: store.Run, clang: store.Run) -> Table:
    counts, clang_counts, targets = medians(gcc), medians(clang), prepared_targets()

    def row(result: store.Result, prepared: store.Prepared) -> tuple[str, ...]:
        cell = result.scheme, operation.name
        ours, target = counts[cell], targets.get(cell)
        plain, once = (counts[result.scheme, x] for x in (operation.plain, operation.preparation))
        return (
            marked(result.scheme, result.security),
            *map(integer, (ours, clang_counts[cell], target)),
            NO_FIGURE if target is None else _verdict(ours, target),
            f"{plain / ours:.1f}",
            integer(once),
            f"{once / plain:.2f}",
            integer(prepared.sizes[operation.key]),
        )

    columns = (
        SCHEME,
        *(Column(name, "instructions") for name in ("gcc", "clang", "target")),
        Column("gcc at target", numeric=False),
        Column(f"{operation.plain} / gcc"),
        Column(f"{operation.preparation}, gcc", "instructions"),
        Column(f"{operation.preparation} / {operation.plain}"),
        Column("prepared key", "bytes"),
    )
    rows = tuple(row(result, result.prepared) for result in gcc.results if result.prepared)
    return Table(f"SNOVA aarch64 with a prepared key: {operation.plain}", columns, rows)


def _verdict(ours: int, target: int) -> str:
    return "met" if ours <= target else "MISSED"


def _method(*runs: store.Run) -> Notes:
    return Notes(
        "Method",
        (
            "Instructions executed under QEMU, which are not cycles.",
            f"Each is the median of {SAMPLES} operations on {runs[0].message_bytes}-byte messages.",
            *(f"{run.toolchain.version}: {' '.join(run.toolchain.flags)}, no LTO." for run in runs),
            f"Revision {', '.join(dict.fromkeys(run.revision for run in runs))}.",
            "results/README.md defines the bound, the targets and the prior implementations.",
            "A prepared key leaves out the work on the key, which preparing does once. The prior "
            "implementations were counted without one.",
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
