"""The two ways to get a tree. Each works in an empty directory, and returns the tree and a line
that says what it is. Nothing that is fetched is run here."""

import contextlib
import hashlib
import io
import os
import re
import shutil
import signal
import subprocess
import tarfile
from pathlib import Path, PurePosixPath

from mupq.errors import MupqError, tool_failure
from mupq.pqclean.pins import Pin

_WANTED = ("common", "crypto_kem", "crypto_sign")
_SILENCE_SECONDS = 15
_DOWNLOAD_SECONDS = 600
_IMPATIENT = {
    "CARGO_HTTP_TIMEOUT": str(_SILENCE_SECONDS),
    "CARGO_NET_RETRY": "0",
    "GIT_HTTP_LOW_SPEED_LIMIT": "1",
    "GIT_HTTP_LOW_SPEED_TIME": "60",
    "GIT_TERMINAL_PROMPT": "0",
}
# Inside a git hook these would turn our commands on the user's own repository.
_GIT_PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")

_MANIFEST = """\
[package]
name = "pqv8-fetch"
version = "0.0.0"
[lib]
path = "none.rs"
[dependencies]
{pin.crate} = {{ version = "={pin.version}", default-features = false }}
[workspace]
"""


class FetchError(MupqError):
    """A tree is not in the cache, and could not be put there."""


class ChecksumError(FetchError):
    """What arrived is not what was pinned."""


def from_crate(pin: Pin, scratch: Path) -> tuple[Path, str]:
    """cargo downloads it, through whatever registry the user has set up; the check is ours."""
    if not _downloaded(pin):
        (scratch / "Cargo.toml").write_text(_MANIFEST.format(pin=pin), encoding="utf-8")
        try:
            _run(scratch, "cargo", "fetch")
        except FetchError:
            # An old cargo may stumble over the crate's dependencies, which are not needed.
            if not _downloaded(pin):
                raise
    crates = _downloaded(pin)
    if not crates:
        raise FetchError(f"it left no {pin.crate} in its cache")
    for crate in crates:
        content = crate.read_bytes()
        if hashlib.sha256(content).hexdigest() == pin.sha256:
            _unpack(content, f"{pin.crate}-{pin.version}/pqclean", scratch / "tree")
            return scratch / "tree", f"PQClean from the crate {pin.crate} {pin.version}"
    raise ChecksumError(f"the SHA-256 of {crates[0]} is not {pin.sha256}. Delete that file.")


def from_git(pin: Pin, scratch: Path) -> tuple[Path, str]:
    """The commit's name is its checksum, and git verifies it."""
    _run(scratch, "git", "init", "--quiet", "--template=")
    # git has no limit on the time to connect, so a dead network is found by a small question.
    _run(scratch, "git", "ls-remote", pin.repository, "HEAD", seconds=_SILENCE_SECONDS)
    _run(scratch, "git", "fetch", "--quiet", "--depth=1", pin.repository, pin.commit)
    archive = _run(
        scratch, "git", "-c", "core.autocrlf=false", "archive", "--format=tar", pin.commit
    )
    _unpack(archive, ".", scratch / "tree")
    return scratch / "tree", f"PQClean from git, commit {pin.commit}"


def _downloaded(pin: Pin) -> list[Path]:
    home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
    return sorted(home.glob(f"registry/cache/*/{pin.crate}-{pin.version}.crate"))


def _unpack(content: bytes, root: str, destination: Path) -> None:
    """Only plain files are written. A link to a file of the archive becomes a copy of it."""
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        for member in archive:
            path = PurePosixPath(member.name)
            parts = path.relative_to(root).parts if path.is_relative_to(root) else ()
            if not parts or parts[0] not in _WANTED or ".." in parts:
                continue
            try:
                file = archive.extractfile(member)
            except KeyError:  # a link that leads out of the archive
                continue
            if file:
                target = destination.joinpath(*parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(file.read())
    if not (destination / "common").is_dir():
        raise FetchError("what it fetched is not a tree of PQClean")


def _run(directory: Path, *command: str, seconds: float = _DOWNLOAD_SECONDS) -> bytes:
    if not shutil.which(command[0]):
        raise FetchError("it is not installed")
    inherited = {name: value for name, value in os.environ.items() if name not in _GIT_PLACES}
    with subprocess.Popen(
        command,
        cwd=directory,
        env=_IMPATIENT | inherited,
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
        raise FetchError(tool_failure("it", process.returncode, _gist(errors)))
    return output


def _gist(errors: bytes) -> str:
    """The error, and its deepest cause where cargo lists a chain of them."""
    text = errors.decode(errors="replace").strip()
    first = re.search(r"^(?:error|fatal):.*", text, re.MULTILINE)
    causes = re.findall(r"^Caused by:\s+(.*)", text, re.MULTILINE)
    return ": ".join([first[0], *causes[-1:]]) if first else text.rpartition("\n")[2]
