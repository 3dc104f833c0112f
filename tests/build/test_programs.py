import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from mupq import paths
from mupq.build import HASHING, PLAIN, build, code_size, executor
from mupq.connect.qemu import build_plugin
from mupq.errors import MupqError
from mupq.store import CodeSize
from tests.support import needs
from tests.support.boards import configuration_for
from tests.support.toys import read_scheme, write_scheme

BOTH = (PLAIN, HASHING)
UNUSED_VARIABLE = "int f(void) { int unused; return 0; }\n"


@pytest.fixture(scope="module")
def native():
    return configuration_for("native")


def build_scheme(configuration, directory, linked_as=(PLAIN,)):
    """The outcomes by name, and how many steps had to run."""
    steps = []
    implementations = read_scheme(directory).implementations
    outcomes = build(configuration, implementations, linked_as, lambda done, _: steps.append(done))
    return {built.implementation.name: built for built in outcomes}, len(steps)


def test_a_second_build_does_nothing(native, toy_tree):
    toy, other = write_scheme(toy_tree, "toy"), write_scheme(toy_tree, "other")
    first, steps = build_scheme(native, toy, BOTH)
    assert steps >= 4
    assert all(os.access(program, os.X_OK) for program in first["ref"].programs.values())
    # common/ and the harness are there: one source, the adapter and two links remain.
    assert build_scheme(native, other, BOTH)[1] == 4
    assert build_scheme(native, toy, BOTH) == (first, 0)


def test_an_edit_is_seen_even_with_an_old_timestamp(native, toy_tree):
    files = {"word.h": '#define WORD "first word"', "w.c": '#include "word.h"\nchar w[] = WORD;'}
    toy = write_scheme(toy_tree, "toy", {"ref": files})
    program = build_scheme(native, toy)[0]["ref"].program
    assert b"first word" in program.read_bytes()
    (toy / "ref/word.h").write_text('#define WORD "other word"')
    os.utime(toy / "ref/word.h", (1e9, 1e9))
    build_scheme(native, toy)
    assert b"other word" in program.read_bytes()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("int f(void) { return no_such_name; }", "no_such_name"),
        ("int no_such_function(void); int f(void) { return no_such_function(); }", "no_such_fun"),
        ("int crypto_sign(void) { return 0; }", "crypto_sign"),
    ],
)
def test_an_error_fails_one_implementation_and_leaves_no_program(native, toy_tree, source, message):
    toy = write_scheme(toy_tree, "toy", {"ref": {}, "bad": {}})
    before, _ = build_scheme(native, toy, BOTH)
    (toy / "bad/extra.c").write_text(source)
    for _ in range(2):
        after, _ = build_scheme(native, toy)
        assert message in after["bad"].error
        assert after["bad"].programs == {}
        assert not any(program.exists() for program in before["bad"].programs.values())
        assert after["ref"].program.exists()

    (toy / "bad/extra.c").unlink()
    assert build_scheme(native, toy, BOTH)[0] == before
    assert all(program.exists() for program in before["bad"].programs.values())


def test_warnings_are_errors_only_in_our_own_code(toy_tree, tmp_path, monkeypatch):
    checkout = tmp_path / "checkout"
    shutil.copytree(paths.common_dir(), checkout / "common")
    monkeypatch.setattr(paths, "data_root", lambda: checkout)
    monkeypatch.setenv("PQV8_BUILD_DIR", str(tmp_path / "build"))
    strict = replace(configuration_for("native", optimisation="debug"), strict=True)
    files = {"ref": {"extra.c": UNUSED_VARIABLE}}
    ours = write_scheme(checkout / "crypto_sign", "toy", files)
    theirs = write_scheme(toy_tree, "toy", files)
    assert "unused" in build_scheme(strict, ours)[0]["ref"].error
    program = build_scheme(strict, theirs)[0]["ref"].program

    (checkout / "common/extra.c").write_text(UNUSED_VARIABLE)
    with pytest.raises(MupqError, match=r"(?s)common/ does not build.*unused"):
        build_scheme(strict, theirs)
    assert not program.exists()


@pytest.mark.parametrize(
    ("cc", "lto"),
    [
        ("gcc", False),
        *(pytest.param(cc, True, marks=pytest.mark.system) for cc in ("gcc", "clang")),
    ],
)
def test_code_size_counts_the_schemes_own_sections(toy_tree, cc, lto):
    configuration = configuration_for("armv8-a+crypto", cc=cc, lto=lto)
    extra = "const char table[4096] = {1};\nchar state[512] = {1};\nchar zeros[256] = {0};\n"
    toy = write_scheme(toy_tree, "toy", {"ref": {}, "big": {"extra.c": extra}})
    built, _ = build_scheme(configuration, toy, BOTH)
    small = code_size(configuration, built["ref"])
    assert 100 < small.text < 1500  # Keccak alone is larger
    assert (small.data, small.bss) == (0, 0)
    assert code_size(configuration, built["big"]) == CodeSize(small.text + 4096, 512, 256)


def test_a_second_command_waits_for_the_first(native, toy_tree):
    write_scheme(toy_tree, "toy")
    command = [sys.executable, "-m", "mupq", "build", "-p", "native", "toy"]
    with executor.locked(native.directory):
        process = subprocess.Popen(
            [*command, "--schemes-from", toy_tree],
            cwd=paths.data_root(),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        assert "Waiting for another build" in process.stderr.readline()
        assert process.poll() is None
    stdout, stderr = process.communicate(timeout=300)
    assert process.returncode == 0, stderr
    assert os.access(stdout.strip(), os.X_OK)


def test_a_failure_of_ninja_itself_is_never_taken_for_success(tmp_path):
    step = executor.Step("out", ("true",), inputs=("never-made",))
    with pytest.raises(MupqError, match="never-made"):
        executor.LOCAL.run(tmp_path, [step])


@needs.on_linux
def test_the_plugin_is_built_once():
    plugin = build_plugin()
    built_at = plugin.stat().st_mtime_ns
    assert b"qemu_plugin_install" in plugin.read_bytes()
    assert build_plugin().stat().st_mtime_ns == built_at


def test_the_harness_stays_c11_under_the_users_older_standard(toy_tree):
    flags = "-std=c99 -Werror=implicit-function-declaration"
    lenient = replace(configuration_for("native", optimisation="debug", cflags=flags), strict=False)
    assert build_scheme(lenient, write_scheme(toy_tree, "toy"))[0]["ref"].error == ""
