"""Type a matrix."""

import streamlit as st

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import MAX_CLASSES
from mlr_core.data.typed import format_matrix, parse_names
from mlr_core.data.typed_counts import parse_counts
from mlr_core.lab.experiment import Experiment
from mlr_core.metrics import checked_confusion
from mlr_core.ui import markup, session, widgets
from mlr_core.ui.views.evaluate.scoring import Scoring

_HEIGHT = "calc(var(--sl-room) - 16.5rem)"


def show(e: Experiment) -> None:
    left, right = st.container(key="right_first").columns(2)
    try:
        counts = checked_confusion(e.typed)
    except DataError as error:
        markup.error(f"{error} The example is shown in its place.")
        counts = checked_confusion(Experiment().typed)
    spare = (f"Class {number}" for number in range(len(e.typed_classes) + 1, 3 * MAX_CLASSES))
    scoring = Scoring(counts, list(dict.fromkeys([*e.typed_classes, *spare]))[: len(counts)], e)
    with left:
        scoring.matrix(_HEIGHT)
        scoring.explanation()
    with right:
        _editor(scoring)
        scoring.table()


def _read(counts_text: str, names_text: str, rows: str) -> tuple[dict[str, object], list[str]]:
    """The settings that the two boxes stand for, and what to tell the person about them."""
    cells, labels, remarks = parse_counts(counts_text)
    counts = checked_confusion(cells)
    if len(counts) > MAX_CLASSES:
        raise DataError(f"The matrix has {len(counts)} classes. Keep it to {MAX_CLASSES}.")
    names, on_names = parse_names("\n".join(labels) or names_text, len(counts))
    typed = tuple(map(tuple, (counts if rows == "true" else counts.T).tolist()))
    return {"typed": typed, "typed_classes": names}, remarks + on_names


def set_rows(matrix_rows: str) -> None:
    """Beside their box, typed numbers stay put and change their meaning. Otherwise they are turned."""
    e, box = session.experiment(), widgets.TextBox("counts")
    session.change(matrix_rows=matrix_rows)
    try:
        was_scored = box.is_typed and _read(box.text, "", e.matrix_rows)[0]["typed"] == e.typed
    except DataError:
        return
    if was_scored and e.tab == "typed":
        session.change(typed=_read(box.text, "", matrix_rows)[0]["typed"])
    elif was_scored:
        box.keep(format_matrix(parse_counts(box.text).counts.T))


def _editor(scoring: Scoring) -> None:
    e, shown = scoring.e, scoring.counts if scoring.true_rows else scoring.counts.T
    counts = widgets.TextBox("counts", format_matrix(shown.astype(float)))
    names = widgets.TextBox("names", "\n".join(scoring.classes))

    def apply() -> None:
        # The names stay as they were written, so that a remark on their number stays true.
        names.keep("\n".join(parse_counts(counts.text).labels) or names.text)
        session.change(**_read(counts.text, names.text, session.experiment().matrix_rows)[0])

    with st.container(key="typing_counts"):
        left, right = st.columns([3, 2])
        with left:
            explained = "Whole numbers with spaces between them, pasted cells, or [5 1; 2 7]."
            counts.show(f"Counts: a line for each {e.matrix_rows} class", explained, height=150)
        with right:
            names.show("Class names", "In the matrix's order, on lines or between commas.", height=150)
        st.button(
            "Work out the scores",
            on_click=widgets.attempt,
            args=("counts", apply, "The scores are still those of the last good matrix."),
            type="primary",
            help="Or press Ctrl+Enter.",
        )
    widgets.fault("counts")
    with st.container():
        if (counts.is_typed or names.is_typed) and "counts" not in session.visitor().faults:
            for remark in _remarks(counts.text, names.text, e):
                markup.say(remark, "sl-remark")


def _remarks(counts_text: str, names_text: str, e: Experiment) -> list[str]:
    try:
        settings, remarks = _read(counts_text, names_text, e.matrix_rows)
        if settings.items() <= vars(e).items():
            return remarks
    except DataError:
        pass
    return ["The scores are not yet those of what you typed."]
