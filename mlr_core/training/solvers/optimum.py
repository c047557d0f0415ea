"""The optimum, by whichever kind of Newton's method finds it sooner."""

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model.objective import MOST_HESSIAN_WEIGHTS, Objective
from mlr_core.training.solvers.loop import descend
from mlr_core.training.solvers.methods import Newton, NewtonCG

OPTIMUM_STEPS = 100
# With no penalty, images are nearly always separable, and later steps cost much and gain little.
_UNPENALISED_CG_STEPS = 20
# With more weights than this, forming the Hessian costs more than a step's products with it.
_CG_ABOVE_WEIGHTS = 100


def quicker_newton(shape: tuple[int, int], l2: float) -> type[Newton | NewtonCG]:
    """Newton or NewtonCG, whichever finds the optimum of M×K weights sooner."""
    # Without a penalty the Hessian can be too ill-conditioned for conjugate gradients, so they are then used
    # only if the Hessian is too large to form.
    most_for_newton = _CG_ABOVE_WEIGHTS if l2 else MOST_HESSIAN_WEIGHTS
    return NewtonCG if shape[0] * shape[1] > most_for_newton else Newton


def optimum(objective: Objective, start: Floats, tol: float, task: str) -> Floats:
    """The optimal weights. If conjugate gradients stop short of them, plain Newton finishes the search."""
    if quicker_newton(objective.shape, objective.l2) is NewtonCG:
        steps = OPTIMUM_STEPS if objective.l2 else _UNPENALISED_CG_STEPS
        history = descend(objective, NewtonCG(), start, steps, tol, task)
        start = history.weights[-1]
        if history.stop == "flat" or objective.is_too_large_for_hessian:
            return np.array(start)
    return np.array(descend(objective, Newton(), start, OPTIMUM_STEPS, tol, task).weights[-1])
