"""What the README and the guides hold."""

import re
import shlex
from dataclasses import dataclass

from mupq import paths

ROOT = paths.data_root()
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("results/*.md"))]

SCRIPTS = {
    "benchmarks.py": "bench",
    "test.py": "test",
    "testvectors.py": "testvectors",
    "convert_benchmarks.py": "report",
    "build_everything.py": "build",
}
_PQV8 = r"(?:sudo \.venv/bin/)?pqv8\b|python3 -m mupq"
_COMMAND = re.compile(rf"^ *(?:{_PQV8}|python3 (\w+\.py)) ?(.*)", re.MULTILINE)
_CODE = re.compile(r"^```sh\n(.*?)^```|^( {4}[^\n]+)", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Command:
    page: str
    words: tuple[str, ...]  # the verb first

    def __str__(self):
        return f"{self.page}: {' '.join(self.words)}"


def code_of(page):
    return "\n".join(map("".join, _CODE.findall(page.read_text())))


def commands_of(page):
    return [
        Command(page.name, (*([SCRIPTS[script]] if script else []), *shlex.split(rest, True)))
        for script, rest in _COMMAND.findall(code_of(page))
    ]


def block(page, language, holding):
    """The one fenced block of that language with these words in it."""
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    [found] = (text for text in blocks if holding in text)
    return found
