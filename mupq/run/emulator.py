"""The QEMU that is installed, and how instructions are counted with it."""

import platform
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from mupq.boards import qemu_program
from mupq.build import build_log_reader, build_plugin
from mupq.errors import MupqError
from mupq.run import known_length

LOG_SLOWDOWN = 200  # roughly, against the plugin
TESTED_QEMU = "10.2.2"
PLUGIN_REMEDY = (
    f"micromamba create -y -p ~/qemu -c conda-forge qemu-execve-aarch64={TESTED_QEMU} && "
    "export PQV8_QEMU=~/qemu/bin/qemu-execve-aarch64"
    if platform.machine() == "x86_64"  # conda-forge has none for AArch64
    else f"in the sources of QEMU {TESTED_QEMU}: "
    "./configure --target-list=aarch64-linux-user --enable-plugins && make && "
    "export PQV8_QEMU=$PWD/build/qemu-aarch64"
)
_FIRST_WITH_API_7 = [11, 1]


@dataclass(frozen=True)
class _Trial:
    """What came of one way to count. Without a problem, it gave the right count."""

    aid: Path | None  # the plugin or the log reader; None if that does not build
    problem: str
    api_7: bool = False


@dataclass(frozen=True)
class Emulator:
    """Each way to count is tried once, when it is first asked about."""

    program: str
    version: str

    @property
    def has_plugins(self) -> bool:
        """Whether it loads ours, and counts correctly with it."""
        return not self._plugin.problem

    @property
    def plugin_problem(self) -> str:
        return f"QEMU {self.version} does not count with our plugin ({self._plugin.problem})"

    @property
    def remedy(self) -> str:
        """The command for a better QEMU; nothing if the plugin's build is at fault."""
        return PLUGIN_REMEDY if self._plugin.aid else ""

    @property
    def slowdown(self) -> int:
        """How many times longer a program takes to count than it does with the plugin."""
        return 1 if self.has_plugins else LOG_SLOWDOWN

    @property
    def warning(self) -> str:
        if self.has_plugins:
            return ""
        return self._with_remedy(
            f"{self.plugin_problem}, so instructions are counted from its log. "
            f"The counts are the same, but take roughly {LOG_SLOWDOWN} times as long: expect ten "
            "minutes or more for the default selection. Without -i, slow implementations get one "
            "sample each."
        )

    def obstacle(self) -> str:
        """Why it cannot count; nothing if it can."""
        if self.has_plugins or not self._log.problem:
            return ""
        return self._with_remedy(f"{self.plugin_problem}, nor from its log ({self._log.problem}).")

    def require_plugins(self, purpose: str) -> None:
        """Raise the cause and the remedy unless plugins work."""
        if not self.has_plugins:
            cause = f"{purpose} needs plugins, and {self.plugin_problem}."
            raise MupqError(self._with_remedy(cause))

    def plugin(self, name: str) -> Path:
        """Build a plugin for the interface that passed the trial."""
        return build_plugin(name, self._plugin.api_7)

    def command(self, cpu: str, counting: bool = False) -> list[str]:
        """The words that go before a program's own."""
        plain = [self.program, "-cpu", cpu]
        if not counting:
            return plain
        if obstacle := self.obstacle():
            raise MupqError(obstacle)
        aid = (self._plugin if self.has_plugins else self._log).aid
        assert aid
        return (_with_plugin if self.has_plugins else _with_log_reader)(plain, aid)

    def _with_remedy(self, text: str) -> str:
        return (
            f"{text} For a QEMU with plugins that work:\n  {self.remedy}" if self.remedy else text
        )

    @cached_property
    def _plugin(self) -> _Trial:
        """The version only says which interface to try first, and so whose failure to report."""
        new = [int(number) for number in re.findall(r"\d+", self.version)] >= _FIRST_WITH_API_7
        first = self._try(partial(build_plugin, api_7=new), _with_plugin, new)
        if not first.problem:
            return first
        second = self._try(partial(build_plugin, api_7=not new), _with_plugin, not new)
        return first if second.problem else second

    @cached_property
    def _log(self) -> _Trial:
        return self._try(build_log_reader, _with_log_reader)

    def _try(
        self,
        build: Callable[[], Path],
        command: Callable[[list[str], Path], list[str]],
        api_7: bool = False,
    ) -> _Trial:
        try:
            aid = build()
            problem = known_length.problem(command([self.program], aid), aid.parent)
        except (MupqError, OSError) as error:
            return _Trial(None, str(error))
        return _Trial(aid, problem, api_7)


def _with_plugin(qemu: list[str], plugin: Path) -> list[str]:
    return [*qemu, *plugin_words(plugin)]


def _with_log_reader(qemu: list[str], reader: Path) -> list[str]:
    return [str(reader), *qemu]


def plugin_words(plugin: Path, **options: object) -> list[str]:
    """What makes QEMU load a plugin. It takes a doubled comma for part of a value."""
    settings = {"file": plugin, **options}
    return ["-plugin", ",".join(f"{k}={str(v).replace(',', ',,')}" for k, v in settings.items())]


def find_emulator() -> Emulator:
    program = qemu_program()
    version = re.search(r"version (\d[\d.]*)", _ask(program, "-version"))
    if not version:
        raise MupqError(f"{program} does not answer -version as QEMU does")
    return Emulator(program, version[1])


def _ask(program: str, option: str) -> str:
    try:
        done = subprocess.run([program, option], capture_output=True, check=False)
    except OSError as error:
        raise MupqError(f"cannot start {program}: {error.strerror}") from error
    return done.stdout.decode(errors="replace")
