"""Weights as a statistics package prints them: in the data's units, against a baseline class."""

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError, has_weights, recipe_of
from mlr_core.model.curvature import full_rank, newton_direction
from mlr_core.training.analysis.collinearity import redundant_terms, why_redundant, without_redundant_terms
from mlr_core.training.problem import Problem
from mlr_core.training.trajectory import Trajectory

# A Newton step that moves no activation further than this would hardly change the errors.
_SETTLED = 1e-3


def is_fitted_twice(run: Trajectory) -> bool:
    objective = run.problem.objective
    return objective.loss.name == "one_vs_rest" and objective.shape[1] == 2


def coefficients(run: Trajectory, step: int, baseline: int) -> Floats:
    """M×(K − 1): w_k − w_baseline, with standardising undone. A redundant term has 0.

    With two classes, one-vs-rest fits the log odds once for each, with opposite signs, so it takes half.
    """
    weights = run.problem.features.in_data_units(without_redundant_terms(run.problem, run.weights[step]))
    if is_fitted_twice(run):
        weights = weights / 2
    return np.delete(weights - weights[:, [baseline]], baseline, axis=1)


def standard_errors(run: Trajectory, step: int, baseline: int) -> Floats:
    """The roots of the diagonal of the summed loss's inverse Hessian, in those coefficients.

    Raises a DataError that says why, wherever they would not mean what a textbook's do.
    """
    if reason := _why_no_errors(run, step):
        raise DataError(f"Standard errors do not hold here: {reason}.")
    objective = run.problem.objective
    size, classes = objective.shape
    kept = np.delete(np.arange(classes * size).reshape(classes, size), baseline, axis=0).ravel()
    # Inverted on whitened features, where a year beside a price does no harm, and then carried back.
    hessian = objective.whitened_hessian(run.at(step).outputs_t)[np.ix_(kept, kept)] / objective.scale
    blocks = np.linalg.inv(hessian).reshape(classes - 1, size, classes - 1, size)
    to_units = run.problem.features.in_data_units(objective.whitening.to_weights)
    errors: Floats = np.sqrt(np.einsum("mi,kikj,mj->mk", to_units, blocks, to_units, optimize=True))
    return errors


def _why_no_errors(run: Trajectory, step: int) -> str:
    objective = run.problem.objective
    run.problem.require_hessian("A standard error")
    if not objective.loss.gives_probabilities:
        return "least squares is not a likelihood"
    if not objective.loss.is_softmax:
        return "one-vs-rest is several likelihoods, not one"
    if run.problem.is_balanced:
        return "class weights count rows as more, or fewer, than were observed"
    if has_weights(run.problem.data):
        return "weights with fractions do not say how many points were observed"
    if objective.l2:
        return "the L2 penalty pulls every coefficient towards zero"
    if objective.whitening.size < objective.shape[0]:
        reasons = (why_redundant(run.problem, term) for term in redundant_terms(run.problem))
        return next(reasons, "some columns are collinear, so their coefficients cannot be told apart")
    if run.problem.separable:
        return _empty_cell(run.problem) or "some classes are separable, so the coefficients grow for ever"
    newton = newton_direction(objective, run.at(step))
    if newton.rank < full_rank(objective) or np.abs(objective.activations_t(newton.change)).max() > _SETTLED:
        return "the run has not reached the optimum"
    return ""


def _empty_cell(problem: Problem) -> str:
    """A level that never meets a class, if there is one."""
    data = problem.data
    for column, span in recipe_of(data).spans:
        own = data.X[:, span]
        if not column.levels and not np.isin(own, (0, 1)).all():
            continue
        column = column if column.levels else column._replace(levels=("0", "1"))
        is_met = np.zeros((len(column.levels), len(data.classes)), dtype=bool)
        is_met[column.positions(own), data.y] = True
        for level, label in np.argwhere(~is_met & is_met.any(axis=1, keepdims=True))[:1]:
            return (
                f"no row has both “{column.name}” = “{column.levels[level]}” and the class "
                f"“{data.classes[label]}”. They are separable, and those log odds fall for ever. Leave out "
                "that class or that column, or join the level with another"
            )
    return ""
