"""Spreads a long job over the equal machines that its address stands for, a scheme at a time.

A speed-up is a ratio within one scheme, so a scheme's implementations stay on one machine.
"""

import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from enum import Enum, auto
from functools import partial
from typing import Generic, TypeVar

from mupq.build import Built
from mupq.connect import Connection
from mupq.connect.connection import POLL_SECONDS
from mupq.errors import BoardLostError, MupqError

SECONDS_BEFORE_A_SPARE = 10.0  # so a short job takes no second machine from other users

_MAX_THREADS = 256

T = TypeVar("T")
Work = Callable[[Connection, Built], T]
Admit = Callable[[Connection], None]  # prepares a spare, or raises because it is not equal


class _Event(Enum):
    SCHEME_DONE = auto()
    JOINED = auto()  # a machine
    LEFT = auto()


class Spread(Generic[T]):
    """One job's schemes, and the threads that take them: one for each machine."""

    def __init__(
        self, first: Connection, programs: Sequence[Built], work: Work[T], admit: Admit
    ) -> None:
        self._first, self._work, self._admit = first, work, admit
        self._note, self._cancelled = first.endpoint.note, first.endpoint.cancelled
        schemes: dict[str, list[Built]] = {}
        for built in programs:
            schemes.setdefault(built.implementation.scheme.name, []).append(built)
        self._waiting, self._unfinished = deque(schemes.values()), len(schemes)
        self._events: queue.Queue[tuple[Built, T] | _Event | BaseException] = queue.Queue()
        self._over = threading.Event()  # which cancels whatever a spare is doing or waiting for
        self._unfit: set[str] = set()

    def outcomes(self) -> Generator[tuple[Built, T], None, None]:
        """Yield each outcome. Those of a scheme whose machine is lost come again, from another."""
        with ThreadPoolExecutor(_MAX_THREADS) as pool:
            try:
                yield from self._follow(lambda task: pool.submit(self._reporting, task))
            except BaseException:
                self._cancelled.set()
                raise
            finally:
                self._over.set()

    def _follow(self, start: Callable[[Callable[[], None]], object]) -> Iterator[tuple[Built, T]]:
        """Start the threads, and attend to their events until every scheme is done."""
        start(self._work_on_first)
        start(partial(self._help, SECONDS_BEFORE_A_SPARE))
        machines, lost, has_last_try = 1, None, False
        while self._unfinished:
            event = self._next_event()
            if event is _Event.SCHEME_DONE:
                self._unfinished -= 1
            elif event is _Event.JOINED:
                machines += 1
                start(partial(self._help, 0))
            elif event is _Event.LEFT:
                machines -= 1
            elif isinstance(event, BoardLostError):
                machines, lost, has_last_try = machines - 1, event, True
                self._note(f"{lost.message.splitlines()[0]}. Another place may take its scheme.")
            elif isinstance(event, BaseException):
                raise event
            else:
                yield event
            if lost and not machines:
                if not has_last_try:
                    raise lost
                machines, has_last_try = 1, False
                start(self._take_over)

    def _next_event(self) -> tuple[Built, T] | _Event | BaseException:
        while not self._cancelled.is_set():
            with suppress(queue.Empty):
                return self._events.get(timeout=POLL_SECONDS)
        raise KeyboardInterrupt

    def _reporting(self, task: Callable[[], None]) -> None:
        try:
            task()
        except BaseException as error:
            self._events.put(error)

    def _work_on_first(self) -> None:
        """Stay to the end, since a spare may yet be lost."""
        try:
            while not self._over.wait(POLL_SECONDS):
                self._take_schemes(self._first)
        except BoardLostError:
            self._first.close()
            raise

    def _help(self, delay: float) -> None:
        """Look for a spare now and then, and work on the first that is equal."""
        while not self._over.wait(delay):
            delay = SECONDS_BEFORE_A_SPARE
            with self._spare() as spare:
                if spare:
                    self._events.put(_Event.JOINED)
                    self._take_schemes(spare)
                    self._events.put(_Event.LEFT)
                    return

    def _take_over(self) -> None:
        """Look once for a spare, when no machine is left."""
        with self._spare() as spare:
            if spare:
                self._take_schemes(spare)
        self._events.put(_Event.LEFT)

    @contextmanager
    def _spare(self) -> Iterator[Connection | None]:
        """Give an equal machine, if one is free and a scheme waits."""
        with ExitStack() as stack:
            spare = None
            try:
                if self._waiting and (spare := self._first.spare(self._unfit, self._over)):
                    stack.enter_context(closing(spare))
                    self._unfit.add(spare.host)  # unless it leaves in good order
                    self._admit(spare)
                    self._note(f"Sharing the work with {spare.host}")
            except MupqError as error:
                spare = None
                self._note(f"A further place is left out: {error}")
            yield spare
            if spare:
                self._unfit.remove(spare.host)

    def _take_schemes(self, connection: Connection) -> None:
        while not self._over.is_set():
            try:
                scheme = self._waiting.popleft()
            except IndexError:
                return
            try:
                for built in scheme:
                    self._events.put((built, self._work(connection, built)))
            except BoardLostError:
                self._waiting.appendleft(scheme)
                raise
            self._events.put(_Event.SCHEME_DONE)
