"""check_softmax, check_loss, and check_gradient against a loss of one's own."""

import numpy as np
import pytest
from scipy.special import expit, log_softmax, softmax

import mlr_core as mlr


def naive(A, axis=1):
    return np.exp(A) / np.exp(A).sum(axis=axis, keepdims=True)


def summed(W, Phi, T):
    return -np.sum(T * log_softmax(Phi @ W, axis=1))


def slope(W, Phi, T):
    return Phi.T @ (softmax(Phi @ W, axis=1) - T)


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


def test_a_loss_and_conventions_together_are_refused():
    with pytest.raises(ValueError, match="Give loss, or l2"):
        mlr.check_gradient(slope, l2=1, loss=summed)
