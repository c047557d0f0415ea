"""The reliability diagram, and its temperature."""

import streamlit as st

from mlr_core.lab.boards.calibration import best_temperature, calibration_board, chosen_class
from mlr_core.lab.results import Lab
from mlr_core.ui import component, session, widgets
from mlr_core.ui.widgets import control


def show(lab: Lab) -> None:
    board, label = calibration_board(lab), chosen_class(lab)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        control(
            "calibrated",
            change=lambda calibrated: session.change(calibrated=None if calibrated < 0 else calibrated),
            value=-1 if label is None else label,
            style={"width": 260},
        )
        control("temperature")
        explained = "The one with the lowest log loss on these rows."
        st.button(
            "Best temperature",
            on_click=lambda: widgets.announce(lambda: session.change(temperature=best_temperature(lab))),
            help=explained,
        )
    component.show(board, "calibration", "calc(var(--sl-room) - 11.8rem)")
