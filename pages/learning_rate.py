"""Learning rate: sweep many rates, race a few, and see the valley they descend."""

import streamlit as st

from mlr_core.lab.boards.race import landscape_board, race_board
from mlr_core.lab.boards.sweep import sweep_board, sweep_of, watching
from mlr_core.ui import session, widgets
from mlr_core.ui.component import show
from mlr_core.ui.controls import racers, sidebar

tab = widgets.tabs({"sweep": "Sweep", "race": "Race", "landscape": "Landscape"})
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
        on_click=lambda: session.go_to("train", **watching(session.lab())),
        width="stretch",
        help="Step through the chosen run.",
    )
else:
    with st.container(horizontal=True, vertical_alignment="center", key="racers"):
        racers.editors(lab)
        if tab == "landscape":
            st.space("stretch")
            widgets.control("plane", style={"label_visibility": "collapsed"})
    build = race_board if tab == "race" else landscape_board
    show(build(lab), tab, "calc(var(--sl-room) - 6.2rem)", follows="race_step")
