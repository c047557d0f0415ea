"""The small problems on which a student's functions are tried."""

from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Mask
from mlr_core.training.options import Reduction

# The N, M and K of each problem all differ, so that no transposed matrix fits by luck.
_SHAPES = ((5, 3, 4), (7, 4, 3), (6, 5, 2))
_LARGE_ACTIVATION = 1500
# The effect of a smaller penalty would be lost in the tolerance of a comparison.
_VISIBLE_L2 = 0.01
# A smaller penalty shows only with weights that are too large for single precision.
LEAST_L2 = 1e-15


class Trial(NamedTuple):
    """One problem. `divisor` is N for the mean loss, and 1 for the summed loss."""

    W: Floats
    Phi: Floats
    T: Floats
    l2: float
    divisor: int

    @property
    def A(self) -> Floats:
        return self.Phi @ self.W

    @property
    def is_bias(self) -> Mask:
        """An M×1 column that is True in row 0, where W holds the biases."""
        is_row_0: Mask = np.arange(len(self.W))[:, None] == 0
        return is_row_0

    def magnified(self) -> "Trial":
        """The same activations from larger weights on smaller features, so that a small penalty shows."""
        factors = np.where(self.is_bias, 1, _VISIBLE_L2 / self.l2)
        return self._replace(W=self.W * factors, Phi=self.Phi / factors.T)

    def with_large_activations(self) -> list["Trial"]:
        """Three variants: all activations shifted up, all shifted down, and all stretched far apart."""
        shift = self.is_bias * _LARGE_ACTIVATION
        stretched = self.W * _LARGE_ACTIVATION / np.abs(self.A).max()
        return [self._replace(W=W) for W in (self.W + shift, self.W - shift, stretched)]


def small_trials(l2: float = 0.0, reduction: Reduction = "mean") -> list[Trial]:
    trials = []
    for points, size, classes in _SHAPES:
        rng = np.random.default_rng((points, size, classes))
        Phi = np.column_stack([np.ones(points), rng.normal(0.4, 1, (points, size - 1))])
        W = rng.normal(0, 0.8, (size, classes))
        # These labels give the classes unequal sizes, so that no mistake cancels out by symmetry.
        labels = np.arange(points) ** 2 // 2 % classes
        divisor = points if reduction == "mean" else 1
        trials.append(Trial(W, Phi, np.eye(classes)[labels], l2, divisor))
    if LEAST_L2 < l2 < _VISIBLE_L2:
        trials.append(trials[0].magnified())
    return trials
