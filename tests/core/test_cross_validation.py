"""Folds and cross-validation, against scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mlr_core as mlr
from mlr_core.data.dataset import class_totals
from mlr_core.data.sampling import in_folds

DATA = mlr.generate(points=150, noise=2, imbalance=5)
COUNTS = np.random.default_rng(0).integers(1, 9, len(DATA))
COUNTED = mlr.Dataset(DATA.X, DATA.y, counts=COUNTS)


def peer(l2, **options):
    return LogisticRegression(C=1 / l2, tol=1e-11, solver="newton-cg", max_iter=1000, **options)


@pytest.mark.parametrize("data", [DATA, COUNTED])
def test_folds_are_stratified_and_hold_every_point_out_once(data):
    held_out = np.array([class_totals(rows) for _, rows in in_folds(data, 7)])
    assert (held_out.sum(axis=0) == class_totals(data)).all()
    assert np.ptp(held_out, axis=0).max() <= 1 and np.ptp(held_out.sum(axis=1)) <= 1


@pytest.mark.parametrize(
    ("data", "folds", "balanced"),
    [
        (DATA, 5, "balanced"),
        (mlr.generate(points=21), 21, None),
        (mlr.split(mlr.sample("digits"), 0.8)[0], 3, None),
    ],
)
def test_cross_validation_is_scikit_learns_on_the_same_folds(data, folds, balanced):
    found = mlr.cross_validate(data, [3, 0.1, 30], folds, standardize=True, class_weight=balanced)
    for l2, (loss, accuracy) in found.iterrows():
        parts = [
            (
                held.y,
                make_pipeline(StandardScaler(), peer(l2, class_weight=balanced))
                .fit(kept.X, kept.y)
                .predict_proba(held.X),
            )
            for kept, held in in_folds(data, folds)
        ]
        true, said = map(np.concatenate, zip(*parts, strict=True))
        assert (loss, accuracy) == pytest.approx(
            (log_loss(true, said), (said.argmax(1) == true).mean()), rel=1e-5
        )


def test_a_class_of_one_row_stays_in_training_and_is_named():
    data = mlr.Dataset(DATA.X[::5], [*DATA.y[::5][:-1], "wren"])
    with pytest.warns(UserWarning, match="is not scored: “wren”"):
        found = mlr.cross_validate(data, [1], folds=len(data))
    others = range(len(data) - 1)
    fits = (peer(1).fit(np.delete(data.X, n, axis=0), np.delete(data.y, n)) for n in others)
    losses = [-fit.predict_log_proba(data.X[[n]])[0, data.y[n]] for n, fit in enumerate(fits)]
    assert found["loss"].item() == pytest.approx(np.mean(losses), rel=1e-5)
    with pytest.warns(UserWarning, match="wren"):
        assert np.isfinite(mlr.cross_validate(data, [0, 1], class_weight="balanced").to_numpy()).all()


def test_unusable_folds_and_penalties_are_refused_with_the_reason():
    for options, words in (
        ({"folds": 151}, "150 rows"),
        ({"folds": 1}, "from 2"),
        ({"l2": []}, "empty"),
        ({"l2": [-1]}, "0 or more"),
    ):
        with pytest.raises(ValueError, match=words):
            mlr.cross_validate(DATA, **options)
