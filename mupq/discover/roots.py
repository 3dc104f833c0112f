"""Reads where the paths of an IMPL.yml start: `root`, or `git` and `commit`."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from mupq import pins, tools
from mupq.revision import ask_git
from mupq.yamlfile import Value

_STATUS_OPTIONS = ("--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignored")


@dataclass(frozen=True)
class Root:
    directory: Path
    # As a run records it, but for `state`; nothing for the manifest's own directory.
    origin: str = ""
    unfetched: pins.Pin | None = None  # what the cache lacks. Reading a manifest never fetches


def read(manifest: Value) -> Root:
    directory, root, git = manifest.path.parent, manifest["root"], manifest["git"]
    if git and root:
        raise root.error("cannot go with 'git', where paths start at the top of the repository")
    if git:
        pin = pins.git_pin(_repository(git), _commit(manifest["commit"]))
        tree = pins.cached(pin)
        return Root(tree.directory.resolve(), tree.source) if tree else Root(directory, "", pin)
    if manifest["commit"]:
        raise manifest["commit"].error("needs 'git', the repository to fetch it from")
    if not root:
        return Root(directory)
    place = resolved(directory, root.text())
    if not place.is_dir():
        raise root.error(f"names {root.text()}, but {place} is not a directory")
    return Root(place, str(place))


def resolved(start: Path, text: str) -> Path:
    """Return the real place of a path as people write it, with ~ for their home."""
    return Path(os.path.realpath(start / expanded(start, text)))  # resolve() raises on a link loop


def expanded(start: Path, text: str) -> str:
    is_home = text.startswith("~") and not os.path.lexists(start / text)
    return os.path.expanduser(text) if is_home else text  # noqa: PTH111 (pathlib's may raise)


def _repository(git: Value) -> str:
    """Return the URL. A path is made absolute, since git runs elsewhere."""
    text = git.text()
    if not text or text.startswith("-"):
        raise git.error(f"must be the URL of a repository, not '{text}'")
    return text if re.match(r"[^/]+:", text) else str(resolved(git.path.parent, text))


def _commit(commit: Value) -> str:
    if not commit:
        raise commit.error("is missing. With 'git', it says which state to fetch")
    if not re.fullmatch("[0-9a-f]{40}", commit.text().lower()):
        raise commit.error(
            f"must be all 40 hexadecimal digits, as `git rev-parse {commit.text()}` prints them"
        )
    return commit.text().lower()


def state(checkout: Path, used: Callable[[], Iterable[Path]]) -> str:
    """Say which commit a directory is at, and whether it differs; nothing unless git tracks it.

    It differs if a tracked file in it does, or if the commit does not hold a file of the repository
    as that is `used`. So a build directory changes nothing, unless code is taken from it.
    """
    top = next((each for each in (checkout, *checkout.parents) if (each / ".git").exists()), None)
    if not top:
        return ""
    try:
        commit = ask_git(checkout, "rev-parse", "HEAD", "HEAD:./").split()[0]
        status = ask_git(checkout, "status", *_STATUS_OPTIONS)
    except tools.ToolError:
        return ""
    changes = {top / name: code for code, name in re.findall(r"([^\s\0]+) +([^\0]+)", status)}
    tracked = (path for path, code in changes.items() if code not in ("??", "!!"))
    edited = any(path.is_relative_to(checkout) for path in tracked) or any(
        not changes.keys().isdisjoint((file, *file.parents, Path(os.path.realpath(file))))
        for file in (used() if changes else ())
    )
    return f", commit {commit}{', with changes' * edited}"
