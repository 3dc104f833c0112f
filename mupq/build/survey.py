"""Finds out from their symbols which functions a variant replaces, and which would never run."""

import difflib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mupq.build import plan as planning
from mupq.build.configuration import Configuration
from mupq.build.executor import OnStep, errors_of
from mupq.build.plan import Unit
from mupq.build.toolchain import Symbol
from mupq.discover import Implementation
from mupq.discover.model import CPP_SUFFIXES

_Tables = Mapping[Path, Sequence[Symbol]]  # by source


@dataclass(frozen=True)
class Survey:
    """What a variant's objects show."""

    replaced: Mapping[Path, tuple[str, ...]] = field(default_factory=dict)
    error: str = ""
    has_dead_code: bool = False  # whether that is the error


def survey_variants(
    configuration: Configuration, units: Sequence[Unit], on_step: OnStep | None
) -> list[Survey]:
    """Find out from its objects which functions each variant replaces.

    Without LTO, the build goes on to use the same objects.
    """
    toolchain, directory = configuration.toolchain, configuration.directory
    plans = [
        planning.survey_steps(unit) if unit.implementation.base and not unit.tooling.error else []
        for unit in units
    ]
    steps = [step for plan in plans for step in plan]
    errors = toolchain.executor.run(directory, steps, on_step) if steps else {}
    surveys = []
    for unit, plan in zip(units, plans, strict=True):
        if (error := unit.tooling.error or errors_of(plan, errors)) or not plan:
            surveys.append(Survey(error=error))
            continue
        *own, adapter = toolchain.symbols([directory / step.output for step in plan]).values()
        tables = dict(zip(unit.implementation.sources, own, strict=True))
        called = {each.name for table in (*own, adapter) for each in table if each.undefined}
        # An inline function or a template is a weak symbol in every file of C++ that uses it.
        for source in (each for each in tables if each.suffix in CPP_SUFFIXES):
            tables[source] = [each for each in tables[source] if each.letter != "W"]
        dead = _dead_functions(unit.implementation, tables, called)
        replaced = _replaced(unit.implementation, tables)
        complaints = [*dead, *_irreplaceable(replaced)]
        surveys.append(Survey(replaced, "\n".join(complaints), bool(dead)))
    return surveys


def _functions(table: Sequence[Symbol]) -> set[str]:
    return {symbol.name for symbol in table if symbol.function}


def _replaced(variant: Implementation, tables: _Tables) -> dict[Path, tuple[str, ...]]:
    layers = {source: variant.layer(source) for source in tables}
    replaced = {}
    for source, table in tables.items():
        above = (_functions(tables[other]) for other in tables if layers[other] > layers[source])
        if names := _functions(table) & set[str]().union(*above):
            replaced[source] = tuple(sorted(names))
    return replaced


def _irreplaceable(replaced: Mapping[Path, Sequence[str]]) -> list[str]:
    """Complain of each function in C++, whose callers in the same file would keep the old code."""
    return [
        f"{source}: a variant cannot replace {', '.join(names)} alone, since that is C++. "
        "Replace the whole file."
        for source, names in replaced.items()
        if source.suffix in CPP_SUFFIXES
    ]


def _dead_functions(variant: Implementation, tables: _Tables, called: Collection[str]) -> list[str]:
    """Complain of each function that would never run. In a replaced file, a typo fails the link."""
    base = variant.lineage[-2]
    inherited = {name for file in base.files for name in _functions(tables.get(file, ()))}
    whole_files = {*base.files, *variant.replacements.values()}
    complaints = []
    for source, table in tables.items():
        if source in whole_files:
            continue
        functions = [symbol for symbol in table if symbol.function]
        live = [each for each in functions if each.name in inherited or each.name in called]
        complaints += [
            f"{source}: {each.name} replaces no function of {base.name}, and no other file calls "
            f"it.{_nearest(each.name, inherited)} If it is a helper, make it static. A static "
            "function of the base is replaced by replacing its file."
            for each in functions
            if not any(_are_one_function(each, other) for other in live)
        ]
    return complaints


def _are_one_function(first: Symbol, second: Symbol) -> bool:
    """Assembly often gives one function two names, with and without an underscore.

    The address does not settle that, since all are 0 where each function has its own section.
    """
    sizes = {first.size, second.size} - {0}
    return first.address == second.address and len(sizes) <= 1


def _nearest(name: str, known: Collection[str]) -> str:
    """Suggest a function. One that lacks only the namespace comes from a missing #include."""
    near = [each for each in sorted(known) if each.endswith(f"_{name}")]
    near += difflib.get_close_matches(name, known, n=1, cutoff=0.3)
    return f" Did you mean {near[0]}?" if near else ""
