"""Evaluate: from the confusion matrix to every score."""

import streamlit as st

from mlr_core.lab.boards.history import history_board
from mlr_core.ui import session, widgets
from mlr_core.ui.component import show, stepper
from mlr_core.ui.controls import sidebar
from mlr_core.ui.views.evaluate import calibration, coefficients, of_run, ranking, typed
from mlr_core.ui.widgets import control

tab = widgets.tabs(
    {
        "matrix": "Matrix and scores",
        "curves": "ROC and cutoff",
        "calibration": "Calibration",
        "history": "Over the steps",
        "coefficients": "Coefficients",
        "predict": "Predict",
        "typed": "Type a matrix",
    }
)


def display_switches() -> None:
    control("matrix_rows", change=typed.set_rows)
    if tab != "curves":
        control("normalise")


if tab == "typed":
    st.sidebar.caption("A typed matrix needs no data and no training, so there is nothing to set here.")
    with st.container(horizontal=True, vertical_alignment="center"):
        display_switches()
    typed.show(session.experiment())
else:
    lab = sidebar.settings().at_end_unless_chosen()
    with st.container(horizontal=True, vertical_alignment="center", key="timeline"):
        if tab != "history":
            stepper(lab)
        if lab.test and tab not in ("coefficients", "predict"):
            control("rows", style={"label_visibility": "collapsed"})
        if tab in ("matrix", "curves"):
            with st.popover("Display", help="Which axis is which, and counts or shares."):
                display_switches()

    if tab == "matrix":
        of_run.show(lab)
    elif tab == "curves":
        ranking.show(lab)
    elif tab == "calibration":
        calibration.show(lab)
    elif tab == "coefficients":
        coefficients.show(lab)
    elif tab == "predict":
        coefficients.predict(lab)
    else:
        show(history_board(lab), "history", "calc(var(--sl-room) - 6.2rem)", follows="step", step=lab.step)
