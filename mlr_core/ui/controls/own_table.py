"""Bringing in a table, and opening its review."""

from typing import TYPE_CHECKING, Any

import streamlit as st

from mlr_core.data.limits import MAX_ROWS
from mlr_core.ui import session, widgets

if TYPE_CHECKING:
    from mlr_core.lab.upload import Upload


def uploader() -> None:
    explained = f"CSV, other text, ARFF, xlsx, xls or ods, of up to {MAX_ROWS:,} rows. Or a saved experiment."
    widgets.uploader("table_file", "Upload a table", explained, session.visitor().receive)


def paste_box() -> None:
    box = widgets.TextBox("pasted")

    def use() -> None:
        with session.hearing():
            session.visitor().receive("pasted cells", box.text.encode(errors="replace"))
        if "table" not in session.visitor().faults:
            box.discard()

    with st.expander("Paste cells"), st.container(key="typing_cells"):
        box.show("Cells copied from a spreadsheet", "With or without their header.")
        st.button("Use these cells", on_click=use, help="Or press Ctrl+Enter.")


def choose(upload: "Upload", quietly: bool = False, **changes: Any) -> None:
    """`quietly` leaves a closed review closed, unless the choice is unusable."""
    state = session.visitor()
    was_open = state.is_reviewing
    state.adopt(upload.changed(**changes))
    state.is_reviewing = was_open or not quietly or bool(state.attempt)


def summary(upload: "Upload") -> None:
    """For the sidebar, once the review is closed."""
    state = session.visitor()

    def review() -> None:
        state.end_review()
        state.is_reviewing = True

    if not state.is_reviewing or state.attempt:
        notes = len(upload.found.remarks)
        label = "Columns and classes" + f" ({notes} note{'s' * (notes > 1)})" * bool(notes)
        st.button(label, on_click=review, width="stretch", help="See and change how your table was read.")
