"""What a run did, judged against the limit of the loss, whether or not any weights attain it.

What the data allow is another question, which `diagnosis.py` answers.
"""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Mask
from mlr_core.model.curvature import local_edges
from mlr_core.training.diagnosis import above_edge, climbs, diverged, is_noisy
from mlr_core.training.loop import History
from mlr_core.training.problem import Problem
from mlr_core.training.solver import FirstOrder, Solver

# A run has arrived with this share of its way left. Batches jitter, and get more room.
_ARRIVED, _ARRIVED_WITH_NOISE = 1e-3, 2e-2
# A rate above this share of the local edge could not even be tripled.
_BRISK = 0.4


class Pace(StrEnum):
    SLOW = "slow"
    GOOD = "good"
    OVERSHOOTS = "overshoots"
    BOUNCES = "bounces"
    DIVERGED = "diverged"


class Conduct(NamedTuple):
    """`gap` is how far above its limit the loss ends: if it is unsteady, the mean of its last quarter."""

    pace: Pace
    gap: float
    arrived: bool
    rises: int
    is_flat: bool
    is_calming: bool


def conduct(problem: Problem, solver: Solver, history: History) -> Conduct:
    gaps, noisy = np.maximum(history.losses - problem.best.loss, 0), is_noisy(problem, solver)
    # A wild start must not make any end look near, nor a lucky start make every end look far.
    way = float(np.clip(gaps[0], _ARRIVED * problem.guessing_loss, problem.guessing_loss))
    up = np.diff(history.losses) * rose(problem, history.losses)
    window = max(2, len(up) // 4)
    late, earlier = slice(-window, None), slice(-2 * window, -window)
    gap = float(gaps[late].mean() if noisy or (up[late].any() and not climbs(history.losses)) else gaps[-1])
    arrived = history.stop == "flat" or gap <= way * (_ARRIVED_WITH_NOISE if noisy else _ARRIVED)
    is_calming = (
        up[late].sum() <= 0.5 * up[earlier].sum() and gap < gaps[0] and not above_edge(problem, solver)
    )

    def pace() -> Pace:
        if diverged(problem, solver, history):
            return Pace.DIVERGED
        if noisy:
            # Noise is what holds the run up once it makes up much of the gap.
            is_held_up = gaps[late].min() < 0.6 * gap and up[late].sum() > gaps[late].max() - gaps[-1]
            is_lost = gap > gaps[0] and up[late].any()
            return Pace.GOOD if arrived else Pace.BOUNCES if is_held_up or is_lost else Pace.SLOW
        zigzags = isinstance(solver, FirstOrder) and _zigzags(history.weights)
        is_unsteady = history.stop != "flat" and gap > 1e-6 * way and (up[late].any() or zigzags)
        if is_unsteady and (not is_calming or (up[-3:].any() and not arrived)):
            return Pace.BOUNCES
        if up.any() or zigzags:
            return Pace.OVERSHOOTS
        is_brisk = not arrived and gap < way / 2 and _share_of_edge(problem, solver, history) > _BRISK
        return Pace.GOOD if arrived or is_brisk else Pace.SLOW

    found = pace()
    arrived &= found in (Pace.GOOD, Pace.OVERSHOOTS)
    return Conduct(
        found, gap, arrived, int(np.count_nonzero(up)), bool(np.ptp(gaps) < 0.02 * gaps[0]), bool(is_calming)
    )


def rose(problem: Problem, losses: Floats) -> Mask:
    """For each step, whether it raised the loss by more than round-off."""
    return np.diff(losses) > 1e-10 * (losses[1:] + problem.guessing_loss)


def lowest_local_edge(problem: Problem, solver: Solver, weights: Floats) -> float | None:
    """Among a few of the steps, closer together at the start, where the curvature changes fastest."""
    if solver.edge(1.0) is None:
        return None
    steps = np.unique(np.geomspace(1, len(weights), 6).astype(np.intp)) - 1
    return solver.edge(float(local_edges(problem.objective, weights[steps]).min()))


def _share_of_edge(problem: Problem, solver: Solver, history: History) -> float:
    # No local edge is below the safe rate, which spares most runs the eigenvalues.
    if not isinstance(solver, FirstOrder) or solver.learning_rate <= _BRISK * problem.safe_rate:
        return 0.0
    return solver.learning_rate / (lowest_local_edge(problem, solver, history.weights) or np.inf)


def _zigzags(weights: Floats) -> bool:
    """Do most steps largely undo the one before? Those that are mere round-off do not count."""
    moves = np.diff(weights, axis=0).reshape(len(weights) - 1, weights[0].size)
    lengths = np.sqrt(np.einsum("ij,ij->i", moves, moves))
    against = np.einsum("ij,ij->i", moves[1:], moves[:-1]) < -0.5 * lengths[1:] * lengths[:-1]
    counted = lengths[1:] > 1e-6 * lengths.max(initial=0)
    return bool(2 * np.count_nonzero(against & counted) > np.count_nonzero(counted))
