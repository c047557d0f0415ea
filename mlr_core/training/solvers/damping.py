"""Making Newton's method safe: never take a step that raises the loss."""

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model.curvature import NewtonDirection, full_rank
from mlr_core.model.objective import Evaluation, Objective
from mlr_core.model.pauses import pause
from mlr_core.training.solvers.base import Move, Step

# Armijo's rule: a step must deliver this share of the decrease that the slope promises.
_SUFFICIENT_DECREASE = 1e-4
_MOST_HALVINGS = 30
# A Newton step cut shorter than this means that the quadratic model is useless here.
_TRUSTED_LENGTH = 1 / 16
# A step is stretched if this share of its first slope is left at its end.
_STILL_STEEP = 0.15
# No step is stretched to more than this length.
_LONGEST = 4.0


def damped_step(objective: Objective, here: Evaluation, newton: NewtonDirection) -> Step:
    step = _backtrack(objective, here, newton.change, Move.OWN)
    if step.length >= _TRUSTED_LENGTH and newton.rank >= full_rank(objective):
        return step
    # Saturated probabilities have no curvature, so the Hessian says nothing about the way back.
    # The gradient still does, and smaller weights undo the saturation itself.
    coordinates = objective.coordinates
    downhill = -coordinates.as_weights(coordinates.of_gradient(here.gradient)) / objective.unit
    candidates = [
        step,
        _backtrack(objective, here, downhill / objective.loss.curvature_bound, Move.SCALED_GRADIENT),
        _backtrack(objective, here, -here.weights, Move.SHRINK, length=0.75),
    ]
    return min(candidates, key=lambda candidate: float(candidate.arrival.loss))


def stretched(objective: Objective, here: Evaluation, step: Step) -> Step:
    """A longer step in the same direction, if the loss still falls steeply where `step` ends.

    The cross-entropy flattens as it falls, so far from the optimum Newton's parabola stops short.
    """
    change = step.arrival.weights - here.weights
    first_slope = float(np.vdot(here.gradient, change))
    last_slope = float(np.vdot(step.arrival.gradient, change))
    if step.length < 1 or not first_slope < last_slope < _STILL_STEEP * first_slope:
        return step
    # A slope that rose in a straight line would reach zero this much further on. The real one rises ever
    # more slowly, so the step goes on for twice as far.
    further = last_slope / (first_slope - last_slope)
    length = min(1 + 2 * further, _LONGEST)
    trial = objective.evaluate(here.weights + length * change)
    return step._replace(arrival=trial, length=length) if trial.loss < step.arrival.loss else step


def _backtrack(objective: Objective, here: Evaluation, change: Floats, move: Move, length: float = 1) -> Step:
    """Halve the step until the loss falls enough. Length 0 means that no length would do."""
    slope = float(np.vdot(here.gradient, change))
    if not slope < 0:
        return Step(here, None, move, 0.0)
    for _ in range(_MOST_HALVINGS):
        trial = objective.evaluate(here.weights + length * change)
        if trial.loss <= here.loss + _SUFFICIENT_DECREASE * length * slope:
            return Step(trial, None, move, length)
        round_off = _round_off(objective, here)
        if -length * slope <= round_off:
            # Next to the optimum the loss changes by round-off only, so the gradient decides.
            flatter = objective.steepness(trial.gradient) < objective.steepness(here.gradient)
            if flatter and trial.loss <= here.loss + round_off:
                return Step(trial, None, move, length)
            break
        length /= 2
        pause()
    return Step(here, None, move, 0.0)


def _round_off(objective: Objective, here: Evaluation) -> float:
    """How far the computed loss may be off: activations are sums of terms that can cancel."""
    term_sizes = objective.coordinates.term_sizes @ np.abs(here.weights)
    return float(np.finfo(float).eps * (8 * here.loss + objective.unit * term_sizes.max()))
