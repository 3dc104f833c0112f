"""The pages spell every command `pqv8 VERB`, except where they explain another spelling."""

import re

import pytest

from tests.docs.pages import PAGES, ROOT, SCRIPTS

MODULE = r"-m\s+mupq\b(?!\.)"
SCRIPT = rf"(?<![\w/])(?:\./)?(?:{'|'.join(map(re.escape, SCRIPTS))})\b"


def sections_with(pattern):
    """Return the page and heading of each section that matches the pattern."""
    return {
        (str(page.relative_to(ROOT)), section.partition("\n")[0].lstrip("# "))
        for page in PAGES
        for section in re.split(r"^(?=##+ )", page.read_text(), flags=re.MULTILINE)
        if re.search(pattern, section)
    }


@pytest.mark.parametrize(
    ("pattern", "sections"),
    [
        (MODULE, {("docs/installing.md", "Running from a checkout")}),
        (SCRIPT, {("README.md", "pqv8"), ("docs/pqm4.md", "The scripts")}),
    ],
    ids=["python3 -m mupq", "pqm4's scripts"],
)
def test_another_spelling_appears_only_where_it_is_explained(pattern, sections):
    assert sections_with(pattern) == sections


def test_the_readme_mentions_only_pqm4s_benchmark_script_and_only_once():
    assert re.findall(SCRIPT, (ROOT / "README.md").read_text()) == ["benchmarks.py"]
