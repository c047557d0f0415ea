"""The player in a notebook's output."""

import numpy as np
import pytest

import mlr_core as mlr
from mlr_core import textbook

DATA = mlr.generate(points=60)
PHI, T = np.column_stack([np.ones(60), DATA.X]), np.eye(3)[DATA.y]


def own_loop(rate, steps=80):
    weights = [np.zeros((3, 3))]
    for _ in range(steps):
        weights.append(textbook.gradient_step(weights[-1], PHI, T, rate / 60))
    return weights


def test_a_player_stays_small_or_says_why_not():
    digits, test = mlr.split(mlr.sample("digits"))
    runs = [mlr.fit(digits, mlr.GradientDescent(rate), l2=1) for rate in (0.1, 1)]
    many = mlr.fit(mlr.generate(classes=10, points=8000), mlr.SGD(batch_size=50), max_steps=500)
    for shown in (mlr.player(runs[0], test=test), mlr.player(*runs, *runs, test=test), mlr.player(many)):
        assert 1e6 < len(shown._repr_html_()) < 2.5e6
    for arguments, options, words in (
        ([own_loop(1)], {}, "replay"),
        ([runs[0], many], {}, "other data"),
        ([many] * 5, {}, "room for 4"),
        ([many], {"test": test}, "not trained on class"),
    ):
        with pytest.raises((TypeError, mlr.DataError), match=words):
            mlr.player(*arguments, **options)
