"""One class against the rest: its cutoff, the counts that follow, and the ROC and precision-recall curves."""

import streamlit as st

from mlr_core import metrics
from mlr_core.lab.boards.cutoff import cutoff_board, rankings_of
from mlr_core.lab.results import Lab
from mlr_core.ui import component, markup, session
from mlr_core.ui.widgets import control

_GOALS: dict[metrics.Goal, str] = {
    "accuracy": "Best accuracy",
    "f1": "Best F1",
    "youden": "Best sensitivity + specificity",
}


def show(lab: Lab) -> None:
    (rankings, positive), rows = rankings_of(lab), lab.scored
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        titles = {label: rows.classes[label] for label in rankings}
        control("positive", value=positive, titles=titles, style={"width": 190})
        control("cutoff")
        with st.container(horizontal=True, width="content", gap="xsmall"):
            for goal, label in _GOALS.items():
                best = {"cutoff": rankings[positive].best_cutoff(goal)}
                explained = "Set the δ that maximises it on these rows."
                st.button(label, on_click=session.change, kwargs=best, help=explained)
    component.show(cutoff_board(lab), "cutoff", "calc(var(--sl-room) - 16.6rem)")
    areas = [
        (rankings[k].roc_auc, rankings[k].average_precision) if k in rankings else ("undefined: no rows",) * 2
        for k in range(len(rows.classes))
    ]
    markup.table(
        list(zip(*areas, strict=True)),
        ["ROC AUC: the chance that a point of the class outscores another", "Average precision"],
        rows.classes,
        marked=[(0, positive), (1, positive)],
        name="Areas",
    )
