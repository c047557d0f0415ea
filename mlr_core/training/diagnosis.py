"""How a run ended, with what the data allow coming first. `pace.py` judges the run alone."""

from enum import StrEnum

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.training.loop import History
from mlr_core.training.problem import Problem
from mlr_core.training.solver import FirstOrder, Solver


class Status(StrEnum):
    CONVERGED = "converged"
    SEPARABLE = "separable"
    OSCILLATING = "oscillating"
    DIVERGED = "diverged"
    MAX_STEPS = "max_steps"


def diagnose(problem: Problem, solver: Solver, history: History) -> Status:
    if diverged(problem, solver, history):
        return Status.DIVERGED
    # The gradient also vanishes while the weights run off to infinity, so this comes before "flat".
    if problem.separable:
        return Status.SEPARABLE
    if history.stop == "flat":
        return Status.CONVERGED
    return Status.OSCILLATING if _keeps_bouncing(problem, solver, history) else Status.MAX_STEPS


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


def _keeps_bouncing(problem: Problem, solver: Solver, history: History) -> bool:
    """Is the run still going back and forth at its end, with no sign of calming down?"""
    losses, norms = history.losses, history.gradient_norms
    always_descends = solver.uses_hessian and not solver.can_blow_up(problem.objective)
    if len(losses) < 4 or history.stop == "flat" or always_descends:
        return False
    window = max(2, len(losses) // 4)
    if is_noisy(problem, solver):
        # Batches always jitter. It counts as bouncing only when it is worse than guessing, and stays so.
        late, earlier = losses[-window:].mean(), losses[-2 * window : -window].mean()
        return bool(late > max(problem.guessing_loss, 0.7 * earlier)) and late > 1.2 * losses.min()
    last_moves = np.diff(history.weights[-3:], axis=0)
    if not (_rises(losses[-window - 1 :]) or np.vdot(last_moves[0], last_moves[1]) < 0):
        return False
    calming = norms[-window:].max() < 0.7 * norms[-2 * window : -window].max()
    return not calming or above_edge(problem, solver)
