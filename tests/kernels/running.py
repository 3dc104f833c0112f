"""Links a scheme's objects with property.c, and runs the program."""

import subprocess

from mupq.build.plan import archive_name, prepare
from tests.kernels.families import HERE, PLATFORM, properties_of
from tests.support.boards import command_for, configuration_for, output_of
from tests.support.probes import built_for


def built_with(configuration, implementation):
    """Build the objects that bench measures, and give the command that compiles a file for them."""
    built = built_for(configuration, implementation)
    flags = prepare(configuration, implementation).flags
    return built.objects, [*configuration.toolchain.cc, *configuration.cflags, *flags]


def run_properties(implementation, directory, arguments=(), **options):
    """Link and run the family's properties, or the source and flags in `arguments`."""
    configuration = configuration_for(PLATFORM, **options)
    objects, compiler = built_with(configuration, implementation)
    library = archive_name(False)
    arguments = arguments or [properties_of(implementation.scheme.name)]
    inputs = [HERE / "property.c", *arguments, *objects]
    inputs.append(configuration.directory / library)
    program = directory / "properties"
    output_of([*compiler, "-O1", *configuration.ldflags, "-o", program, *inputs])

    command = command_for(configuration, program)
    return subprocess.run(command, capture_output=True, text=True, timeout=1800, check=False)
