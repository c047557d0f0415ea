"""Coefficients and their standard errors, against statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.preprocessing import PolynomialFeatures

import mlr_core as mlr
from mlr_core import textbook
from mlr_core.data.components import columns

IRIS = mlr.sample("iris")
BLOBS = mlr.generate()


@pytest.mark.parametrize(("classes", "baseline"), [(2, None), (2, "1"), (4, None), (4, "2")])
@pytest.mark.parametrize(
    "options",
    [{}, {"standardize": True, "reduction": "sum"}, {"basis": mlr.Polynomial(2), "standardize": True}],
)
def test_coefficients_and_errors_are_statsmodels(classes, baseline, options):
    rng = np.random.default_rng(classes)
    X, y = rng.normal([20, 0, 3], [4, 1, 0.5], (400, 3)), rng.integers(classes, size=400)
    run = mlr.fit(mlr.Dataset(X + 0.3 * y[:, None], y, ["age", "dose", "pay"]), **options)
    order = [int(baseline or 0), *(k for k in range(classes) if k != int(baseline or 0))]
    design = PolynomialFeatures(2 if "basis" in options else 1).fit_transform(X + 0.3 * y[:, None])
    peer = sm.MNLogit(np.argsort(order)[y], design).fit(disp=False)
    table = run.coefficients(baseline=baseline)
    assert list(table.index[:4]) == ["intercept", "age", "dose", "pay"]
    assert list(table.columns) == [str(k) for k in order[1:]]
    assert table.to_numpy() == pytest.approx(peer.params, rel=1e-5)
    assert run.standard_errors(baseline).to_numpy() == pytest.approx(peer.bse, rel=1e-5)


@pytest.mark.parametrize(
    ("data", "options", "why"),
    [
        (BLOBS, {"l2": 1}, "penalty"),
        (IRIS, {}, "separable"),
        (columns(BLOBS, 0, 1, 0), {}, "collinear"),
        (BLOBS, {"max_steps": 2}, "not reached the optimum"),
        (BLOBS, {"loss": "squared"}, "least squares"),
    ],
)
def test_where_errors_do_not_hold_it_says_why(data, options, why):
    with pytest.raises(mlr.DataError, match=why):
        mlr.fit(data, **options).standard_errors()


def test_degree_six_fits_and_refuses_overflow():
    run = mlr.fit(BLOBS, basis=mlr.Polynomial(6), standardize=True, l2=1)
    logits = PolynomialFeatures(6).fit_transform(BLOBS.X) @ np.insert(
        run.coefficients().to_numpy(), 0, 0, axis=1
    )
    assert textbook.softmax(logits) == pytest.approx(run.predict_proba(BLOBS.X), abs=1e-8)
    with pytest.raises(mlr.DataError, match="overflow"):
        mlr.fit(mlr.Dataset(BLOBS.X * 1e28, BLOBS.y), basis=mlr.Polynomial(6))
