"""The record behind `make test-all`, tried on a small project."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from mupq import paths
from tests.support import claims, extent, record
from tests.support.claims import PAGE, RECORD, Claim

TESTS = '''\
import os
import signal
from pathlib import Path

import pytest

from tests.area.helper import LIMIT


def act():
    """Does what the environment says."""
    action = os.environ.get("ACTION")
    assert action != "fail" and LIMIT and "probe.c"
    if action == "skip":
        pytest.skip("told to")
    if action == "edit":
        Path("common/hash.c").write_text("edited meanwhile")


@pytest.mark.claim("row", of="{scheme}/fast")
@pytest.mark.parametrize("scheme", ["one", "two"])
def test_claimed(scheme, tools_used):
    if scheme == "two" and os.environ.get("ACTION") == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    if os.environ.get("ACTION") != "name nothing":
        tools_used.add("./cc")
    act()


def test_neighbour():
    assert "neighbour"
'''
FILES = {
    "pytest.ini": "[pytest]\nmarkers = claim\naddopts = --import-mode=importlib\n",
    ".gitignore": "build\n__pycache__\n.pytest_cache\n",
    "cc": '#!/bin/sh\n[ $1 = --version ] && echo "cc (Any 1.0-3) 15.1.0" || echo aarch64-linux\n',
    "common/hash.c": "",
    "common/harness/main.c": "",
    "platforms/armv8-a.yml": "",
    "crypto_sign/family/shared.c": "",
    **{f"crypto_sign/{name}/META.yml": "" for name in ("one", "two")},
    **{f"crypto_sign/{name}/fast/IMPL.yml": "extends: ref\n" for name in ("one", "two")},
    "crypto_sign/one/ref/IMPL.yml": "sources: [../../family]\n",
    "crypto_sign/two/ref/IMPL.yml": "claims: []\n",
    PAGE: "<!-- extent: tools -->\n| A row | <!-- extent: row --> all of them |\n",
    "tests/area/helper.py": "LIMIT = 1\nOTHER = 2\n",
    "tests/area/probe.c": '#include "probe.h"\n',
    "tests/area/probe.h": "",
    "tests/area/test_it.py": TESTS.replace("from tests.area.helper import LIMIT", "LIMIT = 1"),
}


@pytest.fixture
def project(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "cc").chmod(0o755)
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    return tmp_path


def python(project, *argv, action=""):
    environment = {**os.environ, "ACTION": action, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    environment["PYTHONPATH"] = str(paths.data_root())
    command = [sys.executable, "-m", *map(str, argv)]
    return subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)


def run(project, *argv, action=""):
    """pytest's last line."""
    options = ("-p", "tests.support.record", "--record", "-q")
    return python(project, "pytest", *options, *argv, action=action).stdout.splitlines()[-1]


def recorded(project):
    return sorted(each.test.partition("::")[2] for each in record.read(project / RECORD))


def test_passes_are_recorded_resumed_and_shown_until_the_code_changes(project):
    assert run(project, "-p", "xdist", "-n", 1).startswith("3 passed in")
    assert recorded(project) == ["test_claimed[one]", "test_claimed[two]"]
    assert run(project).startswith("3 resumed in")

    assert "Run: make extent" in python(project, "tests.support.extent", "--check").stderr
    python(project, "tests.support.extent")
    assert "`fast` of all 2 sets with gcc 15 |" in (project / PAGE).read_text()
    assert "gcc 15.1.0, on " in (project / PAGE).read_text()

    (project / "crypto_sign/family/shared.c").write_text("changed")
    python(project, "tests.support.extent")
    assert "`fast` of 1 of 2 sets" in (project / PAGE).read_text()
    assert run(project).startswith("2 passed, 1 resumed in")

    assert run(project, "--rerun", "-k", "one", action="fail").startswith("1 failed")
    assert recorded(project) == ["test_claimed[two]"]


@pytest.mark.parametrize(
    ("action", "said"),
    [("skip", "2 skipped"), ("edit", "2 unrecorded"), ("name nothing", "2 fail")],
)
def test_what_is_no_sure_pass_is_not_recorded(project, action, said):
    assert said in run(project, "-k", "claimed", action=action)
    assert recorded(project) == []


def test_a_killed_run_keeps_what_had_passed(project):
    run(project, action="die")
    assert recorded(project) == ["test_claimed[one]"]


def test_writers_at_once_lose_nothing(tmp_path):
    entries = {record.Entry(str(number), "key", "host", "cc", "-") for number in range(40)}
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda each: record.update(tmp_path / RECORD, {each}.union), entries))
    assert record.read(tmp_path / RECORD) == entries


@pytest.mark.parametrize(
    ("file", "old", "new", "matters"),
    [
        ("common/hash.c", "", "x", True),
        ("platforms/armv8-a.yml", "", "x", True),
        ("crypto_sign/one/META.yml", "", "x", True),
        ("crypto_sign/family/shared.c", "", "x", True),
        ("tests/area/probe.h", "", "x", True),
        ("tests/area/helper.py", "LIMIT = 1", "LIMIT = 3", True),
        ("tests/area/test_it.py", '!= "fail"', '!= "pass"', True),
        ("tests/area/test_it.py", "    act()", "    pass", True),
        ("tests/area/helper.py", "OTHER = 2", "OTHER = 3", False),
        ("tests/area/test_it.py", '"neighbour"', '"next door"', False),
        ("tests/area/test_it.py", '["one", "two"]', '["one"]', False),
        ("tests/area/test_it.py", 'says."""', 'asks."""\n    # A comment.', False),
        ("crypto_sign/two/META.yml", "", "x", False),
        ("common/harness/main.c", "", "x", False),
    ],
)
def test_a_key_changes_with_what_was_tested_and_with_nothing_else(project, file, old, new, matters):
    (project / "tests/area/test_it.py").write_text(TESTS)
    item = SimpleNamespace(
        path=project / "tests/area/test_it.py",
        originalname="test_claimed",
        fixturenames=["scheme", "tools_used"],
        callspec=SimpleNamespace(params={"scheme": "one"}),
        config=SimpleNamespace(rootpath=project),
        get_closest_marker=lambda name: pytest.mark.claim("row", of="{scheme}/fast"),
    )
    before = claims.Keys(project).of(item)
    text = (project / file).read_text()
    assert old in text
    (project / file).write_text(text.replace(old, new))
    claims.own_code.cache_clear()
    claims._module.cache_clear()
    assert (claims.Keys(project).of(item) != before) == matters


def test_an_extent_joins_only_the_combinations_that_passed(project):
    def passed(label, compiler, detail=""):
        return Claim("row", (label,), detail, ()), record.Entry("", "", "", compiler, "-")

    passes = [passed(f"{s}/fast", cc) for s in ("one", "two") for cc in ("gcc 9.1", "gcc 12.2")]
    passes += [passed("one/ref", "clang 14.0", "-Os"), passed("two/ref", "clang 14.0", "-O2")]
    assert extent.extent(project, passes).split("<br>") == [
        "`fast` of all 2 sets with gcc 9 and gcc 12",
        "`ref` of 1 of 2 sets with clang 14 (-O2)",
        "`ref` of 1 of 2 sets with clang 14 (-Os)",
    ]
    assert extent.extent(project, []) == "not run"
