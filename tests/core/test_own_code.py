"""check_gradient, replay and the notebook's player."""

import numpy as np
import pytest
from scipy.special import expit, softmax

import mlr_core as mlr
from mlr_core import plots, textbook

DATA = mlr.generate(points=60)
PHI, T = np.column_stack([np.ones(60), DATA.X]), np.eye(3)[DATA.y]


def student(outputs=lambda A: softmax(A, axis=1), finish=lambda G, W, N: G / N):
    return lambda W, Phi, T: finish(Phi.T @ (outputs(Phi @ W) - T), W, len(T))


def no_bias(W):
    return np.vstack([0 * W[0], W[1:]])


def by_differences(W, Phi, T):
    nudges = 1e-5 * np.eye(W.size).reshape(-1, *W.shape)
    rises = [textbook.loss(W + nudge, Phi, T) - textbook.loss(W - nudge, Phi, T) for nudge in nudges]
    return (np.reshape(rises, W.shape) / 2e-5 / len(T)).tolist()


def in_place(W, Phi, T):
    T -= softmax(Phi @ W, axis=1)
    return (-Phi.T @ T / len(T)).astype(np.float32)


@pytest.mark.parametrize(
    ("f", "options"),
    [
        (student(), {}),
        (by_differences, {}),
        (in_place, {}),
        (textbook.gradient, {"reduction": "sum"}),
        (student(finish=lambda G, W, N: (G + 2 * no_bias(W)) / N), {"l2": 2}),
    ],
)
def test_a_right_gradient_passes(f, options):
    report = mlr.check_gradient(f, **options)
    assert (report.ok, report.mistake) == (True, None), report


@pytest.mark.parametrize(
    ("mistake", "words", "f", "options"),
    [
        ("shape", "transpose", student(finish=lambda G, W, N: G.T / N), {}),
        ("shape", "None", lambda W, Phi, T: None, {}),
        ("shape", "tuple", student(finish=lambda G, W, N: (1.0, G / N)), {}),
        ("sign", "T − Y", student(finish=lambda G, W, N: -G / N), {}),
        ("sign", "T − Y", student(finish=lambda G, W, N: (no_bias(W) - G) / N), {"l2": 1}),
        ("reduction", "is the sum", textbook.gradient, {}),
        ("reduction", "is the mean", student(), {"reduction": "sum"}),
        ("reduction", "N·K", student(finish=lambda G, W, N: G / N / W.shape[1]), {}),
        ("axis", "columns", student(lambda A: softmax(A, axis=0)), {}),
        ("axis", "whole matrix", student(softmax), {}),
        ("sigmoid", "sigmoid", student(expit), {}),
        ("overflow", "largest", student(lambda A: np.exp(A) / np.exp(A).sum(1, keepdims=True)), {}),
        (
            "overflow",
            "own largest",
            student(lambda A: (E := np.exp(A - A.max())) / E.sum(1, keepdims=True)),
            {},
        ),
        ("penalty", "missing", student(), {"l2": 1}),
        ("penalty", "adds 1·W", student(finish=lambda G, W, N: G / N + no_bias(W)), {"l2": 1}),
        ("penalty", "l2 is 0", student(finish=lambda G, W, N: G / N + 0.1 * W), {}),
        ("bias", "pulls on the biases", student(finish=lambda G, W, N: (G + W) / N), {"l2": 1}),
        ("bias", "no gradient", student(finish=lambda G, W, N: no_bias(G) / N), {}),
        (None, "no single", student(finish=lambda G, W, N: -G), {}),
        (None, "no single", student(finish=lambda G, W, N: 0 * G), {"l2": 1}),
        (None, "no single", student(np.tanh), {}),
        (None, "Clipping", student(lambda A: softmax(A.clip(-500, 500), axis=1)), {}),
        (None, "Your function returned NaN", student(np.log), {}),
        (None, "Your function raised ValueError", lambda W, Phi, T: W @ Phi, {}),
        (None, "Your function raised TypeError", lambda W: W, {}),
    ],
)
def test_a_mistake_is_named_only_if_it_fits(mistake, words, f, options):
    report = mlr.check_gradient(f, **options)
    assert (report.ok, report.mistake) == (False, mistake) and words in str(report), report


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


def test_a_loop_that_goes_uphill_has_diverged_and_a_spoiled_argument_is_mentioned():
    assert mlr.replay(DATA, own_loop(-0.1)).pace == "diverged"
    assert "changes the arrays" in str(mlr.check_gradient(in_place))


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


def test_the_sweep_and_the_landscape_show_the_runs():
    slow, newton = mlr.fit(DATA, mlr.GradientDescent(0.05)), mlr.fit(DATA)
    ends = plots.sweep(slow, steps=20).data[0]
    direct = mlr.fit(DATA, mlr.GradientDescent(ends.x[5]), max_steps=20)
    assert ends.y[5] == pytest.approx(direct.losses[-1] - newton.losses[-1])
    path = plots.landscape(slow, newton).data[-1]
    assert path.name == "2. Newton" and (path.x[-1], path.y[-1]) == pytest.approx((0, 0), abs=1e-5)
    with pytest.raises(mlr.DataError, match="another landscape"):
        plots.landscape(slow, mlr.fit(DATA, l2=1))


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


@pytest.mark.parametrize("l2", [1e-12, 5e-6, 1e-4, 3e-3, 0.02])
@pytest.mark.parametrize("reduction", ["mean", "sum"])
def test_a_small_penalty_is_checked_as_a_large_one_is(l2, reduction):
    def mistake(penalty):
        divided = student(finish=lambda G, W, N: (G + penalty(W)) / (N if reduction == "mean" else 1))
        report = mlr.check_gradient(divided, l2, reduction)
        return "none" if report.ok else report.mistake

    assert mistake(lambda W: l2 * no_bias(W)) == "none"
    assert mistake(lambda W: 0) == mistake(lambda W: 2 * l2 * no_bias(W)) == "penalty"
    assert l2 < 1e-6 or mistake(lambda W: l2 * W) == "bias"
