"""Using a singular Hessian: its non-zero eigenvalues, and the Newton direction −H⁺∇E."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlr_core.arrays import Floats
from mlr_core.model.objective import Evaluation, Objective

# Whitened eigenvalues below this share of the largest are round-off.
_ROUND_OFF_SHARE = 1e-13
# Eigenvalues above this share of the largest have about nine good digits, even without whitening.
_ACCURATE_SHARE = 1e-6
# The reciprocal of a smaller eigenvalue would come near overflow.
_SMALLEST_EIGENVALUE = 1e-150
# With more weights than this, Newton's step tries the Cholesky factorisation before the eigenvalues.
_CHOLESKY_ABOVE_WEIGHTS = 120
# The factorisation is the quicker from this size on, but stored runs keep to the size above.
_QUICK_CHOLESKY_ABOVE_WEIGHTS = 30
# The factorisation is trusted only if every pivot is above this share of the largest diagonal entry.
_LEAST_PIVOT_SHARE = 1e-9
# The factorisation takes this many columns at a time.
_CHOLESKY_BLOCK = 48
# With more weights than this, Lanczos' method finds the largest eigenvalue sooner than a whole Hessian does.
_LANCZOS_ABOVE_WEIGHTS = 40
# Lanczos' method takes this many products with the Hessian.
_LANCZOS_STEPS = 20


class Spectrum(NamedTuple):
    """The non-zero eigenvalues, largest first, and their eigenvectors as M×K directions."""

    values: Floats
    directions: Floats

    @property
    def rank(self) -> int:
        return len(self.values)


def condition(values: Floats) -> float:
    """Largest over smallest of a spectrum's values, or 1 if the Hessian is zero."""
    return float(values[0]) / float(values[-1]) if len(values) else 1.0


class NewtonDirection(NamedTuple):
    change: Floats
    rank: int


def _eigenpairs(whitened_hessian: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues in rising order, with those that are round-off set to zero, and their eigenvectors."""
    values, vectors = np.linalg.eigh(whitened_hessian)
    is_real = values > _ROUND_OFF_SHARE * values[..., -1:] + _SMALLEST_EIGENVALUE
    return values * is_real, vectors


def full_rank(objective: Objective) -> int:
    """The Hessian's rank as long as no probability has saturated."""
    size = objective.coordinates.size
    classes = len(objective.targets_t)
    if not objective.loss.is_softmax:
        return classes * size
    # Softmax ignores a vector that is added to every class's weights, so `size` directions are flat.
    # A penalty gives curvature to all of those directions except that of the biases.
    return classes * size - (1 if objective.l2 else size)


def newton_direction(objective: Objective, here: Evaluation) -> NewtonDirection:
    """−H⁺∇E. `np.linalg.solve` would accept the singular H and add an arbitrary shift."""
    to_weights = objective.whitening.to_weights
    hessian = objective.whitened_hessian(here.outputs_t)
    gradient = here.gradient.T @ to_weights
    rank = full_rank(objective)
    solution = None
    if len(hessian) > (_QUICK_CHOLESKY_ABOVE_WEIGHTS if objective.is_quick else _CHOLESKY_ABOVE_WEIGHTS):
        solution = _solve_by_cholesky(objective, hessian, gradient.ravel())
    if solution is None:
        values, vectors = _eigenpairs(hessian)
        rank = int(np.count_nonzero(values))
        zeros = len(values) - rank
        solution = vectors[:, zeros:] @ (gradient.ravel() @ vectors[:, zeros:] / values[zeros:])
    change = -to_weights @ solution.reshape(gradient.shape).T
    if objective.loss.is_softmax:
        # The mean of the classes' weights has so little curvature that round-off would decide its step.
        # So that step is set to its exact value: none at all, unless a penalty takes the mean to zero.
        classes = len(gradient)
        change -= change.sum(axis=1, keepdims=True) / classes
        if objective.l2:
            change[1:] -= here.weights[1:].sum(axis=1, keepdims=True) / classes
    return NewtonDirection(change, rank)


def _solve_by_cholesky(objective: Objective, hessian: Floats, gradient: Floats) -> Floats | None:
    """H⁺g, ten times quicker than by eigenvalues. None unless the only flat directions are softmax's own.

    The gradient has no part along those directions, so giving them curvature leaves the step as it is.
    """
    classes = objective.shape[1]
    size = objective.whitening.size
    factor = hessian.copy()
    flat = np.arange(len(hessian) - full_rank(objective))
    factor.reshape(classes, size, classes, size)[:, flat, :, flat] += hessian.diagonal().mean() / classes
    least_pivot = _LEAST_PIVOT_SHARE * factor.diagonal().max()

    # The lower triangle of `factor` becomes L, with H = LLᵀ. numpy has no triangular solver, so L is made
    # a block of columns at a time, and the inverses of its small diagonal blocks are kept to solve with.
    blocks = [slice(first, first + _CHOLESKY_BLOCK) for first in range(0, len(factor), _CHOLESKY_BLOCK)]
    inverses = []
    for block in blocks:
        first = block.start
        columns = factor[first:, block] - factor[first:, :first] @ factor[block, :first].T
        try:
            corner = np.linalg.cholesky(columns[:_CHOLESKY_BLOCK])
        except np.linalg.LinAlgError:
            return None
        if not corner.diagonal().min() ** 2 > least_pivot:
            return None
        inverses.append(np.linalg.inv(corner))
        factor[first:, block] = columns @ inverses[-1].T

    # Forward substitution solves L z = g, and then back substitution solves Lᵀx = z.
    solution = gradient.copy()
    for block, inverse in zip(blocks, inverses, strict=True):
        solution[block] = inverse @ (solution[block] - factor[block, : block.start] @ solution[: block.start])
    for block, inverse in zip(blocks[::-1], inverses[::-1], strict=True):
        solution[block] = (solution[block] - solution[block.stop :] @ factor[block.stop :, block]) @ inverse
    return solution


def block_traces(objective: Objective, outputs_t: Floats) -> Floats:
    """K×K: the trace of each block of the Hessian, computed without forming the Hessian."""
    # The trace of φφᵀ is ‖φ‖², so the traces are the Hessian of a model whose one basis function is ‖φ‖.
    lengths_t = np.sqrt(np.einsum("mn,mn->n", objective.phi_t, objective.phi_t))[None]
    penalty = objective.penalty.sum() * np.eye(objective.shape[1])
    traces: Floats = objective.scale * (
        objective.loss.hessian(objective.weighted(lengths_t, 0.5), outputs_t) + penalty
    )
    return traces


def _factors(objective: Objective, outputs_t: Floats) -> tuple[Floats, list[int]]:
    """C with H = CCᵀ in the model's own weights, and H's rank, for a stack of outputs.

    H's eigenvalues are C's squared singular values, which keeps the small ones accurate when the
    features' scales are far apart.
    """
    size, classes = objective.shape
    values, vectors = _eigenpairs(objective.whitened_hessian(outputs_t))
    by_class = (vectors * np.sqrt(values)[:, None]).reshape(len(values), classes, -1, values.shape[1])
    factors = (objective.whitening.from_weights.T @ by_class).reshape(len(values), classes * size, -1)
    return factors, np.count_nonzero(values, axis=1).tolist()


def _squared(lengths: NDArray[Any]) -> Floats:
    """The eigenvalues of H = CCᵀ, from the singular values of C."""
    # A singular value that is this far below the largest is beyond resolving, and could come out as zero.
    squares: Floats = np.maximum(lengths, 1e-50 * lengths[..., :1]) ** 2
    return squares


def eigenvalues(objective: Objective, outputs_t: Floats, hessians: Floats) -> list[Floats]:
    """A spectrum's values for each of a stack of outputs and their Hessians, without its directions."""
    plain = np.linalg.eigvalsh(hessians)[:, ::-1][:, : full_rank(objective)]
    spectra = list(plain)
    # The small eigenvalues need the slower, careful method only where they are far below the largest.
    doubtful = np.flatnonzero(plain[:, -1] <= _ACCURATE_SHARE * plain[:, 0] + _SMALLEST_EIGENVALUE)
    if len(doubtful):
        factors, ranks = _factors(objective, outputs_t[doubtful])
        careful = _squared(np.linalg.svd(factors, compute_uv=False))
        for index, values, rank in zip(doubtful, careful, ranks, strict=True):
            spectra[index] = values[:rank]
    return spectra


def spectrum(objective: Objective, outputs_t: Floats) -> Spectrum:
    size, classes = objective.shape
    factors, ranks = _factors(objective, outputs_t[None])
    axes, lengths, _ = np.linalg.svd(factors[0], full_matrices=False)
    directions = axes.T.reshape(-1, classes, size).mT
    return Spectrum(_squared(lengths)[: ranks[0]], directions[: ranks[0]])


def local_edges(objective: Objective, weights: Floats) -> Floats:
    """2/λmax(H) at each of a stack of weights: the largest rate that is stable there."""
    outputs_t = objective.evaluate(weights).outputs_t
    if weights[0].size <= _LANCZOS_ABOVE_WEIGHTS:
        largest = np.linalg.eigvalsh(objective.hessian(outputs_t))[:, -1]
    else:
        largest = _largest_by_lanczos(objective, outputs_t)
    return np.asarray(2 / np.maximum(largest, _SMALLEST_EIGENVALUE))


def _largest_by_lanczos(objective: Objective, outputs_t: Floats) -> Floats:
    """H within the few directions v, Hv, H²v, … has nearly the same largest eigenvalue as all of H."""
    stack = len(outputs_t)
    size = objective.shape[0] * objective.shape[1]
    # The rows of `basis` are those directions, made orthonormal, and `images` holds H times each.
    basis, images = np.zeros((2, stack, _LANCZOS_STEPS, size))
    # The first direction is an irregular one, which has some part along every eigenvector.
    irregular = np.sin(np.arange(1.0, size + 1) ** 2)
    vector = np.tile(irregular, (stack, 1))[:, None]
    for step in range(_LANCZOS_STEPS):
        length = np.linalg.norm(vector, axis=-1, keepdims=True)
        # The earlier directions are removed twice, because the first pass leaves round-off along them.
        for _ in range(2):
            vector -= vector @ basis.mT @ basis
        remaining = np.linalg.norm(vector, axis=-1, keepdims=True)
        # If only round-off remains, there is no new direction, and dividing by infinity gives zeros.
        basis[:, [step]] = vector / np.where(remaining > 1e-10 * length, remaining, np.inf)
        direction = basis[:, step].reshape(stack, *objective.shape)
        images[:, step] = objective.hessian_times(outputs_t, direction).reshape(stack, size)
        vector[:] = images[:, [step]]
    return np.asarray(np.linalg.eigvalsh(basis @ images.mT)[:, -1], dtype=np.float64)
