"""Softmax on one point, taken apart, and the ways of computing it that go wrong."""

from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model.softmax import jacobian, log_softmax, shift, sigmoid, softmax


class Stages(NamedTuple):
    exponents: Floats
    exponentials: Floats
    total: float
    probabilities: Floats


@np.errstate(all="ignore")
def as_printed(activations: Floats) -> Stages:
    """The formula with no precautions. Past about ±709 it really does give inf, 0 and NaN."""
    exponentials = np.exp(activations)
    return Stages(activations, exponentials, float(exponentials.sum()), exponentials / exponentials.sum())


def as_shifted(activations: Floats) -> Stages:
    return as_printed(shift(activations))


def printed_error(activations: Floats) -> float:
    """How far the printed formula's probabilities are from the true ones, as a share of the largest."""
    true = as_shifted(activations).probabilities
    return float(np.abs(as_printed(activations).probabilities - true).max() / true.max())


class OnePoint(NamedTuple):
    log_probabilities: Floats
    target: Floats
    loss_from_one_hot: float
    loss_from_integer: float
    jacobian: Floats


def one_point(activations: Floats, label: int) -> OnePoint:
    log_probabilities = log_softmax(activations)
    target = np.eye(len(activations))[label]
    return OnePoint(
        log_probabilities=log_probabilities,
        target=target,
        loss_from_one_hot=float(-target @ log_probabilities),
        loss_from_integer=float(-log_probabilities[label]),
        jacobian=jacobian(softmax(activations)),
    )


@np.errstate(divide="ignore", over="ignore")
def slopes_by_probability(probabilities: Floats, label: int) -> Floats:
    """∂E/∂y = −t / y. It is −inf if the true class's probability has rounded to 0."""
    slopes = np.zeros_like(probabilities)
    slopes[label] = -1 / probabilities[label]
    return slopes


class Pull(NamedTuple):
    """A loss and its slope, as the true class's activation alone is varied."""

    losses: Floats
    slopes: Floats


def pulls(activations: Floats, label: int, values: Floats) -> tuple[Pull, Pull]:
    """The Pull of the cross-entropy, and that of the squared error ½‖y − t‖² of the probabilities."""
    varied = np.tile(activations, (len(values), 1))
    varied[:, label] = values
    y = softmax(varied)
    errors = y - np.eye(len(activations))[label]
    # Squared error reaches the activation through the Jacobian, which vanishes as y saturates.
    through_jacobian = np.array([jacobian(p)[label] @ error for p, error in zip(y, errors, strict=True)])
    return (
        Pull(-log_softmax(varied)[:, label], errors[:, label]),
        Pull(0.5 * np.square(errors).sum(axis=1), through_jacobian),
    )


def two_class_forms(first: float, seconds: Floats) -> tuple[Floats, Floats]:
    """The second class's probability as softmax gives it, and as σ(a₂ − a₁)."""
    activations = np.column_stack([np.full(len(seconds), first), seconds])
    return softmax(activations)[:, 1], sigmoid(seconds - first)
