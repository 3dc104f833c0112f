"""An export has prepared keys, with their example, KAT and stack, exactly if they are claimed."""

import re
import shlex
from dataclasses import replace

import pytest

from mupq import paths, store
from mupq.export import kat
from mupq.kinds import SIGN
from tests.export.compiling import defined_symbols, link_and_run
from tests.export.test_kat import readme_of, run_kat, stack_in
from tests.export.test_pqclean_layout import pqclean_common
from tests.support import prepared_toy, toys
from tests.support.boards import configuration_for, output_of

SCHEME = "snova-r3-i-s"
OPERATIONS = (*SIGN.operations, *SIGN.prepared.operation_names)
DEEP = "volatile char frame[300000]; frame[0] = 0; (void)frame[0];"


@pytest.fixture
def export(cli, tmp_path):
    def run(*argv, folder=tmp_path / "out"):
        outcome = cli("export", argv[0], folder, *argv[1:])
        assert outcome.status == 0 and "not passed" not in outcome.stderr, outcome.stderr
        return folder

    return run


def small_toy(**planted):
    files = prepared_toy.toy(**planted)
    return files | {"sign.c": toys.without_common(files["sign.c"])}


def prepared_example(folder):
    return re.search(r"## Prepared keys\n.*?```c\n(.*?)```", readme_of(folder), re.DOTALL)[1]


@pytest.mark.system
def test_a_toy_gets_the_example_the_stack_and_a_kat_that_notices(export, toy_tree):
    prepared_toy.write(toy_tree, {"ref": small_toy(sign=DEEP)})
    folder = export("toy", "--schemes-from", toy_tree)
    stack = stack_in(readme_of(folder))
    assert tuple(stack) == OPERATIONS and stack["sign"] < 300_000 <= stack["sign-prepared"]

    configuration = configuration_for("native", cc="clang", optimisation="debug")
    compiler, sources = configuration.toolchain.cc, list(folder.glob("*.c"))
    for name in ("example.c", "example.cpp"):
        (folder / name).write_text(prepared_example(folder))
        output_of([*compiler, "-Wall", "-Wextra", "-Werror", "-c", name], cwd=folder)
        link_and_run(configuration, folder, [folder / "example.o", *sources])

    sound = (folder / "prepared.c").read_text()
    for mark, fault, cause in [
        ("VERIFY", "return 0;", "verify-prepared accepted"),
        ("PREPARED_PK", "ppk[1] ^= 1;", "verify-prepared returned -1"),
        ("PREPARED_SK", "psk[1] ^= 1;", "another signature"),
    ]:
        (folder / "prepared.c").write_text(sound.replace(f"/* {mark} */", fault))
        done = run_kat(folder, configuration)
        assert done.returncode == 1 and cause in done.stdout, done


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Replaces the published run by one with this stack for the prepared operations."""

    def write(stack):
        run = store.load(paths.data_root() / kat.PUBLISHED_RUN)
        prepared = store.Prepared({}, stack=stack) if stack else None
        results = (replace(r, prepared=prepared) for r in run.results if r.scheme == SCHEME)
        store.save(replace(run, results=tuple(results)), tmp_path / "run.json")
        monkeypatch.setattr(kat, "PUBLISHED_RUN", tmp_path / "run.json")

    return write


def test_the_published_stack_is_stated_only_if_it_covers_them(
    cli, export, publish, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", "")  # so that nothing can be measured
    publish(dict.fromkeys(SIGN.prepared.operation_names, 1234))
    stack = stack_in(readme_of(export(SCHEME)))
    assert tuple(stack) == OPERATIONS and stack["sign-prepared"] == 1234

    publish({})
    assert cli("export", SCHEME, tmp_path / "unmeasured").status == 0
    assert "has not been measured" in readme_of(tmp_path / "unmeasured")


def test_without_the_claim_there_is_no_trace_of_them(export):
    folder = export("snova-24-5-16-4-esk")
    assert "repared" not in readme_of(folder) and not list(folder.glob("prepared*"))


@pytest.mark.system
@pytest.mark.parametrize("is_claimed", [True, False])
def test_a_variant_has_their_files_only_if_it_claims_them(export, toy_tree, is_claimed):
    """prepared.c needs a helper, which needs a header. It also needs what sign.c does."""
    files = small_toy(top='#include "helper.h"', prepared_sk="helper();")
    files["helper.h"] = "void helper(void);\n"
    files["helper.c"] = '#include "helper.h"\nvoid helper(void) {}\n'
    prepared_toy.write(toy_tree, {"ref": files})
    prepared_toy.write_variant(toy_tree, "mine", "claims: [prepared-keys]\n" * is_claimed, {})
    folder = export("toy", "--impl", "mine", "--schemes-from", toy_tree)
    left_out = {name for name in files if not (folder / name).exists()}
    assert left_out == (set() if is_claimed else {"prepared.c", "helper.c", "helper.h"})
    assert ("sign-prepared" in stack_in(readme_of(folder))) == is_claimed
    assert ("Do not\ncall those functions" in readme_of(folder)) != is_claimed


@pytest.mark.system
@pytest.mark.parametrize(
    "implementation", ["aarch64", pytest.param("ref", marks=pytest.mark.exhaustive)]
)
def test_snovas_library_gives_them_only_to_a_program_that_calls_them(
    export, tmp_path, implementation
):
    configuration, common = configuration_for("armv8-a+crypto"), pqclean_common(tmp_path)
    choice = (SCHEME, "--impl", implementation, "--layout", "pqclean")
    folder = export(*choice, folder=tmp_path / "crypto_sign" / SCHEME) / implementation
    toolchain = configuration.toolchain
    tools = [f"CC={shlex.join(toolchain.cc)}", f"AR={toolchain.archiver(lto=False)}"]
    output_of(["make", "-C", folder, *tools, f"EXTRAFLAGS={shlex.join(configuration.cflags)} -O1"])
    libraries = [
        *folder.glob("*.a"),
        *(common / f"{name}.c" for name in ("fips202", "randombytes")),
    ]
    theirs = defined_symbols(configuration, list(folder.glob("prepared*.o")))

    def symbols_of(program):
        (tmp_path / "main.c").write_text(program)
        link_and_run(configuration, folder, [tmp_path / "main.c", *libraries])
        return defined_symbols(configuration, [folder / "program"])

    assert len(theirs) >= 4 and theirs <= symbols_of(prepared_example(folder))
    plain = symbols_of(SIGN.example)
    assert not plain & theirs and not any(name.endswith(SIGN.prepared.functions) for name in plain)


@pytest.mark.system
@pytest.mark.parametrize(
    ("implementation", "platform"),
    [("ref", "native"), pytest.param("aarch64", "armv8-a+crypto", marks=pytest.mark.exhaustive)],
)
def test_snova_passes_the_kat_with_them(export, publish, implementation, platform):
    configuration = configuration_for(platform)
    publish(dict.fromkeys(SIGN.prepared.operation_names, 1234))  # which saves a trial build
    folder = export(SCHEME, "--impl", implementation)
    done = run_kat(folder, configuration)
    assert done.returncode == 0 and tuple(stack_in(done.stdout)) == OPERATIONS, done
