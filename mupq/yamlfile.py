"""Reads hand-written YAML so that every complaint names the file and the line.

Scalars stay text until a reader asks for a type: YAML's own guesses would turn a digest that
happens to be all digits into a number, and version 1.10 into 1.1. Keys and keywords are
found in any case, and with -, _, a space or nothing between their words.
"""

import codecs
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import yaml

from mupq.errors import MupqError, suggest
from mupq.names import bare

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULL = "tag:yaml.org,2002:null"
_TEXT = "tag:yaml.org,2002:str"
_MERGE = "tag:yaml.org,2002:merge"
# No path, argument or table can hold these.
_UNUSABLE = re.compile(r"[\0\ud800-\udfff]")
_HINTS = {
    **{sign: f" (put a value that starts with {sign} in quotes)" for sign in "*!"},
    **dict.fromkeys("\t`@%", " (such as a tab or a backquote)"),
}
MAX_BYTES = 256 << 10
MAX_VALUES = 20_000
MAX_DEPTH = 32

T = TypeVar("T")


class FormatError(MupqError):
    """A file that does not say what it must."""


@dataclass(frozen=True)
class Value:
    """A place in a file. Looking up a key that is absent or empty gives a false Value."""

    path: Path
    key: str = ""
    line: int = 1
    node: yaml.Node | None = None
    warnings: list[str] = field(default_factory=list, compare=False)  # shared by the whole file
    respelt: bool = False  # whether a key that leads here was found in another spelling

    def __bool__(self) -> bool:
        return self.node is not None and self.node.tag != _NULL

    def __getitem__(self, key: str) -> "Value":
        fields = self.fields()
        if key in fields:
            return fields[key]
        alike = (replace(v, respelt=True) for name, v in fields.items() if bare(name) == bare(key))
        return next(alike, self._at(key, self.line, None))

    def _at(self, key: str, line: int, node: yaml.Node | None) -> "Value":
        return Value(self.path, key, line, node, self.warnings, self.respelt)

    @property
    def is_text(self) -> bool:
        return bool(self) and isinstance(self.node, yaml.ScalarNode)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    def error(self, complaint: str) -> FormatError:
        subject = f"'{self.key}'" if self.key else "the file"
        return FormatError(f"{self.path}:{self.line}: {subject} {complaint}")

    def warn(self, complaint: str) -> None:
        self.warnings.append(str(self.error(complaint)))

    def read(self, reader: Callable[["Value"], T], default: T) -> T:
        """Read an optional value. Under a respelt key, which may be another tool's, only warn."""
        try:
            return reader(self) if self else default
        except FormatError as error:
            if not self.respelt:
                raise
            self.warnings.append(f"{error}; so it is ignored")
            return default

    def fields(self) -> dict[str, "Value"]:
        if not self:
            return {}
        if not isinstance(self.node, yaml.MappingNode):
            raise self.error("must hold 'key: value' lines")
        merged: dict[str, Value] = {}
        own: dict[str, Value] = {}
        for key, node in self.node.value:
            value = self._at(str(key.value), key.start_mark.line + 1, node)
            if key.tag == _MERGE:
                for source in value.entries():
                    merged = source.fields() | merged
            elif value.key in own:
                raise value.error(f"was already given on line {own[value.key].line}")
            else:
                own[value.key] = value
        return merged | own

    def refuse_keys_but(self, known: Collection[str]) -> dict[str, "Value"]:
        """Refuse an unknown or repeated key. Return the values by the known spelling of theirs."""
        spellings, found = {bare(key): key for key in known}, dict[str, Value]()
        for key, value in self.fields().items():
            if bare(key) not in spellings:
                raise value.error(f"is not a known key.{suggest(key, known)}")
            if (first := found.setdefault(spellings[bare(key)], value)) is not value:
                raise value.error(f"was already given on line {first.line}")
        return found

    def warn_of_keys_but(self, known: Collection[str]) -> None:
        """Warn of each key that is ignored: an unknown one, or a second spelling of a known one."""
        spellings = {bare(key): key for key in known}
        for key, value in self.fields().items():
            if bare(key) not in spellings:
                value.warn(f"is not a known key, and is ignored.{suggest(key, known)}")
            elif key not in known and (used := self[spellings[bare(key)]]).key != key:
                value.warn(f"is ignored, since line {used.line} gives '{used.key}'")

    def entries(self) -> list["Value"]:
        """Return the entries of a list. A lone value counts as a list of one."""
        if not isinstance(self.node, yaml.SequenceNode):
            return [self] if self else []
        return [self._at(self.key, n.start_mark.line + 1, n) for n in self.node.value]

    def items(self, is_whole: Callable[[str], object] = lambda text: False) -> list["Value"]:
        """Return the entries of a list, split at their commas unless they are whole as they are."""
        found = []
        for entry in self.entries():
            text = entry.text("")
            pieces = [] if is_whole(text) else list(filter(str.strip, comma_separated(text)))
            found += [entry.holding(piece) for piece in pieces] or [entry]
        return found

    def words(self) -> list["Value"]:
        """Return the entries of a list of single words, which commas or spaces may also split."""
        return [
            entry.holding(word)
            for entry in self.entries()
            for word in entry.text().replace(",", " ").split()
        ]

    def holding(self, text: str) -> "Value":
        """Return the same place with another text, such as a part of its own."""
        return replace(self, node=yaml.ScalarNode(_TEXT, text))

    def text(self, default: str | None = None) -> str:
        if not self:
            if default is None:
                raise self.error("is missing")
            return default
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.error("must be a single value")
        text = str(self.node.value).strip()
        if _UNUSABLE.search(text):
            raise self.error(f"holds an escape that is no character: {text!r}. Use single quotes.")
        return text

    def verbatim(self) -> str:
        """Return text in which backslashes matter. Double quotes turn \\t into a tab."""
        text = self.text()
        assert self.node
        if getattr(self.node, "style", "") == '"' and not str(self.node.value).isprintable():
            raise self.error("lost a backslash to YAML's double quotes. Use single quotes")
        return text

    def texts(self) -> tuple[str, ...]:
        return tuple(entry.text() for entry in self.entries())

    def integer(self) -> int:
        text = self.text()
        if not (text.isascii() and text.isdigit() and len(text) < 19):
            raise self.error(f"must be a whole number, not '{text}'")
        return int(text)

    def choice(self, allowed: Collection[str], default: str | None = None) -> str:
        if not self:
            return self.text(default)
        for name in allowed:
            if bare(name) == bare(self.text()):
                return name
        raise self.error(f"must be one of {', '.join(allowed)}, not '{self.text()}'")

    def boolean(self) -> bool:
        return self.choice(("true", "false", "yes", "no"), "false") in ("true", "yes")


def comma_separated(text: str) -> list[str]:
    """Split text at the commas that are outside brackets and quotes."""
    if "," not in text:
        return [text]
    pieces, depth = [""], 0
    for token in re.findall(r""""(?:\\.|[^"\\])*"|'[^']*'|.""", text, re.DOTALL):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token == "," and depth <= 0:
            pieces.append("")
        else:
            pieces[-1] += token
    return pieces


def read(path: Path, warnings: list[str] | None = None) -> Value:
    """Read a file. What its readers then warn of is added to `warnings`."""
    try:
        # Text pasted from a web page brings no-break spaces, which YAML takes for letters.
        text = _text(path).replace("\N{NO-BREAK SPACE}", " ")
        _check_limits(path, yaml.parse(text, Loader=_LOADER))
        node = yaml.compose(text, Loader=_LOADER)
    except OSError as error:
        raise FormatError(f"{path}: {error.strerror}") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = ", ".join(filter(None, (error.context, error.problem)))
        if mark := error.context_mark or error.problem_mark:  # where the bad token starts
            cause += _HINTS.get(text[mark.index : mark.index + 1], "")
        raise FormatError(f"{path}:{line}: not valid YAML: {cause}") from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise FormatError(f"{path}: not a text file: {str(error).splitlines()[0]}") from error
    except (ValueError, OverflowError) as error:  # PyYAML without libyaml
        raise FormatError(f"{path}: not valid YAML: {error}") from error
    return Value(path, node=node, warnings=[] if warnings is None else warnings)


def _text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise FormatError(f"{path}: the file is larger than {MAX_BYTES >> 10} KiB")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252")  # an author's name, saved on Windows


@dataclass
class _Extent:
    anchor: str | None = None
    values: int = 1
    characters: int = 0
    depth: int = 0


def _check_limits(path: Path, events: Iterable[yaml.Event]) -> None:
    """Refuse YAML that is too large or too deep. An alias counts as a copy of what it names."""
    unfinished = [_Extent(values=0)]  # the file, and each list or mapping that is open
    anchored: dict[str | None, _Extent] = {}
    for event in events:
        place = Value(path, line=event.start_mark.line + 1 if event.start_mark else 1)
        if isinstance(event, yaml.CollectionStartEvent):
            unfinished.append(_Extent(event.anchor, depth=1))
            part = _Extent(values=0)  # it counts when it ends
        elif isinstance(event, yaml.CollectionEndEvent):
            part = unfinished.pop()
        elif isinstance(event, yaml.ScalarEvent):
            part = _Extent(event.anchor, characters=len(event.value))
        elif isinstance(event, yaml.AliasEvent):
            if any(each.anchor == event.anchor for each in unfinished):
                raise place.error(f"puts *{event.anchor} into itself")
            part = anchored.get(event.anchor, _Extent())  # the composer names an unknown one
        else:
            continue
        if part.anchor:
            anchored[part.anchor] = part
        parent = unfinished[-1]
        parent.values += part.values
        parent.characters += part.characters
        parent.depth = max(parent.depth, part.depth + 1)
        if len(unfinished) - 1 + part.depth > MAX_DEPTH:
            raise place.error(f"is nested more than {MAX_DEPTH} deep")
        if parent.values > MAX_VALUES:
            raise place.error(f"holds more than {MAX_VALUES:,} keys and values")
        if parent.characters > MAX_BYTES:
            raise place.error(f"grows past {MAX_BYTES >> 10} KiB through its aliases")
