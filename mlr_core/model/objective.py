"""What the solvers minimise: a loss on one set of points, plus the L2 penalty."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints, Mask, lazy
from mlr_core.model.losses import Loss, diagonal_blocks
from mlr_core.model.whitening import Whitening, whiten


class Evaluation(NamedTuple):
    """The objective at one W, or at a stack of them along a leading axis."""

    weights: Floats
    loss: Floats
    gradient: Floats
    outputs_t: Floats


@dataclass(frozen=True, eq=False)
class Objective:
    """E + (l2/2)‖W without biases‖², all of it divided by N if `averaged`."""

    phi_t: Floats
    targets_t: Floats
    loss: Loss
    l2: float
    averaged: bool
    # The points with no wild value, if any has one.
    usual: Mask | None = None

    @property
    def points(self) -> int:
        return int(self.phi_t.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        """M and K."""
        return len(self.phi_t), len(self.targets_t)

    @property
    def scale(self) -> float:
        return 1 / self.points if self.averaged else 1.0

    @lazy
    def penalty(self) -> Floats:
        """The penalty's curvature for each row of W, as a column: none for the biases."""
        column = np.full((len(self.phi_t), 1), self.l2)
        column[0] = 0.0
        return column

    @lazy
    def whitening(self) -> Whitening:
        return whiten(self.phi_t, self.l2, self.usual)

    def activations_t(self, weights: Floats) -> Floats:
        """Aᵀ = WᵀΦᵀ"""
        return weights.mT @ self.phi_t

    def evaluate(self, weights: Floats) -> Evaluation:
        """The loss and its gradient Φᵀ(Y − T)."""
        loss, outputs_t = self.loss.total_and_outputs_t(self.activations_t(weights), self.targets_t)
        gradient = self.phi_t @ (outputs_t - self.targets_t).mT
        if self.l2:
            loss = loss + self.summed_penalty(weights)
            gradient += self.penalty * weights
        return Evaluation(weights, self.scale * loss, self.scale * gradient, outputs_t)

    def summed_penalty(self, weights: Floats) -> Floats:
        penalty: Floats = 0.5 * (self.penalty * weights * weights).sum(axis=(-2, -1))
        return penalty

    def hessian(self, outputs_t: Floats) -> Floats:
        """KM×KM, in the order of `W.T.ravel()`."""
        return self._with_penalty(self.loss.hessian(self.phi_t, outputs_t), np.diagflat(self.penalty))

    def hessian_times(self, outputs_t: Floats, direction: Floats) -> Floats:
        """H v as M×K, at the cost of a gradient."""
        change_t = self.loss.outputs_change(outputs_t, self.activations_t(direction))
        return self.scale * (self.phi_t @ change_t.mT + self.penalty * direction)

    def whitened_hessian(self, outputs_t: Floats) -> Floats:
        """The Hessian in the coordinates of `whitening`, where round-off does not swamp it."""
        return self._with_penalty(self.loss.hessian(self.whitening.phi_t, outputs_t), self.whitening.penalty)

    def _with_penalty(self, hessian: Floats, block: Floats) -> Floats:
        if self.l2:
            diagonal_blocks(hessian, len(block))[:] += block
        return self.scale * hessian

    def steepness(self, gradient: Floats) -> float:
        """The size of the mean loss's gradient, free of the features' units and offsets."""
        return float(np.abs(self.whitening.to_weights.T @ gradient).max()) / (self.scale * self.points)

    def on_batch(self, rows: Ints) -> "Objective":
        """The part of the objective that belongs to some rows, with their share of the penalty."""
        l2 = self.l2 * len(rows) / self.points
        return Objective(self.phi_t[:, rows], self.targets_t[:, rows], self.loss, l2, self.averaged)
