"""The ways in which a run can end, and the signs of divergence. `pace.py` judges what the run did."""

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
    return len(losses) > 4 and bool((np.diff(losses[-max(4, len(losses) // 4) :]) > 0).all())


def is_noisy(problem: Problem, solver: Solver) -> bool:
    return solver.rows(len(problem.data)) < len(problem.data)


def diverged(problem: Problem, solver: Solver, history: History) -> bool:
    losses = history.losses
    if history.stop != "out_of_steps" or not solver.can_blow_up(problem.objective):
        return history.stop == "blew_up"
    if not (problem.objective.loss.gives_probabilities or is_noisy(problem, solver)) and problem.edge_for(
        solver
    ):
        # On a quadratic the edge is exact: above it a loss that has begun to rise never stops.
        return above_edge(problem, solver) and _rises(losses[-3:])
    if solver.uses_hessian or (not solver.is_known and climbs(losses)):
        return bool(losses[-1] > max(losses[0], 1e-9) * (1 + 1e-9))
    return bool(losses[-1] > 100 * max(losses[0], problem.objective.unit))


def above_edge(problem: Problem, solver: Solver) -> bool:
    return isinstance(solver, FirstOrder) and solver.learning_rate > (problem.edge_for(solver) or np.inf)
