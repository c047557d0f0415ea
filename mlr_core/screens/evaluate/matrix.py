"""The matrix of the paused step, linked to its points."""

from collections.abc import Sequence

from mlr_core.lab import panels
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.visitor import Visitor
from mlr_core.playback.spec import Choice
from mlr_core.plots import images
from mlr_core.plots.names import shortened
from mlr_core.plots.points import highlight, shown
from mlr_core.screens.blocks import Group, Player, Setting, columns
from mlr_core.screens.evaluate.scoring import Scoring
from mlr_core.screens.inputs import setting
from mlr_core.screens.panels.regions import locate, still_regions
from mlr_core.screens.players import chart, player


def cell_titles(classes: Sequence[str]) -> dict[tuple[int, int], str]:
    names = list(enumerate(shortened(classes, 12)))
    form = "True {}, predicted {}" if max(map(len, classes)) <= 6 else "{} as {}"
    return {(t, p): form.format(true, predicted) for t, true in names for p, predicted in names}


def _cell(lab: Lab) -> tuple[int, int] | None:
    cell = lab.experiment.cell
    return cell if cell and max(cell) < len(lab.data.classes) else None


def cell_menu(visitor: Visitor) -> Setting | None:
    return setting(
        visitor,
        "cell",
        change=lambda cell: visitor.change(cell=cell or None),
        value=_cell(visitor.lab) or (),
        titles={(): "None", **cell_titles(visitor.lab.data.classes)},
    )


def describe(visitor: Visitor, lab: Lab) -> Group:
    scoring = Scoring(visitor, lab.run.confusion(lab.step, lab.scored), lab.data.classes, lab.scene)
    return columns(scoring.matrix(), [_points(visitor, lab, scoring), *scoring.table()])


def _points(visitor: Visitor, lab: Lab, scoring: Scoring) -> Player:
    points = shown(lab.scored)
    weights = lab.run.weights[lab.step]
    cell = _cell(lab)
    if not cell:
        options: Choice = {"hint": "click a cell to find its points"}
        board = still_regions(lab.problem, points, weights, "Regions", options=options)
        return player(visitor, "points", board, scene=lab.scene)
    true, predicted = cell
    predictions = lab.run.activations_t(points.X, lab.step).argmax(axis=0)
    inside = (points.y == true) & (predictions == predicted)
    note = f"{scoring.counts[cell]:,} with true {points.classes[true]}, predicted {points.classes[predicted]}"
    if lab.has_images:
        return chart(visitor, panels.IMAGES, images.gallery(points.X[inside][:50]), note, scene=lab.scene)
    rings = highlight(locate(lab.problem, points.X[inside], points.y[inside], weights), "in the cell")
    board = still_regions(lab.problem, points, weights, "Regions", under=[rings], note=note)
    return player(visitor, "points", board, scene=lab.scene)
