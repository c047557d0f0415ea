"""Visitors' work is queued, so that a few heavy runs cannot stall the room.

Python's threads share one core. Five reruns side by side all end late, after the time of five;
one after another, only the last does. Work that proves long moves to a second queue, where it
goes on in time slices, and leaves a core to the quick reruns.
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
# Long work gets two cores at most, because it needs Python's global lock between its calls of numpy.
SPARE_CORES = 1 if (os.cpu_count() or 1) <= 2 else 2
# The seconds of processor time after which a job goes to the back of the queue for long work.
TIME_SLICE = 0.2
# The seconds after which a visitor first sees a progress bar, and between its updates.
FIRST_PROGRESS = 0.4
PROGRESS_INTERVAL = 0.15
# Long work pauses for the quick reruns this often. Even on another core, it holds Python's lock.
YIELD_INTERVAL = 0.05
# The room is quiet once no job has asked for the queue of quick jobs for this many seconds.
QUIET_AFTER = 2.0
_thread_pools = cache(ThreadpoolController)


class JobQueue:
    """First come, first served. A job loses its slot after `timeout` seconds, so it cannot block the rest.

    A job that shares the processor with a timed-out one is slow for that reason alone. With the same timeout
    it would lose its slot too, and a backlog would end up running side by side. So it gets ten times as long.
    """

    def __init__(self, slots: int, timeout: float) -> None:
        self._slots = ThreadPoolExecutor(slots)
        self._timeout = timeout
        # An event for each job that has lost its slot. It is set when that job ends.
        self._timed_out: list[threading.Event] = []
        self.last_asked = -math.inf

    @contextmanager
    def slot(self, while_waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
        """One of the executor's threads holds the slot. The job stays here, where Streamlit can stop it."""
        started = threading.Event()
        done = threading.Event()

        def hold_slot() -> None:
            started.set()
            self._timed_out = [job for job in self._timed_out if not job.is_set()]
            if not done.wait(self._timeout * 10 ** len(self._timed_out)):
                self._timed_out.append(done)

        self.last_asked = time.monotonic()
        self._slots.submit(hold_slot)
        try:
            while not started.wait(PROGRESS_INTERVAL):
                while_waiting()
            yield
        finally:
            done.set()


_quick_jobs = JobQueue(slots=1, timeout=TIME_SLICE)
_long_jobs = JobQueue(slots=SPARE_CORES, timeout=5.0)


def is_quiet() -> bool:
    """Whether work that cannot give way, such as a large import, would be likely to keep nobody waiting."""
    return time.monotonic() > _quick_jobs.last_asked + QUIET_AFTER


class Job(ExitStack):
    """One rerun. It begins in the queue of quick jobs, and `close` gives up the slot that it holds."""

    def __init__(self) -> None:
        super().__init__()
        # MKL and OpenMP keep this limit for each thread. More threads would only compete with other visitors.
        _thread_pools().limit(limits=1)
        self.enter_context(_quick_jobs.slot())
        # A slice is measured in this thread's processor time. By the clock, all work is long in a busy room.
        self._slice_ends = time.thread_time() + TIME_SLICE
        self._progress_due = time.monotonic() + FIRST_PROGRESS
        self._yields_at = math.inf

    def listener(self, show: progress.Listener) -> progress.Listener:
        """Passes progress on to `show`, which may raise to abandon the job, even while it is queued."""

        def on_progress(task: str, share_done: float) -> None:
            if time.thread_time() > self._slice_ends:
                self._queue_as_long(show, task, share_done)
            if time.thread_time() > self._yields_at:
                with _quick_jobs.slot():
                    self._yields_at = time.thread_time() + YIELD_INTERVAL
            if time.monotonic() > self._progress_due:
                self._progress_due = time.monotonic() + PROGRESS_INTERVAL
                show(task, share_done)

        return on_progress

    def _queue_as_long(self, show: progress.Listener, task: str, share_done: float) -> None:
        def say_why_it_waits() -> None:
            # The reason stays for a second, or it would flicker with each slice.
            self._progress_due = time.monotonic() + 1
            show(f"{task}, in turn with other visitors' long work", share_done)

        self.close()
        memory.refuse_if_full("a computation of this size")
        self.enter_context(_long_jobs.slot(say_why_it_waits))
        self._slice_ends = time.thread_time() + TIME_SLICE
        self._yields_at = 0


def queued(work: Callable[[], Result]) -> Callable[[], Result]:
    """For work outside a rerun, such as making a download."""

    def as_a_job() -> Result:
        with Job() as job, progress.listening(job.listener(lambda *_: None)):
            return work()

    return as_a_job
