"""Gradient descent at a ladder of rates from one start. All the rungs step together as one stack."""

import itertools
from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from mlr_core.arrays import Floats
from mlr_core.training.analysis.measures import distance_to_optimum, in_stacks
from mlr_core.training.diagnosis.pace import UNSTEADY, Convergence, convergence
from mlr_core.training.problem import Problem
from mlr_core.training.progress import report
from mlr_core.training.solvers.loop import DEFAULT_TOLERANCE, History, Stop, iterate, loss_ceiling
from mlr_core.training.solvers.methods import GradientDescent

RUNGS = 40


@dataclass(frozen=True, eq=False)
class Sweep:
    """Each field has an entry for each rate. `losses` and `distances` also have a column for each step.

    A distance is the loss above the optimum. A run that blew up holds its last values from then on.
    """

    rates: Floats
    losses: Floats
    distances: Floats
    final_weights: Floats
    convergences: tuple[Convergence, ...]

    @property
    def best(self) -> int:
        """The position of the best rate.

        Each rate is scored by the worst of itself and its two neighbours, so that a lucky end counts for
        nothing. Steady runs come first, then those that end nearest, and then those that get there soonest.
        """

        def worst_nearby(values: ArrayLike) -> Floats:
            worst: Floats = sliding_window_view(np.pad(values, 1, mode="edge"), 3).max(axis=1)
            return worst

        round_off = 1e-12 * self.losses[0, 0]
        is_unsteady = worst_nearby([run.pace in UNSTEADY for run in self.convergences])
        gap = worst_nearby([max(run.gap, round_off) for run in self.convergences])
        slowness = worst_nearby(np.log(self.distances).sum(axis=1))
        # `lexsort` sorts by its last key first.
        return int(np.lexsort((slowness, gap, is_unsteady))[0])


def ladder(problem: Problem, momentum: float = 0.0) -> Floats:
    """Rates from far below the safe rate to well past the edge, each rounded to three digits."""
    safe = problem.limits.safe
    top = 4 * (problem.edge_for(GradientDescent(momentum=momentum)) or 25 * safe)
    return np.array([float(f"{rate:.3g}") for rate in np.geomspace(safe / 200, top, RUNGS)])


@np.errstate(all="ignore")
def sweep(problem: Problem, start: Floats, rates: Floats, steps: int, momentum: float = 0.0) -> Sweep:
    losses = []
    weights = []
    convergences = []
    for stack in in_stacks(problem.objective, len(rates), "Trying the rates"):
        histories = _descend_together(problem, start, rates, stack, steps, momentum)
        for rate, history in zip(rates[stack], histories, strict=True):
            losses.append(np.pad(history.losses, (0, steps + 1 - len(history.losses)), mode="edge"))
            weights.append(history.weights[-1].copy())
            convergences.append(convergence(problem, GradientDescent(rate, momentum), history))
    curves = np.array(losses)
    distances = distance_to_optimum(problem.objective, curves, problem.best.loss)
    return Sweep(rates, curves, distances, np.array(weights), tuple(convergences))


def _descend_together(
    problem: Problem, start: Floats, all_rates: Floats, stack: slice, steps: int, momentum: float
) -> list[History]:
    """The history at each of the rates `all_rates[stack]`."""
    objective = problem.objective
    rates = all_rates[stack]
    # The update rule broadcasts, so a column of rates moves a stack of weights.
    solver = GradientDescent(cast(float, rates[:, None, None]), momentum)
    here = objective.evaluate(np.tile(start, (len(rates), 1, 1)))
    arrivals = (step.arrival for step, _ in itertools.islice(iterate(objective, solver, here), steps))
    weights = np.empty((len(rates), steps + 1, *start.shape))
    losses = np.empty((len(rates), steps + 1))
    squared_norms = np.empty((len(rates), steps + 1))
    for index, point in enumerate(itertools.chain([here], arrivals)):
        report("Trying the rates", (stack.start + len(rates) * index / (steps + 1)) / len(all_rates))
        weights[:, index] = point.weights
        losses[:, index] = point.loss
        squared_norms[:, index] = np.einsum("rmk,rmk->r", point.gradient, point.gradient)

    histories = []
    for rung, rate in enumerate(rates):
        # A loss that has become NaN fails this comparison too.
        is_bounded = losses[rung] <= loss_ceiling(objective, GradientDescent(rate), losses[rung, 0])
        kept = steps + 1
        stop: Stop = "out_of_steps"
        if not is_bounded.all():
            kept = int(is_bounded.argmin())
            stop = "blew_up"
        elif objective.steepness(point.gradient[rung]) <= DEFAULT_TOLERANCE:
            stop = "flat"
        norms = np.sqrt(squared_norms[rung, :kept])
        histories.append(History(weights[rung, :kept], losses[rung, :kept], norms, taken=(), stop=stop))
    return histories
