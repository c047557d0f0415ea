"""Type a matrix."""

import streamlit as st

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import MAX_CLASSES
from mlr_core.data.typed import format_matrix, parse_matrix
from mlr_core.metrics import checked_confusion
from mlr_core.ui import session, widgets
from mlr_core.ui.experiment import Experiment
from mlr_core.ui.views.evaluate.scoring import Scoring

_HEIGHT = "calc(var(--sl-room) - 16.5rem)"


def show(e: Experiment) -> None:
    left, right = st.columns(2)
    try:
        counts = checked_confusion(e.typed)
    except DataError as error:
        widgets.error(f"{error} The example is shown in its place.")
        counts = checked_confusion(Experiment().typed)
    names = [*e.typed_classes, *(f"Class {k + 1}" for k in range(len(e.typed_classes), len(counts)))][
        : len(counts)
    ]
    scoring = Scoring(counts, list(dict.fromkeys([*names, *map(str, range(MAX_CLASSES))]))[: len(counts)], e)
    with left:
        scoring.matrix(_HEIGHT)
        scoring.explanation()
    with right:
        _editor(scoring)
        with st.container(key="score_table"):
            scoring.table()


def _editor(scoring: Scoring) -> None:
    state = st.session_state
    current = (
        format_matrix((scoring.counts if scoring.true_rows else scoring.counts.T).astype(float)),
        "\n".join(scoring.classes),
    )
    if state.get("typed_shown") != current or "typed_text" not in state:
        state.update(typed_shown=current, typed_text=current[0], typed_names=current[1], typed_error="")

    def apply() -> None:
        try:
            counts = checked_confusion(parse_matrix(state.typed_text))
            names = [name.strip()[:100] for name in state.typed_names.splitlines() if name.strip()]
            if len(counts) > MAX_CLASSES:
                raise DataError(f"The matrix has {len(counts)} classes. Keep it to {MAX_CLASSES}.")
            if len(set(names)) < len(names):
                raise DataError("Two classes have the same name. Give each its own.")
            session.change(
                typed=(counts if scoring.true_rows else counts.T).tolist(), typed_classes=names[: len(counts)]
            )
            state.typed_error = ""
        except DataError as error:
            state.typed_error = f"{error} The scores are still those of the last good matrix."

    with st.form("typed_form", border=False):
        left, right = st.columns([3, 2])
        label = f"Counts: a line for each {scoring.e.matrix_rows} class"
        left.text_area(
            label,
            key="typed_text",
            height=200,
            help="Whole numbers with spaces between them, or cells pasted from a spreadsheet.",
        )
        right.text_area(
            "Class names", key="typed_names", height=200, help="One on each line, in the matrix's order."
        )
        st.form_submit_button(
            "Work out the scores", on_click=apply, type="primary", help="Or press Ctrl+Enter."
        )
    with st.container():
        if state.typed_error:
            widgets.error(state.typed_error)
