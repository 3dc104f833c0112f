"""The pages point at things that exist."""

import re
import shlex

import pytest

from tests.docs.pages import PAGES, ROOT, code_of
from tests.support.boards import output_of


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_each_link_leads_somewhere(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []


def test_the_readme_leads_to_every_guide():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)\)", (ROOT / "README.md").read_text()))
    assert linked == {page.name for page in ROOT.glob("docs/*.md")}


def test_the_make_targets_that_are_shown_exist():
    code = "\n".join(code_of(page) for page in PAGES)
    prose = "\n".join(page.read_text() for page in PAGES)
    shown = {*re.findall(r"^ *make (\w[\w-]*)", code, re.MULTILINE)}
    shown |= {*re.findall(r"`make (\w[\w-]*)", prose)}
    targets = set(re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE))
    assert {"bench", "test"} <= shown <= targets


def test_make_check_names_only_tests_that_exist():
    """CI runs those tests through make test, and so would not notice."""
    line = output_of(["make", "--dry-run", "check", "ARGS=", "JOBS=0"], ROOT).decode()
    named = [word.partition("::") for word in shlex.split(line) if word.startswith("tests/")]
    assert len(named) > 10
    for path, _, test in named:
        assert (ROOT / path).exists(), path
        assert not test or f"def {test.partition('[')[0]}(" in (ROOT / path).read_text()
