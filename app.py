"""Softmax Lab. Start it with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st


def main() -> None:
    from mlr_core.ui import shell

    shell.run(Path(__file__).parent / "pages")


# As a plain script, this file would have Streamlit route `pages/` by itself and break deep links.
app = st.App(main)
