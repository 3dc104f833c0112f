"""What --output writes, and what it leaves alone."""

import errno
import os
import stat
import subprocess
import sys

import pytest

from mupq import paths
from mupq.errors import MupqError
from mupq.report import plots
from tests.report.runs import REAL
from tests.report.test_plots import sheets_of


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture
def report(cli, stored):
    [path] = stored(REAL)
    return lambda *argv: cli("report", path, *argv)


@pytest.mark.parametrize("argv", ["x.pdf", "x.PDF", "x.docx", "x.md.gz"])
def test_a_format_that_we_do_not_write_is_refused(report, out, argv):
    name, *more = argv.split()
    outcome = report("--output", out / name, "--plots", out / "plots", *more)
    assert outcome.status == 2 and "does not write" in outcome.stderr
    assert list(out.iterdir()) == []


@pytest.mark.parametrize(
    ("argv", "start"),
    [
        ("x.txt", "## "),
        ("x", "## "),
        ("tables-v1.2", "## "),
        ("X.TEX", "\\documentclass"),
        ("x.Csv", "scheme,"),
        ("x.dat --format csv", "scheme,"),
    ],
)
def test_the_name_or_the_option_chooses_the_format(report, out, argv, start):
    name, *more = argv.split()
    assert report("--output", out / name, *more).status == 0
    assert (out / name).read_text().startswith(start)


def test_an_unknown_suffix_gets_markdown_and_a_warning(report, out):
    assert "x.typ gets Markdown" in report("--output", out / "x.typ").stderr
    assert (out / "x.typ").read_text().startswith("## ")
    assert "Markdown" not in report("--output", out / "x.typ", "--format", "md").stderr


def test_a_format_that_is_given_is_written_under_any_name(report, out):
    assert "x.xls gets csv" in report("--output", out / "x.xls", "--format", "csv").stderr
    assert (out / "x.xls").read_text() == report("--format", "csv").stdout


def test_a_write_that_is_cut_short_leaves_the_old_file(stored, out):
    (out / "x.md").write_text("old")
    program = (
        "import resource; from mupq.cli import main; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)); exit(main())"
    )
    command = [sys.executable, "-Bc", program, "report", *stored(REAL), "--output", out / "x.md"]
    outcome = subprocess.run(command, cwd=paths.data_root(), capture_output=True, text=True)
    assert outcome.returncode == 1 and "x.md: File too large" in outcome.stderr
    assert {file.name: file.read_text() for file in out.iterdir()} == {"x.md": "old"}


def test_a_full_disk_leaves_the_old_plot(out, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (out / "speed-up.svg").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(MupqError, match=r"speed-up\.svg: No space left"):
        plots.write([sheets_of(REAL)["speed-up"]], out, ["svg"])
    assert {file.name: file.read_text() for file in out.iterdir()} == {"speed-up.svg": "old"}


def test_a_link_stays_a_link_and_its_file_keeps_its_mode(report, out):
    (out / "real.md").write_text("old")
    (out / "real.md").chmod(0o640)
    (out / "link.md").symlink_to("real.md")
    assert report("--output", out / "link.md").status == 0
    assert (out / "link.md").is_symlink() and (out / "real.md").read_text() == report().stdout
    assert stat.S_IMODE((out / "real.md").stat().st_mode) == 0o640


def test_a_read_only_file_is_not_replaced(report, out, monkeypatch):
    (out / "x.md").write_text("old")
    (out / "x.md").chmod(0o444)
    if os.geteuid() == 0:  # who may write anything
        monkeypatch.setattr(os, "access", lambda *_: False)
    assert "Permission denied" in report("--output", out / "x.md").stderr
    assert (out / "x.md").read_text() == "old"


def test_a_pipe_is_written_to(report, out):
    os.mkfifo(out / "pipe")
    with os.fdopen(os.open(out / "pipe", os.O_RDONLY | os.O_NONBLOCK), encoding="utf-8") as reader:
        assert report("--output", out / "pipe", "--format", "csv").status == 0
        assert reader.read().startswith("scheme,") and (out / "pipe").is_fifo()


def test_stdout_is_continued_even_if_it_is_a_file(report, stored, out):
    command = [sys.executable, "-m", "mupq", "report", *stored(REAL), "--output", "/dev/stdout"]
    with (out / "log").open("wb", buffering=0) as log:
        log.write(b"before\n")
        subprocess.run(command, cwd=paths.data_root(), stdout=log, check=True)
        log.write(b"after\n")
    assert (out / "log").read_text() == f"before\n{report().stdout}after\n"
