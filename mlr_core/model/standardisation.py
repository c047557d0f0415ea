"""Coordinates in which the basis functions are centred and of size 1, but may still be correlated.

They cost one pass over Φ, whereas whitening costs NM² + M³ multiplications. If the functions are not much
correlated, conjugate gradients do about as well in them.
"""

from dataclasses import dataclass

import numpy as np

from mlr_core.arrays import Floats, in_blocks, lazy
from mlr_core.model.whitening import centre_and_spread, precision_for


@dataclass(frozen=True, eq=False)
class Standardisation:
    """It stands in for both `Whitening` and `Diagonalised`. `centre` and `spread` are 0 and 1 for φ₀."""

    original_t: Floats
    centre: Floats
    spread: Floats
    # This is the penalty's curvature along each coordinate.
    penalty: Floats

    @property
    def size(self) -> int:
        return len(self.centre)

    @lazy
    def phi(self) -> Floats:
        """N×M: the standardised basis functions."""
        phi_t: Floats = np.empty(self.original_t.shape, precision_for(self.original_t))
        for block in in_blocks(*self.original_t.shape):
            centred = self.original_t[block] - self.centre[block, None]
            np.divide(centred, self.spread[block, None], out=phi_t[block])
        return phi_t.T

    @property
    def term_sizes(self) -> Floats:
        """About how large each original basis function is."""
        return np.abs(self.centre) + self.spread

    def of_gradient(self, gradient: Floats) -> Floats:
        """The gradient with respect to the weights of the standardised functions."""
        centred: Floats = gradient - self.centre[:, None] * gradient[0]
        return centred / self.spread[:, None]

    def as_weights(self, coordinates: Floats) -> Floats:
        """The weights of the original functions that give the same activations."""
        weights = coordinates / self.spread[:, None]
        weights[0] -= self.centre @ weights
        return weights


def standardise(phi_t: Floats, l2: float, alike: bool) -> Standardisation:
    """With `alike`, all the functions are divided by one number, which keeps the angles between the rows."""
    centre, spread = centre_and_spread(phi_t[1:])
    if alike:
        spread = np.full(len(spread), np.sqrt(np.mean(spread**2)))
    # The penalty acts like one more point for each weight, as it does in whitening.
    spread = np.hypot(spread, np.sqrt(l2 / phi_t.shape[1]))
    return Standardisation(
        phi_t, np.append(0.0, centre), np.append(1.0, spread), np.append(0.0, l2 / spread**2)
    )
