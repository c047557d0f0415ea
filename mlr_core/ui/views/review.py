"""How a table was read, above the open page: its first rows, what was guessed, and menus to change it."""

import html
from functools import partial

import streamlit as st

from mlr_core.data.dataset import DataError
from mlr_core.data.reading.grid import Grid
from mlr_core.data.reading.guessing import label_columns
from mlr_core.data.reading.sheets import is_workbook
from mlr_core.data.wording import count_rows
from mlr_core.lab.upload import Upload
from mlr_core.plots.names import shortened
from mlr_core.ui import markup, session
from mlr_core.ui.controls.own_table import choose, on_test_rows, ways_back
from mlr_core.ui.widgets import control

_ROWS, _COLUMNS, _HEADER_CHOICES, _CELL_LENGTH = 4, 40, 40, 48


def show(upload: Upload) -> None:
    state = session.visitor()
    with st.container(key="review", border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            fault = state.faults.get("table")
            outcome = "" if fault else f": {len(upload.data):,} rows in {len(upload.data.classes)} classes"
            markup.say(f"“{upload.name}”{outcome}", "sl-heading")
            st.space("stretch")
            if not fault:
                ways_back("review")
            st.button("Keep the earlier data" if fault else "Done", on_click=state.end_review, type="primary")
        with st.container(key="table_refusal"):
            if fault:
                markup.error(fault)
        _menus(upload)
        if upload.found.grid:
            _preview(upload, upload.found.grid)
        _classes(upload)
        for remark in upload.found.remarks:
            markup.say(remark, "sl-remark")
        markup.say(" ".join([*upload.found.guesses, "" if fault else on_test_rows()]), "sl-note")


def _menus(upload: Upload) -> None:
    found, table = upload.found, upload.found.table
    menu = partial(control, of=upload.reading, change=partial(choose, upload))
    with st.container(horizontal=True, gap="xsmall"):
        if not is_workbook(upload.content):
            menu("encoding", style={"width": 170})
        elif not isinstance(upload.sheets, DataError):
            titles = {
                name: name + " (hidden)" * (name in upload.sheets.hidden) for name in upload.sheets.grids
            }
            menu("sheet", value=found.sheet, titles=titles, style={"width": 170})
        if not found.grid:
            return
        line = table.header_lines[0] if table and table.header_lines else upload.reading.header or 0
        lines = sorted({*found.grid.lines[:_HEADER_CHOICES], line} - {0})
        menu("header", value=line, titles={0: "None"} | {n: f"Line {n}" for n in lines}, style={"width": 120})
        if table:
            names = dict(enumerate(table.names))
            unchosen = {-1: "Choose…"} if found.label is None else {}
            label = -1 if found.label is None else found.label
            menu("label", value=label, titles=unchosen | names, style={"width": 170})
            taken = [*label_columns(table, label), found.counts]
            offered = {c: names[c] for c in range(len(table.places)) if c not in taken or c in found.features}
            if not upload.reading.pca:
                menu(
                    "features", value=found.features, titles=offered, style={"width": "stretch", "wrap": True}
                )
            _counts_menu(upload, {c: names[c] for c in table.numeric if c != label})
        menu("decimal", style={"width": 125})


def _counts_menu(upload: Upload, titles: dict[int, str]) -> None:
    def change(counts: int) -> None:
        choose(upload, counts=None if counts < 0 else counts)

    value = upload.reading.counts if upload.reading.counts in titles else -1
    control(
        "counts",
        upload.reading,
        change,
        key="counts_column",
        value=value,
        titles={-1: "None"} | titles,
        style={"width": 115},
    )


def _classes(upload: Upload) -> None:
    reading, classes = upload.reading, upload.classes

    def keep(left_out: list[str]) -> None:
        choose(upload, left_out=[name for name in classes if name not in left_out])

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if classes:
            titles = {
                name: f"{markup.literal(short)} ({count_rows(classes[name])})"
                for name, short in zip(classes, shortened(list(classes), 32), strict=True)
            }
            in_use = [name for name in classes if name not in reading.left_out]
            control("left_out", reading, keep, value=in_use, titles=titles, style={"wrap": True})
        if not reading.merge or any(remark.startswith("Merged") for remark in upload.found.remarks):
            control("merge", reading, partial(choose, upload))
        if reading.pca:
            control("pca", reading, partial(choose, upload), key="column_pca_in_use")


def _cell(text: str) -> str:
    return html.escape(text[:_CELL_LENGTH]) + "…" * (len(text) > _CELL_LENGTH)


def _preview(upload: Upload, grid: Grid) -> None:
    """The file from just above its header, with the header, the label and the features marked."""
    found, table, roles = upload.found, upload.found.table, dict[int, str]()
    header = table.header_lines if table else ()
    if table:
        roles = {table.places[c]: "feature" for c in found.features if c < len(table.places)}
        if found.label is not None:
            roles |= {table.places[column]: "label" for column in label_columns(table, found.label)}
        if found.counts is not None:
            roles[table.places[found.counts]] = "counts"
    first_row = grid.lines.index(table.lines[0]) if table else 1
    columns = sorted({*range(min(grid.width, _COLUMNS)), *roles})
    body = ""
    for position in range(max(first_row - 3, 0), min(first_row + _ROWS, len(grid))):
        line, cells = grid.lines[position], dict(enumerate(grid.row(position)))
        if table and header and line == header[-1]:
            # The reader may have moved a name past a comment sign or an unnamed first column.
            cells |= dict(zip(table.places, table.names, strict=False))
        kind = "header" if line in header else "skipped" if table and line not in table.lines else ""
        texts = (f'<td class="sl-{roles.get(c, "")}">{_cell(cells[c])}</td>' for c in columns)
        body += f'<tr class="sl-{kind}-row"><th scope="row">{line} {kind}</th>{"".join(texts)}</tr>'
    marks = "".join(f'<th class="sl-{roles.get(c, "")}">{roles.get(c, "")}</th>' for c in columns)
    st.html(
        '<div class="sl-table sl-preview" tabindex="0" role="region" aria-label="First rows">'
        f"<table><thead><tr><th>Line</th>{marks}</tr></thead><tbody>{body}</tbody></table></div>"
    )
