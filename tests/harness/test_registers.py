"""Assembly that does not keep the calling convention is caught, and gets no row."""

import pytest

from mupq import store
from mupq.errors import ProgramError
from tests.harness.faults import SIGN
from tests.support.toys import write_scheme

SAVED = [*(f"x{number}" for number in range(19, 30)), *(f"d{number}" for number in range(8, 16))]


def ending_in(instructions, function="crypto_sign_keypair"):
    """The toy, with one function of its API behind a wrapper in assembly."""
    wrapper = f"""
    .text
    .globl {function}
{function}:
    stp x29, x30, [sp, #-16]!
    bl inner
    ldp x29, x30, [sp], #16
    {instructions}
    ret
"""
    return {"sign.c": SIGN.replace(f"int {function}(", "int inner("), "wrapper.S": wrapper}


def overwrite(register):
    return f"mov {register}, xzr" if register[0] == "x" else f"fmov {register}, xzr"


def test_each_saved_register_is_named(harnesses, emulated):
    variants = [ending_in(overwrite(register)) for register in SAVED]
    for register, harness in zip(SAVED, harnesses(emulated, *variants), strict=True):
        with pytest.raises(
            ProgramError, match=f"keypair did not preserve .* registers {register}$"
        ):
            harness.kat(1)


def test_what_the_convention_allows_passes(harnesses, emulated):
    allowed = "mov x17, xzr\n movi v7.16b, #1\n movi v16.16b, #1\n mov v8.d[1], xzr"
    valid, busy = harnesses(emulated, {}, ending_in(allowed))
    assert busy.kat(1) == valid.kat(1)


def test_neither_verb_lets_one_through(cli, toy_tree, tmp_path, emulated):
    impls = {
        "ref": {},
        "signer": ending_in(overwrite("d15"), "crypto_sign"),
        "opener": ending_in(overwrite("x19"), "crypto_sign_open"),
    }
    write_scheme(toy_tree, "toy", impls)
    arguments = ("toy", "--schemes-from", toy_tree, "-p", emulated.board.name)
    assert "1 passed, 2 failed" in cli("test", *arguments).stdout
    assert cli("bench", *arguments, "--results", tmp_path / "runs", "-i", 1).status == 1
    run = store.load(*(tmp_path / "runs").iterdir())
    assert [result.implementation for result in run.results] == ["ref"]
    assert {failure.message for failure in run.failures} == {
        "crypto_sign did not preserve the callee-saved registers d15",
        "crypto_sign_open did not preserve the callee-saved registers x19",
    }
