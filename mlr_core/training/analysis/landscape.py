"""The loss on a plane through the optimum, with training paths projected onto it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError
from mlr_core.training.analysis.measures import distance_to_optimum, losses_at
from mlr_core.training.problem import Problem

Plane = Literal["curvature", "paths"]
GRID = 41


class Landscape(NamedTuple):
    """`heights[j, i]` is the loss above its minimum at (across[i], up[j]); a path is steps × 2."""

    across: Floats
    up: Floats
    heights: Floats
    paths: list[Floats]
    # The plane's two directions, each as long as the weights.
    directions: Floats


def landscape(problem: Problem, trajectories: Sequence[Floats], plane: Plane) -> Landscape:
    centre = problem.best.weights
    spectrum = problem.best_spectrum
    if spectrum.rank < 2:
        raise DataError("The loss curves in fewer than two directions here. Choose features that vary.")
    offsets = [(weights - centre).reshape(len(weights), -1) for weights in trajectories]
    curved = spectrum.directions.reshape(spectrum.rank, -1)
    axes = curved[[-1, 0]] if plane == "curvature" else _main_directions(offsets, curved)
    # An eigenvector's sign is arbitrary, and differs between machines. A fixed, irregular vector settles it.
    # The start must have no say, or the picture would flip when it is dragged across the middle.
    reference = np.sqrt(np.arange(1, centre.size + 1))
    axes = axes * np.where(axes @ reference > 0, -1, 1)[:, None]
    paths = [offset @ axes.T for offset in offsets]

    # A path that flies off must not shrink the valley to a dot.
    start_distance = max(float(np.linalg.norm(offsets[0][0] @ curved.T)), 1e-9)
    reach = np.clip(np.vstack([*paths, [0, 0]]), -1.5 * start_distance, 1.5 * start_distance)
    middle = (reach.max(axis=0) + reach.min(axis=0)) / 2
    half = 0.6 * np.ptp(reach, axis=0).max() or start_distance
    # Both axes get one scale, or a narrow valley could be drawn round.
    across, up = middle[:, None] + half * np.linspace(-1, 1, GRID)
    grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    losses = losses_at(
        problem.objective, centre + (grid @ axes).reshape(-1, *centre.shape), "Mapping the loss"
    )
    heights = distance_to_optimum(problem.objective, losses, problem.best.loss)
    return Landscape(across, up, heights.reshape(GRID, GRID), paths, axes)


def _main_directions(offsets: list[Floats], curved: Floats) -> Floats:
    """The two principal components of the paths, among the directions that change the loss.

    Each path is scaled to length 1, so that a long or diverging path counts no more than the others.
    """
    parts = [offset @ curved.T for offset in offsets]
    stacked = np.vstack([part / (np.linalg.norm(part) or 1.0) for part in parts])
    _, vectors = np.linalg.eigh(stacked.T @ stacked)
    largest_two = vectors[:, ::-1][:, :2]
    axes: Floats = largest_two.T @ curved
    return axes
