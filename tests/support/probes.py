"""Links a small program of the tests' own with an implementation, in the harness's place."""

from pathlib import Path

from mupq import paths
from mupq.boards import choose_target
from mupq.build import build, configure, skip_reason
from mupq.build.plan import archive_name
from mupq.connect import connect
from mupq.run import Harness
from tests.support import needs
from tests.support.boards import command_for, output_of


def built_for(configuration, implementation):
    board = configuration.board
    if skip_reason(implementation, board) and board.architecture.name != "aarch64":
        needs.qemu()  # without which the default board is this machine
    assert not skip_reason(implementation, board)
    [built] = build(configuration, [implementation])
    assert not built.error, built.error
    return built


def harness_for(configuration, implementation):
    program = built_for(configuration, implementation).program
    return Harness(connect(configuration.target), program)


def probe_command(implementation, sources, directory, configuration=None, flags=()):
    """The command that runs `sources`, which are paths of C files or objects."""
    configuration = configuration or configure(choose_target(None))
    built = built_for(configuration, implementation)

    portable = implementation.portable_symmetric
    archive = archive_name(portable)
    program = directory / "probe"
    command = [*configuration.toolchain.cc, *configuration.cflags, *configuration.ldflags, *flags]
    # A variant is compiled from a flat copy, whose headers have its own namespace.
    copies = sorted({each.parent / "sources" for each in built.objects})
    directories = [*filter(Path.is_dir, copies), *implementation.include_dirs, paths.common_dir()]
    command += [*(f"-I{each}" for each in directories), "-o", program]
    output_of([*command, *sources, *built.objects, configuration.directory / archive])
    return command_for(configuration, program)
