"""Compiling and running small programs for a board, whatever machine the tests are on."""

import subprocess

from mupq.boards import choose_target, find_board
from mupq.build import configure
from mupq.build.sanitizers import SanitizerStartError, sanitized
from mupq.errors import MupqError
from tests.support import needs
from tests.support.record import version_number

TIERS = ("armv8-a", "armv8-a+crypto", "armv8.2-a+sha3")


def configuration_for(platform, **options):
    """Skips the test if QEMU or the compiler is missing. Any other fault fails it."""
    if platform not in (None, "native"):
        find_board(platform)
    try:
        target = choose_target(platform)
    except MupqError:
        needs.qemu()
        raise
    if options.get("cc") in ("gcc", "clang"):
        needs.tool(options["cc"])
    return configure(target, **options)


def emulated_configuration(platform):
    """Skips the test where this machine runs the platform itself, and so counts no instructions."""
    needs.qemu()
    configuration = configuration_for(platform)
    if not configuration.target.emulated:
        needs.lack("emulation", f"this machine runs {platform or 'the default board'} itself")
    return configuration


def is_compiler_of(run, cc):
    """Whether `cc` has the version that the stored run was built with."""
    ours = configuration_for("armv8-a+crypto", cc=cc).toolchain.version
    return version_number(ours) == version_number(run.toolchain.version)


def require_compiler_of(run, cc):
    if not is_compiler_of(run, cc):
        needs.lack("Debian 12's tools", f"the stored counts are of {run.toolchain.version}")


def sanitized_for(platform, **options):
    """Skips the test where the sanitizers cannot start even an empty program."""
    try:
        return sanitized(configuration_for(platform, **options))
    except SanitizerStartError as error:
        needs.lack("sanitizers that start", str(error))


def output_of(command, cwd=None, env=None):
    done = subprocess.run(
        [str(word) for word in command], cwd=cwd, env=env, capture_output=True, timeout=600
    )
    assert done.returncode == 0, f"{command} gave {done.returncode}:\n{done.stderr.decode()}"
    return done.stdout


def command_for(configuration, program):
    return [*configuration.target.launcher, program]


def run_program(configuration, program):
    return output_of(command_for(configuration, program))
