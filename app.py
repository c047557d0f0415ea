"""Softmax Lab. Start it with `streamlit run app.py`."""

import importlib
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st


def main() -> None:
    from mlr_core.ui import shell

    shell.run(Path(__file__).parent / "pages")


@asynccontextmanager
async def warm_up(_: st.App) -> AsyncIterator[None]:
    """Import the app while the browser is still loading Streamlit's own page."""
    threading.Thread(target=importlib.import_module, args=("mlr_core.ui.shell",), daemon=True).start()
    yield


# As a plain script, this file would have Streamlit route `pages/` by itself and break deep links.
app = st.App(main, lifespan=warm_up)
