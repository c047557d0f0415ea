"""Runs that are made from the weights of a user's own loop."""

import numpy as np
import pytest

import mlr_core as mlr
from mlr_core import plots, textbook

DATA = mlr.generate(points=60)
PHI, T = np.column_stack([np.ones(60), DATA.X]), np.eye(3)[DATA.y]


def own_loop(rate, steps=80):
    weights = [np.zeros((3, 3))]
    for _ in range(steps):
        weights.append(textbook.gradient_step(weights[-1], PHI, T, rate / 60))
    return weights


@pytest.mark.parametrize("rate", [0.001, 0.3, 20])
def test_a_replayed_loop_is_judged_like_the_same_fit(rate):
    fitted = mlr.fit(DATA, mlr.GradientDescent(rate), max_steps=80)
    replayed = mlr.replay(DATA, own_loop(rate))
    assert replayed.losses[:9] == pytest.approx([textbook.loss(W, PHI, T) / 60 for W in own_loop(rate, 8)])
    assert replayed.status == fitted.status
    assert (replayed.pace == "bounces") == (rate == 20)
    for draw in (plots.regions, plots.loss, plots.hessian, plots.confusion, plots.sweep, plots.landscape):
        assert draw(replayed).data


def test_a_loop_that_goes_uphill_has_diverged():
    assert mlr.replay(DATA, own_loop(-0.1)).pace == "diverged"


def test_replaying_newton_keeps_its_options_and_its_errors():
    fitted = mlr.fit(DATA, standardize=True, reduction="sum")
    replayed = mlr.replay(DATA, fitted.weights, standardize=True, reduction="sum")
    assert replayed.status == "converged" and replayed.losses == pytest.approx(fitted.losses)
    assert replayed.standard_errors().equals(fitted.standard_errors())
    assert mlr.replay(DATA, [np.zeros((3, 3))]).pace == "slow"


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ([], "empty"),
        (np.ones((3, 3)), r"give \[W\]"),
        ([np.ones((2, 3))], r"weights\[0\] has the shape \(2, 3\)"),
        ([np.ones((3, 3)), [["a"] * 3] * 3], r"weights\[1\] is not an array of numbers"),
        ([np.ones((3, 3)), np.full((3, 3), np.nan)], r"replay weights\[:1\]"),
        ([np.full((3, 3), 1e200)], "overflows"),
        ([np.ones((3, 3))] * 5, "W.copy"),
        ([np.full((3, 3), step) for step in (4, 1, 2, 3, 4)], "Begin the list with W.copy"),
        (None, "NoneType"),
    ],
)
def test_unusable_weights_are_explained(weights, words):
    with pytest.raises(ValueError, match=words):
        mlr.replay(DATA, weights)
