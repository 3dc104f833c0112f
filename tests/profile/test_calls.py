"""A profile counts calls and their inclusive cost, in an iteration without a retry."""

import pytest

from mupq import store
from mupq.profile.tables import TOTAL
from tests.support.toys import SIGN, write_scheme

# Each function's length is known. `climb` branches to the address that its own call returns to.
CALLS = """\
    .macro function name
    .global \\name
    .type \\name, %function
\\name:
    .endm
    .text
function top
    stp x29, x30, [sp, #-16]!
    bl first
    adr x9, first
    blr x9
    mov x0, #3
    bl climb
    bl leaper
    ldp x29, x30, [sp], #16
    ret
function first
    nop
    b second
function second
    mov x9, #10
1:  subs x9, x9, #1
    b.ne 1b
    b leaf
function leaf
    .rept 99
    nop
    .endr
    ret
function climb
    stp x29, x30, [sp, #-16]!
    subs x0, x0, #1
    b.eq 1f
    bl climb
1:  bl leaf
    ldp x29, x30, [sp], #16
    ret
function leaper
    mov x11, x30
    adr x10, 1f
    bl deep
1:  bl leaf
    ret x11
function deep
    bl deeper
function deeper
    br x10
    .section .note.GNU-stack, "", %progbits
"""
CALLED = {  # calls, and inclusive instructions
    "leaf": (6, 600),
    "second": (2, 2 * 122),
    "first": (2, 2 * 124),
    "climb": (3, 3 * 107 - 1),
    "deeper": (1, 1),
    "deep": (1, 2),
    "leaper": (1, 107),
    "top": (1, 9 + 248 + 320 + 107),
}
KEY_COPY = "    memcpy(pk, sk, 16);\n"


@pytest.fixture
def calling(toy_tree):
    source = SIGN.replace(KEY_COPY, "    void top(void);\n    top();\n" + KEY_COPY)
    write_scheme(toy_tree, "toy", {"ref": {"sign.c": source, "calls.S": CALLS}})
    return ("--schemes-from", toy_tree, "-p", "armv8-a+crypto", "--min-share", 0)


@pytest.mark.parametrize("more", [(), ("--mca", "rpi4", "--loops", 0)], ids=["qemu", "model"])
def test_calls_tail_calls_recursion_and_long_jumps(profile, calling, more):
    tables = profile(*calling, *more)
    found = {name: row[4:] for name, *row in tables["keypair"] if name in CALLED}
    assert found == {name: [n, cost, round(cost / n)] for name, (n, cost) in CALLED.items()}
    if more:
        rows = {name: row for name, *row in tables["keypair, modelled on cortex-a72"]}
        assert rows["top"][3] == sum(rows[name][0] for name in CALLED) > rows["top"][0]
        assert rows["leaf"][3] == rows["leaf"][0] == pytest.approx(6 * rows["leaf"][4], abs=3)


def test_neither_the_plt_nor_the_harness_passes_for_a_function_of_the_scheme(profile, toy_tree):
    source = SIGN.replace("static void", "__attribute__((noinline)) void").replace("tag(", "sign(")
    write_scheme(toy_tree, "toy", {"ref": {"sign.c": source}})
    tables = profile("--schemes-from", toy_tree, "-p", "armv8-a+crypto", "--min-share", 0)
    rows = {name: row for name, *row in tables["sign"]}
    assert rows["sign (harness)"][5] > rows["crypto_sign"][5] > rows["sign"][5]
    assert rows["(PLT)"][2] > 0 and not any(row[4] == 0 for row in rows.values())


def test_a_thin_caller_is_listed_for_what_it_calls(profile, calling):
    names = [row[0] for row in profile(*calling[:-1], 2)["keypair"]]
    assert "first" in names and "deep" not in names


def test_an_operation_that_retries_is_profiled_without_a_retry(cli, profile, toy_tree, tmp_path):
    retry = "    for (volatile int i = 0; i < (sk[0] % 4 == 0 ? 0 : 9000); i = i + 1) {}\n"
    write_scheme(toy_tree, "toy", {"ref": {"sign.c": SIGN.replace(KEY_COPY, KEY_COPY + retry)}})
    toy = ("--schemes-from", toy_tree, "-p", "armv8-a+crypto")
    cli("bench", *toy, "-i", 32, "--nostack", "--nohashing", "--results", tmp_path / "runs")
    speed = store.load(store.newest(tmp_path / "runs")).results[0].speed
    cheap = next(
        i for i, count in enumerate(speed["keypair"]) if count < 1.02 * min(speed["keypair"])
    )
    assert cheap > 0

    tables = profile(*toy)
    totals = {name: tables[name][-1][:4:3] for name in ("keypair", "sign")}
    assert totals == {
        "keypair": (TOTAL, speed["keypair"][cheap]),
        "sign": (TOTAL, speed["sign"][0]),
    }
    assert f"keypair retries. This is iteration {cheap}," in tables["Method"]
    assert profile(*toy, "--iteration", 0)["keypair"][-1][3] == speed["keypair"][0]
