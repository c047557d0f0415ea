"""Basis functions: how a point x becomes the vector φ(x), with φ₀ = 1."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.model.whitening import ROUND_OFF, centre_and_spread

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_POWERS = ("", "", "²", "³", "⁴", "⁵", "⁶")
_BINOMIALS = np.array([[math.comb(n, k) for k in range(7)] for n in range(7)])


def subscripted(symbol: str, number: int) -> str:
    return symbol + str(number).translate(_SUBSCRIPTS)


@dataclass(frozen=True, eq=False)
class Monomials:
    """φ_m = Π_d z_d ^ powers[m, d], where z = (x − centre) / spread."""

    centre: Floats
    spread: Floats
    powers: Ints
    symbol: str

    def __call__(self, X: Floats) -> Floats:
        phi_t = np.ones((len(self.powers), len(X)))
        for feature, powers in enumerate(self.powers.T):
            scaled = (X[:, feature] - self.centre[feature]) / self.spread[feature]
            for term in powers.nonzero()[0].tolist():
                phi_t[term] *= scaled ** int(powers[term])
        return phi_t

    def noise_in(self, phi_t: Floats) -> Floats:
        """How far each function may vary by round-off alone. Subtracting a far centre loses digits."""
        relative = self.powers @ (ROUND_OFF * (1 + np.abs(self.centre) / self.spread))
        noise: Floats = relative * np.maximum(-phi_t.min(axis=1), phi_t.max(axis=1))
        # Round-off in a feature by itself has been removed before it was scaled.
        noise[self.powers.sum(axis=1) <= 1] = 0
        return noise

    @property
    def names(self) -> list[str]:
        return [
            "".join(subscripted(self.symbol, d + 1) + _POWERS[p] for d, p in enumerate(term) if p) or "1"
            for term in self.powers
        ]

    def titles(self, features: Sequence[str]) -> list[str]:
        """The terms of `in_data_units`, in the features' own names."""
        return [
            " × ".join(name + _POWERS[p] for name, p in zip(features, term, strict=True) if p) or "intercept"
            for term in self.powers
        ]

    def in_data_units(self, weights: Floats) -> Floats:
        """The weights that give the same activations on unscaled x, by the binomial theorem."""
        converted, degrees = np.zeros(weights.shape), self.powers.sum(axis=1)
        for term, own in zip(self.powers, weights, strict=True):
            at = np.flatnonzero(term)
            scaled, raw = term[at], self.powers[:, at]
            factors = _BINOMIALS[scaled, raw] * (-self.centre[at]) ** np.maximum(scaled - raw, 0)
            is_part = raw.sum(axis=1) == degrees
            converted[is_part] += np.multiply.outer(
                (factors / self.spread[at] ** scaled).prod(axis=1)[is_part], own
            )
        return converted


@dataclass(frozen=True, eq=False)
class Bumps:
    """φ_m = exp(−½‖z − peaks[m − 1]‖²), where z = (x − centre) / spread."""

    centre: Floats
    spread: Floats
    peaks: Floats

    def __call__(self, X: Floats) -> Floats:
        scaled = (X - self.centre) / self.spread
        bumps = [np.exp(-0.5 * np.square(scaled - peak).sum(axis=1)) for peak in self.peaks]
        return np.stack([np.ones(len(X)), *bumps])

    @property
    def names(self) -> list[str]:
        return ["1", *(subscripted("g", m + 1) for m in range(len(self.peaks)))]

    def titles(self, features: Sequence[str]) -> list[str]:
        return ["intercept", *(f"bump {m + 1}" for m in range(len(self.peaks)))]

    def in_data_units(self, weights: Floats) -> Floats:
        """A bump's height has no units, so its weight is the same in any."""
        return weights


FeatureMap = Monomials | Bumps
"""A basis laid over one data set. Called on N×D points it returns Φᵀ."""


@dataclass(frozen=True)
class Polynomial:
    """Every product of the features up to `degree`: 1, x₁, x₂, x₁², x₁x₂, x₂², …"""

    degree: int

    def __post_init__(self) -> None:
        if not isinstance(self.degree, int | np.integer) or not 1 <= self.degree <= 6:
            raise ValueError(f"degree must be a whole number from 1 to 6, not {self.degree!r}.")


@dataclass(frozen=True)
class GaussianBumps:
    """`grid` bumps along each feature, spanning the training data, each one grid spacing wide."""

    grid: int = 4

    def __post_init__(self) -> None:
        if not isinstance(self.grid, int | np.integer) or self.grid < 2:
            raise ValueError(f"grid must be a whole number of at least 2, not {self.grid!r}.")


Basis = Polynomial | GaussianBumps
LINEAR = Polynomial(1)


def count_functions(basis: Basis, features: int) -> int:
    if isinstance(basis, GaussianBumps):
        return 1 + int(int(basis.grid) ** features)
    return math.comb(features + basis.degree, basis.degree)


def lay_over(basis: Basis, X: Floats, standardize: bool, counts: Ints | Floats | None = None) -> FeatureMap:
    features = X.shape[1]
    if isinstance(basis, GaussianBumps):
        # The grid stretches with the data, so standardising first would change nothing.
        span = np.ptp(X, axis=0)
        peaks = np.array(list(itertools.product(range(basis.grid), repeat=features)), dtype=np.float64)
        return Bumps(
            X.min(axis=0), np.where(span > 0, span, np.maximum(np.abs(X[0]), 1.0)) / (basis.grid - 1), peaks
        )
    products = (itertools.combinations_with_replacement(range(features), d) for d in range(basis.degree + 1))
    powers = np.zeros((count_functions(basis, features), features), dtype=np.intp)
    for term, factors in zip(powers, itertools.chain(*products), strict=True):
        for feature in factors:
            term[feature] += 1
    if standardize:
        centre, spread = centre_and_spread(X.T, counts)
        # A constant has no spread. Its own size keeps round-off in later rows small, in any units.
        spread = np.where((np.ptp(X, axis=0) == 0) & (centre != 0), np.abs(centre), spread)
        return Monomials(centre, spread, powers, "z")
    return Monomials(np.zeros(features), np.ones(features), powers, "x")
