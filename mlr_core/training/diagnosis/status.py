"""The ways in which a run can end, and the signs of divergence. `pace.py` describes what the run did."""

from enum import StrEnum

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.training.problem import Problem
from mlr_core.training.solvers.base import FirstOrder, Solver
from mlr_core.training.solvers.loop import History


class Status(StrEnum):
    CONVERGED = "converged"
    SEPARABLE = "separable"
    OSCILLATING = "oscillating"
    DIVERGED = "diverged"
    MAX_STEPS = "max_steps"


def _rises(losses: Floats) -> bool:
    """Does the loss ever go up by more than round-off?"""
    return bool((np.diff(losses) > 1e-10 * losses[1:] + 1e-14).any())


def climbs(losses: Floats) -> bool:
    """Does every step of the last quarter raise the loss?"""
    last_quarter = losses[-max(4, len(losses) // 4) :]
    return len(losses) > 4 and bool((np.diff(last_quarter) > 0).all())


def is_noisy(problem: Problem, solver: Solver) -> bool:
    """Does each step look at only some of the rows?"""
    return solver.rows(len(problem.data)) < len(problem.data)


def diverged(problem: Problem, solver: Solver, history: History) -> bool:
    losses = history.losses
    if history.stop != "out_of_steps" or not solver.can_blow_up(problem.objective):
        return history.stop == "blew_up"
    is_exact_quadratic = not problem.objective.loss.gives_probabilities and not is_noisy(problem, solver)
    if is_exact_quadratic and problem.edge_for(solver):
        # On a quadratic the edge is exact: above it a loss that has begun to rise never stops.
        return above_edge(problem, solver) and _rises(losses[-3:])
    if solver.uses_hessian or (not solver.is_built_in and climbs(losses)):
        # Newton's method, or a user's loop that climbs steadily, has diverged if it ends above its start.
        return bool(losses[-1] > max(losses[0], 1e-9) * (1 + 1e-9))
    # Any other run may be only bouncing, unless it ends far above its start.
    return bool(losses[-1] > 100 * max(losses[0], problem.objective.unit))


def above_edge(problem: Problem, solver: Solver) -> bool:
    return isinstance(solver, FirstOrder) and solver.learning_rate > (problem.edge_for(solver) or np.inf)
