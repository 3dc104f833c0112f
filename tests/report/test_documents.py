"""The LaTeX in a real TeX, and the HTML in a real browser."""

import functools
import html
import json
import os
import re
import subprocess
import threading
from dataclasses import replace
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from scripts import system_packages
from tests.report.runs import AWKWARD, AWKWARD_RUN, EMULATED, REAL, large
from tests.support import needs

pytestmark = pytest.mark.system

# A page that frames the report, clicks as a reader would, and writes down what it saw.
READER = """<!DOCTYPE html><link rel="icon" href="data:,"><pre></pre>
<iframe src="report.html" style="color-scheme: SCHEME" onload="read(this.contentWindow)"></iframe>
<script>
function read({ document: page, getComputedStyle: style }) {
  const titled = (section) => section.querySelector("h2").textContent === "Speed: keypair";
  const table = Array.from(page.querySelectorAll("section")).find(titled).querySelector("table");
  const click = (index) => {
    table.querySelectorAll("button")[index].click();
    return Array.from(table.tBodies[0].rows, (row) => row.cells[index].textContent);
  };
  document.querySelector("pre").textContent = JSON.stringify({
    sorted: [click(2), click(2), click(3), click(0)],
    plots: page.querySelectorAll("figure > svg").length,
    paper: [style(page.body).backgroundColor, style(page.querySelector("svg path")).fill],
    ink: [style(page.body).color, style(page.querySelector("svg > g > g > text")).fill],
  });
}
</script>"""


@pytest.mark.parametrize(
    "runs",
    [
        lambda: [AWKWARD_RUN],
        lambda: [REAL, EMULATED, AWKWARD_RUN],
        lambda: [REAL, replace(EMULATED, name="a_very_long_name" * 9)],
        lambda: [large("big", 100, 5)],
        lambda: [large(f"board-{number}", 30, 5) for number in range(10)],
    ],
    ids=["awkward names", "three boards", "a long label", "200 rows", "ten boards"],
)
def test_the_latex_compiles_and_fits_its_pages(cli, stored, tmp_path, runs):
    if not system_packages.has_latex():
        needs.lack("a tool", "pdflatex with booktabs is not installed")
    assert cli("report", *stored(*runs()), "--output", tmp_path / "report.tex").status == 0
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "report.tex"]
    tex = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert tex.returncode == 0, tex.stdout[-2000:]
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    log = (tmp_path / "report.log").read_text(errors="replace")
    assert re.findall("Overfull.*|Float too large.*|Missing character.*", log) == []


def browse(browser, directory):
    """What the reader saw, and every path that was asked for."""
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    handler = functools.partial(Handler, directory=directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [browser, "--headless", "--dump-dom", "--disable-gpu", "--no-first-run"]
        command += ["--disable-background-networking", "--disable-component-update"]
        command += ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        command += [f"--user-data-dir={directory / 'profile'}"]
        command += ["--no-sandbox"] * (os.geteuid() == 0)
        command.append(f"http://127.0.0.1:{server.server_port}/reader.html")
        try:
            outcome = subprocess.run(command, capture_output=True, text=True, timeout=300)
        finally:
            server.shutdown()
    seen = re.search("<pre>(.+?)</pre>", outcome.stdout)
    assert seen, outcome.stderr[-2000:]
    return json.loads(html.unescape(seen[1])), requests


@pytest.mark.parametrize(
    ("scheme", "paper", "ink"),
    [
        ("light", "rgb(255, 255, 255)", "rgb(31, 35, 40)"),
        ("dark", "rgb(13, 17, 23)", "rgb(230, 237, 243)"),
    ],
)
def test_the_html_sorts_in_a_browser(cli, stored, tmp_path, scheme, paper, ink):
    if not (browser := system_packages.browser()):
        needs.lack("Debian", "no Chromium is installed")  # Ubuntu has it only as a snap
    awkward = replace(AWKWARD_RUN, results=AWKWARD_RUN.results[:1])
    assert cli("report", *stored(REAL, awkward), "--output", tmp_path / "report.html").status == 0
    (tmp_path / "reader.html").write_text(READER.replace("SCHEME", scheme))
    seen, requests = browse(browser, tmp_path)
    assert seen["sorted"] == [
        ["1,800", "18,000", "40,000", "200,000", "-"],
        ["200,000", "40,000", "18,000", "1,800", "-"],
        ["1.00x", "1.00x", "5.00x", "10.00x", "-"],
        [AWKWARD, "one", "one", "three (!)", "three (!)"],
    ]
    assert (seen["plots"], seen["paper"], seen["ink"]) == (5, [paper] * 2, [ink] * 2)
    assert requests == ["/reader.html", "/report.html"]
