"""Reaches a shell on a board's serial console."""

import errno
import os
import time
from contextlib import suppress
from urllib.parse import urlsplit

import serial

from mupq.connect import rpc
from mupq.connect.connection import POLL_SECONDS, Endpoint, Option
from mupq.connect.shell import ShellConnection
from mupq.errors import BoardLostError, MupqError

DEFAULT_BAUD = 115200


def _port_problem(text: str) -> str:
    if "://" not in text:
        return "" if text else "must name a port, such as /dev/ttyUSB0"
    with suppress(ValueError):
        if (url := urlsplit(text)).scheme in ("rfc2217", "socket") and url.hostname and url.port:
            return ""
    return f"must be a device, rfc2217://HOST:PORT or socket://HOST:PORT, not {text!r}"


OPTIONS = (
    Option(
        "uart",
        "PORT",
        "reach a shell on its serial console: a device, rfc2217://HOST:PORT or socket://HOST:PORT",
        short="-u",
        problem=_port_problem,
    ),
    Option(
        "baud", "BAUD", f"the console's speed (default: {DEFAULT_BAUD})", bounds=(300, 12_000_000)
    ),
)

_JOIN_DIALOUT = "run 'sudo usermod -aG dialout $USER' and log in again"


class PortBusyError(MupqError):
    """Another program has the serial port."""


def connect(endpoint: Endpoint) -> ShellConnection:
    """Open the port, waiting for as long as another program has it."""
    port, baud, waited = endpoint.address, endpoint.options.get("baud", DEFAULT_BAUD), False
    while True:
        try:
            return ShellConnection(endpoint, SerialTransport(port, baud))
        except PortBusyError:
            if not waited:
                endpoint.note(f"Waiting for another run, or a terminal, to leave {port}")
            waited = True
        if endpoint.cancelled.wait(0.2):
            raise KeyboardInterrupt


class SerialTransport:
    """Bytes to a shell over a serial port, which may lose, change and add some."""

    noisy = True

    def __init__(self, port: str, baud: int = DEFAULT_BAUD, name: str = "") -> None:
        self.name = f"{name or port} at {baud} baud"
        self.seconds_per_byte = 10 / baud
        self.seconds_to_answer = rpc.TIMEOUT
        write_timeout: float | None = rpc.TIMEOUT / 4
        if urlsplit(port).scheme == "rfc2217":
            # It has its socket's timeout. Many servers never confirm the unused modem lines.
            port, write_timeout = f"{port}{'&' if '?' in port else '?'}ign_set_control", None
        try:
            self._port = serial.serial_for_url(
                port, baud, timeout=POLL_SECONDS, write_timeout=write_timeout, exclusive=True
            )
        except (OSError, ValueError) as error:
            number = getattr(error, "errno", None)
            if number == errno.EWOULDBLOCK:
                raise PortBusyError(f"another program is using {port}") from error
            cause = os.strerror(number) if number else str(error)
            remedy = _JOIN_DIALOUT if number == errno.EACCES else ""
            raise MupqError(f"cannot open {self.name}: {cause}", remedy) from error

    def read(self) -> bytes:
        try:
            data = self._port.read(1)
            # A socket tells only whether any byte is waiting.
            while data and len(data) < 4096 and (waiting := self._port.in_waiting):
                data += self._port.read(waiting)
            return data
        except OSError as error:
            raise BoardLostError(f"{self.name}: the port is gone ({error})") from error

    def write(self, data: bytes) -> None:
        """Send the bytes. Those that the port does not take in time are lost, as any may be."""
        try:
            self._port.write(data)
        except serial.SerialTimeoutException:
            return
        except OSError as error:
            raise BoardLostError(f"{self.name}: the port is gone ({error})") from error

    def close(self) -> None:
        time.sleep(POLL_SECONDS)  # the last bytes leave; tcdrain would wait without a deadline
        self._port.close()
