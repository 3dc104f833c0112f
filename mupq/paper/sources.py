"""The runs behind one table or plot: found, joined, named, and narrowed to the author's choice."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TypeVar

from mupq import stats, store
from mupq.errors import MupqError, UsageError, suggest
from mupq.names import Pair, bare, folded, pairs_named
from mupq.paper.choices import Item, Names, no_match
from mupq.report.joining import joined, obstacles
from mupq.report.labels import MACHINE, conditions, differences
from mupq.report.model import first_names, keys, timed_operations
from mupq.report.sweep import grouped
from mupq.report.view import STORED, Choice, View, views
from mupq.store import Failure, Result, Run, Skipped
from mupq.yamlfile import Value

T = TypeVar("T")
Load = Callable[[Path], Run]
_NO_CONDITIONS = ("started", "position")  # these part only a run of kernels from one of schemes


@dataclass(frozen=True)
class Source:
    """The figures of one machine and one build."""

    view: View  # with the prepared operations among the others
    machine: str  # no other machine or unit has this name
    build: dict[str, str]  # the conditions in which the runs of a machine differ
    failures: tuple[Failure, ...] = ()  # of chosen rows
    skipped: tuple[Skipped, ...] = ()  # likewise

    @property
    def machine_names(self) -> list[str]:
        """What an author may call its machine."""
        run = self.view.run
        core = [model.title, model.core] if (model := run.counter.model) else []
        cpu = [] if run.machine.emulated else [run.machine.core_type or run.machine.cpu]
        return keys([filter(None, (self.machine, run.name, run.machine.board, *core, *cpu))])

    @property
    def build_names(self) -> list[str]:
        """Its build's whole name, and that name's parts."""
        parts = list(filter(None, self.build.values()))
        return keys([[", ".join(parts), *parts]]) if parts else []


def sources(item: Item, load: Load, names: Names) -> list[Source]:
    """Return the chosen machines and builds, in the author's order, with all their rows."""
    runs = [run.with_prepared() for run in _joined(item, load)]
    try:
        seen = views(runs, Choice(baseline=item["baseline"].text("")))
    except UsageError as error:
        raise item["baseline"].error(f"matches nothing: {error}") from error
    machines = _machines(runs)
    own = differences(runs)
    alike = grouped(range(len(runs)), machines.__getitem__)
    varying = [
        name
        for name in own[0]
        if name not in _NO_CONDITIONS and any(len({own[i][name] for i in at}) > 1 for at in alike)
    ]
    found = [
        Source(view, machine, {name: its[name] for name in varying})
        for view, machine, its in zip(seen, machines, own, strict=True)
    ]
    for each in found:
        names.known.update(each.machine_names, each.build_names)
        for row in _outcomes(each.view.run):
            names.known.update((row.scheme, row.implementation, row.label))
        names.known.update(keys(map(operations_of, each.view.run.results)))
    found = chosen(item["builds"], found, lambda each: each.build_names)
    return chosen(item["machines"], found, lambda each: each.machine_names)


def _outcomes(run: Run) -> tuple[Result | Failure | Skipped, ...]:
    return (*run.results, *run.failures, *run.skipped)


def operations_of(result: Result) -> list[str]:
    return keys((timed_operations(result), result.stack))


def _files(item: Item) -> list[Path]:
    """Return the run files in the order given, and those of a folder or a glob by their names."""
    files: list[Path] = []
    for entry, path in item.paths("runs"):
        folder = next(each for each in (path, *path.parents) if each.exists())
        pattern = re.sub(r"\*+", "*", path.relative_to(folder).as_posix())
        found = [
            file
            for each in ([path] if path.exists() else sorted(folder.glob(pattern)))
            for file in (sorted(each.glob("[!.]*.json")) if each.is_dir() else [each])
        ]
        if not found:
            advice = suggest(path.name, sorted(each.name for each in path.parent.glob("*")))
            raise entry.error(f"has '{entry.text()}', but there is no run at {path}.{advice}")
        files += found
    return list({file.resolve(): file for file in files}.values())


def _joined(item: Item, load: Load) -> list[Run]:
    """Join the runs that have equal conditions. Two figures for one place are an error."""
    groups: list[dict[Path, Run]] = []
    for file in _files(item):
        try:
            run = load(file)
        except MupqError as error:
            raise item["runs"].error(f"cannot be read: {error}") from error
        for group in groups:
            if any(_is_of_kernels(run) != _is_of_kernels(each) for each in group.values()):
                continue
            if not (causes := obstacles([*group.values(), run])):
                group[file] = run
                break
            if same := [
                path for path, each in group.items() if conditions(each) == conditions(run)
            ]:
                raise item["runs"].error(
                    f"cannot join {file} with {' and '.join(map(str, same))}: {'; '.join(causes)}. "
                    "Remove the run that is out of date, or name the files."
                )
        else:
            groups.append({file: run})
    return [joined(list(group.values())) for group in groups]


def _is_of_kernels(run: store.Run) -> bool:
    return any(map(stats.is_of_kernels, run.results))


def _machines(runs: Sequence[Run]) -> list[str]:
    """Name each run's machine as briefly as still tells it from the others."""
    identities = [tuple(conditions(run)[name] for name in ("board", *MACHINE)) for run in runs]
    first = {identity: runs[identities.index(identity)] for identity in identities}

    def title(identity: tuple[str, ...]) -> str:
        run = first[identity]
        return run.name or (run.counter.model.title if run.counter.model else run.machine.board)

    names = {}
    for alike in grouped(first, title):
        for identity, own in zip(alike, differences([first[each] for each in alike]), strict=True):
            parts = (own[name] for name in own if name in ("board", *MACHINE))
            names[identity] = ", ".join(keys([filter(None, (title(identity), *parts))]))
    return [names[identity] for identity in identities]


def chosen(value: Value, among: Sequence[T], names_of: Callable[[T], Iterable[str]]) -> list[T]:
    """Return what a list of names or globs matches, in its order. No list means everything."""
    known = keys(map(names_of, among))
    places: list[int] = []
    for word in value.items(is_whole=lambda text: text in known):
        text = word.text()
        matching = (
            {text} & {*known}
            or {name for name in known if bare(name) == bare(text)}
            or {name for name in known if fnmatchcase(folded(name), folded(text))}
        )
        if not matching:
            raise no_match(word, known)
        places += (at for at, each in enumerate(among) if matching & {*names_of(each)})
    return [among[at] for at in dict.fromkeys(places)] if places else list(among)


def rows(
    item: Item, found: Sequence[Source], elsewhere: Iterable[str] = ()
) -> tuple[list[Source], list[tuple[Value, list[Pair]]]]:
    """Narrow the sources to the chosen rows, and return each word of the choice with its rows.

    A scheme that is only `elsewhere`, in published figures, has the implementation "".
    """
    outcomes = [row for each in found for row in _outcomes(each.view.run)]
    pairs = list(dict.fromkeys((row.scheme, row.implementation) for row in outcomes))
    pairs += [(name, "") for name in elsewhere if all(name != scheme for scheme, _ in pairs)]
    groups = {row.scheme: row.groups for row in outcomes if isinstance(row, Result)}

    def named(word: Value, among: Sequence[Pair], as_scheme: bool) -> list[Pair]:
        words = ([word.text()], []) if as_scheme else ([], [word.text()])
        try:
            its = pairs_named(among, groups, words[0], (), words[1], STORED)
        except UsageError as error:
            raise word.error(f"has '{word.text()}', but {error}") from error
        return [pair for pair in among if pair in its]

    words: list[tuple[Value, list[Pair]]] = []
    for key in ("schemes", "implementations"):
        if by_word := [(w, named(w, pairs, key == "schemes")) for w in item[key].items()]:
            pairs = list(dict.fromkeys(pair for _, its in by_word for pair in its))
            words += by_word
    # Only a result records its scheme's groups.
    unsure = keys([row.scheme] for row in outcomes if row.scheme not in {*groups, *dict(pairs)})
    for word in item["schemes"].items() if unsure else ():
        if any(bare(word.text()) == bare(group) for its in groups.values() for group in its):
            word.warn(f"has a group that may also hold {first_names(unsure)}, with no result")
    # The schemes' own order comes first, whatever that of the implementations.
    order = keys([[scheme for _, its in words for scheme, _ in its], (s for s, _ in pairs)])
    ranks = {pair: (order.index(pair[0]), at) for at, pair in enumerate(pairs)}

    def narrowed(source: Source) -> Source:
        run = source.view.run
        results = (each for each in run.results if (each.scheme, each.implementation) in ranks)
        ordered = sorted(results, key=lambda each: ranks[each.scheme, each.implementation])
        return replace(
            source,
            view=replace(source.view, run=replace(run, results=tuple(ordered))),
            failures=tuple(f for f in run.failures if (f.scheme, f.implementation) in ranks),
            skipped=tuple(s for s in run.skipped if (s.scheme, s.implementation) in ranks),
        )

    return [narrowed(each) for each in found], words
