"""Data: choose, bring or draw the points that every page uses."""

import streamlit as st

from mlr_core.ui import session, widgets
from mlr_core.ui.controls import data, training
from mlr_core.ui.views import datasets, drawing

tab = widgets.tabs({"gallery": "Gallery", "table": "Table", "columns": "Pairs of columns", "draw": "Draw"})
with st.sidebar:
    data.in_sidebar(in_full=True)
    if tab == "draw":
        widgets.folded("Model", training.model)

lab = session.lab()
if tab == "draw":
    drawing.show()
else:
    left, right = st.columns(2, gap="medium")
    with right:
        datasets.preview(lab)
    with left:
        {"gallery": datasets.gallery, "table": datasets.table, "columns": datasets.columns}[tab](lab)
