"""Bringing in a table, and choosing its columns."""

from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from mlr_core.data.limits import MAX_ROWS
from mlr_core.ui import markup, session, widgets
from mlr_core.ui.widgets import control

if TYPE_CHECKING:
    from mlr_core.lab.upload import Upload


def receive(name: str, content: bytes) -> None:
    # The reader needs pandas, which the first picture should not wait for.
    from mlr_core.lab.upload import open_upload

    session.visitor().adopt(lambda: open_upload(name, content))


def uploader() -> None:
    explained = f"CSV, other delimited text or xlsx, with a row for each point. Up to {MAX_ROWS:,} rows."
    widgets.uploader("table_file", "Upload a table", explained, receive)


def paste_box() -> None:
    box = widgets.TextBox("pasted")

    def use() -> None:
        receive("pasted cells", box.text.encode(errors="replace"))
        if "table" not in session.visitor().faults:
            box.discard()

    with st.expander("Paste cells"), st.container(key="typing_cells"):
        box.show("Cells copied from a spreadsheet", "With or without their header.")
        st.button("Use these cells", on_click=use, help="Or press Ctrl+Enter.")


def refusal() -> None:
    state = session.visitor()
    if fault := state.faults.get("table"):
        with st.container(key="table_refusal"):
            markup.error(fault)
            st.button("Keep the earlier data", on_click=state.drop_attempt, width="stretch")


def choose(upload: "Upload", **changes: Any) -> None:
    session.visitor().adopt(lambda: upload.changed(**changes))


def choices(upload: "Upload") -> None:
    reading, change = upload.reading, partial(choose, upload)
    names = dict(enumerate(upload.table.names))
    numeric = {column: names[column] for column in upload.table.numeric if column != reading.label}
    if len(upload.sheets.grids) > 1:
        control("sheet", reading, change, titles={name: name for name in upload.sheets.grids})
    control("label", reading, change, titles=names)
    for name in ("across", "up"):
        control(name, reading, change, key=f"column_{name}", titles=numeric)
    if reading.pca:
        control("pca", reading, change, key="column_pca_in_use")
    control("header", reading, change)
    control("decimal", reading, change)
