"""Unpacks Debian packages of any architecture or release into a directory, and installs nothing.

apt gets a state of its own, so this takes no root and leaves the system as it is. The set-up runs
it before there is a .venv, so it needs only the standard library.
"""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from mupq import tools
from mupq.errors import MupqError

_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
_RELEASES = ("bullseye", "bookworm", "trixie", "forky", "oldstable", "stable", "testing", "sid")


@dataclass(frozen=True)
class Archive:
    """The packages that apt offers for one architecture."""

    state: Path
    options: tuple[str, ...]

    def ask(self, program: str, *arguments: str) -> str:
        """Run apt-get or apt-cache on this archive, and return what it prints."""
        try:
            return tools.run([program, *self.options, *arguments], cwd=self.state)
        except tools.ToolError as error:  # the options are long
            raise tools.ToolError(" ".join([program, *arguments]), error.output) from error

    def unpack(self, packages: Sequence[str], directory: Path) -> None:
        """Unpack the packages, without what they depend on. The directory appears only whole."""
        self.ask("apt-get", "download", *packages)
        directory.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=directory.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            for file in self.state.glob("*.deb"):
                tools.run(["dpkg-deb", "--extract", str(file), str(draft)])
                file.unlink()
            try:
                draft.rename(directory)
            except OSError:
                # Another process may have unpacked them first; the errno varies by file system.
                if not any(directory.glob("*")):
                    raise


@contextmanager
def archive(architecture: str = "", release: str = "") -> Iterator[Archive]:
    """Give an archive: by default that of this machine's architecture and sources."""
    if not shutil.which("apt-get"):
        raise MupqError("this system has no apt")
    with tempfile.TemporaryDirectory() as scratch:
        state = Path(scratch)
        for name in ("lists/partial", "archives/partial", "none"):
            (state / name).mkdir(parents=True)
        (state / "status").touch()
        settings: dict[str, object] = {
            "Dir::State": state,
            "Dir::State::status": state / "status",
            "Dir::Cache": state,
            "Acquire::Languages": "none",
        }
        if architecture:
            settings |= {"APT::Architecture": architecture, "APT::Architectures": architecture}
        if release:
            if not (place := mirror()):
                raise MupqError("apt here knows no mirror of Debian")
            (state / "list").write_text(f"deb [signed-by={_KEYRING}] {place} {release} main\n")
            settings |= {
                "Dir::Etc::sourcelist": state / "list",
                "Dir::Etc::sourceparts": state / "none",
            }
        options = tuple(f"--option={key}={value}" for key, value in settings.items())
        # One source that lacks the architecture fails the update, and need not matter.
        with suppress(tools.ToolError):
            tools.run(["apt-get", *options, "update"])
        yield Archive(state, options)


def mirror() -> str:
    """Return the address from which apt gets Debian itself; nothing on another system."""
    if shutil.which("apt-get") and _KEYRING.exists():
        fields = ("--no-release-info", "--format", "$(REPO_URI) $(RELEASE)")
        for line in tools.run(["apt-get", "indextargets", *fields]).splitlines():
            place, _, release = line.partition(" ")
            if release in _RELEASES:
                return place
    return ""
