"""The harness finds each fault that is planted in a cipher, and names it."""

import shutil

import pytest

from mupq import discover, engine, paths
from tests.ciphers.toys import AEAD, AEAD_API, STREAM, STREAM_API, with_fault, write_cipher
from tests.support import needs

END, OUTSIDE = "/* ENCRYPTED */", "/* OUTSIDE */"
COMPARISON = "i < 4; i++) difference |= c[size + i] ^ ((unsigned char *)&tag)[i];"
# By name: the text, what replaces it, the check that fails, and a part of its message.
AEAD_FAULTS = {
    "tag": ("i < 4; i++) diff", "i < 3; i++) diff", "changed-tag", "in byte 22 of the ciphertext"),
    "cancels": (
        "difference |=",
        "difference ^=",
        "changed-tag",
        "a change in two bytes of the tag",
    ),
    "ciphertext": (", c, ", ", c, 1 < ", "changed-ciphertext", "accepted a change in byte 1"),
    "ad": ("ad, adlen)", "ad, adlen & ~3)", "changed-ad", "byte 16 of the associated data"),
    "key": ("k, 16)", "k, 15)", "wrong-key", "byte 15 of the key"),
    "nonce": ("npub, 12)", "npub, 11)", "changed-nonce", "byte 11 of the nonce"),
    "length": (END, "if (mlen == 5) c[0] ^= 1;", "short-lengths", "message of 5 bytes"),
    "empty": ("(clen < 4) return -1", "(clen < 4) return clen ? -1 : 0", "short-ciphertext", " 0 "),
    "overrun": (END, "c[mlen + 4] ^= 1;", "round-trip", "wrote past the 4 bytes of the ciphertext"),
    "const": (END, "((unsigned char *)k)[3] ^= 1;", "round-trip", "to the key, which is const"),
}
CHIP_FAULTS = {
    "register": (END, '__asm__("inc r1");', "round-trip", "call-saved registers r1"),
    "interrupts": (END, '__asm__("cli");', "round-trip", "call-saved registers I"),
    "opcode": (END, '__asm__(".word 0x9404");', "round-trip", "invalid instruction or address"),
    "address": (END, "*(volatile char *)0x8000 = 1;", "round-trip", "invalid instruction or addr"),
    "reset": (END, '__asm__("jmp 0");', "round-trip", "jumped out of its code"),
    "sleep": (END, '__asm__("sleep");', "round-trip", "never wakes, in crypto_aead_encrypt"),
    "stray": (END, "*(volatile char *)0x400 += 1;", "round-trip", "below its stack pointer"),
    "stack": (
        END,
        "static volatile char table[2000]; volatile char frame[2100]; frame[0] = table[*k];",
        "round-trip",
        "the stack of encrypt reached the static data, in crypto_aead_encrypt",
    ),
    "heap": (
        END,
        "char *volatile p = malloc(2000); volatile char *q = __builtin_alloca(2100 + mlen);"
        "*q = *p; free(p);",
        "round-trip",
        "reached the heap",
    ),
    "carry": (
        "c[i] = m[i]",
        "c[i] = *(char *)(((size_t)m & 0xFF00) + (uint8_t)((size_t)m + i) + (i & 0xFF00))",
        "short-lengths",
        "did not give back",
    ),
    "branch": (END, 'if (k[0] & 1) __asm__("nop\\nnop");', "equal-cycles", "one key and message"),
    "early-exit": (
        COMPARISON,
        "i < 4; i++) if (c[size + i] != ((unsigned char *)&tag)[i]) return -1;",
        "equal-cycles",
        "for one forged tag",
    ),
}
STREAM_FAULTS = {
    "wraps": ("return -1;", ";", "counter-mode", "although the counter would wrap"),
    "last": ("/ 8 > (", "/ 8 >= (", "counter-mode", "xor returned -1"),
    "carry": (
        "(first + i / 8)",
        "(n[1] * 256u + (uint8_t)(first + i / 8))",
        "counter-mode",
        "carry",
    ),
    "key": ("i < 16", "i < 15", "wrong-key", "byte 15 of the key"),
    "long": ("size = mlen", "size = (uint8_t)mlen", "round-trip", "does not decrypt"),
    "tail": ("29 * (i % 8)", "29 * (i % 8) + (size == 13)", "short-lengths", "for 13 bytes"),
}


def failures(tree, platform, *names, **options):
    """Test the tree's ciphers, and return the message of each check that fails."""
    job = engine.Job(discover.find([tree], names), platform=platform, **options)
    return {
        tested.implementation.name: {
            each.check: each.summary for each in tested.results if each.outcome == "fail"
        }
        for tested in engine.test(job).tested
    }


def assert_found(tree, platform, api, code, faults, claims=()):
    planted = {name: with_fault(code, old, new) for name, (old, new, *_) in faults.items()}
    write_cipher(tree / "toy", api, claims, ref=code, **planted)
    found = failures(tree, platform, optimisation="size")
    assert found.pop("ref") == {} and found.keys() == faults.keys()
    for name, (*_, check, message) in faults.items():
        assert message in found[name].get(check, ""), (name, found[name])


def test_a_faulty_authenticated_cipher(toy_tree, platform):
    assert_found(toy_tree, platform, AEAD_API, AEAD, AEAD_FAULTS)


def test_a_faulty_stream_cipher(toy_tree, platform):
    assert_found(toy_tree, platform, STREAM_API, STREAM, STREAM_FAULTS, ["counter-mode"])


def test_what_only_the_simulator_sees(toy_tree):
    needs.avr()
    assert_found(toy_tree, "atmega128", AEAD_API, AEAD, CHIP_FAULTS)


def test_a_section_that_the_linker_script_lacks_is_refused(toy_tree):
    needs.avr()
    declarations = {
        "ram": 'static volatile char x[40] __attribute__((section(".own")));',
        "flash": 'static const char x[40] __attribute__((section(".own"))) = {1};',
        "ref": 'static volatile char x[40] __attribute__((section(".bss.own")));',
    }
    use = '__asm__ volatile("" : : "r"(x));'
    code = {name: with_fault(AEAD, END, text + use) for name, text in declarations.items()}
    write_cipher(toy_tree / "toy", AEAD_API, **code)
    found = failures(toy_tree, "atmega128", optimisation="size")
    assert found["ref"] == {}
    assert "its section .own lies in RAM" in found["ram"]["round-trip"]
    assert "its section .own lies in flash" in found["flash"]["round-trip"]


def test_a_program_that_never_ends(on_avr, toy_tree):
    write_cipher(toy_tree / "toy", AEAD_API, ref=with_fault(AEAD, END, "for (;;) {}"))
    outcome = on_avr("test", "--schemes-from", toy_tree, "--timeout", 1)
    assert outcome.status == 1 and "known-answer: fail: no answer for 1 s" in outcome.stdout


# By name: the scheme, its file, the text, what replaces it, and the check that fails.
EDITS = {
    "saved-register": (
        "cham-64-128-ctr16/avr",
        "avr/cham_counter_mode.inc",
        "x3\n    restore_registers\n",
        "x3\n    restore_registers\n    inc     r9\n",
        ("prepared-pieces", "block did not preserve the call-saved registers r9"),
    ),
    "fixed-key": (
        "cham-64-128-ctr16/avr",
        "avr/fixed_key.S",
        "ROL(.Lword, 11)",
        "ROL(.Lword, 12)",
        ("prepared-records", "fixed-xor gives other bytes"),
    ),
    "stale-nonce": (
        "cham-64-128-ctr16/avr",
        "avr/set_key.S",
        "st      Z+, zero",
        "adiw    r30, 1",
        ("prepared-pieces", "the new key has no nonce yet"),
    ),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_fault_in_our_own_assembly(toy_tree, edit):
    needs.avr()
    label, file, old, new, (check, message) = EDITS[edit]
    scheme, _, name = label.partition("/")
    ours, copy = paths.data_root() / "crypto_stream", toy_tree / "crypto_stream"
    shutil.copytree(ours / "cham", copy / "cham")
    shutil.copytree(ours / scheme, copy / "copy")
    source = copy / "cham" / file
    source.write_text(with_fault(source.read_text(), old, new))
    assert message in failures(toy_tree, "atmega128", f"copy/{name}")[name][check]
