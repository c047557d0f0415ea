"""What the solvers minimise: a loss on one set of points, plus the L2 penalty."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints, Mask, lazy
from mlr_core.model.losses import Loss, diagonal_blocks
from mlr_core.model.products import backward, forward
from mlr_core.model.standardisation import Standardisation, standardise
from mlr_core.model.whitening import Diagonalised, Whitening, centre_and_spread, diagonalise, whiten

# `round_off` is capped here. With any more, a run that has stalled could pass for one that has finished.
_MOST_ROUND_OFF = 1e-6
# The Hessian is formed only up to this many weights, because Newton's method decomposes it at every step.
MOST_HESSIAN_WEIGHTS = 2000
# Below this mean loss, the probabilities are so near 1 that the usual formulas have lost six digits.
_TINY_LOSS = 1e-6


class Evaluation(NamedTuple):
    """The objective at one W, or at a stack of them along a leading axis."""

    weights: Floats
    loss: Floats
    gradient: Floats
    outputs_t: Floats


@dataclass(frozen=True, eq=False)
class Objective:
    """E + (l2/2)‖W without biases‖², all of it divided by N if `averaged`.

    With `row_weights` s, row n's loss is multiplied by s_n, and N is Σs.
    """

    phi_t: Floats
    targets_t: Floats
    loss: Loss
    l2: float
    averaged: bool
    # These are the points with no outlying value. It is None if all the points are treated alike.
    inliers: Mask | None = None
    row_weights: Floats | None = None
    # A batch's mean divides by the batch's share of the whole Σs. Dividing by its own Σs would cancel the
    # weight of a batch of one row. This is None for anything but a batch of weighted rows.
    batch_total: float | None = None
    # If this is False, `coordinates` only standardises the basis functions, which is far cheaper.
    whitens: bool = True
    # If this is True, the formulas are the quickest ones, and a tiny loss keeps its digits. Their round-off
    # differs, so it is False for a solver that is named: a stored link must always give the very same run.
    is_quick: bool = False

    @property
    def points(self) -> int:
        return int(self.phi_t.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        """M and K."""
        return len(self.phi_t), len(self.targets_t)

    @property
    def is_too_large_for_hessian(self) -> bool:
        return len(self.phi_t) * len(self.targets_t) > MOST_HESSIAN_WEIGHTS

    @property
    def is_wide(self) -> bool:
        """Whether there are more basis functions, besides φ₀, than points."""
        return len(self.phi_t) - 1 > self.points

    @lazy
    def total(self) -> float:
        """The number that the mean divides by: N, or with row weights, Σs."""
        if self.batch_total:
            return self.batch_total
        return self.points if self.row_weights is None else float(self.row_weights.sum())

    @lazy
    def scale(self) -> float:
        """The factor that turns the summed objective into this one."""
        return 1 / self.total if self.averaged else 1.0

    @property
    def unit(self) -> float:
        """The objective's value where the mean loss is 1."""
        return 1.0 if self.averaged else self.total

    def weighted(self, values_t: Floats, power: float = 1) -> Floats:
        """Each point's column times s_n to a power. The Hessian has φ twice, so it asks for the power ½."""
        return values_t if self.row_weights is None else values_t * self.row_weights**power

    @lazy
    def penalty(self) -> Floats:
        """The penalty's curvature for each row of W, as a column: none for the biases."""
        column = np.full((len(self.phi_t), 1), self.l2)
        column[0] = 0.0
        return column

    @lazy
    def whitening(self) -> Whitening:
        return whiten(self.phi_t, self.l2, self.inliers)

    @lazy
    def coordinates(self) -> Whitening | Standardisation:
        """The coordinates in which a gradient is measured, free of the features' units and offsets."""
        # Scaling wide data's functions one by one would lead the steps out of the span of the rows.
        return self.whitening if self.whitens else standardise(self.phi_t, self.l2, alike=self.is_wide)

    @lazy
    def diagonalised(self) -> Diagonalised | Standardisation:
        """The coordinates of conjugate gradients, in which the penalty is a diagonal matrix."""
        if isinstance(self.coordinates, Standardisation):
            return self.coordinates
        return diagonalise(self.whitening, self.l2, order="F" if self.is_quick else "C")

    @lazy
    def round_off(self) -> float:
        """About how far the mean loss may be off. A feature far from zero cancels against the bias."""
        centre, spread = centre_and_spread(self.phi_t[1:])
        offset = np.max(np.abs(centre) / spread, initial=1.0)
        return min(float(np.finfo(float).eps * offset), _MOST_ROUND_OFF)

    def activations_t(self, weights: Floats) -> Floats:
        """Aᵀ = WᵀΦᵀ"""
        return weights.mT @ self.phi_t

    def evaluate(self, weights: Floats) -> Evaluation:
        """The loss and its gradient Φᵀ(Y − T)."""
        is_quick = self.is_quick and weights.ndim == 2
        is_softmax = self.loss.is_softmax
        activations_t = (
            forward(weights.T, self.phi_t, is_softmax) if is_quick else self.activations_t(weights)
        )
        if self.row_weights is None:
            loss, outputs_t = self.loss.total_and_outputs_t(activations_t, self.targets_t)
        else:
            loss = self.loss.point_losses(activations_t, self.targets_t) @ self.row_weights
            outputs_t = self.loss.outputs_t(activations_t)
        errors_t = outputs_t - self.targets_t
        if is_quick and self.is_tiny(self.scale * loss):
            losses, errors_t, outputs_t = self.loss.near_zero(self.activations_t(weights), self.targets_t)
            loss = self.weighted(losses).sum(axis=-1)
        errors_t = self.weighted(errors_t)
        gradient = backward(errors_t, self.phi_t, is_softmax).T if is_quick else self.phi_t @ errors_t.mT
        if self.l2:
            loss = loss + self.summed_penalty(weights)
            gradient += self.penalty * weights
        return Evaluation(weights, self.scale * loss, self.scale * gradient, outputs_t)

    def is_tiny(self, loss: Floats) -> bool:
        """Whether a penalised loss is tiny, as it is on separable data whose features are large numbers."""
        return self.l2 > 0 and float(loss) < _TINY_LOSS * self.unit

    def summed_penalty(self, weights: Floats) -> Floats:
        penalty: Floats = 0.5 * (self.penalty * weights * weights).sum(axis=(-2, -1))
        return penalty

    def hessian(self, outputs_t: Floats) -> Floats:
        """KM×KM, in the order of `W.T.ravel()`."""
        return self._hessian(self.phi_t, outputs_t, np.diagflat(self.penalty))

    def hessian_times(self, outputs_t: Floats, direction: Floats) -> Floats:
        """H v as M×K, at the cost of a gradient."""
        change_t = self.loss.outputs_change(outputs_t, self.activations_t(direction))
        return self.scale * (self.phi_t @ self.weighted(change_t).mT + self.penalty * direction)

    def whitened_hessian(self, outputs_t: Floats) -> Floats:
        """The Hessian in the coordinates of `whitening`, where round-off does not swamp it."""
        return self._hessian(self.whitening.phi_t, outputs_t, self.whitening.penalty)

    def _hessian(self, phi_t: Floats, outputs_t: Floats, block: Floats) -> Floats:
        hessian = self.loss.hessian(self.weighted(phi_t, 0.5), outputs_t)
        if self.l2:
            diagonal_blocks(hessian, len(block))[:] += block
        return self.scale * hessian

    def steepness(self, gradient: Floats) -> float:
        """The size of the mean loss's gradient, free of the features' units and offsets."""
        return float(np.abs(self.coordinates.of_gradient(gradient)).max()) / self.unit

    def gap_bound(self, gradient: Floats) -> float:
        """How far the loss can be above the optimum, once the biases have settled. It needs a penalty.

        The penalty alone curves the objective by l2 along every other weight, whatever the features are.
        """
        centred = gradient[1:] - self._centre[:, None] * gradient[0]
        return float(np.vdot(centred, centred)) / (2 * self.l2 * self.scale)

    @lazy
    def _centre(self) -> Floats:
        centre: Floats = self.phi_t[1:].mean(axis=1)
        return centre

    def on_batch(self, rows: Ints) -> "Objective":
        """The part of the objective that belongs to some rows, with their share of the penalty."""
        l2 = self.l2 * len(rows) / self.points
        batch = Objective(self.phi_t[:, rows], self.targets_t[:, rows], self.loss, l2, self.averaged)
        if self.row_weights is None:
            return batch
        return replace(
            batch, row_weights=self.row_weights[rows], batch_total=self.total * len(rows) / self.points
        )
