"""Visitors' reruns take turns.

Python's threads share one core. Five reruns side by side all end late, after the time of five;
one after another, only the last does.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

_turn = threading.Lock()
_pools = cache(ThreadpoolController)
Result = TypeVar("Result")


def on_one_thread(work: Callable[[], Result]) -> Callable[[], Result]:
    """Visitors already fill the cores, and BLAS threads on top of that only spin against each other.

    MKL and OpenMP keep the limit for each thread, so it is set in the one that does the work.
    """

    def limited() -> Result:
        _pools().limit(limits=1)
        return work()

    return limited


@contextmanager
def taking_turn(patience: float) -> Iterator[Callable[[], None]]:
    """Yields a function that ends the turn early, for work that proves long.

    After `patience` seconds a visitor goes ahead without a turn, so nobody can hold up the room.
    """
    with ExitStack() as held:
        if _turn.acquire(timeout=patience):
            held.callback(_turn.release)
        yield held.close
