"""The obvious design: a rerun for every step, with four `st.plotly_chart`."""

import streamlit as st

from mlr_core import Run, plots
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import Experiment


@st.cache_resource
def default_run() -> Run:
    return Run(Lab(Experiment()).run)


st.set_page_config(layout="wide")
step = st.sidebar.slider("Step", 0, 300)
for column, view in zip(
    [*st.columns(2), *st.columns(2)], (plots.regions, plots.loss, plots.hessian, plots.confusion), strict=True
):
    column.plotly_chart(view(default_run(), step), height=330, key=view.__name__)
