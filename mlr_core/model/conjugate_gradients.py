"""Newton's direction from products with the Hessian, which is never formed.

A direction is K×R here: a row for each class, in the coordinates of `Objective.diagonalised`.
"""

from collections.abc import Callable

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model.objective import Evaluation, Objective

_MOST_PRODUCTS = 150
# Smaller outputs would make subnormal numbers in single precision, which are a hundred times slower.
_NEGLIGIBLE = 1e-20
# Multiplications in a block of rows that stays in the processor's cache for both halves of a product.
_IN_CACHE = 800_000

Operator = Callable[[Floats], Floats]


def conjugate_direction(objective: Objective, here: Evaluation, reduction: float) -> tuple[Floats, int]:
    """Solves H d = −∇E until the residual has shrunk by `reduction`. Gives d, and the products Hv it took.

    Each round goes to the bottom of the parabola along a direction that spoils no earlier round.
    """
    phi, to_weights, _ = objective.diagonalised
    outputs_t = here.outputs_t * (np.abs(here.outputs_t) > _NEGLIGIBLE)
    hessian_times, roughly_solved = _hessian(objective, outputs_t), _preconditioner(objective, outputs_t)
    residual = -here.gradient.T @ to_weights / objective.scale
    if objective.loss.is_softmax:
        residual -= residual.mean(axis=0)
    solution, guess = np.zeros(residual.shape), roughly_solved(residual)
    goal, products = reduction**2 * np.vdot(residual, guess), 0
    # Round-off would undo the usual recurrence, so each direction is made conjugate to all before it.
    directions, images = np.empty((2, min(_MOST_PRODUCTS, residual.size), residual.size), phi.dtype)
    while products < len(directions) and (left := np.vdot(residual, guess)) > goal:
        size = np.vdot(guess, guess) ** 0.5
        flat = (guess / size).ravel().astype(phi.dtype)
        direction = (flat - images[:products] @ flat @ directions[:products]).reshape(guess.shape)
        image = hessian_times(direction)
        curvature = np.vdot(direction, image)
        if not curvature > 1e-13 * left / size**2:
            break
        length = np.vdot(direction, residual) / curvature
        solution += length * direction
        residual -= length * image
        directions[products], images[products] = direction.ravel(), (image / curvature).ravel()
        guess, products = roughly_solved(residual), products + 1

    change = to_weights @ solution.T
    if objective.loss.is_softmax:
        # Only the penalty acts on what all the classes share, and one step takes that to zero.
        change -= (change + (objective.penalty > 0) * here.weights).mean(axis=1, keepdims=True)
    return change, products


def _hessian(objective: Objective, outputs_t: Floats) -> Operator:
    """Of the summed objective."""
    (phi, _, penalty), row_weights = objective.diagonalised, objective.row_weights
    rows = max(_IN_CACHE // (len(outputs_t) * len(penalty)), 32)
    blocks = [slice(first, first + rows) for first in range(0, len(phi), rows)]
    parts = [(phi[at], outputs_t[:, at].copy(), at) for at in blocks]

    def times(vector: Floats) -> Floats:
        image = penalty * vector
        for block, own_t, at in parts:
            change_t = objective.loss.outputs_change(own_t, (vector @ block.T).astype(np.float64))
            if row_weights is not None:
                change_t *= row_weights[at]
            image += change_t.astype(phi.dtype) @ block
        return image

    return times


def _preconditioner(objective: Objective, outputs_t: Floats) -> Operator:
    """The inverse of the Hessian as it would be if every point had the mean K×K curvature."""
    penalty, (classes, points) = objective.diagonalised.penalty, outputs_t.shape
    roots_t = objective.weighted(np.ones((1, points)), 0.5)
    curvatures, axes = np.linalg.eigh(objective.loss.hessian(roots_t, outputs_t) / points)
    curvatures = np.maximum(curvatures, 1e-8 * curvatures[-1] + _NEGLIGIBLE)
    diagonal = curvatures[:, None] * np.maximum(points - penalty, 0) + penalty
    # Softmax ignores what all the classes share, so the search does too.
    axes -= objective.loss.is_softmax * axes.sum(axis=0) / classes
    return lambda residual: axes @ (axes.T @ residual / diagonal)
