"""ROC and precision-recall curves, and for two classes the cutoff."""

import numpy as np
import streamlit as st

from mlr_core import metrics
from mlr_core.arrays import Floats
from mlr_core.data.dataset import Dataset
from mlr_core.model.binary import with_cutoff
from mlr_core.plots import explainers, matrices
from mlr_core.plots.points import shown
from mlr_core.ui import session, widgets
from mlr_core.ui.boards.regions import still_regions
from mlr_core.ui.lab import Lab
from mlr_core.ui.player import component
from mlr_core.ui.views.evaluate.scoring import Scoring

_GOALS: dict[metrics.Goal, str] = {
    "accuracy": "Best accuracy",
    "f1": "Best F1",
    "youden": "Best sensitivity + specificity",
}
Rankings = dict[int, metrics.Ranking]


def show(lab: Lab, rows: Dataset) -> None:
    objective = lab.problem.objective_on(rows)
    outputs = objective.evaluate(lab.run.weights[lab.step]).outputs
    rankings = {k: r for k in range(len(outputs)) if (r := metrics.rank(rows.y == k, outputs[k])) is not None}
    if not rankings:
        st.info("These rows are all of one class, so there is nothing to rank. Raise the test share.")
    elif len(outputs) == 2 and objective.loss.gives_probabilities:
        _with_cutoff(lab, rows, rankings[1], outputs[1])
    else:
        _one_against_the_rest(lab, rows, rankings)


def _curves(rankings: Rankings, rows: Dataset, focus: int, height: str, at: int | None = None) -> None:
    left, right = st.columns(2)
    name, own = rows.classes[focus], rankings[focus]
    with left:
        lines = {k: (rows.classes[k], *ranking.roc) for k, ranking in rankings.items()}
        figure = explainers.ranking_curves(lines, ("1 − specificity", "Sensitivity"), focus, at=at)
        component.chart(figure, "roc", "ROC", height, f"AUC {own.roc_auc:.4f} for {name}")
    with right:
        lines = {k: (rows.classes[k], *ranking.precision_recall) for k, ranking in rankings.items()}
        figure = explainers.ranking_curves(lines, ("Recall", "Precision"), focus, at=at, staircase=True)
        component.chart(
            figure, "pr", "Precision-recall", height, f"AUC (average precision) {own.average_precision:.4f}"
        )


def _one_against_the_rest(lab: Lab, rows: Dataset, rankings: Rankings) -> None:
    focus = lab.experiment.focus if lab.experiment.focus in rankings else min(rankings)
    options = {label: rows.classes[label] for label in rankings}
    widgets.menu(
        "Class against the rest",
        options,
        widgets.setting("focus", focus),
        "Its curves are drawn bold.",
        width=260,
    )
    _curves(rankings, rows, focus, "calc(var(--sl-room) - 19rem)")
    areas = [
        (rankings[k].roc_auc, rankings[k].average_precision) if k in rankings else ("undefined: no rows",) * 2
        for k in range(len(rows.classes))
    ]
    widgets.table(
        list(zip(*areas, strict=True)),
        ["ROC AUC", "Average precision"],
        rows.classes,
        marked=[(0, focus), (1, focus)],
        name="Areas",
    )
    widgets.say(
        "ROC AUC is the chance that a point of the class scores higher for it than another point does.",
        "sl-note",
    )


def _with_cutoff(lab: Lab, rows: Dataset, ranking: metrics.Ranking, probabilities: Floats) -> None:
    cutoff, height = lab.experiment.cutoff, "calc((var(--sl-room) - 13.6rem) / 2)"
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        explained = "Predict the second class where its probability is at least δ."
        tie = widgets.tied(
            "cutoff", float(np.clip(cutoff, 0.01, 0.99)), lambda value: session.change(cutoff=value)
        )
        st.slider("Cutoff δ", 0.01, 0.99, step=0.01, help=explained, **tie)
        for goal, label in _GOALS.items():
            best = {"cutoff": ranking.best_cutoff(goal)}
            st.button(
                label, on_click=session.change, kwargs=best, help="Set the δ that maximises it on these rows."
            )
    left, right = st.columns(2)
    with left:
        weights = with_cutoff(lab.run.weights[lab.step], cutoff)
        note = f"{rows.classes[1]} where y ≥ {cutoff:.4g}"
        board = still_regions(
            lab.problem,
            shown(rows),
            weights,
            "Regions",
            note=note,
            trueWeights=lab.run.weights[lab.step].ravel(),
            legend=False,
        )
        component.show(board, "points", height)
    with right:
        counts = metrics.confusion_matrix(rows.y, (probabilities >= cutoff).astype(np.intp), 2)
        note = f"{matrices.describe_accuracy(counts)} · F1 {metrics.outcomes(counts).score('f1')[1]:.4f}"
        component.chart(
            Scoring(counts, rows.classes, lab.experiment).figure(),
            "confusion",
            "Confusion",
            height,
            note,
            "matrix",
        )
    _curves({1: ranking}, rows, 1, height, ranking.index_at(cutoff))
    widgets.say("Move δ: the boundary, the matrix and the dot on each curve move together.", "sl-note")
