"""docs/variants.md is followed to the letter."""

import re
import shlex
from pathlib import Path

import pytest

from mupq import paths, store
from mupq.discover import find
from mupq.variants import SNOVA_KERNELS, replaceable
from tests.docs.pages import block
from tests.support.boards import configuration_for

PAGE = (paths.data_root() / "docs/variants.md").read_text()
SCHEME = "snova-24-5-16-4-ssk"


def section(title):
    return PAGE.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


@pytest.mark.system
@pytest.mark.parametrize(
    ("title", "variant"), [("From nothing to a measured row", "mine"), ("In assembly", "neon")]
)
def test_three_commands_and_one_edit_give_a_measured_row(
    cli, tmp_path, monkeypatch, title, variant
):
    if variant == "neon":
        configuration_for("armv8-a+crypto")
    monkeypatch.chdir(tmp_path)
    text = section(title)
    blocks = re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL)
    lines = [line for kind, block in blocks if kind == "sh" for line in block.splitlines()]
    new, test, bench = (shlex.split(line.removeprefix("pqv8 ")) for line in lines)
    [code] = (block for kind, block in blocks if kind != "sh")
    [file] = map(Path, re.findall(r"`(variants/\S+)`", text))

    assert f"Edit {file}\n" in cli(*new).stdout
    starter = file.read_text()
    file.write_text(starter + code)
    checked = cli(*test)
    assert checked.status == 0, checked.stderr
    measured = cli(*bench, "-i", 1, "--results", "runs")
    assert measured.status == 0, measured.stderr
    assert re.search(rf"\| {variant} +\|", measured.stdout)
    base, own = store.load(next(Path("runs").glob("*.json"))).results
    assert (base.implementation, own.implementation) == ("ref", variant)
    assert own.speed["verify"]

    # The new function is the one that runs: with a slip in it the KAT fails.
    slip = code.replace(">> 24", ">> 16").replace("#8", "#4")
    file.write_text(starter + slip)
    failed = cli(*bench, "-i", 1, "--results", "runs", "--nostack", "--nohashing", "--nosize")
    assert failed.status == 1
    assert "does not build" not in failed.stderr


@pytest.mark.parametrize("base", SNOVA_KERNELS)
def test_the_public_kernels_are_those_of_the_page_and_exist(base):
    rows = re.findall(rf"^\| `{base}` \| `(\S+)` \| (.*?) \|", PAGE, re.MULTILINE)
    promised = {(header, name) for header, names in rows for name in re.findall(r"\w+", names)}
    [implementation] = find([], [SCHEME], [], [base]).implementations
    assert {(kernel.header, kernel.name) for kernel in replaceable(implementation)} == promised
    assert len(promised) == len(SNOVA_KERNELS[base])


def test_the_page_shows_the_real_manifest():
    shown = block("docs/variants.md", "yaml", "blockwise")
    manifest = paths.data_root() / "crypto_sign" / SCHEME / "aarch64-blockwise/IMPL.yml"
    assert manifest.read_text().endswith(shown)
