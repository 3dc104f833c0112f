"""What a command writes under sudo belongs to the user afterwards."""

import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from mupq.build import executor
from mupq.cli import bench, sudo
from mupq.errors import MupqError

USER = 1234


@pytest.fixture
def given(tmp_path, monkeypatch):
    """What is handed over by an imitated root, where only tmp_path/home is the user's."""
    home, names = tmp_path / "home", set()
    home.mkdir()

    def with_owner(path, *, follow_symlinks=True):
        found = os.stat(path, follow_symlinks=follow_symlinks)  # noqa: PTH116
        return os.stat_result((*found[:4], USER if path == home else 0, *found[5:]))

    def lchown(path, *ids):
        assert ids == (USER, 20)
        names.add(str(path.relative_to(tmp_path)))

    monkeypatch.setattr(Path, "stat", with_owner)
    monkeypatch.setattr(Path, "lstat", lambda path: with_owner(path, follow_symlinks=False))
    monkeypatch.setattr(os, "lchown", lchown)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setenv("SUDO_UID", str(USER))
    monkeypatch.setenv("SUDO_GID", "20")
    monkeypatch.setenv("PQV8_BUILD_DIR", str(home / "build"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return names


def write(*files):
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()


def test_builds_and_runs_are_handed_over_even_after_a_failure(cli, given, tmp_path, monkeypatch):
    def run(arguments):
        write(tmp_path / "home/build/lock", arguments.results / "run", tmp_path / "cache/pqv8/x")
        (tmp_path / "home/build/link").symlink_to(tmp_path / "cache")
        os.link(tmp_path / "cache/pqv8/x", tmp_path / "home/build/hard")
        raise MupqError("it failed")

    monkeypatch.setattr(bench, "run", run)
    assert cli("bench", "--results", tmp_path / "home/results/runs").status == 1
    made = ("build", "build/lock", "build/link", "results", "results/runs", "results/runs/run")
    assert given == {f"home/{name}" for name in made}


def test_older_files_and_a_real_root_are_left_alone(given, tmp_path, monkeypatch):
    write(tmp_path / "home/build/old")
    with monkeypatch.context() as later:
        later.setattr(sudo, "time", SimpleNamespace(time=lambda: 2**40))
        with sudo.giving_back(None):
            pass
    monkeypatch.delenv("SUDO_UID")
    with sudo.giving_back(None):
        write(tmp_path / "home/build/new")
    assert given == set()


def test_a_build_directory_that_root_has_kept_gets_the_command(tmp_path, monkeypatch):
    def refuse(path, *_):
        raise PermissionError(13, "Permission denied", str(path))

    monkeypatch.setenv("PQV8_BUILD_DIR", str(tmp_path))
    with monkeypatch.context() as as_user:
        as_user.setattr(Path, "open", refuse)
        with pytest.raises(MupqError, match="sudo chown -R"), executor.locked(tmp_path / "board"):
            pass
