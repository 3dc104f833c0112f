"""Whatever a run file holds, it is refused with its name, or it can be reported and compared."""

import csv
import io
import json
import os
import re
import statistics
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mupq import paths, store
from mupq.store import files
from tests.readers.damage import changed_bytes, changed_values, examples

STORED = paths.data_root() / "tests/store/version-1-board.json"
RUN = json.loads(STORED.read_text())
# Only a real core's frequency is reported, and only unequal samples have an interval.
RUN["machine"]["emulated"], RUN["counter"]["unit"] = False, "cycles"
RUN["results"][1]["speed"]["sign"] = [9000, 9100, 9050, 18000, 9020]
SYNTAX = (b"[", b"]", b"{", b"}", b'"', b",", b"-", b".0", b"e9", b"NaN", b"\\ud800", b"\\u0000")


def dumped(document):
    return json.dumps(document).encode()


@pytest.fixture
def valid(tmp_path):
    (tmp_path / "valid.json").write_bytes(dumped(RUN))
    return tmp_path / "valid.json"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.json"


def loaded(path, content):
    path.write_bytes(content)
    try:
        return store.load(path)
    except store.RunFileError as error:
        assert str(path) in str(error)
        return None


@examples(100)
@given(changed_values(RUN).map(dumped) | changed_bytes(dumped(RUN), SYNTAX))
def test_any_run_is_refused_or_read_as_written(path, content):
    if run := loaded(path, content):
        written = json.loads(content).get("results", [])
        for result, its in zip(run.results, written, strict=True):
            assert sorted(map(list, result.speed.values())) == sorted(its.get("speed", {}).values())
            numbers = [*result.sizes.values(), *result.stack.values()]
            numbers += [sample for samples in result.speed.values() for sample in samples]
            assert all(type(number) is int and 0 <= number < 2**64 for number in numbers)
        store.save(run, path)
        assert store.load(path) == run


@examples(40)
@given(changed_values(RUN, keep_types=True))
def test_any_run_that_opens_can_be_reported(cli, valid, path, document):
    if not (run := loaded(path, dumped(document))):
        return
    for argv in (["md"], ["csv"], ["--format=latex"], [valid], []):
        outcome = cli("report", *argv, path)
        assert outcome.status == 0, outcome.stderr
    assert "\x1b" not in outcome.stdout
    table = cli("report", "--format=csv", path).stdout.replace("\0", "")
    medians = [float(row["median"]) for row in csv.DictReader(io.StringIO(table)) if row["median"]]
    samples = (each for result in run.results for each in result.speed.values())
    assert sorted(medians) == pytest.approx(sorted(map(statistics.median, samples)))


@pytest.mark.exhaustive
@examples(10)
@given(changed_values(RUN, keep_types=True))
def test_any_run_that_opens_can_be_plotted(cli, path, document):
    if loaded(path, dumped(document)):
        assert cli("report", "--format=html", path).status == 0


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("text", "number"), [("$\\frac$", 0), ("a\0\x1b\nb", 1), ("x" * 300, 2**64 - 1)], ids=range(3)
)
def test_extremes_in_every_place_at_once_can_be_plotted(cli, path, tmp_path, text, number):
    content = re.sub(r'(?<!_version": )(?<=[ \[])\d+(?=[,\]}])', str(number), json.dumps(RUN))
    content = re.sub(r'"(toy|mine|armv8-a\+crypto)"', lambda _: json.dumps(text), content)
    assert loaded(path, content.encode())
    assert cli("report", path, "--format=html", "--plots", tmp_path / "plots").status == 0


@examples(40)
@given(changed_values(RUN, keep_types=True), st.booleans())
def test_any_run_that_opens_can_be_compared(cli, valid, path, document, paired):
    if loaded(path, dumped(document | {"seed": 1 if paired else 2})):
        for argv in ([valid, path], [path, valid], ["ref", "mine", "--run", path]):
            outcome = cli("compare", *argv, "--fail-above", 2)
            assert outcome.stdout or (outcome.status and outcome.stderr.startswith("pqv8: "))
            assert not re.search(r"\b(nan|inf)[x%]|-\d+\.\d{3}(x| to)", outcome.stdout)


def test_nesting_is_limited_alike_in_every_python(path):
    def nested(levels):
        return dumped(RUN | {"later": json.loads("[" * levels + "]" * levels)})

    assert loaded(path, nested(files.MAX_DEPTH - 1))
    path.write_bytes(nested(files.MAX_DEPTH))
    with pytest.raises(store.RunFileError, match="more than 64 levels"):
        store.load(path)


def test_a_huge_foreign_file_is_refused(path):
    path.touch()
    os.truncate(path, files.MAX_FOREIGN_BYTES + 1)
    with pytest.raises(store.RunFileError, match="over 256 MiB, and does not begin as a run"):
        store.load(path)


def test_a_pipe_must_end_but_a_file_may_be_larger(path, monkeypatch):
    def piped(*command):
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            return store.load(Path(f"/dev/fd/{process.stdout.fileno()}"))

    monkeypatch.setattr(files, "MAX_PIPED_BYTES", 1 << 20)
    assert piped("cat", STORED) == store.load(STORED)
    assert loaded(path, dumped(RUN) + b" " * (2 << 20))
    with pytest.raises(store.RunFileError, match="over 1 MiB, from a pipe"):
        piped("yes", '{"format": "pqv8-run"')
