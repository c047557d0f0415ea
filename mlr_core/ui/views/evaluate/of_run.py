"""The matrix of the paused step, linked to its points."""

from collections.abc import Sequence

import streamlit as st

from mlr_core.lab.boards.regions import locate, still_regions
from mlr_core.lab.results import Lab
from mlr_core.plots import images
from mlr_core.plots.names import shortened
from mlr_core.plots.points import highlight, shown
from mlr_core.ui import component, session, widgets
from mlr_core.ui.views.evaluate.scoring import Scoring


def cell_titles(classes: Sequence[str]) -> dict[tuple[int, int], str]:
    names = list(enumerate(shortened(classes, 12)))
    form = "True {}, predicted {}" if max(map(len, classes)) <= 6 else "{} as {}"
    return {(t, p): form.format(true, predicted) for t, true in names for p, predicted in names}


def show(lab: Lab) -> None:
    e, rows, names = lab.experiment, lab.scored, lab.data.classes
    scoring = Scoring(lab.run.confusion(lab.step, rows), names, e)
    cell = e.cell if e.cell and max(e.cell) < len(names) else None
    left, right = st.columns(2)
    with left:
        scoring.matrix("calc(var(--sl-room) - 16rem)")
        scoring.explanation()
    with right:
        points, weights = shown(rows), lab.run.weights[lab.step]
        height = f"calc(var(--sl-room) - {13 + 1.2 * min(len(names) + 3, 8):.1f}rem)"
        under, note = [], ""
        if cell:
            inside = (points.y == cell[0]) & (
                lab.run.activations_t(points.X, lab.step).argmax(axis=0) == cell[1]
            )
            under = [
                highlight(locate(lab.problem, points.X[inside], points.y[inside], weights), "in the cell")
            ]
            note = f"{scoring.counts[cell]:,} with true {names[cell[0]]}, predicted {names[cell[1]]}"
        if cell and lab.has_images:
            component.chart(images.gallery(points.X[inside][:50]), "images", "In the cell", height, note)
        else:
            hint = "" if cell else "click a cell to find its points"
            board = still_regions(lab.problem, points, weights, "Regions", under=under, note=note, hint=hint)
            component.show(board, "points", height)
        scoring.table()
    with st.sidebar:
        widgets.control(
            "cell",
            change=lambda cell: session.change(cell=cell or None),
            value=cell or (),
            titles={(): "None", **cell_titles(names)},
        )
