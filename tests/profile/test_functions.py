"""Every instruction goes to its function, and they add up to bench's count."""

import pytest

from mupq import store
from mupq.profile.tables import EMPTY_CALL, INSIDE, TOTAL
from tests.harness.toy_kem import KEM, write_kem
from tests.hosts.test_qemus import qemu_10
from tests.support.boards import emulated_configuration
from tests.support.toys import SIGN, write_scheme

SUMMED = "keypair, inlined functions over all their callers"


def by_name(rows):
    return {name: (scalar, vector) for name, scalar, vector, *_ in rows}


@pytest.fixture
def agreed(cli, profile, tmp_path):
    """A profile, once its rows are seen to add up to bench's first samples."""

    def run(*argv):
        emulated_configuration("armv8-a+crypto")
        only_speed = ("-i", 1, "--nostack", "--nohashing", "--nosize")
        outcome = cli("bench", *argv, *only_speed, "--results", tmp_path / "runs")
        assert outcome.status == 0, outcome.stderr
        [record] = map(store.load, (tmp_path / "runs").glob("*.json"))
        [result] = record.results
        tables = profile(*argv, "--iteration", 0)
        assert len(result.speed) == 3
        for operation, [sample] in result.speed.items():
            *rows, total = tables[operation]
            assert (total[0], total[3], total[1] + total[2]) == (TOTAL, sample, sample)
            assert tuple(sum(row[i] for row in rows) for i in (1, 2, 3)) == total[1:4]
        return tables

    return run


def test_known_loops_are_counted_exactly(agreed, toy):
    functions = by_name(agreed(*toy, "--mlen", 1000)["keypair"])
    assert functions["spin"] == (3 + 10 * (4 + 100 * 2), 10 * 100 * 3)
    assert functions["chain"] == (10 * (2 + 50 * 10), 0)
    assert functions[EMPTY_CALL] == (-2, 0)


def test_a_kem_agrees_with_bench(agreed, toy_tree):
    write_kem(toy_tree, {"ref": KEM})
    assert {"encaps", "decaps"} < agreed("--schemes-from", toy_tree).keys()


def test_a_cipher_without_its_optional_functions_is_profiled(cli):
    outcome = cli("profile", "cham-64-128-ctr16/ref")
    assert outcome.status == 0, outcome.stderr
    assert "ref: xor-context" in outcome.stdout and "fixed" not in outcome.stdout


def test_the_seed_is_benchs(agreed, profile, toy_tree):
    anchor = "    memcpy(pk, sk, 16);\n"
    dawdle = "    for (volatile int i = 0; i < sk[0] + 256 * sk[1]; i = i + 1) {}\n"
    write_scheme(toy_tree, "toy", {"ref": {"sign.c": SIGN.replace(anchor, anchor + dawdle)}})
    tree = ("--schemes-from", toy_tree)
    assert (
        agreed(*tree, "--seed", 7)["keypair"][-1] != profile(*tree, "--iteration", 0)["keypair"][-1]
    )


def test_snova_agrees_with_bench(agreed):
    tables = agreed("snova-25-8-16-3-ssk", "--impl", "aarch64")
    scalar, vector = by_name(tables["verify"])[TOTAL]
    assert vector > scalar > 0


@pytest.mark.system
def test_pqcleans_assembly_is_named(agreed):
    names = by_name(agreed("ml-kem-512", "--impl", "aarch64")["encaps"])
    assert any("asm_ntt" in name for name in names)
    assert not any("loop" in name or "PQCLEAN_MLKEM" in name for name in names)


@pytest.mark.system
@pytest.mark.parametrize("cc", ["gcc", pytest.param("clang", marks=pytest.mark.exhaustive)])
def test_inlined_functions_divide_the_same_figures(profile, toy, cc):
    argv = (*toy, "--cc", cc, "--min-share", 0)
    plain, inlined = profile(*argv)["keypair"], profile(*argv, "--inlined")
    rows = inlined["keypair"]
    assert [row for row in rows if not row[0].startswith(INSIDE)] == plain
    first = [row[0] for row in rows].index("kernels") + 1
    parts = [row[:3] for row in rows[first : first + 3]]
    assert parts == [("> outer", 200, 300), ("> > inner", 0, 300), ("> inner", 0, 300)]
    summed = by_name(inlined[SUMMED])
    assert (summed["inner"], summed["outer"]) == ((0, 600), (200, 300))
    assert "vrev64q_u8" not in summed


@pytest.mark.system
def test_a_twin_with_other_code_is_refused(cli, toy, toy_tree):
    source = toy_tree / "toy" / "ref" / "sign.c"
    differing = '#ifdef __GCC_HAVE_DWARF2_CFI_ASM\n__asm__("yield");\n#endif\n    outer();'
    source.write_text(source.read_text().replace("    outer();", differing))
    no_unwinding = "-fno-asynchronous-unwind-tables -fno-unwind-tables"  # so only -g defines that
    outcome = cli("profile", *toy, "--inlined", "--cflags", no_unwinding)
    assert (outcome.status, outcome.stdout) == (1, "")
    assert "-g changes the code" in outcome.stderr


@pytest.mark.system
def test_qemu_10_gives_the_same_profile(profile, toy, monkeypatch):
    expected = profile(*toy, "--min-share", 0)
    monkeypatch.setenv("PQV8_QEMU", str(qemu_10()))
    tables = profile(*toy, "--min-share", 0)
    assert "QEMU 10" in tables.pop("Method")
    assert tables == {title: rows for title, rows in expected.items() if title != "Method"}


def test_an_error_fails_that_implementation_alone(cli, toy_tree):
    broken = SIGN.replace("memcpy(pk, sk, 16);", "memcpy(pk, sk, 16); return -1;")
    write_scheme(toy_tree, "toy", {"broken": {"sign.c": broken}, "ref": {}})
    outcome = cli("profile", "--schemes-from", toy_tree)
    assert outcome.status == 1
    assert "toy/broken: keypair returned -1" in outcome.stderr
    assert "toy/ref: verify" in outcome.stdout
    assert "toy/broken" not in outcome.stdout


def test_a_broken_scheme_is_marked(cli, toy_tree):
    write_scheme(toy_tree, "valid")
    write_scheme(toy_tree, "toy", meta={"security": {"status": "broken"}})
    outcome = cli("profile", "--schemes-from", toy_tree)
    assert "## toy/ref (!): sign" in outcome.stdout
    assert "## valid/ref: sign" in outcome.stdout
    assert "(!) Published attacks" in outcome.stdout


@pytest.mark.parametrize(
    ("argv", "message"),
    [((), "name the scheme"), (("snova", "--min-share", "101"), "from 0 to 100")],
)
def test_wrong_usage(cli, argv, message):
    outcome = cli("profile", *argv)
    assert outcome.status == 2
    assert message in outcome.stderr
