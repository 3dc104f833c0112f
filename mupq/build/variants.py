"""Finds out which functions a variant replaces, from what its objects define."""

import difflib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mupq.build import ninja, steps
from mupq.build.model import Configuration
from mupq.build.symbols import Symbol, read_symbols
from mupq.build.units import Unit
from mupq.discover import Implementation

Tables = Mapping[Path, Sequence[Symbol]]  # by source


@dataclass(frozen=True)
class Survey:
    replaced: Mapping[Path, tuple[str, ...]] = field(default_factory=dict)  # by the base's file
    error: str = ""


def survey(
    configuration: Configuration,
    directory: Path,
    units: Sequence[Unit],
    progress: ninja.Progress | None,
) -> list[Survey]:
    """One for each unit. Without LTO, the build goes on to use the same objects."""
    plans = [
        steps.survey_steps(configuration, unit) if unit.implementation.base else []
        for unit in units
    ]
    if not any(plans):
        return [Survey() for _ in units]
    errors = ninja.run(directory, [step for plan in plans for step in plan], progress)
    surveys = []
    for unit, plan in zip(units, plans, strict=True):
        words = dict.fromkeys(errors[step.output] for step in plan if step.output in errors)
        if words or not plan:
            surveys.append(Survey(error="\n".join(words)))
            continue
        objects = [directory / step.output for step in plan]
        *own, adapter = read_symbols(configuration.toolchain, objects).values()
        tables = dict(zip(unit.implementation.sources, own, strict=True))
        called = {each.name for table in (*own, adapter) for each in table if each.undefined}
        strays = _strays(unit.implementation, tables, called)
        surveys.append(Survey(_replaced(unit.implementation, tables), "\n".join(strays)))
    return surveys


def _functions(table: Sequence[Symbol]) -> set[str]:
    return {symbol.name for symbol in table if symbol.function}


def _replaced(variant: Implementation, tables: Tables) -> dict[Path, tuple[str, ...]]:
    layers = {source: variant.layer(source) for source in tables}
    replaced = {}
    for source, table in tables.items():
        above = (_functions(tables[other]) for other in tables if layers[other] > layers[source])
        if names := _functions(table) & set[str]().union(*above):
            replaced[source] = tuple(sorted(names))
    return replaced


def _strays(variant: Implementation, tables: Tables, called: Collection[str]) -> list[str]:
    """Functions that would never run. In a whole file, a slip in a name fails the link instead."""
    base = variant.lineage[-2]
    inherited = {name for file in base.files for name in _functions(tables.get(file, ()))}
    base_names = {file.name for file in base.files}
    complaints = []
    for source, table in tables.items():
        if source.name in base_names:
            continue
        functions = [symbol for symbol in table if symbol.function]
        # Assembly often gives one function two names, with and without an underscore.
        live = {each.address for each in functions if each.name in inherited or each.name in called}
        complaints += [
            f"{source}: {each.name} replaces no function of {base.name}, and no other file calls "
            f"it.{_nearest(each.name, inherited)} If it is a helper, make it static. A static "
            "function of the base is replaced by replacing its file."
            for each in functions
            if each.address not in live
        ]
    return complaints


def _nearest(name: str, known: Collection[str]) -> str:
    """A name that lacks only the namespace comes from not including the base's header."""
    near = [each for each in sorted(known) if each.endswith(f"_{name}")]
    near += difflib.get_close_matches(name, known, n=1, cutoff=0.3)
    return f" Did you mean {near[0]}?" if near else ""
