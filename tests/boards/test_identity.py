"""A board's name goes to that board alone."""

from itertools import islice

import pytest

from mupq.boards import (
    bundled_boards,
    choose_target,
    host_board,
    host_identity,
    identity,
    mismatch,
    parse_identity,
)
from mupq.build import configure
from mupq.doctor import State, diagnose_host
from mupq.errors import MupqError

PLAIN = "fp asimd evtstrm crc32 cpuid"
CRYPTO = f"{PLAIN} aes pmull sha1 sha2"
SHA3 = f"{CRYPTO} sha3 sha512"


def linux(features, parts, *models, implementer="0x41"):
    cores = (
        f"Features\t: {features}\nCPU implementer\t: {implementer}\nCPU part\t: {part}\n"
        for part in parts.split()
    )
    names = (f"pqv8-model: {model}\n" for model in models)
    return "".join(["pqv8-system: Linux\npqv8-architecture: aarch64\n", *cores, *names])


def mac(chip):
    start = "pqv8-system: Darwin\npqv8-architecture: arm64\n"
    return f"{start}machdep.cpu.brand_string: {chip}\nhw.optional.armv8_2_sha3: 1\n"


PI4 = linux(PLAIN, "0xd08 0xd08") + "Model\t\t: Raspberry Pi 4 Model B Rev 1.4\n"
PI5 = linux(CRYPTO, "0xd0b", "Raspberry Pi 5 Model B Rev 1.0")
MACHINES = [
    ("rpi3", linux(PLAIN, "0xd03", "Raspberry Pi 3 Model B Plus Rev 1.3")),
    ("rpi4", PI4),
    ("rpi4", PI4.replace("\n", "\r\n")),
    ("rpi5", PI5),
    ("cortex-a53-aes", linux(CRYPTO, "0xd03", "OrangePi Zero3")),
    ("rk3588", linux(CRYPTO, "0xd05 0xd0b", "Radxa ROCK 5B", "rockchip,rk3588")),
    ("graviton2", linux(CRYPTO, "0xd0c", "Amazon EC2")),
    ("graviton3", linux(SHA3, "0xd40", "Amazon EC2")),
    ("graviton4", linux(SHA3, "0xd4f", "Amazon EC2")),
    ("apple-m1", mac("Apple M1")),
    ("apple-m1", linux(SHA3, "0x022 0x023", "Apple Mac mini (M1, 2020)", implementer="0x61")),
    ("apple-m2", mac("Apple M2 Pro")),
    ("apple-m3", mac("Apple M3 Max")),
    ("apple-m4", mac("Apple M4")),
    ("apple-m5", mac("Apple M5 Pro")),
    (None, mac("Apple M6")),
    (None, linux(PLAIN, "0xd03", "Raspberry Pi Zero 2 W Rev 1.0")),
    (None, linux(CRYPTO, "0xd08", "Amazon EC2")),
    (None, linux(CRYPTO, "0xd0c", "Ampere")),
    (None, PI4.replace("aarch64", "armv7l")),
    (None, ""),
]


@pytest.mark.parametrize(("name", "answer"), MACHINES, ids=[str(name) for name, _ in MACHINES])
def test_a_machine_is_its_own_board_and_no_other(name, answer):
    machine = parse_identity(answer)
    particular = [board for board in bundled_boards().values() if not board.generic]
    matching = [board.name for board in particular if not mismatch(board, machine)]
    assert matching == ([name] if name else [])


def notes_of(platform):
    notes = []
    choose_target(platform, note=notes.append)
    return notes


@pytest.fixture
def be(monkeypatch):
    def become(answer):
        machine = parse_identity(answer)
        monkeypatch.setattr("platform.machine", lambda: machine.architecture.name)
        monkeypatch.setattr("platform.system", lambda: machine.operating_system)
        monkeypatch.setattr("mupq.boards.identity._answer", lambda: answer)
        monkeypatch.setattr("shutil.which", lambda name: name)
        return host_board()

    return become


@pytest.mark.parametrize(("name", "answer"), MACHINES[:-2], ids=[str(n) for n, _ in MACHINES[:-2]])
def test_a_recognised_board_gets_its_build_without_being_named(be, name, answer):
    host = be(answer)
    assert choose_target(None) == choose_target(name or "native")
    assert choose_target("native").board == host


def test_no_feature_is_given_up_for_a_boards_name(be):
    be(PI4.replace(PLAIN, CRYPTO))
    assert choose_target(None).board.name == "native"


def test_rosetta_is_named_and_a_mac_gets_no_advice_for_apt(be):
    intel = mac("Apple M1").replace("arm64", "x86_64")
    be(intel)
    [note] = notes_of(None)
    assert "--ssh" in note and "apt" not in note and "Rosetta" not in note

    be(f"{intel}sysctl.proc_translated: 1\n")
    [note] = notes_of(None)
    assert "arch -arm64" in note and "apt" not in note
    assert host_identity().name == "Apple M1, under Rosetta"  # as a run records it
    with pytest.raises(MupqError, match=r"Rosetta.*cannot build for apple-m1.*arch -arm64"):
        choose_target("apple-m1")
    machine = next(diagnose_host())
    assert machine.state is State.LACKING and "arch -arm64" in machine.detail


def test_a_32_bit_system_under_a_64_bit_kernel_is_named(be, tmp_path, monkeypatch):
    be(PI4)
    (tmp_path / "gcc").write_text("#!/bin/sh\necho arm-linux-gnueabihf\n")
    (tmp_path / "gcc").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sys.maxsize", 2**31 - 1)
    machine, compiler = islice(diagnose_host(), 2)
    assert machine.state is State.LACKING and "install a 64-bit system" in machine.detail
    assert (compiler.state, compiler.fix) == (State.LACKING, "")
    with pytest.raises(MupqError, match=r"gnueabihf.*install a 64-bit system"):
        configure(choose_target(None))


def test_a_board_runs_natively_on_itself_alone(be):
    be(PI4)
    assert (choose_target("rpi4").emulated, notes_of("rpi4")) == (False, [])
    be(PI5)
    assert choose_target("rpi4").emulated
    assert "its cores are cortex-a76, not cortex-a72" in notes_of("rpi4")[0]


def test_a_mac_builds_for_macos_and_emulates_nothing(be):
    be(mac("Apple M2"))
    assert choose_target("apple-m2").board.operating_system == "Darwin"
    with pytest.raises(MupqError, match="its model is 'Apple M2', not 'Apple M1'"):
        choose_target("apple-m1")


def test_a_qemu_older_than_the_core_still_runs_it(be, tmp_path, monkeypatch):
    qemu = tmp_path / "qemu"
    qemu.write_text("#!/bin/sh\necho cortex-a53 cortex-a72 max\n")
    qemu.chmod(0o755)
    monkeypatch.setenv("PQV8_QEMU", str(qemu))
    be(PI4)
    cpus = [choose_target(name).board.qemu_cpu for name in ("rpi3", "rpi5")]
    assert cpus == ["cortex-a53", "max,sve=off"]


def test_an_emulated_system_is_asked_about_the_core_that_runs_our_programs(monkeypatch):
    """Without QEMU_CPU it would claim every extension, and our code would die of SIGILL."""
    monkeypatch.setenv("QEMU_CPU", "cortex-a76")
    monkeypatch.setattr(identity, "IDENTIFY_SCRIPT", 'echo "Model: ${QEMU_CPU:-max}"')
    assert parse_identity(identity._answer.__wrapped__()).name == "cortex-a76"
