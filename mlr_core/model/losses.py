"""The error functions. All have the gradient Φᵀ(Y − T); they differ in Y and in curvature."""

from typing import Literal, NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model.pauses import pause
from mlr_core.model.softmax import log_softmax, sigmoid, softmax, softmax_of_shifted

LossName = Literal["cross_entropy", "one_vs_rest", "squared"]

# The Hessian takes this many points at a time, so that their products stay in the processor's cache.
_CHUNK = 2048
# With more basis functions than this, it pays to test whether all the points have the same outputs.
_KRONECKER_ABOVE_FUNCTIONS = 30


class NearZero(NamedTuple):
    """Each point's loss and Yᵀ − Tᵀ, from formulas that never subtract a probability from 1."""

    losses: Floats
    errors_t: Floats
    # These give the same Hessian as the outputs do, and are meant for nothing else.
    outputs_t: Floats


def diagonal_blocks(hessian: Floats, size: int) -> Floats:
    """The K blocks of M×M on the diagonal, as a view to write into."""
    classes = hessian.shape[-1] // size
    blocks = hessian.reshape(*hessian.shape[:-2], classes, size, classes, size)
    view: Floats = np.einsum("...kikj->...kij", blocks)
    return view


class CrossEntropy:
    """E = −Σ_n Σ_k t_nk ln y_nk, with Y = softmax(A)."""

    name: LossName = "cross_entropy"
    link = "softmax"
    gives_probabilities = True
    # A vector added to every class's weights changes nothing.
    is_softmax = True
    # No eigenvalue of the softmax Jacobian exceeds ½.
    curvature_bound = 0.5

    def outputs_t(self, activations_t: Floats) -> Floats:
        return softmax(activations_t, axis=-2)

    def logits_t(self, activations_t: Floats) -> Floats:
        """Numbers whose softmax is the class probabilities."""
        return activations_t

    def point_losses(self, activations_t: Floats, targets_t: Floats) -> Floats:
        losses: Floats = -(targets_t * log_softmax(activations_t, axis=-2)).sum(axis=-2)
        return losses

    def total_and_outputs_t(self, activations_t: Floats, targets_t: Floats) -> tuple[Floats, Floats]:
        """The summed loss, and Yᵀ. It overwrites the activations, because new arrays would slow a sweep."""
        activations_t -= activations_t.max(axis=-2, keepdims=True)
        true_class = np.einsum("...kn,kn->...", activations_t, targets_t)
        outputs_t, log_total = softmax_of_shifted(activations_t, axis=-2, out=activations_t)
        return log_total.sum(axis=(-2, -1)) - true_class, outputs_t

    def near_zero(self, activations_t: Floats, targets_t: Floats) -> NearZero:
        """1 − y of the true class is the sum of the other classes' probabilities."""
        outputs_t = self.outputs_t(activations_t)
        wrong_t = outputs_t * (1 - targets_t)
        missing = wrong_t.sum(axis=-2)
        # A row of very small weight may be quite wrong, and then the usual formula is the better one.
        usual = self.point_losses(activations_t, targets_t)
        losses = np.where(missing < 0.5, -np.log1p(-np.minimum(missing, 0.5)), usual)
        return NearZero(losses, wrong_t - targets_t * missing[..., None, :], outputs_t)

    def outputs_change(self, outputs_t: Floats, activations_change: Floats) -> Floats:
        """The softmax Jacobian times a small change in Aᵀ."""
        moved = outputs_t * activations_change
        change: Floats = moved - outputs_t * moved.sum(axis=-2, keepdims=True)
        return change

    def hessian(self, phi_t: Floats, outputs_t: Floats) -> Floats:
        """Block (j, k) is Σ_n y_nk (I_kj − y_nj) φ_n φ_nᵀ."""
        size = len(phi_t)
        *stack, classes, points = outputs_t.shape
        if not stack and size > _KRONECKER_ABOVE_FUNCTIONS and not np.ptp(outputs_t, axis=1).any():
            # At the usual start, W = 0, every point has the same y. Each block is then a multiple of ΦᵀΦ.
            jacobian = self.hessian(np.ones((1, 1)), outputs_t[:, :1])
            return np.kron(jacobian, phi_t @ phi_t.T).astype(np.float64)
        products = np.zeros((*stack, classes * size, classes * size))
        for first in range(0, points, _CHUNK):
            chunk = slice(first, first + _CHUNK)
            weighted = (outputs_t[..., None, chunk] * phi_t[:, chunk]).reshape(*stack, classes * size, -1)
            products -= weighted @ weighted.mT
            pause()
        # 1 − y_k is the sum of the other probabilities, so a diagonal block is minus the sum of the
        # others in its row. Subtracting y² from y instead would leave only round-off as y nears 1.
        diagonal = diagonal_blocks(products, size)
        diagonal[:] = 0.0
        diagonal[:] = -products.reshape(*stack, classes, size, classes, size).sum(axis=-2)
        return products


class OneVsRest:
    """The sum of K binary cross-entropies, with Y = σ(A). Each class is a problem of its own."""

    name: LossName = "one_vs_rest"
    link = "sigmoid"
    gives_probabilities = True
    is_softmax = False
    # No y(1 − y) exceeds ¼.
    curvature_bound = 0.25

    def outputs_t(self, activations_t: Floats) -> Floats:
        return sigmoid(activations_t)

    def logits_t(self, activations_t: Floats) -> Floats:
        """ln y, whose softmax is y divided by the row's sum, even where every y rounds to zero."""
        logits_t: Floats = -np.logaddexp(0.0, -activations_t)
        return logits_t

    def point_losses(self, activations_t: Floats, targets_t: Floats) -> Floats:
        losses: Floats = np.logaddexp(0.0, (1 - 2 * targets_t) * activations_t).sum(axis=-2)
        return losses

    def total_and_outputs_t(self, activations_t: Floats, targets_t: Floats) -> tuple[Floats, Floats]:
        return self.point_losses(activations_t, targets_t).sum(axis=-1), sigmoid(activations_t)

    def near_zero(self, activations_t: Floats, targets_t: Floats) -> NearZero:
        """The curvature y(1 − y) is the same for the probability of the wrong answer as for y."""
        signs_t = 1 - 2 * targets_t
        wrong_t = sigmoid(signs_t * activations_t)
        return NearZero(self.point_losses(activations_t, targets_t), signs_t * wrong_t, wrong_t)

    def outputs_change(self, outputs_t: Floats, activations_change: Floats) -> Floats:
        return outputs_t * (1 - outputs_t) * activations_change

    def hessian(self, phi_t: Floats, outputs_t: Floats) -> Floats:
        """Block (k, k) is Σ_n y_nk (1 − y_nk) φ_n φ_nᵀ, and all others are zero."""
        size = len(phi_t)
        *stack, classes, points = outputs_t.shape
        hessian = np.zeros((*stack, classes * size, classes * size))
        roots = np.sqrt(outputs_t * (1 - outputs_t))
        for first in range(0, points, _CHUNK):
            chunk = slice(first, first + _CHUNK)
            weighted = roots[..., None, chunk] * phi_t[:, chunk]
            diagonal_blocks(hessian, size)[:] += weighted @ weighted.mT
            pause()
        return hessian


class SquaredError:
    """E = ½‖A − T‖². The outputs are the activations themselves, and are not probabilities."""

    name: LossName = "squared"
    link = "identity"
    gives_probabilities = False
    is_softmax = False
    curvature_bound = 1.0

    def outputs_t(self, activations_t: Floats) -> Floats:
        return activations_t

    def logits_t(self, activations_t: Floats) -> Floats:
        raise ValueError("Least squares gives no probabilities. Use predict, or the cross-entropy loss.")

    def point_losses(self, activations_t: Floats, targets_t: Floats) -> Floats:
        losses: Floats = 0.5 * np.square(activations_t - targets_t).sum(axis=-2)
        return losses

    def total_and_outputs_t(self, activations_t: Floats, targets_t: Floats) -> tuple[Floats, Floats]:
        return self.point_losses(activations_t, targets_t).sum(axis=-1), activations_t

    def near_zero(self, activations_t: Floats, targets_t: Floats) -> NearZero:
        """The usual formulas lose no digits here."""
        return NearZero(self.point_losses(activations_t, targets_t), activations_t - targets_t, activations_t)

    def outputs_change(self, outputs_t: Floats, activations_change: Floats) -> Floats:
        return activations_change

    def hessian(self, phi_t: Floats, outputs_t: Floats) -> Floats:
        """ΦᵀΦ for each class, whatever the weights."""
        *stack, classes, _ = outputs_t.shape
        hessian = np.zeros((*stack, classes * len(phi_t), classes * len(phi_t)))
        diagonal_blocks(hessian, len(phi_t))[:] = phi_t @ phi_t.T
        return hessian


Loss = CrossEntropy | OneVsRest | SquaredError
_ALL: tuple[Loss, ...] = (CrossEntropy(), OneVsRest(), SquaredError())
LOSSES = {loss.name: loss for loss in _ALL}
