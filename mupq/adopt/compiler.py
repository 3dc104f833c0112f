"""Asks the compiler what a file of the checkout includes, defines and needs.

Namespacing macros and #if hide all three from a reader of the text. Output goes to a scratch
directory, and nothing is linked or run.
"""

import os
import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from typing import TypeVar

from mupq import paths, tools
from mupq.adopt.checkout import plain
from mupq.build import Configuration, configure
from mupq.build.includes import listed_in
from mupq.discover import csource
from mupq.errors import MupqError

LAX_VECTORS = "-flax-vector-conversions"  # gcc needs it for much NEON that was written with clang
_OURS = (paths.common_dir(), *paths.compatibility_dirs())
_C_LIBRARY = "assert ctype errno fcntl fenv math pthread signal stdio stdlib string time unistd"
_LINE_MARKER = re.compile(r'^# \d+ "(.*)"([ \d]*)$', re.MULTILINE)
_MARK = "pqv8_expands_to"

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Flags:
    includes: tuple[Path, ...] = ()
    defines: tuple[str, ...] = ()  # NAME or NAME=VALUE
    others: tuple[str, ...] = ()  # each with its value, quoted as for a shell
    hidden: tuple[Path, ...] = ()  # the project's headers for which common/'s stand in

    @property
    def macros(self) -> dict[str, str]:
        """Each define, by its name."""
        return {each.partition("=")[0]: each for each in self.defines}

    def defining(self, defines: Iterable[str]) -> "Flags":
        """Add macros, in place of those of the same name."""
        macros = self.macros | Flags(defines=tuple(defines)).macros
        return replace(self, defines=tuple(macros.values()))


@dataclass(frozen=True)
class Unit:
    """A source file, and one way to compile it."""

    file: Path
    flags: Flags
    target: str = ""  # the library or program that the project's build makes of it


@dataclass(frozen=True)
class Preprocessed:
    code: str = ""  # without the system's headers
    macros: tuple[str, ...] = ()  # those without parameters that have a value
    files: tuple[Path, ...] = ()
    expansions: tuple[str, ...] = ()  # of the words that were asked for
    error: str = ""


@dataclass(frozen=True)
class Object:
    unit: Unit
    files: tuple[Path, ...] = ()  # the source, and the headers that are not the system's
    defined: frozenset[str] = frozenset()
    in_cpp: frozenset[str] = frozenset()  # of those, the functions of C++ by their plain names
    weak: frozenset[str] = frozenset()
    needed: frozenset[str] = frozenset()
    error: str = ""


def in_parallel(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)


class Compiler:
    def __init__(self, configuration: Configuration, scratch: Path) -> None:
        self.toolchain, self._scratch = configuration.toolchain, scratch
        self._configuration = configuration
        self._cflags = (*configuration.cflags, "-w")
        self._numbers = count()
        self._objects: dict[Unit, Object] = {}

    @cached_property
    def clang(self) -> "Compiler | None":
        """The same with clang, if this is gcc and there is one."""
        if self.toolchain.family == "clang":
            return None
        try:
            configuration = configure(self._configuration.target, cc="clang")
        except MupqError:
            return None
        return Compiler(configuration, Path(mkdtemp(dir=self._scratch)))

    def preprocess(self, file: Path, flags: Flags, words: Sequence[str] = ()) -> Preprocessed:
        """Preprocess a file, and expand some words after it."""
        rest = "".join(f"{_MARK} {word}\n" for word in words)
        try:
            output = self._run_after(file, rest, flags, "-E", "-dD")
        except tools.ToolError as error:
            return Preprocessed(error=tools.headline(error.output))
        _, *pieces = _LINE_MARKER.split(output)
        parts = list(zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True))
        # The flag 3 marks a system header, but also one of its macros within another file.
        system = {name for name, marks, _ in parts if {"1", "3"} <= set(marks.split())}
        own = [(name, text) for name, _, text in parts if name not in system and name[0] != "<"]
        text = "".join(text for _, text in own)
        macros = re.findall(r"^#define (\w+) +\S", text, re.MULTILINE)
        code, *expansions = re.sub(r"(?m)^#.*", "", text).split(_MARK)
        files = tuple(plain(Path(name)) for name in dict(own))
        return Preprocessed(code, tuple(macros), files, tuple(map(str.strip, expansions)))

    def size_error(self, header: Path, flags: Flags, size: str) -> str:
        """Return why an expression is no size, if it is none."""
        try:
            self._run_after(header, f"char pqv8_size[{size}];\n", flags, "-fsyntax-only")
        except tools.ToolError as error:
            return tools.headline(error.output).rpartition("error: ")[2]
        return ""

    def compile(self, unit: Unit) -> Object:
        """Compile a unit, with LAX_VECTORS among its flags if only that makes it compile."""
        if unit not in self._objects:
            self._objects[unit] = self._in_any_way(unit)
        return self._objects[unit]

    @cached_property
    def c_library(self) -> frozenset[str]:
        """The names in the C library's usual headers."""
        source = self._new(".c")
        names = (*_C_LIBRARY.split(), "sys/mman", "sys/random", "sys/resource", "sys/time")
        lines = (f"#if __has_include(<{n}.h>)\n#include <{n}.h>\n#endif\n" for n in names)
        source.write_text("".join(lines), encoding="utf-8")
        text = self._run(Flags(defines=("_GNU_SOURCE",)), "-E", "-P", str(source))
        return frozenset((*re.findall(r"(\w+) ?\(", text), "stdin", "stdout", "stderr"))

    def _in_any_way(self, unit: Unit) -> Object:
        if not (quickly := self._compile(unit, "-O0")).error:
            return quickly
        # Some intrinsics get their constants only from the optimiser.
        others = (*(each for each in unit.flags.others if each != LAX_VECTORS), LAX_VECTORS)
        lax = self._compile(replace(unit, flags=replace(unit.flags, others=others)), "-O1")
        if lax.error:
            return replace(lax, unit=unit)
        return lax if (strictly := self._compile(unit, "-O1")).error else strictly

    def _compile(self, unit: Unit, level: str) -> Object:
        output = self._new(".o")
        rule = output.with_suffix(".d")
        arguments = [level, "-MMD", "-MF", str(rule), "-MT", output.name]
        arguments += ["-c", str(unit.file), "-o", str(output)]
        for header in unit.flags.hidden if unit.file.suffix.startswith(".c") else ():
            arguments += [f"-D{guard(header)}", "-include", str(_OURS[0] / header.name)]
        try:
            self._run(unit.flags, *arguments)
        except tools.ToolError as error:
            return Object(unit, (unit.file,), error=tools.headline(error.output))
        symbols = self.toolchain.symbols([output])[output]
        listed = listed_in(rule) if rule.exists() else []  # plain assembly has no rule
        start = 1 if self.toolchain.mach_o else 0
        exported = [s.name[start:] for s in symbols if s.exported]
        return Object(
            unit,
            tuple(dict.fromkeys((unit.file, *map(plain, map(Path, listed))))),
            defined=frozenset(exported),
            in_cpp=frozenset(filter(None, map(_demangled, exported))),
            weak=frozenset(s.name[start:] for s in symbols if s.letter in "WVC"),
            needed=frozenset(s.name[start:] for s in symbols if s.letter == "U"),
        )

    def _run(self, flags: Flags, *arguments: str) -> str:
        includes = (f"-I{each}" for each in (*flags.includes, *_OURS))
        defines = (f"-D{each}" for each in flags.defines)
        others = shlex.split(" ".join(flags.others))
        return self.toolchain.compile(*self._cflags, *includes, *defines, *others, *arguments)

    def _run_after(self, file: Path, rest: str, flags: Flags, *arguments: str) -> str:
        """Run the compiler on a file with some code after it. A header may be C or C++."""
        # Headers often count on these two having been included.
        text = f'#include <stddef.h>\n#include <stdint.h>\n#include "{file}"\n{rest}'
        errors = []
        for suffix in [file.suffix] if file.suffix.startswith(".c") else [".c", ".cpp"]:
            (source := self._new(suffix)).write_bytes(os.fsencode(text))
            try:
                return self._run(flags, *arguments, str(source))
            except tools.ToolError as error:
                errors.append(error)
        raise errors[0]

    def _new(self, suffix: str) -> Path:
        return self._scratch / f"{next(self._numbers)}{suffix}"


def guard(header: Path) -> str:
    """Return the macro of a header's include guard, or nothing."""
    match = re.match(r"\s*#\s*ifndef\s+(\w+)\s*#\s*define\s+\1\b", csource.code(header))
    return match[1] if match else ""


def hides_ours(header: Path) -> bool:
    """Tell whether a header has the name of one in common/, which could be tried in its place."""
    return (_OURS[0] / header.name).is_file() and bool(guard(header))


def is_ours(file: Path) -> bool:
    return file.is_relative_to(paths.common_dir())


def _demangled(symbol: str) -> str:
    """Return the name of a C++ function outside any namespace, or nothing."""
    match = re.match(r"_Z(\d+)(.*)", symbol)
    return match[2][: int(match[1])] if match else ""
