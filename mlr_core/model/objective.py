"""What the solvers minimise: a loss on one set of points, plus the L2 penalty."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints, lazy
from mlr_core.model.losses import Loss, diagonal_blocks
from mlr_core.model.whitening import Whitening, whiten


class Evaluation(NamedTuple):
    """The objective at one W, or at a stack of them along a leading axis."""

    weights: Floats
    loss: Floats
    gradient: Floats
    outputs: Floats


@dataclass(frozen=True, eq=False)
class Objective:
    """E + (l2/2)‖W without biases‖², all of it divided by N if `averaged`."""

    phi: Floats
    targets: Floats
    loss: Loss
    l2: float
    averaged: bool

    @property
    def points(self) -> int:
        return int(self.phi.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        """M and K."""
        return len(self.phi), len(self.targets)

    @property
    def scale(self) -> float:
        return 1 / self.points if self.averaged else 1.0

    @lazy
    def penalty(self) -> Floats:
        """The penalty's curvature for each row of W, as a column: none for the biases."""
        column = np.full((len(self.phi), 1), self.l2)
        column[0] = 0.0
        return column

    @lazy
    def whitening(self) -> Whitening:
        return whiten(self.phi, self.l2)

    def activations(self, weights: Floats) -> Floats:
        """A = ΦW"""
        return weights.mT @ self.phi

    def evaluate(self, weights: Floats) -> Evaluation:
        """The loss and its gradient Φᵀ(Y − T)."""
        loss, outputs = self.loss.total_and_outputs(self.activations(weights), self.targets)
        gradient = self.phi @ (outputs - self.targets).mT
        if self.l2:
            pull = self.penalty * weights
            loss = loss + 0.5 * (pull * weights).sum(axis=(-2, -1))
            gradient += pull
        return Evaluation(weights, self.scale * loss, self.scale * gradient, outputs)

    def hessian(self, outputs: Floats) -> Floats:
        """KM×KM, in the order of `W.T.ravel()`."""
        return self._with_penalty(self.loss.hessian(self.phi, outputs), np.diagflat(self.penalty))

    def whitened_hessian(self, outputs: Floats) -> Floats:
        """The Hessian in the coordinates of `whitening`, where round-off does not swamp it."""
        return self._with_penalty(self.loss.hessian(self.whitening.phi, outputs), self.whitening.penalty)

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
        return Objective(self.phi[:, rows], self.targets[:, rows], self.loss, l2, self.averaged)
