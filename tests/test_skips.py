"""A test is skipped only for what the machine lacks, and CI accepts few such skips."""

import os
import re
import subprocess
import sys

import pytest

from mupq import paths
from mupq.errors import MupqError
from tests.hosts import tools
from tests.snova.sample import IMPLEMENTATIONS
from tests.support import needs
from tests.support.boards import configuration_for
from tests.support.probes import built_for

SKIPPING = """
import pytest
from tests.support import needs

needs.ALLOWED_SKIPS.update({"a tool": False, "Linux": True})

@pytest.fixture(scope="module")
def shared(): needs.lack("Linux", "say")

def test_excused(shared): pass
def test_excused_again(shared): pass
def test_tool(): needs.tool("no-such-program")
def test_plain(): pytest.skip("needs Linux: say")

@pytest.mark.skipif(True, reason="marked")
def test_marked(): pass

@pytest.mark.xfail
def test_expected_to_fail(): assert False
"""


@pytest.mark.parametrize(
    ("ci", "said"), [("", "6 skipped, 1 xfailed in"), ("true", "3 failed, 2 skipped, 2 errors in")]
)
def test_in_ci_only_an_excused_skip_is_accepted(tmp_path, ci, said):
    (tmp_path / "test_some.py").write_text(SKIPPING)
    (tmp_path / "test_whole.py").write_text("import pytest\npytest.importorskip('no_such_module')")
    settings = {"CI": ci, "PYTHONPATH": paths.data_root(), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    options = ["-q", "-p", "tests.support.needs", "--continue-on-collection-errors"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options],
        cwd=tmp_path,
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    assert done.stdout.splitlines()[-1].startswith(said), done.stdout
    assert done.returncode == bool(ci)


def test_ci_sets_the_variable():
    assert re.search("^export CI=true$", (paths.data_root() / ".ci/run").read_text(), re.MULTILINE)


def failure_of(function, *arguments):
    """Catches a skip too, which would otherwise end this test without a failure."""
    with pytest.raises((Exception, pytest.skip.Exception)) as caught:
        function(*arguments)
    return caught.type


def test_a_misspelt_platform_or_a_broken_board_file_fails(tmp_path):
    (tmp_path / "board.yml").write_text("cflags: [")
    for platform in ("rpi44", str(tmp_path / "board.yml")):
        assert issubclass(failure_of(configuration_for, platform), MupqError)


def test_a_missing_compiler_skips(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert failure_of(lambda: configuration_for("native", cc="clang")) is needs.Lack


def test_an_implementation_that_does_not_fit_the_board_fails():
    needs.x86_64()
    needs.qemu()
    neon = IMPLEMENTATIONS["snova-r3-i-s/aarch64"]
    assert failure_of(built_for, configuration_for("native"), neon) is AssertionError


def test_a_failed_installation_fails(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert failure_of(tools.from_pypi, "no requirement") is AssertionError
