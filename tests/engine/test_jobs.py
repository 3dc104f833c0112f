"""The engine without the command line."""

import threading
from dataclasses import FrozenInstanceError, replace

import pytest

from mupq import engine
from mupq.discover import find
from mupq.engine import Job, Progress, run_jobs
from mupq.errors import UsageError
from mupq.run import Settings
from tests.harness import faults
from tests.support.toys import write_scheme


@pytest.fixture
def job(toy_tree, tmp_path, monkeypatch):
    monkeypatch.setenv("PQV8_LOCK", str(tmp_path / "lock"))
    write_scheme(toy_tree, "toy", {"ref": {}, "typo": faults.SYNTAX_ERROR})
    settings = Settings(samples=3, hashing=False)
    return Job(find([toy_tree]), platform="native", counter="clock", settings=settings)


def test_a_job_gives_a_run_and_prints_nothing(job, capfd):
    done = engine.bench(job)
    assert (done.path, done.stopped, done.run.complete) == (None, None, True)
    assert [(r.label, len(r.speed["sign"])) for r in done.run.results] == [("toy/ref", 3)]
    assert [(each.label, each.stage) for each in done.run.failures] == [("toy/typo", "build")]
    assert capfd.readouterr().out == ""
    with pytest.raises(FrozenInstanceError):
        job.lto = True


def test_a_job_gives_check_results(job):
    report = engine.test(job)
    assert [(t.implementation.name, t.failed) for t in report.tested] == [
        ("ref", False),
        ("typo", True),
    ]
    assert ("round-trip", "pass") in [(r.check, r.outcome) for r in report.tested[0].results]


def test_the_engine_checks_a_job_whoever_made_it(job):
    with pytest.raises(UsageError, match="--build-there needs --ssh or --uart"):
        engine.bench(replace(job, build_there=True))


def test_machines_work_side_by_side_each_on_one_job_and_this_one_last():
    addresses = {"here": "", "a1": "a", "b": "b", "a2": "a"}
    jobs = [Job(name=name, link={"ssh": at} if at else {}) for name, at in addresses.items()]
    both_machines, events = threading.Barrier(2, timeout=60), []

    def work(job, progress):
        events.append(f"start {job.name}")
        if job.name in ("a1", "b"):
            both_machines.wait()
        events.append(f"end {job.name}")
        return job.name

    assert run_jobs(jobs, work, lambda job: Progress()) == list(addresses)
    assert events.index("end a1") < events.index("start a2")
    assert events[-2:] == ["start here", "end here"]
