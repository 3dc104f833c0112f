"""Writes the pages and plots of results/, and the README's headline, from the stored run."""

from pathlib import Path

from mupq import report, store
from mupq.errors import MupqError
from mupq.report import plots
from mupq.report.plots.cost import cost_against_size
from mupq.report.plots.sheet import styled
from mupq.report.view import View, view_of
from scripts.results import headline
from scripts.results.others import PEER_FLAGS, Figures
from scripts.results.paper import paper_page

RUN_FILE = Path("results/benchmarks.json")


def publish(root: Path) -> list[Path]:
    """All is made before anything is written, so that a failure leaves the old files."""
    results, readme = root / "results", root / "README.md"
    view = view_of(store.load(root / RUN_FILE))
    _check(view.run)
    figures = Figures(view, results / "peers.tsv")
    sheets = list(plots.of([view]))
    links = "".join(f"- [{sheet.title}]({sheet.name}.svg)\n" for sheet in sheets)
    opening = f"# Benchmarks\n\n`make results` writes this page from `{RUN_FILE.name}`. Plots:\n\n"
    texts = {
        readme: headline.inserted(readme.read_text(encoding="utf-8"), figures),
        results / "benchmarks.md": f"{opening}{links}\n{report.markdown(report.document([view]))}",
        results / "paper.md": paper_page(figures),
        root / headline.PLOT: _headline_plot(view),
        **{results / f"{sheet.name}.svg": sheet.svg() for sheet in sheets},
    }
    for path, text in texts.items():
        path.write_text(text, encoding="utf-8")
    return list(texts)


def _check(run: store.Run) -> None:
    if run.failures or not run.complete:
        raise MupqError(f"{RUN_FILE} is unfinished or has failures")
    is_alike = run.counter.unit == "instructions" and set(PEER_FLAGS) <= set(run.toolchain.flags)
    if not is_alike or not run.machine.emulated or run.toolchain.lto:
        raise MupqError(
            f"the peers' figures are QEMU's instruction counts with {' '.join(PEER_FLAGS)} and "
            f"no LTO, and {RUN_FILE} is not"
        )


def _headline_plot(view: View) -> str:
    shown = view.only(headline.is_plotted)
    with styled():
        sheet = cost_against_size(shown, f" at levels 1 and 2: {view.label}", ("sign", "verify"))
    if not sheet:
        raise MupqError(f"{RUN_FILE} has nothing for the README's plot")
    return sheet.svg()
