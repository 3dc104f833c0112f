"""The page of SNOVA's modelled cycles on every core that has a timing model."""

from collections.abc import Iterator, Sequence

from mupq.errors import MupqError
from mupq.kinds import SIGN
from mupq.report.model import (
    NO_ESTIMATE,
    SCHEME,
    WEAK_LEGEND,
    Column,
    Notes,
    Table,
    integer,
    marked,
    ratio,
)
from mupq.report.text import markdown
from mupq.store import Model, Result, Run
from scripts.results.others import OPERATIONS

# One for each core.
BOARDS = (
    *("rpi3", "cortex-a55", "rpi4", "rpi5"),
    *("graviton2", "graviton3", "graviton4", "apple-m1"),
)
SCHEMES = (
    *(
        f"snova-r3-{level}-{shape}{stream}"
        for level in ("i", "iii", "v")
        for shape in "sbk"
        for stream in ("", "-aes")
    ),
    *(
        f"snova-{shape}-{key}"
        for shape in ("24-5-16-4", "25-8-16-3", "28-17-16-2")
        for key in ("esk", "ssk")
    ),
)
SAMPLES = 2  # with the default seed, the fewest that give each set a signature without a retry

_OPENING = """# SNOVA on each core, in modelled cycles

`make results` writes this page from `modelled-*.json`. The figures are
[the timing model's](../docs/model.md) estimates for `aarch64`, and **were not measured**.
[model.md](model.md) has the published counts behind the model's error.

"""
_TITLES = {
    "sign": "sign, without a retry",
    "sign-prepared": "sign with a prepared key, without a retry",
    "verify-prepared": "verify with a prepared key",
    "prepare-sk": "preparing a secret key",
    "prepare-pk": "preparing a public key",
}
_PLAIN = {each.name: each.plain for each in SIGN.prepared.operations}


def cycles(result: Result) -> dict[str, int]:
    """Return the least of the first SAMPLES samples, for each operation that has an estimate."""
    speed = result.with_prepared().speed
    return {operation: min(samples[:SAMPLES]) for operation, samples in speed.items()}


def result_of(run: Run, scheme: str) -> Result:
    for result in run.results:
        if result.scheme == scheme:
            return result
    raise MupqError(f"the modelled run of {run.machine.board} lacks {scheme}")


def cores_page(runs: Sequence[Run]) -> str:
    prepared = [scheme for scheme in SCHEMES if result_of(runs[0], scheme).prepared]
    speed = [_speed(operation, SCHEMES, runs) for operation in OPERATIONS]
    speed += [_speed(name, prepared, runs) for name in SIGN.prepared.operation_names if prepared]
    return _OPENING + markdown([*speed, _builds(runs), Notes("Method", tuple(_method(runs)))])


def _model(run: Run) -> Model:
    assert run.counter.model
    return run.counter.model


def _speed(operation: str, schemes: Sequence[str], runs: Sequence[Run]) -> Table:
    def cell(result: Result) -> str:
        figures = cycles(result)
        if operation not in figures:
            return NO_ESTIMATE
        plain = figures.get(_PLAIN.get(operation, ""))
        gain = f" ({ratio(plain / figures[operation])})" if plain else ""
        return integer(figures[operation]) + gain

    def row(scheme: str) -> tuple[str, ...]:
        results = [result_of(run, scheme) for run in runs]
        return marked(scheme, results[0].security), *map(cell, results)

    notes = [
        f"{scheme} on the {_model(run).title}: {reason}."
        for scheme in schemes
        for run in runs
        if (reason := result_of(run, scheme).with_prepared().no_estimate.get(operation))
    ]
    if operation in _PLAIN:
        notes.insert(0, f"In brackets: the gain over {_PLAIN[operation]} without a prepared key.")
    columns = (SCHEME, *(Column(_model(run).title, run.counter.unit) for run in runs))
    errors = ("the model's error: mean, worst", *(model_error(_model(run)) for run in runs))
    title = f"SNOVA aarch64: {_TITLES.get(operation, operation)} - modelled"
    return Table(title, columns, (*map(row, schemes), errors), notes=tuple(notes))


def model_error(model: Model) -> str:
    """Write the mean and the worst error against published counts."""
    if not model.figures:
        return "unknown"
    return f"{model.mean_error / 10:.1f}%, {model.worst_error / 10:.1f}%"


def _builds(runs: Sequence[Run]) -> Table:
    def row(run: Run) -> tuple[str, ...]:
        model, flags = _model(run), " ".join(run.toolchain.flags)
        counts = map(integer, (model.figures, model.like_snova))
        return model.title, run.machine.board, flags, model.tables, *counts

    columns = (
        *(Column(name, numeric=False) for name in ("core", "board", "flags", "tables")),
        *map(Column, ("published counts behind the error", "of code like SNOVA's")),
    )
    return Table("Builds and models", columns, tuple(map(row, runs)))


def _method(runs: Sequence[Run]) -> Iterator[str]:
    first = runs[0]
    yield (
        f"Each figure is the least of the first {SAMPLES} samples, after a warm-up, of 'pqv8 bench "
        "-p BOARD --counter model'. Each sample has a fresh key and "
        f"{first.message_bytes}-byte message, from seed {first.seed}."
    )
    yield (
        "Signing is one attempt. About one attempt in 15 fails and is repeated, so the mean is up "
        "to about 7% more. Do not set this figure beside another scheme's mean: the project's "
        "README has means."
    )
    yield "Where the second sample has a retry, the figure is the first, which can be 2% dearer."
    yield "Where no code like SNOVA's is behind a model's error, the model may be further off."
    yield (
        "A key is prepared just before its use, so it is in the caches as far as it fits. Do not "
        "set a figure with a prepared key beside another scheme's without one."
    )
    yield f"Compiler: {first.toolchain.version}, without LTO."
    yield f"Revision {', '.join(dict.fromkeys(run.revision for run in runs))}."
    yield WEAK_LEGEND
