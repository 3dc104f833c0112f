"""Traces what went into a program: its digest, edits to pinned trees, and unread replacements."""

import os
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from mupq import pins
from mupq.build.built import Built
from mupq.build.configuration import Configuration
from mupq.build.executor import Step
from mupq.build.includes import Reads
from mupq.build.plan import Plan, Unit
from mupq.build.records import file_digest, text_digest
from mupq.discover import Implementation
from mupq.discover.model import SOURCE_SUFFIXES


class Origins:
    """Tells what the programs of one build were made from."""

    def __init__(self, configuration: Configuration, steps: Iterable[Step]) -> None:
        self._steps = {step.output: step for step in steps}
        self._executor, self._directory = configuration.toolchain.executor, configuration.directory
        self._behind, self._edits = cache(self._reads_behind), cache(pins.edits)

    def traced(self, built: Built, unit: Unit, plan: Plan, described: str) -> Built:
        """Add its digest and its edits, or the error that a replacement was never read."""
        reads = [each for link in plan.links.values() for each in self._behind(link.output)]
        parts = [described, *(each.digest for each in reads)]
        parts += [repr(built.compiler)] if built.compiler else []
        # Then only the program shows what went into it:
        if built.linked.names or not all(each.whole for each in reads):
            parts += map(file_digest, built.programs.values())
        read = {file for each in reads for file in each.files}
        copied = unit.overlay.originals(read).difference(unit.implementation.files)
        parts += map(file_digest, sorted(copied))
        if all(each.whole for each in reads) and (unread := _unread(unit, read)):
            return replace(built, error=unread)
        if unit.implementation.replacements and not self._executor.address:  # else it is a guess
            built = replace(built, bypassed=_bypassed(unit.implementation, read))
        files = (unit.implementation.scheme.directory, *unit.implementation.files, *copied)
        folders = pins.folders_of(read.union(map(str, files)))
        edited = tuple(path for folder in folders for path in self._edits(folder))
        built = replace(built, digest=text_digest(*parts), edited=edited)
        if unit.library and built.edited_in(unit.library.directory):
            return replace(built, symmetric=f"edited {unit.library.name}")
        return built

    def _reads_behind(self, output: str) -> list[Reads]:
        step = self._steps[output]
        earlier = (each for name in step.inputs for each in self._behind(name))
        return [*earlier, self._executor.reads(self._directory, step)]


def _unread(unit: Unit, read: Collection[str]) -> str:
    """Complain of each file that replaces one which is only ever included, if nothing read it."""
    variant, base = unit.implementation, unit.implementation.base
    if not base or variant.is_flat:
        return ""
    listed = {file for each in base.lineage for file in (*each.files, *each.spare_cpp)}
    settled = {*unit.overlay.originals(read), *base.replacements.values()}
    return "\n".join(
        f"{new}: it replaces {old}, which this build does not include, so it would have no "
        "effect. If it is not meant to replace that file, rename it."
        for old, new in variant.replacements.items()
        if old not in listed and old not in base.replacements and new not in settled
    )


def _bypassed(variant: Implementation, read: Collection[str]) -> tuple[Path, ...]:
    files = set(map(os.path.normpath, read))
    headers = (old for old in variant.replacements if old.suffix not in SOURCE_SUFFIXES)
    return tuple(old for old in headers if str(old) in files)


def files_digest(implementation: Implementation) -> str:
    """Digest its manifests and files, of which the compiler may see only copies."""
    files = sorted(implementation.files, key=lambda file: file.name)
    switches = repr((implementation.defines, implementation.portable_symmetric))
    return text_digest(switches, *map(file_digest, (*implementation.manifests, *files)))
