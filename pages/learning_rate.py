"""Learning rate: sweep many rates, race a few, see the valley they descend, and choose a penalty."""

import streamlit as st

from mlr_core.lab.boards import penalty
from mlr_core.lab.boards.race import landscape_board, race_board
from mlr_core.lab.boards.sweep import sweep_board, sweep_of, watching
from mlr_core.lab.experiment import PENALTIES
from mlr_core.ui import session, widgets
from mlr_core.ui.component import show
from mlr_core.ui.controls import racers, sidebar

tab = widgets.tabs({"sweep": "Sweep", "race": "Race", "landscape": "Landscape", "penalty": "How much L2?"})
lab = sidebar.settings(solver=False, momentum=tab == "sweep")
e = lab.experiment

if tab == "sweep":
    sweep = sweep_of(lab)
    show(
        sweep_board(lab),
        "sweep",
        "calc(var(--sl-room) - 3.2rem)",
        follows="rung",
        step=sweep.best if e.rung is None else e.rung,
    )
    st.sidebar.button(
        "Watch this rate on Train",
        on_click=lambda: widgets.announce(lambda: session.go_to("train", **watching(session.lab()))),
        width="stretch",
        help="Step through the chosen run.",
    )
elif tab == "penalty":
    best = penalty.best_rung(lab)
    rung = best if e.l2_rung is None else e.l2_rung
    show(penalty.penalty_board(lab), "penalty", "calc(var(--sl-room) - 3.2rem)", follows="l2_rung", step=rung)
    is_in_use = e.l2 == PENALTIES[best]
    st.sidebar.button(
        f"The best, L2 = {e.l2:g}, is in use" if is_in_use else f"Use the best, L2 = {PENALTIES[best]:g}",
        on_click=session.change,
        kwargs=penalty.adopting(lab),
        disabled=is_in_use,
        type="primary",
        width="stretch",
        help="Every other page then trains with this penalty.",
    )
else:
    with st.container(horizontal=True, vertical_alignment="center", key="racers"):
        racers.editors(lab)
        if tab == "landscape":
            st.space("stretch")
            widgets.control("plane", style={"label_visibility": "collapsed"})
    build = race_board if tab == "race" else landscape_board
    show(build(lab), tab, "calc(var(--sl-room) - 6.2rem)", follows="race_step")
