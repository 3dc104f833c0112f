"""The README's table and plot, between its two markers."""

from mupq.errors import MupqError
from mupq.report.model import SCHEME, WEAK_LEGEND, Column, Table, integer, name_cells, size
from mupq.report.text import markdown_table
from mupq.store import Result
from scripts.results.others import OPERATIONS, Figures

BEGIN, END = "<!-- headline figures: begin -->", "<!-- headline figures: end -->"
PLOT = "results/headline.svg"
SNOVA = ("snova-r3-i-s", "snova-r3-i-s-aes", "snova-r3-i-k", "snova-24-5-16-4-esk")
STANDARDS = ("ml-dsa-44", "falcon-512")
_SIZES = ("public-key", "signature")


def inserted(readme: str, figures: Figures) -> str:
    before, _, rest = readme.partition(BEGIN)
    _, end, after = rest.partition(END)
    if not end:
        raise MupqError(f"README.md needs the line {BEGIN} and after it {END}")
    return f"{before}{BEGIN}\n\n{_text(figures)}\n\n{END}{after}"


def is_plotted(result: Result) -> bool:
    is_current = "snova-r3" in result.groups and result.level == 1
    return is_current or result.scheme in (*SNOVA, *STANDARDS)


def _text(figures: Figures) -> str:
    columns = (
        SCHEME,
        Column("code", numeric=False),
        *(Column(name.replace("-", " "), "bytes") for name in _SIZES),
        *(Column(name, "instructions") for name in OPERATIONS),
    )
    rows = [_row(figures, scheme) for scheme in (*SNOVA, *STANDARDS)]
    run = figures.view.run
    method = (
        "Medians of instructions executed under QEMU, which are **not cycles**.\n"
        f"Compiler: {run.toolchain.version}, `{' '.join(run.toolchain.flags)}`, no LTO.\n"
        f"Each is of {_sample_counts(figures)} samples.\n"
        f"{WEAK_LEGEND}\n"
        "PQClean's ML-DSA is not the fastest that there is, and its median for sign varies with "
        "the seed.\n"
        "[results/](results/README.md) has the other schemes, other people's SNOVA code, and the "
        "method."
    )
    table = "\n".join(markdown_table(Table("", columns, tuple(rows))))
    return f"{table}\n\n{method}\n\n![Instructions against key and signature size]({PLOT})"


def _sample_counts(figures: Figures) -> str:
    results = filter(None, (figures.result(scheme, "aarch64") for scheme in (*SNOVA, *STANDARDS)))
    counts = {len(samples) for result in results for samples in result.speed.values()}
    return " to ".join(map(str, sorted({min(counts), max(counts)})))


def _row(figures: Figures, scheme: str) -> tuple[str, ...]:
    result = figures.result(scheme, "aarch64")
    if not result or not result.speed:
        raise MupqError(f"the README's table needs the speed of {scheme}/aarch64")
    ours = (integer(figures.median(scheme, "aarch64", operation)) for operation in OPERATIONS)
    code = "pqv8" if scheme in SNOVA else "PQClean"
    return (name_cells(result)[0], code, *(size(result, name) for name in _SIZES), *ours)
