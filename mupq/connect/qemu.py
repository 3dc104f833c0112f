"""Runs programs under QEMU's user mode, and counts their instructions with a plugin or its log."""

import os
import platform
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from mupq import paths, tools
from mupq.boards import AARCH64, Architecture
from mupq.build.host import build_for_host
from mupq.connect import known_length
from mupq.connect.connection import Connection, Output, execute
from mupq.errors import MupqError
from mupq.store import Machine

LOG_SLOWDOWN = 200  # roughly, against the plugin
MODEL_SLOWDOWN = 50  # likewise
TESTED_QEMU = "10.2.2"
PLUGIN_REMEDY = (
    f"micromamba create -y -p ~/qemu -c conda-forge qemu-execve-aarch64={TESTED_QEMU} && "
    "export PQV8_QEMU=~/qemu/bin/qemu-execve-aarch64"
    if platform.machine() == "x86_64"  # conda-forge has none for AArch64
    else f"in the sources of QEMU {TESTED_QEMU}: "
    "./configure --target-list=aarch64-linux-user --enable-plugins && make && "
    "export PQV8_QEMU=$PWD/build/qemu-aarch64"
)

_COUNT = "count"  # the plugin that is tried, and the only one that the log can replace
_MODEL = "model"
# The programs do not get these variables, with which a count of malloc or memcpy would change.
_TUNING_GLIBC = ("MALLOC_", "GLIBC_TUNABLES", "LD_")
_FIRST_WITH_API_7 = [11, 1]


class Qemu(Connection):
    emulated = True

    @cached_property
    def emulator(self) -> "Emulator":
        """Found at its first use, since a command that only builds needs none."""
        return find_emulator(self.board.architecture)

    @property
    def machine(self) -> Machine:
        return replace(super().machine, cpu=f"QEMU {self.emulator.version}, {self.board.qemu_cpu}")

    def plugin_error(self, plugin: str) -> MupqError | None:
        return self.emulator.plugin_error(plugin)

    def slowdown(self, plugin: str) -> int:
        if self.emulator.has_plugins:
            return 1
        cause = (
            f"{self.emulator.plugin_problem}, so instructions are counted from its log. "
            f"The counts are the same, but take roughly {LOG_SLOWDOWN} times as long: expect ten "
            "minutes or more for the default selection. Without -i, slow implementations get one "
            "sample each"
        )
        self.endpoint.note(str(self.emulator.error(cause)))
        return LOG_SLOWDOWN

    def run(self, program: Path, arguments: Sequence[str], plugin: str = "") -> Output:
        qemu = self.emulator.command(self.board.qemu_cpu, plugin, self.plugin_options.get(plugin))
        command = [*qemu, str(program), *arguments]
        slowdown = MODEL_SLOWDOWN if plugin == _MODEL else 1
        if plugin and not self.emulator.has_plugins:
            slowdown = LOG_SLOWDOWN
        return execute(command, self.endpoint.timeout * slowdown, self.endpoint.cancelled)


@dataclass(frozen=True)
class _Trial:
    """What came of one way to count. Without a problem, it gave the right count."""

    helper: Path | None  # the plugin or the log reader; None if that does not build
    problem: str
    api_7: bool = False


@dataclass(frozen=True)
class Emulator:
    """An installed QEMU. Each way to count is tried once, when it is first asked about."""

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
        return PLUGIN_REMEDY if self._plugin.helper else ""

    def error(self, cause: str) -> MupqError:
        """Make an error about plugins, with the remedy."""
        return MupqError(
            cause, self.remedy and f"for a QEMU with plugins that work:\n  {self.remedy}"
        )

    def plugin_error(self, plugin: str = _COUNT) -> MupqError | None:
        """Return why it cannot count as this plugin does; nothing if it can."""
        if self.has_plugins or (plugin == _COUNT and not self._log.problem):
            return None
        log = f", nor from its log ({self._log.problem})" if plugin == _COUNT else ""
        return self.error(self.plugin_problem + log)

    def require_plugins(self, purpose: str) -> None:
        """Raise the cause and the remedy unless plugins work."""
        if not self.has_plugins:
            raise self.error(f"{purpose} needs plugins, and {self.plugin_problem}")

    def plugin(self, name: str) -> Path:
        """Build a plugin, once, for the interface that passed the trial."""
        if name not in self._plugins:
            self._plugins[name] = build_plugin(name, self._plugin.api_7)
        return self._plugins[name]

    def command(
        self, cpu: str, plugin: str = "", options: Mapping[str, object] | None = None
    ) -> list[str]:
        """Return the argv that goes before a program's own."""
        plain = [self.program, "-cpu", cpu]
        for variable in sorted(os.environ):
            plain += ["-U", variable] if variable.startswith(_TUNING_GLIBC) else []
        if not plugin:
            return plain
        if error := self.plugin_error(plugin):
            raise error
        if self.has_plugins:
            return [*plain, *plugin_argv(self.plugin(plugin), **(options or {}))]
        assert self._log.helper
        return _with_log_reader(plain, self._log.helper)

    @cached_property
    def _plugins(self) -> dict[str, Path]:
        return {_COUNT: self._plugin.helper} if self._plugin.helper else {}

    @cached_property
    def _plugin(self) -> _Trial:
        """Try both plugin interfaces. If neither works, report the one that fits the version."""
        new = [int(number) for number in re.findall(r"\d+", self.version)] >= _FIRST_WITH_API_7
        first = self._try(partial(build_plugin, api_7=new), _with_plugin, new)
        if not first.problem:
            return first
        second = self._try(partial(build_plugin, api_7=not new), _with_plugin, not new)
        return first if second.problem else second

    @cached_property
    def _log(self) -> _Trial:
        return self._try(partial(_build, "count_log.c", "count_log"), _with_log_reader)

    def _try(
        self,
        build: Callable[[], Path],
        command: Callable[[list[str], Path], list[str]],
        api_7: bool = False,
    ) -> _Trial:
        try:
            helper = build()
            problem = known_length.problem(command([self.program], helper), helper.parent)
        except (MupqError, OSError) as error:
            return _Trial(None, str(error))
        return _Trial(helper, problem, api_7)


def find_emulator(architecture: Architecture = AARCH64) -> Emulator:
    program = architecture.emulator_program()
    tools.find(program, remedy=tools.install_remedy(*architecture.emulator_packages))
    version = re.search(r"version (\d[\d.]*)", tools.run([program, "-version"]))
    if not version:
        raise MupqError(f"{program} does not answer -version as QEMU does")
    return Emulator(program, version[1])


def plugin_argv(plugin: Path, **options: object) -> list[str]:
    """Return what makes QEMU load a plugin. It takes a doubled comma for part of a value."""
    settings = {"file": plugin, **options}
    return ["-plugin", ",".join(f"{k}={str(v).replace(',', ',,')}" for k, v in settings.items())]


def build_plugin(name: str = _COUNT, api_7: bool = False) -> Path:
    """Build common/harness/qemu/NAME.c and NAME/*.c. `api_7` is for QEMU 11.1's interface."""
    if api_7:
        return _build(f"{name}.c", f"{name}-7.so", "-shared", "-fPIC", "-DPLUGIN_API_7")
    return _build(f"{name}.c", f"{name}.so", "-shared", "-fPIC")


def _build(name: str, output: str, *flags: str) -> Path:
    """Compile a helper for this machine, on which QEMU runs."""
    source = paths.harness_dir() / "qemu" / name
    parts = sorted(source.with_suffix("").glob("*.c"))
    return build_for_host("qemu", output, [source, *parts], flags)


def _with_plugin(qemu: list[str], plugin: Path) -> list[str]:
    return [*qemu, *plugin_argv(plugin)]


def _with_log_reader(qemu: list[str], reader: Path) -> list[str]:
    return [str(reader), *qemu]
