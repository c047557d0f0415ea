"""A change of coordinates in which the basis functions are centred, uncorrelated and of size 1.

Newton's step is the same in any coordinates, but round-off is not: with a feature near 100,000 the
plain Hessian loses ten of its sixteen digits. Whatever inverts or counts eigenvalues works here.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints, Mask, in_blocks, lazy

# The relative error of a number after a few dozen operations.
ROUND_OFF = 1e-14
# A combination of unit-size columns this small is a repeated column, up to round-off.
_REDUNDANT = 1e-9
# Past that many columns their correlations are tried first, and trusted down to that eigenvalue.
_MANY, _CLEAR = 30, 1e-7
# Past this many values of Φ, conjugate gradients read them in single precision.
_SINGLE_PRECISION = 50_000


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

    def combine(self, mixing: Floats, combined_t: Floats) -> Floats:
        """Fills in the rows after φ₀. The functions are centred first, which keeps their digits."""
        size, points = self.original_t.shape
        for at in in_blocks(points, size):
            combined_t[1:, at] = mixing.T @ (self.original_t[1:, at] - self.from_weights[0, 1:, None])
        return combined_t


def without_round_off(rows: Floats, noise: Floats | None = None) -> Floats:
    """A row that varies by no more than its `noise` is made constant, or scaling would magnify that noise.

    By default the noise is what a few operations leave on numbers of the row's size, as in 0.1 + 0.2.
    """
    lowest, highest = rows.min(axis=1), rows.max(axis=1)
    if noise is None:
        noise = ROUND_OFF * np.maximum(np.abs(lowest), np.abs(highest))
    is_noise = (lowest < highest) & (highest - lowest <= noise)
    return np.where(is_noise[:, None], rows[:, :1], rows) if is_noise.any() else rows


def centre_and_spread(rows: Floats, counts: Ints | Floats | None = None) -> tuple[Floats, Floats]:
    """Each row's mean and standard deviation. A constant row gets its own value, exactly, and 1."""
    mean, spread = np.empty((2, len(rows)))
    for at in in_blocks(*rows.shape) if len(rows) else ():
        mean[at] = np.average(rows[at], axis=1, weights=counts)
        spread[at] = np.sqrt(np.average((rows[at] - mean[at, None]) ** 2, axis=1, weights=counts))
    constant = (rows.min(axis=1) == rows.max(axis=1)) | (spread == 0)
    return np.where(constant, rows[:, 0], mean), np.where(constant, 1.0, spread)


def whiten(phi_t: Floats, l2: float, inliers: Mask | None = None) -> Whitening:
    """Only the `inliers` set the coordinates, because an outlier would squeeze them into round-off."""
    if inliers is not None:
        whole, bulk = whiten(phi_t, l2), whiten(phi_t[:, inliers], l2)
        return whole if bulk.size < whole.size else replace(bulk, original_t=phi_t)
    size, points = phi_t.shape
    centre, spread = centre_and_spread(phi_t[1:])
    # The penalty acts like one more point for each weight, so it is whitened along with the data.
    spread = np.hypot(spread, np.sqrt(l2 / points))
    lengths, axes = _principal_axes(phi_t[1:], centre, spread * np.sqrt(points), l2)
    axes, lengths = axes[lengths > _REDUNDANT], lengths[lengths > _REDUNDANT, None]
    mixing = axes / lengths / spread

    to_weights, from_weights = np.eye(size, len(axes) + 1), np.eye(len(axes) + 1, size)
    to_weights[0, 1:], to_weights[1:, 1:] = -mixing @ centre, mixing.T
    from_weights[0, 1:], from_weights[1:, 1:] = centre, axes * lengths * spread
    return Whitening(phi_t, to_weights, from_weights, l2 * (to_weights[1:].T @ to_weights[1:]))


def _principal_axes(rows: Floats, centre: Floats, norms: Floats, l2: float) -> tuple[Floats, Floats]:
    """The singular values and axes of the centred rows and the penalty, each row scaled to length 1."""
    blocks = in_blocks(rows.shape[1], len(rows), least=len(rows))

    def scaled(at: slice) -> Floats:
        return (rows[:, at] - centre[:, None]) / norms[:, None]

    if len(rows) > _MANY:
        # Five times quicker than what follows, but it squares the round-off.
        correlations = np.diag(l2 / norms**2)
        for block in map(scaled, blocks):
            correlations += block @ block.T
        values, vectors = np.linalg.eigh(correlations)
        if np.count_nonzero(values > _CLEAR) == np.count_nonzero(correlations.diagonal()):
            return np.sqrt(values * (values > _CLEAR)), vectors.T
    triangle = np.diag(np.sqrt(l2) / norms)
    for block in map(scaled, blocks):
        triangle = np.asarray(np.linalg.qr(np.vstack([block.T, triangle]), mode="r"))
    _, lengths, axes = np.linalg.svd(triangle, full_matrices=False)
    return lengths, axes


class Diagonalised(NamedTuple):
    """Whitened functions, turned so that the penalty is diagonal. Then so is ΦᵀΦ, which is N less that."""

    phi: Floats
    to_weights: Floats
    penalty: Floats


def diagonalise(whitening: Whitening, l2: float) -> Diagonalised:
    to_weights, penalty = whitening.to_weights.copy(), np.zeros(whitening.size)
    if l2:
        penalty[1:], turn = np.linalg.eigh(whitening.penalty[1:, 1:])
        to_weights[:, 1:] = to_weights[:, 1:] @ turn
    # A product with the Hessian is bound by reading Φ, and need not be exact.
    kind = np.float32 if whitening.original_t.size > _SINGLE_PRECISION else np.float64
    phi: Floats = np.ones((whitening.original_t.shape[1], whitening.size), kind)
    return Diagonalised(whitening.combine(to_weights[1:, 1:], phi.T).T, to_weights, penalty.clip(0))
