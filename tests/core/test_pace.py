"""What a run did, and the local edge that explains it."""

import numpy as np
import pytest

import mlr_core as mlr
from mlr_core.data.components import columns
from mlr_core.data.samples import sample
from mlr_core.model.curvature import local_edges

BLOBS = mlr.generate()
PETALS = columns(sample("iris"), 2, 3)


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
    edges = local_edges(run.problem.objective, run.weights)
    assert (edges.min().round(2), edges.max().round(2)) == (0.23, 0.3)


@pytest.mark.parametrize("options", [{}, {"l2": 30}, {"loss": "squared"}])
def test_the_local_edge_of_a_large_model_is_that_of_its_whole_hessian(options):
    run = mlr.fit(mlr.generate(classes=8), basis=mlr.Polynomial(3), standardize=True, max_steps=3, **options)
    exact = [2 / np.linalg.eigvalsh(run.hessian(step))[-1] for step in range(run.steps + 1)]
    assert local_edges(run.problem.objective, run.weights) == pytest.approx(exact, rel=1e-3)
