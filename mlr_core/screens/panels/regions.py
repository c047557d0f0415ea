"""The decision-regions panel, for every board that has one."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.data.dataset import Dataset
from mlr_core.lab import panels
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.run import RunSettings
from mlr_core.model.basis import Bumps
from mlr_core.playback.board import Board, Series, board
from mlr_core.playback.spec import (
    Choice,
    Model,
    MovablePoints,
    Preview,
    PreviewedRun,
)
from mlr_core.plots import decision, theme
from mlr_core.plots.points import MOST_POINTS, Shown, highlight, legend_entry, marker_size, shown
from mlr_core.plots.projection import Projection, projection_for
from mlr_core.plots.theme import Trace
from mlr_core.training.problem import Problem

_PHI_BYTES = 560_000


def weights_series(name: str, weights: Floats, budget: float, single: bool = False) -> Series:
    """Unless `single`, in full precision: with features near 100,000 the bias cancels the other terms."""
    values = weights.clip(-1e30, 1e30).astype(np.float32) if single else weights
    return Series(lambda steps: {name: values[steps]}, len(weights) - 1, budget // values[0].nbytes)


def points_for(problem: Problem, test: Dataset | None = None, panels: int = 1) -> Shown:
    """Without two features, every point's φ goes to the browser, and every point moves."""
    is_flat = problem.data.X.shape[1] == 2
    most = MOST_POINTS if is_flat else min(1200, _PHI_BYTES // (8 * problem.objective.shape[0]))
    return shown(problem.data, test, most // panels)


def title_for(problem: Problem, usual: str = "Regions") -> str:
    return flat.title if (flat := projection_for(problem)) else usual


def locate(problem: Problem, X: Floats, y: Ints, weights: Floats) -> Floats:
    """Where some points are drawn."""
    return flat.places(X, y, weights) if (flat := projection_for(problem)) else X


def model_of(problem: Problem) -> Model:
    """The feature map's own arrays, and the link."""
    features = problem.features
    model: Model = {"centre": features.centre, "spread": features.spread, "link": problem.objective.loss.link}
    if isinstance(features, Bumps):
        model["peaks"] = features.peaks
    else:
        model["powers"] = features.powers
    return model


def regions_choice(
    problem: Problem,
    points: Shown,
    series: str,
    weights: Floats,
    *,
    batch: str | None = None,
    size: float | None = None,
) -> Choice:
    """`series` names the frames that hold the stack of `weights`, and `batch` those with the batches."""
    link = problem.objective.loss.link
    size = size or marker_size(points)
    gold = highlight(np.empty((0, 2)), "", size + 10)["marker"]
    choice: Choice = {
        "series": series,
        "batch": batch,
        "batchMarker": gold,
        "wrongMarker": theme.ring(1.5 * size + 2, theme.FAINT, min(1.2, size / 6)),
        "colours": [theme.colour(label) for label in range(len(points.classes))],
    }
    if flat := projection_for(problem):
        reach = weights[np.linspace(0, len(weights) - 1, 12).astype(np.intp)]
        figure = flat.frame(flat.placed(points, weights[0], reach), size)
        decision.with_outputs(figure, points.classes, link)
        choice |= _projected(flat, points)
        choice["model"] = {"link": link}
    else:
        figure = decision.regions_frame(points, link, size)
        choice |= {
            "model": model_of(problem),
            "shade": decision.SHADE,
            "note": points.note,
        }
        choice["hover"] = decision.hover_layer(points.classes, link)
    if batch:
        figure["data"].append(legend_entry("next batch", **gold))
    return choice | {"figure": figure}


def movable(lab: Lab, points: Shown, is_moved: bool) -> Choice:
    """What the regions gain so that their points can be dragged. The page must listen for "move"."""
    # A drawing has two features, and no counts.
    if points.X.shape[1] != 2 or points.counts is not None:
        return {}
    settings = lab.experiment.changed(source="drawn").values_of(RunSettings)
    spec: MovablePoints = {
        "rows": points.rows,
        "trainingCount": int(np.count_nonzero(~points.is_test)),
        "isMoved": is_moved,
        "fit": hashlib.blake2b(repr(settings).encode(), digest_size=8).hexdigest(),
    }
    return {"points": spec, "hint": "drag a point"}


def _projected(flat: Projection, points: Shown) -> Choice:
    features = flat.problem.features
    grid = flat.grid(points)
    return {
        "kind": "projection",
        "phi": features(points.X).T,
        "labels": points.y,
        "matrix": flat.matrix,
        "ofOutputs": flat.of_outputs,
        "offsets": flat.offsets(points.X, points.y),
        "grid": grid,
        "gridPhi": features(grid[:, None]).T if len(grid) else [],
        "note": " · ".join(filter(None, [flat.note, points.note])),
    }


def still_regions(
    problem: Problem,
    points: Shown,
    weights: Floats,
    title: str,
    *,
    under: Sequence[Trace] = (),
    annotations: Sequence[dict[str, Any]] = (),
    note: str = "",
    sizes: Floats | None = None,
    legend: bool = True,
    options: Choice | None = None,
) -> Board:
    """The regions at one W. `under` are traces to go beneath the points, and `sizes` has one entry a row.

    `options` are for the player: a `hint`, `clicks` or a `brush`.
    """
    flat = projection_for(problem)
    if flat:
        choice: Choice = {"kind": "figure", "figure": flat.still(points, weights)}
    else:
        choice = regions_choice(problem, points, "weights", weights[None])
    choice |= options or {}
    choice["note"] = " · ".join(filter(None, [note, flat.note if flat else "", points.note]))
    figure = choice["figure"]
    for trace in figure["data"]:
        if sizes is not None and "meta" in trace:
            trace["marker"]["size"] = sizes[points.rows[trace["meta"]["members"]]]
    figure["data"][:0] = under
    figure["layout"] |= {
        "showlegend": legend,
        "annotations": [*figure["layout"].get("annotations", ()), *annotations],
    }
    regions = panels.REGIONS.showing(choice, title=title_for(problem, title))
    preview: Preview | None = None
    if "points" in choice:
        # These weights are no step of gradient descent, so the core follows a dragged point.
        runs: list[PreviewedRun] = [{"series": "weights", "descent": None}]
        preview = {
            "accepts": ["point"],
            "runs": runs,
            "classes": len(points.classes),
            "start": weights.ravel(),
        }
    return board([regions], frames={"weights": {"steps": [0], "values": weights[None]}}, preview=preview)
