"""The sidebar of the pages that train."""

import streamlit as st

from mlr_core.ui import session, widgets
from mlr_core.ui.controls import data, training
from mlr_core.ui.experiment import SolverSettings
from mlr_core.ui.lab import Lab


def settings(*, solver: bool = True, momentum: bool = False, continuing: bool = False) -> Lab:
    """Draw the settings, and return the lab that they describe.

    Every widget is drawn before anything slow starts, so a heavy run can always be changed.
    """
    lab = session.lab()
    e, rungs = lab.experiment, []
    with st.sidebar:
        data.in_sidebar()
        with st.container():
            if solver:
                training.solver_choice()
                if e.solver == "newton":
                    training.damping()
                else:
                    rungs = training.rate_slider()
            ruler = st.container(key="ruler") if rungs else None
            if solver and e.solver == "sgd":
                training.batch_slider(len(lab.training))
        training.standardise()
        widgets.folded("Model", training.model)
        widgets.folded("Solver options", lambda: _solver_options(e if solver else None, momentum))
        with st.container():
            if continuing or (solver and e.earlier):
                training.continuing()
    if solver:
        lab.refuse_heavy_run()
    if ruler:
        with ruler:
            training.rate_marks(lab.problem, e, rungs)
    if e.start == "given" and not lab.given_weights_fit:
        st.sidebar.warning("The given weights have another shape than this model's, so it starts from zeros.")
    return lab


def _solver_options(chosen: SolverSettings | None, momentum: bool) -> None:
    solver = chosen and chosen.solver
    if chosen and solver != "newton":
        training.exact_rate(widgets.tied("exact_rate", chosen.rate, lambda rate: session.change(rate=rate)))
    if momentum or solver == "gd":
        training.momentum()
    if solver == "sgd":
        training.decay()
    training.steps(newton=solver == "newton")
    training.start()
