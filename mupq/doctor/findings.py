"""What the doctor has found, as plain data and as text."""

from dataclasses import dataclass
from enum import Enum

_INDENT = " " * 9


class State(Enum):
    OK = "ok"
    LACKING = "lacking"  # bench works without it
    BROKEN = "BROKEN"  # bench does not


@dataclass(frozen=True)
class Finding:
    state: State
    topic: str
    detail: str
    fix: str = ""  # a command, unless the detail already holds one


def as_text(finding: Finding) -> str:
    """Never wrapped, so that a command can be pasted."""
    lines = f"{finding.topic}: {finding.detail}".splitlines()
    lines += [f"fix: {finding.fix}"] if finding.fix else []
    return finding.state.value.ljust(len(_INDENT)) + f"\n{_INDENT}".join(lines)
