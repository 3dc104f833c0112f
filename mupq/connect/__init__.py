"""The ways to reach a machine and run a program on it: one module and one row for each."""

from mupq.boards import Target
from mupq.connect import labgrid, qemu, simavr, ssh, uart
from mupq.connect.connection import (
    DEFAULT_TIMEOUT,
    Connection,
    ConnectionType,
    Endpoint,
    Memory,
    Option,
    Output,
)

__all__ = [
    "CONNECTIONS",
    "DEFAULT_TIMEOUT",
    "Connection",
    "ConnectionType",
    "Endpoint",
    "Memory",
    "Option",
    "Output",
    "connect",
    "local_type",
    "remote_types",
]

# Read it at call time: a test may add a row.
CONNECTIONS = {
    each.name: each
    for each in (
        ConnectionType("local", Connection),
        ConnectionType("qemu", qemu.Qemu),
        ConnectionType("simavr", simavr.Simavr),
        ConnectionType("ssh", ssh.connect, ssh.OPTIONS),
        ConnectionType("uart", uart.connect, uart.OPTIONS),
        ConnectionType("labgrid", labgrid.connect, labgrid.OPTIONS),
    )
}


def remote_types() -> list[ConnectionType]:
    """Return the connections that a user chooses by giving an address."""
    return [each for each in CONNECTIONS.values() if each.options]


def local_type(target: Target) -> ConnectionType:
    """Return the connection for a target on this machine."""
    return CONNECTIONS[target.board.architecture.emulation if target.emulated else "local"]


def connect(target: Target, timeout: float = DEFAULT_TIMEOUT) -> Connection:
    """Connect to a target on this machine. Such a connection needs no closing."""
    row = local_type(target)
    connection = row.open(Endpoint(row.name, timeout=timeout))
    connection.attach(target.board)
    return connection
