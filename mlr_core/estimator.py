"""The lab's model as a scikit-learn classifier, for pipelines and searches. `fit` does all the training."""

import warnings
from dataclasses import asdict, is_dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlr_core.arrays import Floats
from mlr_core.data.dataset import LARGEST_TOTAL, Dataset
from mlr_core.model.softmax import log_softmax, softmax
from mlr_core.training.diagnosis.status import Status
from mlr_core.training.fit import fit
from mlr_core.training.options import check_l2
from mlr_core.training.solvers.base import Solver

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_array, check_is_fitted, validate_data
except ImportError:
    raise ImportError('SoftmaxRegression needs scikit-learn: pip install "scikit-learn>=1.6.1"') from None

__all__ = ["SoftmaxRegression"]

# scikit-learn names a setting of the solver like this: solver__learning_rate.
_OF_SOLVER = "solver__"
# scikit-learn expects weighted rows and repeated rows to agree to nine decimals. The default solver may take
# another route for each, so it aims below `tol`, which costs at most about one more step.
_DEFAULT_SOLVERS_MARGIN = 0.01
_REMEDIES = {
    Status.MAX_STEPS: "Raise max_steps, scale the features, or use the default solver.",
    Status.OSCILLATING: "Lower the learning rate, or scale the features.",
    Status.DIVERGED: "Lower the learning rate, or use the default solver.",
    Status.SEPARABLE: "There is no optimum without a penalty, so give an l2 above 0.",
}


class SoftmaxRegression(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Multiclass logistic regression that keeps every step of its fit.

    The parameters are those of `mlr_core.fit`. `l2` is `LogisticRegression`'s 1/C, or 2/C for two classes.
    `solver` is one such as `GradientDescent(0.1)`, or None for the quickest.

    Fitting sets `classes_`, `coef_`, `intercept_`, `n_iter_`, `n_features_in_` and, for named columns,
    `feature_names_in_`. It also sets `run_`, the whole Run, which `mlr_core.player` plays.
    """

    def __init__(
        self, l2: float = 1.0, solver: Solver | None = None, max_steps: int = 300, tol: float = 1e-8
    ) -> None:
        self.l2 = l2
        self.solver = solver
        self.max_steps = max_steps
        self.tol = tol

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """A row of weight 0 is left out, and so is a class that has only such rows."""
        check_l2(self.l2)
        points, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        counts = None
        l2 = self.l2
        if sample_weight is not None:
            weights = _checked_weights(sample_weight, len(points))
            points = points[weights > 0]
            labels = labels[weights > 0]
            # A Dataset limits its total. Dividing the weights and the penalty alike keeps the same optimum.
            divisor = 1.0 if weights.sum() <= LARGEST_TOTAL else float(weights.mean())
            counts = weights[weights > 0] / divisor
            l2 = l2 / divisor
        classes = np.unique(labels)
        names = getattr(self, "feature_names_in_", None)
        data = Dataset(points, labels, names, counts=counts, classes=classes.tolist())
        tol = self.tol * _DEFAULT_SOLVERS_MARGIN if self.solver is None else self.tol
        self.run_ = fit(data, self.solver, l2=l2, max_steps=self.max_steps, tol=tol)

        weights_t = self.run_.weights[-1].T
        if len(classes) == 2:
            # For two classes scikit-learn has one row of weights, for the log odds of the second.
            weights_t = weights_t[1:] - weights_t[:1]
        self.classes_ = classes
        self.intercept_ = weights_t[:, 0].copy()
        self.coef_ = weights_t[:, 1:].copy()
        self.n_iter_ = np.array([self.run_.steps])
        status = self.run_.status
        if status != Status.CONVERGED:
            message = f"The fit did not converge: after {self.run_.steps} steps its status is {status}."
            warnings.warn(f"{message} {_REMEDIES[status]}", ConvergenceWarning, stacklevel=2)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """The N×K activations, or for two classes, the N log odds of the second."""
        activations = self._activations(X)
        return activations[:, 1] if len(self.classes_) == 2 else activations

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        positions = self._activations(X).argmax(axis=1)
        predicted: NDArray[Any] = self.classes_[positions]
        return predicted

    def predict_proba(self, X: ArrayLike) -> Floats:
        return softmax(self._activations(X))

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        return log_softmax(self._activations(X))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        parameters: dict[str, Any] = super().get_params(deep)
        if deep and isinstance(self.solver, Solver) and is_dataclass(self.solver):
            parameters |= {_OF_SOLVER + name: value for name, value in asdict(self.solver).items()}
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        """A solver is frozen, so setting `solver__learning_rate` replaces it with a changed copy."""
        of_solver = {name: value for name, value in parameters.items() if name.startswith(_OF_SOLVER)}
        super().set_params(**{name: value for name, value in parameters.items() if name not in of_solver})
        for name, value in of_solver.items():
            if name not in self.get_params() or not is_dataclass(self.solver):
                raise ValueError(f"Invalid parameter {name!r}: solver={self.solver!r} has no such setting.")
            self.solver = replace(self.solver, **{name.removeprefix(_OF_SOLVER): value})
        return self

    def _activations(self, X: ArrayLike) -> Floats:
        """N×K. With two classes, the first column is all zeros."""
        check_is_fitted(self, "coef_")
        points = validate_data(self, X, dtype=np.float64, reset=False)
        activations: Floats = points @ self.coef_.T + self.intercept_
        if len(self.classes_) == 2:
            return np.column_stack([np.zeros(len(points)), activations])
        return activations


def _checked_weights(sample_weight: ArrayLike, rows: int) -> Floats:
    given = np.full(rows, sample_weight) if np.isscalar(sample_weight) else sample_weight
    weights: Floats = check_array(given, dtype=np.float64, ensure_2d=False, input_name="sample_weight")
    if weights.shape != (rows,):
        raise ValueError(
            f"sample_weight has the shape {weights.shape}. Give one for each of the {rows} rows."
        )
    if (weights < 0).any() or not weights.any():
        raise ValueError("No sample weight may be negative, and at least one weight must be above zero.")
    return weights
