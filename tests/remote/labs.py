"""A real labgrid coordinator and exporter on loopback, and the client that users have."""

import getpass
import json
import os
import re
import subprocess
from contextlib import ExitStack, contextmanager

from tests.hosts import tools
from tests.remote.console import wait_until
from tests.remote.machines import free_port, listening, require, running
from tests.support.boards import output_of

LABGRID = "labgrid==26.0.1"


class Lab:
    def __init__(self, directory, stack):
        self.directory, self._stack = directory, stack
        self.programs = tools.with_own_python(LABGRID)
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self._start("labgrid-coordinator", "--listen", self.address)
        wait_until(lambda: listening(self.port), 60)

    def export(self, places):
        """Export each place's resources, and give it its tags."""
        groups = {name: resources for name, (_, resources) in places.items()}
        file = self.directory / f"{'-'.join(places)}.yaml"
        file.write_text(json.dumps(groups))
        self._start("labgrid-exporter", "-c", self.address, "--name", file.stem, file)
        for name, (tags, _) in places.items():
            self.ask("-p", name, "create")
            self.ask("-p", name, "add-match", f"*/{name}/*")
            self.ask("-p", name, "set-tags", *tags.split())
        wait_until(lambda: all(f"/{name}/" in self.ask("resources") for name in places), 60)

    def ask(self, *words, user="admin"):
        """Run the client as that user."""
        plain = {key: value for key, value in os.environ.items() if not key.startswith("LG_")}
        client = [self.programs / "labgrid-client", "--coordinator", self.address]
        return output_of([*client, *words], env=plain | {"LG_USERNAME": user}).decode()

    def holders(self):
        """The user who has acquired each place that is not free."""
        rows = (line.split() for line in self.ask("who").splitlines()[1:])
        return {place: user for user, _, place, *_ in rows}

    def is_idle(self):
        return not self.holders() and not self.ask("reservations").strip()

    def _start(self, program, *words):
        log = self._stack.enter_context((self.directory / f"{program}.log").open("a"))
        options = {"cwd": self.directory, "stdout": log, "stderr": subprocess.STDOUT}
        self._stack.enter_context(running([self.programs / program, *words], **options))


@contextmanager
def lab(directory):
    with ExitStack() as stack:
        yield Lab(directory, stack)


def ssh_service(config):
    """The resource for the sshd that has this client configuration."""
    port = int(re.search(r"^Port (\d+)", config.read_text(), re.MULTILINE)[1])
    service = {"address": "127.0.0.1", "port": port, "username": getpass.getuser()}
    return {"NetworkService": service}


@contextmanager
def serial_server(device, protocol="rfc2217"):
    """Gives the port of a ser2net for the device. An exporter's own would listen everywhere."""
    port, telnet = free_port(), "telnet(rfc2217,mode=server)," * (protocol == "rfc2217")
    lines = (
        f"connection: &board#  accepter: {telnet}tcp,127.0.0.1,{port}",
        f"  connector: serialdev(nouucplock=true),{device},115200n81,local",
        "  options:#    max-connections: 10",
    )
    options = (word for line in lines for word in ("-Y", line))
    with running([require("ser2net", "ser2net"), "-d", "-n", *options], stdout=subprocess.DEVNULL):
        wait_until(lambda: listening(port))
        yield port


def serial_port(port, protocol="rfc2217"):
    return {"NetworkSerialPort": {"host": "127.0.0.1", "port": port, "protocol": protocol}}
