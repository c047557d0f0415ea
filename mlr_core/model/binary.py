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
    # The inverse is None where the Hessian is singular.
    inverse: Floats | None
    # This is H⁻¹∇E, or for a singular Hessian, the shortest step that does the same.
    to_subtract: Floats

    @property
    def next_weights(self) -> Floats:
        """One step of iteratively reweighted least squares: w − (ΦᵀRΦ)⁻¹Φᵀ(y − t)."""
        return self.weights - self.to_subtract


def difference(weights: Floats) -> Floats:
    """w = w₂ − w₁, from M×2 weights."""
    return weights[:, 1] - weights[:, 0]


def from_difference(weights: Floats) -> Floats:
    """The smallest M×2 weights with that difference, which are also those that L2 prefers."""
    return np.column_stack([-weights / 2, weights / 2])


def sigmoid_form(
    phi_t: Floats, is_second_class: Floats, weights: Floats, s: Floats | float = 1.0
) -> SigmoidForm:
    """`s` holds the weight of each row."""
    a = weights @ phi_t
    y = sigmoid(a)
    r = s * y * sigmoid(-a)
    errors = s * (y - is_second_class)
    # The step is solved on whitened features. With features of very different sizes, such as a year and a
    # price, the plain Hessian is singular to working precision.
    whitening = whiten(phi_t, l2=0)
    to_weights = whitening.to_weights
    whitened_hessian = (whitening.phi_t * r) @ whitening.phi_t.T
    change, _, rank, _ = np.linalg.lstsq(whitened_hessian, whitening.phi_t @ errors)
    inverse = None
    if rank == len(weights):
        inverse = to_weights @ np.linalg.solve(whitened_hessian, to_weights.T)
    return SigmoidForm(
        weights=weights,
        activations=a,
        probabilities=y,
        irls_weights=r,
        gradient=phi_t @ errors,
        hessian=(phi_t * r) @ phi_t.T,
        inverse=inverse,
        to_subtract=to_weights @ change,
    )
