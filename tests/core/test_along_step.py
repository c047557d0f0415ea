"""The loss along a step, against the textbook's loss, gradient and Hessian."""

import numpy as np
import pytest

import mlr_core as mlr
from mlr_core import textbook
from mlr_core.training.analysis.along_step import AlongStep

DATA = mlr.generate(points=60)
PHI = np.column_stack([np.ones(60), DATA.X])
T = np.eye(3)[DATA.y]
START = np.random.default_rng(8).normal(size=(3, 3)) / 2
LENGTHS = np.array([0, 0.3, 1, 2.5])


def along(solver, step):
    return AlongStep(mlr.fit(DATA, solver, init=START, reduction="sum", max_steps=12, tol=0), step)


@pytest.mark.parametrize(
    "solver",
    [
        mlr.GradientDescent(0.002),
        mlr.GradientDescent(0.002, 0.9),
        mlr.SGD(0.01),
        mlr.Adam(0.1),
        mlr.Newton(),
        mlr.NewtonCG(),
    ],
)
def test_the_curve_its_tangent_and_its_parabola_are_the_textbooks(solver):
    profile = along(solver, 2)
    W, d = profile.run.weights[2], profile.direction
    slope = np.vdot(textbook.gradient(W, PHI, T), d)
    curvature = d.T.ravel() @ textbook.hessian(W, PHI) @ d.T.ravel()
    lengths = LENGTHS * profile.length
    losses = np.array([textbook.loss(W + length * d, PHI, T) for length in lengths])
    assert profile.change(lengths) == pytest.approx(losses - losses[0], abs=1e-9)
    assert profile.parabola(lengths) == pytest.approx(slope * lengths + curvature * lengths**2 / 2)
    assert losses[2] == pytest.approx(profile.run.losses[3])


def test_gradient_descents_parabola_is_lowest_at_the_best_rate_and_back_at_twice_that():
    profile = along(mlr.GradientDescent(0.002), 0)
    g = textbook.gradient(START, PHI, T).T.ravel()
    assert profile.best_length == pytest.approx(g @ g / (g @ textbook.hessian(START, PHI) @ g))
    lowest, back = profile.parabola(profile.best_length * np.array([1, 2]))
    assert (lowest, back) == pytest.approx((-profile.best_length * (g @ g) / 2, 0), abs=1e-9)


def test_newtons_parabola_is_lowest_at_the_full_step_however_much_damping_takes():
    profiles = [along(mlr.Newton(), step) for step in range(4)]
    assert [profile.best_length for profile in profiles] == pytest.approx([1] * 4)
    assert min(profile.length or 1 for profile in profiles) < 1
