"""A change of coordinates in which the basis functions are centred, uncorrelated and of size 1.

Newton's step is the same in any coordinates, but round-off is not: with a feature near 100,000 the
plain Hessian loses ten of its sixteen digits. So the Hessian is inverted, and its rank is found, in these
coordinates.
"""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints, Mask, in_blocks, lazy

# A few dozen operations leave about this relative error in a number.
ROUND_OFF = 1e-14
# If a combination of columns of length 1 is this short, one of them repeats the others, up to round-off.
REDUNDANT_LENGTH = 1e-9
# With more columns than this, the principal axes are first sought in the matrix of correlations.
_CORRELATIONS_ABOVE_COLUMNS = 30
# The eigenvalues of the matrix of correlations are trusted down to this size.
LEAST_TRUSTED_EIGENVALUE = 1e-7
# If Φ has more values than this, conjugate gradients read them in single precision.
SINGLE_PRECISION_ABOVE_VALUES = 50_000


@dataclass(frozen=True, eq=False)
class Whitening:
    """R ≤ M new basis functions with weights V, where W = to_weights @ V and V = from_weights @ W."""

    original_t: Floats
    to_weights: Floats
    from_weights: Floats
    penalty: Floats

    @property
    def size(self) -> int:
        return len(self.from_weights)

    @lazy
    def phi_t(self) -> Floats:
        return self.combine(self.to_weights[1:, 1:], np.ones((self.size, self.original_t.shape[1])))

    @lazy
    def term_sizes(self) -> Floats:
        """About how large each original basis function is."""
        sizes: Floats = np.abs(self.from_weights).sum(axis=0)
        return sizes

    def of_gradient(self, gradient: Floats) -> Floats:
        """The gradient with respect to V."""
        return self.to_weights.T @ gradient

    def as_weights(self, coordinates: Floats) -> Floats:
        return self.to_weights @ coordinates

    def combine(self, mixing: Floats, combined_t: Floats) -> Floats:
        """Writes the mixed basis functions into the rows of `combined_t` after φ₀, and returns it.

        The functions are centred before they are mixed, so that a large mean costs no digits.
        """
        size, points = self.original_t.shape
        centre = self.from_weights[0, 1:, None]
        for block in in_blocks(points, size):
            combined_t[1:, block] = mixing.T @ (self.original_t[1:, block] - centre)
        return combined_t


def without_round_off(rows: Floats, noise: Floats | None = None) -> Floats:
    """A row that varies by no more than its `noise` is made constant, or scaling would magnify that noise.

    By default the noise is what a few operations leave on numbers of the row's size, as in 0.1 + 0.2.
    """
    lowest = rows.min(axis=1)
    highest = rows.max(axis=1)
    if noise is None:
        noise = ROUND_OFF * np.maximum(np.abs(lowest), np.abs(highest))
    is_noise = (lowest < highest) & (highest - lowest <= noise)
    return np.where(is_noise[:, None], rows[:, :1], rows) if is_noise.any() else rows


def centre_and_spread(rows: Floats, counts: Ints | Floats | None = None) -> tuple[Floats, Floats]:
    """Each row's mean and standard deviation. A constant row gets its own value, exactly, and 1."""
    mean = np.empty(len(rows))
    spread = np.empty(len(rows))
    blocks = in_blocks(*rows.shape) if len(rows) else []
    for block in blocks:
        mean[block] = np.average(rows[block], axis=1, weights=counts)
        variance = np.average((rows[block] - mean[block, None]) ** 2, axis=1, weights=counts)
        spread[block] = np.sqrt(variance)
    constant = (rows.min(axis=1) == rows.max(axis=1)) | (spread == 0)
    return np.where(constant, rows[:, 0], mean), np.where(constant, 1.0, spread)


def whiten(phi_t: Floats, l2: float, inliers: Mask | None = None) -> Whitening:
    """Only the `inliers` set the coordinates, because an outlier would squeeze them into round-off."""
    if inliers is not None:
        of_all = whiten(phi_t, l2)
        of_inliers = whiten(phi_t[:, inliers], l2)
        # If some function varies only among the outliers, the inliers' coordinates would lose it.
        return of_all if of_inliers.size < of_all.size else replace(of_inliers, original_t=phi_t)
    size, points = phi_t.shape
    centre, spread = centre_and_spread(phi_t[1:])
    # The penalty acts like one more point for each weight, so it is whitened along with the data.
    spread = np.hypot(spread, np.sqrt(l2 / points))
    lengths, axes = _principal_axes(phi_t[1:], centre, spread * np.sqrt(points), l2)
    is_needed = lengths > REDUNDANT_LENGTH
    axes = axes[is_needed]
    lengths = lengths[is_needed, None]
    mixing = axes / lengths / spread

    # In both matrices, row 0 adjusts the bias for the centring, and the other rows mix the other weights.
    to_weights = np.eye(size, len(axes) + 1)
    to_weights[0, 1:] = -mixing @ centre
    to_weights[1:, 1:] = mixing.T
    from_weights = np.eye(len(axes) + 1, size)
    from_weights[0, 1:] = centre
    from_weights[1:, 1:] = axes * lengths * spread
    return Whitening(phi_t, to_weights, from_weights, l2 * (to_weights[1:].T @ to_weights[1:]))


def _principal_axes(rows: Floats, centre: Floats, norms: Floats, l2: float) -> tuple[Floats, Floats]:
    """The singular values and axes of the centred rows and the penalty, each row scaled to length 1."""
    blocks = in_blocks(rows.shape[1], len(rows), least=len(rows))

    def scaled(columns: slice) -> Floats:
        return (rows[:, columns] - centre[:, None]) / norms[:, None]

    if len(rows) > _CORRELATIONS_ABOVE_COLUMNS:
        # The correlations are five times quicker than the QR factorisation below, but lose twice the digits.
        correlations = np.diag(l2 / norms**2)
        for block in map(scaled, blocks):
            correlations += block @ block.T
        values, vectors = np.linalg.eigh(correlations)
        is_trusted = values > LEAST_TRUSTED_EIGENVALUE
        # A constant row has a zero on the diagonal, and accounts for one eigenvalue of zero.
        if np.count_nonzero(is_trusted) == np.count_nonzero(correlations.diagonal()):
            return np.sqrt(values * is_trusted), vectors.T
    triangle = np.diag(np.sqrt(l2) / norms)
    for block in map(scaled, blocks):
        triangle = np.asarray(np.linalg.qr(np.vstack([block.T, triangle]), mode="r"))
    _, lengths, axes = np.linalg.svd(triangle, full_matrices=False)
    return lengths, axes


class Diagonalised(NamedTuple):
    """Whitened basis functions, rotated so that the penalty is a diagonal matrix.

    ΦᵀΦ is then diagonal too, because whitening makes ΦᵀΦ plus the penalty equal to N times the identity.
    """

    phi: Floats
    to_weights: Floats
    penalty: Floats

    def of_gradient(self, gradient: Floats) -> Floats:
        return (gradient.T @ self.to_weights).T

    def as_weights(self, coordinates: Floats) -> Floats:
        return self.to_weights @ coordinates


def precision_for(phi_t: Floats) -> type[np.floating[Any]]:
    """A product with the Hessian spends its time reading Φ, and need not be exact."""
    return np.float32 if phi_t.size > SINGLE_PRECISION_ABOVE_VALUES else np.float64


def diagonalise(whitening: Whitening, l2: float, order: Literal["C", "F"]) -> Diagonalised:
    """`order` is the layout of the N×R functions in memory, as numpy names it."""
    to_weights = whitening.to_weights.copy()
    penalty = np.zeros(whitening.size)
    if l2:
        penalty[1:], rotation = np.linalg.eigh(whitening.penalty[1:, 1:])
        to_weights[:, 1:] = to_weights[:, 1:] @ rotation
    points = whitening.original_t.shape[1]
    phi: Floats = np.ones((points, whitening.size), precision_for(whitening.original_t), order)
    whitening.combine(to_weights[1:, 1:], phi.T)
    return Diagonalised(phi, to_weights, penalty.clip(0))
