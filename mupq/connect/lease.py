"""Finds a lab's places with labgrid's own client, waits for one, and holds it.

The client is a program and never a module, since labgrid's package replaces pyserial with a fork.
"""

import json
import math
import os
import re
import select
import string
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml

from mupq import tools
from mupq.connect.connection import POLL_SECONDS
from mupq.errors import MupqError, Note, UsageError, suggest

CLIENT = "labgrid-client"
INSTALL = "pipx install labgrid"
SECONDS_TO_ANSWER = 60.0  # for the coordinator, and the exporters behind it

_SECONDS_TO_RELEASE = 20.0
# With an environment file, the client acquires every place that the file names.
_FOR_A_SESSION = ("LG_ENV", "LG_STATE", "STATE", "LG_INITIAL_STATE", "LG_PLACE", "PLACE")
# Runs a command with its output in $0/log, and ends it when pqv8 does, even if that is killed.
_UNTIL_END_OF_INPUT = """exec 3<&0 >"$0/log" 2>&1
{ trap '' INT; read -r _ <&3; kill $$; rm -rf "$0"; } &
exec "$@" </dev/null 3<&-"""


class TakenError(MupqError):
    """The place is not free."""


@dataclass(frozen=True)
class Place:
    name: str
    tags: Mapping[str, str]  # with its name, by which a reservation may ask for it too
    holder: str  # HOST/USER, or nothing
    token: str  # of the reservation that has it, or nothing

    @property
    def is_free(self) -> bool:
        return not (self.holder or self.token)


class Lab:
    """The coordinator that the user's configuration names."""

    def __init__(self, cancelled: threading.Event) -> None:
        self.cancelled = cancelled
        self.client = tools.find(CLIENT, remedy=f"run: {INSTALL}")
        self.environment = {k: v for k, v in os.environ.items() if k not in _FOR_A_SESSION}
        if coordinator := _coordinator_in(os.environ.get("LG_ENV")):
            self.environment["LG_COORDINATOR"] = coordinator

    def ask(self, *words: str, seconds: float = SECONDS_TO_ANSWER) -> str:
        """Run the client, and return what it prints."""
        deadline = time.monotonic() + seconds
        with subprocess.Popen(
            [self.client, *words],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=self.environment,
            errors="replace",
        ) as process:
            try:
                while time.monotonic() < deadline and not self.cancelled.is_set():
                    try:
                        said = process.communicate(timeout=POLL_SECONDS)[0]
                    except subprocess.TimeoutExpired:
                        continue
                    if process.returncode:
                        raise self.failed(said)
                    return said
            finally:
                process.kill()
        raise self.failed(f"no answer for {seconds:g} s")

    def failed(self, said: str) -> MupqError:
        """Make the error for what the client said, unless a signal for this command ended it."""
        if self.cancelled.wait(POLL_SECONDS):
            raise KeyboardInterrupt
        coordinator = self.environment.get("LG_COORDINATOR", "its default address")
        lines = said.strip().splitlines()[-5:]
        return MupqError("\n  ".join([f"labgrid, with the coordinator at {coordinator}:", *lines]))

    def places(self) -> list[Place]:
        return _places(self.ask("--verbose", "places"))

    def named(self, pattern: str) -> Place:
        """Find a place as the client does: by its name, an alias, a part of either, or +TOKEN."""
        places = self.places()
        if exact := [each for each in places if each.name == pattern]:
            return exact[0]
        try:
            return _places(self.ask(f"--place={pattern}", "show"))[0]
        except MupqError as error:
            near = suggest(pattern, (each.name for each in places))
            raise UsageError(f"{error.message}.{near}") from error

    def tagged(self, tags: Mapping[str, str]) -> list[Place]:
        """Return the places that have all the tags. There must be one, or a wait would not end."""
        places = self.places()
        if found := [each for each in places if tags.items() <= each.tags.items()]:
            return found
        known = sorted({f"{k}={v}" for each in places for k, v in each.tags.items()})
        near = (suggest(pair, known) for pair in _pairs(tags) if pair not in known)
        raise UsageError(f"no place of labgrid has {' and '.join(_pairs(tags))}.{''.join(near)}")

    @contextmanager
    def exported(
        self,
        words: Sequence[str],
        environment: Mapping[str, str],
        seconds: float = SECONDS_TO_ANSWER,
    ) -> Iterator[dict[str, str]]:
        """Give what the client exports of a place's drivers, and keep the client running."""
        scratch, deadline = Path(tempfile.mkdtemp(prefix="pqv8-")), time.monotonic() + seconds
        command = [self.client, *words, "export", "--format=json", str(scratch / "values")]
        with subprocess.Popen(
            ["sh", "-c", _UNTIL_END_OF_INPUT, str(scratch), *command],
            stdin=subprocess.PIPE,
            env=environment,
        ) as client:
            while not (scratch / "values").exists():
                if client.poll() is not None:
                    raise self.failed((scratch / "log").read_text(errors="replace"))
                if self.cancelled.wait(POLL_SECONDS) or time.monotonic() > deadline:
                    raise self.failed(f"no answer for {seconds:g} s")
            yield json.loads((scratch / "values").read_text())

    def is_held_by_hand(self, place: Place, pattern: str) -> bool:
        """Tell whether the user has acquired it, or is allowed on it, and not through pqv8.

        pqv8 always has a reservation, whose token the user would not name.
        """
        if not place.holder or place.token not in ("", os.environ.get("LG_TOKEN"), pattern[1:]):
            return False
        try:
            self.ask(f"--place={place.name}", "env")
        except MupqError:
            return False
        return True


class Lease:
    """A reservation, and then its place. lease.sh gives both back, however this process ends."""

    def __init__(self, lab: Lab, tags: Mapping[str, str], note: Note) -> None:
        self._lab, self._tags, self._note = lab, tags, note
        self._place = ""
        script = Path(__file__).with_name("lease.sh")
        self._keeper = subprocess.Popen(
            ["sh", str(script), lab.client, *_pairs(tags)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=lab.environment,
            start_new_session=True,
            bufsize=0,
        )
        assert self._keeper.stdin and self._keeper.stdout
        self._orders, self._answers = self._keeper.stdin, self._keeper.stdout

    def wait(self, waits: bool) -> str:
        """Return a place when its turn comes. Unless it `waits`, only one that is free now."""
        token = self._expect(r"token (\w+)")[1]
        places = self._lab.tagged(self._tags)
        if all(each.token != token for each in places):
            if not waits:
                raise TakenError(f"somebody else has {_with_holders(places)}")
            self._note(f"Waiting for {_with_holders(places)}")
            self._lab.ask("wait", token, seconds=math.inf)
            places = self._lab.tagged(self._tags)
        self._place = next((each.name for each in places if each.token == token), "")
        if not self._place:
            raise self._lab.failed(f"the reservation {token} has ended without a place")
        return self._place

    def acquire(self) -> None:
        self._orders.write(f"{self._place}\n".encode())
        self._expect("acquired")

    def release(self) -> None:
        """Give everything back, and wait for that a while."""
        self._orders.close()
        deadline = time.monotonic() + _SECONDS_TO_RELEASE
        with self._answers, self._keeper:
            while select.select([self._answers], [], [], max(deadline - time.monotonic(), 0))[0]:
                if not (said := self._answers.read(1 << 12)):
                    return
                if b"lapsed\n" in said:
                    self._note(
                        f"warning: labgrid had given up our reservation of {self._place}, "
                        "so somebody else may have used that place meanwhile"
                    )
        self._note(
            "labgrid's coordinator does not answer. A process in the background will release "
            f"{self._place or 'the reservation'} if it answers within an hour."
        )

    def _expect(self, line: str) -> re.Match[str]:
        said, deadline = "", time.monotonic() + SECONDS_TO_ANSWER
        while not (found := re.search(f"^{line}\n", said, re.MULTILINE)):
            if self._lab.cancelled.is_set() or time.monotonic() > deadline:
                raise self._lab.failed(said or f"no answer for {SECONDS_TO_ANSWER:g} s")
            if select.select([self._answers], [], [], POLL_SECONDS)[0]:
                said += (more := self._answers.read(1 << 12).decode(errors="replace"))
                if not more or said.endswith("\nrefused\n"):
                    raise self._lab.failed(said.removesuffix("refused\n"))
        return found


def _pairs(tags: Mapping[str, str]) -> list[str]:
    return [f"{key}={value}" for key, value in tags.items()]


def _with_holders(places: Sequence[Place]) -> str:
    held = (f"{each.name} ({each.holder or 'reserved'})" for each in places)
    return f"labgrid's place {' or '.join(held)}"


def _places(listing: str) -> list[Place]:
    """Read the places as the client shows them, which is the only form that it has."""
    places = []
    for name, body in re.findall(r"^Place '(.+)':\n((?: .*\n)*)", listing, re.MULTILINE):
        fields = dict(re.findall(r"^  (\w+): (.*)", body, re.MULTILINE))
        tags = dict(re.findall(r"([^ =]+)=([^ ]*?)(?:, |$)", fields.get("tags", "")))
        holder = fields["acquired"] if "/" in fields.get("acquired", "") else ""
        places.append(Place(name, tags | {"name": name}, holder, fields.get("reservation", "")))
    return places


def _coordinator_in(file: str | None) -> str:
    """Return the address that the user's environment file gives, if any, as labgrid reads it."""
    if not file:
        return ""
    try:
        # This loader reads every value as text, and so a !template too.
        document = yaml.load(Path(file).read_bytes(), yaml.BaseLoader)
        address = document.get("options", {}).get("coordinator_address", "")
    except (OSError, yaml.YAMLError, AttributeError) as error:
        raise MupqError(f"cannot read {file}, which LG_ENV names: {error}") from error
    return string.Template(address).safe_substitute(os.environ)
