"""A finished run as the rest of the package sees it: an immutable value. Stepping through it is indexing."""

from dataclasses import dataclass
from typing import NamedTuple

from mlr_core.arrays import Floats, Ints, lazy
from mlr_core.data.dataset import DataError, Dataset, copies
from mlr_core.metrics import confusion_matrix
from mlr_core.model.objective import Evaluation
from mlr_core.training.diagnosis.pace import Convergence, Pace, convergence
from mlr_core.training.diagnosis.status import Status, diverged
from mlr_core.training.problem import Problem
from mlr_core.training.solvers.base import Solver
from mlr_core.training.solvers.loop import DEFAULT_TOLERANCE, History, descend
from mlr_core.training.solvers.methods import Newton, NewtonCG
from mlr_core.training.solvers.optimum import search

# A run may keep this many weights over all its steps, which take 800 MB.
_MOST_STORED_WEIGHTS = 100_000_000


class Leg(NamedTuple):
    """A stretch of a run under one solver."""

    solver: Solver
    first_step: int
    history: History


@dataclass(frozen=True, eq=False)
class Trajectory:
    problem: Problem
    legs: tuple[Leg, ...]
    history: History

    @property
    def weights(self) -> Floats:
        """(steps + 1, M, K). The weights act on standardised features if the fit standardised."""
        return self.history.weights

    @property
    def losses(self) -> Floats:
        """(steps + 1,): the objective, penalty included."""
        return self.history.losses

    @property
    def steps(self) -> int:
        return len(self.losses) - 1

    @lazy
    def status(self) -> Status:
        """How the run ended. It is computed on first use, because it can take a linear program."""
        solver, _, history = self.legs[-1]
        if diverged(self.problem, solver, history):
            return Status.DIVERGED
        # On separable data the gradient vanishes with no optimum, so separability is tested first.
        if self.problem.separable:
            return Status.SEPARABLE
        if history.stop == "flat" and not self.problem.hides_a_gap(self.weights[-1], self.losses[-1]):
            return Status.CONVERGED
        return Status.OSCILLATING if self.convergence.pace == Pace.BOUNCES else Status.MAX_STEPS

    @lazy
    def convergence(self) -> Convergence:
        return convergence(self.problem, self.legs[-1].solver, self.legs[-1].history)

    def at(self, step: int) -> Evaluation:
        return self.problem.objective.evaluate(self.weights[step])

    def hessian(self, step: int = -1) -> Floats:
        """The KM×KM Hessian, in the order of `W.T.ravel()`."""
        self.problem.require_hessian("This")
        return self.problem.objective.hessian(self.at(step).outputs_t)

    def activations_t(self, X: Floats, step: int) -> Floats:
        weights: Floats = self.weights[step]
        return weights.T @ self.problem.features(X)

    def confusion(self, step: int = -1, data: Dataset | None = None) -> Ints:
        """On the training data, or on other `data` that have the same classes."""
        rows = data or self.problem.data
        predicted = self.activations_t(rows.X, step).argmax(axis=0)
        return confusion_matrix(rows.y, predicted, len(rows.classes), copies(rows))

    def leg(self, step: int) -> Leg:
        """The leg that takes the step from `step` to `step + 1`."""
        return next(leg for leg in reversed(self.legs) if leg.first_step <= step)

    def batch(self, step: int) -> Ints | None:
        """The rows that the step leaving `step` looks at, if it picks any."""
        solver, first_step, _ = self.leg(step)
        return None if step == self.steps else solver.batch(step - first_step, len(self.problem.data))

    def resumed(self, solver: Solver, max_steps: int) -> "Trajectory":
        """Go on from the end with another solver, whose state starts afresh."""
        later = descend(self.problem.objective, solver, self.weights[-1], max_steps, DEFAULT_TOLERANCE)
        legs = (*self.legs, Leg(solver, self.steps, later))
        return Trajectory(self.problem, legs, self.history.followed_by(later))


def check_history(steps: int, weights: int, reducible: str) -> None:
    """Refuses a run that is too long to keep. `reducible` names what the user can reduce."""
    most = _MOST_STORED_WEIGHTS // weights
    if steps > most:
        raise DataError(
            f"A run keeps all {weights:,} weights of every step, and has room for {most:,} steps. "
            f"Reduce {reducible}, or the features."
        )


def train_quickly(problem: Problem, start: Floats, max_steps: int, tol: float) -> Trajectory:
    """A run of damped Newton, whose steps are solved in whichever way is cheapest."""
    if tol == 0:
        check_history(max_steps, start.size, "max_steps")
    history = search(problem.objective, start, max_steps, tol)
    is_rough = problem.objective.is_too_large_for_hessian or any(step.products for step in history.taken)
    return Trajectory(problem, (Leg(NewtonCG() if is_rough else Newton(), 0, history),), history)


def train(
    problem: Problem, solver: Solver, start: Floats, max_steps: int, tol: float = DEFAULT_TOLERANCE
) -> Trajectory:
    if solver.forms_hessian:
        problem.require_hessian("Newton's method", "Use NewtonCG(), or choose")
    elif solver.uses_hessian and not problem.objective.whitens:
        # NewtonCG relies on decorrelated features, and a large wide model gets those in the span of its rows.
        return train_quickly(problem, start, max_steps, tol)
    # Most runs stop long before `max_steps`, so only those that are likely to reach it are refused.
    is_large_first_order = problem.objective.is_too_large_for_hessian and not solver.uses_hessian
    if tol == 0 or is_large_first_order:
        check_history(max_steps, start.size, "max_steps")
    history = descend(problem.objective, solver, start, max_steps, tol)
    return Trajectory(problem, (Leg(solver, 0, history),), history)
