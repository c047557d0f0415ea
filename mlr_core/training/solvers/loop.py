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
BLOW_UP_FACTOR = 1e10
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
        here = step.arrival
        state = step.state


def loss_ceiling(objective: Objective, solver: Solver, first_loss: float) -> float:
    """The loss above which a run is stopped, and said to have blown up."""
    if solver.can_blow_up(objective):
        return min(BLOW_UP_FACTOR * max(first_loss, objective.unit), _LARGEST)
    return _LARGEST


# A step may overflow. The loop checks each one and discards it, so numpy need not warn.
@np.errstate(all="ignore")
def descend(
    objective: Objective,
    solver: Solver,
    start: Floats,
    max_steps: int,
    tol: float,
    task: str = "Training",
    product_limit: float = np.inf,
) -> History:
    """The run also ends after a step that took `product_limit` products with the Hessian."""
    here = objective.evaluate(start)
    if not _representable(here):
        raise ValueError(
            "The starting weights are so large that the loss overflows. Start from smaller ones."
        )
    ceiling = loss_ceiling(objective, solver, float(here.loss))
    visited = [_record(here)]
    taken: list[Taken] = []
    steps = iterate(objective, solver, here)
    before = here
    is_stuck = False

    def has_converged(tol: float) -> bool:
        return (is_stuck and objective.whitens) or _is_flat(objective, here, before.weights, tol)

    while len(taken) < max_steps:
        if tol and (is_stuck or has_converged(tol)):
            break
        report(task, len(taken) / max_steps)
        step, record = next(steps)
        if not _representable(step.arrival):
            return _history(visited, tuple(taken), "blew_up")
        before = here
        here = step.arrival
        visited.append(_record(here))
        taken.append(record)
        if here.loss > ceiling:
            return _history(visited, tuple(taken), "blew_up")
        is_stuck = solver.uses_hessian and _is_down_to_round_off(objective, here, before)
        if step.products >= product_limit:
            break
    # With tol = 0 every step is run, and the default tolerance says whether the end is flat.
    stop: Stop = "flat" if has_converged(tol or DEFAULT_TOLERANCE) else "out_of_steps"
    return _history(visited, tuple(taken), stop)


@np.errstate(all="ignore")
def history_from_weights(objective: Objective, weights: Floats, tol: float) -> History:
    """The history of steps that were taken by a user's own loop."""
    visited = []
    for step, here in enumerate(map(objective.evaluate, weights)):
        if not _representable(here):
            raise ValueError(f"weights[{step}] is so large that the loss overflows. Replay weights[:{step}].")
        visited.append(_record(here))
    before = weights[-2] if len(weights) > 1 else weights[-1]
    is_flat = _is_flat(objective, here, before, tol or DEFAULT_TOLERANCE)
    return _history(visited, (), "flat" if is_flat else "out_of_steps")


def _record(here: Evaluation) -> tuple[Floats, Floats, Floats]:
    """The weights, the loss and the gradient's length. Unlike a sum of squares, `hypot` cannot overflow."""
    return here.weights, here.loss, np.hypot.reduce(here.gradient, axis=None)


def _history(visited: list[tuple[Floats, Floats, Floats]], taken: tuple[Taken, ...], stop: Stop) -> History:
    weights, losses, norms = zip(*visited, strict=True)
    return History(frozen(np.array(weights)), frozen(np.array(losses)), frozen(np.array(norms)), taken, stop)


def _is_flat(objective: Objective, here: Evaluation, before: Floats, tol: float) -> bool:
    """The gradient is small, and so is what another step like the last could gain.

    For Newton's method that gain is about the Newton decrement, without the cost of another Hessian.
    """
    gain = abs(np.vdot(here.gradient, here.weights - before))
    negligible = tol * objective.unit
    if objective.l2:
        # On features in large units the penalised optimum has a tiny loss, beside which `tol` is not small.
        negligible = min(negligible, tol**0.5 * float(here.loss))
    if not (gain <= negligible and objective.steepness(here.gradient) <= tol):
        return False
    # Without whitening, a long shallow valley between correlated features can hide behind a small gradient.
    return (
        objective.whitens or not objective.l2 or bool(objective.gap_bound(here.gradient) <= tol * here.loss)
    )


def _is_down_to_round_off(objective: Objective, here: Evaluation, before: Evaluation) -> bool:
    """The step gained nothing, and what is left to gain, about the gradient's square, is round-off.

    With a feature such as a Unix time, the gradient has too few digits ever to fall below `tol`.
    """
    if here.loss < before.loss:
        return False
    steepness = objective.steepness(here.gradient)
    return objective.steepness(before.gradient) <= steepness <= objective.round_off**0.5


def _representable(point: Evaluation) -> bool:
    """Whether the loss and the weights are far from overflow. A NaN fails both comparisons."""
    return bool(point.loss < _LARGEST and np.vdot(point.weights, point.weights) < _LARGEST)
