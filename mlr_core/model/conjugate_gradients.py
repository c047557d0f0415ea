"""Newton's direction from products with the Hessian, which is never formed.

A direction is K×R here: a row for each class, in the coordinates of `Objective.diagonalised`.
"""

from collections.abc import Callable

import numpy as np

from mlr_core.arrays import Floats, in_blocks
from mlr_core.model.objective import Evaluation, Objective
from mlr_core.model.products import backward, forward
from mlr_core.model.whitening import SINGLE_PRECISION_ABOVE_VALUES

MOST_PRODUCTS = 150
# Smaller outputs would make subnormal numbers in single precision, which are a hundred times slower.
_NEGLIGIBLE_OUTPUT = 1e-20
# A block of rows that takes this many multiplications stays in the processor's cache for a whole product.
_MULTIPLICATIONS_IN_CACHE = 800_000
# Below this mean loss, most probabilities are so near 0 or 1 that single precision loses their curvature.
_CONFIDENT_LOSS = 1e-3
# This share of its mean diagonal entry is added to a class's block, which may be singular without it.
_RIDGE_SHARE = 1e-12

Operator = Callable[[Floats], Floats]


def conjugate_direction(
    objective: Objective, here: Evaluation, reduction: float, by_class: bool = False
) -> tuple[Floats, int]:
    """Solves H d = −∇E until the residual has shrunk by `reduction`. Gives d, and the count of products Hv.

    Each round goes to the bottom of the parabola along a direction that spoils no earlier round.
    `by_class` asks for a dearer preconditioner, with which fewer rounds are needed.
    """
    coordinates = objective.diagonalised
    phi = coordinates.phi
    is_tiny = objective.is_quick and objective.is_tiny(here.loss)
    # With a tiny loss all the curvature is tiny, so an output is negligible only beside that loss.
    negligible = _NEGLIGIBLE_OUTPUT * (float(here.loss) / objective.unit if is_tiny else 1)
    outputs_t = here.outputs_t * (np.abs(here.outputs_t) > negligible)
    if objective.is_quick:
        hessian_times = _quick_hessian(
            objective, outputs_t, float(here.loss) < _CONFIDENT_LOSS * objective.unit
        )
    else:
        hessian_times = _hessian(objective, outputs_t)
    if by_class:
        precondition = _preconditioner_by_class(objective, outputs_t)
    else:
        precondition = _preconditioner(objective, outputs_t, negligible)
    residual = -coordinates.of_gradient(here.gradient).T / objective.scale
    if objective.loss.is_softmax:
        residual -= residual.sum(axis=0) / len(residual)
    solution = np.zeros(residual.shape)
    preconditioned = precondition(residual)
    goal = reduction**2 * np.vdot(residual, preconditioned)

    # Round-off would undo the usual recurrence, so each direction is made conjugate to all before it.
    # Row i of `directions` is the direction d of round i, and row i of `images` is H d / (dᵀ H d).
    most_products = min(MOST_PRODUCTS, residual.size)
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

    change = coordinates.as_weights(solution.T)
    if objective.loss.is_softmax:
        # Only the penalty acts on what all the classes share, and one step takes that to zero.
        shared = (change + (objective.penalty > 0) * here.weights).sum(axis=1, keepdims=True)
        change -= shared / len(solution)
    return change, products


def _hessian(objective: Objective, outputs_t: Floats) -> Operator:
    """A function that multiplies a direction by the Hessian of the summed objective."""
    phi = objective.diagonalised.phi
    penalty = objective.diagonalised.penalty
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


def _quick_hessian(objective: Objective, outputs_t: Floats, is_confident: bool) -> Operator:
    """Like `_hessian`, but a large product is wholly in single precision, unless the model is confident."""
    phi_t = objective.diagonalised.phi.T
    penalty = objective.diagonalised.penalty
    loss = objective.loss
    is_large = max(phi_t.size, outputs_t.size) > SINGLE_PRECISION_ABOVE_VALUES
    precision = np.float32 if is_large and not is_confident else np.float64
    phi_t = phi_t.astype(precision, copy=False)
    outputs_t = outputs_t.astype(precision, copy=False)

    def times(vector: Floats) -> Floats:
        activations_change_t = forward(vector.astype(precision, copy=False), phi_t, loss.is_softmax)
        if is_confident and loss.is_softmax:
            # Softmax ignores this shift, which spares the true class a difference of nearly equal numbers.
            activations_change_t -= (activations_change_t * objective.targets_t).sum(axis=0)
        change_t = objective.weighted(loss.outputs_change(outputs_t, activations_change_t))
        image = backward(change_t.astype(precision, copy=False), phi_t, loss.is_softmax)
        return image + penalty * vector

    return times


def _preconditioner(objective: Objective, outputs_t: Floats, negligible: float) -> Operator:
    """The inverse of the Hessian as it would be if every point had the mean K×K curvature."""
    penalty = objective.diagonalised.penalty
    classes, points = outputs_t.shape
    curvatures, axes = np.linalg.eigh(_summed_curvature(objective, outputs_t) / points)
    curvatures = np.maximum(curvatures, 1e-8 * curvatures[-1] + negligible)
    diagonal = curvatures[:, None] * np.maximum(points - penalty, 0) + penalty
    if objective.loss.is_softmax:
        # Softmax ignores what all the classes share, so the search leaves that part out.
        axes -= axes.sum(axis=0) / classes

    def precondition(residual: Floats) -> Floats:
        solved: Floats = axes @ (axes.T @ residual / diagonal)
        return solved

    return precondition


def _summed_curvature(objective: Objective, outputs_t: Floats) -> Floats:
    """The sum of the points' K×K curvatures, which is the Hessian of a model that has only the biases."""
    if not (objective.is_quick and objective.loss.is_softmax):
        constant_t = objective.weighted(np.ones((1, objective.points)), 0.5)
        return objective.loss.hessian(constant_t, outputs_t)
    weighted_t = objective.weighted(outputs_t, 0.5)
    products = weighted_t @ weighted_t.T
    np.fill_diagonal(products, 0)
    summed: Floats = np.diag(products.sum(axis=1)) - products
    return summed


def _preconditioner_by_class(objective: Objective, outputs_t: Floats) -> Operator:
    """The inverse of the Hessian as it would be with only its K diagonal blocks.

    It knows that each class curves only at the points near its own boundary, which the mean curvature hides.
    """
    phi = objective.diagonalised.phi
    points, size = phi.shape
    classes = len(outputs_t)
    curvatures_t = objective.weighted(outputs_t * (1 - outputs_t))
    blocks = np.tile(np.diag(objective.diagonalised.penalty), (classes, 1, 1))
    for rows in in_blocks(points, min(classes, size) * size, least=size):
        phi_t = phi[rows].T
        # Each block is a sum of curvature × φ × φᵀ. The two factors that make the smaller array go first.
        if size < classes:
            sums = curvatures_t[:, rows] @ (phi_t[:, None] * phi_t).reshape(size * size, -1).T
        else:
            sums = (curvatures_t[:, None, rows] * phi_t).reshape(classes * size, -1) @ phi_t.T
        blocks += sums.reshape(blocks.shape)
    ridge = _RIDGE_SHARE * np.einsum("kii->", blocks) / (classes * size) + np.finfo(float).tiny ** 0.5
    inverses = np.linalg.inv(blocks + ridge * np.eye(size))

    def precondition(residual: Floats) -> Floats:
        solved: Floats = (inverses @ residual[..., None])[..., 0]
        return solved - solved.sum(axis=0) / classes if objective.loss.is_softmax else solved

    return precondition
