"""What a run did, measured against the limit of the loss, whether or not any weights attain that limit.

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

# A run has arrived once its gap is this share of the gap that it began with.
_ARRIVED_SHARE = 1e-3
# A run on batches jitters, so it has arrived with a larger share left.
_ARRIVED_SHARE_ON_BATCHES = 2e-2
# A rate above this share of the local edge could not even be tripled, so its run is not called slow.
_BRISK_SHARE_OF_EDGE = 0.4


class Pace(StrEnum):
    SLOW = "slow"
    GOOD = "good"
    OVERSHOOTS = "overshoots"
    BOUNCES = "bounces"
    DIVERGED = "diverged"


UNSTEADY = (Pace.BOUNCES, Pace.DIVERGED)


class Convergence(NamedTuple):
    """How a run went. A gap is the loss above its limit."""

    pace: Pace
    steps: int
    # This is the last gap, or where the last gap is a matter of luck, the mean over the last quarter.
    gap: float
    first_gap: float
    last_gap: float
    arrived: bool
    # This counts the steps that raised the loss.
    rises: int
    is_noisy: bool
    # The loss of a flat run has hardly moved.
    is_flat: bool
    # The loss of a calming run still rises now and then, but by less and less.
    is_calming: bool


class LossCurve:
    """The features of a run's losses from which its pace is decided."""

    def __init__(self, problem: Problem, solver: Solver, history: History) -> None:
        self.gaps = np.maximum(history.losses - problem.best.loss, 0)
        self.first_gap = float(self.gaps[0])
        self.last_gap = float(self.gaps[-1])
        self.is_noisy = is_noisy(problem, solver)
        self.is_flat = bool(np.ptp(self.gaps) < 0.02 * self.first_gap)

        # `rises` says by how much each step raised the loss, and is 0 for a step that did not.
        self.rises = np.where(rose(problem, history.losses), np.diff(history.losses), 0)
        quarter = max(2, len(self.rises) // 4)
        self.late_gaps = self.gaps[-quarter:]
        self.late_rises = self.rises[-quarter:]
        earlier_rises = self.rises[-2 * quarter : -quarter]
        have_halved = self.late_rises.sum() <= 0.5 * earlier_rises.sum()
        self.rises_fade = have_halved and self.late_rises.max(initial=0) <= earlier_rises.max(initial=0)

        end_is_luck = self.is_noisy or (self.late_rises.any() and not climbs(history.losses))
        self.gap = float(self.late_gaps.mean()) if end_is_luck else self.last_gap
        # The first gap is clipped, so that a very bad start does not make every end look near, and a very
        # good start does not make every end look far.
        guessing = problem.guessing_loss
        self.reference_gap = float(np.clip(self.first_gap, _ARRIVED_SHARE * guessing, guessing))
        share = _ARRIVED_SHARE_ON_BATCHES if self.is_noisy else _ARRIVED_SHARE
        self.arrived = history.stop == "flat" or self.gap <= self.reference_gap * share
        self.cannot_settle = max(self.gap, self.last_gap) > self.first_gap or above_edge(problem, solver)


def convergence(problem: Problem, solver: Solver, history: History) -> Convergence:
    curve = LossCurve(problem, solver, history)
    if diverged(problem, solver, history):
        pace = Pace.DIVERGED
    elif curve.is_noisy:
        pace = _pace_on_batches(curve)
    else:
        pace = _pace_on_all_rows(curve, problem, solver, history)
    can_calm_down = curve.rises_fade and not curve.cannot_settle and not curve.is_noisy
    return Convergence(
        pace=pace,
        steps=len(curve.rises),
        gap=curve.gap,
        first_gap=curve.first_gap,
        last_gap=curve.last_gap,
        arrived=curve.arrived and pace in (Pace.GOOD, Pace.OVERSHOOTS),
        rises=int(np.count_nonzero(curve.rises)),
        is_noisy=curve.is_noisy,
        is_flat=curve.is_flat,
        is_calming=bool(curve.late_rises.any() and can_calm_down),
    )


def _pace_on_batches(curve: LossCurve) -> Pace:
    if curve.arrived:
        return Pace.GOOD
    # At a tiny rate a few unlucky batches leave the loss just above its start. That is slow, not bouncing.
    if curve.is_flat or not curve.rises.any():
        return Pace.SLOW
    # Noise holds the run up if the late gaps vary widely, and the late rises outweigh the late progress.
    varies_widely = curve.late_gaps.min() < 0.6 * curve.gap
    late_progress = curve.late_gaps.max() - curve.last_gap
    is_held_up = varies_widely and curve.late_rises.sum() > late_progress
    jumps_in_second_half = curve.rises[len(curve.rises) // 2 :].max() > curve.gap / 2
    if curve.cannot_settle or is_held_up or jumps_in_second_half:
        return Pace.BOUNCES
    return Pace.OVERSHOOTS if curve.gaps.max() > 2 * curve.first_gap else Pace.SLOW


def _pace_on_all_rows(curve: LossCurve, problem: Problem, solver: Solver, history: History) -> Pace:
    if curve.rises.any() or (isinstance(solver, FirstOrder) and _zigzags(history.weights)):
        is_settled = history.stop == "flat" or curve.gap <= 1e-6 * curve.reference_gap
        still_rises = curve.rises[-3:].any() and not curve.arrived
        is_unsteady = curve.cannot_settle or not curve.rises_fade or still_rises
        return Pace.BOUNCES if is_unsteady and not is_settled else Pace.OVERSHOOTS
    if curve.arrived:
        return Pace.GOOD
    is_past_halfway = curve.gap < curve.reference_gap / 2
    if is_past_halfway and _share_of_edge(problem, solver, history) > _BRISK_SHARE_OF_EDGE:
        return Pace.GOOD
    return Pace.SLOW


def rose(problem: Problem, losses: Floats) -> Mask:
    """For each step, whether it raised the loss by more than round-off."""
    return np.diff(losses) > max(1e-10, problem.objective.round_off) * (losses[1:] + problem.guessing_loss)


class LocalEdge(NamedTuple):
    rate: float
    step: int


def lowest_local_edge(
    problem: Problem, solver: Solver, weights: Floats, every_step: bool = False
) -> LocalEdge | None:
    """The lowest local edge along a run, or None for a solver that has no edge.

    By default only a few steps are tried, most of them early, where the curvature changes fastest.
    """
    factor = solver.edge(1.0)
    if factor is None:
        return None
    few = np.unique(np.geomspace(1, len(weights), 6).astype(np.intp)) - 1
    steps = np.arange(len(weights)) if every_step else few
    edges = local_edges(problem.objective, weights[steps])
    return LocalEdge(factor * float(edges.min()), int(steps[edges.argmin()]))


def _share_of_edge(problem: Problem, solver: Solver, history: History) -> float:
    """The learning rate as a share of the lowest local edge, or 0 where it is sure to be a small share."""
    # No local edge is below the safe rate, so most runs need no eigenvalues.
    if not isinstance(solver, FirstOrder) or solver.learning_rate <= _BRISK_SHARE_OF_EDGE * problem.safe_rate:
        return 0.0
    edge = lowest_local_edge(problem, solver, history.weights)
    return solver.learning_rate / edge.rate if edge else 0.0


def _zigzags(weights: Floats) -> bool:
    """Do most steps largely undo the one before? Those that are mere round-off do not count."""
    moves = np.diff(weights, axis=0).reshape(len(weights) - 1, weights[0].size)
    lengths = np.sqrt(np.einsum("ij,ij->i", moves, moves))
    dot_products = np.einsum("ij,ij->i", moves[1:], moves[:-1])
    # A step turns back if its angle with the step before is over 120°, whose cosine is −0.5.
    turns_back = dot_products < -0.5 * lengths[1:] * lengths[:-1]
    counted = lengths[1:] > 1e-6 * lengths.max(initial=0)
    return bool(2 * np.count_nonzero(turns_back & counted) > np.count_nonzero(counted))
