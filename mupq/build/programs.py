"""Builds the harness programs."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from mupq.build import ninja, shared, steps, variants
from mupq.build.directories import build_directory
from mupq.build.model import Built, Configuration, Driver, Flavour
from mupq.build.precompiled import with_precompiled_neon
from mupq.build.toolchain import archiver
from mupq.build.units import Unit, prepare
from mupq.discover import Implementation
from mupq.errors import MupqError


def build(
    configuration: Configuration,
    implementations: Sequence[Implementation],
    flavours: Sequence[Flavour] = (Flavour.PLAIN,),
    progress: ninja.Progress | None = None,
    driver: Driver | None = None,
) -> list[Built]:
    """Build in parallel. An error in an implementation fails it alone; one in common/ raises."""
    directory = build_directory(configuration)
    ar = archiver(configuration.toolchain, configuration.lto)
    with ninja.locked(directory):
        units = [_unit(configuration, directory, each) for each in implementations]
        surveys = variants.survey(configuration, directory, units, progress)
        harness = (
            shared.driver_steps(configuration, driver)
            if driver
            else shared.harness_steps(configuration)
        )
        for_all = [*harness, *shared.all_library_steps(configuration, ar, units, flavours)]
        plans = [
            steps.implementation_steps(
                configuration, unit, survey.replaced, flavours, harness, driver
            )
            for unit, survey in zip(units, surveys, strict=True)
        ]
        sound = (plan for plan, survey in zip(plans, surveys, strict=True) if not survey.error)
        own = [step for plan in sound for step in plan.all]
        errors = ninja.run(directory, [*for_all, *own], progress)

        shared_error = _words(for_all, errors)
        outcomes = []
        for unit, survey, plan in zip(units, surveys, plans, strict=True):
            error = shared_error or survey.error or _words(plan.all, errors)
            if error:
                _remove_programs(directory, plan)
            outcomes.append(_failure(unit, error) if error else _success(unit, survey, plan))
        if shared_error:
            raise MupqError(f"common/ does not build:\n{shared_error}")
        return outcomes


def replaced_symbols(
    configuration: Configuration, implementation: Implementation
) -> Mapping[Path, tuple[str, ...]]:
    """The functions that a variant replaces, by the file of a base that defines them."""
    directory = build_directory(configuration)
    with ninja.locked(directory):
        unit = _unit(configuration, directory, implementation)
        [survey] = variants.survey(configuration, directory, [unit], None)
    if survey.error:
        raise MupqError(survey.error)
    return survey.replaced


def _unit(configuration: Configuration, directory: Path, implementation: Implementation) -> Unit:
    return with_precompiled_neon(configuration, prepare(configuration, directory, implementation))


def _failure(unit: Unit, error: str) -> Built:
    if left_out := ", ".join(file.name for file in unit.implementation.left_out):
        error += f"\nLeft out, for a main or a randombytes of their own: {left_out}"
    return Built(unit.implementation, {}, error, symmetric=unit.symmetric)


def _success(unit: Unit, survey: variants.Survey, plan: steps.ImplementationSteps) -> Built:
    directory = unit.build_directory
    warnings = (ninja.messages(directory, step.output) for step in plan.all)
    return Built(
        unit.implementation,
        programs={flavour: directory / link.output for flavour, link in plan.links.items()},
        warnings="\n".join(dict.fromkeys(filter(None, warnings))),
        objects=tuple(directory / step.output for step in plan.objects),
        symmetric=unit.symmetric,
        replaced=survey.replaced,
    )


def _words(among: Sequence[ninja.Step], errors: Mapping[str, str]) -> str:
    return "\n".join(dict.fromkeys(errors[step.output] for step in among if step.output in errors))


def _remove_programs(directory: Path, plan: steps.ImplementationSteps) -> None:
    """Of every flavour, asked for or not: none of them matches the sources any more."""
    for link in plan.links.values():
        for flavour in Flavour:
            (directory / link.output).with_name(flavour.value).unlink(missing_ok=True)
