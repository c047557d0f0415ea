"""Data and a model: everything that is known before a solver is chosen."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Unpack

import numpy as np

from mlr_core.arrays import Floats, Mask, lazy
from mlr_core.data.dataset import DataError, Dataset
from mlr_core.data.outliers import outlying_cells
from mlr_core.model.basis import LINEAR, Basis, FeatureMap, Monomials, count_functions, fit_feature_map
from mlr_core.model.curvature import Spectrum, local_edges, spectrum
from mlr_core.model.losses import LOSSES
from mlr_core.model.objective import MOST_HESSIAN_WEIGHTS, Evaluation, Objective
from mlr_core.model.softmax import one_hot_t
from mlr_core.model.whitening import centre_and_spread, without_round_off
from mlr_core.training.diagnosis.separability import has_a_separable_class, is_separable
from mlr_core.training.options import (
    ClassWeight,
    ObjectiveOptions,
    check_l2_and_reduction,
    takes_options,
    with_defaults,
)
from mlr_core.training.solvers.base import Solver
from mlr_core.training.solvers.optimum import optimum

# Whitening takes the eigenvalues of an M×M matrix. Only a linear model may have more functions than this, and
# only with at most this many rows, because the matrix is then N×N.
MAX_FUNCTIONS = 5000
# A basis may widen Φ beyond the data only up to this many values, which take 3.2 GB.
_MOST_PHI_VALUES = 4e8
# The products of larger values of Φ would overflow.
_LARGEST_PHI = 1e125
# A tiny loss counts as optimal if it is within this share of the lowest.
_TINY_LOSS_MARGIN = 1e-3


class RateLimits(NamedTuple):
    """Below `safe` every gradient step lowers the loss. Above `edge` a run cannot settle.

    `edge` is None for separable data, which have no optimum to settle on.
    """

    safe: float
    edge: float | None


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset
    features: FeatureMap
    objective: Objective
    is_balanced: bool = False

    def require_hessian(self, what: str, remedy: str = "Choose") -> None:
        if self.objective.is_too_large_for_hessian:
            size, classes = self.objective.shape
            raise DataError(
                f"{what} forms the Hessian, which allows {MOST_HESSIAN_WEIGHTS:,} weights. {classes} classes "
                f"× {size:,} basis functions make more. {remedy} fewer features, a smaller basis or fewer "
                "classes."
            )

    @property
    def best_is_certain(self) -> bool:
        """Whether the search for `best` ended where the gradient is next to zero."""
        return self.objective.steepness(self.best.gradient) < 1e-6

    @lazy
    def best(self) -> Evaluation:
        """Where damped Newton ends: the optimum, or for separable data a loss next to the infimum.

        Without a penalty, a large basis on nearly separable classes can make the search stop short.
        """
        start = np.zeros(self.objective.shape)
        return self.objective.evaluate(optimum(self.objective, start, 1e-10, "Finding the optimum"))

    def hides_a_gap(self, weights: Floats, loss: Floats) -> bool:
        """Whether a penalised loss is so tiny that its gradient looks flat, although it is not the lowest."""
        if not self.objective.is_tiny(loss):
            return False
        exact = replace(self.objective, is_quick=True)
        lowest = exact.evaluate(self.best.weights).loss
        return bool(exact.evaluate(weights).loss > (1 + _TINY_LOSS_MARGIN) * lowest)

    @lazy
    def separable(self) -> bool:
        if self.objective.l2 or not self.objective.loss.gives_probabilities:
            return False
        if self.objective.loss.is_softmax:
            return is_separable(self.objective, self.best)
        return has_a_separable_class(self.objective, self.best)

    @lazy
    def best_spectrum(self) -> Spectrum:
        self.require_hessian("The landscape")
        return spectrum(self.objective, self.best.outputs_t)

    @lazy
    def guessing_loss(self) -> float:
        """The loss at W = 0, where every class gets the same output."""
        return float(self.objective.evaluate(np.zeros(self.objective.shape)).loss)

    @lazy
    def safe_rate(self) -> float:
        """2 / λ, where λ bounds the Hessian's eigenvalues at all weights."""
        objective = self.objective
        weighted_phi_t = objective.weighted(objective.phi_t, 0.5)
        if not objective.whitens:
            # The triangle of a QR factorisation has the same products of rows, in only N functions.
            weighted_phi_t = np.vstack([weighted_phi_t[0], np.linalg.qr(weighted_phi_t[1:], mode="r")])
        bound = objective.loss.curvature_bound * (weighted_phi_t @ weighted_phi_t.T)
        largest = np.linalg.eigvalsh(bound + np.diagflat(objective.penalty[: len(bound)]))[-1]
        return float(2 / (objective.scale * largest))

    @lazy
    def limits(self) -> RateLimits:
        if self.separable:
            return RateLimits(self.safe_rate, None)
        if self.objective.is_too_large_for_hessian:
            edge = float(local_edges(self.objective, self.best.weights[None])[0])
        else:
            largest = np.linalg.eigvalsh(self.objective.hessian(self.best.outputs_t))[-1]
            edge = float(2 / max(largest, 1e-300))
        # For least squares the safe rate equals the edge, and round-off must not put it above the edge.
        return RateLimits(min(self.safe_rate, edge), edge)

    def edge_for(self, solver: Solver) -> float | None:
        if self.limits.edge is None:
            return None
        return solver.edge(self.limits.edge)

    def objective_on(self, rows: Dataset) -> Objective:
        """The mean loss on other rows, with the training data's scaling, and no penalty or class weights."""
        return Objective(
            phi_t=self.features(rows.X),
            targets_t=one_hot_t(rows.y, len(rows.classes)),
            loss=self.objective.loss,
            l2=0.0,
            averaged=True,
            row_weights=_row_weights(rows, None),
        )

    @lazy
    def scoring(self) -> Objective:
        """The mean loss on the training rows, with no penalty or class weights."""
        return replace(self.objective, l2=0.0, averaged=True, row_weights=_row_weights(self.data, None))

    def random_weights(self, seed: int, alike: bool = False) -> Floats:
        """Weights sized to the features, so that the first boundaries cross the data in any units.

        Features that are `alike`, such as pixels, all get one size.
        """
        size, classes = self.objective.shape
        weights: Floats = np.random.default_rng(seed).standard_normal((size, classes)) * np.sqrt(3 / size)
        centre, spread = centre_and_spread(self.objective.phi_t[1:])
        weights[1:] /= 1.5 if alike else np.maximum(spread, 1e-30)[:, None]
        weights[0] -= centre @ weights[1:]
        return weights


@takes_options
def build_problem(
    data: Dataset, *, max_weights: float = np.inf, **options: Unpack[ObjectiveOptions]
) -> Problem:
    if not isinstance(data, Dataset):
        raise TypeError(
            f"The data must be a Dataset, such as Dataset(X, labels), not a {type(data).__name__}."
        )
    options = with_defaults(options)
    _check_values(options)
    basis = options["basis"] or LINEAR
    _check_size(data, basis, max_weights)

    X = without_round_off(data.X.T).T
    features = fit_feature_map(basis, X, options["standardize"], data.counts)
    phi_t = _design_matrix_t(features, X)
    objective = Objective(
        phi_t=phi_t,
        targets_t=one_hot_t(data.y, len(data.classes)),
        loss=LOSSES[options["loss"]],
        l2=float(options["l2"]),
        averaged=options["reduction"] == "mean",
        inliers=_inliers(X, weight_count=len(phi_t) * len(data.classes)),
        row_weights=_row_weights(data, options["class_weight"]),
    )
    if objective.is_wide and objective.is_too_large_for_hessian:
        # Whitening would cost M³, and nothing that needs it is offered for such a model.
        objective = replace(objective, whitens=False)
    return Problem(data, features, objective, is_balanced=options["class_weight"] is not None)


def _check_values(options: ObjectiveOptions) -> None:
    check_l2_and_reduction(options["l2"], options["reduction"])
    if options["loss"] not in LOSSES:
        raise ValueError(
            f'loss must be "cross_entropy", "one_vs_rest" or "squared", not {options["loss"]!r}.'
        )
    if options["class_weight"] not in (None, "balanced"):
        raise ValueError(f'class_weight must be None or "balanced", not {options["class_weight"]!r}.')


def _check_size(data: Dataset, basis: Basis, max_weights: float) -> None:
    classes = len(data.classes)
    size = count_functions(basis, data.X.shape[1])
    count = f"{size:,}" if size < 1e9 else "billions of"
    if classes * size > max_weights:
        raise DataError(
            f"{classes} classes × {count} basis functions make more than "
            f"the {max_weights:,} weights allowed. Choose fewer features, a smaller basis or fewer classes."
        )
    linear_size = 1 + data.X.shape[1]
    most = min(MAX_FUNCTIONS, max(int(_MOST_PHI_VALUES / len(data)), linear_size))
    if size > most and not (basis == LINEAR and len(data) <= MAX_FUNCTIONS):
        raise DataError(
            f"The model has {count} basis functions, and {most:,} are allowed with {len(data):,} rows. "
            "Choose fewer features or a smaller basis."
        )


def _inliers(X: Floats, weight_count: int) -> Mask | None:
    """The rows with no outlying value, or None if all the rows are to be treated alike."""
    # Among hundreds of features, such as pixels, most rows have some value that is far from the rest.
    if weight_count > MOST_HESSIAN_WEIGHTS:
        return None
    suspects = _may_have_wild_values(X)
    if not suspects.any():
        return None
    is_outlier = np.asarray(outlying_cells(X[:, suspects]).any(axis=1))
    return ~is_outlier if 0 < is_outlier.mean() < 0.5 else None


def _may_have_wild_values(X: Floats) -> Mask:
    """For each feature. Counting is many times quicker than the quantiles that `outlying_cells` needs.

    If an eighth of the values lie on either side of a band that is a sixteenth of their range wide, then
    their middle 80% are wider than that band, and no value can be 20 such widths away.
    """
    mean = X.mean(axis=0)
    half_band = np.ptp(X, axis=0) / 32
    below = (mean - half_band > X).sum(axis=0, dtype=np.int32)
    above = (mean + half_band < X).sum(axis=0, dtype=np.int32)
    suspects: Mask = np.minimum(below, above) <= len(X) / 8 + 1
    return suspects


def _design_matrix_t(features: FeatureMap, X: Floats) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        phi_t = features(X)
    if not np.abs([phi_t.min(), phi_t.max()]).max() < _LARGEST_PHI:
        raise DataError("Powers of such large features overflow. Standardise them, or lower the degree.")
    if isinstance(features, Monomials) and features.degree > 1:
        # A feature with two values can standardise to −1 and 1. Its square is then constant, except for
        # round-off, which whitening would magnify.
        phi_t = without_round_off(phi_t, features.noise_in(phi_t))
    return phi_t


def _row_weights(data: Dataset, class_weight: ClassWeight) -> Floats | None:
    """s_n: a row's count, and if balanced, times N / (K × the points of its class)."""
    counts = None if data.counts is None else data.counts.astype(np.float64)
    if class_weight is None:
        return counts
    totals = np.bincount(data.y, counts, len(data.classes))
    balancing: Floats = float(totals.sum()) / np.count_nonzero(totals) / totals[data.y]
    return balancing if counts is None else balancing * counts
