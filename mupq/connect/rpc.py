"""Remote procedure calls to a shell, over a transport that may lose, change and add bytes.

One typed line starts a loop on the board that runs a request only if its checksum is right. A
reply counts only with this session's token, the request's number and the right checksum, so echo
and kernel messages can delay an answer but never become one. A request that is sent again is
answered again without being run again.

The board also beats once a second, with a number that changes while it gets on with a request.
That tells a slow line from a lost request, and both from a board that has rebooted.
"""

import base64
import hashlib
import re
import secrets
import shlex
import string
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Protocol

from mupq.connect.connection import POLL_SECONDS
from mupq.errors import BoardLostError

# Nothing checks this line, so it holds nothing that could do harm when it is garbled.
_LOOP = (
    b""" sh -c 'for k in sha256sum "shasum -a256" md5sum;do $k </dev/null&&break;done;"""
    b"""while read -r s c;do case $s in "#quit"|exit)exit;;????????????????)"""
    b"""case $(printf %s "$c"|$k) in "$s"*)eval "$(printf "$c")";;esac;;esac;done';"""
)
_QUIT = b"\n#quit\n"  # a comment to any other shell
_INTERRUPT = b"\x11\x03"  # Ctrl-Q, in case noise has stopped the output, and Ctrl-C
_REPLYING = (
    "set -f;u=/dev/null;say(){ true >$u;"
    """printf '\\n@%s.%s:%s:%.16s@\\n' $t $n "$r" "$(printf %s $n $r|$k)";};"""
    "if echo YQ==|base64 -d >$u 2>&1;then e=base64;else e='od -An -v -tx1';fi;"
    'pack(){ r=$(printf %s $({ eval "$1";} 2>&1|$e));}'
)
# Noise must not be taken for Ctrl-C, Ctrl-D or Ctrl-S.
_SHIELDING = """{ o=$(stty -g);trap 'stty "$o"' EXIT;stty -echo -isig -ixon eof undef;} 2>$u"""
# The number is the size of the file that is arriving. The beats overwrite each other on a terminal.
_PULSING = (
    "w=/dev/null;beat(){ printf '\\r@%s!%s@' $t $1;};pulse(){ kill -9 $p;"
    "while sleep 1 >/dev/null&&kill -0 $$&&beat $(wc -c <$w);do :;done&p=$!;} 2>/dev/null;pulse"
)
TIMEOUT = 20.0  # seconds without an answer or progress, after which a board counts as lost
MAX_DATA_LINES = 64
MAX_STRAY_BYTES = 4 << 20  # between two answers; the longest answer has half a MiB
GRACE = 1.5  # seconds that the board has for a request, before it is sent again
# Escaped like this, a request means nothing to a login shell that gets it by accident.
_PLAIN = frozenset((string.ascii_letters + string.digits + " _./=:,+").encode())
_PIECE = 160  # bytes of a script in one line, which stays below any terminal's limit
_KEPT_BYTES = 200
_FRESH_SECONDS = 0.5  # for which a sign of life allows typing
_SECONDS_FOR_A_BEAT = 3.0


class Transport(Protocol):
    """A stream of bytes to a shell. No call blocks longer than TIMEOUT and its bytes' time."""

    name: str  # for messages
    noisy: bool  # whether bytes get lost, changed or added
    seconds_per_byte: float
    seconds_to_answer: float  # for the first time

    def read(self) -> bytes:
        """Return what has arrived, or arrives within POLL_SECONDS."""

    def write(self, data: bytes) -> None: ...

    def close(self) -> None: ...


def escaped(data: bytes) -> str:
    """Return a format that makes printf print the data."""
    text = "".join(chr(byte) if byte in _PLAIN else f"\\{byte:03o}" for byte in data)
    return re.sub(r"^ | $", r"\\040", text)


class Rpc:
    def __init__(self, transport: Transport, cancelled: threading.Event) -> None:
        self.transport, self.cancelled = transport, cancelled
        self.has_base64 = False
        self._token = secrets.token_hex(3)
        self._number = 0
        self._hash = "sha256"
        self._unread = b""
        self._seen, self._last_seen = 0, b""
        self._stray = 0
        self._beat = re.compile(rf"\r?@{self._token}!([0-9]*)@".encode())
        self._is_pulsing = False
        self._last_beat, self._reply_so_far = b"", 0
        self._last_sign = self._last_progress = time.monotonic()
        self._misses = 0
        self._busy = False
        self.is_silent = False  # a console's board has stopped beating, so nothing more is typed

    def start(self) -> None:
        deadline = time.monotonic() + self.transport.seconds_to_answer
        attempt = 0
        while not self._try_to_start(attempt, deadline):
            attempt += 1
            if time.monotonic() > deadline or not self.transport.noisy:
                raise self._lost(
                    f"no shell answered within {self.transport.seconds_to_answer:g} s",
                    "check the wiring and --baud, and that a Linux shell is logged in there",
                )
        self._retry(f"r=;{_SHIELDING}")
        self._retry(f"r=;{_PULSING}")
        self._is_pulsing = True

    @cached_property
    def checksum(self) -> str:
        """The checksum command that the loop found on the board."""
        return self.ask('printf %s "$k"').decode(errors="replace")

    def digest(self, data: bytes) -> str:
        """Return the first digits of what the checksum command prints for the data."""
        return hashlib.new(self._hash, data).hexdigest()[:16]

    def ask(self, query: str, action: str = "") -> bytes:
        """Run `action` in the board's shell and `query` in a subshell; give its output."""
        script = f"{action or ':'}\npack {shlex.quote(query)}"
        if self.transport.noisy and len(script) > _PIECE:
            whole = script.encode()
            for start in range(0, len(whole), _PIECE):
                piece = escaped(whole[start : start + _PIECE])
                self._retry(f"r=;b={'$b' if start else ''}'{piece}'")
            script = 'eval "$(printf "$b")"'
        return self._retry(script)

    def try_once(self, query: str, action: str, data: bytes, reply_bytes: int) -> bytes | None:
        """Send a short, idempotent request once, followed by `data` for `action` to read."""
        self._number += 1
        return self._attempt(f"{action or ':'}\npack {shlex.quote(query)}", data, reply_bytes)

    def close(self) -> None:
        with suppress(BoardLostError):
            if self.transport.noisy and self._number and self._may_type(_SECONDS_FOR_A_BEAT, True):
                stuck = _INTERRUPT + b"\n" * MAX_DATA_LINES if self._busy else b""
                self.transport.write(stuck + _QUIT)
        self._number = 0
        self.transport.close()

    def _try_to_start(self, attempt: int, deadline: float) -> bool:
        def soon(seconds: float) -> float:
            return min(deadline, time.monotonic() + seconds) if self.transport.noisy else deadline

        if self.transport.noisy:
            # A run that died may have left a program running, or the loop waiting for data.
            self.transport.write(_INTERRUPT + b"\n")
            if self._listen(re.compile(rb"(login|Password): ?\Z").search, soon(0.4)):
                raise self._lost("the console asks for a login", "log in there once, by hand")
            self.transport.write(b"\n" * (MAX_DATA_LINES if attempt else 0) + _QUIT)
            self._listen(lambda _: None, soon(0.2))
        self.transport.write(_LOOP + (b"\n" if self.transport.noisy else b"exit\n"))
        empty = {hashlib.new(name).hexdigest()[:16].encode(): name for name in ("sha256", "md5")}
        found = self._listen(re.compile(b"|".join(empty)).search, soon(2 + attempt))
        if not found:
            return False
        self._hash = empty[found[0]]
        for _ in range(3):
            self._number += 1
            self._send(f"t={self._token};n={self._number};{_REPLYING};r=$(echo|$e);r=${{r# }};say")
            if found := self._listen(self._find_reply, soon(2 + attempt)):
                self.has_base64 = found[1] == b"Cg=="
                return True
        return False

    def _retry(self, script: str) -> bytes:
        self._number += 1
        while (reply := self._attempt(script, b"", _PIECE)) is None:
            pass
        return reply

    def _attempt(self, script: str, data: bytes, reply_bytes: int) -> bytes | None:
        noisy = self.transport.noisy
        if noisy and not self._may_type(TIMEOUT):
            remedy = "if the board has rebooted, log in there again"
            raise self._lost(f"no valid answer for {TIMEOUT:g} s", remedy)
        if self._misses and noisy:
            self.transport.write(b"\x11" + b"\n" * MAX_DATA_LINES)
        self._busy = True
        sent = self._send(f'[ "$n" = {self._number} ]||{{ n={self._number};{script}\n}};say', data)
        if not self._misses:
            self._last_progress = time.monotonic()  # the time between requests is not the board's
        travel = (sent + 2 * reply_bytes) * self.transport.seconds_per_byte
        deadline = time.monotonic() + travel
        deadline += min(GRACE * (1 + self._misses), 4) if noisy else TIMEOUT
        while time.monotonic() < deadline:
            before = self._last_progress
            if found := self._listen(self._find_reply, min(deadline, time.monotonic() + GRACE)):
                self._misses, self._busy, self._last_sign = 0, False, time.monotonic()
                return self._decoded(found[1].decode())
            if self._last_progress > before:
                more = _SECONDS_FOR_A_BEAT if noisy else TIMEOUT
                deadline = max(deadline, self._last_progress + more)
        self._misses += 1
        if time.monotonic() - self._last_progress > TIMEOUT + travel:
            raise self._lost(f"no valid answer for {TIMEOUT:g} s")
        return None

    def _may_type(self, seconds: float, is_closing: bool = False) -> bool:
        """Wait for a fresh sign that our shell is still what reads the console.

        After a reboot, a key would stop the boot loader, or be taken for a login.
        """
        if self.is_silent or not self._is_pulsing:
            return not self.is_silent
        started = time.monotonic()
        if started - self._last_sign < _FRESH_SECONDS:
            return True
        # What has piled up while nobody was reading may be older than a reboot.
        while self._receive(is_closing) and time.monotonic() < started + _FRESH_SECONDS:
            pass
        stale = self._last_sign = started - _FRESH_SECONDS
        while self._last_sign == stale and time.monotonic() < started + seconds:
            self._receive(is_closing)
        self.is_silent = self._last_sign == stale
        return not self.is_silent

    def _decoded(self, text: str) -> bytes:
        try:
            return base64.b64decode(text) if self.has_base64 else bytes.fromhex(text)
        except ValueError as error:
            tool = "base64" if self.has_base64 else "od"
            raise self._lost(f"the board's {tool} wrote what cannot be decoded") from error

    def _send(self, script: str, data: bytes = b"") -> int:
        text = escaped(script.encode()).encode()
        message = self.digest(text).encode() + b" " + text + b"\n" + data
        self.transport.write(message)
        return len(message)

    def _find_reply(self, text: bytes) -> re.Match[bytes] | None:
        frame = rf"@{self._token}\.{self._number}:([A-Za-z0-9+/=]*):([0-9a-f]{{16}})@"
        for found in re.finditer(frame.encode(), text):
            if self.digest(b"%d%s" % (self._number, found[1])) == found[2].decode():
                return found
        return None

    def _listen(
        self, find: Callable[[bytes], re.Match[bytes] | None], deadline: float
    ) -> re.Match[bytes] | None:
        while not (found := find(self._unread)):
            if time.monotonic() > deadline:
                return None
            self._receive()
        self._unread = self._unread[found.end() :]
        self._stray = 0
        return found

    def _receive(self, is_closing: bool = False) -> bool:
        """Read for a moment, and note signs of life and of progress. Tell whether anything came."""
        if self.cancelled.is_set() and not is_closing:
            raise KeyboardInterrupt
        try:
            data = self.transport.read()
        except BoardLostError:
            if not is_closing and self.cancelled.wait(POLL_SECONDS):  # Ctrl-C reaches ssh as well
                raise KeyboardInterrupt from None
            raise
        self._seen += len(data)
        self._last_seen = (self._last_seen + data)[-_KEPT_BYTES:]
        self._stray += len(data)
        if self._stray > MAX_STRAY_BYTES:
            raise self._lost(f"it printed more than {MAX_STRAY_BYTES >> 20} MiB and no answer")
        text, now = self._unread + data, time.monotonic()
        for beat in self._beat.finditer(text):
            self._stray -= len(beat[0])
            self._last_sign = now
            if beat[1] != self._last_beat:
                self._last_beat, self._last_progress = beat[1], now
        self._unread = self._beat.sub(b"", text)[-(1 << 20) :]
        # On a slow line, the beats wait behind a long reply.
        begun = re.search(rf"@{self._token}\.[0-9]+:[A-Za-z0-9+/=]*\Z".encode(), self._unread)
        if begun and len(begun[0]) != self._reply_so_far:
            self._reply_so_far, self._last_sign, self._last_progress = len(begun[0]), now, now
        return bool(data)

    def _lost(self, cause: str, remedy: str = "") -> BoardLostError:
        seen = f"{self._seen} bytes seen"
        if self._seen:
            seen += f", ending in {repr(self._last_seen)[1:]}"
        message = f"{self.transport.name}: {cause}; {seen}"
        return BoardLostError(message, remedy if self.transport.noisy else "")
