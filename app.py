"""Softmax Lab. Start it with `streamlit run app.py`.

The package is imported inside the functions, so that the server listens without waiting for numpy.
"""

import asyncio
import gc
import importlib
import os
import sys
import threading
import time
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from pathlib import Path

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

TIDY_SECONDS = 10
PLAYER = StaticFiles(packages=[("mlr_core", "player/js"), ("mlr_core", "ui/js")])
HEAD_START = b"""<script async id="plotly" src="player/plotly.min.js"></script>
<script async type="module" src="player/loader.js"></script></head>"""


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


async def player_file(request: Request) -> Response:
    response = await PLAYER.get_response(request.path_params["name"], request.scope)
    response.headers["cache-control"] = "no-cache"
    return response


@cache
def plotly_file() -> tuple[bytes, str]:
    """The script and its ETag."""
    # The package first, as in `warm_up`: two threads that enter it at different depths can deadlock.
    importlib.import_module("mlr_core")
    from mlr_core.player.assets import plotly_js

    return plotly_js(), f'"{zlib.crc32(plotly_js())}"'


def plotly(request: Request) -> Response:
    script, tag = plotly_file()
    headers = {"cache-control": "no-cache", "etag": tag}
    if tag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if request.client and request.client.host in ("127.0.0.1", "::1"):
        # On one machine, compressing it takes longer than sending it.
        headers["content-encoding"] = "identity"
    return Response(script, headers=headers, media_type="text/javascript")


def with_head_start(app: ASGIApp) -> ASGIApp:
    """Adds two scripts to Streamlit's page, so that plotly.js is ready when the first board arrives."""

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        is_page = False

        async def adding(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # A download can be HTML too.
                is_page = "text/html" in headers.get("content-type", "") and "." not in scope["path"]
                if is_page:
                    del headers["content-length"]
            elif is_page and message.get("body"):
                message["body"] = message["body"].replace(b"</head>", HEAD_START, 1)
            await send(message)

        await app(scope, receive, adding)

    return respond


async def animate(request: Request) -> Response:
    from mlr_core.data.dataset import DataError
    from mlr_core.lab.exports import animation
    from mlr_core.ui.turns import in_turn

    # Another site's page cannot send JSON here without asking first.
    is_json = request.headers.get("content-type") == "application/json"
    if not is_json or not 0 < int(request.headers.get("content-length", 0)) <= animation.MOST_BYTES:
        return PlainTextResponse("The animation is too large. Save a single panel's.", 413)
    work = in_turn(partial(animation.gif, await request.body()))
    try:
        return Response(await run_in_threadpool(work), media_type="image/gif")
    except DataError as error:
        return PlainTextResponse(str(error), 400)


@asynccontextmanager
async def housekeeping(_: st.App) -> AsyncIterator[None]:
    # Arrow's own pool would keep the memory of every table that pandas has let go of.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # The server's own thread waits this long for Python's lock at every read and write.
    sys.setswitchinterval(0.001)
    threading.Thread(target=warm_up, daemon=True).start()
    tidying = asyncio.create_task(keep_tidy())
    yield
    tidying.cancel()


def warm_up() -> None:
    """The first picture is computed while the browser is still loading Streamlit's own page."""
    # Nearly all objects so far are code, which every full collection would go through again.
    gc.freeze()
    from mlr_core.lab.boards.train import train_board
    from mlr_core.lab.visitor import Visitor
    from mlr_core.ui.turns import in_turn

    importlib.import_module("mlr_core.ui.shell")
    in_turn(lambda: train_board(Visitor().lab))()
    # The reader brings pandas, which takes a second. Better soon after the start than in a full room.
    time.sleep(TIDY_SECONDS)
    importlib.import_module("mlr_core.ui.views.review")
    gc.freeze()


async def keep_tidy() -> None:
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        from mlr_core.ui import memory

        memory.tidy()


routes = [
    Route("/{base:path}train", to_train),
    Route("/{base:path}animation", animate, methods=["POST"]),
    Route("/{base:path}player/plotly.min.js", plotly),
    Route("/{base:path}player/{name}", player_file),
]
# As a plain script, this file would have Streamlit route `pages/` by itself and break deep links.
app = st.App(
    main,
    lifespan=housekeeping,
    routes=routes,
    middleware=[Middleware(with_head_start)],
    on_script_error=apologise,
)
