"""The method `valgrind`: Memcheck follows the secrets as if they were uninitialised memory."""

import os
import shlex
import tempfile
from dataclasses import replace
from pathlib import Path
from shutil import which
from xml.etree import ElementTree

from mupq import paths
from mupq.boards import Board, Target
from mupq.build import Configuration, configure
from mupq.build.toolchain import ask, split_words
from mupq.constant_time import driver
from mupq.constant_time.model import Finding, NotCheckedError, Subject
from mupq.constant_time.places import describe
from mupq.errors import MupqError
from mupq.profile.program import short_name

_INSTALL_HINT = "On Debian or Ubuntu: sudo apt-get install valgrind"
_CRYPTO = frozenset(("aes", "pmull", "sha2"))  # the most that Valgrind decodes
_STACK_BYTES = 256 << 20
_SLOWDOWN = 10  # roughly, against QEMU
_MOST_LISTED = 8
_LEAKS = {
    "UninitCondition": "a branch depends on the secret",
    "UninitValue": "an address depends on the secret",
}


def host_configuration(traced: Configuration, host: Board, cflags: str) -> Configuration:
    """The build for this machine that is nearest to the one asked for."""
    if host.operating_system != "Linux":
        raise NotCheckedError("Valgrind needs Linux")
    if not which("valgrind"):
        raise NotCheckedError(f"Valgrind is not installed. {_INSTALL_HINT}")
    board = replace(host, cflags=(), tune=(), features=frozenset())
    if host.architecture == "aarch64":
        crypto = host.features & traced.target.board.features >= _CRYPTO
        march = f"-march=armv8-a{'+crypto' if crypto else ''}"
        features = frozenset(("asimd", *(_CRYPTO if crypto else ())))
        board = replace(board, cflags=(march,), features=features)

    flags = [flag for flag in split_words("--cflags", cflags) if not flag.startswith("-m")]
    header = paths.common_dir() / "constant_time" / "declassify.h"
    flags += ["-gdwarf-4", "-include", str(header)]  # Valgrind 3.19 cannot read clang's DWARF 5
    native = traced.target.board.architecture == host.architecture
    cc = shlex.join(traced.toolchain.cc) if native else traced.toolchain.family
    try:
        built = configure(
            Target(board, "local"), traced.optimisation, traced.lto, cc, shlex.join(flags)
        )
    except MupqError as error:
        raise NotCheckedError(f"there is no such build for this machine: {error}") from error
    try:
        ask([*built.toolchain.cc, "-include", "valgrind/memcheck.h", "-E", "-x", "c", os.devnull])
    except MupqError as error:
        raise NotCheckedError(f"valgrind/memcheck.h is missing. {_INSTALL_HINT}") from error
    return replace(built, symmetric=traced.symmetric, pqclean_common=traced.pqclean_common)


def check(subject: Subject) -> Finding:
    # Memcheck judges a path for all values at once. A retry takes both ways out of an attempt.
    secrets = subject.secrecy.retrying_secrets[:1] or (driver.FIRST_RANDOM_SECRET,)
    with tempfile.TemporaryDirectory() as directory:
        file = Path(directory) / "report.xml"
        runner = ["valgrind", "--command-line-only=yes", "--tool=memcheck", "-q", "--vgdb=no"]
        runner += ["--xml=yes", f"--xml-file={str(file).replace('%', '%%')}"]
        runner += [f"--main-stacksize={_STACK_BYTES}", f"--max-stackframe={_STACK_BYTES}"]
        patient = replace(subject, patience=subject.patience * _SLOWDOWN)
        output = driver.start(patient, runner, "valgrind", secrets)
        try:
            report = ElementTree.parse(file).getroot()
        except (OSError, ElementTree.ParseError) as error:
            raise NotCheckedError(f"Valgrind did not finish: {output.stderr or error}") from error

    errors = [each for each in report.iter("error") if "Leak_" not in each.findtext("kind", "")]
    if leaks := list(dict.fromkeys(_words(subject, each) for each in errors[:_MOST_LISTED])):
        more = [f"and {len(errors) - _MOST_LISTED} more"] if len(errors) > _MOST_LISTED else []
        return Finding("fail", leaks[0], (*leaks[1:], *more))
    if report.findtext("fatal_signal/signame") == "SIGILL":
        raise NotCheckedError("Valgrind does not know one of its instructions")
    found = driver.regions(output, secrets)
    driver.require_secrets(subject, found)
    names = ", ".join(region.name for region in found)
    return Finding("pass", f"{names}; secret {secrets[0]}; built for {subject.toolchain.machine}")


def _words(subject: Subject, error: ElementTree.Element) -> str:
    what = _LEAKS.get(error.findtext("kind", "")) or error.findtext("what", "an error")
    frames = error.findall("stack[1]/frame")
    # In the C library, it is the caller that tells the reader something.
    own = [each for each in frames if each.findtext("obj") == str(subject.program.resolve())]
    if not own:
        return what
    function = short_name(own[0].findtext("fn", "?"), subject.implementation.namespace)
    source = f"{own[0].findtext('file', '?')}:{own[0].findtext('line', '?')}"
    if own[0] is not frames[0]:
        return f"{what}, in {frames[0].findtext('fn', 'a library')}, from {function} ({source})"
    place = describe(subject, int(own[0].findtext("ip", "0"), 16))
    return f"{what}, in {function} ({source}), at {place}"
