import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from mupq import paths
from mupq.report import Choice, plots, views
from tests.report.runs import AWKWARD, AWKWARD_RUN, EMULATED, REAL, result


def sheets_of(*runs):
    return {sheet.name: sheet for sheet in plots.of(views(runs, Choice()))}


def text_of(sheet):
    return " ".join(ElementTree.fromstring(sheet.svg()).itertext())


def points_of(axes):
    lines = (line for line in axes.lines if line.get_linestyle() == "None")
    return sorted(tuple(point) for line in lines for point in line.get_xydata())


def test_the_points_are_the_figures():
    lopsided = result("one", "fast", 0, speed={"sign": (100, 100, 100, 200, 500)})
    [signing] = sheets_of(replace(REAL, results=(lopsided,)))["signing-cost"].figure.axes
    assert sorted(set(signing.lines[0].get_xdata()[::3])) == pytest.approx([1, 2, 5], rel=0.01)
    assert points_of(signing)[0][0] == 2
    sheets = sheets_of(REAL)
    assert points_of(sheets["speed-up"].figure.axes[1]) == [(5, 1), (10, 0)]
    assert points_of(sheets["cost-and-size"].figure.axes[2]) == [(1200, 450), (1200, 10_000)]


def test_each_run_has_its_own_plots_with_its_unit_and_marks():
    sheets = sheets_of(REAL, EMULATED)
    assert len(sheets) == 6
    for name, sheet in sheets.items():
        text = text_of(sheet)
        assert ("emulated" in sheet.title) == ("instructions" in text) == name.endswith("2-model")
    for name in ("speed-up-1-pi", "cost-and-size-1-pi", "signing-cost-2-model"):
        assert "three (!)" in text_of(sheets[name])


def test_names_stay_text():
    assert AWKWARD in text_of(sheets_of(AWKWARD_RUN)["speed-up"])


def test_what_a_log_scale_cannot_show_is_left_out():
    assert sheets_of(replace(REAL, results=(result("a", "ref", 0), result("a", "b", 0)))) == {}


@pytest.mark.system
def test_the_files_are_the_same_every_time(cli, stored, tmp_path, monkeypatch):
    [path] = stored(REAL)
    made = []
    for time in ("1000000000", "2000000000"):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", time)
        assert cli("report", path, "--plots", tmp_path / time).status == 0
        made.append({file.name: file.read_bytes() for file in (tmp_path / time).iterdir()})
    assert len(made[0]) == 9 and made[0] == made[1]
    assert made[0]["speed-up.pdf"].startswith(b"%PDF") and b"PNG" in made[0]["speed-up.png"][:4]


def test_tables_need_no_matplotlib(stored):
    program = (
        "import sys; sys.modules['matplotlib'] = None; from mupq.cli import main; exit(main())"
    )

    def report(form):
        command = [sys.executable, "-c", program, "report", *stored(REAL), "--format", form]
        return subprocess.run(command, cwd=paths.data_root(), capture_output=True, text=True)

    assert report("latex").returncode == 0
    assert report("html").stderr.startswith("pqv8: plots need matplotlib")
