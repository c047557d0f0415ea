"""The loss along one step: f(s) = E(w + s d), with its tangent and its parabola at s = 0."""

from dataclasses import dataclass

import numpy as np

from mlr_core.arrays import Floats, lazy
from mlr_core.model.curvature import newton_direction
from mlr_core.model.objective import Evaluation
from mlr_core.training.analysis.measures import losses_at
from mlr_core.training.solvers.base import FirstOrder, Move
from mlr_core.training.trajectory import Trajectory

# A change that is below this share of the loss is lost in round-off when two losses are subtracted.
ROUND_OFF = 1e-11


def rate_of(run: Trajectory) -> float | None:
    """The learning rate, if the whole run has one. The length s of a step is then that rate."""
    solver = run.legs[0].solver
    return solver.learning_rate if len(run.legs) == 1 and isinstance(solver, FirstOrder) else None


@dataclass(frozen=True, eq=False)
class AlongStep:
    """The step that leaves the weights of `step`. Without a rate, s = 1 is the solver's full step."""

    run: Trajectory
    step: int

    @lazy
    def here(self) -> Evaluation:
        return self.run.at(self.step)

    @property
    def loss(self) -> float:
        return float(self.here.loss)

    @property
    def length(self) -> float | None:
        """The s at which the step lands. It is None if damping took another direction altogether."""
        if rate := rate_of(self.run):
            return rate
        # The steps of a user's own loop have no record.
        if not self.run.history.taken:
            return 1.0
        taken = self.run.history.taken[self.step]
        return taken.length if taken.move == Move.OWN else None

    @lazy
    def direction(self) -> Floats:
        """d. For plain gradient descent it is minus the gradient."""
        objective = self.run.problem.objective
        if self.length is None and not objective.is_too_large_for_hessian:
            return newton_direction(objective, self.here).change
        change: Floats = self.run.weights[self.step + 1] - self.here.weights
        return change / (self.length or 1.0)

    @lazy
    def slope(self) -> float:
        """gᵀd"""
        return float(np.vdot(self.here.gradient, self.direction))

    @lazy
    def curvature(self) -> float:
        """dᵀHd"""
        product = self.run.problem.objective.hessian_times(self.here.outputs_t, self.direction)
        return float(np.vdot(self.direction, product))

    @property
    def best_length(self) -> float | None:
        """The s at which the parabola is lowest, if that lies ahead. At twice this it is back at f(0)."""
        if self.slope >= 0 or self.curvature <= 0:
            return None
        best = -self.slope / self.curvature
        return best if np.isfinite(best) else None

    @lazy
    def depth(self) -> float:
        """How far the parabola dips below f(0), but at most the whole loss. It sets the picture's scale."""
        dip = self.slope * self.slope / (2 * self.curvature) if self.curvature > 0 else np.inf
        return (min(dip, self.loss) if self.slope else 0.0) or 1.0

    def tangent(self, lengths: Floats) -> Floats:
        """This and the next two are changes from f(0)."""
        return self.slope * lengths

    def parabola(self, lengths: Floats) -> Floats:
        return self.tangent(lengths) + 0.5 * self.curvature * lengths**2

    def change(self, lengths: Floats) -> Floats:
        # Next to the optimum, the parabola is closer to the truth than the difference of two losses is.
        if self.depth < ROUND_OFF * self.loss:
            return self.parabola(lengths)
        weights = self.here.weights + lengths[:, None, None] * self.direction
        return losses_at(self.run.problem.objective, weights, "Following the step") - self.loss
