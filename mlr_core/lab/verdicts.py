"""One plain sentence on how a run ends, and what to try next."""

import numpy as np

from mlr_core.training.diagnosis import Status, is_noisy, keeps_bouncing, rises
from mlr_core.training.solver import FirstOrder
from mlr_core.training.trajectory import Trajectory


def _steps(count: int) -> str:
    return "1 step" if count == 1 else f"{count:,} steps"


def how_it_ends(run: Trajectory) -> str:
    problem, (solver, _, history) = run.problem, run.legs[-1]
    after, newton = f"after {_steps(run.steps)}", solver.uses_hessian
    if run.status == Status.CONVERGED:
        other = "gradient descent" if newton else "Newton"
        return f"Converged {after}: these are the best weights, so try {other} to see another way there."
    if run.status == Status.SEPARABLE:
        if not newton and keeps_bouncing(problem, solver, history):
            return "The loss bounces, and the data are separable: lower the rate, and add an L2 penalty."
        return (
            "Separable: a boundary splits at least one class off perfectly, so the weights grow for ever; "
            "add an L2 penalty under Model."
        )
    if run.status in (Status.DIVERGED, Status.OSCILLATING):
        what = f"Diverged {after}" if run.status == Status.DIVERGED else f"Still oscillating {after}"
        if not isinstance(solver, FirstOrder):
            return f"{what}: a full Newton step overshoots from here, so turn damping on."
        edge = problem.edge_for(solver)
        below = edge if edge and solver.learning_rate > edge else None
        advice = f"one below the edge, {below:.3g}" if below else "a smaller one"
        return f"{what}: the learning rate is too large, so try {advice}."
    return _unfinished(run, after)


def _unfinished(run: Trajectory, after: str) -> str:
    problem, (solver, _, history) = run.problem, run.legs[-1]
    above = f"{max(run.losses[-1] - problem.best.loss, 0):.2g} above the optimal loss"
    if not isinstance(solver, FirstOrder):
        return f"Stopped {after}, {above}: allow more steps."
    if is_noisy(problem, solver):
        earlier, late = np.array_split(history.losses[len(history.losses) // 2 - 1 :], 2)
        if len(late) and earlier.mean() - late.mean() > 2 * late.std():
            return f"Still descending {after}, {above}: try more steps or a larger learning rate."
        return f"Ends {above} {after}: small batches never quite settle, so try decay or a larger batch."
    if rises(history.losses):
        return f"Overshoots, then calms down and ends {above} {after}: try a slightly smaller rate."
    if not solver.edge(1) or solver.learning_rate < problem.limits.safe / 2:
        return f"Still descending {after}, {above}: try a larger learning rate, or Newton."
    return f"Still descending {after}, {above}: try more steps, momentum or Newton."
