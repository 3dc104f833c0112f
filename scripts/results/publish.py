"""Writes the pages and plots of results/, and the README's headline, from the stored runs."""

from dataclasses import replace
from pathlib import Path

from mupq import report, store
from mupq.boards import find_board
from mupq.boards.timing import CHECK_FILE, core_of
from mupq.errors import MupqError
from mupq.report import plots
from mupq.report.output import write_whole
from mupq.report.plots import cost_against_size
from mupq.report.sheet import styled
from mupq.report.view import View, view_of
from mupq.run.estimates import described
from scripts.results import avr, cores, headline
from scripts.results.kernels import kernels_page, schemes_with_kernels
from scripts.results.others import PEER_FLAGS, Figures, read_rows
from scripts.results.paper import paper_page
from scripts.results.timing import timing_page

RUN_FILE = Path("results/benchmarks.json")
LTO_RUN_FILE = Path("results/kernels-lto.json")
_REMEDY = "Run: python3 -m scripts.results"


def modelled_run_file(board: str) -> Path:
    return Path(f"results/modelled-{board}.json")


def publish(root: Path) -> list[Path]:
    """Write every page and plot. All are made first, so that a failure leaves the old files."""
    results, readme = root / "results", root / "README.md"
    view = view_of(store.load(root / RUN_FILE))
    _check(view.run, RUN_FILE, lto=False)
    figures = Figures(view, results / "peers.tsv")
    by_board = {board: _modelled_run(root, board, view.run) for board in cores.BOARDS}
    modelled = [view_of(by_board[board]) for board in headline.BOARDS]
    sheets = list(plots.of([view]))
    links = "".join(f"- [{sheet.title}]({sheet.name}.svg)\n" for sheet in sheets)
    opening = f"# Benchmarks\n\n`make results` writes this page from `{RUN_FILE.name}`. Plots:\n\n"
    texts = {
        readme: headline.inserted(readme.read_text(encoding="utf-8"), modelled, view),
        results / "benchmarks.md": f"{opening}{links}\n{report.markdown(report.document([view]))}",
        results / "paper.md": paper_page(figures),
        results / "model.md": timing_page(read_rows(root / CHECK_FILE)),
        results / "snova-cores.md": cores.cores_page(list(by_board.values())),
        root / avr.PAGE: avr.page(root),
        root / headline.PLOT: _headline_plot(view),
        **{results / f"{sheet.name}.svg": sheet.svg() for sheet in sheets},
    }
    if schemes_with_kernels(view.run):
        with_lto = Figures(view_of(_lto_run(root, view.run)), results / "peers.tsv")
        texts[results / "kernels.md"] = kernels_page(figures, with_lto, list(by_board.values()))
    for path, text in texts.items():
        write_whole(path, text.encode())
    return list(texts)


def _check(run: store.Run, file: Path, lto: bool) -> None:
    if run.failures or not run.complete:
        raise MupqError(f"{file} is unfinished or has failures")
    is_alike = run.counter.unit == "instructions" and set(PEER_FLAGS) <= set(run.toolchain.flags)
    if not is_alike or not run.machine.emulated or run.toolchain.lto != lto:
        raise MupqError(
            f"the pages need QEMU's instruction counts with {' '.join(PEER_FLAGS)} and "
            f"{'LTO' if lto else 'no LTO'}, and {file} has others"
        )


def _lto_run(root: Path, plain: store.Run) -> store.Run:
    run = _further_run(root, LTO_RUN_FILE, "lto", plain)
    _check(run, LTO_RUN_FILE, lto=True)
    return run


def _modelled_run(root: Path, board: str, plain: store.Run) -> store.Run:
    run = _further_run(root, file := modelled_run_file(board), "model", plain)
    is_alike = "-O3" in run.toolchain.flags and not run.toolchain.lto
    if not is_alike or run.counter.model != described(core_of(find_board(board))):
        raise MupqError(
            f"{file} is not of today's timing model with -O3 and no LTO. {_REMEDY} model"
        )
    return run


def _further_run(root: Path, file: Path, step: str, plain: store.Run) -> store.Run:
    if not (root / file).exists():
        raise MupqError(f"{file} is missing. {_REMEDY} {step}")
    run = store.load(root / file)
    if run.toolchain.version != plain.toolchain.version:
        raise MupqError(f"{file} is of another compiler than {RUN_FILE}. {_REMEDY} {step}")
    return run


def _headline_plot(view: View) -> str:
    # The run's warnings on other schemes would be longer than the plot.
    results = tuple(filter(headline.is_plotted, view.run.results))
    others = tuple(f"{each.label}:" for each in view.run.results if each not in results)
    warnings = tuple(each for each in view.run.warnings if not each.startswith(others))
    shown = view_of(replace(view.run, results=results, warnings=warnings))
    with styled():
        sheet = cost_against_size(shown, f" at levels 1 and 2: {view.label}", ("sign", "verify"))
    if not sheet:
        raise MupqError(f"{RUN_FILE} has nothing for the README's plot")
    return sheet.svg()
