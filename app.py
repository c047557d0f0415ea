"""Softmax Lab. Start it with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from mlr_core.ui.server.housekeeping import housekeeping
from mlr_core.ui.server.routes import MIDDLEWARE, ROUTES


# The screens are imported inside these two, so that the server listens without waiting for them.
def main() -> None:
    from mlr_core.ui import shell

    shell.run(Path(__file__).parent / "pages")


def apologise(_: Exception) -> bool:
    from mlr_core.ui import shell

    shell.apologise()
    return True


# As a plain script, this file would have Streamlit route `pages/` by itself and break deep links.
app = st.App(main, lifespan=housekeeping, routes=ROUTES, middleware=MIDDLEWARE, on_script_error=apologise)
