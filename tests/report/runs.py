"""Made-up runs for the tests of reports."""

import random
from dataclasses import replace

from mupq.store import (
    MODELLED,
    CodeSize,
    Compiler,
    Counter,
    Hashing,
    Machine,
    Model,
    Prepared,
    Result,
    Run,
)

OPERATIONS = ("keypair", "sign", "verify")
AWKWARD = '=a|b&c_d<i>,e$x^2$%#{}~\\[é☃]--"</script>'


def result(scheme, implementation, cost, samples=5, seed=0, **fields):
    """Signing takes `cost` an attempt, and one attempt in five is repeated."""
    rng = random.Random(seed)

    def attempts():
        return 1 + (attempts() if rng.random() < 0.2 else 0)

    signing = tuple(cost * attempts() for _ in range(samples)) if seed else (cost,) * samples
    made = Result(
        scheme,
        implementation,
        "sign",
        "known answer",
        {"public-key": 1000, "secret-key": 48, "signature": 200},
        speed={"keypair": (2 * cost,) * samples, "sign": signing, "verify": (cost // 2,) * samples},
        stack=dict(zip(OPERATIONS, (1000, 2000, 3000), strict=True)),
        hashing=dict.fromkeys(OPERATIONS, Hashing(1, 4)),
        code_size=CodeSize(5000, 20, 3),
        level=1,
        security="ok",
        symmetric="portable",
    )
    return replace(made, **fields)


def run(board, unit, results, emulated=False):
    return Run(
        started="2030-01-02T03:04:05Z",
        revision="abc123",
        seed=7,
        message_bytes=59,
        machine=Machine(board, "qemu" if emulated else "local", "Cortex-A72", emulated=emulated),
        toolchain=Compiler("gcc", "gcc 12.2", ("-O3", "-march=armv8-a"), lto=False),
        counter=Counter("qemu" if emulated else "perf", unit),
        results=tuple(results),
        complete=True,
    )


MODEL = Model("cortex-a72", "Cortex-A72", "abcd", figures=7, mean_error=54, worst_error=120)


def modelled(run, model=MODEL):
    return replace(run, counter=Counter("model", MODELLED, forced=True, model=model))


REAL = run(
    "pi",
    "cycles",
    [
        result("one", "ref", 9000, groups=("first",)),
        result("one", "fast", 900, groups=("first",)),
        result("three", "ref", 100_000, level=3, security="broken"),
        result("three", "fast", 20_000, level=3, security="broken"),
    ],
)
EMULATED = run(
    "model",
    "instructions",
    [
        result("one", "ref", 4000),
        result("one", "fast", 2000),
        result("three", "fast", 6000, level=3, security="broken"),
    ],
    emulated=True,
)
AWKWARD_RUN = run(
    AWKWARD, "cycles", [result(AWKWARD, name, 100) for name in ("ref", AWKWARD, "*", "(x)")]
)


def large(board, schemes, samples):
    """Two implementations of each scheme, with costs and sizes over several orders of magnitude."""
    rng = random.Random(1)
    results = []
    for index in range(schemes):
        group = f"toy-r{index % 3 + 1}"
        cost = int(10 ** rng.uniform(5.5, 8))
        sizes = {"public-key": int(10 ** rng.uniform(2.5, 5)), "signature": 200}
        about = {"groups": (group,), "sizes": sizes, "security": "ok" if index % 3 else "broken"}
        for name, slowdown in (("ref", rng.randint(5, 90)), ("aarch64", 1)):
            scheme = f"{group}-{index}-5-16-4-shake-esk"
            results.append(result(scheme, name, cost * slowdown, samples, index + 1, **about))
    return run(board, "cycles", results)


def cipher(name, length, cost, samples=3):
    """A stream cipher with blocks of 16 bytes at `cost` each. Only `avr` has a fixed key."""
    blocks = -(-length // 16) * cost
    speed = {"set-key": 900, "set-nonce": 100, "block": cost, "xor-context": 600 + blocks}
    sizes = {"context": 57}
    if name == "avr":
        speed |= {"fixed-set-nonce": 90, "fixed-block": cost - 50, "fixed-xor": blocks}
        sizes["fixed-context"] = 25
    counts = {operation: (each,) * samples for operation, each in speed.items()}
    return Result(
        "drip",
        name,
        "stream",
        "known answer",
        {"key": 16, "nonce": 16},
        speed={"xor": (1000 + blocks,) * samples},
        stack={"xor": 80 + length // 64},
        code_size=CodeSize(1500, 20, 3),
        security="weakened",
        symmetric="none",
        prepared=Prepared(sizes, counts, stack={"block": 22}, code_size=CodeSize(700, 0, 0)),
    )


def simulated(length):
    """The slow code has one sample of the longest message, as the budget may leave it."""
    slow = cipher("ref", length, 3200, samples=1 if length == 1024 else 3)
    return replace(
        REAL,
        message_bytes=length,
        machine=Machine("atmega128", "simavr", "simavr, atmega128", emulated=True),
        toolchain=Compiler("avr-gcc", "avr-gcc (GCC) 5.4.0", ("-O3", "-mmcu=atmega128"), lto=False),
        counter=Counter("simavr", "simulated cycles"),
        results=(slow, cipher("avr", length, 1600)),
    )


SIMULATED_RUNS = [simulated(length) for length in (8, 64, 1024)]
