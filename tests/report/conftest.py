import pytest

from mupq import store


@pytest.fixture
def stored(tmp_path):
    """Stores runs, and gives their paths."""

    def save(*runs):
        paths = [store.new_path(tmp_path / "runs", run) for run in runs]
        for run, path in zip(runs, paths, strict=True):
            store.save(run, path)
        return paths

    return save
