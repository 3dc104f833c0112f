"""A paper's tables of ciphers in simulated cycles."""

from dataclasses import replace

import pytest

from mupq.store import Failure
from tests.paper.fragments import lines_of, note_of
from tests.report.runs import REAL, SIMULATED_RUNS

HEADINGS = "scheme,machine,operation,value,unit,citation,figure\n"


def test_cpb_a_further_byte_and_memory(paper):
    keys = "implementations: avr; figures: [cpb, per-byte, flash, ram, prepared-code]"
    text = paper(keys, *SIMULATED_RUNS)
    assert lines_of(text)[-3:] == [
        [f"{length} bytes", cpb, "100", "1,520", "23", "700"]
        for length, cpb in (("8", "325.0"), ("64", "115.6"), ("1,024", "101.0"))
    ]
    assert "simulated cycles per byte" in text and "emulated" not in text
    assert "not a real chip" in note_of(text) and "retries" not in note_of(text)


@pytest.mark.parametrize(
    ("figure", "row", "unit", "ours"),
    [
        ("speed", "90,cycles", "published cycles", "102,400"),
        ("cpb", "90.5,cpb", "published cycles per byte", "100.0"),
        ("cpb", "90.5,Cycles/Byte", "published cycles per byte", "100.0"),
    ],
)
def test_a_published_figure_has_its_own_unit_and_does_not_compete(
    paper, tmp_path, figure, row, unit, ours
):
    (tmp_path / "theirs.csv").write_text(f"{HEADINGS}drip,ATmega128,fixed-xor,{row},k\n")
    keys = f"published: ../theirs.csv; operations: [xor-context, fixed-xor]; figures: {figure}"
    text = paper(keys, SIMULATED_RUNS[-1])
    *_, our_row, units, their_row = lines_of(text)
    assert our_row[-2].startswith("*") and our_row[-1] == ours
    assert (units, their_row[-1]) == ([unit], row.partition(",")[0])
    assert "xor-context leaves out set-key and set-nonce." in note_of(text)


@pytest.mark.parametrize(
    ("row", "message"),
    [("9,cpb,k,speed", "unit of speed must be cycles"), ("9,cycles,k,cpb", "must be cpb")],
)
def test_cycles_and_cpb_are_not_taken_for_each_other(paper, tmp_path, row, message):
    (tmp_path / "theirs.csv").write_text(f"{HEADINGS}drip,atmega128,xor,{row}\n")
    assert message in paper("published: ../theirs.csv", SIMULATED_RUNS[0])


@pytest.mark.parametrize("figure", ["cpb", "flash"])
def test_a_signature_has_neither_cpb_nor_flash(paper, figure):
    assert f"asks for {figure}, which none" in paper(f"figures: {figure}", REAL)


@pytest.mark.parametrize(
    ("run", "has", "lacks"), [(REAL, "keypair", "encrypt"), (SIMULATED_RUNS[0], "xor", "keypair")]
)
def test_a_table_of_failures_has_the_operations_of_its_machine(paper, run, has, lacks):
    text = paper(
        "figures: speed", replace(run, results=(), failures=(Failure("a", "b", "build", ""),))
    )
    assert has in text and lacks not in text
