"""The C files of a checkout, and what their paths and their text tell without a compiler."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from mupq.discover import csource, layout
from mupq.discover.model import SOURCE_SUFFIXES

HEADER_SUFFIXES = (".h", ".hpp")
_OTHER_SUFFIXES = (".inc", ".i", ".macros", ".in")
_MAIN_DIRECTORIES = ("src", "lib", "include")
_BUILD_TOOLS_OWN = ("CMakeFiles", "meson-private", "node_modules")


def _word(choices: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{choices})(?![a-z])", re.IGNORECASE)


ARM = re.compile(r"neon|aarch64|arm64|armv[89](?!\.?1?-?m)", re.IGNORECASE)
X86 = _word(r"x86|x64|amd64|i[36]86|avx|s?sse|aes_?ni|gfni|bmi|v?pclmul\w*|broadwell|haswell")
_OTHER_CPU = _word(r"riscv|rv32|rv64v?|ppc|ppc64le|s390x|c?m4f?|armv7\w*|armv81m|mve")
_ASIDE = _word(r"tests?|bench|benchmarks?|examples?|demos?|fuzz|proofs?|docs?|(?:nist)?kat")


def is_aside(name: str) -> bool:
    """Tell the name of a test, a benchmark or an example."""
    return bool(_ASIDE.search(name))


def distance(one: Path, other: Path) -> int:
    """Return how far up from the first file one must go to find the second below."""
    return Path(os.path.relpath(other.parent, one.parent)).parts.count("..")


class Checkout:
    """A project's directory, with the build directory that holds its generated files."""

    def __init__(self, root: Path, build: Path | None = None) -> None:
        self.root, self.build = root, build
        self.files = sorted({file for top in (root, build) if top for file in _walk(top)})
        self._texts: dict[Path, str] = {}
        self._included: dict[Path, list[str]] = {}

    @property
    def name(self) -> str:
        """The project's name, which a directory such as src does not give."""
        places = (self.root, *self.root.parents)
        return next((p.name for p in places if not layout.names_no_scheme(p.name)), "") or "scheme"

    def holds(self, file: Path) -> bool:
        return any(top and file.is_relative_to(top) for top in (self.root, self.build))

    def is_generated(self, file: Path) -> bool:
        return self.build not in (None, self.root) and self.build in file.parents

    def shown(self, file: Path) -> str:
        """Return a path as the manifest has it."""
        near = file.is_relative_to(self.root.parent)
        return os.path.relpath(file, self.root) if near else str(file)

    def _inside(self, file: Path) -> Path:
        """Return a path without the directories above the project, whose names mean nothing."""
        tops = (top for top in (self.build, self.root) if top and file.is_relative_to(top))
        return next(map(file.relative_to, tops), Path(file.name))

    def is_aside(self, file: Path) -> bool:
        return is_aside(str(self._inside(file).parent))

    def is_for_arm(self, file: Path) -> bool:
        return bool(ARM.search(str(self._inside(file))))

    def is_for_another_cpu(self, file: Path) -> bool:
        path = str(self._inside(file))
        return bool(X86.search(path) or _OTHER_CPU.search(path))

    def with_suffix(self, suffixes: Sequence[str]) -> list[Path]:
        return [f for f in self.files if f.suffix in suffixes and not self.is_aside(f)]

    def text(self, file: Path) -> str:
        """Return a file without its comments."""
        if file not in self._texts:
            self._texts[file] = csource.code(file, strings=True)
        return self._texts[file]

    def included_names(self, file: Path) -> list[str]:
        if file not in self._included:
            self._included[file] = list(csource.includes(file, {}))
        return self._included[file]

    def with_included(self, file: Path, directories: Sequence[Path]) -> list[Path]:
        """Return a file and all that it may include, whichever way each #if goes."""
        found = [file]
        for each in found:
            for name in self.included_names(each):
                place = first_with(name, (each.parent, *directories))
                if place and (header := plain(place / name)) not in found:
                    found.append(header)
        return found

    def remoteness(self, file: Path, start: Path, arm: bool) -> tuple[int, ...]:
        """Return a key that sorts first the files that most likely go with `start`."""
        theirs, ours = (set(self._inside(each).parent.parts) for each in (file, start))
        numbered = {re.sub(r"\d+", "#", name) for name in ours - theirs if re.search(r"\d", name)}
        of_another_set = any(re.sub(r"\d+", "#", name) in numbered for name in theirs - ours)
        unwanted = self.is_for_arm(file) != arm
        far = distance(start, file)
        strange = (of_another_set, self.is_for_another_cpu(file), self.is_aside(file), unwanted)
        return *strange, far, theirs.isdisjoint(_MAIN_DIRECTORIES)

    def include_path(self, start: Path, arm: bool) -> tuple[Path, ...]:
        """Return every directory in which some #include finds a file, the likeliest first."""
        shallow = sorted(self._headers, key=lambda pair: len(pair[0].parts))
        ordered = sorted(shallow, key=lambda pair: self.remoteness(pair[0], start, arm))
        return tuple(dict.fromkeys((start.parent, *(directory for _, directory in ordered))))

    @cached_property
    def _headers(self) -> list[tuple[Path, Path]]:
        """Each file that is included from elsewhere, and the directory in which it is found."""
        files = self.with_suffix((*SOURCE_SUFFIXES, *HEADER_SUFFIXES, *_OTHER_SUFFIXES))
        names = {Path(name).parts for file in files for name in self.included_names(file)}
        return [
            (file, file.parents[depth])
            for file in files
            for depth in range(len(self._inside(file).parts))
            if file.parts[-1 - depth :] in names
        ]


def first_with(name: str, directories: Iterable[Path]) -> Path | None:
    """Return the directory in which an #include finds its file."""
    return next((each for each in directories if (each / name).is_file()), None)


def plain(file: Path) -> Path:
    """Return a file's one spelling. A link keeps its place, since its includes start there."""
    return Path(os.path.realpath(file.parent), file.name)


def _walk(top: Path) -> Iterable[Path]:
    suffixes = (*SOURCE_SUFFIXES, *HEADER_SUFFIXES, *_OTHER_SUFFIXES)
    for directory, below, names in os.walk(top):
        below[:] = (name for name in below if name[0] != "." and name not in _BUILD_TOOLS_OWN)
        files = (Path(directory, n) for n in names if n[0] != "." and n.endswith(suffixes))
        yield from filter(Path.is_file, files)
