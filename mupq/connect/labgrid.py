"""Reaches a place of a labgrid lab: through its SSH service, or else its network serial port."""

import json
import os
import re
import tempfile
import threading
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace

from mupq import tools
from mupq.connect.connection import Connection, Endpoint, Option
from mupq.connect.lease import Lab, Lease, TakenError
from mupq.connect.shell import ShellConnection
from mupq.connect.ssh import SshTransport
from mupq.connect.uart import SerialTransport
from mupq.errors import BoardLostError, MupqError, Note

_SECONDS_TO_BOOT = 600.0
_SCHEMES = {"rfc2217": "rfc2217", "raw": "socket"}  # pyserial's, by labgrid's protocol
_TAG = re.compile(r"([^\s,=]+)\s*=\s*([^\s,=]+)")


def _tags(address: str) -> dict[str, str]:
    return dict(_TAG.findall(address))


def _canonical(address: str) -> str:
    return ",".join(map("=".join, sorted(_tags(address).items()))) or address.strip()


def _address_problem(text: str) -> str:
    wrong = f"must be a place, or tags such as board=rpi4,rev=b, not {text!r}"
    if "=" not in text:
        return "" if text.strip() and text.isprintable() else wrong
    if _TAG.sub("", text).strip(", "):
        return wrong
    return "" if len(_tags(text)) == text.count("=") else f"gives a tag twice: {text!r}"


OPTIONS = (
    Option(
        "labgrid",
        "PLACE",
        "wait for this place of a labgrid lab, or for any with tags such as board=rpi4",
        problem=_address_problem,
        canonical=_canonical,
    ),
)


def connect(endpoint: Endpoint) -> "PlaceConnection":
    """Wait for a place. Later jobs of the command get the same one, so that they compare."""
    lab, address, given = Lab(endpoint.cancelled), endpoint.address, endpoint.memory.places
    if tags := _tags(address):
        names = {each.name for each in lab.tagged(tags)}
        if address in given:
            connection = _take(lab, endpoint, {"name": given[address]})
        else:
            connection = _take_any(lab, endpoint, tags, names)
        connection.others = frozenset(names - {connection.place})
    elif lab.is_held_by_hand(place := lab.named(address), address):
        endpoint.note(f"You hold labgrid's place {place.name}, and will keep it")
        with ExitStack() as held:
            connection = _reach(held, lab, endpoint, place.name)
    else:
        connection = _take(lab, endpoint, {"name": place.name})
    given[address] = connection.place
    return connection


class PlaceConnection(ShellConnection):
    """A shell on a place, which it releases when it is closed."""

    def __init__(self, endpoint: Endpoint, transport: SshTransport | SerialTransport) -> None:
        self.held = ExitStack()
        super().__init__(endpoint, transport)

    def spare(self, unfit: set[str], cancelled: threading.Event) -> Connection | None:
        lab = Lab(cancelled)
        free = {each.name for each in lab.places() if each.is_free}
        if not (name := min(free & self.others - unfit, default="")):
            return None
        try:
            return _take(lab, replace(self.endpoint, cancelled=cancelled), {"name": name}, False)
        except TakenError:
            return None
        except MupqError:
            unfit.add(name)
            raise

    def close(self) -> None:
        with self.held:
            super().close()


class _BrokenPlaceError(BoardLostError):
    """A place was ours, and could not be acquired or reached."""

    def __init__(self, place: str, cause: MupqError) -> None:
        super().__init__(cause.message, cause.remedy)
        self.place = place


class _ClientSsh(SshTransport):
    seconds_to_end = 5.0  # the client has an ssh master to stop


def _take(
    lab: Lab, endpoint: Endpoint, tags: Mapping[str, str], waits: bool = True
) -> PlaceConnection:
    """Reserve, acquire and reach a place with these tags."""
    with ExitStack() as held:
        lease = Lease(lab, tags, endpoint.note)
        held.callback(lease.release)
        name = lease.wait(waits)
        try:
            lease.acquire()
            return _reach(held, lab, endpoint, name)
        except MupqError as error:
            raise _BrokenPlaceError(name, error) from error


def _take_any(
    lab: Lab, endpoint: Endpoint, tags: Mapping[str, str], names: set[str]
) -> PlaceConnection:
    """Take a place that works, and remove from `names` those that do not."""
    while True:
        try:
            return _take(lab, endpoint, tags)
        except _BrokenPlaceError as error:
            names.discard(error.place)
            if not (rest := [each for each in lab.places() if each.name in names]):
                raise
            endpoint.note(f"{error.place} is left out: {_briefly(error)}")
            # By the tags, the coordinator might give the broken one again.
            tags = {"name": max(rest, key=lambda each: each.is_free).name}


def _reach(held: ExitStack, lab: Lab, endpoint: Endpoint, name: str) -> PlaceConnection:
    """Connect to an acquired place. What is `held` passes to the connection.

    A place is reached as it was before in this command: if SSH is gone, it may be rebooting.
    """
    environment, by_ssh = _for_role(lab, name, endpoint.note), endpoint.memory.by_ssh
    if state := environment.pop("LG_STATE", ""):
        endpoint.note(f"Bringing {name} into the state {state}")
        words = [f"--place={name}", f"--state={state}"]
        held.enter_context(lab.exported(words, environment, _SECONDS_TO_BOOT))
    connection = None
    if by_ssh.get(name, True):
        command = [lab.client, f"--place={name}", "ssh"]
        try:
            transport = _ClientSsh(f"labgrid's place {name}", command, environment)
            transport.seconds_to_answer = _SECONDS_TO_BOOT  # the client has its own timeout
            connection = PlaceConnection(endpoint, transport)
        except BoardLostError as error:
            resources = lab.ask(f"--place={name}", "show")
            if name in by_ssh or "/NetworkSerialPort/" not in resources:
                raise
            if "/NetworkService/" in resources:
                endpoint.note(f"{_briefly(error)}\nTrying its serial port.")
    by_ssh[name] = bool(connection)
    connection = connection or PlaceConnection(endpoint, _serial_port(held, lab, name))
    connection.place, connection.held = name, held.pop_all()
    return connection


def _for_role(lab: Lab, name: str, note: Note) -> dict[str, str]:
    """Return the user's own environment, if its file has a role for the place."""
    if os.environ.get("LG_ENV") or os.environ.get("LG_STATE"):
        own = os.environ | {"LG_PLACE": name}
        try:
            tools.run([lab.client, "help"], env=own)  # which looks for the role, and does no more
            return own
        except tools.ToolError as error:
            note(f"labgrid: {error.output.splitlines()[-1]}. Going on without LG_ENV and LG_STATE.")
    return dict(lab.environment)


def _serial_port(held: ExitStack, lab: Lab, name: str) -> SerialTransport:
    """Open the port that the client exports, through its tunnel if the lab needs one."""
    target = {"resources": {"RemotePlace": {"name": name}}, "drivers": {"SerialDriver": {}}}
    with tempfile.NamedTemporaryFile("w", prefix="pqv8-") as config:
        json.dump({"targets": {"main": target}}, config)
        config.flush()
        values = held.enter_context(lab.exported([f"--config={config.name}"], lab.environment))
    port = {key.rpartition("_")[2].lower(): value for key, value in values.items()}
    if port.get("protocol") not in _SCHEMES:
        raise MupqError(f"labgrid's place {name} has a serial port of unknown protocol")
    host = f"[{port['host']}]" if ":" in port["host"] else port["host"]
    url = f"{_SCHEMES[port['protocol']]}://{host}:{port['port']}"
    return SerialTransport(url, int(port["speed"]), f"the console of {name}")


def _briefly(error: MupqError) -> str:
    """Leave out the middle of a message, which may be the client's traceback."""
    first, *rest = error.message.splitlines()
    return "\n".join([first, *rest[-1:]])
