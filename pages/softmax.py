"""Softmax: from activations to probabilities, for one point."""

import streamlit as st

from mlr_core.ui import session, widgets
from mlr_core.ui.views import softmax

tab = widgets.tabs(
    {
        "explore": "Probabilities",
        "overflow": "Overflow",
        "likelihood": "Why log-likelihood",
        "sigmoid": "Two classes",
    }
)
with st.sidebar:
    softmax.controls(session.experiment())

views = {
    "explore": softmax.explore,
    "overflow": softmax.overflow,
    "likelihood": softmax.likelihood,
    "sigmoid": softmax.two_classes,
}
views[tab](session.experiment())
