"""Softmax Lab. Start it with `streamlit run app.py`."""

import asyncio
import importlib
import os
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

TIDY_SECONDS = 10


def main() -> None:
    from mlr_core.ui import shell

    shell.run(Path(__file__).parent / "pages")


def apologise(_: Exception) -> bool:
    from mlr_core.ui import shell

    shell.apologise()
    return True


def to_train(request: Request) -> RedirectResponse:
    """Streamlit gives its default page no path of its own."""
    return RedirectResponse(f"./?{request.url.query}")


async def animate(request: Request) -> Response:
    from mlr_core.data.dataset import DataError
    from mlr_core.lab.exports import animation

    # Another site's page cannot send JSON here without asking first.
    is_json = request.headers.get("content-type") == "application/json"
    if not is_json or not 0 < int(request.headers.get("content-length", 0)) <= animation.MOST_BYTES:
        return PlainTextResponse("The animation is too large. Save a single panel's.", 413)
    try:
        return Response(await run_in_threadpool(animation.gif, await request.body()), media_type="image/gif")
    except DataError as error:
        return PlainTextResponse(str(error), 400)


@asynccontextmanager
async def housekeeping(_: st.App) -> AsyncIterator[None]:
    # Arrow's own pool would keep the memory of every table that pandas has let go of.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # The app is imported while the browser is still loading Streamlit's own page.
    threading.Thread(target=importlib.import_module, args=("mlr_core.ui.shell",), daemon=True).start()
    tidying = asyncio.create_task(keep_tidy())
    yield
    tidying.cancel()


async def keep_tidy() -> None:
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        from mlr_core.ui import memory

        memory.tidy()


routes = [Route("/{base:path}train", to_train), Route("/{base:path}animation", animate, methods=["POST"])]
# As a plain script, this file would have Streamlit route `pages/` by itself and break deep links.
app = st.App(main, lifespan=housekeeping, routes=routes, on_script_error=apologise)
