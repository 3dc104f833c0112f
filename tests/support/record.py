"""The pytest plugin behind `make test-all`: it records each pass, and resumes from the record."""

import fcntl
import hashlib
import os
import platform
import re
import shutil
import subprocess
from functools import cache
from typing import NamedTuple

import pytest

from mupq.build import builder
from tests.support.claims import RECORD, Keys, claim_of
from tests.support.needs import CROSS_PREFIX, qemu_program

UNCLAIMED = "build/tested.tsv"
_HEADER = (
    "# test\tkey\thost\tcompilers\tother tools. Written by make test-all; see docs/testing.md\n"
)
_TOOLS = pytest.StashKey()


class Entry(NamedTuple):
    test: str
    key: str
    host: str  # the architecture, and a digest of the versions of its default tools
    compilers: str
    others: str


def read(file):
    entries = set()
    for number, line in enumerate(file.read_text().splitlines() if file.exists() else [], 1):
        if line.count("\t") != len(Entry._fields) - 1:
            raise pytest.UsageError(f"{file}:{number}: this is no entry; delete the line")
        if not line.startswith("#"):
            entries.add(Entry(*line.split("\t")))
    return entries


def update(file, change):
    """Replace the entries by `change(entries)`. Writers take turns, and the file stays whole."""
    file.parent.mkdir(parents=True, exist_ok=True)
    directory = os.open(file.parent, os.O_RDONLY)
    try:
        fcntl.flock(directory, fcntl.LOCK_EX)
        before = read(file)
        if (after := change(before)) != before:
            draft = file.with_suffix(".new")
            with draft.open("w") as out:
                out.writelines([_HEADER, *("\t".join(each) + "\n" for each in sorted(after))])
                out.flush()
                os.fsync(out.fileno())
            draft.replace(file)
    finally:
        os.close(directory)


def _output(*command, env=None):
    return subprocess.check_output([str(word) for word in command], text=True, env=env).strip()


@cache
def host():
    """Changes with the default tools, so that a run with new ones resumes nothing."""
    names = ("gcc", f"{CROSS_PREFIX}gcc", "clang", qemu_program(), "valgrind")
    versions = [_output(name, "--version").split("\n")[0] for name in filter(shutil.which, names)]
    return f"{platform.machine()}-{hashlib.sha256(repr(versions).encode()).hexdigest()[:6]}"


def version_number(version):
    """The tool's own number, in what --version prints, without the packager's."""
    return re.search(r"[ -](\d+(\.\d+)+)", re.sub(r"\(.*?\)", "", version))[1]


def _compiler(version, machine):
    family = next((each for each in ("Apple clang", "clang") if each in version), "gcc")
    architecture = machine.partition("-")[0]
    target = "" if architecture in ("aarch64", "arm64") else f" for {architecture}"
    return f"{family} {version_number(version)}{target}"


class Tools:
    """What a test used. The compiler and QEMU of each build in this process are seen unasked."""

    def __init__(self):
        self._configurations, self._named = [], {}

    def saw(self, configuration):
        self._configurations.append(configuration)

    def add(self, *command, env=None):
        """Name a compiler, QEMU or Valgrind by its command, in place of those seen of its kind."""
        version = _output(*command, "--version", env=env).split("\n")[0]
        if version.startswith(("qemu", "valgrind")):
            kind = "QEMU" if version.startswith("qemu") else "Valgrind"
            name = f"{kind} {version_number(version)}"
        else:
            kind, name = "compiler", _compiler(version, _output(*command, "-dumpmachine", env=env))
        self._named.setdefault(kind, set()).add(name)

    def columns(self):
        """The compilers and the other tools, as an entry has them."""
        toolchains = {each.toolchain for each in self._configurations}
        found = {"compiler": {_compiler(each.version, each.machine) for each in toolchains}}
        if any(each.target.emulated for each in self._configurations):
            found["QEMU"] = {f"QEMU {version_number(_output(qemu_program(), '--version'))}"}
        found |= self._named
        compilers = " + ".join(sorted(found.pop("compiler")))
        return compilers, ", ".join(sorted(set().union(*found.values()))) or "-"


@pytest.fixture(autouse=True)
def tools_used(request):
    """The Tools of this test."""
    used = request.node.stash[_TOOLS] = Tools()
    make_unit = builder._unit

    def watched(configuration, implementation):
        used.saw(configuration)
        return make_unit(configuration, implementation)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(builder, "_unit", watched)
        yield used


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    result = yield
    if claim_of(item) and not item.stash[_TOOLS].columns()[0]:
        pytest.fail("this test has a claim and built nothing: give its compiler to tools_used.add")
    return result


def pytest_addoption(parser):
    parser.addoption("--record", action="store_true", help="record passes, and resume from them")
    parser.addoption("--rerun", action="store_true", help="with --record: resume nothing")


def pytest_configure(config):
    if config.getoption("record"):
        config.pluginmanager.register(Recorder(config))


class Recorder:
    """Under xdist the workers attach entries to their reports, and the controller writes them."""

    def __init__(self, config):
        self._root, self._rerun = config.rootpath, config.getoption("rerun")
        self._is_worker = hasattr(config, "workerinput")
        self._keys, self._spoilt = {}, set()
        self._passed = {each[:3] for name in (RECORD, UNCLAIMED) for each in self._read(name)}
        self._host = host()

    def _read(self, name):
        return () if self._rerun else read(self._root / name)

    def pytest_collection_finish(self, session):
        keys = Keys(self._root)
        self._keys = {item.nodeid: keys.of(item) for item in session.items}

    def _is_resumed(self, item):
        return (item.nodeid, self._keys[item.nodeid], self._host) in self._passed

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item):
        if self._is_resumed(item):
            pytest.skip("it has passed before")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item):
        report = yield
        report.resumed = report.skipped and self._is_resumed(item)
        if not report.passed or hasattr(report, "wasxfail"):
            self._spoilt.add(item.nodeid)
        elif report.when == "teardown" and item.nodeid not in self._spoilt:
            key = self._keys[item.nodeid]
            # After an edit during the run, there is no telling which contents were tested.
            report.unrecorded = Keys(self._root).of(item) != key
            if not report.unrecorded:
                entry = [item.nodeid, key, self._host, *item.stash[_TOOLS].columns()]
                report.entry = [RECORD if claim_of(item) else UNCLAIMED, *entry]
        return report

    def pytest_runtest_logreport(self, report):
        if self._is_worker:
            return
        if report.failed:
            for name in (RECORD, UNCLAIMED):
                update(self._root / name, lambda old: {e for e in old if e.test != report.nodeid})
        elif hasattr(report, "entry"):
            name, new = report.entry[0], Entry(*report.entry[1:])
            update(
                self._root / name,
                lambda old: {e for e in old if (e.test, e.host) != (new.test, new.host)} | {new},
            )

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report):
        if getattr(report, "resumed", False):
            return "resumed", "r", "RESUMED"
        if getattr(report, "unrecorded", False):
            return "unrecorded", "u", "UNRECORDED: its files changed during the run"
        return None
