"""What the browser needs to preview runs while something is dragged. `js/dragging/preview.js` reads it."""

from collections.abc import Mapping, Sequence

import numpy as np

from mlr_core.data.dataset import Dataset, copies
from mlr_core.lab.computing.results import Lab
from mlr_core.model.objective import Objective
from mlr_core.playback.spec import ChangeName, Descent, Preview, Rows
from mlr_core.screens.panels.regions import model_of
from mlr_core.training.solvers.loop import BLOW_UP_FACTOR, DEFAULT_TOLERANCE
from mlr_core.training.solvers.methods import GradientDescent
from mlr_core.training.trajectory import Trajectory

# The browser is sent at most this many values of the features.
MOST_VALUES = 10_000
# It runs gradient descent itself up to this many multiplications, which take about a tenth of a second.
_MOST_WORK = 3e7
# An exponential costs about as much as this many multiplications there.
_EXPONENTIAL = 8


def preview_of(
    lab: Lab, runs: Mapping[str, Trajectory], accepts: Sequence[ChangeName], test: Dataset | None = None
) -> Preview:
    """`runs` go by the names of their series of weights."""
    problem = lab.problem
    objective = problem.objective
    has_rows = lab.data.X.size <= MOST_VALUES
    descents = {name: _descent(lab, run) if has_rows else None for name, run in runs.items()}
    preview: Preview = {
        "accepts": accepts,
        "runs": [{"series": name, "descent": descent} for name, descent in descents.items()],
        "classes": len(lab.data.classes),
        "start": lab.start.ravel(),
    }
    if not has_rows or not (any(descents.values()) or lab.experiment.arrows):
        return preview
    parts = {"Train": _rows(lab.training, objective, objective.scale)}
    if test:
        on_test = problem.objective_on(test)
        parts["Test"] = _rows(test, on_test, on_test.scale * objective.unit)
    return preview | {
        "model": model_of(problem),
        "parts": parts,
        "isStandardised": lab.experiment.standardize,
        "isRandomStart": lab.experiment.start == "random",
        "stopping": {
            "tolerance": DEFAULT_TOLERANCE,
            "unit": objective.unit,
            "whitening": objective.whitening.to_weights.T,
            "blowUp": BLOW_UP_FACTOR,
        },
    }


def _descent(lab: Lab, run: Trajectory) -> Descent | None:
    solver = run.legs[0].solver
    size, classes = lab.problem.objective.shape
    steps = lab.experiment.steps
    is_small = len(lab.data) * classes * (size + _EXPONENTIAL) * steps <= _MOST_WORK
    if len(run.legs) > 1 or not isinstance(solver, GradientDescent) or not is_small:
        return None
    return {"rate": solver.learning_rate, "momentum": solver.momentum, "steps": steps}


def _rows(rows: Dataset, objective: Objective, scale: float) -> Rows:
    return {
        "columns": np.ascontiguousarray(rows.X.T),
        "labels": rows.y,
        "weights": objective.row_weights,
        "copies": copies(rows),
        "scale": scale,
        "l2": objective.l2,
    }
