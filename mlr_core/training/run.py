"""A finished run: an immutable value. Stepping through it is indexing."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlr_core.arrays import Floats, Ints, lazy
from mlr_core.data.dataset import DataError, Dataset
from mlr_core.metrics import confusion_matrix
from mlr_core.model.objective import Evaluation
from mlr_core.training.diagnosis import Status, diagnose
from mlr_core.training.loop import History
from mlr_core.training.problem import Problem
from mlr_core.training.solvers import SGD, Solver


class Leg(NamedTuple):
    """A stretch of a run under one solver."""

    solver: Solver
    first_step: int
    history: History


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What `fit` returns. Step 0 is the start, and negative steps count from the end."""

    _problem: Problem
    _legs: tuple[Leg, ...]
    _history: History

    @property
    def weights(self) -> Floats:
        """(steps + 1, M, K). They act on standardised features if the fit standardised."""
        return self._history.weights

    @property
    def losses(self) -> Floats:
        """(steps + 1,): the objective, penalty included."""
        return self._history.losses

    @property
    def steps(self) -> int:
        return len(self.losses) - 1

    @lazy
    def status(self) -> Status:
        """Decided on first use, because telling separable data apart can take a linear programme."""
        return diagnose(self._problem, self._legs[-1].solver, self._legs[-1].history)

    def gradient(self, step: int = -1) -> Floats:
        """M×K, of the whole objective."""
        return self._at(step).gradient

    def hessian(self, step: int = -1) -> Floats:
        """KM×KM, in the order of `W.T.ravel()`."""
        return self._problem.objective.hessian(self._at(step).outputs)

    def confusion(self, step: int = -1, data: Dataset | None = None) -> Ints:
        """K×K with true classes as rows, on the training data or on other `data`."""
        classes = self._problem.data.classes
        data = data or self._problem.data
        if unknown := set(data.classes) - set(classes):
            raise DataError(f"The run was not trained on class “{min(unknown)}”. Remove its rows.")
        true = np.array([classes.index(name) for name in data.classes])[data.y]
        return confusion_matrix(true, self.predict(data.X, step), len(classes))

    def predict(self, X: ArrayLike, step: int = -1) -> Ints:
        """Positions in `data.classes`, for points in the data's own units. A tie goes to the first."""
        predicted: Ints = self._activations(X, step).argmax(axis=0)
        return predicted

    def predict_proba(self, X: ArrayLike, step: int = -1) -> Floats:
        """N×K class probabilities, for points in the data's own units."""
        loss = self._problem.objective.loss
        if not loss.gives_probabilities:
            raise ValueError("Least squares gives no probabilities. Use predict, or the cross-entropy loss.")
        return loss.outputs(self._activations(X, step)).T

    def __repr__(self) -> str:
        return f"Run({self.steps} steps, final loss {self.losses[-1]:.6g})"

    def _at(self, step: int) -> Evaluation:
        return self._problem.objective.evaluate(self.weights[step])

    def _activations(self, X: ArrayLike, step: int) -> Floats:
        points, features = np.atleast_2d(np.asarray(X, dtype=np.float64)), self._problem.data.X.shape[1]
        if points.shape[1:] != (features,) or not np.isfinite(points).all():
            raise DataError(
                f"X has shape {points.shape}. Give finite numbers, N rows by {features} features."
            )
        weights: Floats = self.weights[step]
        return weights.T @ self._problem.features(points)

    def _leg(self, step: int) -> Leg:
        """The leg that takes the step from `step` to `step + 1`."""
        return next(leg for leg in reversed(self._legs) if leg.first_step <= step)

    def _batch(self, step: int) -> Ints | None:
        """The rows that the step leaving `step` looks at, if it is an SGD step."""
        solver, first_step, _ = self._leg(step)
        if step == self.steps or not isinstance(solver, SGD):
            return None
        return solver._batch(step - first_step, len(self._problem.data))
