"""The fast code, held to textbook.py step by step; and textbook.py, held to scipy and the slides."""

import numpy as np
import pytest
from scipy import special

import mlr_core as mlr
from mlr_core import textbook
from mlr_core.data.samples import sample


def in_symbols(data):
    return np.column_stack([np.ones(len(data)), data.X]), np.eye(len(data.classes))[data.y]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("newton", [False, True])
def test_every_step_of_the_fast_code_is_the_textbooks(seed, newton):
    rng = np.random.default_rng(seed)
    classes, features = 2 + seed % 5, 1 + seed % 4
    data = mlr.Dataset(rng.normal(1, 2, (90, features)), np.arange(90) % classes)
    (Phi, T), start = in_symbols(data), 0.05 * rng.normal(size=(features + 1, classes))
    solver = mlr.Newton(damped=False) if newton else mlr.GradientDescent(0.002)
    run = mlr.fit(data, solver, reduction="sum", init=start, max_steps=5, tol=0)
    for step, W in enumerate(run.weights[:-1]):
        assert run.predict_proba(data.X, step) == pytest.approx(textbook.softmax(Phi @ W), abs=1e-12)
        assert run.losses[step] == pytest.approx(textbook.loss(W, Phi, T), rel=1e-12)
        assert run.gradient(step) == pytest.approx(textbook.gradient(W, Phi, T), abs=1e-10)
        assert run.hessian(step) == pytest.approx(textbook.hessian(W, Phi), abs=1e-10)
        after = textbook.newton_step(W, Phi, T) if newton else textbook.gradient_step(W, Phi, T, 0.002)
        assert run.weights[step + 1] == pytest.approx(after, abs=1e-10)


def test_the_worked_example_and_large_activations():
    (Phi, T), W, losses = in_symbols(sample("worked")), np.zeros((3, 3)), []
    for _ in range(7):
        losses.append(textbook.loss(W, Phi, T))
        W = textbook.newton_step(W, Phi, T)
    assert losses == pytest.approx([16.48, 6.922, 3.462, 1.129, 0.3917, 0.1419, 0.05213], rel=5e-4)
    assert textbook.softmax(Phi @ W * 1e3) == pytest.approx(special.softmax(Phi @ W * 1e3, axis=1))
    assert textbook.loss(-1e3 * W, Phi, T) == pytest.approx(
        -np.sum(T * special.log_softmax(Phi @ W * -1e3, 1))
    )


def test_the_sigmoid_form_takes_the_same_newton_step():
    data, w = mlr.generate(classes=2, noise=3), np.array([0.2, -0.1, 0.3])
    run = mlr.fit(data, mlr.Newton(damped=False), init=np.column_stack([0 * w, w]), max_steps=1)
    assert textbook.irls_step(w, in_symbols(data)[0], data.y) == pytest.approx(
        np.diff(run.weights[1]).ravel()
    )
