"""Chooses where a new variant goes, and writes it there."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from mupq import paths
from mupq.discover import Scheme
from mupq.errors import MupqError, UsageError, writing_to

_OUTSIDE_TREE = Path("variants")


def default_tree(scheme: Scheme) -> Path | None:
    """The folder for a variant that is kept apart from its scheme; None to go beside its base."""
    directory = scheme.directory.resolve()
    if _is_not_the_users(directory) or not (directory / "META.yml").exists():
        return _OUTSIDE_TREE
    root = paths.data_root()
    if directory.is_relative_to(root) and not Path.cwd().is_relative_to(root):
        return _OUTSIDE_TREE
    return None


def create(directory: Path, files: Mapping[str, str]) -> None:
    if _is_not_the_users(directory.resolve()):
        raise UsageError(
            f"{directory} is inside pqv8's installation or cache, where it would be lost. "
            "Name a folder of your own with --into."
        )
    try:
        directory.mkdir(parents=True)
    except FileExistsError as error:
        raise MupqError(f"{error.filename} exists already; choose another name") from error
    try:
        with writing_to(directory):
            for name, text in files.items():
                (directory / name).write_text(text, encoding="utf-8")
    except OSError:
        shutil.rmtree(directory)  # half a variant would keep the name taken
        raise


def _is_not_the_users(path: Path) -> bool:
    places = [paths.cache_dir(), *([] if paths.in_checkout() else [paths.data_root().parent])]
    return any(path.is_relative_to(place.resolve()) for place in places)
