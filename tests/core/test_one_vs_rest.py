"""The one-vs-rest loss, against scikit-learn and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import mlr_core as mlr
from mlr_core.data.dataset import class_totals

DATA = mlr.generate(points=150, noise=2, imbalance=5)


def peer(l2, **options):
    return LogisticRegression(C=1 / l2, tol=1e-11, solver="newton-cg", max_iter=1000, **options)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("solver", [mlr.Newton(), mlr.GradientDescent(0.5, 0.9), mlr.Adam(0.05)])
def test_one_vs_rest_is_scikit_learns(solver, classes):
    data = mlr.generate(classes=classes, noise=2)
    run = mlr.fit(data, solver, l2=2, loss="one_vs_rest", max_steps=3000)
    wanted = OneVsRestClassifier(peer(2)).fit(data.X, data.y).predict_proba(data.X)
    assert run.predict_proba(data.X) == pytest.approx(wanted, abs=1e-5)
    assert not run.hessian(1)[:3, 3:].any() and run.predict_proba([[1e5, 1e5]]).sum() == pytest.approx(1)


def test_one_vs_rest_is_separable_only_if_one_class_splits_from_all_the_rest():
    # Each pair of these fans is parted by a ray, but no line parts a fan from both others.
    angles = np.radians(np.repeat([0, 120, 240], 6) + np.tile([5, 60, 115], 6))
    X = np.tile(np.repeat([0.2, 5], 3), 3)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    fans = mlr.Dataset(X, np.repeat([0, 1, 2], 6))
    assert (mlr.fit(fans).status, mlr.fit(fans, loss="one_vs_rest").status) == ("separable", "converged")
    assert mlr.fit(mlr.sample("iris"), loss="one_vs_rest").status == "separable"


def test_one_vs_rest_gives_no_standard_errors():
    with pytest.raises(mlr.DataError, match="several"):
        mlr.fit(DATA, loss="one_vs_rest").standard_errors()


def test_with_two_classes_one_vs_rests_coefficients_are_the_log_odds():
    data = mlr.generate(classes=2, noise=3)
    found = mlr.fit(data, loss="one_vs_rest").coefficients()["B"].to_numpy()
    assert found == pytest.approx(sm.Logit(data.y, sm.add_constant(data.X)).fit(disp=0).params, rel=1e-6)


def test_balanced_one_vs_rest_weighs_the_rows_once_for_all_classes():
    weights = len(DATA) / 3 / class_totals(DATA)[DATA.y]
    run = mlr.fit(DATA, loss="one_vs_rest", class_weight="balanced", l2=1)
    for k in range(3):
        assert run.weights[-1][1:, k] == pytest.approx(
            peer(1).fit(DATA.X, DATA.y == k, weights).coef_[0], abs=1e-5
        )
