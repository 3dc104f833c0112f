"""The README's table and plot, between its two markers."""

from collections.abc import Iterator, Sequence

from mupq import stats
from mupq.errors import MupqError
from mupq.kinds import SIGN
from mupq.report.candidates import absent_candidates
from mupq.report.model import (
    FLAG_LEGEND,
    NO_ESTIMATE,
    SCHEME,
    WEAK_LEGEND,
    Column,
    Table,
    integer,
    name_cells,
    size,
    timed_operations,
)
from mupq.report.notes import span
from mupq.report.tables import cost_cell
from mupq.report.text import markdown_table
from mupq.report.view import View
from mupq.store import Result
from scripts.results.cores import model_error
from scripts.results.others import OPERATIONS

BEGIN, END = "<!-- headline figures: begin -->", "<!-- headline figures: end -->"
PLOT = "results/headline.svg"
SNOVA = ("snova-r3-i-s", "snova-r3-i-s-aes", "snova-r3-i-k", "snova-24-5-16-4-esk")
IMPLEMENTATION = "aarch64"  # SNOVA's
# The best code that we have for each rival. No other may take fewer instructions.
RIVALS = {
    **dict.fromkeys(("mayo-1", "mayo-2", "ov-Is", "ov-Ip", "ov-Ip-pkc"), "neon"),
    "ml-dsa-44": "mldsa-native",
    "falcon-512": "aarch64",
}
LISTED = dict.fromkeys(SNOVA, IMPLEMENTATION) | RIVALS
_TOLERANCE = 1.02  # for an operation that two implementations share
BOARDS = ("cortex-a55", "rpi4", "apple-m1")  # a small, a middle and a large core
_PREPARED = """\
Round 3's sets also take [prepared keys](docs/snova.md#prepared-keys), for a key that is used many
times. These figures leave out the work on the key, and the rivals' above do not, so they are
no fair match. [results/](results/snova-cores.md) has the cost of preparing."""
_OUTPUTS = {"keypair": "public-key", "sign": "signature"}


def inserted(readme: str, modelled: Sequence[View], counted: View) -> str:
    before, _, rest = readme.partition(BEGIN)
    _, end, after = rest.partition(END)
    if not end:
        raise MupqError(f"README.md needs the line {BEGIN} and after it {END}")
    _refuse_slower_code(counted)
    views = [view.only(_is_listed) for view in (*modelled, counted)]
    return f"{before}{BEGIN}\n\n{_text(views)}\n\n{END}{after}"


def is_plotted(result: Result) -> bool:
    is_current = result.level == 1 and {"snova-r3", "candidates"} & set(result.groups)
    return bool(is_current) or result.scheme in LISTED


def _is_listed(result: Result) -> bool:
    return LISTED.get(result.scheme) == result.implementation


def _refuse_slower_code(view: View) -> None:
    """Refuse to show a rival by an implementation that another beats, on the inputs of both."""
    for other in (each for each in view.run.results if each.scheme in RIVALS):
        listed = _result(view.only(_is_listed), other.scheme)
        for operation in listed.speed.keys() & other.speed.keys():
            shown, hidden = zip(
                *zip(listed.speed[operation], other.speed[operation], strict=False), strict=True
            )
            if sum(shown) > _TOLERANCE * sum(hidden):
                raise MupqError(
                    f"the README shows {listed.label}, but {other.label} is faster in {operation}"
                )


def _text(views: Sequence[View]) -> str:
    models = [view.run.counter.model for view in views]
    rows = [row for scheme in LISTED for row in _rows(views, scheme)]
    errors = (model_error(model) if model else "" for model in models)
    rows.append(("the model's error", "mean, worst", "", *errors))
    parts = [_table(views, "public key, signature", rows)]
    if prepared := [row for scheme in SNOVA for row in _prepared_rows(views, scheme)]:
        parts += [_PREPARED, _table(views, "prepared key", prepared)]
    plot = f"![Instructions against key and signature size]({PLOT})"
    return "\n\n".join([*parts, "\n".join(_method(views)), plot])


def _table(views: Sequence[View], sizes: str, rows: Sequence[tuple[str, ...]]) -> str:
    runs = [view.run for view in views]
    names = (run.counter.model.title if run.counter.model else run.machine.board for run in runs)
    columns = (
        SCHEME,
        Column("operation", numeric=False),
        Column(sizes, "bytes"),
        *(Column(name, run.counter.unit) for name, run in zip(names, runs, strict=True)),
    )
    return "\n".join(markdown_table(Table("", columns, tuple(rows))))


def _rows(views: Sequence[View], scheme: str) -> Iterator[tuple[str, ...]]:
    result = _result(views[0], scheme)
    for operation in OPERATIONS:
        output = size(result, _OUTPUTS[operation]) if operation in _OUTPUTS else ""
        yield _row(views, scheme, operation, output)


def _prepared_rows(views: Sequence[View], scheme: str) -> Iterator[tuple[str, ...]]:
    if prepared := _result(views[0], scheme).prepared:
        views = [view.with_prepared() for view in views]
        for each in SIGN.prepared.operations:
            yield _row(views, scheme, each.name, integer(prepared.sizes[each.key]))


def _row(views: Sequence[View], scheme: str, operation: str, length: str) -> tuple[str, ...]:
    costs = (cost_cell(view, _result(view, scheme), operation) for view in views)
    return name_cells(_result(views[0], scheme))[0], operation, length, *costs


def _result(view: View, scheme: str) -> Result:
    for result in view.run.results:
        if result.scheme == scheme and (timed_operations(result) or result.no_estimate):
            return result
    raise MupqError(f"the README needs the speed of {scheme}/{LISTED[scheme]} on {view.label}")


def _method(views: Sequence[View]) -> Iterator[str]:
    runs = [view.run for view in views]
    yield "Modelled cycles are [an estimate](docs/model.md), and **were not measured**."
    yield "The error is against [other people's published counts](results/model.md)."
    models = (run.counter.model for run in runs)
    if unlike := [model.title for model in models if model and not model.like_snova]:
        yield f"Those include no code like SNOVA's on the {' or the '.join(unlike)}."
    yield "Instructions are counted under QEMU, and are not cycles."
    boards = ", ".join(f"`{run.machine.board}`" for run in runs)
    yield f"The builds are those for {boards}; `rpi4` has no AES instructions."
    yield f"Compiler: {runs[-1].toolchain.version}, `-O3`, no LTO."
    yield "An operation that retries has its mean ± a 95% interval, and any other its median."
    results = [result for run in runs for result in run.with_prepared().results]
    counts = [len(samples) for result in results for samples in result.speed.values()]
    yield f"Each is of {span(counts)} samples."
    if any(cost.is_rough for view in views for _, _, cost in view.costs()):
        yield f"Where an interval is wider than ± {stats.TARGET_MARGIN:.0%}, they are too few."
    if any(result.no_estimate for result in results):
        yield f"Past [its limits](docs/model.md#no-estimate), the model gives {NO_ESTIMATE}."
    if any(flag.figure == "speed" for result in results for flag in result.flags):
        yield FLAG_LEGEND
    yield WEAK_LEGEND
    yield "SNOVA's code is ours. Each rival has [the best code that we have](docs/standards.md),"
    yield "and the same Keccak and AES: mldsa-native, PQClean's Falcon for AArch64, and liboqs's"
    yield "NEON code for MAYO and UOV, which are their versions of round 2."
    yield "Falcon's [verification can be over twice as fast](docs/standards.md) as PQClean's."
    yield from absent_candidates(runs[-1].results)
    yield "[results/](results/README.md) has the other schemes and cores, other SNOVA code,"
    yield "and the method."
