"""What the server answers besides Streamlit's own: the player's files, GIFs, and /train."""

from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mlr_core.playback import assets

_FILES = StaticFiles(
    packages=[
        ("mlr_core", folder) for folder in ("playback/js", "playback/plotly", "playback/temml", "ui/js")
    ]
)
# These libraries are stored compressed, and every browser accepts gzip.
_COMPRESSED = {"plotly.min.js": assets.PLOTLY.name, "temml.min.js": assets.TEMML.name}
_HEAD_START = b"""<script async id="plotly" src="player/plotly.min.js"></script>
<script async type="module" src="player/loader.js"></script></head>"""


def _to_train(request: Request) -> RedirectResponse:
    """Streamlit gives its default page no path of its own."""
    return RedirectResponse(f"./?{request.url.query}")


def _player_styles(request: Request) -> Response:
    return Response(assets.styles(), media_type="text/css", headers={"cache-control": "no-cache"})


async def _player_file(request: Request) -> Response:
    name = request.path_params["name"]
    response = await _FILES.get_response(_COMPRESSED.get(name, name), request.scope)
    response.headers["cache-control"] = "no-cache"
    if name in _COMPRESSED:
        response.headers.update(
            {"content-encoding": "gzip", "content-type": "text/javascript; charset=utf-8"}
        )
    return response


async def _animation(request: Request) -> Response:
    from mlr_core.data.dataset import DataError
    from mlr_core.lab.exports import animation
    from mlr_core.ui.server.scheduler import queued

    # Another site's page cannot send JSON here without asking first.
    is_json = request.headers.get("content-type") == "application/json"
    if not is_json or not 0 < int(request.headers.get("content-length", 0)) <= animation.MOST_BYTES:
        return PlainTextResponse("The animation is too large. Save a single panel's.", 413)
    work = queued(partial(animation.gif, await request.body()))
    try:
        return Response(await run_in_threadpool(work), media_type="image/gif")
    except DataError as error:
        return PlainTextResponse(str(error), 400)


def _with_head_start(app: ASGIApp) -> ASGIApp:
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
                message["body"] = message["body"].replace(b"</head>", _HEAD_START, 1)
            await send(message)

        await app(scope, receive, adding)

    return respond


ROUTES = [
    Route("/{base:path}train", _to_train),
    Route("/{base:path}animation", _animation, methods=["POST"]),
    Route("/{base:path}player/player.css", _player_styles),
    Route("/{base:path}player/{name:path}", _player_file),
]
MIDDLEWARE = [Middleware(_with_head_start)]
