"""The file of an author's choices. docs/paper.md describes it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mupq import yamlfile
from mupq.errors import suggest
from mupq.names import bare, folded
from mupq.report.latex import escaped
from mupq.yamlfile import Value

# What tells one figure from another. Each may run down the rows or across the columns.
AXES = ("machine", "build", "scheme", "implementation", "operation", "figure")
_SELECTIONS = ("machines", "builds", "schemes", "implementations", "operations", "kernels")
_SHARED = ("caption", "label", "wide", "runs", "baseline", *_SELECTIONS)
_OWN_KEYS = {
    "tables": ("figures", "rows", "columns", "scale", "best", "published"),
    "plots": ("plot", "width"),
}
_FILE_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_+-]{0,99}")
_LABEL = re.compile(r"[A-Za-z0-9_:.+/-]+")
_LIKE_LATEX = re.compile(r"\\[A-Za-z]|\$.+\$")


@dataclass(frozen=True)
class Text:
    plain: str  # for plots; empty if the author gave LaTeX alone
    latex: str


@dataclass
class Names:
    """The display names, by what they stand for."""

    given: dict[str, tuple[Value, Text]]
    known: set[str] = field(default_factory=set)  # all that the runs and the CSV files name

    def __getitem__(self, name: str) -> Text | None:
        return self.given.get(folded(name), (None, None))[1]

    def latex(self, name: str, default: str = "") -> str:
        text = self[name]
        return text.latex if text else escaped(default or name)

    def plain(self, name: str) -> str:
        """Return a name for a plot. That of SCHEME/IMPLEMENTATION may be the implementation's."""
        text = self[name] or self[name.rpartition("/")[2]]
        return (text and text.plain) or name

    def refuse_unknown(self) -> None:
        known = set(map(folded, self.known))
        for name, (place, _) in self.given.items():
            if name not in known:
                advice = suggest(name, sorted(self.known))
                raise place.error(f"names nothing in the runs or the published figures.{advice}")


@dataclass(frozen=True)
class Item:
    """One table or plot. Its keys stay places in the file, for errors that come to light later."""

    place: Value
    name: str
    caption: str  # as LaTeX
    label: str
    wide: bool

    def __getitem__(self, key: str) -> Value:
        if key == "operations" and self.place["kernels"]:
            return self.place["kernels"]
        return self.place[key]

    def paths(self, key: str) -> list[tuple[Value, Path]]:
        """Return the paths under a key, which are relative to the file."""
        folder = self.place.path.parent
        return [(each, folder / Path(each.text()).expanduser()) for each in self[key].entries()]


@dataclass(frozen=True)
class Choices:
    output: Path
    prefix: str  # of a plot's file, for a document that lies beside the choices
    names: Names
    tables: list[Item]
    plots: list[Item]


def read(path: Path, warnings: list[str]) -> Choices:
    file = yamlfile.read(path, warnings)
    file.refuse_keys_but(("output", "names", *_OWN_KEYS))
    tables, plots = (
        [_item(each, section) for each in file[section].fields().values()] for section in _OWN_KEYS
    )
    if not tables + plots:
        raise file.error("has neither 'tables' nor 'plots'")
    for what in ("name", "label"):
        first: dict[str, Item] = {}
        for item in tables + plots:
            if (other := first.setdefault(getattr(item, what).casefold(), item)) is not item:
                raise item.place.error(f"has the same {what} as line {other.place.line}")
    given: dict[str, tuple[Value, Text]] = {}
    for name, value in file["names"].fields().items():
        if other_name := given.get(folded(name)):
            raise value.error(f"was already given on line {other_name[0].line}")
        given[folded(name)] = value, _text(value)
    output = Path(file["output"].text("generated")).expanduser()
    if plots and re.search(r'[\\{}%#"]', output.as_posix()):
        raise file["output"].error("holds a character that TeX takes for its own")
    return Choices(path.parent / output, output.as_posix(), Names(given), tables, plots)


def _item(place: Value, section: str) -> Item:
    if not _FILE_NAME.fullmatch(place.key):
        raise place.error("becomes a file's name, so it may hold only letters, digits, - and _")
    place.refuse_keys_but((*_SHARED, *_OWN_KEYS[section]))
    if place["kernels"] and place["operations"]:
        raise place["kernels"].error("is another word for 'operations', so give only one of them")
    if not place["runs"].entries():
        raise place.error("needs 'runs': a run file, a folder or a glob")
    label = place["label"].text(f"{'tab' if section == 'tables' else 'fig'}:{place.key}")
    if not _LABEL.fullmatch(label):
        raise place["label"].error("may hold only letters, digits and _ : . + / -")
    caption = _text(place["caption"]).latex if place["caption"] else escaped(place.key)
    return Item(place, place.key, caption, label, place["wide"].boolean())


def _text(value: Value) -> Text:
    """Read plain text, or {latex: ..., text: ...}."""
    if value.is_mapping:
        value.refuse_keys_but(("latex", "text"))
        latex = value["latex"].verbatim()
        code = re.sub(r"\\.", "", latex)
        if "%" in code or code.count("{") != code.count("}") or code.count("$") % 2:
            raise value.error("is LaTeX with a bare %, or with a brace or a $ that has no partner")
        return Text(value["text"].text(""), " ".join(latex.split()))
    text = value.verbatim()
    if _LIKE_LATEX.search(text):
        value.warn("is printed as it is typed. For LaTeX, write {latex: '...'}")
    if "U+" in escaped(text) and "U+" not in text:
        value.warn("has a character that TeX's fonts lack. Give it as {latex: '...'}")
    return Text(text, escaped(text))


def keywords(value: Value, allowed: Collection[str], others: dict[str, str]) -> list[str]:
    """Read a list of keywords, each also in the plural or by one of its `others`."""
    spellings = {bare(word): its for word, its in (*others.items(), *((k, k) for k in allowed))}
    found: list[str] = []
    for word in value.items():
        typed = bare(word.text())
        if not (name := spellings.get(typed) or spellings.get(typed.removesuffix("s"))):
            raise no_match(word, list(allowed))
        if name in found:
            raise word.error(f"has '{word.text()}' twice")
        found.append(name)
    return found


def no_match(word: Value, known: Sequence[str]) -> yamlfile.FormatError:
    advice = suggest(word.text(), known) or f" There are: {'; '.join(known) or 'none'}."
    return word.error(f"has '{word.text()}', which matches nothing.{advice}")
