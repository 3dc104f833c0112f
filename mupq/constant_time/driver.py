"""Runs the driver program, and reads what it and QEMU's plugin print."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mupq.constant_time.model import NotCheckedError, Subject
from mupq.run.errors import ProgramError
from mupq.run.process import Output, execute

_EXTREME_SECRETS = ("all zeros", "all ones", "mostly zeros")
FIRST_RANDOM_SECRET = len(_EXTREME_SECRETS)
# Links the plain loops of memory.c in place of the C library's functions.
WRAP_MEMORY = ("-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset",)


@dataclass(frozen=True)
class Event:
    is_block: bool  # if not, an access to memory
    instruction: int  # the one that makes the access, or the last of the block
    address: int  # in memory, or of the block's start


@dataclass
class Region:
    """Keypair, sign or one probe, as it ran with one secret."""

    name: str
    index: int  # its place among the regions
    secret: int
    secret_bytes: int = 0  # how many it drew
    windows: list[str] = field(default_factory=list)  # digests of ever longer parts of the trace
    length: int = 0  # of the trace, in events
    attempts: int = 0
    code: set[tuple[int, int]] = field(default_factory=set)  # blocks that no region before it ran
    events: list[Event] = field(default_factory=list)
    operands: dict[int, int] = field(default_factory=dict)  # digests, by instruction


def secret_name(number: int) -> str:
    extreme = f" ({_EXTREME_SECRETS[number]})" if number < FIRST_RANDOM_SECRET else ""
    return f"secret {number}{extreme}"


def start(
    subject: Subject,
    runner: Sequence[str],
    method: str,
    secrets: Sequence[int],
    watches: Sequence[str] = (),
) -> Output:
    public = (subject.secrecy.keypair_public, subject.secrecy.sign_public)
    words = [method, *map(str, public), ",".join(map(str, secrets)), *watches]
    return execute([*runner, str(subject.program), *words], subject.patience, subject.cancelled)


def regions(output: Output, secrets: Sequence[int]) -> list[Region]:
    """Every region of every secret. A program that stopped short raises."""
    found, unfinished = _parse(output.stdout.decode(errors="replace"))
    if output.status or unfinished or {each.secret for each in found} != set(secrets):
        last = unfinished or (found[-1] if found else None)
        place = f" {'in' if unfinished else 'after'} {last.name}" if last else ""
        place += f" with {secret_name(last.secret)}" if last else ""
        raise ProgramError(f"it stopped{place}: {output.stderr or f'status {output.status}'}")
    return found


def require_secrets(subject: Subject, found: Sequence[Region]) -> None:
    """Code that was given no secret would pass whatever it does."""
    fed = {region.name for region in found if region.secret_bytes}
    if subject.probed and (starved := sorted({region.name for region in found} - fed)):
        raise NotCheckedError(f"no call of pqv8_probe_secret in {', '.join(starved)}")
    if not subject.probed and "keypair" not in fed:
        raise NotCheckedError("keypair draws no secret byte from randombytes")


def _parse(text: str) -> tuple[list[Region], Region | None]:
    found: list[Region] = []
    region = None
    for line in text.splitlines():
        try:
            match line.split():
                case ["begin", number, name]:
                    secret = int(number, 16)
                    follows = found and found[-1].secret == secret
                    region = Region(name, found[-1].index + 1 if follows else 0, secret)
                case ["end", drawn] if region:
                    region.secret_bytes = int(drawn, 16)
                    found.append(region)
                    region = None
                case ["window", digest] if region:
                    region.windows.append(digest)
                case [word, first, second] if region:
                    _record(region, word, int(first, 16), int(second, 16))
        except ValueError:
            continue  # the scheme's own words
    return found, region


def _record(region: Region, word: str, first: int, second: int) -> None:
    match word:
        case "total":
            region.length, region.attempts = first, second
        case "code":
            region.code.add((first, second))
        case "block":
            region.events.append(Event(True, second, first))
        case "access":
            region.events.append(Event(False, first, second))
        case "operands":
            region.operands[first] = second
