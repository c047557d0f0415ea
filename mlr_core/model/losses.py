"""The two error functions. Both have the gradient Φᵀ(Y − T); they differ in Y and in curvature."""

from typing import Literal

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model.softmax import log_softmax, shift, softmax, softmax_of_shifted

LossName = Literal["cross_entropy", "squared"]

# Points handled at once in the Hessian: few enough that their products stay in the processor's cache.
_CHUNK = 2048


def diagonal_blocks(hessian: Floats, size: int) -> Floats:
    """The K blocks of M×M on the diagonal, as a view to write into."""
    classes = hessian.shape[-1] // size
    view: Floats = np.einsum(
        "...kikj->...kij", hessian.reshape(*hessian.shape[:-2], classes, size, classes, size)
    )
    return view


def _by_pairs(phi_t: Floats, outputs_t: Floats) -> Floats:
    """Σ_n y_nj y_nk φ_n φ_nᵀ for j ≠ k. Each block is symmetric too, so half of the usual work will do."""
    size, classes = len(phi_t), len(outputs_t)
    j, k = np.triu_indices(classes, 1)
    pairs_t, blocks = outputs_t[j] * outputs_t[k], np.empty((len(j), size, size))
    for m in range(size):
        blocks[:, m, m:] = blocks[:, m:, m] = pairs_t @ (phi_t[m:] * phi_t[m]).T
    products = np.zeros((classes, size, classes, size))
    products[j, :, k] = products[k, :, j] = blocks
    return products.reshape(classes * size, -1)


class CrossEntropy:
    """E = −Σ_n Σ_k t_nk ln y_nk, with Y = softmax(A)."""

    gives_probabilities = True
    # No eigenvalue of the softmax Jacobian exceeds ½.
    curvature_bound = 0.5

    def outputs_t(self, activations_t: Floats) -> Floats:
        return softmax(activations_t, axis=-2)

    def point_losses(self, activations_t: Floats, targets_t: Floats) -> Floats:
        losses: Floats = -(targets_t * log_softmax(activations_t, axis=-2)).sum(axis=-2)
        return losses

    def total_and_outputs_t(self, activations_t: Floats, targets_t: Floats) -> tuple[Floats, Floats]:
        shifted = shift(activations_t, axis=-2)
        outputs_t, log_total = softmax_of_shifted(shifted, axis=-2)
        true_class = np.einsum("...kn,kn->...", shifted, targets_t)
        return log_total.sum(axis=(-2, -1)) - true_class, outputs_t

    def outputs_change(self, outputs_t: Floats, activations_change: Floats) -> Floats:
        """The softmax Jacobian times a small change in Aᵀ."""
        moved = outputs_t * activations_change
        change: Floats = moved - outputs_t * moved.sum(axis=-2, keepdims=True)
        return change

    def hessian(self, phi_t: Floats, outputs_t: Floats) -> Floats:
        """Block (j, k) is Σ_n y_nk (I_kj − y_nj) φ_n φ_nᵀ."""
        size, (*stack, classes, points) = len(phi_t), outputs_t.shape
        products = np.zeros((*stack, classes * size, classes * size))
        for first in range(0, points, _CHUNK):
            chunk = slice(first, first + _CHUNK)
            if not stack and classes >= 5 and size >= 32:
                products -= _by_pairs(phi_t[:, chunk], outputs_t[:, chunk])
                continue
            weighted = (outputs_t[..., None, chunk] * phi_t[:, chunk]).reshape(*stack, classes * size, -1)
            products -= weighted @ weighted.mT
        # 1 − y_k is the sum of the other probabilities, so a diagonal block is minus the sum of the
        # others in its row. Subtracting y² from y instead would leave only round-off as y nears 1.
        diagonal = diagonal_blocks(products, size)
        diagonal[:] = 0.0
        diagonal[:] = -products.reshape(*stack, classes, size, classes, size).sum(axis=-2)
        return products


class SquaredError:
    """E = ½‖A − T‖². The outputs are the activations themselves, and are not probabilities."""

    gives_probabilities = False
    curvature_bound = 1.0

    def outputs_t(self, activations_t: Floats) -> Floats:
        return activations_t

    def point_losses(self, activations_t: Floats, targets_t: Floats) -> Floats:
        losses: Floats = 0.5 * np.square(activations_t - targets_t).sum(axis=-2)
        return losses

    def total_and_outputs_t(self, activations_t: Floats, targets_t: Floats) -> tuple[Floats, Floats]:
        return self.point_losses(activations_t, targets_t).sum(axis=-1), activations_t

    def outputs_change(self, outputs_t: Floats, activations_change: Floats) -> Floats:
        return activations_change

    def hessian(self, phi_t: Floats, outputs_t: Floats) -> Floats:
        """ΦᵀΦ for each class, whatever the weights."""
        *stack, classes, _ = outputs_t.shape
        hessian = np.zeros((*stack, classes * len(phi_t), classes * len(phi_t)))
        diagonal_blocks(hessian, len(phi_t))[:] = phi_t @ phi_t.T
        return hessian


Loss = CrossEntropy | SquaredError
LOSSES: dict[LossName, Loss] = {"cross_entropy": CrossEntropy(), "squared": SquaredError()}
