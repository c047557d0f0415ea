"""Choosing the runs of a race."""

from functools import partial
from typing import Any

import streamlit as st

from mlr_core.lab.boards.race import racers
from mlr_core.lab.experiment import MAX_RACERS
from mlr_core.lab.offers import change_racer
from mlr_core.lab.results import Lab
from mlr_core.lab.settings import SolverSettings
from mlr_core.ui import session
from mlr_core.ui.widgets import control


def editors(lab: Lab) -> None:
    """To go in a horizontal container."""
    entries = racers(lab)
    special: dict[str, dict[str, Any]] = {"rate": {"kind": "box"}}
    for index, entry in enumerate(entries):
        with st.popover(f"Run {index + 1}", key=f"racer_{index}", help="Change this run's solver."):
            for name in SolverSettings.model_fields:
                key = f"racer_{index}_{name}"
                control(
                    name,
                    entry,
                    partial(change_racer, session.visitor(), index),
                    key=key,
                    **special.get(name, {}),
                )
            limit = "newton_steps" if entry.uses_hessian else "steps"
            control(limit, lab.experiment.changed(solver=entry.solver), key=f"limit_{index}_{limit}")
            others = {"racers": entries[:index] + entries[index + 1 :]}
            st.button(
                "Remove",
                f"remove_{index}",
                "Take this run out.",
                session.change,
                kwargs=others,
                disabled=len(entries) == 1,
            )
    if len(entries) < MAX_RACERS:
        added = {"racers": (*entries, entries[0].changed(solver="sgd"))}
        st.button("Add a run", on_click=session.change, kwargs=added, help="Up to four runs can race.")
    if lab.experiment.racers:
        explained = "Go back to too small, about right, too large and Newton."
        st.button("Reset", on_click=session.change, kwargs={"racers": ()}, help=explained)
