"""What the set-up asks of apt, on a PATH that holds only mocks."""

import os
import platform
import shutil
import sys
from pathlib import Path

import pytest

from mupq import debian, paths
from scripts import system_packages

CROSS = ["gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross", "qemu-user"]
TESTS = [
    "clang",
    "cargo",
    "g++",
    "g++-aarch64-linux-gnu",
    "git",
    "lld",
    "llvm",
    "valgrind",
    "cmake",
]


class Machine:
    def __init__(self, directory):
        self.directory = directory
        self.log = directory / "log"
        self.log.touch()

    def add(self, name, script=""):
        program = self.directory / name
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)

    def add_logging(self, name, status=0):
        self.add(name, f'echo {name} "$@" >> "{self.log}"; exit {status}')

    def commands(self):
        return self.log.read_text().splitlines()


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """An x86-64 Linux with apt and no compiler, on which the user is root."""
    (tmp_path / "env").symlink_to(shutil.which("env"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("PQV8_NO_SUDO", raising=False)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    machine = Machine(tmp_path)
    machine.add_logging("apt-get")
    machine.add_logging("sudo")
    return machine


def test_a_bare_machine_needs_everything(machine):
    assert system_packages.missing_tools(for_tests=False) == [
        "gcc",
        "libc6-dev",
        *CROSS,
        "cargo",
        "git",
    ]
    assert system_packages.missing_tools(for_tests=True) == ["gcc", "libc6-dev", *CROSS, *TESTS]


def test_an_arm_machine_with_a_compiler_needs_nothing_to_measure(machine, monkeypatch):
    monkeypatch.setattr(platform, "machine", lambda: "aarch64")
    machine.add("cc", "echo /usr/lib/crt1.o")
    machine.add("git")
    machine.add("cargo")
    assert system_packages.missing_tools(for_tests=False) == []


def test_a_cross_compiler_without_its_c_library_is_noticed(machine):
    machine.add("cc", "echo /usr/lib/crt1.o")
    machine.add("aarch64-linux-gnu-gcc", "echo crt1.o")
    machine.add("qemu-aarch64")
    machine.add("cargo")
    machine.add("git")
    assert system_packages.missing_tools(for_tests=False) == ["libc6-dev-arm64-cross"]


def test_a_clang_without_its_runtimes_is_noticed(machine):
    assert system_packages.missing_for_clang() == []
    machine.add("clang", f'echo "{machine.directory}"')
    assert system_packages.missing_for_clang() == ["libclang-rt-dev"]
    (machine.directory / "lib/linux").mkdir(parents=True)
    (machine.directory / "lib/linux/libclang_rt.fuzzer-x86_64.a").touch()
    assert system_packages.missing_for_clang() == []


def test_nothing_missing_runs_nothing(machine, capfd):
    assert system_packages.install([])
    assert (machine.commands(), capfd.readouterr().err) == ([], "")


@pytest.mark.parametrize(("user", "program"), [(0, "apt-get"), (1000, "sudo")])
def test_only_an_ordinary_user_goes_through_sudo(machine, monkeypatch, capfd, user, program):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    assert system_packages.install(["qemu-user"])
    update, install = (command.split() for command in machine.commands())
    assert (update[0], update[-1]) == (program, "update")
    assert (install[0], install[-1]) == (program, "qemu-user")
    assert "installing qemu-user" in capfd.readouterr().err


@pytest.mark.parametrize("user", [0, 1000])
def test_the_variable_forbids_installing(machine, monkeypatch, capfd, user):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setenv("PQV8_NO_SUDO", "1")
    assert not system_packages.install(["qemu-user"])
    assert machine.commands() == []
    assert "sudo apt-get install qemu-user" in capfd.readouterr().err


def test_a_failure_of_apt_is_reported(machine, capfd):
    machine.add_logging("apt-get", status=100)
    assert not system_packages.install(["qemu-user"])
    assert "status 100" in capfd.readouterr().err


def test_without_apt_the_missing_packages_are_named(machine, capfd):
    (machine.directory / "apt-get").unlink()
    assert not system_packages.install(["qemu-user"])
    assert machine.commands() == []
    assert "qemu-user" in capfd.readouterr().err


@pytest.fixture
def valgrind_dir(machine, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(machine.directory / "cache"))
    return paths.arm64_valgrind_dir()


def test_valgrind_for_arm64_is_unpacked_once_and_not_installed(machine, valgrind_dir):
    download = 'case "$*" in *download*) : > v.deb; esac'
    machine.add("apt-get", f'echo "$@" >> "{machine.log}"; {download}')
    machine.add("dpkg-deb", ': > "$3/memcheck"')
    assert system_packages.unpack_arm64_valgrind() and system_packages.unpack_arm64_valgrind()
    update, download = machine.commands()
    assert update.endswith(" update") and download.endswith(" download valgrind")
    assert "APT::Architecture=arm64" in download and "Dir::State=" in download
    assert [file.name for file in valgrind_dir.iterdir()] == ["memcheck"]


def test_another_checkout_may_unpack_valgrind_meanwhile(machine, valgrind_dir):
    machine.add("apt-get", 'case "$*" in *download*) : > v.deb; esac')
    theirs = f'{shutil.which("mkdir", path=os.defpath)} -p "{valgrind_dir}/theirs"'
    machine.add("dpkg-deb", f': > "$3/memcheck"; {theirs}')
    assert system_packages.unpack_arm64_valgrind()
    assert [file.name for file in valgrind_dir.iterdir()] == ["theirs"]


def test_it_may_do_so_on_xfs_too(machine, valgrind_dir, monkeypatch):
    """A rename onto a directory that is not empty fails there with EEXIST, not ENOTEMPTY."""

    def rename(_, directory):
        (directory / "theirs").mkdir(parents=True)
        raise FileExistsError

    monkeypatch.setattr(Path, "rename", rename)
    assert system_packages.unpack_arm64_valgrind()


def test_a_file_in_the_place_of_the_directory_is_not_taken_for_the_packages(machine):
    (place := machine.directory / "unpacked").touch()
    with debian.archive() as archive, pytest.raises(NotADirectoryError):
        archive.unpack(["valgrind"], place)


def test_nor_is_a_link_to_an_empty_directory(machine, valgrind_dir, capfd):
    (empty := machine.directory / "empty").mkdir()
    valgrind_dir.parent.mkdir(parents=True)
    valgrind_dir.symlink_to(empty)
    assert not system_packages.unpack_arm64_valgrind()
    assert "Not a directory" in capfd.readouterr().err


def test_a_valgrind_that_cannot_be_had_leaves_nothing_behind(machine, valgrind_dir, capfd):
    machine.add("apt-get", "echo 'E: Unable to locate package valgrind' >&2; exit 100")
    assert not system_packages.unpack_arm64_valgrind()
    assert "Unable to locate package" in capfd.readouterr().err
    assert not valgrind_dir.exists()


def test_the_variable_forbids_unpacking_valgrind(machine, valgrind_dir, monkeypatch):
    monkeypatch.setenv("PQV8_NO_SUDO", "1")
    assert not system_packages.unpack_arm64_valgrind()
    assert machine.commands() == [] and not valgrind_dir.exists()


def test_the_avr_tools_are_noticed_one_by_one(machine):
    assert system_packages.missing_for_avr() == ["gcc-avr", "avr-libc", "simavr", "libsimavr-dev"]
    machine.add("avr-gcc", "exit 1")
    machine.add("simavr")
    machine.add("cc")
    assert system_packages.missing_for_avr() == ["avr-libc"]


def test_only_a_command_that_names_an_avr_needs_them(tmp_path):
    files = {
        "uno.yml": "architecture: AVR\ncflags: -mmcu=atmega328p\n",
        "lab.yml": "boards:\n- platform: uno.yml\n",
        "chips.yml": "boards: [{platform: 'atmega128'}]\n",
        "pis.yml": "boards: [{platform: rpi4}]  # see pis.yml\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    named = [system_packages.names_an_avr(["--boards", str(tmp_path / name)]) for name in files]
    assert named == [True, True, True, False]
    for command in ("-p atmega128", "--platform=rpi4,ATmega128", "-patmega128"):
        assert system_packages.names_an_avr(command.split())
    assert not system_packages.names_an_avr(["lightweight", "-p", "rpi4", "--impl", "avr"])
