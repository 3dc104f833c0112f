"""aarch64 touches no byte beside the caller's buffers, which canaries would not show for a read."""

import subprocess
from pathlib import Path

import pytest

from mupq import paths
from mupq.discover import discover, select
from tests.support.probes import probe_command

NEON = [each for each in select(discover([]), ["snova"]).implementations if each.name == "aarch64"]


@pytest.mark.parametrize("implementation", NEON, ids=lambda each: each.scheme.name)
def test_buffers_may_touch_an_inaccessible_page(implementation, tmp_path):
    sources = [Path(__file__).with_name("page_ends.c"), paths.common_dir() / "randombytes.c"]
    command = probe_command(implementation, sources, tmp_path)
    assert subprocess.run(command, cwd=tmp_path, timeout=300, check=False).returncode == 0
