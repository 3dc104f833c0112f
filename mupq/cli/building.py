"""Builds for a command, and says how that went."""

from collections.abc import Sequence

from mupq import paths
from mupq.build import Built, Configuration, Flavour, build
from mupq.cli.messages import note, shows_bars, subjects
from mupq.discover import Implementation


def build_with_progress(
    configuration: Configuration,
    implementations: Sequence[Implementation],
    flavours: Sequence[Flavour] = (Flavour.PLAIN,),
) -> list[Built]:
    """Build, with a progress bar on a terminal, and print each failure."""
    from rich.console import Console
    from rich.progress import Progress

    started = False
    with Progress(console=Console(stderr=True), transient=True, disable=not shows_bars()) as bar:
        task = bar.add_task("Building", total=None)

        def advance(done: int, total: int) -> None:
            nonlocal started
            if not started:
                note(f"Building for {configuration.target.board.name} ({total} steps)")
                started = True
            bar.update(task, completed=done, total=total)

        outcomes = build(configuration, implementations, flavours, advance)
    note_outcomes(configuration, outcomes)
    return outcomes


def note_outcomes(configuration: Configuration, outcomes: Sequence[Built]) -> None:
    for built in outcomes:
        if built.error:
            note(f"{built.implementation.label} does not build:\n{built.error}")
    _note_variants(outcomes)
    if configuration.symmetric == "pqclean":
        kept = [built for built in outcomes if built.symmetric != "pqclean"]
        for subject in subjects([built.implementation for built in kept]):
            note(f"{subject}: keeps pqv8's symmetric code, for streams that PQClean lacks")


def _note_variants(outcomes: Sequence[Built]) -> None:
    """Say what the user's variants replace, so that none is taken for what it is not."""
    for built in outcomes:
        variant, base = built.implementation, built.implementation.base
        if built.error or not base:
            continue
        inherited = {file.name for file in base.files}
        parts = [file.name for file in variant.own_files if file.name in inherited]
        parts += [name for names in built.replaced.values() for name in names]
        if not parts:
            note(f"{variant.label} replaces no file or function of {base.name}")
        elif not variant.directory.is_relative_to(paths.data_root()):
            names = (part.removeprefix(variant.namespace) for part in dict.fromkeys(parts))
            note(f"{variant.label} replaces {', '.join(names)}")
