"""What a run holds. docs/run-format.md describes the file that these types are stored in."""

import shlex
from dataclasses import dataclass, field, replace
from typing import Literal

# An emulator's PMU has a unit of its own, so that nothing takes its counts for a real core's.
Unit = Literal[
    "cycles",
    "instructions",
    "nanoseconds",
    "emulated cycles",
    "modelled cycles",
    "simulated cycles",
]
MODELLED: Unit = "modelled cycles"
SIMULATED: Unit = "simulated cycles"  # of a core whose every instruction has a fixed time


@dataclass(frozen=True)
class Rejection:
    """A better counter that could not be used."""

    counter: str
    reason: str


@dataclass(frozen=True)
class Model:
    """The core that the timing model stood in for, and its error against published counts."""

    core: str
    title: str
    tables: str  # a digest of the core's numbers
    figures: int = 0  # published counts that those very numbers were held against, blind
    mean_error: int = 0  # of their absolute errors, in thousandths
    worst_error: int = 0
    like_snova: int = 0  # those of the figures that are of code like SNOVA's


@dataclass(frozen=True)
class Counter:
    """The counter that gave the samples."""

    name: str
    unit: Unit
    rejected: tuple[Rejection, ...] = ()
    forced: bool = False  # chosen with --counter
    cpu: int | None = None  # the core that --cpu asked for
    scope: str = ""  # what its cycles include, such as "user mode"
    pmu: str = ""  # Linux's name for the PMU that was opened
    model: Model | None = None  # given if and only if the unit is modelled cycles


@dataclass(frozen=True)
class Machine:
    """The machine that ran the programs."""

    board: str
    connection: str
    cpu: str
    emulated: bool
    core: int | None = None  # the core that the programs were pinned to
    core_type: str = ""  # as that core names itself
    host: str = ""  # the SSH destination, the serial port, or the places that gave the results


@dataclass(frozen=True)
class Compiler:
    """The compiler and flags that built the programs."""

    compiler: str
    version: str
    flags: tuple[str, ...]
    lto: bool


@dataclass(frozen=True)
class CodeSize:
    """Bytes of an implementation's own objects, without common/."""

    text: int
    data: int
    bss: int

    @property
    def total(self) -> int:
        return self.text + self.data + self.bss

    @property
    def flash(self) -> int:
        """On a chip, whose initial values lie in both flash and RAM."""
        return self.text + self.data

    @property
    def ram(self) -> int:
        return self.data + self.bss


@dataclass(frozen=True)
class Hashing:
    """Of `total` spent in an operation, `symmetric` went to hashing and AES."""

    symmetric: int
    total: int


@dataclass(frozen=True)
class CoreState:
    """How the core behaved while one implementation's speed was sampled."""

    core: int | None = None  # the one that really ran
    governor: str = ""
    pace: tuple[int, ...] = ()  # frequency in kHz; without cycles, iterations of a fixed loop
    discarded: int = 0  # iterations that were run again: multiplexed, or on the wrong type of core
    placement_unchecked: bool = False  # the samples may come from any type of core


@dataclass(frozen=True)
class Flag:
    """A reason not to take one figure of a result at face value."""

    figure: str  # "speed", "stack" or "heap"
    operation: str
    cause: str  # one of those in docs/run-format.md
    message: str  # a clause for people, which names the operation


@dataclass(frozen=True)
class Prepared:
    """An implementation's figures with prepared keys. Each field is like that of Result.

    The operations are those of its kind's `prepared`. Sample i has the inputs of sample i there.
    """

    sizes: dict[str, int]  # bytes of "public-key" and "secret-key", once prepared
    speed: dict[str, tuple[int, ...]] = field(default_factory=dict)
    instructions: dict[str, tuple[int, ...]] = field(default_factory=dict)
    no_estimate: dict[str, str] = field(default_factory=dict)
    stack: dict[str, int] = field(default_factory=dict)
    heap: dict[str, int] = field(default_factory=dict)
    code_size: CodeSize | None = None  # of the files that only these operations need
    flags: tuple[Flag, ...] = ()


@dataclass(frozen=True)
class _Outcome:
    """What became of one implementation."""

    scheme: str
    implementation: str  # empty in a failure of the whole scheme's description

    @property
    def label(self) -> str:
        return f"{self.scheme}/{self.implementation}".removesuffix("/")


@dataclass(frozen=True)
class Result(_Outcome):
    """An implementation that passed its check. What was not measured is empty or None.

    `speed`, `stack` and `hashing` are keyed by operation, in the order of execution. Sample i has
    the same key, message and randomness in every implementation of a scheme.
    """

    kind: str  # its name in mupq/kinds.py
    checked_by: str  # "known answer", or "round trip" where there is no stored digest
    sizes: dict[str, int]  # bytes of "public-key", "secret-key", "signature", "ciphertext", ...
    speed: dict[str, tuple[int, ...]] = field(default_factory=dict)
    stack: dict[str, int] = field(default_factory=dict)
    hashing: dict[str, Hashing] = field(default_factory=dict)
    code_size: CodeSize | None = None
    level: int | None = None  # the claimed NIST level
    security: str = "unknown"  # the status in META.yml
    security_note: str = ""
    symmetric: str = ""  # what it linked: common/, "portable" or "tuned"; or "pqclean"
    own_symmetric: tuple[str, ...] = ()  # its source files that are hashing or AES
    own_generator: bool = False  # it has its own RNG: it never called the harness's randombytes
    signature_seen: int | None = None  # its length in KAT count 0; `sizes` has the maximum
    origin: str = ""  # where its source came from, unless it is pqv8's own
    base: str = ""  # the implementation that it extends
    # Retired in the same intervals as `speed`, where a cycle counter has them too.
    instructions: dict[str, tuple[int, ...]] = field(default_factory=dict)
    core_state: CoreState = CoreState()
    groups: tuple[str, ...] = ()  # the groups besides "all" that select its scheme
    first_answer: str = ""  # SHA-256 of KAT count 0, unless `own_generator`
    heap: dict[str, int] = field(default_factory=dict)  # peak bytes, by operation
    flags: tuple[Flag, ...] = ()
    # Why the model gives an operation no `speed`. It still has its `instructions`.
    no_estimate: dict[str, str] = field(default_factory=dict)
    # Apart from the rest, so that nothing which goes through the operations takes them in unawares.
    prepared: Prepared | None = None
    toolchain: Compiler | None = None  # of its own files, where that is not the run's
    libraries: tuple[str, ...] = ()  # what it alone links: archives by file name, others as -lNAME
    # The signature's length in each sample of `speed`, unless all have the maximum.
    signature_lengths: tuple[int, ...] = ()
    # In a run of kernels, whose operations are the kernels and whose samples are of one call:
    repetitions: dict[str, int] = field(default_factory=dict)  # the calls in one interval
    kernel_checks: dict[str, str] = field(default_factory=dict)  # whose output it matched
    with_set_up: tuple[str, ...] = ()  # those whose interval holds some of their set-up
    place: str = ""  # of a labgrid lab, on which it was measured

    @property
    def is_built_otherwise(self) -> bool:
        return bool(self.toolchain or self.libraries)

    def with_prepared(self) -> "Result":
        """Return it with the prepared operations after the others, in every figure by operation."""
        if not (more := self.prepared):
            return self
        return replace(
            self,
            speed=self.speed | more.speed,
            instructions=self.instructions | more.instructions,
            no_estimate=self.no_estimate | more.no_estimate,
            stack=self.stack | more.stack,
            heap=self.heap | more.heap,
            flags=tuple(dict.fromkeys((*self.flags, *more.flags))),
        )

    @property
    def warnings(self) -> list[str]:
        """Its flags, as sentences that name it."""
        return list(dict.fromkeys(f"{self.label}: {flag.message}." for flag in self.flags))


@dataclass(frozen=True)
class Failure(_Outcome):
    """An implementation that has no result because something went wrong."""

    stage: str  # "build", "check", "speed", "stack", "hashing", "size", "prepared" or "discover"
    message: str


@dataclass(frozen=True)
class Skipped(_Outcome):
    """An implementation that does not apply to this board."""

    reason: str


@dataclass(frozen=True)
class Run:
    """One invocation of `bench` on one machine. Every sample is in `counter.unit`."""

    started: str  # ISO 8601, UTC
    revision: str
    seed: int
    message_bytes: int
    machine: Machine
    toolchain: Compiler
    counter: Counter
    results: tuple[Result, ...] = ()
    failures: tuple[Failure, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()
    complete: bool = False  # False until every chosen implementation has been tried
    # What a resumed run must find unchanged, besides the fields above.
    conditions: dict[str, str] = field(default_factory=dict)
    name: str = ""  # that the file of --boards gave it
    combination: str = ""  # in a sweep, the values that tell it from the other runs of its board
    # What rerun needs besides. Earlier releases lack them.
    board_file: str = ""  # the path that -p gave
    kernel_file: str = ""  # the path that --kernels gave
    built_there: bool = False  # by the board's own compiler
    sources: dict[str, dict[str, str]] = field(default_factory=dict)  # digests, by folder and name

    def with_prepared(self) -> "Run":
        """Return it with each result's prepared operations among the others."""
        return replace(self, results=tuple(each.with_prepared() for each in self.results))


def run_conditions(run: Run) -> dict[str, str]:
    """Return all that can change a figure while the code stays the same, as text by name.

    What a run does not record is empty. `Run.conditions` holds what only --resume needs besides.
    """
    machine, compiler, counter = run.machine, run.toolchain, run.counter
    model = counter.model
    return {
        "board": machine.board,
        "connection": machine.connection,
        "host": machine.host,
        "emulation": "emulated" if machine.emulated else "",
        "CPU": machine.cpu,
        "core type": machine.core_type,
        "core": "" if machine.core is None else str(machine.core),
        "compiler command": compiler.compiler,
        "compiler": compiler.version,
        "flags": shlex.join(compiler.flags),
        "LTO": "with LTO" if compiler.lto else "without LTO",
        "counter": counter.name,
        "unit": counter.unit,
        "counter scope": counter.scope,
        "PMU": counter.pmu,
        "timing model": f"{model.title}, tables {model.tables}" if model else "",
        "message length": f"{run.message_bytes:,} byte{'' if run.message_bytes == 1 else 's'}",
        "seed": str(run.seed),
        "source revision": run.revision,
    }
