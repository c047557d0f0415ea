"""What the server does of its own accord: at its start, and now and then."""

import asyncio
import gc
import importlib
import os
import sys
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_TIDY_SECONDS = 10


@asynccontextmanager
async def housekeeping(_: object) -> AsyncIterator[None]:
    # Arrow's own pool would keep the memory of every table that pandas has let go of.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # The server's own thread waits this long for Python's lock at every read and write, so it is kept short.
    sys.setswitchinterval(0.001)
    threading.Thread(target=_warm_up, daemon=True).start()
    tidying = asyncio.create_task(_keep_tidy())
    yield
    tidying.cancel()


def _warm_up() -> None:
    """The first picture is computed while the browser is still loading Streamlit's own page."""
    # Nearly all objects so far are code. Freezing them spares every full collection from visiting them.
    gc.freeze()
    importlib.import_module("mlr_core.ui.shell")
    from mlr_core.lab.visitor import Visitor
    from mlr_core.screens.screen import screen_for
    from mlr_core.ui.server.scheduler import is_quiet, queued

    queued(lambda: list(screen_for(Visitor()).body()))()
    gc.freeze()
    # A table on screen needs pandas, whose import takes a second and cannot give way. It is imported at the
    # first quiet moment, so that a full class does not wait for it later.
    time.sleep(_TIDY_SECONDS)
    while not is_quiet():
        time.sleep(1)
    importlib.import_module("pandas")
    gc.freeze()


async def _keep_tidy() -> None:
    while True:
        await asyncio.sleep(_TIDY_SECONDS)
        from mlr_core.ui.server import memory, scheduler

        memory.tidy(scheduler.is_quiet())
