"""Each build gets one core's macro: the user's, the pinned CPU's, the board's or the machine's."""

import re

import pytest

from mupq import paths, store
from mupq.boards import (
    bundled_boards,
    choose_target,
    find_board,
    parse_identity,
    remote_target,
    tuned_for_cpu,
)
from mupq.boards.tuning import GENERIC, core_flags
from mupq.errors import MupqError, UsageError
from tests.boards.test_identity import CRYPTO, PI4, PLAIN, SHA3, linux, mac
from tests.support import needs
from tests.support.boards import configuration_for
from tests.support.toys import write_scheme

ONLY_FOR_THE_A55 = """\
#if !defined(PQV8_CORE_CORTEX_A55) || defined(PQV8_CORE_CORTEX_A76)
#error "another core"
#endif
"""


def cores_in(flags):
    return re.findall(r"PQV8_CORE_(\w+)", " ".join(flags))


def numbered(answer, *cpus):
    first, *rest = answer.split("Features")
    lines = (f"processor\t: {cpu}\nFeatures{each}" for cpu, each in zip(cpus, rest, strict=True))
    return first + "".join(lines)


def test_each_bundled_board_has_its_core():
    assert {name: board.tuned_for for name, board in bundled_boards().items()} == {
        **dict.fromkeys(("armv8-a", "armv8-a+crypto", "armv8.2-a+sha3", "atmega128"), GENERIC),
        **dict.fromkeys(("rpi3", "cortex-a53-aes"), "cortex-a53"),
        "cortex-a55": "cortex-a55",
        "rpi4": "cortex-a72",
        **dict.fromkeys(("rpi5", "rk3588"), "cortex-a76"),
        "graviton2": "neoverse-n1",
        "graviton3": "neoverse-v1",
        "graviton4": "neoverse-v2",
        **{f"apple-m{number}": "apple-m1" for number in range(1, 6)},
    }


@pytest.mark.parametrize(
    ("board", "trait"), [("rpi3", "PQV8_IN_ORDER"), ("apple-m4", "PQV8_HAS_FAST_SHA3")]
)
def test_the_c_side_reads_the_macro(board, trait):
    def macros(cflags):
        c = configuration_for(board, cflags=cflags)
        return c.toolchain.compile(*c.cflags, "-dM", "-E", str(paths.common_dir() / "pqv8_isa.h"))

    assert f"#define {trait} 1" in macros("")
    assert f"#define {trait} 0" in macros("-DPQV8_CORE_NEOVERSE_V1")


@pytest.mark.parametrize(
    ("text", "core"),
    [
        ("cflags: -g", GENERIC),
        ("cflags: -g\ntune: Cortex_A55", "cortex-a55"),
        ("cflags: -g\ntune: [cortex-a78, cortex-a76]\ncores: cortex-a78", "cortex-a76"),
        ("cflags: -g\ntune: cortex-a53\ncores: cortex-a72", "cortex-a53"),
        ("cflags: -mcpu=cortex-a53+crypto", "cortex-a53"),
        ("cflags: -mtune=cortex-a76.cortex-a55 -mcpu=cortex-a55", "cortex-a76"),
        ("cflags: -g\ncores: 0x41:0xd0c", "neoverse-n1"),
        ("cflags: -g\ncores: [cortex-a53, cortex-a72]", "cortex-a72"),
        ("cflags: -g\ncores: [cortex-a55, cortex-a78]", GENERIC),
        ("cflags: -g\ntiming: neoverse-v2", "neoverse-v2"),
        ("cflags: -D PQV8_CORE_CORTEX_A72\ntune: cortex-a53", "cortex-a72"),
        ("cflags: -DPQV8_CORE_GENERIC\ntune: cortex-a53", GENERIC),
    ],
)
def test_a_users_file_chooses_by_naming_its_core(tmp_path, text, core):
    (tmp_path / "mine.yml").write_text(text)
    board = find_board(str(tmp_path / "mine.yml"))
    assert (board.tuned_for, cores_in(board.cflags)) == (core, [])


@pytest.mark.parametrize(
    ("cflags", "cores"),
    [
        ("", ["CORTEX_A72"]),
        ("-march=armv8-a+crypto", ["CORTEX_A72"]),
        ("-DPQV8_CORE_CORTEX_A53", ["CORTEX_A53"]),
        ("-D PQV8_CORE_CORTEX_A53=1 -mtune=cortex-a55", ["CORTEX_A53"]),
        ("-mtune=cortex-a55", ["CORTEX_A55"]),
        ("-mcpu=cortex-a57", []),
        ("-DPQV8_CORE_GENERIC", []),
    ],
)
def test_the_users_flags_displace_the_boards_core(cflags, cores):
    assert cores_in(configuration_for("rpi4", cflags=cflags).cflags) == cores


@pytest.mark.parametrize(
    ("cflags", "complaint"),
    [
        ("-DPQV8_CORE_CORTEXA55", "no core's macro. Did you mean CORTEX_A55"),
        ("-DPQV8_CORE_CORTEX_A53 -DPQV8_CORE_APPLE_M1", "are both defined"),
    ],
)
def test_a_misspelt_macro_or_two_are_refused(tmp_path, cflags, complaint):
    with pytest.raises(UsageError, match=complaint):
        configuration_for("rpi4", cflags=cflags)
    (tmp_path / "mine.yml").write_text(f"tune: cortex-a53\ncflags: {cflags}")
    with pytest.raises(MupqError, match=f"mine.yml:2: .*{complaint}"):
        find_board(str(tmp_path / "mine.yml"))


RK3588 = numbered(linux(CRYPTO, "0xd05 0xd0b", "rockchip,rk3588"), 0, 4)
RK3399 = numbered(linux(CRYPTO, "0xd03 0xd08", "Pine64 RockPro64"), 3, 5)


@pytest.mark.parametrize(
    ("answer", "platform", "cpu", "board", "core"),
    [
        (PI4, None, None, "rpi4", "cortex-a72"),
        (PI4, "armv8-a", None, "armv8-a", GENERIC),
        (linux(PLAIN, "0xd03", "Raspberry Pi Zero 2 W"), None, None, "native", "cortex-a53"),
        (linux(CRYPTO, "0xd0c", "Ampere"), None, None, "native", "neoverse-n1"),
        (linux(SHA3, "0xd49", "Microsoft"), None, None, "native", GENERIC),
        (mac("Apple M6"), None, None, "native", "apple-m1"),
        (RK3588, None, None, "rk3588", "cortex-a76"),
        (RK3588, None, 0, "rk3588", "cortex-a55"),
        (RK3588, "armv8-a", 0, "armv8-a", GENERIC),
        (RK3399, None, None, "native", "cortex-a72"),
        (RK3399, None, 3, "native", "cortex-a53"),
        (RK3399, None, 5, "native", "cortex-a72"),
    ],
    ids=lambda value: str(value)[-12:].strip(),
)
def test_a_machine_gets_its_cores_code(monkeypatch, answer, platform, cpu, board, core):
    machine = parse_identity(answer)
    monkeypatch.setattr("mupq.boards.target.host_identity", lambda: machine)
    for target in (choose_target(platform), remote_target(platform, machine, "there")):
        chosen = tuned_for_cpu(target, cpu, machine).board
        assert (chosen.name, chosen.tuned_for) == (board, core)


def test_the_list_of_platforms_shows_the_macro(cli):
    [line] = (line for line in cli("list", "--platforms").stdout.splitlines() if "rpi4" in line)
    assert core_flags("cortex-a72")[0] in line.replace("\\", "")


@pytest.mark.system
def test_a_run_on_the_little_core_is_built_for_it_and_says_so(cli, toy_tree, tmp_path):
    needs.qemu_plugins()
    files = {"c.c": f"{ONLY_FOR_THE_A55}int in_c;\n", "s.S": ONLY_FOR_THE_A55}
    write_scheme(toy_tree, "toy", {"ref": files})
    argv = ("-p", "rk3588", "--cpu", 0, "--counter", "model", "-i", 1, "--nostack", "--nohashing")
    outcome = cli("bench", "--schemes-from", toy_tree, *argv, "--results", tmp_path)
    assert outcome.status == 0, outcome.stderr
    flags = store.load(store.newest(tmp_path)).toolchain.flags
    assert flags[-2:] == ("-mtune=cortex-a55", "-DPQV8_CORE_CORTEX_A55")
    assert "-DPQV8_CORE_CORTEX_A55" in outcome.stdout.replace("\\", "")
