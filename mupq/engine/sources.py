"""The files that a run is built from, under names that are the same on every machine.

Nothing is compiled to find them: every branch of an #if is followed. So a run's digests can be
held against the files of another machine before anything from that run is executed.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mupq import paths, tools
from mupq.boards import bundled_names
from mupq.build import Configuration
from mupq.build.records import file_digest
from mupq.discover import Implementation
from mupq.discover.scanner import Scanner
from mupq.kinds import KINDS

Files = dict[str, set[Path]]  # by name. Files of two trees may have the same

_DIGITS = 16  # of a digest


def of_code(implementations: Sequence[Implementation], kernels: Path | bool) -> Files:
    """Name all of common/, and the manifests, sources and included files of each implementation."""
    named = [(_bundled(file), file) for file in paths.common_dir().rglob("[!.]*.[chS]")]
    scanner = Scanner()
    for each in implementations:
        flagged = (Path(word) for word in (*each.cflags, *each.libraries) if word.startswith("/"))
        linked = [file for file in flagged if file.is_file()]
        code = [*each.files, *each.spare_cpp, *each.replacements]
        code += [file for file in linked if file.suffix == ".h"]
        code += [each.kernels] if kernels is True and each.kernels else []
        if isinstance(kernels, Path):  # which may lie among its sources
            code = [file for file in code if file != kernels]
        read = {*_reached(scanner, code, each.include_dirs), *each.manifests, *linked}
        named += [(_bundled(file) or _users(file, each), file) for file in read]
    if isinstance(kernels, Path):
        for file in _reached(scanner, [kernels], ()):
            name = "FILE.c" if file == kernels else os.path.relpath(file, kernels.parent)
            named.append((f"--kernels/{name}", file))
    return _gathered(named)


def of_board(name_or_file: str) -> Files:
    """Name the file of a bundled board, or the user's."""
    if name_or_file in ("native", *bundled_names()):
        files = paths.platforms_dir().glob(f"{name_or_file}.y*ml")
        return _gathered((_bundled(file), file) for file in files)
    return _gathered([("--platform/FILE.yml", Path(name_or_file))])


def of_libraries(configuration: Configuration, implementations: Sequence[Implementation]) -> Files:
    """Name another project's symmetric code, and the C library, whose memcpy is counted too."""
    named, scanner = [], Scanner()
    for library in filter(None, {configuration.library_for(each) for each in implementations}):
        for file in _reached(scanner, library.sources, library.include_dirs):
            name = f"--symmetric/{os.path.relpath(file, library.directory)}"
            named.append((_bundled(file) or name, file))
    if "-static" in configuration.ldflags:
        with suppress(tools.ToolError):
            found = configuration.toolchain.compile("-print-file-name=libc.a")
            named.append(("--cc/libc.a", Path(found).resolve()))
    return _gathered(named)


def digests(files: Files) -> dict[str, dict[str, str]]:
    """Digest the files, as Run.sources holds them: by folder, and then by name."""
    folders: dict[str, dict[str, str]] = {}
    for name in sorted(files):
        folder, _, last = name.rpartition("/")
        distinct = {file_digest(file)[:_DIGITS] for file in files[name]}
        folders.setdefault(folder, {})[last] = " ".join(sorted(distinct))
    return folders


def _gathered(named: Iterable[tuple[str, Path]]) -> Files:
    files: Files = {}
    for name, file in dict.fromkeys(named):
        if os.path.isfile(file):  # noqa: PTH113 (never raises)
            files.setdefault(name, set()).add(file)
    return files


def _reached(scanner: Scanner, files: Sequence[Path], search: Sequence[Path]) -> Iterator[Path]:
    found = scanner.before_compiling(list(map(str, files)), list(map(str, search)))
    return (Path(os.path.normpath(file)) for file in found.files)


def _bundled(file: Path) -> str:
    """Name a file of pqv8's or of a pinned tree. Any other has no such name."""
    ours = ("common", "rivals", "platforms", *(kind.directory for kind in KINDS.values()))
    text = str(file)
    if (inside := text.removeprefix(f"{paths.data_root()}/")).partition("/")[0] in ours:
        return f"pqv8/{inside}"
    for cache in (paths.cache_dir(), paths.cache_dir().resolve()):
        if text.startswith(f"{cache}/"):
            return f"pinned/{text.removeprefix(f'{cache}/')}"
    return ""


def _users(file: Path, implementation: Implementation) -> str:
    """Name a user's file by the way to it from the nearest directory of the implementation's."""
    starts = {implementation.scheme.directory: implementation.scheme.name}
    for layer in implementation.lineage:
        starts |= {layer.root: layer.root.name} if layer.root else {}
        starts[layer.directory] = layer.label
    ways = ((os.path.relpath(file, start), name) for start, name in starts.items())
    way, name = min(ways, key=lambda each: (each[0].split("/").count(".."), len(each[0])))
    return os.path.normpath(f"{name}/{way}")
