"""What bench gives for an AVR is what the instruction set manual says."""

import pytest

from mupq import store
from tests.ciphers.toys import AEAD, AEAD_API, STREAM, STREAM_API, with_fault, write_cipher

# A cipher's figures with and without this function differ by the function's own.
ADDED = """\
__asm__(".pushsection .text.added, \\"ax\\"\\n"
        "added: push r2\\n ldi r30, 100\\n 1: dec r30\\n brne 1b\\n"
        "pop r2\\n ret\\n .popsection\\n"
        ".pushsection .rodata\\n .space 10\\n .popsection\\n"
        ".pushsection .progmem.data, \\"a\\"\\n .space 20\\n .popsection\\n"
        ".pushsection .noinit, \\"aw\\", @nobits\\n .space 4\\n .popsection\\n"
        ".pushsection .bss\\n .space 3\\n .popsection");
"""


@pytest.fixture
def bench(on_avr, toy_tree, tmp_path):
    """Gives the stored runs, in the order of their lengths."""

    def run(*argv):
        runs = tmp_path / "runs"
        outcome = on_avr("bench", "--schemes-from", toy_tree, "--results", runs, "-i", 2, *argv)
        assert outcome.status == 0, outcome.stderr
        return sorted(map(store.load, runs.glob("*.json")), key=lambda run: run.message_bytes)

    return run


def with_assembly(code):
    return with_fault(AEAD, "/* ENCRYPTED */", f'__asm__ volatile("{code}" ::: "r30", "memory");')


def test_cycles_flash_and_ram_are_exact(bench, toy_tree):
    longer = ADDED + with_assembly("call added")
    write_cipher(toy_tree / "toy", AEAD_API, ref=with_assembly("nop\\n nop"), longer=longer)
    [run] = bench("--mlen", 8)
    assert (run.counter.unit, run.counter.rejected) == ("simulated cycles", ())
    assert run.machine.emulated and run.machine.cpu == "simavr, atmega128"
    ref, other = run.results
    added = 4 + 2 + 1 + (3 * 100 - 1) + 2 + 4 - 2
    assert other.speed["encrypt"] == (ref.speed["encrypt"][0] + added,) * 2
    assert other.speed["decrypt"] == ref.speed["decrypt"]
    # A return address and r2, where ref's deepest is the return address of a call into libgcc.
    assert other.stack["encrypt"] == ref.stack["encrypt"] + 3 - 2
    assert other.code_size == store.CodeSize(ref.code_size.text + 12 + 20, 10, 7)
    assert not ref.own_generator and not ref.hashing and not other.flags


def test_an_interval_runs_from_the_call_to_the_return(bench, toy_tree):
    """For an empty message, the wrapper has six instructions of one cycle between the two."""
    wrapper = (
        '__asm__(".text\\n.global crypto_stream_xor\\ncrypto_stream_xor: tst r14\\n brne 1f\\n'
        'tst r15\\n brne 1f\\n clr r24\\n clr r25\\n ret\\n 1: jmp inner");\n'
    )
    renamed = with_fault(STREAM, "int crypto_stream_xor(", "int inner(")
    write_cipher(toy_tree / "toy", STREAM_API, ref=wrapper + renamed)
    [result] = bench("--mlen", 0)[0].results
    assert result.speed == {"xor": (4 + 6 + 4,) * 2} and result.stack == {"xor": 2}


def test_the_heap_is_counted(bench, toy_tree):
    allocating = with_fault(AEAD, "/* ENCRYPTED */", "void *volatile p = malloc(300); free(p);")
    write_cipher(toy_tree / "toy", AEAD_API, ref=allocating)
    [result] = bench("--mlen", 8)[0].results
    assert result.heap == {"encrypt": 302, "decrypt": 0}  # with avr-libc's header


def test_a_large_frame_is_not_misread_while_the_stack_pointer_is_half_written(bench, toy_tree):
    sizes = range(300, 560, 37)
    frames = {
        f"opt-{size}": with_fault(AEAD, "/* ENCRYPTED */", f"volatile char f[{size}]; f[0] = 1;")
        for size in sizes
    }
    write_cipher(toy_tree / "toy", AEAD_API, **frames)
    results = bench("--mlen", 8, "--nospeed", "-o", "size")[0].results
    assert len({each.stack["encrypt"] - int(each.implementation[4:]) for each in results}) == 1


def test_without_mlen_there_are_three_lengths(bench, toy_tree):
    write_cipher(toy_tree / "toy", STREAM_API, ref=STREAM)
    runs = bench()
    assert [run.message_bytes for run in runs] == [8, 64, 1024]
    assert runs[0].results[0].speed["xor"] < runs[2].results[0].speed["xor"]


def test_another_chip_is_another_board(bench, toy_tree):
    write_cipher(toy_tree / "toy", STREAM_API, ref=STREAM)
    [run] = bench("--mlen", 8, "--cflags=-mmcu=atmega328p")
    assert (run.machine.board, run.machine.cpu) == ("atmega128-custom", "simavr, atmega328p")
    assert "-mmcu=atmega128" not in run.toolchain.flags


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--mlen", 4096), "choose a shorter message"),
        (("--counter", "clock"), "there is only simavr"),
        (("--cpu", 1), "--cpu means nothing under simavr"),
        (("--kernels",), "--kernels needs a board with an operating system"),
        (("--ssh", "nobody.invalid"), "--ssh needs a board with an operating system"),
    ],
)
def test_what_a_chip_cannot_do_is_refused(on_avr, tmp_path, options, message):
    outcome = on_avr("bench", "cham-64-128-ctr16/avr", "--results", tmp_path, *options)
    assert outcome.status != 0 and message in outcome.stderr
