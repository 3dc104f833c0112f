"""The README's example is compiled as C and as C++, and linked beside another export."""

import pytest

from tests.export.compiling import compile_folder, example_of, link_and_run
from tests.support.boards import configuration_for, output_of
from tests.support.toys import write_scheme


@pytest.mark.system
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("toy/ref", "snova-r3-i-s/ref"),
        pytest.param("ml-kem-512/clean", "ml-dsa-44/clean", marks=pytest.mark.system),
    ],
)
def test_the_examples_run_as_c_and_cpp_beside_another_export(cli, toy_tree, first, second):
    configuration = configuration_for("native", cc="clang", optimisation="debug")
    write_scheme(toy_tree, "toy")
    folders, objects = [toy_tree.with_name(name) for name in ("first", "second")], []
    for label, folder in zip((first, second), folders, strict=True):
        scheme, implementation = label.split("/")
        choice = ("--impl", implementation, "--schemes-from", toy_tree)
        outcome = cli("export", scheme, folder, *choice)
        assert outcome.status == 0, outcome.stderr
        objects += compile_folder(configuration, folder)

    for folder in folders:
        for name in ("example.c", "example.cpp"):
            (folder / name).write_text(example_of(folder))
            output_of([*configuration.toolchain.cc, "-Wall", "-Werror", "-c", name], cwd=folder)
            own = [folder / "example.o", folder / "randombytes.o"]
            link_and_run(configuration, folder, [*own, *objects])
