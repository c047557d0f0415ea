"""One step: every number between one set of weights and the next."""

import streamlit as st

from mlr_core.training.walkthrough import Walkthrough
from mlr_core.ui import widgets
from mlr_core.ui.controls import sidebar, stepper
from mlr_core.ui.views.one_step import curvature, forward, gradient, sigmoid, weights
from mlr_core.ui.views.one_step.sheet import Sheet

tab = widgets.tabs(
    {
        "forward": "Forward",
        "gradient": "Gradient",
        "curvature": "Curvature",
        "weights": "Weights",
        "sigmoid": "Two classes",
    }
)
lab = sidebar.settings()
sheet = Sheet(lab, Walkthrough(lab.run, lab.step))
with st.container(horizontal=True, vertical_alignment="center"):
    stepper.buttons(lab)
    sheet.point_input()
    widgets.say(sheet.conventions, "sl-note")

views = {
    "forward": forward,
    "gradient": gradient,
    "curvature": curvature,
    "weights": weights,
    "sigmoid": sigmoid,
}
views[tab].show(sheet)
