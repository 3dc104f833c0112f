"""A job: what to build and run, where, and how. The file of --boards makes several out of one."""

import shlex
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mupq import yamlfile
from mupq.boards import architecture_of, bundled_names, find_board, without_commas
from mupq.boards.core_model import CoreModel
from mupq.build.symmetric import OURS
from mupq.connect import DEFAULT_TIMEOUT, ConnectionType, Memory, Option, remote_types
from mupq.counters import COUNTERS
from mupq.discover import Catalog
from mupq.errors import UsageError, suggest
from mupq.names import spelt
from mupq.run import Settings
from mupq.run.checks import SLOW_SECONDS
from mupq.yamlfile import Value

MAX_CPU = 1023
MAX_ITERATIONS = 1_000_000
MAX_MESSAGE_BYTES = 1 << 30


class OptionError(UsageError):
    """One option is wrong. The command line and the file of --boards each name it their way."""

    def __init__(self, option: str, problem: str, *others: str) -> None:
        """Word the problem both ways. It has {} for each of the other options that it names."""
        super().__init__(f"--{option} {problem.format(*(f'--{each}' for each in others))}")
        self.option, self.in_a_file = option, problem.format(*map(repr, others))


@dataclass(frozen=True)
class Job:
    """The fields are the command line's options, and have their defaults."""

    catalog: Catalog = field(default_factory=lambda: Catalog(()))  # what discover found
    name: str = ""  # tells it from other jobs, and finds its run again
    combination: str = ""  # in a sweep, the values that tell it from the others of its name

    platform: str | None = None
    emulate: bool = False  # even on a machine that is the board
    # The options of the connections to other machines, by name: {"ssh": "pi@raspberrypi"}.
    link: Mapping[str, Any] = field(default_factory=dict)
    timeout: float = DEFAULT_TIMEOUT
    memory: Memory = field(default_factory=Memory, compare=False)  # its copies share it

    optimisation: str = "speed"
    lto: bool = False
    cc: str | None = None
    cflags: str = ""
    symmetric: str = OURS
    build_there: bool = False

    # For bench.
    settings: Settings = field(default_factory=Settings)
    counter: str | None = None
    cpu: int | None = None
    core: CoreModel | None = None  # for the timing model, in place of the board's
    results: Path | None = None  # the directory in which to store the run, if any
    resume: bool = False
    kernels: Path | bool = False  # time this file's kernels; if True, those of the scheme's own

    # For test.
    records: int = 1
    test_budget: float = SLOW_SECONDS
    sanitize: bool = False

    @property
    def title(self) -> str:
        """What to call it among other jobs; nothing if it is the only one."""
        return ", ".join(filter(None, (self.name, self.combination)))

    @property
    def connection(self) -> ConnectionType | None:
        """The way to the other machine, if the job names one."""
        return next((each for each in remote_types() if each.name in self.link), None)

    @property
    def address(self) -> str:
        row = self.connection
        return row.options[0].canonical(self.link[row.name]) if row else ""

    @property
    def is_modelled(self) -> bool:
        return self.counter in COUNTERS and COUNTERS[self.counter].is_model

    def check(self) -> None:
        """Raise UsageError if the options make no sense together."""
        given = [each.name for each in remote_types() if each.name in self.link]
        if len(given) > 1:
            problem = "and {} exclude each other; each board needs an entry of its own in --boards"
            raise OptionError(given[1], problem, given[0])
        for option in _link_options().values():
            if option.name in self.link and (problem := option.problem(self.link[option.name])):
                raise OptionError(option.name, problem.replace("{", "{{").replace("}", "}}"))
        if self.build_there and not given:
            names = [each.name for each in remote_types()]
            raise OptionError("build-there", "needs " + " or ".join(["{}"] * len(names)), *names)
        if given and self.is_modelled:
            problem = f"{self.counter} runs on this machine, without the board: leave out {{}}"
            raise OptionError("counter", problem, given[0])
        asked = {
            "kernels": self.kernels,
            "sanitize": self.sanitize,
            "symmetric": self.symmetric != Job.symmetric,
        }
        unfit = [*given, *(name for name, value in asked.items() if value)]
        if unfit and (architecture := architecture_of(self.platform)).firmware:
            raise UsageError(
                f"--{unfit[0]} needs a board with an operating system, and {self.platform} "
                f"runs under {architecture.emulator} without one"
            )
        if given and self.sanitize:
            cause = "--sanitize runs on this machine or under QEMU"
            raise UsageError(cause, "for a board, run pqv8 on the board")
        if given and self.platform not in (None, "native"):
            find_board(self.platform or "")  # a misspelt name shows before any waiting


def read_boards_file(path: Path, base: Job) -> list[Job]:
    """Return a job for each board that the file lists. Its keys replace the base's options."""
    if base.connection or base.platform:
        flags = ", ".join(["-p", *(f"--{each.name}" for each in remote_types())])
        raise UsageError(f"with --boards, it is the file that gives {flags}")
    document = yamlfile.read(path)
    document.refuse_keys_but(("boards",))
    jobs: list[Job] = []
    lines: dict[str, int] = {}
    for entry in document["boards"].entries():
        job = _job(entry, base)
        if job.name in lines:
            raise entry.error(
                f"has '{job.name}' already, on line {lines[job.name]}. "
                "Give each a 'name' of its own."
            )
        lines[job.name] = entry.line
        jobs.append(job)
    if not jobs:
        raise document["boards"].error("must list at least one board")
    return jobs


def _link_options() -> dict[str, Option]:
    return {option.name: option for each in remote_types() for option in each.options}


def _job(entry: Value, base: Job) -> Job:
    options = {name: option for name, option in _link_options().items() if option.per_board}
    fields, link = {}, {}
    for key, value in entry.refuse_keys_but((*_READERS, *options)).items():
        # An empty 'ssh' must not turn a board into an emulation.
        if not value or (key != "cflags" and not value.text()):
            raise value.error("has no value")
        if key in options:
            bounds = options[key].bounds
            link[key] = _number(value, *bounds) if bounds else value.text()
        else:
            fields[key.replace("-", "_")] = _READERS[key](value)
    try:
        own = replace(Job(link=link, **fields), platform=None)
        own.check()
    except OptionError as error:
        raise entry[error.option].error(error.in_a_file) from error
    for each in remote_types():
        for option in each.options:
            if option.name in link and each.name not in link:
                raise entry[option.name].error(f"needs '{each.name}'")
    if not (own.address or entry["platform"]):
        keys = ", ".join(f"'{each.name}'" for each in remote_types())
        raise entry.error(f"has an entry with none of {keys} and 'platform'")
    fields["name"] = own.name or own.address or entry["platform"].text()
    return replace(base, link={**base.link, **link}, **fields)


def _platform(value: Value) -> str:
    known = ["native", *bundled_names()]
    if value.text() in known:
        return value.text()
    with suppress(OSError, RuntimeError):  # a name that is too long; ~ of an unknown user
        file = value.path.parent / Path(value.text()).expanduser()
        if file.is_file():
            return str(file.absolute())
    if (name := spelt(value.text(), known)) in known:
        return name
    near = suggest(value.text(), known)
    raise value.error(f"names no platform or board file: '{value.text()}'.{near}")


def _cflags(value: Value) -> str:
    text = " ".join(value.texts())
    with suppress(ValueError):  # an open quote, which the build reports
        if (flags := without_commas(shlex.split(text))) != shlex.split(text):
            return shlex.join(flags)
    return text


def _number(value: Value, minimum: int, maximum: int) -> int:
    if not minimum <= value.integer() <= maximum:
        raise value.error(f"must be from {minimum} to {maximum}")
    return value.integer()


_READERS: dict[str, Callable[[Value], Any]] = {
    "name": Value.text,
    "platform": _platform,
    "build-there": Value.boolean,
    "cc": Value.text,
    "cflags": _cflags,
    "counter": lambda value: value.choice(COUNTERS),
    "cpu": lambda value: _number(value, 0, MAX_CPU),
}
