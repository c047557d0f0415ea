"""A change of coordinates in which the basis functions are centred, uncorrelated and of size 1.

Newton's step is the same in any coordinates, but round-off is not: with a feature near 100,000 the
plain Hessian loses ten of its sixteen digits. Whatever inverts or counts eigenvalues works here.
"""

from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints, Mask

# A combination of unit-size columns this small is a repeated column, up to round-off.
_REDUNDANT = 1e-9


class Whitening(NamedTuple):
    """R ≤ M new basis functions with weights V, where W = to_weights @ V and V = from_weights @ W."""

    phi_t: Floats
    to_weights: Floats
    from_weights: Floats
    penalty: Floats


def centre_and_spread(rows: Floats, counts: Ints | Floats | None = None) -> tuple[Floats, Floats]:
    """Each row's mean and standard deviation. A constant row gets its own value, exactly, and 1."""
    mean, spread = rows.mean(axis=1), rows.std(axis=1)
    if counts is not None:
        mean = np.average(rows, axis=1, weights=counts)
        spread = np.sqrt(np.average((rows - mean[:, None]) ** 2, axis=1, weights=counts))
    constant = (rows.min(axis=1) == rows.max(axis=1)) | (spread == 0)
    return np.where(constant, rows[:, 0], mean), np.where(constant, 1.0, spread)


def whiten(phi_t: Floats, l2: float, usual: Mask | None = None) -> Whitening:
    """Only the `usual` points set the coordinates: a wild one would squeeze all the others into round-off."""
    if usual is not None:
        whole, bulk = whiten(phi_t, l2), whiten(phi_t[:, usual], l2)
        if len(bulk.phi_t) < len(whole.phi_t):
            return whole
        centred = phi_t[1:] - bulk.from_weights[0, 1:, None]
        return bulk._replace(phi_t=np.vstack([phi_t[:1], bulk.to_weights[1:, 1:].T @ centred]))
    size, points = phi_t.shape
    centre, spread = centre_and_spread(phi_t[1:])
    centred = phi_t[1:] - centre[:, None]
    # The penalty acts like one more point for each weight, so it is whitened along with the data.
    spread = np.hypot(spread, np.sqrt(l2 / points))
    padded = np.hstack([centred, np.sqrt(l2) * np.eye(size - 1)]) / (spread[:, None] * np.sqrt(points))
    _, lengths, axes = np.linalg.svd(np.linalg.qr(padded.T, mode="r"), full_matrices=False)
    axes, lengths = axes[lengths > _REDUNDANT], lengths[lengths > _REDUNDANT, None]
    mixing = axes / lengths / spread

    to_weights, from_weights = np.eye(size, len(axes) + 1), np.eye(len(axes) + 1, size)
    to_weights[0, 1:], to_weights[1:, 1:] = -mixing @ centre, mixing.T
    from_weights[0, 1:], from_weights[1:, 1:] = centre, axes * lengths * spread
    penalty = l2 * to_weights[1:].T @ to_weights[1:]
    return Whitening(np.vstack([phi_t[:1], mixing @ centred]), to_weights, from_weights, penalty)
