"""The walk through docs/adopting.md, with its very commands and a real CMake."""

import os
import platform
import re
import shlex
import subprocess

import pytest

from mupq import paths, store
from tests.adopt.projects import contents
from tests.docs.desk import HASTE, as_a_shell_would
from tests.docs.pages import ROOT, block, code_of
from tests.support import needs
from tests.support.boards import configuration_for

PAGE = "docs/adopting.md"


@pytest.mark.system
def test_the_toy_project_is_adopted_as_the_page_says(cli, tmp_path, monkeypatch):
    needs.tool("cmake")
    configuration_for("armv8-a+crypto")
    monkeypatch.setattr(paths, "runs_dir", lambda: tmp_path / "runs")
    outputs, configured = [], None
    for line in filter(None, code_of(ROOT / PAGE).splitlines()):
        program, *words = shlex.split(line)
        if program != "pqv8":
            home = os.environ | {"HOME": str(tmp_path)}
            subprocess.run(["sh", "-c", line], cwd=ROOT, env=home, check=True)
            configured = contents(tmp_path / "toysig")
            continue
        outcome = cli(*as_a_shell_would(words, tmp_path), *HASTE.get(words[0], ()))
        assert outcome.status == 0, outcome.stdout + outcome.stderr
        outputs.append(outcome.stdout)

    first, _, tested, _ = outputs
    assert (tmp_path / "adopted/toysig1/IMPL.yml").read_text() == block(PAGE, "yaml", "root:")
    assert "toysig1, toysig3" in first
    if platform.machine() == "x86_64":
        assert re.search(r"-march=native.*\n.*TOYSIG_HAVE_SSE2", first)
    assert "2 passed" in tested
    [run] = map(store.load, (tmp_path / "runs").glob("*.json"))
    sizes = {each.scheme: each.sizes["signature"] for each in run.results}
    assert sizes == {"toysig1": 32, "toysig3": 64}
    assert contents(tmp_path / "toysig") == configured
