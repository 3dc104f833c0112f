"""The QEMU that is installed, and how instructions are counted with it."""

import re
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mupq.boards import qemu_program
from mupq.build import build_log_reader, build_plugin
from mupq.errors import MupqError

LOG_SLOWDOWN = 200  # roughly, against the plugin
PLUGIN_REMEDY = (
    "micromamba create -y -p ~/qemu -c conda-forge qemu-execve-aarch64 && "
    "export PQV8_QEMU=~/qemu/bin/qemu-execve-aarch64"
)


@dataclass(frozen=True)
class Emulator:
    program: str
    version: str
    has_plugins: bool

    @property
    def slowdown(self) -> int:
        """How many times longer a program takes to count than it does with the plugin."""
        return 1 if self.has_plugins else LOG_SLOWDOWN

    @property
    def warning(self) -> str:
        if self.has_plugins:
            return ""
        return (
            f"This QEMU ({self.version}) has no plugins, so instructions are counted from its log. "
            f"The counts are the same, but take roughly {LOG_SLOWDOWN} times as long: expect ten "
            "minutes or more for the default selection. Without -i, slow implementations get one "
            f"sample each. For a QEMU with plugins:\n  {PLUGIN_REMEDY}"
        )

    def obstacle(self) -> str:
        """Why it cannot count; nothing if it can."""
        try:
            _ = self._counting_aid
        except MupqError as error:
            return str(error)
        return ""

    def command(self, cpu: str, counting: bool = False) -> list[str]:
        """The words that go before a program's own."""
        plain = [self.program, "-cpu", cpu]
        if not counting:
            return plain
        if self.has_plugins:
            return [*plain, *plugin_words(self._counting_aid)]
        return [str(self._counting_aid), *plain]

    @cached_property
    def _counting_aid(self) -> Path:
        return build_plugin() if self.has_plugins else build_log_reader()


def plugin_words(plugin: Path, **options: object) -> list[str]:
    """What makes QEMU load a plugin. It takes a doubled comma for part of a value."""
    settings = {"file": plugin, **options}
    return ["-plugin", ",".join(f"{k}={str(v).replace(',', ',,')}" for k, v in settings.items())]


def find_emulator() -> Emulator:
    program = qemu_program()
    version = re.search(r"version (\d[\d.]*)", _ask(program, "-version"))
    if not version:
        raise MupqError(f"{program} does not answer -version as QEMU does")
    has_plugins = re.search(r"^-plugin\b", _ask(program, "-h"), re.MULTILINE) is not None
    return Emulator(program, version[1], has_plugins)


def _ask(program: str, option: str) -> str:
    try:
        done = subprocess.run([program, option], capture_output=True, check=False)
    except OSError as error:
        raise MupqError(f"cannot start {program}: {error.strerror}") from error
    return done.stdout.decode(errors="replace")
