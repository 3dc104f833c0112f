"""Reaches a place of a labgrid lab: through its SSH service, or else its network serial port."""

import json
import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from mupq import tools
from mupq.connect.connection import POLL_SECONDS, Connection, Endpoint, Option
from mupq.connect.lease import SECONDS_TO_ANSWER, Lab, Lease
from mupq.connect.shell import ShellConnection
from mupq.connect.ssh import SshTransport
from mupq.connect.uart import SerialTransport
from mupq.errors import BoardLostError, MupqError, Note

_SECONDS_TO_BOOT = 600.0  # with LG_STATE, the client first brings the board into that state
_SCHEMES = {"rfc2217": "rfc2217", "raw": "socket"}  # pyserial's, by labgrid's protocol
_TAG = re.compile(r"([^\s,=]+)\s*=\s*([^\s,=]+)")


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
    ),
)


def connect(endpoint: Endpoint) -> "PlaceConnection":
    """Wait for a place. Later jobs of the command get the same one, so that they compare."""
    lab, address = Lab(endpoint.cancelled), endpoint.address.strip()
    tags, first = _tags(address), endpoint.memory.places.get(address)
    with ExitStack() as held:
        if tags:
            spares = [each.name for each in lab.tagged(tags)]
            name = _acquired(held, lab, endpoint, {"name": first} if first else tags)
        elif lab.is_held_by_hand(place := lab.named(address)):
            endpoint.note(f"You hold labgrid's place {place.name}, and will keep it")
            spares, name = [], place.name
        else:
            spares, name = [], _acquired(held, lab, endpoint, {"name": place.name})
        endpoint.memory.places[address] = name
        connection = _reach(held, lab, endpoint, name)
    connection.untried = set(spares) - {name}
    connection.has_spares = bool(connection.untried)
    return connection


class PlaceConnection(ShellConnection):
    """A shell on a place, which it releases when it is closed."""

    lab: Lab
    untried: set[str]  # the other places that have the address's tags

    def __init__(self, endpoint: Endpoint, transport: SshTransport | SerialTransport) -> None:
        self.held = ExitStack()
        super().__init__(endpoint, transport)

    def spare(self) -> Connection | None:
        free = (each.name for each in self.lab.places() if each.is_free)
        if not (name := min(self.untried.intersection(free), default="")):
            return None
        self.untried.remove(name)
        with ExitStack() as held:
            if _acquired(held, self.lab, self.endpoint, {"name": name}, waits=False):
                return _reach(held, self.lab, self.endpoint, name)
        self.untried.add(name)  # somebody was quicker
        return None

    def close(self) -> None:
        with self.held:
            super().close()


class _ClientSsh(SshTransport):
    seconds_to_end = 5.0  # the client has an ssh master to stop


def _tags(address: str) -> dict[str, str]:
    return dict(_TAG.findall(address))


def _acquired(
    held: ExitStack, lab: Lab, endpoint: Endpoint, tags: dict[str, str], waits: bool = True
) -> str:
    lease = Lease(lab, tags, endpoint.note)
    held.callback(lease.release)
    return lease.place if lease.acquire(waits) else ""


def _reach(held: ExitStack, lab: Lab, endpoint: Endpoint, name: str) -> PlaceConnection:
    """Connect to an acquired place. What is `held` passes to the connection."""
    resources = lab.ask(f"--place={name}", "show")
    try:
        connection = PlaceConnection(endpoint, _over_ssh(lab, name, endpoint.note))
    except BoardLostError as error:
        if "/NetworkSerialPort/" not in resources:
            raise
        if "/NetworkService/" in resources or "LG_STATE" in os.environ:
            endpoint.note(f"{error}\nTrying its serial port.")
        connection = PlaceConnection(endpoint, held.enter_context(_serial_port(lab, name)))
    connection.lab, connection.place, connection.held = lab, name, held.pop_all()
    return connection


def _over_ssh(lab: Lab, name: str, note: Note) -> SshTransport:
    """Start the client's ssh, with the user's environment file if that has a role for the place."""
    command, environment = [lab.client, f"--place={name}"], lab.environment
    if os.environ.get("LG_ENV") or os.environ.get("LG_STATE"):
        own = os.environ | {"LG_PLACE": name}
        try:
            tools.run([*command, "help"], env=own)  # which looks for the role, and does no more
            environment = own
        except tools.ToolError as error:
            note(f"labgrid: {error.output.splitlines()[-1]}. Going on without LG_ENV and LG_STATE.")
    transport = _ClientSsh(f"labgrid's place {name}", [*command, "ssh"], environment)
    transport.seconds_to_answer = _SECONDS_TO_BOOT
    return transport


@contextmanager
def _serial_port(lab: Lab, name: str) -> Iterator[SerialTransport]:
    """Open the port that the client exports. It keeps any proxy's tunnel open meanwhile."""
    target = {"resources": {"RemotePlace": {"name": name}}, "drivers": {"SerialDriver": {}}}
    with tempfile.TemporaryDirectory(prefix="pqv8-") as scratch:
        config, exported = Path(scratch, "env.yaml"), Path(scratch, "exported.json")
        config.write_text(json.dumps({"targets": {"main": target}}))
        with lab.start(f"--config={config}", "export", "--format=json", str(exported)) as client:
            try:
                deadline = time.monotonic() + SECONDS_TO_ANSWER
                while not exported.exists():
                    if lab.cancelled.wait(POLL_SECONDS) or time.monotonic() > deadline:
                        client.terminate()
                    if client.poll() is not None:
                        raise lab.failed(client.communicate()[0])
                values = json.loads(exported.read_text())
                port = {key.rpartition("_")[2].lower(): value for key, value in values.items()}
                if port.get("protocol") not in _SCHEMES:
                    raise MupqError(f"labgrid's place {name} has a serial port of unknown protocol")
                host = f"[{port['host']}]" if ":" in port["host"] else port["host"]
                url = f"{_SCHEMES[port['protocol']]}://{host}:{port['port']}"
                yield SerialTransport(url, int(port["speed"]), f"the console of {name}")
            finally:
                client.terminate()
