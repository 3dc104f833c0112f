"""Builds the harness programs, and the plugin that counts their instructions."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from mupq import paths
from mupq.boards import host_board
from mupq.build import ninja, steps
from mupq.build.configuration import build_directory, directory_name
from mupq.build.model import Built, Configuration, Flavour
from mupq.build.toolchain import archiver, find_toolchain
from mupq.discover import Implementation
from mupq.errors import MupqError


def build(
    configuration: Configuration,
    implementations: Sequence[Implementation],
    flavours: Sequence[Flavour] = (Flavour.PLAIN,),
    progress: ninja.Progress | None = None,
) -> list[Built]:
    """Build in parallel. An error in an implementation fails it alone; one in common/ raises."""
    directory = build_directory(configuration)
    ar = archiver(configuration.toolchain, configuration.lto)
    with ninja.locked(directory):
        harness = steps.harness_steps(configuration)
        shared = list(harness)
        for portable in {each.portable_symmetric for each in implementations}:
            for flavour in flavours:
                shared += steps.library_steps(configuration, ar, portable, flavour)
        plans = [
            steps.implementation_steps(configuration, each, flavours, harness)
            for each in implementations
        ]
        own = [step for plan in plans for step in plan.all]
        errors = ninja.run(directory, [*shared, *own], progress)

        shared_error = _words(shared, errors)
        for plan in plans:
            if shared_error or _words(plan.all, errors):
                _remove_programs(directory, plan)
        if shared_error:
            raise MupqError(f"common/ does not build:\n{shared_error}")
        return [
            _outcome(directory, each, plan, errors)
            for each, plan in zip(implementations, plans, strict=True)
        ]


def build_plugin() -> Path:
    """QEMU loads the plugin, so it is built for this machine and not for the board."""
    host = host_board()
    toolchain = find_toolchain(host, host)
    directory = paths.build_root() / directory_name("qemu", (paths.data_root(), toolchain))
    source = paths.common_dir() / "qemu" / "count.c"
    output = "count.so"
    flags = ("-std=c11", "-O2", "-shared", "-fPIC")
    command = (*toolchain.cc, *flags, str(source), "-o", ninja.draft(output))
    fingerprint = steps.fingerprint(sorted(source.parent.glob("*.[ch]")))
    with ninja.locked(directory):
        errors = ninja.run(directory, [ninja.Step(output, command, (), fingerprint)])
    if errors:
        raise MupqError(f"the QEMU plugin does not build:\n{errors[output]}")
    return directory / output


def _outcome(
    directory: Path,
    implementation: Implementation,
    plan: steps.ImplementationSteps,
    errors: Mapping[str, str],
) -> Built:
    if error := _words(plan.all, errors):
        return Built(implementation, {}, error)
    warnings = (ninja.messages(directory, step.output) for step in plan.all)
    return Built(
        implementation,
        programs={flavour: directory / link.output for flavour, link in plan.links.items()},
        warnings="\n".join(dict.fromkeys(filter(None, warnings))),
        objects=tuple(directory / step.output for step in plan.objects),
    )


def _words(among: Sequence[ninja.Step], errors: Mapping[str, str]) -> str:
    return "\n".join(dict.fromkeys(errors[step.output] for step in among if step.output in errors))


def _remove_programs(directory: Path, plan: steps.ImplementationSteps) -> None:
    """Of every flavour, asked for or not: none of them matches the sources any more."""
    for link in plan.links.values():
        for flavour in Flavour:
            (directory / link.output).with_name(flavour.value).unlink(missing_ok=True)
