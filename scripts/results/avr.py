"""The ciphers on the ATmega128, beside their targets, Kwon's figures and the best other code."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mupq import report, store
from mupq.boards import find_board
from mupq.errors import MupqError
from mupq.report.model import NO_FIGURE, SCHEME, Column, Table, integer, marked, ratio
from mupq.report.text import markdown_table
from scripts.results.others import Row, read_rows

BOARD, IMPLEMENTATION = "atmega128", "avr"
LENGTHS = find_board(BOARD).architecture.message_lengths
SAMPLES = 2  # which show that a count is constant
PAGE = Path("results/avr.md")
TARGETS, PEERS = Path("results/avr-targets.tsv"), Path("results/avr-peers.tsv")
_TEXT = Path(__file__).with_name("avr_page.txt")  # the page, with a name in braces for each table
_MEASURED = "measured"  # under simavr; any other figure is the dissertation's
_REMEDY = "run: python3 -m scripts.results avr"


def run_file(length: int) -> Path:
    return Path(f"results/{BOARD}-{length}.json")


class Ours:
    """Reads the figures of one scheme's assembly from runs of different lengths."""

    def __init__(self, runs: Sequence[store.Run], scheme: str) -> None:
        self.scheme = scheme
        self._by_length = {
            run.message_bytes: each.with_prepared()
            for run in runs
            for each in run.results
            if (each.scheme, each.implementation) == (scheme, IMPLEMENTATION)
        }

    def result(self, length: int = LENGTHS[0]) -> store.Result:
        if length not in self._by_length:
            raise MupqError(f"no run has {self.scheme}/{IMPLEMENTATION} at {length} bytes", _REMEDY)
        return self._by_length[length]

    def cycles(self, *operations: str, length: int = LENGTHS[0]) -> int:
        samples = [self.result(length).speed.get(name, ()) for name in operations]
        if any(len({*each}) != 1 for each in samples):
            raise MupqError(f"{self.scheme} has no constant count of {' and '.join(operations)}")
        return sum(each[0] for each in samples)

    def cpb(self, operation: str) -> float:
        return self.cycles(operation, length=1024) / 1024

    def further_byte(self) -> float:
        short, long = (self.cycles("encrypt", length=each) for each in (64, 1024))
        return (long - short) / (1024 - 64)

    def two_blocks(self) -> float:
        return self.cycles("set-nonce", "block", "block") / (2 * self.result().sizes["nonce"])

    def flash(self, with_prepared: bool = False) -> int:
        sizes = [self.result().code_size, *[self.prepared.code_size] * with_prepared]
        if not all(sizes):
            raise MupqError(f"{self.scheme} has no code size", _REMEDY)
        return sum(each.flash for each in sizes if each)

    def stack(self, *operations: str) -> int:
        used = (self.result(length).stack.get(name) for length in LENGTHS for name in operations)
        if not (most := max(filter(None, used), default=0)):
            raise MupqError(f"{self.scheme} has no figure for its stack", _REMEDY)
        return most

    @property
    def prepared(self) -> store.Prepared:
        return self.result().prepared or store.Prepared({})


@dataclass(frozen=True)
class Figure:
    """One of ours, and the task in PEERS that comes nearest to it."""

    name: str
    task: str
    unit: str
    read: Callable[[Ours], float]


def _cycles(name: str, task: str, *operations: str) -> Figure:
    return Figure(name, task, "cycles", lambda ours: ours.cycles(*operations or [name]))


def _of_8_bytes(operation: str, task: str) -> Figure:
    return Figure(f"{operation}, 8 bytes", task, "cycles", lambda o: o.cycles(operation, length=8))


def _cpb(operation: str, task: str) -> Figure:
    name = f"{operation}, cpb at 1,024 bytes"
    return Figure(name, task, "cpb", partial(Ours.cpb, operation=operation))


# The figures of each table, by its name in _TEXT, which begins with that of its schemes.
_TABLES = {
    "cham_targets": (
        _cycles("block", "variable key"),
        _cycles("fixed-block", "fixed key"),
        _cpb("xor-context", "variable key"),
        _cpb("fixed-xor", "fixed key"),
    ),
    "cham_rest": (
        _cycles("set-key", "key schedule"),
        _cycles("set-nonce", "nonce"),
        _cycles("set-nonce and block", "first block", "set-nonce", "block"),
        Figure("set-nonce and 2 blocks", "first two blocks", "cpb", Ours.two_blocks),
        _cycles("fixed-set-nonce and fixed-block", "fixed key", "fixed-set-nonce", "fixed-block"),
        Figure("flash, plain API", "flash", "bytes", Ours.flash),
        Figure("flash, with fixed key", "fixed-key flash", "bytes", lambda o: o.flash(True)),
        Figure("context", "round keys", "bytes", lambda o: o.prepared.sizes["context"]),
    ),
    "tinyjambu_targets": (
        _cycles("permute-short", "short permutation"),
        _cycles("permute-long", "long permutation"),
        _of_8_bytes("encrypt", "encryption"),
        _of_8_bytes("encrypt-key-cache", ""),
        _of_8_bytes("encrypt-prefix-cache", "skipped initialisation"),
    ),
    "tinyjambu_rest": (
        Figure("encrypt, a further byte", "further byte", "cpb", Ours.further_byte),
        Figure("flash", "flash", "bytes", Ours.flash),
        Figure("stack", "most stack", "bytes", lambda o: o.stack("encrypt", "decrypt")),
    ),
}


def targets(root: Path) -> Iterator[tuple[str, Figure, float]]:
    """Yield each target, with its scheme and its figure."""
    figures = {each.name: each for its in _TABLES.values() for each in its}
    for row in read_rows(root / TARGETS):
        figure = figures[row.pop("figure")]
        yield from ((s, figure, float(cell)) for s, cell in row.items() if cell != NO_FIGURE)


def stored_runs(root: Path) -> list[store.Run]:
    if missing := [file for file in map(run_file, LENGTHS) if not (root / file).exists()]:
        raise MupqError(f"{missing[0]} is missing", _REMEDY)
    return [store.load(root / run_file(length)) for length in LENGTHS]


def page(root: Path, runs: Sequence[store.Run] = ()) -> str:
    """Return the page of these runs, or of the stored ones."""
    runs = runs or stored_runs(root)
    for run in runs:
        is_fit = (run.machine.board, run.counter.unit) == (BOARD, store.SIMULATED)
        if run.failures or not run.complete or not is_fit:
            raise MupqError(f"{PAGE} needs whole runs of {BOARD}, without failures", _REMEDY)
    limits = {(scheme, figure.name): limit for scheme, figure, limit in targets(root)}
    peers, parts = read_rows(root / PEERS), {}
    for name, figures in _TABLES.items():
        family = name.partition("_")[0]
        schemes = [Ours(runs, s) for s in dict.fromkeys(s for s, _ in limits if family in s)]
        rows = [
            _row(figure, ours, limits.get((ours.scheme, figure.name)), peers)
            for figure in figures
            for ours in schemes
        ]
        rows = [row for row in rows if row.keys() & {"target", "best other code"}]
        parts[name] = _table(rows, with_targets=name.endswith("targets"))
    everything = report.markdown(report.summary(report.views(runs, report.Choice())))
    parts["report"] = everything.replace("## ", "### ").rstrip()
    return _TEXT.read_text(encoding="utf-8").format_map(parts)


def _row(figure: Figure, ours: Ours, limit: float | None, peers: Sequence[Row]) -> dict[str, str]:
    def written(value: float) -> str:
        return f"{value:,.1f}" if figure.unit == "cpb" else integer(value)

    def in_its_unit(peer: Row) -> float:
        """CHAM's figures are of a block, which is as long as its nonce, or of a byte of one."""
        value, block = float(peer[ours.scheme]), ours.result().sizes["nonce"]
        if peer["unit"] == figure.unit:
            return value
        return value * block if figure.unit == "cycles" else value / block

    value = figure.read(ours)
    cells = {
        "figure": figure.name,
        SCHEME.name: marked(ours.scheme, ours.result().security),
        "unit": store.SIMULATED if figure.unit == "cycles" else figure.unit,
        "ours": written(value),
    }
    if limit is not None:
        cells |= {"target": f"{limit:,g}", "met": "yes" if value <= limit else "NO"}
    its = [each for each in peers if each["task"] == figure.task and each[ours.scheme] != NO_FIGURE]
    published = (each for each in its if each["obtained"] != _MEASURED)
    if kwon := min(published, key=in_its_unit, default=None):
        how = [*kwon["code"].split(", ")[1:], *["derived"] * (kwon["obtained"] == "derived")]
        cells["dissertation"] = f"{', '.join(how)} {written(in_its_unit(kwon))}".lstrip()
    measured = (each for each in its if each["obtained"] == _MEASURED)
    if other := min(measured, key=in_its_unit, default=None):
        cells["best other code"], cells["which"] = written(in_its_unit(other)), other["code"]
        cells["other / ours"] = ratio(in_its_unit(other) / value)
    return cells


def _table(rows: Sequence[dict[str, str]], with_targets: bool) -> str:
    names = ["figure", SCHEME.name, *(["target", "ours", "met", "dissertation"] * with_targets)]
    names += [*["unit", "ours"] * (not with_targets), "best other code", "which", "other / ours"]
    words = ("figure", SCHEME.name, "unit", "met", "which")
    columns = tuple(Column(name, numeric=name not in words) for name in names)
    cells = tuple(tuple(row.get(name, NO_FIGURE) for name in names) for row in rows)
    return "\n".join(markdown_table(Table("", columns, cells)))
