"""Builds implementations into programs, wherever the toolchain's executor runs the steps."""

import difflib
import os
import shutil
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from mupq import pins, tools
from mupq.boards import Board
from mupq.build import adapter
from mupq.build import plan as planning
from mupq.build.configuration import Configuration
from mupq.build.executor import OnStep, Step, locked, warnings
from mupq.build.includes import Reads
from mupq.build.libraries import NOTHING, Linked
from mupq.build.plan import HASHING, MEMORY, PLAIN, Plan, Program, Unit
from mupq.build.records import file_digest, text_digest
from mupq.build.toolchain import Symbol
from mupq.discover import Implementation, Requirement
from mupq.discover.model import CPP_SUFFIXES, SOURCE_SUFFIXES
from mupq.errors import MupqError
from mupq.store import Compiler, Failure

_Tables = Mapping[Path, Sequence[Symbol]]  # by source


@dataclass(frozen=True)
class Built:
    """One implementation's programs, or the compiler's error.

    Another project's symmetric code has no hooks, so with it there is no HASHING program.
    """

    implementation: Implementation
    symmetric: str  # what it links: "tuned", "portable", or a Library's name, perhaps "edited"
    error: str = ""
    programs: Mapping[Program, Path] = field(default_factory=dict)
    warnings: str = ""
    objects: tuple[Path, ...] = ()  # the scheme's own, without common/ and the harness
    replaced: Mapping[Path, tuple[str, ...]] = field(default_factory=dict)  # symbols, by base file
    own_symmetric: tuple[str, ...] = ()  # names of its sources that are Keccak, SHA-2, AES, ...
    # Of its manifests and all that the compiler and the assembler read, wherever that lies.
    digest: str = ""
    edited: tuple[Path, ...] = ()  # what it takes from a pinned tree that is no longer as fetched
    adapter: Path | None = None  # its object
    compiler: Compiler | None = None  # of its own files, if that differs from the run's
    linked: Linked = NOTHING
    bypassed: tuple[Path, ...] = ()  # headers that it replaces, and that were read nonetheless

    @property
    def program(self) -> Path:
        """The first that was asked for."""
        return next(iter(self.programs.values()))

    @property
    def warning(self) -> str:
        """What the user may not expect of the code that it holds, if anything."""
        return " ".join(filter(None, (self._edits, self._spares, self._unchecked, self._bypass)))

    @property
    def _bypass(self) -> str:
        names = ", ".join(map(str, self.bypassed))
        return names and (
            f"{self.implementation.label} replaces {names}, but a file that is included by a path "
            "still reads the base's."
        )

    @property
    def _unchecked(self) -> str:
        names, label = ", ".join(self.linked.names), self.implementation.label
        text = f"The sanitizers do not check the code that {label} takes from {names}."
        return text if self.linked.escapes_sanitizers else ""

    @property
    def _spares(self) -> str:
        names = ", ".join(file.name for file in self.implementation.spare_cpp)
        return names and (
            f"{self.implementation.label} is built without {names}, since it links without that "
            "C++. In IMPL.yml, 'sources' can add such a file by name, and 'exclude' can drop it."
        )

    @property
    def _edits(self) -> str:
        if not self.edited:
            return ""
        names = ", ".join(map(str, self.edited[:3])) + ", ..." * (len(self.edited) > 3)
        return (
            f"{self.implementation.label} is not built from the pinned "
            f"{pins.project_of(self.edited[0])}: its copy in the "
            f"cache differs from what was fetched, or cannot be checked ({names}). "
            "To fetch that tree again, delete it."
        )

    @property
    def origin(self) -> str:
        """Where its code comes from, as a run stores it. Edited code is not the pinned code."""
        each = self.implementation
        places = [*each.include_dirs, *(layer.root for layer in each.lineage if layer.root)]
        places += [] if each.origin else [each.scheme.directory]
        if edited := next(filter(self.edited_in, places), None):
            return f"{pins.project_of(edited)}, edited in the cache"
        return each.origin or each.scheme.origin

    def edited_in(self, folder: Path) -> bool:
        return any(folder in path.parents or folder.is_relative_to(path) for path in self.edited)

    @property
    def failure(self) -> Failure:
        """The error, as a run stores it."""
        scheme, name = self.implementation.scheme.name, self.implementation.name
        return Failure(scheme, name, "build", self.error)


@dataclass(frozen=True)
class _Survey:
    """What a variant's objects show."""

    replaced: Mapping[Path, tuple[str, ...]] = field(default_factory=dict)
    error: str = ""
    has_dead_code: bool = False  # whether that is the error


def skip_reason(implementation: Implementation, board: Board) -> str:
    """Return why the implementation does not apply to the board; nothing if it does."""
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
    described = list(map(_files_digest, implementations))
    units = [_unit(c, each) for each in implementations]
    surveys = _survey(c, units, on_step)
    mains = {program: planning.main_steps(c, program) for program in programs}
    shared = [step for main in mains.values() for step in main]
    shared += planning.library_steps(c, units, programs)
    plans = [planning.plan(c, u, s.replaced, mains) for u, s in zip(units, surveys, strict=True)]
    viable = (plan for plan, survey in zip(plans, surveys, strict=True) if not survey.error)
    steps = [*shared, *(step for plan in viable for step in plan.steps)]
    errors = c.toolchain.executor.run(directory, steps, on_step)

    shared_error = _errors_of(shared, errors)
    outcomes = [
        _outcome(unit, survey, plan, shared_error or _errors_of(plan.steps, errors))
        for unit, survey, plan in zip(units, surveys, plans, strict=True)
    ]
    if shared_error:
        raise MupqError(f"common/ does not build:\n{shared_error}")
    origins = _Origins(c, steps)
    return [
        (built, survey.has_dead_code or bool(_errors_of(plan.links.values(), errors)))
        if built.error
        else (origins.traced(built, unit, plan, digest), False)
        for built, unit, survey, plan, digest in zip(
            outcomes, units, surveys, plans, described, strict=True
        )
    ]


def replaced_symbols(
    configuration: Configuration, implementation: Implementation
) -> Mapping[Path, tuple[str, ...]]:
    """Return the functions that a variant replaces, by the file of a base that defines them."""
    with locked(configuration.directory):
        [survey] = _survey(configuration, [_unit(configuration, implementation)], None)
    if survey.error:
        raise MupqError(survey.error)
    return survey.replaced


class _Origins:
    """Tells what the programs of one build were made from."""

    def __init__(self, configuration: Configuration, steps: Iterable[Step]) -> None:
        self._steps = {step.output: step for step in steps}
        self._executor, self._directory = configuration.toolchain.executor, configuration.directory
        self._behind, self._edits = cache(self._reads_behind), cache(pins.edits)

    def traced(self, built: Built, unit: Unit, plan: Plan, described: str) -> Built:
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
            return _outcome(unit, _Survey(), plan, unread)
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


def _files_digest(implementation: Implementation) -> str:
    """Digest its manifests and files, of which the compiler may see only copies."""
    files = sorted(implementation.files, key=lambda file: file.name)
    switches = repr((implementation.defines, implementation.portable_symmetric))
    return text_digest(switches, *map(file_digest, (*implementation.manifests, *files)))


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


def _errors_of(steps: Iterable[Step], errors: Mapping[str, str]) -> str:
    return "\n".join(dict.fromkeys(errors[step.output] for step in steps if step.output in errors))


def _outcome(unit: Unit, survey: _Survey, plan: Plan, error: str) -> Built:
    directory, implementation = unit.directory, unit.implementation
    if error := survey.error or error:
        mains = {program.main for program in plan.links}
        siblings = (PLAIN, HASHING, MEMORY) if PLAIN.main in mains else ()
        for program in (*siblings, *plan.links):  # asked for or not, it is out of date
            (directory / unit.place / unit.name_of(program)).unlink(missing_ok=True)
        error += unit.tooling.linked.advice(error)
        return Built(implementation, unit.symmetric, adapter.explained(implementation, error))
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


def _survey(
    configuration: Configuration, units: Sequence[Unit], on_step: OnStep | None
) -> list[_Survey]:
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
        if (error := unit.tooling.error or _errors_of(plan, errors)) or not plan:
            surveys.append(_Survey(error=error))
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
        surveys.append(_Survey(replaced, "\n".join(complaints), bool(dead)))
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
    """Suggest a function. One that lacks only the namespace comes from a missing #include."""
    near = [each for each in sorted(known) if each.endswith(f"_{name}")]
    near += difflib.get_close_matches(name, known, n=1, cutoff=0.3)
    return f" Did you mean {near[0]}?" if near else ""
