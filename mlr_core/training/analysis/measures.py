"""Losses and confusion matrices for many weights at once, such as every step of a run."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.data.dataset import Dataset
from mlr_core.model.objective import Objective
from mlr_core.training.diagnosis.pace import UNSTEADY
from mlr_core.training.progress import report
from mlr_core.training.trajectory import Trajectory

# A stack holds this many activations. More would leave the processor's cache, and need fresh memory.
_ACTIVATIONS_IN_A_STACK = 40_000
# A race is finished once the mean loss stays this near its limit.
TOLERANCE = 1e-6
# Over-fitting is looked for at this many steps, because scoring all the steps would hold up a long run.
_TEST_STEPS = 30


def in_stacks(objective: Objective, count: int, task: str) -> Iterator[slice]:
    """Slices that divide `count` sets of weights into stacks. Each reports the progress of `task`."""
    size = max(1, _ACTIVATIONS_IN_A_STACK // objective.targets_t.size)
    for first in range(0, count, size):
        report(task, first / count)
        yield slice(first, first + size)


def losses_at(objective: Objective, weights: Floats, task: str = "Scoring the steps") -> Floats:
    stacks = in_stacks(objective, len(weights), task)
    return np.concatenate([objective.evaluate(weights[stack]).loss for stack in stacks])


class Overfit(NamedTuple):
    """The test loss at an earlier step and at the last, on the scale of the training loss."""

    earlier: float
    last: float


def overfit(run: Trajectory, test: Dataset) -> Overfit | None:
    """None unless the training loss has gone on falling while the test loss has climbed well above it."""
    if run.convergence.pace in UNSTEADY:
        return None
    steps = np.unique(np.geomspace(1, run.steps + 1, _TEST_STEPS).round().astype(np.intp)) - 1
    losses = held_out_losses(run, test, steps)
    lowest = losses.argmin()
    # A run that is worse than guessing has fitted nothing.
    has_fallen = run.losses[-1] < min(run.losses[steps[lowest]], run.problem.guessing_loss)
    if has_fallen and is_well_above(run, losses[-1], max(losses[lowest], run.losses[-1])):
        return Overfit(float(losses[lowest]), float(losses[-1]))
    return None


def held_out_losses(run: Trajectory, test: Dataset, steps: Ints | list[int]) -> Floats:
    return losses_at(run.problem.objective_on(test), run.weights[steps]) * run.problem.objective.unit


def is_well_above(run: Trajectory, loss: float, other: float) -> bool:
    return bool(loss > 1.5 * other + 0.05 * run.problem.guessing_loss)


def confusions_at(objective: Objective, weights: Floats) -> Ints:
    """One K×K matrix for each W, with true classes as rows. `objective` has no class weights."""
    classes = len(objective.targets_t)
    first_cell = classes * objective.targets_t.argmax(axis=0)
    row_counts = objective.row_weights
    # Fractional row weights count in the loss, but a confusion matrix counts each such row once.
    if row_counts is not None and (row_counts % 1).any():
        row_counts = None
    counts = []
    for stack in in_stacks(objective, len(weights), "Scoring the steps"):
        # The cells of all the stack's matrices are numbered in one sequence, so one `bincount` fills them.
        cells = first_cell + (objective.phi_t.T @ weights[stack]).argmax(axis=-1)
        cells += classes**2 * np.arange(len(cells))[:, None]
        tiled_counts = None if row_counts is None else np.tile(row_counts, len(cells))
        counts.append(np.bincount(cells.ravel(), tiled_counts, len(cells) * classes**2))
    return np.concatenate(counts).astype(np.intp).reshape(-1, classes, classes)


def distance_to_optimum(objective: Objective, losses: Floats, least: Floats) -> Floats:
    """Loss minus its minimum, kept above round-off so that it can go on a log axis."""
    distance: Floats = np.maximum(losses - least, 1e-15 * objective.unit)
    return distance


def passes(run: Trajectory) -> Floats:
    """How many times the solver has read the data by each step."""
    points = len(run.problem.data)
    batch = run.legs[0].solver.rows(points)
    whole, batches = np.divmod(np.arange(run.steps + 1), math.ceil(points / batch))
    # Each product with the Hessian reads all the data once more.
    products = np.cumsum([0, *(taken.products for taken in run.history.taken)])
    return np.asarray(whole + batches * batch / points + products)


def work_done(run: Trajectory) -> Floats:
    """About how many multiplications the solver has made by each step."""
    cost = partial(run.legs[0].solver.cost, len(run.problem.data), run.weights[0].size)
    return np.cumsum([0.0, *map(cost, run.history.taken)])


class Finish(NamedTuple):
    distances: Floats
    steps_to_tolerance: int | None


def finish(run: Trajectory) -> Finish:
    objective = run.problem.objective
    distances = distance_to_optimum(objective, run.losses, run.problem.best.loss)
    outside = np.flatnonzero(distances > TOLERANCE * objective.unit)
    arrival = int(outside.max(initial=-1)) + 1
    return Finish(distances, arrival if arrival <= run.steps else None)
