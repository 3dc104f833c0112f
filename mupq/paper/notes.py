"""The short note under a table or a plot: all that a reader needs to take its figures rightly."""

import re
from collections.abc import Iterable, Iterator, Sequence

from mupq import stats
from mupq.kinds import stored_kind
from mupq.paper.choices import Names
from mupq.paper.figures import FAILED, TIMED, Contents, Figure, is_rough, unit_of
from mupq.paper.pivot import Pivot, implementation_name, machine_name
from mupq.paper.sources import Source
from mupq.report import builds
from mupq.report.cautions import throttled
from mupq.report.labels import MESSAGE, compiler_name, conditions, differences, optimisation
from mupq.report.latex import escaped
from mupq.report.model import (
    FLAG_MARK,
    NO_ESTIMATE,
    OTHER_BUILD_MARK,
    SET_UP_MARK,
    WEAK_LEGEND,
    are_ciphers,
    first_names,
    is_cipher,
    is_weak,
    keys,
    prepared_operation,
)
from mupq.report.notes import cipher_notes
from mupq.report.sweep import grouped
from mupq.report.view import Cost
from mupq.store import MODELLED, SIMULATED, Model, Result

_UNITS = {
    "instructions": "Instructions are not cycles.",
    "emulated cycles": "An emulator's cycles say nothing about a real core.",
    SIMULATED: "Simulated with simavr, CALL to RET inclusive; not a real chip.",
}
_AT_LEAST = r"\ge"
_FIGURES = {
    "code-size": "Code without shared hashing/AES.",
    "gain": "Gain is over the same code without a prepared key.",
    "per-byte": "Per byte: the rise from the shortest message to the longest, without retries.",
}
_OF_CIPHERS = _FIGURES | {
    "code-size": "Code without the files for prepared keys.",
    "flash": "Flash without the files for prepared keys.",
    "prepared-code": "Prepared code: what the files for prepared keys add.",
    "ram": "RAM is static data.",
    "cpb": "Cost/byte: the whole call over the message's length.",
    "per-byte": "Per byte: the rise between the two longest messages.",
}
# A source, one of its results, and an operation whose speed is shown.
Timing = tuple[Source, Result, str]


def of_table(contents: Contents, table: Pivot, names: Names, caption: str) -> str:
    figures = contents.figures
    ours = [(f.source, f.result, f) for f in figures if f.source and f.result]
    sources = [each for each in contents.sources if any(f.source is each for f in figures)]
    timings = [(s, r, f.operation or "") for s, r, f in ours if f.figure in TIMED]
    over = [(s, s.view.baseline_of(r), f) for s, r, f in ours if f.figure == "speed-up"]
    baselines = [(s, r, f.operation or "") for s, r, f in over if r]
    shown = [(s, r) for s, r, _ in (*ours, *baselines)]
    subject = ", ".join(each.latex for each in table.subject if not _says(caption, each.latex))
    is_named = "machine" in (*table.down, *table.across)
    elsewhere = [] if is_named else keys([f.machine] for f in figures if f.published and f.machine)
    results = [r for _, r, _ in ours]
    meanings = _OF_CIPHERS if are_ciphers(results) else _OF_CIPHERS | _FIGURES
    return _sentences(
        subject and f"{subject}.",
        *_conditions(sources, bool(timings), is_named, names),
        _samples(
            [*timings, *baselines],
            [(s, r, f.operation or "") for s, r, f in ours if f.figure in ("speed", "cpb")],
            names,
        ),
        _baselines(baselines, names),
        *_prepared(timings, names),
        _unchecked(timings, names),
        _plain_code(table, results, names),
        *(meanings.get(name, "") for name in contents.order["figure"]),
        *(f"Published for {names.latex(each)}." for each in elsewhere if not sources),
        _not_run(contents.sources, names),
        _bold(table, figures),
        *_marks(figures),
        *_remarks(shown, [f.result for f in figures if f.result], names),
    )


def of_plot(source: Source, timings: Sequence[Timing], is_ratio: bool, names: Names) -> str:
    over = ((source, source.view.baseline_of(r), operation) for _, r, operation in timings)
    baselines = [(s, r, operation) for s, r, operation in over if r and is_ratio]
    shown = [(s, r) for s, r, _ in (*timings, *baselines)]
    missing = [f"{_label(names, f.scheme, f.implementation)} (failed)" for f in source.failures]
    rough = keys(
        [f"{names.latex(r.scheme)} {names.latex(operation)}"]
        for _, r, operation in timings
        if not is_ratio and is_rough(source.view, r, operation)
    )
    missing += (
        f"{_label(names, r.scheme, r.implementation)} {names.latex(operation)} ({NO_ESTIMATE})"
        for _, r, operation in (*timings, *baselines)
        if operation in r.no_estimate
    )
    return _sentences(
        _baselines(baselines, names, unit_of(source)),
        *_conditions([source], True, False, names),
        _samples([*timings, *baselines], () if is_ratio else timings, names, is_marked=False),
        *_prepared(timings, names),
        _unchecked(timings, names),
        f"From too few samples: {first_names(rough)}." * bool(rough),
        f"Not shown: {', '.join(keys([missing]))}." * bool(missing),
        _not_run([source], names),
        *_remarks(shown, [r for _, r in shown], names),
    )


def _says(caption: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", caption))


def _plain_code(table: Pivot, results: Sequence[Result], names: Names) -> str:
    """Name the schemes whose reference code stands, unnamed, among others' optimised code."""
    plain = [each for each in results if each.implementation in ("ref", "clean")]
    if "implementation" in (*table.down, *table.across) or len(plain) in (0, len(results)):
        return ""
    return f"Reference code: {', '.join(keys([names.latex(each.scheme)] for each in plain))}."


def _sentences(*sentences: str) -> str:
    return "\n".join(keys([filter(None, sentences)]))


def _label(names: Names, scheme: str, implementation: str) -> str:
    own = implementation and implementation_name(names, scheme, implementation)
    return f"{names.latex(scheme)}/{own}".removesuffix("/")


def _conditions(
    sources: Sequence[Source], is_timed: bool, is_named: bool, names: Names
) -> Iterator[str]:
    """Say on what and how the code ran, as far as the headings do not."""
    machines = {each.machine: machine_name(names, each.machine_names) for each in sources}
    runs = [each.view.run for each in sources]
    across = differences(runs) if runs else []
    has_builds = len({tuple(each.build.values()) for each in sources}) > 1

    def build(at: int) -> str:
        source, run = sources[at], runs[at]
        its = {
            "compiler": compiler_name(run.toolchain.version),
            "optimisation": optimisation(run.toolchain.flags),
            "LTO": "LTO" * run.toolchain.lto,
            **{name: across[at].get(name, "") for name in ("flags", "seed", "revision")},
        }
        if (symmetric := conditions(run)["symmetric code"]) != "pqv8":
            its["symmetric code"] = f"{symmetric} hashing"
        if is_timed and any(stored_kind(r.kind).takes_message for r in run.results):
            its[MESSAGE] = f"{run.message_bytes:,}-byte messages"
        its = (
            source.build | its
            if not has_builds
            else {k: v for k, v in its.items() if k not in source.build}
        )
        return escaped(", ".join(filter(None, its.values())))

    alike = grouped(range(len(sources)), build)
    for places in alike:
        where = ", ".join(keys([machines[sources[at].machine]] for at in places))
        parts = (where * (len(alike) > 1 or not is_named), build(places[0]))
        yield f"{': '.join(filter(None, parts))}." * any(parts)
    for source, run in zip(sources, runs, strict=True):
        if not run.complete:
            yield f"The run on {machines[source.machine]} did not finish."
        if is_timed and throttled(run):
            yield f"The clock of {machines[source.machine]} was throttled."
        if is_timed and run.machine.emulated and not stats.is_exact(run.counter.unit):
            yield _UNITS["emulated cycles"].replace("cycles", run.counter.unit.split()[-1])
        elif is_timed and run.counter.unit != MODELLED:
            yield _UNITS.get(run.counter.unit, "")
    errors = {
        machines[source.machine]: _error(model, source.view.run.results)
        for source in sources
        if is_timed and (model := source.view.run.counter.model)
    }
    if errors:
        each = (f"{name} " * (len(machines) > 1) + error for name, error in errors.items())
        yield f"Timing model's mean (worst) error: {', '.join(each)}."


def _error(model: Model, results: Sequence[Result]) -> str:
    if not model.figures:
        return "unknown"
    is_unchecked = not model.like_snova and any(r.scheme.startswith("snova") for r in results)
    doubt = "; unchecked on SNOVA-like code" * is_unchecked
    return rf"{model.mean_error / 10:.1f}\% ({model.worst_error / 10:.1f}\%{doubt})"


def _samples(
    timings: Sequence[Timing], costs: Sequence[Timing], names: Names, is_marked: bool = True
) -> str:
    """Give the number of samples, and say which of the `costs` are means."""
    if not (counts := {len(r.speed[name]) for _, r, name in timings if name in r.speed}):
        return ""
    count = f"$n{'=' if len(counts) == 1 else _AT_LEAST}{{}}${min(counts):,}"
    found: list[tuple[str, Cost]] = [
        (name, cost) for source, r, name in costs if (cost := source.view.cost(r, name))
    ]
    medians = {name for name, cost in found if not cost.retries}
    means = keys([name] for name, cost in found if cost.retries)
    if not means:
        return f"Medians, {count}." if found else f"{count}."
    within = rf" $\pm${stats.TARGET_MARGIN * 100:.0f}\%" * is_marked
    within += " unless marked" * (is_marked and any(cost.is_rough for _, cost in found))
    if not medians:
        return f"Means{within}, {count}."
    which = "retrying " * bool(medians & {*means}) + ", ".join(map(names.latex, means))
    return f"Medians ({which}: means{within}), {count}."


def _baselines(baselines: Sequence[Timing], names: Names, unit: str = "") -> str:
    """Say what the speed-ups are over. That of a kernel is the ratio of its medians."""
    of = " of means" * any(not stats.is_of_kernels(r) for _, r, _ in baselines)
    of += f" in {unit}" * bool(unit)

    def name(result: Result) -> str:
        return implementation_name(names, result.scheme, result.implementation)

    bases = {(r.scheme, r.implementation) for _, r, _ in baselines}
    if len(bases) > len(dict(bases)):  # each variant's kernels are over their own base
        pairs = keys(
            [f"{name(each)} over {name(base)}"]
            for source, base, _ in baselines
            for each in source.view.run.results
            if each is not base and source.view.baseline_of(each) is base
        )
        return f"Speed-up{of}: {', '.join(pairs)}."
    over = keys(
        [_label(names, r.scheme, r.implementation) if "/" in source.view.baseline else name(r)]
        for source, r, _ in baselines
    )
    return f"Speed-up{of} over {' or '.join(over)}." * bool(over)


def _prepared(timings: Sequence[Timing], names: Names) -> Iterator[str]:
    """Say what the timed operations leave out."""
    yield from cipher_notes(result for _, result, _ in timings)
    for _, result, operation in timings:
        if its := prepared_operation(result, operation):
            set_up = " and ".join(map(names.latex, its.preparations))
            what = set_up if is_cipher(result.kind) else "the work on the key"
            yield f"{names.latex(operation)} leaves out {what}."


def _unchecked(timings: Sequence[Timing], names: Names) -> str:
    """Name the kernels whose output was not compared with that of their baseline."""
    kernels = keys(
        [names.latex(name)]
        for source, result, name in timings
        if stats.is_of_kernels(result) and name not in result.kernel_checks
        if (base := source.view.baseline_of(result)) and base is not result and name in base.speed
    )
    return f"Output not compared: {first_names(kernels)}." * bool(kernels)


def _not_run(sources: Sequence[Source], names: Names) -> str:
    """Name the chosen schemes of which no implementation applies to a machine."""
    absent = keys(
        [
            names.latex(each.scheme)
            + f" on {machine_name(names, s.machine_names)}" * bool(sources[1:])
        ]
        for s in sources
        for each in s.skipped
        if all(each.scheme != row.scheme for row in (*s.view.run.results, *s.failures))
    )
    return f"Not run: {first_names(absent)}." * bool(absent)


def _bold(table: Pivot, figures: Sequence[Figure]) -> str:
    if not any(cell.is_best for cell in table.cells.values()):
        return ""
    among = table.best_among
    is_within = "scheme" not in among and len({each.scheme for each in figures}) > 1
    rivals = " and ".join(among) + " of each scheme" * is_within
    ours = {each.unit.removeprefix("emulated ") for each in figures if not each.published}
    is_apart = any(f.published and f.published.unit not in ours for f in figures)
    left_out = ["published figures"] * is_apart
    left_out += ["marked or missing figures"] * bool(table.unranked)
    close = " (or too close to tell)" * table.has_close_call
    apart = f", {' and '.join(left_out)} aside" * bool(left_out)
    return f"Bold: best {rivals}{close}{apart}."


def _marks(figures: Sequence[Figure]) -> Iterator[str]:
    """Explain the words and marks in the cells."""
    said = {text for each in figures for text in (each.reading.word, *each.reading.marks)}
    causes = keys(
        [flag.cause.replace("-", " ")]
        for each in figures
        if each.source and each.result and FLAG_MARK in each.reading.marks
        for result in (each.result, each.source.view.baseline_of(each.result))
        if result and (result is each.result or each.figure == "speed-up")
        for flag in result.flags
        if flag.operation == each.operation
    )
    why = f" ({', '.join(causes)})" * bool(causes)
    for text, meaning in {
        "± ?": "Too few samples.",
        FLAG_MARK: f"May mislead{why}, and gives no ratio.",
        SET_UP_MARK: "Includes some set-up.",
    }.items():
        yield escaped(f"{text.replace(' ', '')} {meaning}") * (text in said)
    yield "No estimate: beyond what the model covers." * (NO_ESTIMATE in said)
    yield "Failed: did not build, or did not pass its run." * (FAILED in said)


def _remarks(
    shown: Iterable[tuple[Source, Result]], results: Iterable[Result], names: Names
) -> Iterator[str]:
    """Say what sets a row apart from the rest."""
    shown = list(shown)
    if any(is_weak(each.security) for each in (*results, *(r for _, r in shown))):
        yield WEAK_LEGEND
    otherwise = [(builds.difference(s.view.run, r), r) for s, r in shown if r.is_built_otherwise]
    for alike in grouped(otherwise, lambda each: each[0]):
        who = ", ".join(keys([_label(names, r.scheme, r.implementation)] for _, r in alike))
        yield f"{escaped(f'{OTHER_BUILD_MARK} Built {alike[0][0]}')}: {who}."
    hashers = (r for _, r in shown if r.own_symmetric and not is_cipher(r.kind))
    own = keys([_label(names, r.scheme, r.implementation)] for r in hashers)
    yield f"With hashing or AES of its own: {', '.join(own)}." * bool(own)
