"""The sidebar of the pages that train."""

from functools import partial

import streamlit as st

from mlr_core.lab.results import Lab
from mlr_core.ui import session, widgets
from mlr_core.ui.controls import data, training
from mlr_core.ui.widgets import control


def settings(*, solver: bool = True, momentum: bool = False, continuing: bool = False) -> Lab:
    """Draw the settings, and return the lab that they describe.

    Every widget is drawn before anything slow starts, so a heavy run can always be changed.
    """
    lab = session.lab()
    e = lab.experiment
    with st.sidebar:
        data.in_sidebar()
        with st.container():
            rungs, ruler = [], None
            if solver:
                control("solver", style={"width": "stretch", "wrap": False})
                control("damped")
                rungs = control("rate")
                ruler = st.container(key="ruler") if rungs else None
                control("in_batches")
                control("batch")
        continuation = st.container()
        control("standardize")
        widgets.folded("Model", partial(training.model, pinning=continuing))
        widgets.folded("Solver options", lambda: _solver_options(solver, momentum))
    if e.start == "given" and not lab.given_weights_fit:
        st.sidebar.warning("The given weights have another shape than this model's, so it starts from zeros.")
    if solver:
        with continuation:
            training.continuing(lab, offered=continuing)
        lab.refuse_heavy_run()
        if ruler:
            mark = partial(training.rate_marks, ruler, lab.problem, e, rungs)
            if lab.is_quick:
                mark()
            else:
                session.afterwards(mark)
    return lab


def _solver_options(solver: bool, momentum: bool) -> None:
    e = session.experiment()
    if solver:
        control("rate", key="exact_rate", kind="box", label="Exact learning rate")
        for name in ("decay", "beta1", "beta2"):
            control(name)
    else:
        e = e.changed(solver="gd")
    if solver or momentum:
        control("momentum", e)
    control("steps", e)
    control("newton_steps", e)
    training.start()
