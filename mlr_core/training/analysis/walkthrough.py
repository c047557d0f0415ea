"""One step of a run with every intermediate number, laid out as the textbook has it: a row a point."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints, lazy
from mlr_core.model import binary
from mlr_core.model.curvature import Spectrum, newton_direction, spectrum
from mlr_core.model.objective import Evaluation, Objective
from mlr_core.training.solvers.base import Solver, Taken
from mlr_core.training.trajectory import Trajectory

# An entry that is below this share of its matrix's scale is round-off, and is shown as zero.
_ROUND_OFF = 1e-13


class Update(NamedTuple):
    """The step that leaves these weights. `terms` come between the gradient and the change."""

    solver: Solver
    taken: Taken
    terms: dict[str, Floats]
    change: Floats
    weights: Floats
    loss: float


@dataclass(frozen=True, eq=False)
class Walkthrough:
    run: Trajectory
    step: int

    @property
    def objective(self) -> Objective:
        return self.run.problem.objective

    @lazy
    def here(self) -> Evaluation:
        return self.run.at(self.step)

    @property
    def phi(self) -> Floats:
        return self.objective.phi_t.T

    @property
    def targets(self) -> Floats:
        return self.objective.targets_t.T

    @lazy
    def activations(self) -> Floats:
        return self.objective.activations_t(self.here.weights).T

    @property
    def outputs(self) -> Floats:
        return self.here.outputs_t.T

    @lazy
    def errors(self) -> Floats:
        return self.outputs - self.targets

    @lazy
    def point_losses(self) -> Floats:
        return self.objective.loss.point_losses(self.activations.T, self.objective.targets_t)

    @property
    def summed_loss(self) -> float:
        return float(self.objective.weighted(self.point_losses).sum())

    @lazy
    def weighted_errors(self) -> Floats:
        return self.objective.weighted(self.errors.T).T

    @property
    def penalty(self) -> float:
        return float(self.objective.summed_penalty(self.here.weights))

    def tidy(self, matrix: Floats) -> Floats:
        """An M×K matrix with exact zeros where terms have cancelled and left only round-off.

        A gradient grows with its feature's size, and a weight shrinks with it. The matrix may be of either
        kind, so an entry is round-off only if it is tiny on both scales.
        """
        sizes = np.abs(self.objective.phi_t).max(axis=1, keepdims=True).clip(1e-100)
        as_weights = np.abs(matrix * sizes)
        as_gradient = np.abs(matrix / sizes)
        is_tiny_weight = as_weights < _ROUND_OFF * as_weights.max()
        is_tiny_gradient = as_gradient < _ROUND_OFF * as_gradient.max()
        return np.where(is_tiny_weight & is_tiny_gradient, 0.0, matrix)

    @staticmethod
    def tidy_hessian(hessian: Floats) -> Floats:
        sizes = np.sqrt(np.abs(hessian.diagonal()))
        return np.where(np.abs(hessian) < _ROUND_OFF * np.outer(sizes, sizes), 0.0, hessian)

    def contribution(self, point: int) -> Floats:
        """Error times feature: s_n φ_n (y_n − t_n)ᵀ."""
        return np.outer(self.phi[point], self.weighted_errors[point])

    @lazy
    def batch(self) -> Ints | None:
        return self.run.batch(self.step)

    @property
    def summed_contributions(self) -> Floats:
        """The sum of the contributions of the rows that the step looks at."""
        rows = slice(None) if self.batch is None else self.batch
        return self.phi[rows].T @ self.weighted_errors[rows]

    @property
    def gradient_used(self) -> Floats:
        if self.batch is None:
            return self.here.gradient
        return self.objective.on_batch(self.batch).evaluate(self.here.weights).gradient

    @lazy
    def update(self) -> Update | None:
        if self.step == self.run.steps:
            return None
        solver = self.run.leg(self.step).solver
        taken = self.run.history.taken[self.step]
        before = self.run.weights[self.step]
        after = self.run.weights[self.step + 1]
        terms = solver.terms(before, self.gradient_used, taken)
        return Update(solver, taken, terms, after - before, after, self.run.losses[self.step + 1])

    @lazy
    def spectrum(self) -> Spectrum:
        return spectrum(self.objective, self.here.outputs_t)

    @lazy
    def newton(self) -> Floats:
        return newton_direction(self.objective, self.here).change

    @property
    @np.errstate(all="ignore")
    def loss_after_full_newton_step(self) -> float:
        loss = float(self.objective.evaluate(self.here.weights + self.newton).loss)
        return loss if np.isfinite(loss) else np.inf

    @property
    def angle(self) -> float | None:
        """Degrees between the Newton direction and the steepest way down, if both exist."""
        newton_length = np.hypot.reduce(self.newton, axis=None)
        gradient_length = np.hypot.reduce(self.here.gradient, axis=None)
        if not min(newton_length, gradient_length) > 1e-14:
            return None
        cosine = np.vdot(self.newton / newton_length, -self.here.gradient / gradient_length)
        return float(np.degrees(np.arccos(np.clip(cosine, -1, 1))))

    @property
    def weights_in_data_units(self) -> Floats:
        return self.run.problem.features.in_data_units(self.here.weights)

    @property
    def weights_against_first_class(self) -> Floats:
        """w_k − w₁ in the data's units, which is how statistics packages print the weights."""
        weights = self.weights_in_data_units
        return weights[:, 1:] - weights[:, :1]

    @property
    def sigmoid_form(self) -> binary.SigmoidForm:
        objective = self.objective
        weights = binary.difference(self.here.weights)
        row_weights = objective.weighted(np.ones(1))
        return binary.sigmoid_form(objective.phi_t, objective.targets_t[1], weights, row_weights)
