"""One step: every number between one set of weights and the next."""

import inspect

import streamlit as st

from mlr_core import textbook
from mlr_core.training.walkthrough import Walkthrough
from mlr_core.ui import widgets
from mlr_core.ui.component import stepper
from mlr_core.ui.controls import sidebar
from mlr_core.ui.views.one_step import curvature, forward, gradient, sigmoid, weights
from mlr_core.ui.views.one_step.sheet import Sheet

tab = widgets.tabs(
    {
        "forward": "Forward",
        "gradient": "Gradient",
        "curvature": "Curvature",
        "weights": "Weights",
        "sigmoid": "Sigmoid form",
    }
)
lab = sidebar.settings()
sheet = Sheet(lab, Walkthrough(lab.run, lab.step))
follows_a_point = {
    "forward": True,
    "gradient": lab.experiment.stage == "point",
    "sigmoid": sigmoid.applies(sheet),
}
view, lines = {
    "forward": (forward, "softmax loss"),
    "gradient": (gradient, "gradient gradient_step"),
    "curvature": (curvature, "hessian newton_step"),
    "weights": (weights, "loss"),
    "sigmoid": (sigmoid, "irls_step"),
}[tab]
with st.container(horizontal=True, vertical_alignment="center", key="timeline"):
    stepper(lab)
    if follows_a_point.get(tab):
        sheet.point_input()
    with st.popover("Code", help="The lines of numpy behind this tab."):
        st.caption("From `mlr_core/textbook.py`: the summed cross-entropy, with no penalty or weights.")
        st.code("\n\n".join(inspect.getsource(getattr(textbook, name)) for name in lines.split()))
view.show(sheet)
