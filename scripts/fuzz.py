"""Fuzz verification and signing with libFuzzer, AddressSanitizer and UBSan."""

import argparse
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mupq import paths, tools
from mupq.boards import choose_target
from mupq.build import Built, Configuration, build, configure, skip_reason
from mupq.build.executor import directory_name, locked
from mupq.build.plan import archive_name, prepare
from mupq.build.sanitizers import sanitized
from mupq.cli import console, options
from mupq.errors import EXIT_FAILED, EXIT_OK, MupqError, UsageError
from mupq.kinds import SIGN
from mupq.run.protocol import sanitizer_report

TARGETS = ("verify", "sign")
_SOURCES = paths.data_root() / "tests" / "fuzz"
_DEFAULT_SCHEMES = ("snova-25-8-16-3-esk",)
# Tracing the comparisons as well would spend most of the time on loop counters.
_COVERAGE = ("-fsanitize=fuzzer-no-link", "-fno-sanitize-coverage=trace-cmp,stack-depth")
_MAX_INPUT_BYTES = 512
# Inputs at which the targets change lengths, signatures and keys from the first run on.
_SEEDS = (bytes(64), bytes(range(3, 67)), bytes([4] * 64), bytes([0, 0, *range(4, 66)]))


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        catalog = options.catalog(arguments, _DEFAULT_SCHEMES)
        configuration = _configuration(arguments.platform, arguments.runtime)
        board = configuration.board
        chosen = [
            each
            for each in catalog.implementations
            if each.scheme.kind is SIGN and not skip_reason(each, board)
        ]
        if not chosen:
            raise UsageError(f"no chosen signature scheme can run on {board.name}")
        passed = [
            _fuzz(configuration, built, target, arguments)
            for built in build(configuration, chosen)
            for target in arguments.target or TARGETS
        ]
    except MupqError as error:
        console.note(f"error: {error}")
        return error.exit_status
    return EXIT_OK if all(passed) and not (catalog.failures or catalog.missing) else EXIT_FAILED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python3 -m scripts.fuzz", description=__doc__)
    options.add_selection(parser)
    count = options.whole_number(1, 2**31 - 1)
    parser.add_argument("--target", choices=TARGETS, action="append", help="default: both")
    limit = parser.add_mutually_exclusive_group()
    limit.add_argument("--seconds", type=count, default=10, help="for each target (default: 10)")
    limit.add_argument("--runs", type=count, help="a number of inputs in place of a time")
    parser.add_argument("--seed", type=count, default=1, help="of the mutations (default: 1)")
    parser.add_argument(
        "--timeout", type=count, default=300, help="seconds for one input (default: 300)"
    )
    parser.add_argument("-p", "--platform", default="native", help="a board runs under QEMU")
    parser.add_argument(
        "--runtime", type=Path, metavar="DIR", help="an unpacked libclang-rt for the board's CPU"
    )
    return parser


def _configuration(platform: str, runtime: Path | None) -> Configuration:
    flags = shlex.quote(f"-resource-dir={_resources(runtime)}") if runtime else ""
    plain = configure(choose_target(platform), cc="clang", cflags=flags)
    configuration = sanitized(plain)
    return replace(configuration, cflags=(*configuration.cflags, *_COVERAGE))


def _resources(runtime: Path) -> Path:
    """Make a resource directory with clang's own headers and the libraries from `runtime`."""
    library = next(runtime.resolve().rglob("libclang_rt.fuzzer-*.a"), None)
    if library is None:
        raise UsageError(f"--runtime: there is no libclang_rt.fuzzer-*.a below {runtime}")
    headers = Path(tools.run(["clang", "-print-resource-dir"]), "include")
    directory = paths.build_root() / directory_name("clang-resources", (library, headers))
    directory.mkdir(parents=True, exist_ok=True)
    for name, place in (("include", headers), ("lib", library.parent.parent)):
        if not (directory / name).is_symlink():
            (directory / name).symlink_to(place)
    return directory


def _link(configuration: Configuration, built: Built, target: str) -> Path:
    c, implementation = configuration, built.implementation
    directory = c.directory
    program = built.program.with_name(f"fuzz-{target}")
    library = archive_name(implementation.portable_symmetric)
    command = [*c.toolchain.cc, *c.cflags, *c.ldflags, "-fsanitize=fuzzer", "-o", str(program)]
    if implementation.api_prefix:
        command.append(f"-DPQV8_NAMESPACE={implementation.api_prefix}")
    with locked(directory):
        command += prepare(c, implementation).flags
        command += map(str, (_SOURCES / f"{target}.c", *built.objects, directory / library))
        if not c.toolchain.mach_o:  # libFuzzer is C++, but needs no C++ compiler to be installed
            command += ["-nostdlib++", "-l:libstdc++.so.6"]
        tools.run([*command, "-lm"])
    return program


def _fuzz(
    configuration: Configuration, built: Built, target: str, arguments: argparse.Namespace
) -> bool:
    label = f"{built.implementation.label} {target}"
    if built.error:
        print(f"FAILED  {label}: it does not build:\n{built.error}")
        return False
    program = _link(configuration, built, target)
    command = [*configuration.target.launcher, str(program)]

    seeds = [program.with_name(f"seed-{number}") for number in range(len(_SEEDS))]
    for file, seed in zip(seeds, _SEEDS, strict=True):
        file.write_bytes(seed)
    settings = {"runs": arguments.runs} if arguments.runs else {"max_total_time": arguments.seconds}
    settings |= {"seed": arguments.seed, "timeout": arguments.timeout, "len_control": 0}
    settings |= {"max_len": _MAX_INPUT_BYTES, "artifact_prefix": f"{program.name}-"}
    settings |= {"seed_inputs": ",".join(file.name for file in seeds), "rss_limit_mb": 0}
    done = subprocess.run(
        [*command, *(f"-{name}={value}" for name, value in settings.items())],
        cwd=program.parent,
        env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"},
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    finished = re.search(r"^Done (\d+) runs in (\d+) second", done.stderr, re.MULTILINE)
    if done.returncode == 0 and finished:
        print(f"passed  {label}: {finished[1]} inputs in {finished[2]} s", flush=True)
        return True
    print(f"FAILED  {label}: {_cause(done.stderr)}", flush=True)
    if saved := re.search(r"Test unit written to (\S+)", done.stderr):
        print(f"        to repeat it: {shlex.join([*command, str(program.parent / saved[1])])}")
    return False


def _cause(stderr: str) -> str:
    fault = re.search(r"^FAULT: (.+)|ERROR: (libFuzzer: .+)", stderr, re.MULTILINE)
    return sanitizer_report(stderr) or (fault[1] or fault[2] if fault else stderr[-2000:])


if __name__ == "__main__":
    sys.exit(main())
