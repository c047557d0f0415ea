"""What a run did, the local edge, Adam, and evidence that survives a wild row."""

import numpy as np
import pytest
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

import mlr_core as mlr
from mlr_core import textbook
from mlr_core.data.components import columns
from mlr_core.data.samples import sample
from mlr_core.model.curvature import local_edges
from mlr_core.training.problem import build_problem
from mlr_core.training.run import trajectory_of
from mlr_core.training.tuning.sweep import ladder, sweep

BLOBS, PETALS = mlr.generate(), columns(sample("iris"), 2, 3)


@pytest.mark.parametrize(
    ("solver", "pace"),
    [
        (mlr.GradientDescent(1e-5), "slow"),
        (mlr.GradientDescent(0.001), "slow"),
        (mlr.GradientDescent(0.2), "good"),
        (mlr.GradientDescent(0.3), "bounces"),
        (mlr.SGD(100, 10), "bounces"),
        (mlr.SGD(0.001, 10), "slow"),
        (mlr.Newton(), "good"),
    ],
)
def test_on_iris_the_status_is_the_datas_and_the_pace_is_the_runs(solver, pace):
    run = mlr.fit(PETALS, solver)
    assert (run.status, run.pace) == ("separable", pace)


def test_ringing_that_dies_down_and_a_blow_up():
    assert mlr.fit(BLOBS, mlr.GradientDescent(0.1, momentum=0.9)).pace == "overshoots"
    assert mlr.fit(BLOBS, mlr.GradientDescent(5), loss="squared").pace == "diverged"
    assert mlr.fit(BLOBS, mlr.Adam(), max_steps=0).pace == "slow"


@pytest.mark.parametrize(
    ("solver", "steps", "status", "pace"),
    [
        (mlr.GradientDescent(30), 2, "oscillating", "bounces"),
        (mlr.SGD(1), 300, "oscillating", "bounces"),
        (mlr.SGD(0.1, 10), 300, "max_steps", "good"),
        (mlr.SGD(1e-6), 2, "max_steps", "slow"),
    ],
)
def test_a_run_that_has_an_optimum_oscillates_just_when_it_bounces(solver, steps, status, pace):
    run = mlr.fit(BLOBS, solver, max_steps=steps, init=np.eye(3))
    assert (run.status, run.pace) == (status, pace)


def test_the_local_edge_on_iris_is_as_published():
    run = mlr.fit(PETALS, mlr.GradientDescent(0.2))
    edges = local_edges(trajectory_of(run).problem.objective, run.weights)
    assert (edges.min().round(2), edges.max().round(2)) == (0.23, 0.3)


@pytest.mark.parametrize("options", [{}, {"l2": 30}, {"loss": "squared"}])
def test_the_local_edge_of_a_large_model_is_that_of_its_whole_hessian(options):
    run = mlr.fit(mlr.generate(classes=8), basis=mlr.Polynomial(3), standardize=True, max_steps=3, **options)
    exact = [2 / np.linalg.eigvalsh(run.hessian(step))[-1] for step in range(run.steps + 1)]
    assert local_edges(trajectory_of(run).problem.objective, run.weights) == pytest.approx(exact, rel=1e-3)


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


@pytest.mark.parametrize("batch_size", [None, 64])
def test_adam_is_scikit_learns(batch_size):
    # scikit-learn adds epsilon before the bias correction, so it is made too small to matter.
    solver = mlr.Adam(0.05, beta1=0.8, beta2=0.95, epsilon=1e-30, batch_size=batch_size, seed=2)
    run = mlr.fit(BLOBS, solver, init=(W := np.arange(9.0).reshape(3, 3) / 9), max_steps=40)
    Phi, T = np.column_stack([np.ones(300), BLOBS.X]), np.eye(3)[BLOBS.y]
    peer = AdamOptimizer([W], 0.05, 0.8, 0.95, 1e-30)
    for step in range(40):
        rows = np.arange(300) if batch_size is None else trajectory_of(run).batch(step)
        peer.update_params([W], [textbook.gradient(W, Phi[rows], T[rows]) / len(rows)])
        assert run.weights[step + 1] == pytest.approx(W)


def test_adams_first_step_has_epsilon_beside_the_corrected_root():
    run = mlr.fit(BLOBS, mlr.Adam(0.1, epsilon=0.5), max_steps=1)
    assert run.weights[1] == pytest.approx(-0.1 * run.gradient(0) / (np.abs(run.gradient(0)) + 0.5))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("degree", [1, 2, 3, 4])
def test_one_wild_value_fakes_no_status_and_is_pointed_out(seed, degree):
    clean = mlr.generate("blobs", noise=3, seed=seed)
    X = clean.X.copy()
    X[0, 0] = 9999
    options = {"basis": mlr.Polynomial(degree), "standardize": True, "reduction": "sum", "max_steps": 60}
    run = mlr.fit(data := mlr.Dataset(X, clean.y), **options)
    others = mlr.fit(mlr.Dataset(X[1:], clean.y[1:]), **options)
    assert others.status == "converged" and "Row 0 has “x1” = 9999" in data.notes[0]
    assert run.status == "converged" or (degree, run.status) == (4, "max_steps")
    if run.status == "converged":
        # The wild row's only effect is to hold back one or two of the weights.
        assert -1e-6 < run.losses[-1] - others.losses[-1] < 3
