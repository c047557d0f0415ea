"""The table that a statistics package prints: Wald tests, likelihood-ratio tests and measures of fit."""

import math
from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import class_totals, recipe_of
from mlr_core.model.basis import Monomials
from mlr_core.model.objective import Objective
from mlr_core.training.analysis.coefficients import coefficients, standard_errors
from mlr_core.training.solvers.optimum import optimum
from mlr_core.training.trajectory import Trajectory

_Z_95 = NormalDist().inv_cdf(0.975)


class Wald(NamedTuple):
    """An entry for each term of each class but the baseline, class after class."""

    estimate: Floats
    standard_error: Floats
    z: Floats
    p: Floats
    low: Floats
    high: Floats


class RatioTest(NamedTuple):
    column: str
    chi2: float
    df: int
    p: float


class Goodness(NamedTuple):
    log_likelihood: float
    null_log_likelihood: float
    aic: float
    bic: float
    mcfadden: float


def wald(run: Trajectory, step: int, baseline: int) -> Wald:
    """Raises a DataError where standard errors do not hold. No other statistic in this file holds there."""
    estimate = coefficients(run, step, baseline).T.ravel()
    error = standard_errors(run, step, baseline).T.ravel()
    z = estimate / error
    p = np.array([math.erfc(abs(value) / math.sqrt(2)) for value in z])
    return Wald(estimate, error, z, p, estimate - _Z_95 * error, estimate + _Z_95 * error)


def goodness(run: Trajectory, step: int) -> Goodness:
    objective = run.problem.objective
    totals = class_totals(run.problem.data)
    size, classes = objective.shape
    parameters = size * (classes - 1)
    fitted = _log_likelihood(objective, run.losses[step])
    # With intercepts alone, each class's probability is its share of the rows.
    null = float(totals @ np.log(totals / totals.sum()))
    aic = 2 * parameters - 2 * fitted
    bic = math.log(totals.sum()) * parameters - 2 * fitted
    return Goodness(fitted, null, aic, bic, 1 - fitted / null)


def ratio_tests(run: Trajectory, step: int) -> list[RatioTest]:
    """For each column of the data's table, a test against a refit without the terms that use that column."""
    problem = run.problem
    objective = problem.objective
    if not isinstance(problem.features, Monomials):
        # Every bump uses every column, so no column can be left out.
        return []
    tests = []
    for column, span in recipe_of(problem.data).spans:
        uses_column = problem.features.powers[:, span].any(axis=1)
        if not uses_column.any():
            continue
        without = replace(objective, phi_t=objective.phi_t[~uses_column])
        refit = without.evaluate(optimum(without, np.zeros(without.shape), 1e-10, "Testing each column"))
        gain = _log_likelihood(objective, run.losses[step]) - _log_likelihood(without, float(refit.loss))
        chi2 = max(2 * gain, 0.0)
        df = int(uses_column.sum()) * (objective.shape[1] - 1)
        tests.append(RatioTest(column.name, chi2, df, chi2_tail(chi2, df)))
    return tests


def _log_likelihood(objective: Objective, loss: float) -> float:
    return -float(loss) / objective.scale


def chi2_tail(chi2: float, df: int) -> float:
    """P(χ² > chi2). For whole degrees of freedom it is a finite sum, so the site needs no scipy."""
    half = chi2 / 2
    if not half:
        return 1.0
    powers = np.arange(df / 2 - 1, -0.25, -1)
    terms = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(terms + (math.erfc(math.sqrt(half)) if df % 2 else 0), 1.0)
