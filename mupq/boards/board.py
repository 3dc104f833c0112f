"""A board, and the file that describes it."""

import hashlib
import os
import re
import shlex
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mupq import paths, yamlfile
from mupq.boards.architectures import AARCH64, ARCHITECTURES, CORES, Architecture, core_with
from mupq.boards.core_model import bundled_cores, core_file
from mupq.boards.tuning import GENERIC, compiler_cores, fastest, first_tuned, split_core
from mupq.errors import MupqError, UsageError, suggest
from mupq.names import ARCHITECTURE_NAMES, FEATURE_NAMES, Aliases, meant_by, spelt

_KEYS = ("description", "architecture", "features", "cflags", "tune", "qemu-cpu", "timing")
_KEYS_TO_RECOGNISE = ("cores", "models", "generic")
_SUFFIXES = (".yml", ".yaml")
# Compilers switch these on in pairs.
_PAIRED_FEATURES = {"aes": "pmull", "sha3": "sha512"}
# Bundled files as a release had them, by the start of their SHA-256. A copy of one is not edited.
_RELEASED = {
    ("apple-m1", "e06497d661322a21"),
    ("apple-m2", "7ed52b3b089a33ad"),
    ("apple-m3", "8ee6ae17430a33da"),
    ("apple-m4", "048888c1d7f6ddc9"),
    ("cortex-a53-aes", "f9d392657d64d5ed"),
    ("graviton2", "740ffa23da46ae7f"),
    ("graviton3", "92b8a8ca1ee9bc5d"),
    ("graviton4", "077983e34fd44105"),
    ("rk3588", "36b31e6e2978d039"),
    ("rpi3", "9cc11e49654f8135"),
    ("rpi4", "28ad88edb119dd1c"),
    ("rpi5", "720ed79956117209"),
}


@dataclass(frozen=True)
class TimedCore:
    file: Path  # of its timing model
    cpus: frozenset[int] = frozenset()  # its numbers for --cpu; none if the board has no other kind


@dataclass(frozen=True)
class Board:
    name: str
    description: str
    architecture: Architecture
    operating_system: str  # "Linux", "Darwin" or "bare metal"
    features: frozenset[str]  # those of the architecture's that programs may use
    cflags: tuple[str, ...]
    qemu_cpu: str = ""  # the argument of QEMU's -cpu
    generic: bool = False  # stands for every machine with these features, not for one model
    tune: tuple[str, ...] = ()  # arguments of -mtune, best first
    tuned_for: str = GENERIC  # the core whose code it gets: a key of TUNED_CORES
    cores: frozenset[str] = frozenset()  # a machine that is this board has just these
    models: tuple[str, ...] = ()  # and a name that matches one of these globs
    timing: tuple[TimedCore, ...] = ()  # the first is modelled unless --cpu says otherwise
    features_at: str = ""  # the file and line that give the features, for messages
    warnings: tuple[str, ...] = ()  # what is doubtful in its file


def bundled_boards() -> dict[str, Board]:
    return {name: read_board(file) for name, file in _bundled_files().items()}


def bundled_names() -> list[str]:
    return list(_bundled_files())


def platform_named(word: str) -> str:
    """Return "native" or a bundled board's name as we spell it. A file's path stays as it is."""
    return word if os.path.isfile(word) else spelt(word, ["native", *bundled_names()])  # noqa: PTH113


def board_warnings(platform: str | None) -> tuple[str, ...]:
    """Return what is doubtful in a user's board file. What is wrong shows when it is used."""
    try:
        return find_board(platform).warnings if platform and platform != "native" else ()
    except MupqError:
        return ()


def architecture_of(platform: str | None) -> Architecture:
    """Return a platform's architecture. What is wrong with its file shows when it is used."""
    with suppress(MupqError):
        if platform and platform != "native":
            return find_board(platform).architecture
    return AARCH64


def find_board(name_or_path: str) -> Board:
    """Read the bundled board of this name, or else the file."""
    bundled = _bundled_files()
    if name_or_path in bundled:
        return read_board(bundled[name_or_path])
    if Path(name_or_path).is_file():
        return read_board(Path(name_or_path))
    near = suggest(name_or_path, ["native", *bundled])
    raise UsageError(
        f"no platform or board file is named '{name_or_path}'.{near} See pqv8 list --platforms."
    )


def read_board(path: Path) -> Board:
    board = yamlfile.read(path)
    board.refuse_keys_but((*_KEYS, *_KEYS_TO_RECOGNISE))
    architecture = AARCH64
    if named := board["architecture"]:
        architecture = ARCHITECTURES[_choices(named, ARCHITECTURES, ARCHITECTURE_NAMES)[0]]
    known, aliases = architecture.features, FEATURE_NAMES.get(architecture.name, {})
    features = {
        name for word in board["features"].words() for name in _choices(word, known, aliases)
    }
    features |= {_PAIRED_FEATURES[feature] for feature in features & _PAIRED_FEATURES.keys()}
    if board["generic"].boolean() and (board["cores"] or board["models"]):
        raise board["generic"].error("means any machine, so 'cores' and 'models' must go")
    cores = frozenset(map(_core, board["cores"].words()))
    try:
        defined, cflags = split_core(_flags(board["cflags"]))
    except UsageError as error:
        raise board["cflags"].error(f"cannot choose the code: {error}") from error
    tune, timing = tuple(map(_cpu, board["tune"].words())), _timing(board["timing"], cores)
    modelled = [core.file.stem for core in timing[:1]]
    return Board(
        name=_name(path),
        description=" ".join(board["description"].text("").split()),
        architecture=architecture,
        operating_system=architecture.operating_system,
        features=architecture.baseline | features,
        cflags=tuple(cflags),
        qemu_cpu=_cpu(board["qemu-cpu"]) if board["qemu-cpu"] else architecture.any_cpu,
        generic=board["generic"].boolean(),
        tune=tune,
        tuned_for=defined
        or first_tuned([*tune, *compiler_cores(cflags), *fastest(cores), *modelled]),
        cores=cores,
        models=_models(board["models"]),
        timing=timing,
        features_at=f"{path}:{board['features'].line}",
        warnings=tuple(board.warnings),
    )


def _choices(value: yamlfile.Value, allowed: Collection[str], aliases: Aliases) -> list[str]:
    meant = [name for name in meant_by(value.text(), aliases) if name in allowed]
    return meant or [value.choice(allowed)]


def _models(value: yamlfile.Value) -> tuple[str, ...]:
    """Return the globs. Models' names hold commas too, so a line is taken both whole and split."""
    whole = value.texts()
    if not value.is_text:
        return whole
    first, *others = yamlfile.comma_separated(whole[0])
    parts = [first]
    for piece in others:  # no space follows the comma in raspberrypi,4-model-b
        parts[-1:] = [parts[-1], piece.strip()] if piece[:1] == " " else [f"{parts[-1]},{piece}"]
    if len(parts) == 1:
        return whole
    value.warn(f"is read as one name and also as {len(parts)}; write a list in [ ] to say which")
    return (*whole, *(part for part in parts if part.strip("*")))


def _timing(value: yamlfile.Value, cores: frozenset[str]) -> tuple[TimedCore, ...]:
    """Read a core's name, or a CPU list for each of several. A board's only core is the default."""
    if not value:
        bundled = bundled_cores()
        return tuple(TimedCore(bundled[name]) for name in cores & set(bundled) if len(cores) == 1)
    if not value.is_mapping:
        if len(named := value.items()) != 1:
            raise value.error("must name one core, or give each its CPUs: {cortex-a76: 4-7, ...}")
        return (TimedCore(core_file(named[0])),)
    found: list[TimedCore] = []
    for name, numbers in value.fields().items():
        cpus = _cpus(numbers)
        if twice := [cpu for other in found for cpu in cpus & other.cpus]:
            raise numbers.error(f"has CPU {min(twice)}, which another core has too")
        found.append(TimedCore(core_file(numbers.holding(name)), cpus))
    return tuple(found)


def _cpus(value: yamlfile.Value) -> frozenset[int]:
    """Read a list such as 0-3, 6."""
    cpus: set[int] = set()
    for item in value.items() or [value]:
        span = re.fullmatch(r"([0-9]{1,4})(?:\s*[-\u2013]\s*([0-9]{1,4}))?", item.text(""))
        if not span or int(span[1]) > int(span[2] or span[1]):
            raise value.error("must give the numbers of its CPUs, such as 4-7 or [0, 2]")
        cpus.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return frozenset(cpus)


def _bundled_files() -> dict[str, Path]:
    files = (f for f in paths.platforms_dir().glob("[!.]*") if f.suffix.lower() in _SUFFIXES)
    # Of two with one stem, the .yml comes last and stays.
    return {f.stem: f for f in sorted(files, key=lambda f: (f.stem, f.suffix == ".yml"))}


def _name(path: Path) -> str:
    """Name a board after its file. An edited copy of a bundled one must not pass for that."""
    edited = False
    if bundled := _bundled_files().get(path.stem):
        text = path.read_bytes()
        is_released = (path.stem, hashlib.sha256(text).hexdigest()[:16]) in _RELEASED
        edited = text != bundled.read_bytes() and not is_released
    return f"{path.stem}-custom" if edited or path.stem == "native" else path.stem


def _flags(value: yamlfile.Value) -> tuple[str, ...]:
    if not value:
        raise value.error("is missing")
    flags: list[str] = []
    for entry in value.entries():
        try:
            split = shlex.split(entry.text())
        except ValueError as error:
            raise entry.error(f"cannot be split into flags: {error}") from error
        for flag in without_commas(split):
            # Only a flag such as -D or -mllvm is followed by an argument of its own.
            is_argument = flags and re.fullmatch(r"-[^=]+", flags[-1]) and flag[:1].isascii()
            if not flag.startswith("-") and not is_argument:
                raise entry.error(f"holds '{flag}', which does not start with '-'")
            flags.append(flag)
    return tuple(flags)


def without_commas(flags: Sequence[str]) -> list[str]:
    """Take out the commas that were put between flags. Those inside one, as in -Wl,-s, stay."""
    found: list[str] = []
    for flag in flags:
        rest = flag.removesuffix(",")
        while ",-" in rest and not re.match("-W[alp],|-D|[^-]", rest):
            first, rest = re.split(",(?=-)", rest, maxsplit=1)
            found.append(first)
        found += [rest] if rest or not flag else []
    return found


def _cpu(value: yamlfile.Value) -> str:
    name = value.text().lower()
    if not re.fullmatch(r"[a-z0-9][a-z0-9._-]*(,[a-z0-9_-]+=\w+)*", name):
        raise value.error(f"must name a core, such as cortex-a72, not '{value.text()}'")
    return name


def _core(value: yamlfile.Value) -> str:
    name, known = value.text().lower(), [core.name for core in CORES.values()]
    if numbers := re.fullmatch(r"(0x[0-9a-f]+):(0x[0-9a-f]+)", name):
        return core_with(int(numbers[1], 16), int(numbers[2], 16)).name
    if name not in known:
        raise value.error(
            f"holds the unknown core '{value.text()}'.{suggest(name, known)} Any core "
            "can be given as its implementer and part in /proc/cpuinfo, such as 0x41:0xd08."
        )
    return name
