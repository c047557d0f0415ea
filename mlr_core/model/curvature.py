"""Using a singular Hessian: its non-zero eigenvalues, and the Newton direction −H⁺∇E."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlr_core.arrays import Floats
from mlr_core.model.objective import Evaluation, Objective

# Whitened eigenvalues below this share of the largest are round-off.
_NULL = 1e-13
# Eigenvalues above this share of the largest have about nine good digits, even without whitening.
_CLEAR = 1e-6
# Below this the reciprocal of an eigenvalue is about to overflow.
_TINY = 1e-150
# Past that many weights, Newton's step tries Cholesky first, and trusts pivots above that share.
_LARGE, _FIRM, _BLOCK = 120, 1e-9, 48
# Up to this many weights, a whole Hessian costs less than that many products with it.
_SMALL, _LANCZOS_STEPS = 40, 20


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
    """In rising order, with the eigenvalues that are round-off set to exactly zero."""
    values, vectors = np.linalg.eigh(whitened_hessian)
    return values * (values > _NULL * values[..., -1:] + _TINY), vectors


def full_rank(objective: Objective) -> int:
    """The Hessian's rank as long as no probability has saturated."""
    size, classes = objective.whitening.size, len(objective.targets_t)
    if not objective.loss.is_softmax:
        return classes * size
    # Softmax ignores a vector added to every class's weights. The penalty notices all of it but the bias.
    return classes * size - (1 if objective.l2 else size)


def newton_direction(objective: Objective, here: Evaluation) -> NewtonDirection:
    """−H⁺∇E. `np.linalg.solve` would accept the singular H and add an arbitrary shift."""
    to_weights = objective.whitening.to_weights
    hessian, gradient = objective.whitened_hessian(here.outputs_t), here.gradient.T @ to_weights
    rank = full_rank(objective)
    solution = _by_cholesky(objective, hessian, gradient.ravel()) if len(hessian) > _LARGE else None
    if solution is None:
        values, vectors = _eigenpairs(hessian)
        rank = int(np.count_nonzero(values))
        values, vectors = values[len(values) - rank :], vectors[:, len(values) - rank :]
        solution = vectors @ (gradient.ravel() @ vectors / values)
    change = -to_weights @ solution.reshape(gradient.shape).T
    if objective.loss.is_softmax:
        # What all the classes share has so little curvature that round-off would decide its step. Exactly,
        # the penalty takes it to zero, and the shortest of the equivalent steps leaves the rest alone.
        change -= change.sum(axis=1, keepdims=True) / len(gradient)
        if objective.l2:
            change[1:] -= here.weights[1:].sum(axis=1, keepdims=True) / len(gradient)
    return NewtonDirection(change, rank)


def _by_cholesky(objective: Objective, hessian: Floats, gradient: Floats) -> Floats | None:
    """Ten times quicker than eigenvalues. None unless the only flat directions are softmax's own.

    The gradient has no part along those, so giving them curvature leaves the shortest step as it is.
    """
    classes, size, firm = objective.shape[1], objective.whitening.size, hessian.copy()
    flat = np.arange(len(hessian) - full_rank(objective))
    firm.reshape(classes, size, classes, size)[:, flat, :, flat] += hessian.diagonal().mean() / classes
    # numpy has no triangular solver. Factoring a block at a time gives small inverses to solve with.
    blocks, inverses = [slice(first, first + _BLOCK) for first in range(0, len(firm), _BLOCK)], []
    least_pivot = _FIRM * firm.diagonal().max()
    for at in blocks:
        column = firm[at.start :, at] - firm[at.start :, : at.start] @ firm[at, : at.start].T
        try:
            corner = np.linalg.cholesky(column[:_BLOCK])
        except np.linalg.LinAlgError:
            return None
        if not corner.diagonal().min() ** 2 > least_pivot:
            return None
        inverses.append(np.linalg.inv(corner))
        firm[at.start :, at] = column @ inverses[-1].T
    solution = gradient.copy()
    for at, inverse in zip(blocks, inverses, strict=True):
        solution[at] = inverse @ (solution[at] - firm[at, : at.start] @ solution[: at.start])
    for at, inverse in zip(blocks[::-1], inverses[::-1], strict=True):
        solution[at] = (solution[at] - solution[at.stop :] @ firm[at.stop :, at]) @ inverse
    return solution


def block_traces(objective: Objective, outputs_t: Floats) -> Floats:
    """K×K: the trace of each block of the Hessian, which takes no Hessian."""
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
    # Past this ratio even the factor cannot resolve an eigenvalue, and it could come out as zero.
    squares: Floats = np.maximum(lengths, 1e-50 * lengths[..., :1]) ** 2
    return squares


def eigenvalues(objective: Objective, outputs_t: Floats, hessians: Floats) -> list[Floats]:
    """A spectrum's values for each of a stack of outputs and their Hessians, without its directions."""
    plain = np.linalg.eigvalsh(hessians)[:, ::-1][:, : full_rank(objective)]
    found = list(plain)
    # Only where the values are far apart do the small ones need the slower, careful way.
    doubtful = np.flatnonzero(plain[:, -1] <= _CLEAR * plain[:, 0] + _TINY)
    if len(doubtful):
        factors, ranks = _factors(objective, outputs_t[doubtful])
        careful = _squared(np.linalg.svd(factors, compute_uv=False))
        for at, values, rank in zip(doubtful, careful, ranks, strict=True):
            found[at] = values[:rank]
    return found


def spectrum(objective: Objective, outputs_t: Floats) -> Spectrum:
    [factor], [rank] = _factors(objective, outputs_t[None])
    axes, lengths, _ = np.linalg.svd(factor, full_matrices=False)
    directions = axes.T.reshape(-1, *objective.shape[::-1]).mT
    return Spectrum(_squared(lengths)[:rank], directions[:rank])


def local_edges(objective: Objective, weights: Floats) -> Floats:
    """2/λmax(H) at each of a stack of weights: the largest rate that is stable there."""
    outputs_t = objective.evaluate(weights).outputs_t
    if weights[0].size <= _SMALL:
        largest = np.linalg.eigvalsh(objective.hessian(outputs_t))[:, -1]
    else:
        largest = _largest_by_lanczos(objective, outputs_t)
    return np.asarray(2 / np.maximum(largest, _TINY))


def _largest_by_lanczos(objective: Objective, outputs_t: Floats) -> Floats:
    """H within the few directions v, Hv, H²v, … has nearly the same largest eigenvalue as all of H."""
    shape, size = (len(outputs_t), *objective.shape), objective.shape[0] * objective.shape[1]
    basis, images = np.zeros((2, len(outputs_t), _LANCZOS_STEPS, size))
    vector = np.tile(np.sin(np.arange(1.0, size + 1) ** 2), (len(outputs_t), 1))[:, None]
    for step in range(_LANCZOS_STEPS):
        length = np.linalg.norm(vector, axis=-1, keepdims=True)
        # Twice, because the first pass leaves round-off along the earlier directions.
        for _ in range(2):
            vector -= vector @ basis.mT @ basis
        left = np.linalg.norm(vector, axis=-1, keepdims=True)
        basis[:, [step]] = vector / np.where(left > 1e-10 * length, left, np.inf)
        images[:, step] = objective.hessian_times(outputs_t, basis[:, step].reshape(shape)).reshape(-1, size)
        vector[:] = images[:, [step]]
    return np.asarray(np.linalg.eigvalsh(basis @ images.mT)[:, -1], dtype=np.float64)
