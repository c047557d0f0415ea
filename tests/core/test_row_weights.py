"""Counts and class weights, against copied rows and scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import mlr_core as mlr
from mlr_core import metrics

DATA = mlr.generate(points=150, noise=2, imbalance=5)
COUNTS = np.random.default_rng(0).integers(1, 9, len(DATA))
COUNTED = mlr.Dataset(DATA.X, DATA.y, counts=COUNTS)
COPIED = mlr.Dataset(DATA.X.repeat(COUNTS, axis=0), DATA.y.repeat(COUNTS))


def peer(l2, **options):
    return LogisticRegression(C=1 / l2, tol=1e-11, solver="newton-cg", max_iter=1000, **options)


@pytest.mark.parametrize("loss", ["cross_entropy", "one_vs_rest", "squared"])
def test_weighted_derivatives_and_rates(loss):
    options = {"l2": 0.5, "loss": loss, "class_weight": "balanced"}
    W, nudge = np.random.default_rng(1).normal(size=(2, 3, 3)) * [[[0.3]], [[1e-6]]]
    run = mlr.replay(COUNTED, [W - nudge, W, W + nudge], **options)
    assert np.vdot(run.gradient(1), 2 * nudge) == pytest.approx(run.losses[2] - run.losses[0])
    assert run.hessian(1) @ (2 * nudge).T.ravel() == pytest.approx(
        (run.gradient(2) - run.gradient(0)).T.ravel()
    )
    safe, edge = mlr.rate_limits(COUNTED, **options)
    steady = mlr.fit(COUNTED, mlr.GradientDescent(0.99 * safe), init=W, **options)
    assert (np.diff(steady.losses) < 1e-12).all()
    assert mlr.fit(COUNTED, mlr.GradientDescent(1.2 * edge), **options).pace in ("bounces", "diverged")


def test_class_weights_give_no_standard_errors_and_must_be_balanced():
    with pytest.raises(mlr.DataError, match="class weights"):
        mlr.fit(DATA, class_weight="balanced").standard_errors()
    with pytest.raises(ValueError, match="balanced"):
        mlr.fit(DATA, class_weight={0: 2})


def test_balanced_weights_are_scikit_learns():
    wanted = peer(1, class_weight="balanced").fit(DATA.X, DATA.y).predict_proba(DATA.X)
    assert mlr.fit(DATA, l2=1, class_weight="balanced").predict_proba(DATA.X) == pytest.approx(
        wanted, abs=1e-7
    )
    by_ones = mlr.fit(DATA, mlr.SGD(0.05, decay=0.01), l2=1, class_weight="balanced", max_steps=6000)
    assert np.abs(by_ones.predict_proba(DATA.X) - wanted).mean() < 0.03


@pytest.mark.parametrize("options", [{}, {"class_weight": "balanced", "l2": 1}, {"loss": "one_vs_rest"}])
def test_a_count_is_so_many_copies(options):
    counted, copied = (
        mlr.fit(data, mlr.GradientDescent(), standardize=True, max_steps=20, **options)
        for data in (COUNTED, COPIED)
    )
    assert counted.weights == pytest.approx(copied.weights) and counted.losses == pytest.approx(copied.losses)
    assert (counted.confusion() == copied.confusion()).all()
    evidence = counted.predict_proba(DATA.X)[:, 0]
    wanted = roc_auc_score(DATA.y == 0, evidence, sample_weight=COUNTS)
    assert metrics.rank(DATA.y == 0, evidence, COUNTS).roc_auc == pytest.approx(wanted)
