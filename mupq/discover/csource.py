"""Reads C by regular expression, as far as discovery, export and variants need it."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from mupq.yamlfile import FormatError

_COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|//[^\n]*|("(?:\\.|[^"\\\n])*")', re.DOTALL)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)((?:\\\n|.)*)", re.MULTILINE)
_CONDITIONALS = ("if", "ifdef", "ifndef")
_RNG = re.compile(
    r"^(?:(?:extern|[A-Z_]+)[ \t]+)?(?:int|void)\s+randombytes\s*\([^;{}()]*\)\s*\{", re.MULTILINE
)
_ALIAS = re.compile(r"(\w+)\s+\w+\(\1\)")  # of a macro that puts a name into a namespace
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
    return defines_main(file) or defines_rng(file)


def defines_main(file: Path) -> bool:
    """Tell whether a file defines a main that is not a self-test under an #if."""
    text = code(file) if "main" in read(file) else ""
    before = ([name for name, _ in _directives(text[: m.start()])] for m in _MAIN.finditer(text))
    depths = (sum(map(names.count, _CONDITIONALS)) - names.count("endif") for names in before)
    return any(depth <= 0 for depth in depths)


def defines_rng(file: Path) -> bool:
    return "randombytes" in read(file) and bool(_RNG.search(code(file)))


def body(file: Path) -> str:
    """Return what may call a function: a file's macros, and all that stands between braces."""
    text = re.sub(r"\b(?:extern|namespace\s*[\w:]*)\s*\{", " ", code(file))
    parts, depth = [rest for name, rest in _directives(text) if name == "define"], 0
    parts = [re.sub(r"^\w+", "", each) for each in parts if not _ALIAS.fullmatch(each)]
    for piece in re.split(r"([{}])", _DIRECTIVE.sub(" ", text)):
        depth += piece == "{"
        parts += [piece] if depth else []
        depth = max(0, depth - (piece == "}"))
    return " ".join(parts)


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
            yield _header(rest)


def always_included(file: Path) -> Iterator[str]:
    """Yield what a file includes outside every #if but its guard."""
    depth = 0
    for index, (name, rest) in enumerate(_directives(code(file, strings=True))):
        if name in _CONDITIONALS:
            depth += (index, name, file.suffix) != (0, "ifndef", ".h")
        elif name == "endif":
            depth -= 1
        elif name == "include" and depth <= 0:
            yield _header(rest)


def functions(file: Path, defined: bool) -> Iterator[tuple[str, str]]:
    """Yield the name and prototype of each non-static function that is defined, or declared."""
    text, count = re.sub(r'extern "C"\s*\{', " ", _DIRECTIVE.sub(" ", code(file, strings=True))), 1
    while count:  # Each body becomes an @, from the innermost braces outwards.
        text, count = re.subn(r"\{[^{}]*\}", "@", text)
    for statement, end in re.findall(r"([^;@]*)([;@])", text):
        prototype = " ".join(statement.split()).removeprefix("extern ")
        if (end == "@") == defined and (function := _FUNCTION.fullmatch(prototype)):
            yield function[1], prototype


def _header(operand: str) -> str:
    """Return what an #include names, without its quotes and whatever follows them."""
    return re.split('[">]', operand.lstrip('"<'))[0]


def _directives(text: str) -> list[tuple[str, str]]:
    return [(name, rest.strip()) for name, rest in _DIRECTIVE.findall(text)]
