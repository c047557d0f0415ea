"""Visitors' work takes turns, so that a few heavy ones cannot stall the room.

Python's threads share one core. Five reruns side by side all end late, after the time of five;
one after another, only the last does. Work that proves long moves to a line of its own, where it
goes on in slices, and leaves a core to the quick reruns.
"""

import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from mlr_core.training import progress
from mlr_core.ui.server import memory

Result = TypeVar("Result")
# Two at most, because long work needs Python's one lock too, between its calls of numpy.
SPARE_CORES = 1 if (os.cpu_count() or 1) <= 2 else 2
# In seconds: the length of a turn, how soon a visitor is told of slow work, and how often after that.
SLICE, PATIENCE, UPDATE = 0.2, 0.4, 0.15
# How often long work lets the quick reruns by. It slows them even from another core, through Python's lock.
GIVE_WAY = 0.05
_pools = cache(ThreadpoolController)


class Line:
    """First come, first served. A turn lapses after `longest` seconds, so nobody can hold up the rest.

    Work that shares the processor with a lapsed turn is slow for that reason alone. If it lapsed as
    soon, so would the next, and a backlog would pile up side by side. So it gets ten times as long.
    """

    def __init__(self, places: int, longest: float) -> None:
        self._places, self._longest = ThreadPoolExecutor(places), longest
        self._lapsed: list[threading.Event] = []

    @contextmanager
    def turn(self, meanwhile: Callable[[], None] = lambda: None) -> Iterator[None]:
        """The executor holds the place. The work stays in this thread, where Streamlit can stop it."""
        called, done = threading.Event(), threading.Event()

        def hold() -> None:
            called.set()
            self._lapsed = [earlier for earlier in self._lapsed if not earlier.is_set()]
            if not done.wait(self._longest * 10 ** len(self._lapsed)):
                self._lapsed.append(done)

        self._places.submit(hold)
        try:
            while not called.wait(UPDATE):
                meanwhile()
            yield
        finally:
            done.set()


_quick, _long = Line(1, SLICE), Line(SPARE_CORES, 5.0)


class Turns(ExitStack):
    """One rerun's turns. It begins in the quick line, and `close` gives up the place that it has."""

    def __init__(self) -> None:
        super().__init__()
        # MKL and OpenMP keep this limit for each thread. More threads only spin against the visitors'.
        _pools().limit(limits=1)
        self.enter_context(_quick.turn())
        # By this thread's own processor time. By the clock, quick work would count as long in a busy room.
        self._turn_ends, self._update_due = time.thread_time() + SLICE, time.monotonic() + PATIENCE
        self._gives_way_at = math.inf

    def listener(self, show: progress.Listener) -> progress.Listener:
        """Passes progress on to `show`, which may raise to abandon the work, even while it waits."""

        def hear(task: str, share_done: float) -> None:
            if time.thread_time() > self._turn_ends:
                self.close()
                memory.refuse_if_full("a computation of this size")
                sharing = f"{task}, in turn with other visitors' long work"
                self.enter_context(_long.turn(lambda: self._say(show, sharing, share_done, hold=1.0)))
                self._turn_ends, self._gives_way_at = time.thread_time() + SLICE, 0
            if time.thread_time() > self._gives_way_at:
                with _quick.turn():
                    self._gives_way_at = time.thread_time() + GIVE_WAY
            if time.monotonic() > self._update_due:
                self._say(show, task, share_done, hold=UPDATE)

        return hear

    def _say(self, show: progress.Listener, task: str, share_done: float, hold: float) -> None:
        self._update_due = time.monotonic() + hold
        show(task, share_done)


def in_turn(work: Callable[[], Result]) -> Callable[[], Result]:
    """For work outside a rerun, such as making a download."""

    def waiting() -> Result:
        with Turns() as turns, progress.listening(turns.listener(lambda *_: None)):
            return work()

    return waiting
