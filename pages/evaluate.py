"""Evaluate: from the confusion matrix to every score."""

import streamlit as st

from mlr_core.ui import session, widgets
from mlr_core.ui.boards.history import history_board
from mlr_core.ui.controls import sidebar, stepper
from mlr_core.ui.experiment import RunSettings
from mlr_core.ui.player.component import show
from mlr_core.ui.views.evaluate import of_run, ranking, scoring, typed

tab = widgets.tabs(
    {
        "matrix": "Matrix and scores",
        "curves": "ROC and cutoff",
        "history": "Over the steps",
        "typed": "Type a matrix",
    }
)

if tab == "typed":
    st.sidebar.caption("A typed matrix needs no data and no training, so there is nothing to set here.")
    with st.container(horizontal=True, vertical_alignment="center"):
        scoring.display_switches()
    typed.show(session.experiment())
else:
    lab = sidebar.settings()
    on_test = lab.experiment.rows == "test" and lab.test is not None
    rows = lab.test if on_test and lab.test else lab.training
    with st.container(horizontal=True, vertical_alignment="center"):
        if tab != "history":
            stepper.buttons(lab)
        parts = {"train": "Training rows"} | ({"test": "Test rows"} if lab.test else {})
        tie = widgets.setting("rows", "test" if on_test else "train")
        widgets.segments("Rows", parts, tie, "The rows to score.", label_visibility="collapsed")
        if tab == "matrix":
            with st.popover("Display", help="Which axis is which, and counts or shares."):
                scoring.display_switches()

    if tab == "matrix":
        of_run.show(lab, rows)
    elif tab == "curves":
        ranking.show(lab, rows)
    else:
        board = lab.kept("history board", RunSettings, lambda: history_board(lab.run, rows), on_test)
        show(board, "history", "calc(var(--sl-room) - 6.2rem)", follows="step")
