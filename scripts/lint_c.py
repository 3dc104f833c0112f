"""Run clang-format and clang-tidy on all C, as it is compiled for AArch64."""

import argparse
import os
import platform
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from crypto_sign.snova.generate.render import is_generated
from mupq import paths, pins
from mupq.build import adapter
from mupq.discover import Implementation, discover, find, kernels
from mupq.errors import MupqError
from mupq.kinds import KINDS, SIGN, Kind

_C_DIRECTORIES = (
    "common",
    *(kind.directory for kind in KINDS.values()),
    "mupq/export",
    "rivals",
    "tests",
)
_FIXTURES = paths.data_root() / "tests/variants/fixtures"  # users' code, kept unedited
# NAME/api.h stands in for a scheme in the adapter NAME.c, whose kind has none in this tree.
_SAMPLE_APIS = Path(__file__).with_name("sample_apis")
# SNOVA's sources are the same for every scheme. These cover each rank, key and stream.
_SNOVA_SAMPLE = (
    "snova-28-17-16-2-esk",
    "snova-25-8-16-3-ssk",
    "snova-24-5-16-4-esk",
    "snova-r3-v-k",
)
# So are the kernels for each family of PQClean's. Rainbow's differ by field.
_KERNEL_SAMPLES = {
    "kyber": ("ml-kem-512",),
    "saber": ("lightsaber",),
    "rainbow": ("rainbowI-classic", "rainbowIII-classic"),
}
# Each file of rivals/, and an implementation with whose headers it is compiled.
_RIVAL_SAMPLES = {
    "aws-lc/platform.c": "ml-kem-512/mlkem-native",
    "liboqs/mayo_stream.c": "mayo-1/neon",
    "liboqs/uov_streams.c": "ov-Ip/neon",
    "mldsa-native/api.c": "ml-dsa-44/mldsa-native",
    "mlkem-native/api.c": "ml-kem-512/mlkem-native",
}

_PORTABLE = "-DPQV8_PORTABLE"
_USUAL_TIER = "-march=armv8-a+crypto"
_LIBRARY_BUILDS = (_PORTABLE, "-march=armv8-a", _USUAL_TIER, "-march=armv8.2-a+crypto+sha3")
_FLAGS = ("-std=c11", "-Wall", "-Wextra", "-Wpedantic")
_PROBE_FLAGS = (f"-I{paths.harness_dir() / 'constant_time'}", "-DPQV8_PROBE_TIMED=1")
_TARGET = ("--target=aarch64-linux-gnu",) if sys.platform == "linux" else ()
_AVR = ("--target=avr", "-mmcu=atmega128", "-ffreestanding", "-D__AVR_DEVICE_NAME__=atmega128")

Command = list[str]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="check only the files below these")
    roots = [path.resolve() for path in parser.parse_args().paths]
    roots = roots or [paths.data_root() / name for name in _C_DIRECTORIES]
    files = [file for root in roots for file in _c_files(root)]
    if not files:
        parser.error("no C files there")

    commands = [[_tool("clang-format"), "--dry-run", "--Werror", *map(str, files)]]
    commands += _tidy_commands([file for file in files if file.suffix == ".c"])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        complaints = [text for text in pool.map(_complaint, commands) if text]
    # A warning in a header comes back from every file that includes it.
    for text in dict.fromkeys(complaints):
        print(text)
    print(f"{len(files)} C files, {len(commands)} checks, {len(complaints)} with warnings")
    return 1 if complaints else 0


def _c_files(root: Path) -> list[Path]:
    found = [root] if root.is_file() else sorted(root.rglob("*.[ch]"))
    return [file for file in found if not is_generated(file) and _FIXTURES not in file.parents]


def _tidy_commands(sources: Sequence[Path]) -> Iterator[Command]:
    sample = [
        implementation
        for implementation in discover().implementations
        if implementation.scheme.name in _SNOVA_SAMPLE
        or "snova" not in implementation.scheme.groups
    ]
    common = paths.common_dir()
    for source in sources:
        for flags in _builds_of(source, sample):
            compiler = [*_TARGET, *_FLAGS, *flags, f"-I{common}"]
            yield [_tool("clang-tidy"), "--quiet", str(source), "--", *compiler]


def _builds_of(source: Path, sample: Sequence[Implementation]) -> list[list[str]]:
    for family in _KERNEL_SAMPLES:
        is_its_test = source.parent.name == "kernels" and source.name.startswith(f"{family}_")
        is_its_test |= source == kernels.shipped(family)
        if is_its_test or source.is_relative_to(*paths.data_root().glob(f"crypto_*/{family}")):
            return _pinned_builds(
                tuple(f"{each}/aarch64-kernels" for each in _KERNEL_SAMPLES[family])
            )
    if source.is_relative_to(paths.rivals_dir()):
        return _pinned_builds((_RIVAL_SAMPLES[source.relative_to(paths.rivals_dir()).as_posix()],))
    if source == kernels.shipped(kernels.SYMMETRIC):
        return [[_USUAL_TIER, *_PROBE_FLAGS]]
    if source.parent == paths.common_dir():
        return [[flag] for flag in _LIBRARY_BUILDS]
    if source.parent == paths.harness_dir() / "avr":
        return [list(_AVR)]
    if source.parent == paths.harness_dir() / "simavr":  # whose headers are this machine's
        return [[f"--target={platform.machine()}-linux-gnu"] if _TARGET else []]
    for kind in KINDS.values():
        if source == kind.adapter and not kind.functions:
            fullest = max((e for e in sample if e.scheme.kind == kind), key=lambda e: len(e.claims))
            includes = (f"-I{directory}" for directory in fullest.include_dirs)
            return [[_USUAL_TIER, *includes, *adapter.claim_flags(fullest)]]
        if source == kind.adapter:
            return [[_USUAL_TIER, *_binding(kind)]]
    if (_SAMPLE_APIS / source.stem).is_dir():
        return [[_USUAL_TIER, f"-I{_SAMPLE_APIS / source.stem}"]]
    # The harness and the tests' programs belong to no scheme, but some include one's api.h.
    owners = [each for each in sample if source in each.sources]
    if owners and owners[0].scheme.kind.is_cipher:  # the smallest and the largest set will do
        owners = [owners[0], owners[-1]]
    probed = [each for each in sample if each.kernels == source and not each.base]
    return [
        [
            _PORTABLE if owner.portable_symmetric else _USUAL_TIER,
            *(f"-I{directory}" for directory in owner.include_dirs),
            *(_PROBE_FLAGS if probed else ()),
        ]
        for owner in owners or probed or [each for each in sample if each.scheme.kind == SIGN][-1:]
    ]


def _binding(kind: Kind) -> list[str]:
    """Return flags that stand in for the binding, with which the build compiles an adapter."""
    sizes = [f"-DHARNESS_{name}=32" for name in (*kind.sizes, *kind.prepared.macros)]
    functions = [
        f"-Dharness_{each.name}=((int (*)({each.parameters}))0)" for each in kind.functions
    ]
    return [*sizes, *functions, "-DPQV8_DETACHED_API", "-DPQV8_PREPARED_KEYS"]


@cache
def _pinned_builds(labels: tuple[str, ...]) -> list[list[str]]:
    """List the builds of our code for pinned trees, whose headers are the system's: no warnings."""
    try:
        catalog = find((), labels)
    except MupqError as error:
        print(f"clang-tidy skips {', '.join(labels)}. {error}")
        return []
    if catalog.failures:
        raise SystemExit("\n".join(problem.message for problem in catalog.failures))
    return [
        [
            _USUAL_TIER,
            *(f"-D{define}" for define in each.defines),
            *(f"-{'isystem' if pins.project_of(d) else 'I'}{d}" for d in each.include_dirs),
            *_PROBE_FLAGS,
        ]
        for each in catalog.implementations
    ]


def _tool(name: str) -> str:
    """Find the pinned version beside this Python: others format and warn differently."""
    return str(Path(sys.executable).with_name(name))


def _complaint(command: Command) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 0:
        return ""
    return done.stdout.strip() or done.stderr.strip() or f"{command[0]}: status {done.returncode}"


if __name__ == "__main__":
    sys.exit(main())
