"""One step: every number between one set of weights and the next."""

import streamlit as st

from mlr_core.training.walkthrough import Walkthrough
from mlr_core.ui import widgets
from mlr_core.ui.controls import sidebar
from mlr_core.ui.player.component import stepper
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
follows_a_point = {
    "forward": True,
    "gradient": lab.experiment.stage == "point",
    "sigmoid": sigmoid.applies(sheet),
}
with st.container(horizontal=True, vertical_alignment="center", key="timeline"):
    stepper(lab)
    if follows_a_point.get(tab):
        sheet.point_input()

views = {
    "forward": forward,
    "gradient": gradient,
    "curvature": curvature,
    "weights": weights,
    "sigmoid": sigmoid,
}
views[tab].show(sheet)
