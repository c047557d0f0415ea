"""The sweep of learning rates, against single runs."""

import numpy as np
import pytest

import mlr_core as mlr
from mlr_core.data.components import columns
from mlr_core.data.samples import sample
from mlr_core.training.problem import build_problem
from mlr_core.training.tuning.sweep import ladder, sweep

BLOBS = mlr.generate()
BLOBS = mlr.generate()
PETALS = columns(sample("iris"), 2, 3)


def paces(result):
    return [found.pace for found in result.convergences]


@pytest.mark.parametrize(("momentum", "loss"), [(0, "cross_entropy"), (0.5, "cross_entropy"), (0, "squared")])
def test_each_rung_is_the_single_run_and_the_edge_divides_the_verdicts(momentum, loss):
    problem = build_problem(BLOBS, l2=1, loss=loss)
    start, rates = problem.random_weights(0), ladder(problem, momentum)
    result = sweep(problem, start, rates, 300, momentum)
    for rung in (0, 15, 25):
        run = mlr.fit(BLOBS, mlr.GradientDescent(rates[rung], momentum), l2=1, loss=loss, init=start, tol=0)
        assert result.losses[rung] == pytest.approx(run.losses)
        assert result.final_weights[rung] == pytest.approx(run.weights[-1])
    share, unsettled = (
        rates / problem.edge_for(mlr.GradientDescent(momentum=momentum)),
        np.isin(paces(result), ["bounces", "diverged"]),
    )
    assert unsettled[share > 1].all() and not unsettled[share < 0.6].any()
    assert paces(result)[0] == "slow" and share[result.best] < 1
    assert np.isfinite(result.losses).all() and np.isfinite(result.final_weights).all()


def test_separable_data_sweep_without_an_edge():
    problem = build_problem(sample("worked"))
    assert {"slow", "good"} <= set(paces(sweep(problem, np.zeros((3, 3)), ladder(problem), 300)))


def test_a_rate_that_overshoots_and_settles_is_not_called_good():
    # On a quadratic, a step passes the bottom of the stiffest direction from half the edge on.
    problem = build_problem(BLOBS, loss="squared")
    result = sweep(problem, problem.random_weights(8), problem.limits.edge * np.array([0.3, 0.9, 0.97]), 300)
    assert paces(result) == ["good", "overshoots", "overshoots"]


@pytest.mark.parametrize("data", [PETALS, BLOBS, mlr.generate(classes=11)])
@pytest.mark.parametrize("standardize", [False, True])
def test_a_sweep_has_a_good_rate_a_robust_best_and_the_paces_of_single_runs(data, standardize):
    problem = build_problem(data, standardize=standardize)
    result = sweep(problem, start := problem.random_weights(8), ladder(problem), 300)
    paces, gaps = zip(*((found.pace, found.gap) for found in result.convergences), strict=True)
    around = slice(result.best - 1, result.best + 2)
    assert "good" in paces and "bounces" not in paces[around]
    assert max(gaps[around]) <= max(3 * gaps[result.best], 1e-4)
    for rung in (5, result.best, 39):
        run = mlr.fit(data, mlr.GradientDescent(result.rates[rung]), init=start, standardize=standardize)
        assert run.pace == paces[rung]
        assert run.losses == pytest.approx(result.losses[rung, : run.steps + 1], rel=1e-9)
