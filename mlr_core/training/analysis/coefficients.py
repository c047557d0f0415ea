"""Weights as a statistics package prints them: in the data's units, against a baseline class."""

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError, has_weights, recipe_of
from mlr_core.model.curvature import full_rank, newton_direction
from mlr_core.training.analysis.collinearity import redundant_terms, why_redundant, without_redundant_terms
from mlr_core.training.problem import Problem
from mlr_core.training.trajectory import Trajectory

# A Newton step that moves no activation further than this would hardly change the errors.
_SETTLED_ACTIVATION_CHANGE = 1e-3


def is_fitted_twice(run: Trajectory) -> bool:
    """With two classes, one-vs-rest fits the same log odds once for each class, with opposite signs."""
    objective = run.problem.objective
    return objective.loss.name == "one_vs_rest" and objective.shape[1] == 2


def coefficients(run: Trajectory, step: int, baseline: int) -> Floats:
    """M×(K − 1): w_k − w_baseline, with standardising undone. A redundant term has 0."""
    weights = run.problem.features.in_data_units(without_redundant_terms(run.problem, run.weights[step]))
    if is_fitted_twice(run):
        # The difference between the two classes' weights would be twice the log odds.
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
    # The Hessian is inverted on whitened features, where their units cost no digits, and then converted.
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
    if (
        newton.rank < full_rank(objective)
        or np.abs(objective.activations_t(newton.change)).max() > _SETTLED_ACTIVATION_CHANGE
    ):
        return "the run has not reached the optimum"
    return ""


def _empty_cell(problem: Problem) -> str:
    """An explanation that names a level that never occurs with some class, or "" if there is none."""
    data = problem.data
    for column, span in recipe_of(data).spans:
        values = data.X[:, span]
        if not column.levels:
            if not np.isin(values, (0, 1)).all():
                continue
            column = column._replace(levels=("0", "1"))
        occurs = np.zeros((len(column.levels), len(data.classes)), dtype=bool)
        occurs[column.positions(values), data.y] = True
        empty_cells = np.argwhere(~occurs & occurs.any(axis=1, keepdims=True))
        if len(empty_cells):
            level, label = empty_cells[0]
            return (
                f"no row has both “{column.name}” = “{column.levels[level]}” and the class "
                f"“{data.classes[label]}”. They are separable, and those log odds fall for ever. Leave out "
                "that class or that column, or join the level with another"
            )
    return ""
