"""Choosing the runs of a race."""

from functools import partial
from typing import Any

import streamlit as st

from mlr_core.ui import session, widgets
from mlr_core.ui.boards.race import racers
from mlr_core.ui.controls import training
from mlr_core.ui.experiment import MAX_RACERS, SolverSettings
from mlr_core.ui.lab import Lab


def editors(lab: Lab) -> None:
    """To go in a horizontal container."""
    entries = racers(lab)
    for index, entry in enumerate(entries):
        with st.popover(f"Run {index + 1}", key=f"racer_{index}", help="Change this run's solver."):
            _editor(lab, index, entry)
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


def _change(index: int, name: str, value: Any) -> None:
    entries = racers(session.lab())
    session.change(
        racers=[entry.changed(**{name: value}) if at == index else entry for at, entry in enumerate(entries)]
    )


def _editor(lab: Lab, index: int, entry: SolverSettings) -> None:
    def tie(name: str) -> dict[str, Any]:
        return widgets.tied(f"racer_{index}_{name}", getattr(entry, name), partial(_change, index, name))

    training.solver_choice(tie)
    if entry.solver == "newton":
        training.damping(tie)
        return
    training.exact_rate(tie("rate"), "Learning rate")
    if entry.solver == "sgd":
        training.batch_slider(len(lab.training), tie)
        training.decay(tie)
    else:
        training.momentum(tie)
