"""Compiles exported folders as a user would, with none of the framework's flags."""

import re
from pathlib import Path

from mupq import tools
from tests.support.boards import output_of, run_program


def compile_folder(configuration, folder):
    """The objects, except the OS RNG's."""
    compiler = [*configuration.toolchain.cc, *configuration.cflags]
    sources = [file.name for file in folder.glob("*.[cS]")]
    output_of([*compiler, "-c", *sources], cwd=folder)
    objects = [(folder / name).with_suffix(".o") for name in sources if name != "randombytes.c"]
    assert len(set(objects)) == len(objects)
    return objects


def link_and_run(configuration, folder, inputs):
    program = folder / "program"
    compiler = [*configuration.toolchain.cc, *configuration.ldflags]
    output_of([*compiler, "-I", folder, *inputs, "-o", program])
    return run_program(configuration, program)


def example_of(folder):
    introduction = (folder / "README.md").read_text().partition("\n## ")[0]
    [example] = re.findall(r"```c\n(.*?)```", introduction, re.DOTALL)
    assert len(example.splitlines()) == 10
    return example


def transcript(configuration, folder):
    main = Path(__file__).with_name("transcript.c")
    return link_and_run(configuration, folder, [main, *compile_folder(configuration, folder)])


def defined_symbols(configuration, objects):
    nm = tools.find(f"{configuration.toolchain.machine}-nm", "nm")
    listing = output_of([nm, "-g", "--defined-only", *objects]).decode()
    return set(re.findall(r"^[0-9a-f]+ \w _?(\S+)$", listing, re.MULTILINE))
