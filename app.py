"""Softmax Lab. Start it with `streamlit run app.py`."""

import importlib
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.routing import Route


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


@asynccontextmanager
async def warm_up(_: st.App) -> AsyncIterator[None]:
    """Import the app while the browser is still loading Streamlit's own page."""
    threading.Thread(target=importlib.import_module, args=("mlr_core.ui.shell",), daemon=True).start()
    yield


# As a plain script, this file would have Streamlit route `pages/` by itself and break deep links.
app = st.App(main, lifespan=warm_up, routes=[Route("/{base:path}train", to_train)], on_script_error=apologise)
