"""Softmax and its relatives. Classes run along `axis`."""

import numpy as np

from mlr_core.arrays import Floats, Ints


def shift(activations: Floats, axis: int = -1) -> Floats:
    """a − max a: the same probabilities, and no exponential above 1."""
    shifted: Floats = activations - activations.max(axis=axis, keepdims=True)
    return shifted


@np.errstate(under="ignore")
def softmax_of_shifted(shifted: Floats, axis: int = -1, out: Floats | None = None) -> tuple[Floats, Floats]:
    """exp(a) / Σ exp(a), and log Σ exp(a), from one pass of exponentials."""
    exponentials = np.exp(shifted, out=out)
    total = exponentials.sum(axis=axis, keepdims=True)
    exponentials /= total
    return exponentials, np.log(total)


def softmax(activations: Floats, axis: int = -1) -> Floats:
    """y_k = exp(a_k) / Σ_j exp(a_j)"""
    return softmax_of_shifted(shift(activations, axis), axis)[0]


def log_softmax(activations: Floats, axis: int = -1) -> Floats:
    """a_k − log Σ_j exp(a_j): finite even where y_k rounds to zero."""
    shifted = shift(activations, axis)
    return shifted - softmax_of_shifted(shifted, axis)[1]


def jacobian(probabilities: Floats) -> Floats:
    """∂y_k/∂a_j = y_k (I_kj − y_j), for one point."""
    return np.diag(probabilities) - np.outer(probabilities, probabilities)


def one_hot_t(labels: Ints, classes: int) -> Floats:
    """Tᵀ: a 1 in the row of each point's class."""
    return np.equal.outer(np.arange(classes), labels).astype(np.float64)


def sigmoid(activation: Floats) -> Floats:
    """σ(a) = 1 / (1 + exp(−a)), written so that it cannot overflow."""
    probability: Floats = np.exp(-np.logaddexp(0.0, -activation))
    return probability
