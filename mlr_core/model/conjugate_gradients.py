"""Newton's direction from products with the Hessian, which is never formed.

A direction is K×R here: a row for each class, in the coordinates of `Objective.diagonalised`.
"""

from collections.abc import Callable

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model.objective import Evaluation, Objective

_MOST_PRODUCTS = 150
# Smaller outputs would make subnormal numbers in single precision, which are a hundred times slower.
_NEGLIGIBLE_OUTPUT = 1e-20
# A block of rows that takes this many multiplications stays in the processor's cache for a whole product.
_MULTIPLICATIONS_IN_CACHE = 800_000

Operator = Callable[[Floats], Floats]


def conjugate_direction(objective: Objective, here: Evaluation, reduction: float) -> tuple[Floats, int]:
    """Solves H d = −∇E until the residual has shrunk by `reduction`. Gives d, and the count of products Hv.

    Each round goes to the bottom of the parabola along a direction that spoils no earlier round.
    """
    phi, to_weights, _ = objective.diagonalised
    outputs_t = here.outputs_t * (np.abs(here.outputs_t) > _NEGLIGIBLE_OUTPUT)
    hessian_times = _hessian(objective, outputs_t)
    precondition = _preconditioner(objective, outputs_t)
    residual = -here.gradient.T @ to_weights / objective.scale
    if objective.loss.is_softmax:
        residual -= residual.mean(axis=0)
    solution = np.zeros(residual.shape)
    preconditioned = precondition(residual)
    goal = reduction**2 * np.vdot(residual, preconditioned)

    # Round-off would undo the usual recurrence, so each direction is made conjugate to all before it.
    # Row i of `directions` is the direction d of round i, and row i of `images` is H d / (dᵀ H d).
    most_products = min(_MOST_PRODUCTS, residual.size)
    directions, images = np.empty((2, most_products, residual.size), phi.dtype)
    products = 0
    while products < most_products:
        remaining = np.vdot(residual, preconditioned)
        if not remaining > goal:
            break
        norm = np.vdot(preconditioned, preconditioned) ** 0.5
        unit = (preconditioned / norm).ravel().astype(phi.dtype)
        direction = (unit - images[:products] @ unit @ directions[:products]).reshape(residual.shape)
        image = hessian_times(direction)
        curvature = np.vdot(direction, image)
        if not curvature > 1e-13 * remaining / norm**2:
            # The loss is flat along this direction, to round-off, so the parabola has no bottom.
            break
        length = np.vdot(direction, residual) / curvature
        solution += length * direction
        residual -= length * image
        directions[products] = direction.ravel()
        images[products] = (image / curvature).ravel()
        preconditioned = precondition(residual)
        products += 1

    change = to_weights @ solution.T
    if objective.loss.is_softmax:
        # Only the penalty acts on what all the classes share, and one step takes that to zero.
        change -= (change + (objective.penalty > 0) * here.weights).mean(axis=1, keepdims=True)
    return change, products


def _hessian(objective: Objective, outputs_t: Floats) -> Operator:
    """A function that multiplies a direction by the Hessian of the summed objective."""
    phi, _, penalty = objective.diagonalised
    block_size = max(_MULTIPLICATIONS_IN_CACHE // (len(outputs_t) * len(penalty)), 32)
    slices = [slice(first, first + block_size) for first in range(0, len(phi), block_size)]
    blocks = [(rows, phi[rows], outputs_t[:, rows].copy()) for rows in slices]

    def times(vector: Floats) -> Floats:
        image = penalty * vector
        for rows, block_phi, block_outputs_t in blocks:
            activations_change_t = (vector @ block_phi.T).astype(np.float64)
            change_t = objective.loss.outputs_change(block_outputs_t, activations_change_t)
            if objective.row_weights is not None:
                change_t *= objective.row_weights[rows]
            image += change_t.astype(phi.dtype) @ block_phi
        return image

    return times


def _preconditioner(objective: Objective, outputs_t: Floats) -> Operator:
    """The inverse of the Hessian as it would be if every point had the mean K×K curvature."""
    penalty = objective.diagonalised.penalty
    classes, points = outputs_t.shape
    # With a single basis function that is always 1, the Hessian is the sum of the points' K×K curvatures.
    constant_t = objective.weighted(np.ones((1, points)), 0.5)
    curvatures, axes = np.linalg.eigh(objective.loss.hessian(constant_t, outputs_t) / points)
    curvatures = np.maximum(curvatures, 1e-8 * curvatures[-1] + _NEGLIGIBLE_OUTPUT)
    diagonal = curvatures[:, None] * np.maximum(points - penalty, 0) + penalty
    if objective.loss.is_softmax:
        # Softmax ignores what all the classes share, so the search leaves that part out.
        axes -= axes.sum(axis=0) / classes

    def precondition(residual: Floats) -> Floats:
        solved: Floats = axes @ (axes.T @ residual / diagonal)
        return solved

    return precondition
