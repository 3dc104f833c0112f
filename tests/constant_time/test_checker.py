"""The checker itself, on a toy scheme with planted faults."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from mupq.boards import Architecture, host_board
from mupq.connect import connection
from mupq.constant_time.trace import suspect
from tests.constant_time.leaky import line, toy
from tests.support import needs, toys

PLANTED = Path(__file__).with_name("planted.c")
DECLARED = {"constant-time-check": {"public-random-bytes": {"keypair": 1}}}


def retrying(**keys):
    return {"constant-time-check": {"attempt": "attempt", **keys}}


@pytest.fixture
def check(ct, toy_tree):
    def run(impls, *argv, meta=DECLARED):
        toys.write_scheme(toy_tree, "toy", impls, meta)
        return ct("--secrets", 6, *argv)

    return run


@pytest.mark.system
def test_both_methods_catch_a_branch_an_index_and_a_loop_bound(check):
    faults = {
        "branch": ("keypair", "if (sk[5] & 1) sink = 1;", "a branch"),
        "index": ("sign", "sink = table[sk[5]];", "an address"),
        "loop": ("sign", "for (int i = 0; i < sk[5]; i++) sink = 1;", "a branch"),
    }
    impls = {name: toy(**{where: code}) for name, (where, code, _) in faults.items()}
    outcome = check(impls | {"ref": toy(sign="sink = table[sk[0]];")})
    assert outcome.status == 1
    for method in ("trace", "valgrind"):
        assert line(outcome, "ref", method).startswith("pass"), "its index is a public byte"
        for name, (where, _, what) in faults.items():
            function = "crypto_sign_keypair" if where == "keypair" else "crypto_sign"
            expected = rf"fail .*{what} depends on the secret.* at {function}\+0x\w+ \(0x\w+\): \w+"
            assert re.match(expected, line(outcome, name, method))


@pytest.mark.system
def test_the_trace_names_the_instruction_of_each_planted_probe(check):
    outcome = check({"ref": {}}, "--kernels", PLANTED, "--method", "trace")
    leaks = re.findall(
        r"(\w+): an? (.+?) depends on the secret, at (\w+)\S* \S+ (\S+)", outcome.stdout
    )
    assert outcome.status == 1
    assert all(probe == function for probe, _, function, _ in leaks)
    found = {probe: f"{what} {mnemonic}" for probe, what, _, mnemonic in leaks}
    for probe in ("branch", "loop_bound"):
        assert re.fullmatch(r"branch (b\.\w+|[ct]bn?z)", found.pop(probe))
    accesses = ("ld1", "ld1_lane", "ld1r", "ld4", "ldp", "st1", "st4")
    assert found == {name: f"address {name.partition('_')[0]}" for name in accesses} | {
        "table_index": "address ldrb",
        "late_store": "address strb",
        "dc": "cache operation dc",
        "prfm": "prefetch prfm",
        "prfm_index": "prefetch prfm",
        "secret_dividend": "division udiv",
        "secret_divisor": "division sdiv",
    }
    assert re.search(r"division at public_division\S* .* udiv .*the same for", outcome.stdout)


@pytest.mark.system
def test_valgrind_catches_planted_probes(check):
    """The implementation is portable, and ld1 is a probe that only a build for Arm has."""
    needs.valgrind(for_arm=True)
    outcome = check({"ref": {}}, "--kernels", PLANTED, "--method", "valgrind")
    assert outcome.status == 1
    caught = set(re.findall(r"depends on the secret, in (\w+) \(planted.c:\d+\)", outcome.stdout))
    assert caught >= {"branch", "table_index", "loop_bound", "late_store", "ld1"}
    assert "valid" not in caught


# True for one secret in 2^20, and for none of those that are traced.
RARE = """\
uint8x16_t bytes = vld1q_u8(sk);
bytes = vqtbl1q_u8(bytes ^ vextq_u8(bytes, bytes, 4), vld1q_u8(&order[0]));
const uint32x4_t words = vreinterpretq_u32_u8(bytes);
const uint32x4_t rare = vceqq_u32(vshrq_n_u32(words, 12), vdupq_n_u32(0x5a3c1));
"""
NEON = "#include <arm_neon.h>\nstatic const uint8_t order[16] = {7, 6, 5, 4};\n"
NEON_IF_ARM = f"#ifdef __aarch64__\n{NEON}#endif\n"
FOR_ARM = {"IMPL.yml": "supported_platforms: [{architecture: arm_8}]\n"}


def neon_toy(ending, start=NEON):
    files = toy(sign=f"\n#ifdef __aarch64__\n{RARE}{ending}\n#endif\n")
    return files | {"sign.c": start + files["sign.c"]}


@pytest.mark.system
def test_valgrind_catches_neon_leaks_that_one_secret_in_a_million_would_show(check):
    needs.valgrind(for_arm=True)
    impls = {
        "ref": neon_toy("sink = vgetq_lane_u32(rare, 0);"),
        "branch": neon_toy("if (vgetq_lane_u32(rare, 0)) sink = 1;") | FOR_ARM,
        "index": neon_toy("sink = table[vgetq_lane_u32(rare, 0) & 64];"),
        # It builds on any CPU, and has the leak only on Arm.
        "guarded": neon_toy("if (vmaxvq_u32(rare)) sink = 1;", NEON_IF_ARM),
    }
    outcome = check(impls)
    assert outcome.status == 1
    assert all(line(outcome, name, "trace").startswith("pass") for name in impls)
    assert re.match("pass .*built for aarch64", line(outcome, "ref", "valgrind"))
    for name, what in (("branch", "a branch"), ("index", "an address"), ("guarded", "a branch")):
        expected = rf"fail .*{what} depends on the secret, in crypto_sign \(sign.c:\d+\)"
        assert re.match(expected, line(outcome, name, "valgrind"))


@pytest.mark.system
def test_valgrind_on_arm_code_sees_through_the_c_library(check):
    needs.valgrind(for_arm=True)
    start = f"#include <stdlib.h>\n#include <string.h>\n{NEON}"
    heap = "uint8_t *volatile p = calloc(1, 4000); if (p[3999]) sink = 1; memcpy(p, sk, 16); %s"
    impls = {
        "ref": neon_toy(heap % "sink = p[5]; free(p);", start),
        "compares": neon_toy(heap % "sink = memcmp(p, p + 99, 99 + sink) != 0;", start),
        "unsaid": toy(sign='sink = sk[5]; __asm__("cbz %w0, 1f\\n nop\\n 1:" : : "r"(sink));'),
    }
    outcome = check(impls, "--method", "valgrind")
    assert line(outcome, "ref", "valgrind").startswith("pass")
    assert re.match("fail .*in .*cmp, from crypto_sign", line(outcome, "compares", "valgrind"))
    assert re.match("fail .*a branch .*cbz", line(outcome, "unsaid", "valgrind"))


@pytest.mark.system
def test_valgrind_says_which_extensions_its_build_lacks(check):
    needs.valgrind(for_arm=True)
    product = "sink = vgetq_lane_u32(vdotq_u32(rare, bytes, bytes), 0);"
    impls = {"ref": neon_toy("sink = vgetq_lane_u32(rare, 0);"), "dot": neon_toy(product)}
    outcome = check(impls, "-p", "rpi5")
    assert outcome.status == 0, outcome.stdout
    narrower = r"with -march=armv8-a\S*, not -march=armv8.2-a\S*dotprod"
    assert re.match(f"pass .*{narrower}", line(outcome, "ref", "valgrind"))
    assert re.match(f"not checked .*does not build {narrower}", line(outcome, "dot", "valgrind"))


@pytest.mark.system
def test_valgrind_passes_nothing_where_no_secret_is_marked(check):
    leaking = {"ref": toy(sign="if (sk[5] & 1) sink = 1;")}
    outcome = check(leaking, "--method", "valgrind", "--cflags=-DNVALGRIND -Wno-unused")
    assert outcome.status == 1
    assert re.match("not checked .*no secret was marked", line(outcome, "ref", "valgrind"))


@pytest.mark.system
def test_without_valgrind_for_arm_no_other_build_is_taken(check, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    x86 = replace(host_board(), architecture=Architecture("x86_64"))
    monkeypatch.setattr("mupq.constant_time.host_board", lambda: x86)
    impls = {"ref": neon_toy("sink = 1;", NEON_IF_ARM)}
    outcome = check(impls, "--method", "valgrind")
    assert outcome.status == 1
    assert re.match("not checked .*no Valgrind for arm64", line(outcome, "ref", "valgrind"))


@pytest.mark.system
def test_runs_are_compared_by_attempts_and_retries_are_searched_for(check):
    loop = "for (int n = 1; attempt(sk, n); n++) { %s }"
    impls = {
        "ref": toy(sign=loop % "sink = 1;"),
        "leaky": toy(sign=loop % "sink = table[sk[9]];"),
        "unmarked": toy(),
        "twice": toy(sign="sink = attempt(sk, 1) + attempt(sk, 2);"),
    }
    outcome = check(impls, "--method", "trace", meta=retrying())
    assert re.match(r"pass .*retries with \d+, \d+", line(outcome, "ref", "trace"))
    assert re.match("fail .*sign: an address", line(outcome, "leaky", "trace"))
    assert re.match("not checked .*no two secrets", line(outcome, "twice", "trace"))
    assert re.match("not checked .*does not call attempt", line(outcome, "unmarked", "trace"))


@pytest.mark.system
def test_a_declared_secret_that_does_not_retry_is_no_pass(check):
    impls = {"ref": toy(sign="for (int n = 1; attempt(sk, n); n++) sink = 1;")}
    outcome = check(impls, "--method", "trace", meta=retrying(**{"retrying-secrets": [1]}))
    assert re.match("not checked .*does not retry with secret 1", line(outcome, "ref", "trace"))


@pytest.mark.system
def test_valgrind_does_not_make_up_for_the_trace(check):
    outcome = check({"ref": toy(sign="sink = 7; sink = sk[5] / sink;")}, meta=None)
    assert line(outcome, "ref", "valgrind").startswith("pass")
    assert "a division depends on the secret" in outcome.stdout
    assert outcome.status == 1


@pytest.mark.system
def test_what_cannot_be_judged_is_no_pass(check):
    impls = {
        "floating": toy(sign="real = real / sk[5];"),
        "fixed": {"sign.c": toys.SIGN.replace("randombytes(sk, 16) != 0", "!memset(sk, 7, 16)")},
        "undeclared": toy(sign="sink = table[sk[0]];"),
    }
    outcome = check(impls, "--method", "trace", meta=None)
    assert outcome.status == 1
    assert re.match("not checked .*floating-point division", line(outcome, "floating", "trace"))
    assert re.match("not checked .*draws no secret", line(outcome, "fixed", "trace"))
    assert re.match("not checked .*'constant-time-check'", line(outcome, "undeclared", "trace"))
    assert "an address depends on the secret, at crypto_sign+" in outcome.stdout


@pytest.mark.system
def test_the_limit_on_output_is_for_each_secret_and_no_failure(check, monkeypatch):
    """A window of 65,536 events prints 24 bytes, and a turn of the loop is two events."""
    monkeypatch.setattr(connection, "MAX_STDOUT_BYTES", 16 << 10)
    turns = {"ref": 200 << 15, "slower": 1000 << 15}
    loop = "for (int i = 0; i < {}; i++) sink = 1;".format
    outcome = check({name: toy(keypair=loop(n)) for name, n in turns.items()}, "--method", "trace")
    assert re.match("pass .* 6 secrets", line(outcome, "ref", "trace"))
    assert re.match("not checked .* secret 0 .* is too long", line(outcome, "slower", "trace"))
    assert outcome.status == 1


@pytest.mark.system
def test_a_crash_an_error_and_a_failed_build_fail(check):
    impls = {
        "crash": toy(sign="if (sk[5] == 255) __builtin_trap();"),
        "error": toy(keypair="return -1;"),
        "broken": toy(sign="?"),
    }
    outcome = check(impls, "--method", "trace")
    assert re.match(r"fail .*stopped in sign with secret 1 \(all", line(outcome, "crash", "trace"))
    assert re.match("fail .*keypair returned an error", line(outcome, "error", "trace"))
    assert re.match("fail .*does not build", line(outcome, "broken", "trace"))


@pytest.mark.system
def test_a_probe_without_a_secret_is_not_checked(check, tmp_path):
    probes = tmp_path / "idle.c"
    probes.write_text(
        '#include "pqv8_probe.h"\nstatic void f(void) {}\nPQV8_PROBES(PQV8_PROBE(f));'
    )
    outcome = check({"ref": {}}, "--kernels", probes)
    assert outcome.status == 1
    for method in ("trace", "valgrind"):
        assert re.match("not checked .*pqv8_probe_secret in f", line(outcome, "ref", method))


@pytest.mark.system
def test_without_valgrind_the_trace_decides(check, monkeypatch):
    monkeypatch.setattr("mupq.constant_time.valgrind.which", lambda name: None)
    outcome = check({"ref": {}})
    assert outcome.status == 0
    assert line(outcome, "ref", "trace").startswith("pass")
    assert re.match("not checked .*not installed", line(outcome, "ref", "valgrind"))


@pytest.mark.system
def test_a_misspelt_declaration_is_an_error(check):
    outcome = check({"ref": {}}, meta={"constant-time-check": {"atempt": "f"}})
    assert outcome.status == 1
    assert "Did you mean attempt?" in outcome.stderr


@pytest.mark.parametrize(
    ("argv", "complaint"),
    [
        (("--kernels", PLANTED), "--kernels needs --ct"),
        (("--reveals", "a.yml"), "--reveals needs --ct"),
        (("--ct", "--kernels", PLANTED, "--reveals", "a.yml"), "--kernels excludes --reveals"),
        (("--ct", "--kernels", "absent.c"), "must name a C file"),
        (("--ct", "--build-there"), "excludes --build-there"),
        (("--ct", "--sanitize"), "not allowed with"),
        (("--ct", "--secrets", 1), "must be from 4"),
    ],
)
def test_wrong_usage(cli, argv, complaint):
    outcome = cli("test", *argv)
    assert outcome.status == 2
    assert complaint in outcome.stderr


@pytest.mark.parametrize(
    ("word", "kind"),
    [
        (0x1E221820, "floating-point division"),  # fdiv s0, s1, s2
        (0x6E62FC20, "floating-point division"),  # fdiv v0.2d, v1.2d, v2.2d
        (0x6E423C20, "floating-point division"),  # fdiv v0.8h, v1.8h, v2.8h
        (0x1E61C020, "square root"),  # fsqrt d0, d1
        (0x6EA1F820, "square root"),  # fsqrt v0.4s, v1.4s
        (0x6EF9F820, "square root"),  # fsqrt v0.8h, v1.8h
        (0xA400A000, "SVE instruction"),  # ld1b z0.b, p0/z, [x0]
        (0xA0810000, "SME instruction"),  # smopa za0.s, p0/m, p0/m, z0.b, z1.b
        (0x19010440, "block copy or fill"),  # cpyfp [x0]!, [x1]!, x2!
        (0xF8801000, "prefetch"),  # prfum pldl1keep, [x0, 1]
        (0xD50B7E20, "cache operation"),  # dc civac, x0
        (0x9AC22020, None),  # lsl x0, x1, x2
        (0x1E620820, None),  # fmul d0, d1, d2
        (0xB9800020, None),  # ldrsw x0, [x1]
        (0xCE020C20, None),  # eor3 v0.16b, v1.16b, v2.16b, v3.16b
    ],
)
def test_instructions_are_classified(word, kind):
    found = suspect(word)
    assert (found and found.kind) == kind
