"""A fit depends neither on a feature's units nor on its round-off."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression

import mlr_core as mlr

RNG = np.random.default_rng(0)
ROWS = np.arange(60)
X = np.column_stack([ROWS % 2 * 2.0 + 1, RNG.normal(size=60), np.full(60, 3.0)])
Y = RNG.integers(3, size=60)


@pytest.mark.parametrize(
    "basis", [mlr.Polynomial(1), mlr.Polynomial(2), mlr.Polynomial(3), mlr.GaussianBumps(2)]
)
@pytest.mark.parametrize(("unit", "offset"), [(0.1, 0), (1e-12, 0), (1e15, 0), (0.1, 100), (1 / 3, -1e4)])
def test_changing_units_never_changes_a_standardised_fit(basis, unit, offset):
    between = np.array([[2.0, 0.5, 3.0]])
    for solver, l2 in ((mlr.Newton(), 0), (mlr.Newton(), 1), (mlr.GradientDescent(0.1), 0)):
        plain, scaled = (
            mlr.fit(mlr.Dataset(own, Y), solver, l2=l2, standardize=True, basis=basis, max_steps=25)
            for own in (X, X * unit + offset)
        )
        assert (
            scaled.losses[-1] == pytest.approx(plain.losses[-1], abs=1e-8) and scaled.status == plain.status
        )
        assert scaled.weights[-1] == pytest.approx(plain.weights[-1], rel=1e-4, abs=1e-5)
        assert scaled.predict_proba(between * unit + offset) == pytest.approx(
            plain.predict_proba(between), abs=1e-5
        )


@pytest.mark.parametrize("standardize", [True, False])
def test_a_column_that_is_constant_but_for_round_off_is_constant(standardize):
    shares = RNG.dirichlet(np.ones(5), 60).sum(axis=1)
    assert np.ptp(shares) > 0
    run = mlr.fit(mlr.Dataset(np.column_stack([X[:, 1], shares]), Y), standardize=standardize)
    alone = mlr.fit(mlr.Dataset(X[:, [1]], Y))
    assert run.losses[-1] == pytest.approx(alone.losses[-1]) and np.abs(run.weights).max() < 10
    assert run.coefficients().to_numpy() == pytest.approx(np.vstack([alone.coefficients(), [0, 0]]))


def test_a_summary_of_one_column_is_that_of_statsmodels():
    oracle = sm.MNLogit(Y, sm.add_constant(X[:, 1])).fit(disp=False)
    test = mlr.fit(mlr.Dataset(X[:, [1]], Y)).summary().tests.loc["x1"]
    assert test.tolist() == pytest.approx([oracle.llr, 2, oracle.llr_pvalue], rel=1e-5)


def test_converged_means_at_the_optimum_also_where_its_loss_is_tiny():
    wide, y = RNG.lognormal(7, 1, (12, 300)).round(), np.arange(12) % 3
    run = mlr.fit(mlr.Dataset(wide, y), l2=1)
    # The rows' own coordinates give the same optimum, in a size that scikit-learn solves exactly.
    centred = wide - wide.mean(axis=0)
    rows = centred @ np.linalg.svd(centred, full_matrices=False)[2][:11].T
    oracle = LogisticRegression(solver="newton-cholesky", tol=1e-12, max_iter=500).fit(rows, y)
    loss = -oracle.predict_log_proba(rows)[np.arange(12), y].sum() + (oracle.coef_**2).sum() / 2
    assert run.status == "converged" and 12 * run.losses[-1] == pytest.approx(loss, rel=1e-4)
