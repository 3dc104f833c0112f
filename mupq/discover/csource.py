"""Reads C by regular expression, as far as discovery, export and variants need it."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from mupq.yamlfile import FormatError

_COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|//[^\n]*|("(?:\\.|[^"\\\n])*")', re.DOTALL)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)((?:\\\n|.)*)", re.MULTILINE)
_CONDITIONALS = ("if", "ifdef", "ifndef")
_RNG = re.compile(r"^(?:int|void)\s+randombytes\s*\([^;{}()]*\)\s*\{", re.MULTILINE)
_MAIN = re.compile(r"^[ \t]*(?:(?:int|void)\s+)?main\s*\([^;{}()]*\)\s*\{", re.MULTILINE)
_FUNCTION = re.compile(r"(?![^(]*\b(?:static|typedef)\b)[\w\s*]*[\s*](\w+) ?\(.*\)")


def read(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        cause = "is a link to nothing; is a submodule missing?" if file.is_symlink() else ""
        raise FormatError(f"{file}: {cause or error.strerror}") from error


def code(file: Path, strings: bool = False) -> str:
    """Return a file's text without its comments and, unless they are asked for, its strings."""
    return _COMMENT_OR_STRING.sub(lambda match: (strings and match[1]) or " ", read(file))


def defines_main_or_rng(file: Path) -> bool:
    """Tell whether a file defines randombytes, or a main that is not a self-test under an #if."""
    text = read(file)
    if "main" not in text and "randombytes" not in text:
        return False
    text = code(file)
    before = ([name for name, _ in _directives(text[: m.start()])] for m in _MAIN.finditer(text))
    depths = (sum(map(names.count, _CONDITIONALS)) - names.count("endif") for names in before)
    return bool(_RNG.search(text)) or any(depth <= 0 for depth in depths)


def switches(header: Path) -> dict[str, bool]:
    """Return the macros that a header defines as 0 or 1; none if it has an #if beside its guard."""
    lines = _directives(code(header, strings=True))
    if sum(name in _CONDITIONALS for name, _ in lines) > 1:
        return {}
    definitions = (re.fullmatch(r"(\w+)\s+([01])", rest) for n, rest in lines if n == "define")
    return {match[1]: match[2] == "1" for match in definitions if match}


def includes(file: Path, known: Mapping[str, bool]) -> Iterator[str]:
    """Yield every included name, except in a branch that an #if on a `known` switch excludes."""
    branches: list[bool | None] = []  # whether each open branch is taken; None if unknown
    for name, rest in _directives(code(file, strings=True)):
        if name in _CONDITIONALS:
            branches.append(known.get(rest) if name == "if" else None)
        elif name in ("elif", "else") and branches:
            branches[-1] = False if branches[-1] else None
        elif name == "endif" and branches:
            branches.pop()
        elif name == "include" and False not in branches:
            yield rest.strip('"<>')


def functions(file: Path, defined: bool) -> Iterator[tuple[str, str]]:
    """Yield the name and prototype of each non-static function that is defined, or declared."""
    text, count = re.sub(r'extern "C"\s*\{', " ", _DIRECTIVE.sub(" ", code(file, strings=True))), 1
    while count:  # Each body becomes an @, from the innermost braces outwards.
        text, count = re.subn(r"\{[^{}]*\}", "@", text)
    for statement, end in re.findall(r"([^;@]*)([;@])", text):
        prototype = " ".join(statement.split()).removeprefix("extern ")
        if (end == "@") == defined and (function := _FUNCTION.fullmatch(prototype)):
            yield function[1], prototype


def _directives(text: str) -> list[tuple[str, str]]:
    return [(name, rest.strip()) for name, rest in _DIRECTIVE.findall(text)]
