"""What a run did, judged against the limit of the loss, whether or not any weights attain it.

What the data allow is another question, which `Trajectory.status` answers.
"""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Mask
from mlr_core.model.curvature import local_edges
from mlr_core.training.diagnosis.status import above_edge, climbs, diverged, is_noisy
from mlr_core.training.problem import Problem
from mlr_core.training.solvers.base import FirstOrder, Solver
from mlr_core.training.solvers.loop import History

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


UNSTEADY = (Pace.BOUNCES, Pace.DIVERGED)


class Convergence(NamedTuple):
    """A gap is the loss above its limit.

    `gap` is the one to judge by: the last, or where that is luck, the mean over the last quarter.
    """

    pace: Pace
    steps: int
    gap: float
    first_gap: float
    last_gap: float
    arrived: bool
    rises: int
    is_noisy: bool
    is_flat: bool
    is_calming: bool


def convergence(problem: Problem, solver: Solver, history: History) -> Convergence:
    gaps = np.maximum(history.losses - problem.best.loss, 0)
    first, last = float(gaps[0]), float(gaps[-1])
    noisy = is_noisy(problem, solver)
    # A wild start must not make any end look near, nor a lucky start make every end look far.
    way = float(np.clip(first, _ARRIVED * problem.guessing_loss, problem.guessing_loss))
    up = np.where(rose(problem, history.losses), np.diff(history.losses), 0)
    window = max(2, len(up) // 4)
    late, earlier = slice(-window, None), slice(-2 * window, -window)
    is_luck = noisy or (up[late].any() and not climbs(history.losses))
    gap = float(gaps[late].mean()) if is_luck else last
    arrived = history.stop == "flat" or gap <= way * (_ARRIVED_WITH_NOISE if noisy else _ARRIVED)
    is_flat = bool(np.ptp(gaps) < 0.02 * first)
    cannot_settle = max(gap, last) > first or above_edge(problem, solver)
    is_fading = up[late].sum() <= 0.5 * up[earlier].sum() and up[late].max(initial=0) <= up[earlier].max(
        initial=0
    )

    def pace_on_batches() -> Pace:
        if arrived:
            return Pace.GOOD
        # At a tiny rate a few unlucky batches leave the loss a hair above its start.
        if is_flat or not up.any():
            return Pace.SLOW
        # Noise is what holds the run up once it makes up much of the gap.
        is_held_up = gaps[late].min() < 0.6 * gap and up[late].sum() > gaps[late].max() - last
        jumps = up[len(up) // 2 :].max() > gap / 2
        if cannot_settle or is_held_up or jumps:
            return Pace.BOUNCES
        return Pace.OVERSHOOTS if gaps.max() > 2 * first else Pace.SLOW

    def pace_on_all_rows() -> Pace:
        if up.any() or (isinstance(solver, FirstOrder) and _zigzags(history.weights)):
            is_settled = history.stop == "flat" or gap <= 1e-6 * way
            is_unsteady = cannot_settle or not is_fading or (up[-3:].any() and not arrived)
            return Pace.BOUNCES if is_unsteady and not is_settled else Pace.OVERSHOOTS
        is_brisk = not arrived and gap < way / 2 and _share_of_edge(problem, solver, history) > _BRISK
        return Pace.GOOD if arrived or is_brisk else Pace.SLOW

    if diverged(problem, solver, history):
        pace = Pace.DIVERGED
    else:
        pace = pace_on_batches() if noisy else pace_on_all_rows()
    return Convergence(
        pace=pace,
        steps=len(up),
        gap=gap,
        first_gap=first,
        last_gap=last,
        arrived=arrived and pace in (Pace.GOOD, Pace.OVERSHOOTS),
        rises=int(np.count_nonzero(up)),
        is_noisy=noisy,
        is_flat=is_flat,
        is_calming=bool(up[late].any() and is_fading and not cannot_settle and not noisy),
    )


def rose(problem: Problem, losses: Floats) -> Mask:
    """For each step, whether it raised the loss by more than round-off."""
    return np.diff(losses) > max(1e-10, problem.objective.round_off) * (losses[1:] + problem.guessing_loss)


class LocalEdge(NamedTuple):
    rate: float
    step: int


def lowest_local_edge(
    problem: Problem, solver: Solver, weights: Floats, every_step: bool = False
) -> LocalEdge | None:
    """By default among a few steps, closer together at the start, where the curvature changes fastest."""
    factor = solver.edge(1.0)
    if factor is None:
        return None
    few = np.unique(np.geomspace(1, len(weights), 6).astype(np.intp)) - 1
    steps = np.arange(len(weights)) if every_step else few
    edges = local_edges(problem.objective, weights[steps])
    return LocalEdge(factor * float(edges.min()), int(steps[edges.argmin()]))


def _share_of_edge(problem: Problem, solver: Solver, history: History) -> float:
    # No local edge is below the safe rate, which spares most runs the eigenvalues.
    if not isinstance(solver, FirstOrder) or solver.learning_rate <= _BRISK * problem.safe_rate:
        return 0.0
    edge = lowest_local_edge(problem, solver, history.weights)
    return solver.learning_rate / edge.rate if edge else 0.0


def _zigzags(weights: Floats) -> bool:
    """Do most steps largely undo the one before? Those that are mere round-off do not count."""
    moves = np.diff(weights, axis=0).reshape(len(weights) - 1, weights[0].size)
    lengths = np.sqrt(np.einsum("ij,ij->i", moves, moves))
    against = np.einsum("ij,ij->i", moves[1:], moves[:-1]) < -0.5 * lengths[1:] * lengths[:-1]
    counted = lengths[1:] > 1e-6 * lengths.max(initial=0)
    return bool(2 * np.count_nonzero(against & counted) > np.count_nonzero(counted))
