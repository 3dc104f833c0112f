import errno
import json
import os
from dataclasses import replace
from pathlib import Path

import pytest

from mupq import store

SAMPLE = Path(__file__).with_name("version-1.json")
TEXT = SAMPLE.read_text()


def test_version_1_keeps_opening():
    run = store.load(SAMPLE)
    assert run.counter.rejected == (store.Rejection("perf_event", "emulated"),)
    assert run.results[0].speed["sign"] == (20, 41)
    assert run.results[0].hashing["sign"] == store.Hashing(15, 20)
    assert run.results[0].code_size == store.CodeSize(500, 0, 0)


def test_what_is_saved_is_loaded(tmp_path):
    run = replace(store.load(SAMPLE), warnings=('ü "|\n',))
    path = store.new_path(tmp_path / "new" / "runs", run)
    store.save(run, path)
    assert store.load(path) == run
    assert list(path.parent.iterdir()) == [path]


def test_new_paths_differ_and_stay_in_their_directory(tmp_path):
    run = store.load(SAMPLE)
    run = replace(run, machine=replace(run.machine, board="../up"))
    first, second = (store.new_path(tmp_path, run) for _ in range(2))
    assert first != second and first.parent == tmp_path


def test_unknown_keys_are_passed_over(tmp_path):
    (tmp_path / "run.json").write_text(json.dumps(json.loads(TEXT) | {"later": [1]}))
    assert store.load(tmp_path / "run.json") == store.load(SAMPLE)


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    run, path = store.load(SAMPLE), tmp_path / "run.json"
    store.save(run, path)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(store.RunFileError, match="No space left"):
        store.save(replace(run, seed=2), path)
    assert store.load(path) == run
    assert list(tmp_path.iterdir()) == [path]


BAD_FILES = {
    "cannot be cycles on an emulated": TEXT.replace('"instructions"', '"cycles"'),
    "cut short": TEXT[:300],
    "not JSON": "\x89PNG\0",
    "not a run": "[1]",
    "nested too deeply": "[" * 200_000,
    "format version 2": TEXT.replace('"format_version": 1', '"format_version": 2'),
    "format_version must be": TEXT.replace('"format_version": 1', '"format_version": "1"'),
    "seed is missing": TEXT.replace('"seed": 1,', ""),
    "counter.unit must be one of": TEXT.replace('"instructions"', '"ticks"'),
    "results[0].speed.sign[1] must be a whole number": TEXT.replace("41]", "-41]"),
    "results[0].speed.sign[0] must be a whole number": TEXT.replace("[20,", "[true,"),
    "results[0].speed.sign has no samples": TEXT.replace("[20, 41]", "[]"),
    "results[0].hashing.sign exceeds": TEXT.replace('"symmetric": 15', '"symmetric": 21'),
    "toolchain.flags must be a list": TEXT.replace('["-O3"]', '"-O3"'),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_named_with_its_cause_and_left_alone(tmp_path, cause):
    path = tmp_path / "run.json"
    content = BAD_FILES[cause].encode("latin-1")
    path.write_bytes(content)
    with pytest.raises(store.RunFileError) as error:
        store.load(path)
    assert str(path) in str(error.value) and cause in str(error.value)
    assert path.read_bytes() == content


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(store.RunFileError, match=r"absent\.json: No such file"):
        store.load(tmp_path / "absent.json")
