"""Points inside one long formula at which the host may let other work go first."""

from collections.abc import Callable
from contextvars import ContextVar

# `training.progress` sets this to a function that repeats the latest report.
on_pause: ContextVar[Callable[[], None] | None] = ContextVar("on_pause", default=None)


def pause() -> None:
    repeat_report = on_pause.get()
    if repeat_report:
        repeat_report()
