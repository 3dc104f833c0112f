"""Other people's code as pinned trees: fetched on first use, checked, and kept in the user's cache.

A tree comes from a crate that its makers publish, or from a git commit. Nothing that is fetched is
run here.
"""

import contextlib
import fcntl
import hashlib
import io
import os
import re
import shutil
import signal
import subprocess
import tarfile
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from mupq import paths, tools
from mupq.errors import MupqError, Note, ignore
from mupq.pins.table import (
    AWS_LC,
    AWS_LC_INCLUDES,
    GIT_SHELF,
    LIBOQS,
    PINS,
    PQCLEAN_NEWER,
    PQCLEAN_OLDER,
    S2N_BIGNUM,
    Pin,
)

__all__ = [
    "AWS_LC",
    "AWS_LC_INCLUDES",
    "LIBOQS",
    "PINS",
    "PQCLEAN_NEWER",
    "PQCLEAN_OLDER",
    "S2N_BIGNUM",
    "FetchError",
    "Pin",
    "Tree",
    "cached",
    "edits",
    "fetch",
    "folders_of",
    "git_pin",
    "project_of",
]

_OFFLINE_VARIABLE = "PQV8_OFFLINE"
_SOURCE_FILE = "pqv8-source.txt"
_LIST_FILE = "pqv8-files.txt"  # each file as it was fetched, in the format of sha256sum
_SILENCE_SECONDS = 15
_DOWNLOAD_SECONDS = 600
_TIMEOUT_SETTINGS = {
    "CARGO_HTTP_TIMEOUT": str(_SILENCE_SECONDS),
    "CARGO_NET_RETRY": "0",
    "GIT_HTTP_LOW_SPEED_LIMIT": "1",
    "GIT_HTTP_LOW_SPEED_TIME": "60",
    "GIT_TERMINAL_PROMPT": "0",
}
# Inside a git hook these would turn our commands on the user's own repository. The rest stays,
# unlike in revision.ask_git, since a fetch may need GIT_SSH and its like.
_GIT_PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")


@dataclass(frozen=True)
class Tree:
    directory: Path
    source: str  # the crate or the commit that it came from, as a run records it


def git_pin(repository: str, commit: str) -> Pin:
    """Pin the whole of a commit, which is given by its 40 hexadecimal digits."""
    return Pin(repository, repository=repository, commit=commit)


def cached(pin: Pin) -> Tree | None:
    directory = _place(pin)
    try:
        return Tree(directory, (directory / _SOURCE_FILE).read_text(encoding="utf-8").strip())
    except (FileNotFoundError, NotADirectoryError):
        return None


def fetch(pin: Pin, note: Note = ignore) -> Tree:
    """Return the tree, fetching it unless it is cached. FetchError says how else to supply it."""
    try:
        return cached(pin) or _fetch_under_lock(pin, note)
    except (FetchError, OSError) as error:
        raise FetchError(
            f"{pin.title} are missing: {error}\n"
            f"To supply them, run again with a network and {'either ' * (len(pin.fetchers) > 1)}"
            f"{' or '.join(pin.fetchers)}; "
            f"or copy {_place(pin).name} from another machine's cache into {_place(pin).parent}"
            + "; or pass a checkout of PQClean with --schemes-from DIR" * (pin.shelf == "pqclean")
            + "."
        ) from error


def folders_of(files: Iterable[str]) -> list[Path]:
    """Return the folders of the cached trees that these paths lie in, as their pins divide them."""
    cache = paths.cache_dir()
    roots, folders = (f"{cache}/", f"{os.path.realpath(cache)}/"), set()
    for file in {Path(os.path.normpath(each)) for each in files if each.startswith(roots)}:
        if found := _tree_of(file):
            pin, tree = found
            if (folder := _folder(pin, file.relative_to(tree).parts)) is not None:
                folders.add(tree.joinpath(*folder))
    return sorted(folders)


def project_of(path: Path) -> str:
    """Name the project whose cached tree a path lies in; nothing for any other path."""
    found = _tree_of(path)
    return found[0].project if found else ""


def edits(folder: Path) -> list[Path]:
    """Return the files of such a folder that were changed, added or removed since the fetch.

    A tree that has no list of its files, and is not the pinned crate's, is returned as a whole.
    """
    found = _tree_of(folder)
    assert found
    pin, tree = found
    now, fetched = set(_listing(tree, folder).splitlines()), _fetched_listing(pin, tree)
    if not fetched:
        return [tree]
    inside = os.fsencode(f"/{folder.relative_to(tree)}/".replace("/./", "/"))
    lines = fetched.splitlines()
    then = {line for line in lines if (b"/%s/" % line.partition(b"  ")[2]).startswith(inside)}
    return sorted({tree / os.fsdecode(line.partition(b"  ")[2]) for line in now ^ then})


def _tree_of(path: Path) -> tuple[Pin, Path] | None:
    """Return the cached tree that a path lies in, spelt as in the path, and its pin."""
    for cache in (paths.cache_dir(), paths.cache_dir().resolve()):
        parts = path.relative_to(cache).parts if path.is_relative_to(cache) else ()
        if len(parts) < 2:
            continue
        tree = cache.joinpath(*parts[:2])
        if parts[0] == GIT_SHELF:
            return Pin(f"commit {tree.name.rpartition('-')[2]}"), tree
        if pin := next((each for each in PINS if (each.shelf, _name(each)) == parts[:2]), None):
            return pin, tree
    return None


def _folder(pin: Pin, parts: tuple[str, ...]) -> tuple[str, ...] | None:
    """Return the start of a path in the tree that is one of the pin's folders, if any."""
    for pattern in (PurePosixPath(each).parts for each in pin.folders):
        if len(parts) >= len(pattern) and all(map(fnmatchcase, parts, pattern)):
            return parts[: len(pattern)]
    return None


def _fetched_listing(pin: Pin, tree: Path) -> bytes:
    """Return the list of the files as they were fetched; nothing if that cannot be known."""

    def is_pinned(listing: bytes) -> bool:
        return hashlib.sha256(listing).hexdigest() == pin.listing

    stored = tree / _LIST_FILE
    with contextlib.suppress(OSError):
        listing, source = stored.read_bytes(), cached(pin)
        # Without a digest of the list, the tree has been checked as it arrived, and only then.
        if not pin.listing or is_pinned(listing) or (source and source.source == pin.git_source):
            return listing
    if not is_pinned(listing := _listing(tree)):
        return b""
    with contextlib.suppress(OSError):  # the cache may be read-only
        stored.write_bytes(listing)
    return listing


def _listing(tree: Path, folder: Path | None = None) -> bytes:
    """List the files in a tree or its folder with their digests. Hidden files do not count."""
    top = folder or tree
    files = {top, *top.rglob("[!.]*")} - {tree / _SOURCE_FILE, tree / _LIST_FILE}
    names = sorted(os.fsencode(file.relative_to(tree)) for file in files if file.is_file())
    digests = (hashlib.sha256((tree / os.fsdecode(name)).read_bytes()) for name in names)
    pairs = zip(digests, names, strict=True)
    return b"".join(b"%s  %s\n" % (digest.hexdigest().encode(), name) for digest, name in pairs)


def _name(pin: Pin) -> str:
    if pin.crate:
        return f"{pin.crate}-{pin.version}"
    # Each URL has a tree of its own, so that a run records the one that its manifest gives.
    return f"{hashlib.sha256(os.fsencode(pin.repository)).hexdigest()[:8]}-{pin.commit}"


def _place(pin: Pin) -> Path:
    return paths.cache_dir() / pin.shelf / _name(pin)


def _fetch_under_lock(pin: Pin, note: Note) -> Tree:
    if os.environ.get(_OFFLINE_VARIABLE, "") not in ("", "0"):
        raise FetchError(f"{_OFFLINE_VARIABLE} forbids fetching them")
    place = _place(pin)
    place.parent.mkdir(parents=True, exist_ok=True)
    with place.with_name(f"{place.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if tree := cached(pin):  # another command fetched it meanwhile
            return tree
        note(f"Fetching {pin.title} into {place}")
        scratch = place.with_name(f"{place.name}.partial")
        shutil.rmtree(scratch, ignore_errors=True)  # what a killed command left
        try:
            directory, source = _from_any_source(pin, scratch)
            (directory / _LIST_FILE).write_bytes(_listing(directory))
            (directory / _SOURCE_FILE).write_text(f"{source}\n", encoding="utf-8")
            shutil.rmtree(place, ignore_errors=True)  # without its source file, it is not whole
            directory.rename(place)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    return Tree(place, source)


def _from_any_source(pin: Pin, scratch: Path) -> tuple[Path, str]:
    reasons = []
    for tool in pin.fetchers:
        (scratch / tool).mkdir(parents=True)
        try:
            return {"cargo": _from_crate, "git": _from_git}[tool](pin, scratch / tool)
        except ChecksumError:
            raise  # not to be papered over by another source
        except FetchError as error:
            reasons.append(f"\n  {tool}: {error}")
    raise FetchError(f"they could not be fetched.{''.join(reasons)}")


class FetchError(MupqError):
    """A tree is not in the cache, and could not be put there."""


class ChecksumError(FetchError):
    """What arrived is not what was pinned."""


def _from_crate(pin: Pin, scratch: Path) -> tuple[Path, str]:
    """Have cargo download the crate through the user's registry, then check and unpack it."""
    if not _downloaded(pin):
        # 'fetch' would take its dependencies too, which an old cargo cannot read. 'install' takes
        # the crate alone, and then fails: it holds no program, and there is nowhere to build one.
        version = f"--version=={pin.version.partition('+')[0]}"
        nowhere = (f"--root={scratch}", f"--target-dir={os.devnull}")
        try:
            _run(scratch, "cargo", "install", version, *nowhere, pin.crate)
        except FetchError:
            if not _downloaded(pin):
                raise
    crates = _downloaded(pin)
    if not crates:
        raise FetchError(f"it left no {pin.crate} in its cache")
    for crate in crates:
        content = crate.read_bytes()
        if hashlib.sha256(content).hexdigest() == pin.sha256:
            _unpack(pin, content, f"{_name(pin)}/{pin.root}", scratch / "tree")
            return scratch / "tree", f"{pin.project} from the crate {pin.crate} {pin.version}"
    raise ChecksumError(f"the SHA-256 of {crates[0]} is not {pin.sha256}. Delete that file.")


def _from_git(pin: Pin, scratch: Path) -> tuple[Path, str]:
    """Fetch and unpack the pinned commit. Its name is its checksum, which git verifies."""
    _run(scratch, "git", "init", "--quiet", "--template=")
    # git has no limit on the time to connect, so a dead network is found by a small request.
    _run(scratch, "git", "ls-remote", "--", pin.repository, "HEAD", seconds=_SILENCE_SECONDS)
    _run(scratch, "git", "fetch", "--quiet", "--depth=1", "--", pin.repository, pin.commit)
    # An archive must hold the commit's files as they are, whatever its .gitattributes ask.
    (scratch / ".git/info").mkdir(exist_ok=True)
    (scratch / ".git/info/attributes").write_text("* -export-ignore -export-subst\n", "utf-8")
    archive = _run(
        scratch, "git", "-c", "core.autocrlf=false", "archive", "--format=tar", pin.commit
    )
    _unpack(pin, archive, ".", scratch / "tree")
    return scratch / "tree", pin.git_source


def _downloaded(pin: Pin) -> list[Path]:
    home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
    return sorted(home.glob(f"registry/cache/*/{_name(pin)}.crate"))


def _unpack(pin: Pin, content: bytes, root: str, destination: Path) -> None:
    """Write the plain files of the pin's folders. A link to one of them becomes a copy."""
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        for member in archive:
            path = PurePosixPath(member.name)
            parts = path.relative_to(root).parts if path.is_relative_to(root) else ()
            if not parts or ".." in parts or _folder(pin, parts) is None:
                continue
            try:
                file = archive.extractfile(member)
            except KeyError:  # a link that leads out of the archive
                continue
            if file:
                target = destination.joinpath(*parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(file.read())
    first = pin.folders[0]
    if not (destination.is_dir() and (first == "." or any(destination.glob(first)))):
        raise FetchError(f"what it fetched is not a tree of {pin.project}")


def _run(directory: Path, *command: str, seconds: float = _DOWNLOAD_SECONDS) -> bytes:
    if not shutil.which(command[0]):
        raise FetchError("it is not installed")
    inherited = {name: value for name, value in os.environ.items() if name not in _GIT_PLACES}
    with subprocess.Popen(
        command,
        cwd=directory,
        env=_TIMEOUT_SETTINGS | inherited,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,  # so that git's transport helper can be stopped along with it
    ) as process:
        try:
            output, errors = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            raise FetchError(f"no answer within {seconds:g} s") from None
        finally:
            if process.returncode is None:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
    if process.returncode != 0:
        raise FetchError(tools.describe_exit("it", process.returncode, _error_lines(errors)))
    return output


def _error_lines(errors: bytes) -> str:
    """Return a tool's error line, and its deepest cause where cargo lists a chain of them."""
    text = errors.decode(errors="replace").strip()
    first = re.search(r"^(?:error|fatal):.*", text, re.MULTILINE)
    causes = re.findall(r"^Caused by:\s+(.*)", text, re.MULTILINE)
    return ": ".join([first[0], *causes[-1:]]) if first else text.rpartition("\n")[2]
