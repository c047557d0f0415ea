"""Bringing in a table, and opening its review."""

from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from mlr_core.data.dataset import class_totals
from mlr_core.data.limits import MAX_ROWS
from mlr_core.plots.names import shortened
from mlr_core.ui import markup, reading, session, widgets

if TYPE_CHECKING:
    from mlr_core.lab.upload import Upload


def _receive(name: str, content: bytes) -> None:
    widgets.announce(partial(reading.open_file, name, content, "table"), "Nothing was changed.")


def uploader() -> None:
    explained = (
        f"CSV, other text, ARFF, xlsx, xls or ods, of up to {MAX_ROWS:,} rows. Or a file from the lab."
    )
    widgets.uploader("table_file", "Upload a table", explained, _receive)


def paste_box() -> None:
    box = widgets.TextBox("pasted")

    def use() -> None:
        with session.hearing():
            _receive("pasted cells", box.text.encode(errors="replace"))
        state = session.visitor()
        if state.is_reviewing and "table" not in state.faults and not reading.is_under_way():
            box.discard()

    with st.expander("Paste cells"), st.container(key="typing_cells"):
        box.show("Cells copied from a spreadsheet", "With or without their header.")
        st.button("Use these cells", on_click=use, help="Or press Ctrl+Enter.")


def choose(upload: "Upload", quietly: bool = False, **changes: Any) -> None:
    """`quietly` leaves a closed review closed, unless the choice is unusable."""
    state = session.visitor()
    was_open = state.is_reviewing

    def adopt(changed: "Upload") -> None:
        state.adopt(changed)
        state.is_reviewing = was_open or not quietly or bool(state.attempt)

    # Only these have every cell looked at again.
    size = len(upload.content) if changes.keys() & {"encoding", "sheet", "header"} else 0
    widgets.announce(lambda: reading.read(upload.name, size, partial(upload.changed, **changes), adopt))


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


def ways_back(place: str) -> None:
    visitor = session.visitor()
    for number, table in enumerate(visitor.earlier_tables):
        name = markup.literal(shortened([table.name], 24)[0]) if table.name else "the earlier table"
        explained = "Use that table again, as you had it."
        st.button(f"Back to {name}", f"back_{place}_{number}", explained, visitor.bring_back, (table,))


def on_test_rows() -> str:
    lab = session.lab()
    if not lab.test:
        return ""
    training, test = (class_totals(rows).sum() for rows in (lab.training, lab.test))
    return f"Training uses {training:,} of the {training + test:,} rows. The rest are the test share."
