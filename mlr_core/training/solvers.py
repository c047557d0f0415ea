"""A solver is frozen settings and a pure step from one set of weights to the next."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mlr_core.arrays import Floats, Ints, frozen
from mlr_core.model.curvature import newton_direction
from mlr_core.model.objective import Evaluation, Objective
from mlr_core.training.damping import damped_step
from mlr_core.training.step import Move, Step


def _check_rate(learning_rate: float | Floats) -> None:
    if not np.all(np.isfinite(learning_rate) & (np.asarray(learning_rate) > 0)):
        raise ValueError(f"learning_rate must be a positive number, not {learning_rate!r}.")


@dataclass(frozen=True)
class GradientDescent:
    """W ← W − η∇E + β(W − W_before), where β is the momentum."""

    learning_rate: float = 0.1
    momentum: float = 0.0

    def __post_init__(self) -> None:
        _check_rate(self.learning_rate)
        if not 0 <= self.momentum < 1:
            raise ValueError(f"momentum must be at least 0 and below 1, not {self.momentum!r}.")

    def _step(self, objective: Objective, here: Evaluation, before: Floats, index: int) -> Step:
        weights = here.weights - self.learning_rate * here.gradient
        if self.momentum:
            weights += self.momentum * (here.weights - before)
        return Step(objective.evaluate(weights), Move.GRADIENT, self.learning_rate)


@lru_cache(maxsize=8)
def _shuffled(seed: int, epoch: int, points: int) -> Ints:
    return frozen(np.random.default_rng([seed, epoch]).permutation(points))


@dataclass(frozen=True)
class SGD:
    """Gradient descent on one batch a step, at the rate η / (1 + decay × step).

    Each pass over the data takes the rows in a new seeded order; its last batch may be smaller.
    """

    learning_rate: float = 0.1
    batch_size: int = 1
    seed: int = 0
    decay: float = 0.0

    def __post_init__(self) -> None:
        _check_rate(self.learning_rate)
        for name, least in (("batch_size", 1), ("seed", 0)):
            value = getattr(self, name)
            if not isinstance(value, int | np.integer) or value < least:
                raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
        if not 0 <= self.decay < np.inf:
            raise ValueError(f"decay must be 0 or more, not {self.decay!r}.")

    def _batch(self, index: int, points: int) -> Ints:
        epoch, position = divmod(index, -(-points // self.batch_size))
        first = position * self.batch_size
        return _shuffled(self.seed, epoch, points)[first : first + self.batch_size]

    def _step(self, objective: Objective, here: Evaluation, before: Floats, index: int) -> Step:
        gradient = objective.on_batch(self._batch(index, objective.points)).evaluate(here.weights).gradient
        rate = self.learning_rate / (1 + self.decay * index)
        return Step(objective.evaluate(here.weights - rate * gradient), Move.BATCH, rate)


@dataclass(frozen=True)
class Newton:
    """W ← W − H⁺∇E, also called IRLS. If `damped`, the step is shortened until the loss falls."""

    damped: bool = True

    def _step(self, objective: Objective, here: Evaluation, before: Floats, index: int) -> Step:
        direction = newton_direction(objective, here)
        if self.damped:
            return damped_step(objective, here, direction)
        return Step(objective.evaluate(here.weights + direction.change), Move.NEWTON, 1.0)


Solver = GradientDescent | SGD | Newton
