"""Runs one command on this machine, with limits on its silence and on its output."""

import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass

from mupq.run.errors import HangError, ProgramError

MOST_STDOUT_BYTES = 16 << 20
KEPT_STDERR_BYTES = 2000
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Output:
    status: int  # negative: the signal that ended the program
    stdout: bytes
    stderr: str  # only its end


def execute(command: Sequence[str], patience: float, cancelled: threading.Event) -> Output:
    """The command may take any time, as long as it is never silent for `patience` seconds."""
    try:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
    except OSError as error:
        raise ProgramError(f"cannot start {command[0]}: {error.strerror}") from error
    with process:
        try:
            output = _collect(process, patience, cancelled)
        finally:
            _stop(process)
    # Ctrl-C reaches the whole process group, and is no fault of the program's.
    if output.status == -signal.SIGINT:
        raise KeyboardInterrupt
    return output


def flooded() -> ProgramError:
    return ProgramError(f"it printed more than {MOST_STDOUT_BYTES >> 20} MiB")


def hung(patience: float) -> HangError:
    return HangError(f"no answer for {patience:g} s; if it is only slow, raise --timeout")


def _stop(process: subprocess.Popen[bytes]) -> None:
    """SIGTERM comes first, since a counter may have to restore the system's state."""
    process.terminate()
    try:
        process.wait(1)
    except subprocess.TimeoutExpired:
        pass
    finally:
        process.kill()


def _collect(
    process: subprocess.Popen[bytes], patience: float, cancelled: threading.Event
) -> Output:
    assert process.stdout and process.stderr
    stdout, stderr = bytearray(), bytearray()
    deadline = time.monotonic() + patience
    with selectors.DefaultSelector() as pipes:
        pipes.register(process.stdout, selectors.EVENT_READ, stdout)
        pipes.register(process.stderr, selectors.EVENT_READ, stderr)
        while pipes.get_map() or process.poll() is None:
            # With both pipes closed, the exit is only a moment away.
            for pipe, _ in pipes.select(_POLL_SECONDS if pipes.get_map() else 0.001):
                chunk = os.read(pipe.fd, 1 << 16)
                pipe.data.extend(chunk)
                if not chunk:
                    pipes.unregister(pipe.fileobj)
                elif pipe.data is stdout:
                    deadline = time.monotonic() + patience
            del stderr[:-KEPT_STDERR_BYTES]
            if cancelled.is_set():
                raise KeyboardInterrupt
            if len(stdout) > MOST_STDOUT_BYTES:
                raise flooded()
            if time.monotonic() > deadline:
                raise hung(patience)
    return Output(process.wait(), bytes(stdout), stderr.decode(errors="replace").strip())
