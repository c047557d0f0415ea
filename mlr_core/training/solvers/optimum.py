"""The quickest way to the optimum: damped Newton, with each step solved as cheaply as the problem allows.

There are three ways to solve for a step, each dearer and more robust than the one before: conjugate gradients
on standardised functions, the same on whitened ones, and the whole Hessian. A search begins with the first
that can pay, and moves on when a step takes so many products that the next way would be cheaper.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from mlr_core.arrays import Floats, frozen
from mlr_core.model.conjugate_gradients import MOST_PRODUCTS
from mlr_core.model.objective import MOST_HESSIAN_WEIGHTS, Objective
from mlr_core.model.row_span import row_span
from mlr_core.training.solvers import costs
from mlr_core.training.solvers.loop import History, descend
from mlr_core.training.solvers.methods import Newton, NewtonCG
from mlr_core.training.solvers.quick import QuickNewtonCG

OPTIMUM_STEPS = 100
# With no penalty, images are nearly always separable, and later steps cost much and gain little.
_UNPENALISED_CG_STEPS = 20
# With more weights than this, forming the Hessian usually costs more than a step's products with it.
_CG_ABOVE_WEIGHTS = 100
# On an easy problem a step takes about this many products, if the extra steps of a rough solver are included.
_USUAL_PRODUCTS = 8
# Steps take ever more products. On a hard problem, the later steps add up to this many early ones.
_LATER_WORK = 15
# Even on an easy problem, whitening saves about this many products.
_WORTH_OF_WHITENING = 14
# The span of the rows also makes every later product cheaper, so it is worth this many of them.
_WORTH_OF_SPAN = 30

# A stage takes the weights to start from, the most steps, `tol`, and the task's name.
Stage = Callable[[Floats, int, float, str], History]


def quicker_newton(shape: tuple[int, int], l2: float) -> type[Newton | NewtonCG]:
    """The solver by which to estimate the work of `optimum` on M×K weights, whatever the rows."""
    most_for_newton = _CG_ABOVE_WEIGHTS if l2 else MOST_HESSIAN_WEIGHTS
    return NewtonCG if shape[0] * shape[1] > most_for_newton else Newton


def search(
    objective: Objective, start: Floats, max_steps: int, tol: float, task: str = "Training"
) -> History:
    """The steps of each stage in turn, until one of them arrives."""
    stages = _stages(replace(objective, is_quick=True))
    history = next(stages)(start, max_steps, tol, task)
    for stage in stages:
        steps_left = max_steps - len(history.taken)
        if not steps_left or (tol and history.stop == "flat"):
            break
        history = history.followed_by(stage(history.weights[-1], steps_left, tol, task))
    return history


def optimum(objective: Objective, start: Floats, tol: float, task: str) -> Floats:
    """The optimal weights, or for separable data, weights whose loss is next to its limit."""
    if objective.l2:
        history = search(objective, start, OPTIMUM_STEPS, tol, task)
    elif objective.is_too_large_for_hessian:
        history = search(objective, start, _UNPENALISED_CG_STEPS, tol, task)
    else:
        # The tests for separability start from here, and need the digits of exact Newton steps.
        history = descend(objective, Newton(), start, OPTIMUM_STEPS, tol, task)
    return np.array(history.weights[-1])


def _stages(objective: Objective) -> Iterator[Stage]:
    prefers_products = _products_for_a_hessian(objective) > _USUAL_PRODUCTS
    # Only a penalty can prove that a small gradient means the optimum, whatever the correlations.
    if objective.l2 and (objective.whitens or objective.is_wide) and prefers_products:
        price = costs.of_decorrelating(objective) / costs.of_product(objective)
        if price > (_WORTH_OF_SPAN if objective.is_wide else _WORTH_OF_WHITENING):
            limit = _USUAL_PRODUCTS + price / _LATER_WORK
            yield _by_conjugate_gradients(replace(objective, whitens=False), limit)
    if objective.is_wide:
        yield partial(_in_row_span, objective)
        return
    if prefers_products:
        yield _by_conjugate_gradients(objective, _USUAL_PRODUCTS + _products_for_a_hessian(objective))
    if not objective.is_too_large_for_hessian:
        yield partial(descend, replace(objective, whitens=True), Newton())


def _products_for_a_hessian(objective: Objective) -> float:
    if objective.is_too_large_for_hessian:
        return np.inf
    return costs.of_hessian(objective) / costs.of_product(objective)


def _by_conjugate_gradients(objective: Objective, limit: float) -> Stage:
    """A stage that ends early once a step has taken `limit` products, or as many as a solve may take."""
    if limit < np.inf:
        limit = min(limit, MOST_PRODUCTS)

    def stage(start: Floats, max_steps: int, tol: float, task: str) -> History:
        return descend(objective, QuickNewtonCG(tol), start, max_steps, tol, task, limit)

    return stage


def _in_row_span(objective: Objective, start: Floats, max_steps: int, tol: float, task: str) -> History:
    """The search in the span of the rows, with its steps given in the original weights.

    The first step also drops the part of `start` that is outside the span. The gradients' norms stay those of
    the centred functions.
    """
    span = row_span(objective)
    inside = span.project(start) if start.any() else np.zeros(span.objective.shape)
    history = search(span.objective, inside, max_steps, tol, task)
    first_loss = objective.evaluate(start).loss if start.any() else history.losses[0]
    if not history.taken and history.losses[0] < (1 - tol) * first_loss:
        # Only the part outside the span is wrong, and it takes a step to drop that.
        history = (
            search(span.objective, inside, 1, 0, task) if max_steps else replace(history, stop="out_of_steps")
        )
    weights = span.lift(history.weights)
    weights[0] = start
    return replace(history, weights=frozen(weights), losses=frozen(np.append(first_loss, history.losses[1:])))
