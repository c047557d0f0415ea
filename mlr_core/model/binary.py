"""Two classes in the textbook's sigmoid form, with the single weight vector w = w₂ − w₁."""

from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model.softmax import sigmoid


class SigmoidForm(NamedTuple):
    """The terms of the summed, unpenalised loss."""

    weights: Floats
    probabilities: Floats
    irls_weights: Floats
    gradient: Floats
    hessian: Floats

    @property
    def next_weights(self) -> Floats:
        """One step of iteratively reweighted least squares: w − (ΦᵀRΦ)⁻¹Φᵀ(y − t)."""
        return self.weights - np.linalg.lstsq(self.hessian, self.gradient)[0]


def difference(weights: Floats) -> Floats:
    return weights[:, 1] - weights[:, 0]


def sigmoid_form(phi: Floats, is_second_class: Floats, weights: Floats) -> SigmoidForm:
    y = sigmoid(weights @ phi)
    r = y * (1 - y)
    return SigmoidForm(weights, y, r, phi @ (y - is_second_class), (phi * r) @ phi.T)


def with_cutoff(weights: Floats, cutoff: float) -> Floats:
    """M×2 weights whose boundary lies at y = cutoff, for a cutoff strictly between 0 and 1."""
    moved = weights.copy()
    moved[0, 1] -= np.log(cutoff) - np.log1p(-cutoff)
    return moved
