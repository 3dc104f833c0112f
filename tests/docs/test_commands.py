"""The commands that the README and the guides show are run, among the files that they name."""

import pytest

from tests.docs.desk import case_of, follow, furnish
from tests.docs.pages import PAGES, commands_of


def cases():
    """tests/variants follows the commands that lead from one edit of a variant to the next.

    test_adopting.py and test_paper.py follow those of their pages, and tests/rerun has rerun.
    """
    commands = {each.words: each for page in PAGES for each in commands_of(page)}
    for command in commands.values():
        if command.page == "variants.md" and command.words[0] != "export":
            continue
        if command.page in ("adopting.md", "paper.md") or command.words[0] in ("paper", "rerun"):
            continue
        yield case_of(command)


@pytest.mark.parametrize("command", list(cases()))
def test_a_command_that_is_shown_works(cli, command, tmp_path, monkeypatch):
    furnish(tmp_path, monkeypatch)
    follow(cli, command, tmp_path, monkeypatch)


def test_commands_are_found_in_every_form_that_the_pages_use():
    found = {each.words for page in PAGES for each in commands_of(page)}
    assert {("list",), ("report", "md"), ("bench", "all"), ("bench", "-p", "apple-m1")} <= found
    assert any(words[:2] == ("new", "snova-24-5-16-4-ssk") for words in found)
