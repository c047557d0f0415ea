"""check_softmax, check_loss and check_gradient, on right functions and on common mistakes."""

import numpy as np
import pytest
from scipy.special import expit, log_softmax, softmax

import mlr_core as mlr
from mlr_core import textbook

DATA = mlr.generate(points=60)
PHI, T = np.column_stack([np.ones(60), DATA.X]), np.eye(3)[DATA.y]


def naive(A, axis=1):
    return np.exp(A) / np.exp(A).sum(axis=axis, keepdims=True)


def summed(W, Phi, T):
    return -np.sum(T * log_softmax(Phi @ W, axis=1))


def slope(W, Phi, T):
    return Phi.T @ (softmax(Phi @ W, axis=1) - T)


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
    ("f", "mistake", "words"),
    [
        (lambda A: softmax(A, axis=1), None, "is right"),
        (lambda A: softmax(A.astype(np.float32), axis=1).tolist(), None, "is right"),
        (naive, "overflow", "largest activation"),
        (lambda A: naive(A - A.max()), "overflow", "row's own largest"),
        (lambda A: naive(A, 0), "axis", "down the columns"),
        (lambda A: naive(A - A.max(axis=1, keepdims=True), 0), "axis", "down the columns"),
        (lambda A: naive(A - A.max(axis=0)), "axis", "each column's largest"),
        (softmax, "axis", "whole matrix"),
        (expit, "sigmoid", "one-vs-rest"),
        (lambda A: naive(-A), "sign", "exp(−a)"),
        (lambda A: naive(naive(A)), None, "twice"),
        (lambda A: naive(A).T, "shape", "transpose"),
        (lambda A: np.exp(A) / np.exp(A).sum(axis=1), None, "keepdims"),
        (lambda A: naive(A.clip(-50, 50)), None, "Clipping"),
        (np.exp, None, "no single common mistake"),
        (lambda A: ..., "shape", "gap"),
    ],
)
def test_check_softmax(f, mistake, words):
    report = mlr.check_softmax(f)
    assert (report.ok, report.mistake) == (words == "is right", mistake) and words in str(report)


@pytest.mark.parametrize(
    ("f", "l2", "mistake", "words"),
    [
        (lambda W, P, T: summed(W, P, T) / len(P), 0, None, "is right"),
        (lambda W, P, T: (summed(W, P, T) + np.sum(W[1:] ** 2)) / len(P), 2, None, "is right"),
        (summed, 0, "reduction", "N times too large"),
        (lambda W, P, T: summed(W, P, T) / T.size, 0, "reduction", "N·K"),
        (lambda W, P, T: -summed(W, P, T) / len(P), 0, "sign", "reversed"),
        (lambda W, P, T: summed(W, P, T) / len(P) / np.log(2), 0, None, "base 2"),
        (lambda W, P, T: -np.sum(T * np.log(softmax(P @ W, 1))) / len(P), 0, "overflow", "ln y = a"),
        (lambda W, P, T: -np.sum(T * np.log(softmax(P @ W, 1) + 1e-12)) / len(P), 0, None, "Clipping"),
        (lambda W, P, T: -np.sum(T * np.log(softmax(P @ W, 0))) / len(P), 0, "axis", "columns"),
        (lambda W, P, T: -np.sum(T * np.log(expit(P @ W))) / len(P), 0, "sigmoid", "sigmoid"),
        (lambda W, P, T: -np.sum(T * np.log(naive(P @ W)), axis=1), 0, "shape", "one number"),
        (lambda W, P, T: summed(W, P, T) / len(P), 1e-4, "penalty", "missing"),
        (lambda W, P, T: summed(W, P, T) / len(P) + np.sum(W[1:] ** 2), 2, "penalty", "too large"),
        (lambda W, P, T: (summed(W, P, T) + np.sum(W**2)) / len(P), 2, "bias", "row 0"),
        (lambda W, P, T: 1.0, 0, None, "no single common mistake"),
    ],
)
def test_check_loss(f, l2, mistake, words):
    report = mlr.check_loss(f, l2=l2)
    assert (report.ok, report.mistake) == (words == "is right", mistake) and words in str(report)


@pytest.mark.parametrize(
    ("loss", "f", "mistake", "words"),
    [
        (summed, slope, None, "is the slope"),
        (lambda *given: np.float32(summed(*given)), slope, None, "is the slope"),
        (lambda *given: 1e-6 * summed(*given), lambda *given: 2e-6 * slope(*given), None, "is not the slope"),
        (
            lambda W, *r: summed(W, *r) + np.sum(W**2),
            lambda W, *r: slope(W, *r) + 2 * W,
            None,
            "is the slope",
        ),
        (
            lambda W, *r: summed(W, *r) + abs(W).sum(),
            lambda W, *r: slope(W, *r) + np.sign(W),
            None,
            "is the slope",
        ),
        (lambda W, *r: summed(W, *r) + np.sum(W**2), lambda W, *r: slope(W, *r) + W, "penalty", "by -1·W"),
        (
            lambda W, *r: summed(W, *r) + np.sum(W[1:] ** 2),
            lambda W, *r: slope(W, *r) + 2 * W,
            "bias",
            "row 0",
        ),
        (summed, lambda *given: -slope(*given), "sign", "reversed"),
        (summed, lambda W, P, T: slope(W, P, T) / len(P), "reduction", "your loss is not"),
        (lambda W, P, T: None, slope, "shape", "Fix your loss first"),
    ],
)
def test_check_gradient_against_a_loss_with_its_own_conventions(loss, f, mistake, words):
    report = mlr.check_gradient(f, loss=loss)
    assert (report.ok, report.mistake) == (words == "is the slope", mistake) and words in str(report)


def test_a_function_that_changes_its_arguments_is_told_so():
    assert "changes the arrays" in str(mlr.check_gradient(in_place))


def test_a_loss_and_conventions_together_are_refused():
    with pytest.raises(ValueError, match="Give loss, or l2"):
        mlr.check_gradient(slope, l2=1, loss=summed)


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
