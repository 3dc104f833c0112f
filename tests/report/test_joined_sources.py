"""What a joined run records of how its rows were made."""

from dataclasses import replace

from mupq.report.joining import joined, obstacles
from tests.report.runs import EMULATED


def two(first, second):
    ref, fast = EMULATED.results[:2]
    return [
        replace(EMULATED, results=(ref,), **first),
        replace(EMULATED, results=(fast,), **second),
    ]


def test_it_has_the_files_and_the_settings_of_both():
    first = {"conditions": {"samples": "5", "measured": "speed, stack"}}
    second = {"conditions": {"samples": "by the budget", "measured": "speed"}}
    first["sources"] = {"one": {"ref.c": "a", "api.h": "b"}}
    second["sources"] = {"one": {"fast.c": "c", "api.h": "b"}, "other": {"x.S": "d"}}
    both = joined(two(first, second))
    assert both.sources == {
        "one": {"ref.c": "a", "api.h": "b", "fast.c": "c"},
        "other": {"x.S": "d"},
    }
    assert both.conditions == {"samples": "5 and by the budget", "measured": "speed, stack"}
    assert both.warnings == EMULATED.warnings


def test_a_file_that_changed_in_between_matches_neither_version():
    both = joined(two(*({"sources": {"one": {"api.h": digest}}} for digest in "ab")))
    assert not {"a", "b"} & {*both.sources["one"]["api.h"].split()}
    assert "files changed: one/api.h" in both.warnings[-1]


def test_it_claims_no_files_unless_every_run_has_them():
    assert joined(two({"sources": {"one": {"api.h": "a"}}}, {})).sources == {}


def test_a_scheme_that_two_files_of_kernels_timed_is_not_joined():
    runs = two(*({"sources": {"--kernels": {"FILE.c": digest}}} for digest in "ab"))
    assert obstacles(runs) == ["different files of kernels: one"]
