"""Two classes in the textbook's sigmoid form, with the single weight vector w = w₂ − w₁."""

from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model.softmax import sigmoid
from mlr_core.model.whitening import whiten


class SigmoidForm(NamedTuple):
    """The terms of the summed, unpenalised loss."""

    weights: Floats
    activations: Floats
    probabilities: Floats
    irls_weights: Floats
    gradient: Floats
    hessian: Floats
    # None where the Hessian is singular. `to_subtract` then takes the shortest step.
    inverse: Floats | None
    # H⁻¹∇E.
    to_subtract: Floats

    @property
    def next_weights(self) -> Floats:
        """One step of iteratively reweighted least squares: w − (ΦᵀRΦ)⁻¹Φᵀ(y − t)."""
        return self.weights - self.to_subtract


def difference(weights: Floats) -> Floats:
    return weights[:, 1] - weights[:, 0]


def from_difference(weights: Floats) -> Floats:
    """The smallest M×2 weights with that difference, which are also those that L2 prefers."""
    return np.column_stack([-weights / 2, weights / 2])


def sigmoid_form(
    phi_t: Floats, is_second_class: Floats, weights: Floats, s: Floats | float = 1.0
) -> SigmoidForm:
    """`s` has the rows' weights."""
    a = weights @ phi_t
    y = sigmoid(a)
    r, errors = s * y * sigmoid(-a), s * (y - is_second_class)
    # With a year beside a price, the plain Hessian is singular to working precision.
    whitening = whiten(phi_t, l2=0)
    whitened, to_weights = whitening.phi_t, whitening.to_weights
    curvature = (whitened * r) @ whitened.T
    change, _, rank, _ = np.linalg.lstsq(curvature, whitened @ errors)
    inverse = to_weights @ np.linalg.solve(curvature, to_weights.T) if rank == len(weights) else None
    return SigmoidForm(weights, a, y, r, phi_t @ errors, (phi_t * r) @ phi_t.T, inverse, to_weights @ change)
