"""Finding an optimum from one nearby, without a Hessian of its own.

For a large model, one Newton step costs as much as fifty gradients. L-BFGS, begun from a neighbouring
problem's inverse Hessian, needs only a few of those.
"""

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model.objective import Evaluation, Objective

_MOST_STEPS, _HALVINGS = 60, 8
# Of the mean loss: what another step could still gain.
_SETTLED = 1e-14


def inverse_hessian(objective: Objective, weights: Floats) -> Floats:
    """In the order of `W.T.ravel()`, for an objective with a penalty."""
    hessian, size = objective.hessian(objective.evaluate(weights).outputs_t), len(weights)
    # The one flat direction, a shift of all the biases, has no gradient. Any curvature will do there.
    hessian[::size, ::size] += hessian[0, 0] * objective.loss.is_softmax
    np.einsum("ii->i", hessian)[:] *= 1 + 1e-12
    return np.asarray(np.linalg.inv(hessian + 1e-30 * np.eye(len(hessian))), dtype=np.float64)


def settle(objective: Objective, start: Floats, inverse: Floats) -> tuple[Floats, bool]:
    """Better weights, and whether they are the optimum."""
    here, moves = objective.evaluate(start), list[tuple[Floats, Floats]]()
    for _ in range(_MOST_STEPS):
        gradient = here.gradient.T.ravel()
        change = -_times_inverse(gradient, inverse, moves)
        gain = -float(gradient @ change)
        if not gain > _SETTLED * objective.unit:
            return here.weights, gain >= 0
        if not (there := _downhill(objective, here, change.reshape(start.T.shape).T)):
            break
        moves.append(((there.weights - here.weights).T.ravel(), there.gradient.T.ravel() - gradient))
        here = there
    return here.weights, False


def _downhill(objective: Objective, here: Evaluation, change: Floats) -> Evaluation | None:
    trials = (objective.evaluate(here.weights + change / 2**halvings) for halvings in range(_HALVINGS))
    return next((trial for trial in trials if trial.loss < here.loss), None)


def _times_inverse(gradient: Floats, inverse: Floats, moves: list[tuple[Floats, Floats]]) -> Floats:
    """Nocedal's two loops: `inverse`, corrected by how the gradient has answered each move."""
    vector, shares = gradient.copy(), []
    pairs = [(move, answer, 1 / (move @ answer)) for move, answer in moves[-12:]]
    for move, answer, scale in reversed(pairs):
        shares.append(scale * (move @ vector))
        vector -= shares[-1] * answer
    vector = inverse @ vector
    for (move, answer, scale), share in zip(pairs, reversed(shares), strict=True):
        vector += (share - scale * (answer @ vector)) * move
    return vector
