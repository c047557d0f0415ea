"""The decision-regions panel, for every board that has one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.player.board import Board, Reel, Spec, board, panel
from mlr_core.plots import decision, theme
from mlr_core.plots.points import Shown, highlight, legend_entry, marker_size
from mlr_core.plots.theme import Trace
from mlr_core.training.problem import Problem


def weights_reel(name: str, weights: Floats, budget: int) -> Reel:
    """In full precision: with features near 100,000 the bias must cancel most of the other terms."""
    return Reel(lambda steps: {name: weights[steps]}, len(weights) - 1, budget // weights[0].nbytes)


def regions_choice(
    problem: Problem, points: Shown, reel: str, *, batch: str | None = None, size: float | None = None
) -> Spec:
    """`reel` and `batch` name the frames that hold the weights and the SGD batch."""
    probabilities, size = problem.objective.loss.gives_probabilities, size or marker_size(points)
    figure = decision.regions_frame(points, probabilities, size)
    gold = highlight(np.empty((0, 2)), "", size + 10)["marker"]
    if batch:
        figure["data"].append(legend_entry("next batch", **gold))
    model = {name: value for name, value in vars(problem.features).items() if isinstance(value, np.ndarray)}
    return {
        "figure": figure,
        "model": model | {"probabilities": probabilities},
        "reel": reel,
        "batch": batch,
        "batchMarker": gold,
        "wrongMarker": theme.ring(1.5 * size + 3, width=min(1.2, size / 6)),
        "hover": decision.hover_layer(points.classes, probabilities),
        "colours": [theme.colour(label) for label in range(len(points.classes))],
        "shade": decision.SHADE,
        "note": points.note,
    }


def still_regions(
    problem: Problem,
    points: Shown,
    weights: Floats,
    title: str,
    *,
    under: Sequence[Trace] = (),
    annotations: Sequence[Spec] = (),
    note: str = "",
    sizes: Floats | None = None,
    legend: bool = True,
    **options: Any,
) -> Board:
    """The regions at one W. `under` are traces to go beneath the points, and `sizes` has one entry a row.

    `options` are for the player: `clicks` or a `brush`.
    """
    choice = regions_choice(problem, points, "weights") | options
    choice["note"] = " · ".join(filter(None, [note, points.note]))
    figure = choice["figure"]
    for trace in figure["data"]:
        if sizes is not None and "meta" in trace:
            trace["marker"]["size"] = sizes[points.rows[trace["meta"]["members"]]]
    figure["data"][:0] = under
    figure["layout"] |= {"showlegend": legend, "annotations": annotations}
    frames = {"weights": {"steps": [0], "values": weights[None]}}
    return board([panel("regions", "regions", title, choice)], frames=frames)
