"""Data and a model: everything that is known before a solver is chosen."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from mlr_core.arrays import Floats, lazy
from mlr_core.data.dataset import DataError, Dataset
from mlr_core.data.outliers import wild_cells
from mlr_core.model.basis import LINEAR, Basis, FeatureMap, Monomials, count_functions, lay_over
from mlr_core.model.curvature import Spectrum, local_edges, spectrum
from mlr_core.model.losses import LOSSES, LossName
from mlr_core.model.objective import MOST_HESSIAN_WEIGHTS, Evaluation, Objective
from mlr_core.model.softmax import one_hot_t
from mlr_core.model.whitening import centre_and_spread, without_round_off
from mlr_core.training.diagnosis.separability import has_a_separable_class, is_separable
from mlr_core.training.solvers.base import Solver
from mlr_core.training.solvers.optimum import optimum

Reduction = Literal["mean", "sum"]
ClassWeight = Literal["balanced"] | None
# Whitening takes the eigenvalues of an M×M matrix.
MAX_FUNCTIONS = 5000
# Of Φ, where a basis makes it wider than the data: 3.2 GB.
_MOST_VALUES = 4e8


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
        return self.objective.steepness(self.best.gradient) < 1e-6

    @lazy
    def best(self) -> Evaluation:
        """Where damped Newton ends: the optimum, or for separable data a loss next to the infimum.

        A large basis on nearly separable classes can leave it short of either, unless there is L2.
        """
        start = np.zeros(self.objective.shape)
        return self.objective.evaluate(optimum(self.objective, start, 1e-10, "Finding the optimum"))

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
        return float(self.objective.evaluate(np.zeros(self.objective.shape)).loss)

    @lazy
    def safe_rate(self) -> float:
        """2 / the most curvature there can be anywhere."""
        objective = self.objective
        rooted_t = objective.weighted(objective.phi_t, 0.5)
        bound = objective.loss.curvature_bound * (rooted_t @ rooted_t.T)
        return float(2 / (objective.scale * np.linalg.eigvalsh(bound + np.diagflat(objective.penalty))[-1]))

    @lazy
    def limits(self) -> RateLimits:
        if self.separable:
            return RateLimits(self.safe_rate, None)
        if self.objective.is_too_large_for_hessian:
            edge = float(local_edges(self.objective, self.best.weights[None])[0])
        else:
            edge = float(2 / np.linalg.eigvalsh(self.objective.hessian(self.best.outputs_t))[-1].clip(1e-300))
        # For least squares the two are equal, and round-off must not put the safe rate above the edge.
        return RateLimits(min(self.safe_rate, edge), edge)

    def edge_for(self, solver: Solver) -> float | None:
        return self.limits.edge and solver.edge(self.limits.edge)

    def objective_on(self, rows: Dataset) -> Objective:
        """The mean loss on other rows, with the training data's scaling, and no penalty or class weights."""
        targets_t = one_hot_t(rows.y, len(rows.classes))
        return Objective(
            self.features(rows.X), targets_t, self.objective.loss, 0.0, True, None, _row_weights(rows, None)
        )

    @lazy
    def scoring(self) -> Objective:
        """`objective_on` the training rows."""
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


def check_options(l2: float, reduction: Reduction) -> None:
    if isinstance(l2, str | list | tuple | None) or not 0 <= l2 < np.inf:
        raise ValueError(f"l2 must be 0 or more, not {l2!r}.")
    if reduction not in ("mean", "sum"):
        raise ValueError(f'reduction must be "mean" or "sum", not {reduction!r}.')


def build_problem(
    data: Dataset,
    *,
    l2: float = 0.0,
    reduction: Reduction = "mean",
    standardize: bool = False,
    basis: Basis | None = None,
    loss: LossName = "cross_entropy",
    class_weight: ClassWeight = None,
    max_weights: float = np.inf,
) -> Problem:
    if not isinstance(data, Dataset):
        raise TypeError(
            f"The data must be a Dataset, such as Dataset(X, labels), not a {type(data).__name__}."
        )
    check_options(l2, reduction)
    if loss not in LOSSES:
        raise ValueError(f'loss must be "cross_entropy", "one_vs_rest" or "squared", not {loss!r}.')
    if class_weight not in (None, "balanced"):
        raise ValueError(f'class_weight must be None or "balanced", not {class_weight!r}.')
    basis = basis or LINEAR
    classes, size = len(data.classes), count_functions(basis, data.X.shape[1])
    count = f"{size:,}" if size < 1e9 else "billions of"
    if classes * size > max_weights:
        raise DataError(
            f"{classes} classes × {count} basis functions make more than "
            f"the {max_weights:,} weights allowed. Choose fewer features, a smaller basis or fewer classes."
        )
    most = min(MAX_FUNCTIONS, max(int(_MOST_VALUES / len(data)), 1 + data.X.shape[1]))
    if size > most:
        raise DataError(
            f"The model has {count} basis functions, and {most:,} are allowed with {len(data):,} rows. "
            "Choose fewer features or a smaller basis."
        )
    X = without_round_off(data.X.T).T
    features = lay_over(basis, X, standardize, data.counts)
    targets_t = one_hot_t(data.y, classes)
    usual = None
    # Among hundreds of features, such as pixels, most rows have some value that is far from the rest.
    if classes * size <= MOST_HESSIAN_WEIGHTS:
        wild = np.asarray(wild_cells(X).any(axis=1))
        usual = ~wild if 0 < wild.mean() < 0.5 else None
    with np.errstate(over="ignore", invalid="ignore"):
        phi_t = features(X)
    if not np.abs([phi_t.min(), phi_t.max()]).max() < 1e125:
        raise DataError("Powers of such large features overflow. Standardise them, or lower the degree.")
    if isinstance(features, Monomials) and features.powers.max() > 1:
        # Two doses standardise to −1 and 1, so their square is constant but for round-off.
        phi_t = without_round_off(phi_t, features.noise_in(phi_t))
    row_weights = _row_weights(data, class_weight)
    objective = Objective(phi_t, targets_t, LOSSES[loss], float(l2), reduction == "mean", usual, row_weights)
    return Problem(data, features, objective, is_balanced=class_weight is not None)


def _row_weights(data: Dataset, class_weight: ClassWeight) -> Floats | None:
    """s_n: a row's count, and if balanced, times N / (K × the points of its class)."""
    counts = None if data.counts is None else data.counts.astype(np.float64)
    if class_weight is None:
        return counts
    totals = np.bincount(data.y, counts, len(data.classes))
    balancing: Floats = float(totals.sum()) / np.count_nonzero(totals) / totals[data.y]
    return balancing if counts is None else balancing * counts
