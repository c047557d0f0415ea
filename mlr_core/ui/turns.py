"""Visitors' reruns take turns.

Python's threads share one core. Five reruns side by side all end late, after the time of five;
one after another, only the last does.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_turn = threading.Lock()


@contextmanager
def taking_turn(patience: float) -> Iterator[Callable[[], None]]:
    """Yields a function that ends the turn early, for work that proves long.

    After `patience` seconds a visitor goes ahead without a turn, so nobody can hold up the room.
    """
    with ExitStack() as held:
        if _turn.acquire(timeout=patience):
            held.callback(_turn.release)
        yield held.close
