"""The one training loop, and its rules for stopping."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlr_core.arrays import Floats, frozen
from mlr_core.model.objective import Evaluation, Objective
from mlr_core.training.progress import report
from mlr_core.training.solvers.base import Solver, Step, Taken

DEFAULT_TOLERANCE = 1e-8
# A run that can blow up is stopped once its loss has grown this many times.
_BLOW_UP = 1e10
# Any run is stopped before its numbers come near overflow.
_LARGEST = 1e150

Stop = Literal["flat", "blew_up", "out_of_steps"]


@dataclass(frozen=True, eq=False)
class History:
    """The arrays have steps + 1 entries, the start first; `taken` has one a step."""

    weights: Floats
    losses: Floats
    gradient_norms: Floats
    taken: tuple[Taken, ...]
    stop: Stop

    def followed_by(self, later: "History") -> "History":
        return History(
            frozen(np.concatenate([self.weights, later.weights[1:]])),
            frozen(np.concatenate([self.losses, later.losses[1:]])),
            frozen(np.concatenate([self.gradient_norms, later.gradient_norms[1:]])),
            self.taken + later.taken,
            later.stop,
        )


def iterate(objective: Objective, solver: Solver, here: Evaluation) -> Iterator[tuple[Step, Taken]]:
    """Take steps for as long as the caller wants them."""
    state = solver.init(here.weights)
    for count in itertools.count():
        step = solver.step(objective, here, state, count)
        yield step, Taken(count, state, step.move, step.length, step.products)
        here, state = step.arrival, step.state


def loss_ceiling(objective: Objective, solver: Solver, first_loss: float) -> float:
    if solver.can_blow_up(objective):
        return min(_BLOW_UP * max(first_loss, objective.unit), _LARGEST)
    return _LARGEST


# A step may overflow. The loop checks each one and discards it, so numpy need not warn.
@np.errstate(all="ignore")
def descend(
    objective: Objective, solver: Solver, start: Floats, max_steps: int, tol: float, task: str = "Training"
) -> History:
    here = objective.evaluate(start)
    if not _representable(here):
        raise ValueError(
            "The starting weights are so large that the loss overflows. Start from smaller ones."
        )
    ceiling = loss_ceiling(objective, solver, float(here.loss))
    visited = [_kept(here)]
    taken: list[Taken] = []
    steps = iterate(objective, solver, here)
    stop: Stop = "out_of_steps"
    before, is_stuck = here, False
    while len(taken) < max_steps and not (
        tol and (is_stuck or _is_flat(objective, here, before.weights, tol))
    ):
        report(task, len(taken) / max_steps)
        step, record = next(steps)
        if _representable(step.arrival):
            before, here = here, step.arrival
            visited.append(_kept(here))
            taken.append(record)
        if here is not step.arrival or here.loss > ceiling:
            stop = "blew_up"
            break
        is_stuck = solver.uses_hessian and _is_down_to_round_off(objective, here, before)
    # With tol = 0 every step is run, and the end is still history_from_weights.
    if stop != "blew_up" and (
        is_stuck or _is_flat(objective, here, before.weights, tol or DEFAULT_TOLERANCE)
    ):
        stop = "flat"
    return _history(visited, tuple(taken), stop)


@np.errstate(all="ignore")
def history_from_weights(objective: Objective, weights: Floats, tol: float) -> History:
    """The history of steps that were taken elsewhere."""
    visited = []
    for step, here in enumerate(map(objective.evaluate, weights)):
        if not _representable(here):
            raise ValueError(f"weights[{step}] is so large that the loss overflows. Replay weights[:{step}].")
        visited.append(_kept(here))
    is_flat = _is_flat(objective, here, weights[max(len(weights) - 2, 0)], tol or DEFAULT_TOLERANCE)
    return _history(visited, (), "flat" if is_flat else "out_of_steps")


def _kept(here: Evaluation) -> tuple[Floats, Floats, Floats]:
    return here.weights, here.loss, np.hypot.reduce(here.gradient, axis=None)


def _history(visited: list[tuple[Floats, Floats, Floats]], taken: tuple[Taken, ...], stop: Stop) -> History:
    weights, losses, norms = (frozen(np.array(column)) for column in zip(*visited, strict=True))
    return History(weights, losses, norms, taken, stop)


def _is_flat(objective: Objective, here: Evaluation, before: Floats, tol: float) -> bool:
    """The gradient is small, and so is what another step like the last could gain.

    For Newton's method that gain is about the Newton decrement, without the cost of another Hessian.
    """
    gain = abs(np.vdot(here.gradient, here.weights - before))
    negligible = tol * objective.unit
    if objective.l2:
        # On features in large units the penalised optimum has a tiny loss, beside which `tol` is not small.
        negligible = min(negligible, tol**0.5 * float(here.loss))
    return bool(gain <= negligible and objective.steepness(here.gradient) <= tol)


def _is_down_to_round_off(objective: Objective, here: Evaluation, before: Evaluation) -> bool:
    """The step gained nothing, and what is left to gain, about the gradient's square, is round-off.

    With a feature such as a Unix time, the gradient has too few digits ever to fall below `tol`.
    """
    if here.loss < before.loss:
        return False
    steepness = objective.steepness(here.gradient)
    return objective.steepness(before.gradient) <= steepness <= objective.round_off**0.5


def _representable(point: Evaluation) -> bool:
    return bool(point.loss < _LARGEST and np.vdot(point.weights, point.weights) < _LARGEST)
