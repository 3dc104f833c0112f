"""What typed names stand for: schemes, globs, groups and paths, architectures and features.

Case does not count, nor does _ for -, unless a name is spelt exactly so. A word that matches
nothing is an error, never an empty success.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import PurePosixPath

from mupq.errors import UsageError, suggest
from mupq.kinds import KINDS

# A scheme and an implementation. The implementation "" stands for all of a scheme that was not
# read, or that failed as a whole.
Pair = tuple[str, str]

Aliases = Mapping[str, tuple[str, ...]]  # our name, and what else people call it

ARCHITECTURE_NAMES: Aliases = {
    "aarch64": (
        *("arm_8", "arm64", "arm64-v8a", "arm64v8", "a64", "armv8", "armv8-a", "armv9", "armv9-a"),
        *(f"armv8.{minor}{profile}" for minor in range(10) for profile in ("", "-a")),
    ),
    "x86_64": ("amd64", "x64"),
    "x86": ("i386", "i686"),
    "arm_7": ("armv7", "armv7-a"),
    **dict.fromkeys(("avr", "cortex-m", "loongarch64", "mips", "mips64", "ppc", "ppc64"), ()),
    **dict.fromkeys(("ppc64le", "riscv32", "riscv64", "s390x", "sparc", "sparc64"), ()),
}
FEATURE_NAMES: Mapping[str, Aliases] = {
    "avr": {},
    "aarch64": {
        "asimd": ("neon", "arm_neon", "simd", "advsimd", "fp"),
        "aes": ("arm_aes", "crypto"),
        "pmull": ("crypto",),
        "sha2": ("arm_sha2", "sha256", "sha1", "crypto"),
        "sha3": ("arm_sha3",),
        "sha512": (),
    },
}
SYSTEM_NAMES: Aliases = {
    "Linux": ("GNU/Linux",),
    "Darwin": ("macOS", "Mac", "OS X", "Mac OS X"),
    **dict.fromkeys(("Windows", "FreeBSD", "NetBSD", "OpenBSD"), ()),
}


def meant_by(word: str, table: Aliases) -> list[str]:
    """Return our names for a word of a file, which may be written as in +aes or FEAT_AES."""
    word = bare(word).removeprefix("+").removeprefix("feat")
    return [name for name, others in table.items() if word in map(bare, (name, *others))]


@cache
def bare(word: str) -> str:
    """Return what all spellings of a key or a keyword have in common."""
    return re.sub(r"[-_\s]", "", word.casefold())


def folded(name: str) -> str:
    """Return what all spellings of a name have in common."""
    return name.casefold().replace("_", "-")


def spelt(word: str, names: Collection[str]) -> str:
    """Return the name that a word spells, or the word itself if it spells none."""
    if word in names:
        return word
    alike = sorted({name for name in names if folded(name) == folded(word)})
    if len(alike) > 1:
        raise UsageError(f"'{word}' could be {' or '.join(alike)}", "spell it as one of them")
    return alike[0] if alike else word


def split(words: Iterable[str], whole: Collection[str] = ()) -> list[str]:
    """Split words at their commas, except in a glob's brackets and in the names of `whole`."""
    pieces: list[str] = []
    for word in words:
        parts = [] if word in whole else map(str.strip, re.split(r",(?![^\[]*\])", word))
        pieces += list(filter(None, parts)) or [word]
    return pieces


def pairs_named(
    pairs: Iterable[Pair],
    groups_of: Mapping[str, Iterable[str]],
    schemes: Sequence[str] = (),
    excluded: Sequence[str] = (),
    implementations: Sequence[str] = (),
    place: str = "",
    advice: str = "",
    usual: Collection[str] | None = None,
) -> set[Pair]:
    """Return the pairs that SCHEME, --exclude and --impl choose. No SCHEME means all.

    `groups_of` has the schemes' groups besides "all". Errors say `place` after the noun, as in
    " in these runs", and give `advice` for a scheme that is unknown. Unless `usual` is None, a word
    of SCHEME chooses kinds that it lacks only if it matches no other.
    """
    index = _Index(pairs, groups_of, place, advice)
    others = [] if usual is None else [k for k in KINDS.values() if k.name not in usual]
    unusual = {scheme for kind in others for scheme in index.groups.get(kind.directory, ())}

    def preferring_usual(found: set[Pair]) -> set[Pair]:
        return {pair for pair in found if pair[0] not in unusual} or found

    by_word = {word: preferring_usual(index.named(word)) for word in split(schemes, index.schemes)}
    chosen = set().union(*by_word.values()) if schemes else set(preferring_usual(index.pairs))
    for word in split(excluded, index.schemes):
        chosen -= {pair for pair in index.named(word) if pair[1] or not index.read(word)[1]}
    if not implementations:
        return chosen
    words = split(implementations, {name for _, name in chosen})
    wanted = set().union(*(index.implementations(word, chosen) for word in words))
    for word, named in by_word.items():
        if index.read(word)[1] and named & chosen and not named & wanted:
            raise UsageError(f"--impl leaves nothing of '{word}'")
    return wanted


class _Index:
    """The pairs that there are, to be looked up by what people type."""

    def __init__(
        self, pairs: Iterable[Pair], groups_of: Mapping[str, Iterable[str]], place: str, advice: str
    ) -> None:
        self.pairs, self.place, self.advice = set(pairs), place, advice
        self.schemes = {scheme for scheme, _ in self.pairs}
        self.groups = {"all": set(self.schemes)}
        for scheme in sorted(self.schemes):
            for group in groups_of.get(scheme, ()):
                self.groups.setdefault(group, set()).add(scheme)

    def named(self, word: str) -> set[Pair]:
        """Return the pairs of a scheme, a glob or a group, or of its /IMPL."""
        schemes, implementation = self.read(word)
        within = self._of(schemes)
        if not implementation:
            return within
        found = _with_name(implementation, within)
        if not found:
            raise self._no_implementation(word, implementation, within)
        return found

    def read(self, word: str) -> tuple[set[str], str]:
        """Return the schemes that a word or a path ends in, and what follows them, if anything."""
        *above, last = PurePosixPath(word).parts or [word]
        if above and (schemes := self._below(above[:-1], above[-1])):
            is_kind = folded(above[-1]) in _kind_directories()
            # The directory above a scheme may be named after another scheme, or after a group.
            is_scheme = spelt(last, self.schemes) in self.schemes
            if not is_kind and (not is_scheme or _with_name(last, self._of(schemes))):
                return schemes, last
        if above and not self._matching(last) and folded(above[-1]) not in _kind_directories():
            raise self._no_scheme(word, above[-1], last)
        if not (schemes := self._below(above, last)) and last not in self.groups:
            raise self._no_scheme(word, last)
        return schemes, ""

    def implementations(self, word: str, chosen: set[Pair]) -> set[Pair]:
        """Return those of the chosen pairs that a word of --impl names."""
        *above, name = PurePosixPath(word).parts or [word]
        found = self.named(word) & chosen if above else _with_name(name, chosen)
        if any(each for _, each in chosen) and not (found if above else any(n for _, n in found)):
            raise self._no_implementation(word, name, chosen)
        return found

    def _of(self, schemes: Collection[str]) -> set[Pair]:
        return {pair for pair in self.pairs if pair[0] in schemes}

    def _below(self, above: Sequence[str], name: str) -> set[str]:
        """Return what a name matches; after a kind's directory that is a group, only in that."""
        directory = _kind_directories().get(folded(above[-1]), "") if above else ""
        return self._matching(name) & self.groups.get(directory, self.schemes)

    def _matching(self, word: str) -> set[str]:
        name = spelt(word, self.schemes | self.groups.keys())
        if name in self.groups and name not in self.schemes:
            return self.groups[name]
        return _matches(name, self.schemes)

    def _no_scheme(self, word: str, *parts: str) -> UsageError:
        offers = (suggest(part, [*sorted(self.schemes), *self.groups]) for part in parts)
        near = next(filter(None, offers), "")
        message = f"no scheme or group{self.place} matches '{word}'.{near} {self.advice}"
        return UsageError(message.rstrip())

    def _no_implementation(self, word: str, name: str, among: set[Pair]) -> UsageError:
        names = sorted({each for _, each in among if each})
        return UsageError(
            f"no implementation{self.place} matches '{word}'.{suggest(name, names)} "
            f"The chosen schemes have: {', '.join(names)}."
        )


def _kind_directories() -> dict[str, str]:
    return {folded(kind.directory): kind.directory for kind in KINDS.values()}


def _with_name(word: str, pairs: set[Pair]) -> set[Pair]:
    """Return the pairs whose implementation matches, or may match since it is not known."""
    names = {"", *_matches(word, {name for _, name in pairs if name})}
    return {pair for pair in pairs if pair[1] in names}


def _matches(word: str, names: Collection[str]) -> set[str]:
    """Return what a name or a glob matches as it is typed, or else in any spelling."""
    if (name := spelt(word, names)) in names:
        return {name}
    exact = {name for name in names if fnmatchcase(name, word)}
    return exact or {name for name in names if fnmatchcase(folded(name), folded(word))}
