"""Runs a subject under QEMU, with the plugin of common/harness/qemu/trace.c or with watches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mupq.constant_time import driver
from mupq.constant_time.driver import Region
from mupq.constant_time.model import Subject
from mupq.run.emulator import plugin_words
from mupq.run.errors import ProgramError


@dataclass(frozen=True)
class Tracer:
    qemu: tuple[str, ...]  # the words that go before a program's own
    plugin: Path

    def trace(self, subject: Subject, secrets: Sequence[int], **options: int) -> list[Region]:
        """The options are the plugin's."""
        runner = [*self.qemu, *plugin_words(self.plugin, **options)]
        found = driver.regions(driver.start(subject, runner, "trace", secrets), secrets)
        if not all(region.windows and region.length for region in found):
            raise ProgramError("its trace is empty; does the code print?")
        return found

    def watch(
        self, subject: Subject, secrets: Sequence[int], operands: Mapping[int, Sequence[int]]
    ) -> list[Region]:
        """`operands` gives two registers and their width in bits, by instruction."""
        watches = [",".join(map(str, (address, *each))) for address, each in operands.items()]
        return driver.regions(driver.start(subject, self.qemu, "watch", secrets, watches), secrets)
