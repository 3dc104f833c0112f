"""Measures a plan's rows, each with as many samples as it has, and stores them as one run."""

from collections.abc import Iterator
from dataclasses import replace

from mupq import engine, store
from mupq.discover import Catalog
from mupq.engine import Benchmark, Job, Progress, resume
from mupq.errors import BoardLostError, MupqError
from mupq.rerun.plan import Plan, samples_of
from mupq.store import Failure, Run


def repeat(plan: Plan, progress: Progress) -> Benchmark:
    """Run a job for each number of samples. Raises only if there is nothing to show."""
    done: Benchmark | None = None
    errors, failures = [], []
    for job in _jobs(plan):
        try:
            part = engine.bench(replace(job, results=None) if done else job, progress)
        except (KeyboardInterrupt, BoardLostError) as stop:
            if not done:
                raise
            done = replace(done, stopped=stop)
            break
        except MupqError as error:
            errors.append(error)
            chosen = job.catalog.implementations
            failures += [Failure(e.scheme.name, e.name, "build", str(error)) for e in chosen]
            continue
        done = replace(part, run=_joined(done.run, part.run), path=done.path) if done else part
        if done.stopped:
            break
        _save(done, replace(done.run, complete=False))
    if not done:
        raise errors[0]
    order = [row.label for row in plan.rows]
    run = replace(
        done.run,
        results=tuple(sorted(done.run.results, key=lambda result: order.index(result.label))),
        failures=(*done.run.failures, *failures),
        complete=not done.stopped,
    )
    return _save(done, run)


def _jobs(plan: Plan) -> Iterator[Job]:
    job, catalog = plan.job, plan.job.catalog
    samples = {row.label: samples_of(row) if job.settings.speed else 0 for row in plan.rows}
    read = (*catalog.baselines, *catalog.implementations)
    firsts = {each.scheme.name: each for each in reversed(read)}.values()
    for count in dict.fromkeys(samples[each.label] for each in catalog.implementations):
        chosen = tuple(each for each in catalog.implementations if samples[each.label] == count)
        schemes, labels = {each.scheme.name for each in chosen}, {each.label for each in chosen}
        baselines = (e for e in firsts if e.scheme.name in schemes and e.label not in labels)
        settings = replace(job.settings, samples=count or job.settings.samples)
        yield replace(job, catalog=Catalog(chosen, baselines=tuple(baselines)), settings=settings)


def _joined(earlier: Run, later: Run) -> Run:
    return replace(
        earlier,
        results=(*earlier.results, *later.results),
        failures=(*earlier.failures, *later.failures),
        skipped=(*earlier.skipped, *later.skipped),
        warnings=tuple(dict.fromkeys((*earlier.warnings, *later.warnings))),
        conditions=earlier.conditions | later.conditions | {"samples": "as in another run"},
        sources=resume.joined_sources(earlier, later),
    )


def _save(done: Benchmark, run: Run) -> Benchmark:
    if done.path and not isinstance(done.stopped, store.RunFileError):
        try:
            store.save(run, done.path)
        except store.RunFileError as error:
            return replace(done, run=run, stopped=error)
    return replace(done, run=run)
