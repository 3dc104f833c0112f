import shutil

import pytest

from mupq import paths


@pytest.fixture
def checkout(tmp_path):
    """A copy of the project as it is after cloning: no .venv, no builds, no runs."""
    copy = tmp_path / "a checkout"
    source = paths.data_root()

    def made_here(directory, names):
        made = {str(source): {".git", ".venv", "build", "dist"}, str(source / "results"): {"runs"}}
        top = made.get(directory, set())
        return [name for name in names if name in top or name.endswith(("_cache", "__pycache__"))]

    shutil.copytree(source, copy, ignore=made_here)
    return copy
