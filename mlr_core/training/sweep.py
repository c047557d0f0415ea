"""Gradient descent at a ladder of rates from one start. All the rungs step together as one stack."""

import itertools
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import cast

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.training.diagnosis import Status, diagnose, keeps_bouncing, rises
from mlr_core.training.loop import DEFAULT_TOLERANCE, History, iterate, loss_ceiling
from mlr_core.training.measures import distance_to_optimum, in_stacks
from mlr_core.training.problem import Problem
from mlr_core.training.progress import report
from mlr_core.training.solvers import GradientDescent

RUNGS = 40
# A rate is good if it closes all but this share of the way to the optimal loss.
GOOD_SHARE = 1e-3


class Verdict(StrEnum):
    TOO_SLOW = "too slow"
    GOOD = "good"
    OVERSHOOTS = "overshoots but settles"
    NEVER_SETTLES = "never settles"


@dataclass(frozen=True, eq=False)
class Sweep:
    """One entry a rate; `losses` and their `distances` from the optimum have a column a step.

    A run that blew up holds its last values from then on.
    """

    rates: Floats
    losses: Floats
    distances: Floats
    final_weights: Floats
    verdicts: tuple[Verdict, ...]

    @property
    def best(self) -> int:
        """The rung that ends nearest the optimum; of several that reach round-off, the quickest."""
        nearest = np.flatnonzero(self.distances[:, -1] <= 1.0001 * self.distances[:, -1].min())
        return int(nearest[np.log(self.distances[nearest]).sum(axis=1).argmin()])


def ladder(problem: Problem, momentum: float = 0.0) -> Floats:
    """From far below the safe rate to well past the edge, with no rung on the edge itself."""
    safe = problem.limits.safe
    top = 4 * (problem.edge_for(GradientDescent(momentum=momentum)) or 25 * safe)
    return np.geomspace(safe / 200, top, RUNGS)


@np.errstate(all="ignore")
def sweep(problem: Problem, start: Floats, rates: Floats, steps: int, momentum: float = 0.0) -> Sweep:
    losses, weights, verdicts = [], [], []
    for stack in in_stacks(problem.objective, len(rates), "Trying the rates"):
        histories = _descend_together(problem, start, rates, stack, steps, momentum)
        for rate, history in zip(rates[stack], histories, strict=True):
            losses.append(np.pad(history.losses, (0, steps + 1 - len(history.losses)), mode="edge"))
            weights.append(history.weights[-1].copy())
            verdicts.append(_judge(problem, GradientDescent(rate, momentum), history))
    curves = np.array(losses)
    distances = distance_to_optimum(problem.objective, curves, problem.best.loss)
    return Sweep(rates, curves, distances, np.array(weights), tuple(verdicts))


def _descend_together(
    problem: Problem, start: Floats, all_rates: Floats, stack: slice, steps: int, momentum: float
) -> list[History]:
    objective, rates = problem.objective, all_rates[stack]
    # The update rule broadcasts, so a column of rates moves a stack of weights.
    solver = GradientDescent(cast(float, rates[:, None, None]), momentum)
    here = objective.evaluate(np.tile(start, (len(rates), 1, 1)))
    arrivals = (step.arrival for step, _ in itertools.islice(iterate(objective, solver, here), steps))
    weights = np.empty((len(rates), steps + 1, *start.shape))
    losses, norms = np.empty((2, len(rates), steps + 1))
    for index, point in enumerate(itertools.chain([here], arrivals)):
        report("Trying the rates", (stack.start + len(rates) * index / (steps + 1)) / len(all_rates))
        weights[:, index], losses[:, index] = point.weights, point.loss
        norms[:, index] = np.einsum("rmk,rmk->r", point.gradient, point.gradient)

    histories = []
    for rung, rate in enumerate(rates):
        beyond = ~(losses[rung] <= loss_ceiling(objective, GradientDescent(rate), losses[rung, 0]))
        kept = slice(int(beyond.argmax()) if beyond.any() else None)
        history = History(
            weights[rung, kept],
            losses[rung, kept],
            np.sqrt(norms[rung, kept]),
            taken=(),
            stop="blew_up" if beyond.any() else "out_of_steps",
        )
        if not beyond.any() and objective.steepness(point.gradient[rung]) <= DEFAULT_TOLERANCE:
            history = replace(history, stop="flat")
        histories.append(history)
    return histories


def _judge(problem: Problem, solver: GradientDescent, history: History) -> Verdict:
    if diagnose(problem, solver, history) == Status.DIVERGED or keeps_bouncing(problem, solver, history):
        return Verdict.NEVER_SETTLES
    if rises(history.losses) or _doubles_back(history.weights):
        return Verdict.OVERSHOOTS
    first, last = history.losses[[0, -1]] - problem.best.loss
    return Verdict.GOOD if last <= GOOD_SHARE * first or history.stop == "flat" else Verdict.TOO_SLOW


def _doubles_back(weights: Floats) -> bool:
    """Does some step mostly undo the one before, by more than round-off?"""
    moves = np.diff(weights, axis=0).reshape(len(weights) - 1, weights[0].size)
    lengths = np.linalg.norm(moves, axis=1)
    against = (moves[1:] * moves[:-1]).sum(axis=1) < -0.5 * lengths[1:] * lengths[:-1]
    return bool((against & (lengths[1:] > 1e-6 * lengths.max(initial=0))).any())
