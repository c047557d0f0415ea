"""Long computations say how far they are. A listener may raise an exception to abandon the work."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(task: str, share_done: float) -> None:
    if listener := _listener.get():
        listener(task, share_done)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def as_part_of(task: str, share_done: float) -> AbstractContextManager[None]:
    """Work inside this reports the larger task's progress, so it can still be abandoned at any step."""
    outer = _listener.get() or (lambda *_: None)
    outer(task, share_done)
    return listening(lambda *_: outer(task, share_done))
