import shutil

import pytest

from mupq import paths


@pytest.fixture
def checkout(tmp_path):
    """A copy of the project as it is after cloning: no .venv, no builds, no runs."""
    copy = tmp_path / "a checkout"
    source = paths.data_root()

    def made_here(directory, names):
        top = {".git", ".venv", "build", "dist", "results"} if directory == str(source) else set()
        return [name for name in names if name in top or name.endswith(("_cache", "__pycache__"))]

    shutil.copytree(source, copy, ignore=made_here)
    return copy
