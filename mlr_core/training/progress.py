"""Long computations say how far they are. A listener may raise an exception to abandon the work."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import partial

from mlr_core.model.pauses import on_pause

Listener = Callable[[str, float], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(task: str, share_done: float) -> None:
    listener = _listener.get()
    if listener:
        on_pause.set(partial(listener, task, share_done))
        listener(task, share_done)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    pause_token = on_pause.set(None)
    try:
        yield
    finally:
        on_pause.reset(pause_token)
        _listener.reset(token)


def as_part_of(task: str, share_done: float) -> AbstractContextManager[None]:
    """Within this context, every report is replaced by the larger task's, which can still be abandoned."""
    outer = _listener.get()

    def report_larger_task(inner_task: str, inner_share_done: float) -> None:
        if outer:
            outer(task, share_done)

    report(task, share_done)
    return listening(report_larger_task)
