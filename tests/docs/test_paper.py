"""The walk through docs/paper.md, with its very files and a real pdfLaTeX."""

import re
import statistics
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from mupq import store
from scripts import system_packages
from tests.docs.pages import ROOT, block, commands_of
from tests.paper.fragments import lines_of
from tests.support import needs
from tests.support.boards import configuration_for

PAGE = "docs/paper.md"
FILES = {
    "paper.yml": ("yaml", "tables:"),
    "published.csv": ("csv", "citation"),
    "evaluation.tex": ("latex", "documentclass"),
}
CORES = ("rpi4", "rpi5", "apple-m1")


@pytest.fixture
def desk(tmp_path, monkeypatch):
    if not system_packages.has_latex(*sum(system_packages.TEX_PACKAGES.values(), ())):
        needs.lack("a tool", "pdflatex with IEEEtran and llncs is not installed")
    monkeypatch.chdir(tmp_path)
    for name, place in FILES.items():
        Path(name).write_text(block(PAGE, *place))


def typeset():
    """Return TeX's log, once it has no complaint."""
    for _ in range(2):
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "evaluation.tex"]
        tex = subprocess.run(command, capture_output=True, text=True, timeout=300)
        assert tex.returncode == 0, tex.stdout[-2000:]
    log = Path("evaluation.log").read_text(errors="replace")
    assert re.findall("Overfull.*|Float too large.*|Missing character.*|.*undefined.*", log) == []
    return log


def save(run, path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    store.save(run, Path(path))


def store_small_runs():
    """The published runs stand for the page's. Kernels and builds are made up from them."""
    labels = {word for each in commands_of(ROOT / PAGE) for word in each.words}
    cores = [store.load(ROOT / f"results/modelled-{board}.json") for board in CORES]
    for place, run in enumerate(cores):
        results = tuple(each for each in run.results if each.label in labels)
        save(replace(run, results=results), f"runs/cores/{place}.json")
    snova = next(each for each in cores[0].results if each.label == "snova-r3-i-s/aarch64")
    for level, text in (("-O3", 52_000), ("-Os", 41_000)):
        built = replace(snova, code_size=store.CodeSize(text, 0, 0))
        toolchain = replace(cores[0].toolchain, flags=(level,))
        save(replace(cores[0], toolchain=toolchain, results=(built,)), f"runs/sweep/{level}.json")
    names = re.search(r"kernels: \[(.*?)\]", Path("paper.yml").read_text(), re.DOTALL)[1]
    kernels = tuple(
        store.Result(
            *("ml-kem-768", name, "kernels", "known answer", {}),
            speed={each.strip(): (cost,) * 5 for each in names.split(",")},
        )
        for name, cost in (("clean", 8800), ("aarch64-kernels", 1100))
    )
    save(replace(cores[0], results=kernels), "runs/kernels/0.json")
    return cores


def line_of(table, name):
    lines = lines_of(Path(f"generated/{table}.tex").read_text())
    [found] = (line[1:] for line in lines if line[:1] == [name])
    return [cell for cell in found if not cell.startswith("±")]


@pytest.mark.system
@pytest.mark.usefixtures("desk")
def test_a_small_form_of_the_section_has_the_runs_figures_and_fits(cli):
    cores = store_small_runs()
    outcome = cli(*commands_of(ROOT / PAGE)[-1].words)
    assert outcome.status == 0, outcome.stderr
    assert "(2 pages" in typeset()

    expected = [1016, 272]
    for run in cores:
        [speed] = (each.speed for each in run.results if each.label == "snova-r3-i-s/aarch64")
        keypair, verify = (statistics.median(speed[name]) for name in ("keypair", "verify"))
        expected += (each / 1000 for each in (keypair, statistics.fmean(speed["sign"]), verify))
    shown = [float(re.sub("[*,]", "", cell)) for cell in line_of("cores", "SNOVA I-S")]
    assert shown == pytest.approx(expected, abs=0.0501)
    quoted = [cell for cell in line_of("cores", "Falcon-512 [NG23]") if cell != "--"]
    assert quoted == ["1,038.1", "58.9", "459.2", "21.2"]
    assert line_of("kernels", "NTT") == ["8,800", "*1,100*", "8.00x"]
    assert line_of("sweep", "-Os")[-1] == "*41,000*"

    # One column, as the page advises for llncs.
    choices, document = Path("paper.yml"), Path("evaluation.tex")
    axes = "rows: [machine, scheme]\n    columns: [operation]"
    choices.write_text(re.sub(r"rows: \[scheme\]\n.*", axes, choices.read_text()))
    document.write_text(document.read_text().replace("[conference]{IEEEtran}", "{llncs}"))
    assert cli("paper", choices).status == 0
    typeset()


@pytest.mark.system
@pytest.mark.exhaustive
@pytest.mark.usefixtures("desk")
def test_the_pages_own_commands_give_the_section(cli):
    configuration_for("rpi4")
    needs.qemu_plugins()
    for command in commands_of(ROOT / PAGE):
        haste = ("-i", 2) * (command.words[0] == "bench")
        outcome = cli(*command.words, *haste)
        assert outcome.status == 0, outcome.stdout + outcome.stderr
    assert "(2 pages" in typeset()
