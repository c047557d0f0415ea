"""Basis functions: how a point x becomes the vector φ(x), with φ₀ = 1."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlr_core.arrays import Floats, Ints, lazy
from mlr_core.model.whitening import ROUND_OFF, centre_and_spread

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# The exponent that is written for each power. The powers 0 and 1 need none.
_EXPONENTS = ("", "", "²", "³", "⁴", "⁵", "⁶")
# `_BINOMIALS[n, k]` is "n choose k", up to the highest degree.
_BINOMIALS = np.array([[math.comb(n, k) for k in range(7)] for n in range(7)])


def subscripted(symbol: str, number: int) -> str:
    return symbol + str(number).translate(_SUBSCRIPTS)


@dataclass(frozen=True, eq=False)
class Monomials:
    """φ_m = Π_d z_d ^ powers[m, d], where z = (x − centre) / spread."""

    centre: Floats
    spread: Floats
    degree: int
    symbol: str

    @lazy
    def terms(self) -> list[tuple[int, ...]]:
        """The features that each term multiplies, such as (0, 0, 1) for z₁²z₂, in order of degree."""
        features = range(len(self.centre))
        by_degree = (itertools.combinations_with_replacement(features, n) for n in range(self.degree + 1))
        return list(itertools.chain.from_iterable(by_degree))

    @lazy
    def powers(self) -> Ints:
        """M×D: the power of each feature in each term. A linear model avoids it, because D may be large."""
        return np.array(
            [np.bincount(np.array(term, np.intp), minlength=len(self.centre)) for term in self.terms]
        )

    def __call__(self, X: Floats) -> Floats:
        if self.degree == 1:
            phi_t = np.empty((1 + X.shape[1], len(X)))
            phi_t[0] = 1
            np.subtract(X.T, self.centre[:, None], out=phi_t[1:])
            phi_t[1:] /= self.spread[:, None]
            return phi_t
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
        # The linear terms have no noise left, because each feature was cleaned before it was scaled.
        noise[self.powers.sum(axis=1) <= 1] = 0
        return noise

    @property
    def names(self) -> list[str]:
        symbols = [subscripted(self.symbol, feature + 1) for feature in range(len(self.centre))]
        return ["".join(_factors(symbols, term)) or "1" for term in self.terms]

    def titles(self, features: Sequence[str]) -> list[str]:
        """The terms of `in_data_units`, in the features' own names."""
        return [" × ".join(_factors(features, term)) or "intercept" for term in self.terms]

    def in_data_units(self, weights: Floats) -> Floats:
        """The weights that give the same activations on unscaled x, by the binomial theorem."""
        if self.degree == 1:
            slopes = weights[1:] / self.spread[:, None]
            return np.vstack([weights[0] - self.centre @ slopes, slopes])
        converted = np.zeros(weights.shape)
        degrees = self.powers.sum(axis=1)
        for term, term_weights in zip(self.powers, weights, strict=True):
            # ((x − c) / s)ⁿ = Σ_k C(n, k) xᵏ (−c)ⁿ⁻ᵏ / sⁿ, for each feature that is in this term.
            features = np.flatnonzero(term)
            n = term[features]
            k = self.powers[:, features]
            factors = _BINOMIALS[n, k] * (-self.centre[features]) ** np.maximum(n - k, 0)
            shares = (factors / self.spread[features] ** n).prod(axis=1)
            # The expansion holds only the terms that have no other feature in them.
            is_in_expansion = k.sum(axis=1) == degrees
            converted[is_in_expansion] += np.multiply.outer(shares[is_in_expansion], term_weights)
        return converted


def _factors(names: Sequence[str], term: tuple[int, ...]) -> list[str]:
    """The factors of one term as they are written, such as ["x₁²", "x₂"]."""
    return [names[feature] + _EXPONENTS[term.count(feature)] for feature in dict.fromkeys(term)]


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


# A feature map is a basis that has been fitted to one data set. Called on N×D points, it returns Φᵀ.
FeatureMap = Monomials | Bumps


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


def fit_feature_map(
    basis: Basis, X: Floats, standardize: bool, counts: Ints | Floats | None = None
) -> FeatureMap:
    """The basis, with its centre and spread taken from the training points X."""
    if isinstance(basis, GaussianBumps):
        # The grid stretches with the data, so standardising first would change nothing.
        return _bumps_over(X, basis.grid)
    features = X.shape[1]
    if not standardize:
        return Monomials(np.zeros(features), np.ones(features), basis.degree, "x")
    centre, spread = centre_and_spread(X.T, counts)
    # A constant feature has no spread, so it is divided by its own size. That keeps the round-off in new
    # rows small, in any units.
    is_constant = np.ptp(X, axis=0) == 0
    spread = np.where(is_constant & (centre != 0), np.abs(centre), spread)
    return Monomials(centre, spread, basis.degree, "z")


def _bumps_over(X: Floats, grid: int) -> Bumps:
    span = np.ptp(X, axis=0)
    # A constant feature has no span, so its own size stands in for one.
    span = np.where(span > 0, span, np.maximum(np.abs(X[0]), 1.0))
    peaks = np.array(list(itertools.product(range(grid), repeat=X.shape[1])), dtype=np.float64)
    return Bumps(X.min(axis=0), span / (grid - 1), peaks)
