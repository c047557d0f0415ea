"""Bringing in a table, and choosing its columns. Whatever goes wrong, the data in use stay."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import streamlit as st

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import MAX_MEGABYTES, MAX_ROWS
from mlr_core.ui import session, widgets

if TYPE_CHECKING:
    from mlr_core.ui.upload import Upload


def adopt(make: "Callable[[], Upload]") -> None:
    state = session.visitor()
    try:
        # Kept even if its choices give no data yet, so that they can be corrected.
        state.upload = make()
        session.use_own("upload", state.upload.selection.data)
        state.upload_error = ""
    except DataError as error:
        state.upload_error = f"{error} The earlier data are still in use."


def receive(name: str, content: bytes) -> None:
    # The reader needs pandas, which the first picture should not wait for.
    from mlr_core.ui.upload import open_upload

    adopt(lambda: open_upload(name, content))


def uploader() -> None:
    def received() -> None:
        session.visitor().upload_error = ""
        if file := st.session_state.table_file:
            receive(file.name, file.getvalue())

    st.file_uploader(
        "Upload a table",
        key="table_file",
        on_change=received,
        max_upload_size=MAX_MEGABYTES,
        help=f"CSV, other delimited text or xlsx, with a row for each point. Up to {MAX_ROWS:,} rows.",
    )


def paste_box() -> None:
    def pasted() -> None:
        receive("Pasted cells", st.session_state.pasted.encode(errors="replace"))

    with st.expander("Paste cells"), st.form("paste", border=False):
        st.text_area("Cells copied from a spreadsheet", key="pasted", help="With or without their header.")
        st.form_submit_button("Use these cells", on_click=pasted, help="Or press Ctrl+Enter.")


def choose(**changes: Any) -> None:
    if upload := session.visitor().upload:
        adopt(lambda: replace(upload, **changes))


def column_choices(upload: "Upload") -> None:
    names = dict(enumerate(upload.table.names))
    numeric = {column: names[column] for column in upload.table.numeric if column != upload.label}
    relabel = widgets.tied(
        "label_column", upload.label, lambda column: adopt(lambda: upload.with_label(column))
    )
    widgets.menu("Label", names, relabel, "The column that names each row's class.")
    across = widgets.tied("across_column", upload.across, lambda column: choose(across=column, pca=False))
    widgets.menu("Feature across", numeric, across, "The horizontal axis.", disabled=upload.pca)
    up = widgets.tied("up_column", upload.up, lambda column: choose(up=column, pca=False))
    widgets.menu("Feature up", numeric, up, "The vertical axis.", disabled=upload.pca)


def reading_choices(upload: "Upload") -> None:
    from mlr_core.ui.upload import with_guesses

    def reread(sheet: str, header: bool | None = None) -> None:
        adopt(
            lambda: replace(with_guesses(upload.name, upload.sheets, sheet, header), decimal=upload.decimal)
        )

    if len(upload.sheets.grids) > 1:
        sheets = {name: name for name in upload.sheets.grids}
        widgets.menu(
            "Sheet", sheets, widgets.tied("sheet", upload.sheet, reread), "The sheet with the table."
        )
    st.toggle(
        "First row is a header",
        help="Turn this off if the table's first row is a point like the others.",
        **widgets.tied("header", upload.table.has_header, lambda header: reread(upload.sheet, header)),
    )
    widgets.segments(
        "Decimal mark",
        {"auto": "Auto", ".": "Point", ",": "Comma"},
        widgets.tied(
            "decimal", upload.decimal or "auto", lambda mark: choose(decimal=None if mark == "auto" else mark)
        ),
        "Needed only where a number such as 1,234 could be read in two ways.",
    )
