"""A sketch with its fitted regions and a brush."""

import numpy as np

from mlr_core.data.dataset import Dataset
from mlr_core.data.sampling import split
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.own_data.sketch import Sketch
from mlr_core.playback.board import Board
from mlr_core.playback.spec import (
    Brush,
    Choice,
)
from mlr_core.plots.points import MOST_POINTS, Shown, shown
from mlr_core.screens.panels.regions import movable, still_regions

# A bias that keeps a class without points from winning anywhere.
_NEVER = -1e30


def drawing_board(lab: Lab, sketch: Sketch, brush: Brush) -> Board:
    data = sketch.dataset()
    present = np.unique(sketch.y)
    training, test = (
        split(data, lab.experiment.test_share) if data else (Dataset(np.eye(2), ["A", "B"]), None)
    )
    problem = lab.build_problem(training)
    weights = np.zeros((problem.objective.shape[0], len(sketch.classes)))
    if len(present):
        weights[0] = _NEVER
        weights[:, present] = problem.best.weights if data else 0.0
    if data:
        points = shown(training, test)
        points = points._replace(y=present[points.y], classes=sketch.classes, ranges=sketch.ranges)
        note = f"{len(data):,} points, of which {len(training):,} are fitted"
        hint = "add one outlier, and watch the boundaries"
    else:
        rows = np.arange(min(len(sketch.y), MOST_POINTS))
        points = Shown(
            sketch.X[rows],
            sketch.y[rows],
            rows,
            rows < 0,
            sketch.classes,
            sketch.feature_names,
            sketch.ranges,
            len(sketch.y),
        )
        note = ""
        hint = "draw two classes to begin; until then the earlier data stay in use"
        if lab.has_images:
            hint = "this plane is for points; to draw a digit, go to Train"
    options: Choice = {"hint": hint, "brush": brush}
    if data and brush["tool"] == "point":
        options |= movable(lab, points, bool(sketch.drag)) | {"hint": "click to add a point, or drag one"}
    return still_regions(problem, points, weights, "Best fit", note=note, options=options)
