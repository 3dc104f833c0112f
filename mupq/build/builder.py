"""Builds implementations into programs, wherever the toolchain's executor runs the steps."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mupq import tools
from mupq.boards import Board
from mupq.build import plan as planning
from mupq.build.built import Built
from mupq.build.configuration import Configuration
from mupq.build.diagnosis import explained
from mupq.build.executor import OnStep, errors_of, locked, warnings
from mupq.build.origins import Origins, files_digest
from mupq.build.plan import HASHING, MEMORY, PLAIN, Plan, Program, Unit
from mupq.build.survey import Survey, survey_variants
from mupq.discover import Implementation, Requirement
from mupq.errors import MupqError


def skip_reason(implementation: Implementation, board: Board) -> str:
    """Return why the implementation does not apply to the board; nothing if it does."""
    kind, only = implementation.scheme.kind, board.architecture.kinds
    if only and kind.name not in only:
        return f"{kind.title} need a 64-bit CPU"
    unmet = [_unmet(requirement, board) for requirement in implementation.requirements]
    if unmet and all(unmet):
        return f"needs {', or '.join(unmet)}"
    if implementation.apple_assembly and not shutil.which("clang"):
        return "needs clang, since its assembly is in Apple's syntax"
    return ""


def build(
    configuration: Configuration,
    implementations: Sequence[Implementation],
    programs: Sequence[Program] = (PLAIN,),
    on_step: OnStep | None = None,
) -> list[Built]:
    """Build in parallel. An error in an implementation fails it alone; one in common/ raises."""
    with locked(configuration.directory):
        attempts = _attempt(configuration, implementations, programs, on_step)
        again = {
            index: _with_spares(built.implementation)
            for index, (built, is_incomplete) in enumerate(attempts)
            if is_incomplete and built.implementation.spare_cpp
        }
        outcomes = [built for built, _ in attempts]
        retried = _attempt(configuration, list(again.values()), programs, on_step) if again else []
    for index, (built, _) in zip(again, retried, strict=True):
        lack = tools.headline(outcomes[index].error)
        why = f"\nIts C++ files were taken because it does not link without them: {lack}"
        outcomes[index] = replace(built, error=built.error and built.error + why)
    return outcomes


def _with_spares(implementation: Implementation) -> Implementation:
    files = (*implementation.files, *implementation.spare_cpp)
    return replace(implementation, files=files, spare_cpp=())


def _attempt(
    configuration: Configuration,
    implementations: Sequence[Implementation],
    programs: Sequence[Program],
    on_step: OnStep | None,
) -> list[tuple[Built, bool]]:
    """Build each, and tell whether it failed although every source compiled."""
    c, directory = configuration, configuration.directory
    described = list(map(files_digest, implementations))
    units = [_unit(c, each) for each in implementations]
    surveys = survey_variants(c, units, on_step)
    mains = {program: planning.main_steps(c, program) for program in programs}
    shared = [step for main in mains.values() for step in main]
    shared += planning.library_steps(c, units, programs)
    plans = [planning.plan(c, u, s.replaced, mains) for u, s in zip(units, surveys, strict=True)]
    viable = (plan for plan, survey in zip(plans, surveys, strict=True) if not survey.error)
    steps = [*shared, *(step for plan in viable for step in plan.steps)]
    errors = c.toolchain.executor.run(directory, steps, on_step)

    shared_error = errors_of(shared, errors)
    outcomes = [
        _outcome(unit, survey, plan, shared_error or errors_of(plan.steps, errors))
        for unit, survey, plan in zip(units, surveys, plans, strict=True)
    ]
    if shared_error:
        raise MupqError(f"common/ does not build:\n{shared_error}")
    origins = Origins(c, steps)

    def finished(
        built: Built, unit: Unit, survey: Survey, plan: Plan, digest: str
    ) -> tuple[Built, bool]:
        if built.error:
            return built, survey.has_dead_code or bool(errors_of(plan.links.values(), errors))
        traced = origins.traced(built, unit, plan, digest)
        return _outcome(unit, survey, plan, traced.error) if traced.error else traced, False

    return list(map(finished, outcomes, units, surveys, plans, described))


def replaced_symbols(
    configuration: Configuration, implementation: Implementation
) -> Mapping[Path, tuple[str, ...]]:
    """Return the functions that a variant replaces, by the file of a base that defines them."""
    with locked(configuration.directory):
        [survey] = survey_variants(configuration, [_unit(configuration, implementation)], None)
    if survey.error:
        raise MupqError(survey.error)
    return survey.replaced


def _unmet(requirement: Requirement, board: Board) -> str:
    if requirement.architecture != board.architecture.name:
        article = "a" if requirement.architecture[0] in "Cpc" else "an"
        return f"{article} {requirement.architecture} CPU"
    systems = requirement.operating_systems
    if systems and board.operating_system.lower() not in map(str.lower, systems):
        return " or ".join(systems)
    missing = sorted(requirement.features - board.features)
    return f"a CPU with {' and '.join(missing)}" if missing else ""


def _unit(configuration: Configuration, implementation: Implementation) -> Unit:
    unit = planning.prepare(configuration, implementation)
    return planning.with_precompiled_neon(configuration, unit)


def _outcome(unit: Unit, survey: Survey, plan: Plan, error: str) -> Built:
    directory, implementation = unit.directory, unit.implementation
    if error := survey.error or error:
        mains = {program.main for program in plan.links}
        siblings = (PLAIN, HASHING, MEMORY) if PLAIN.main in mains else ()
        for program in (*siblings, *plan.links):  # asked for or not, it is out of date
            (directory / unit.place / unit.name_of(program)).unlink(missing_ok=True)
        error += unit.tooling.linked.advice(error)
        return Built(implementation, unit.symmetric, explained(implementation, error))
    printed = (warnings(directory, step) for step in plan.steps)
    return Built(
        implementation,
        unit.symmetric,
        programs={program: directory / link.output for program, link in plan.links.items()},
        warnings="\n".join(dict.fromkeys(filter(None, printed))),
        objects=tuple(directory / step.output for step in plan.objects),
        replaced=survey.replaced,
        own_symmetric=implementation.own_symmetric,
        adapter=directory / plan.adapter.output if plan.adapter in plan.others else None,
        compiler=unit.tooling.record,
        linked=unit.tooling.linked,
    )
