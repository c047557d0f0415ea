"""Wide data, with more basis functions than points, as the same problem in at most N coordinates.

A part of W that is at right angles to every centred row changes no activation, and only adds to the penalty.
So the optimum lies in the span of the rows. On perpendicular axes of length 1 in that span, the loss and the
penalty keep their formulas.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model.objective import Objective
from mlr_core.model.whitening import LEAST_TRUSTED_EIGENVALUE, REDUNDANT_LENGTH, centre_and_spread


@dataclass(frozen=True, eq=False)
class RowSpan:
    """`objective` has the points' coordinates as its basis functions.

    The axes are the columns of `vectors @ mixing`. Forming that product would cost more than all its uses.
    """

    objective: Objective
    centre: Floats
    spread: Floats
    vectors: Floats
    mixing: Floats

    def project(self, weights: Floats) -> Floats:
        """The weights in the span that give the same activations as these M×K weights."""
        biases = weights[0] + self.centre @ weights[1:]
        slopes = self.mixing.T @ (self.vectors.T @ (weights[1:] * self.spread[:, None]))
        return np.vstack([biases, slopes])

    def lift(self, weights: Floats) -> Floats:
        """The weights of the original basis functions, for weights in the span or a stack of them."""
        mixed_t = (self.mixing @ weights[..., 1:, :]).mT
        biases = weights[..., 0, :].ravel()
        # One product for a whole stack reads the vectors only once.
        slopes_t = mixed_t.reshape(len(biases), len(self.mixing)) @ self.vectors.T / self.spread
        lifted_t = np.column_stack([biases - slopes_t @ self.centre, slopes_t])
        return lifted_t.reshape(*mixed_t.shape[:-1], -1).mT


def row_span(objective: Objective) -> RowSpan:
    """The span serves any other penalty too, as long as both are above zero."""
    if objective.l2:
        # The penalty is in the functions' own units, so they must keep their sizes.
        # The first point is subtracted first, so that a constant function becomes exactly zero.
        centred_t = objective.phi_t[1:] - objective.phi_t[1:, :1]
        rest = centred_t.mean(axis=1)
        centred_t -= rest[:, None]
        centre = objective.phi_t[1:, 0] + rest
        spread = np.ones(len(centre))
    else:
        # Many weights then fit equally well. This choice among them does not depend on the units.
        centre, spread = centre_and_spread(objective.phi_t[1:])
        centred_t = (objective.phi_t[1:] - centre[:, None]) / spread[:, None]

    # The Gram matrix has the products of all pairs of rows. Centring makes its first eigenvalue zero.
    values, eigenvectors = np.linalg.eigh(centred_t.T @ centred_t)
    is_well_conditioned = values[1] > LEAST_TRUSTED_EIGENVALUE * values[-1]
    if is_well_conditioned:
        lengths = np.sqrt(values[1:])
        vectors = centred_t
        mixing = eigenvectors[:, 1:] / lengths
        coordinates_t = (eigenvectors[:, 1:] * lengths).T
    else:
        vectors = _axes_by_qr(centred_t) if objective.l2 else _axes_by_svd(centred_t)
        mixing = np.eye(vectors.shape[1])
        coordinates_t = vectors.T @ centred_t
    phi_t = np.vstack([np.ones(objective.points), coordinates_t])
    # The coordinates along the eigenvectors are uncorrelated already.
    reduced = replace(objective, phi_t=phi_t, whitens=not is_well_conditioned)
    return RowSpan(reduced, centre, spread, vectors, mixing)


def _axes_by_qr(centred_t: Floats) -> Floats:
    """With the largest functions first, the factorisation keeps the digits of the far smaller ones."""
    largest_first = np.argsort(-np.abs(centred_t).max(axis=1))
    # The centred rows add up to zero, so the last one adds nothing to the span.
    axes: Floats = np.linalg.qr(centred_t[largest_first, :-1]).Q[np.argsort(largest_first)]
    return axes


def _axes_by_svd(centred_t: Floats) -> Floats:
    """Repeated rows leave axes that are only round-off. With no penalty, a fit would make use of those."""
    axes, lengths, _ = np.linalg.svd(centred_t, full_matrices=False)
    needed: Floats = axes[:, lengths > REDUNDANT_LENGTH * lengths[0]]
    return needed
