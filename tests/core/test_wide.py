"""More than two features: samples, text columns, coefficients and their errors, and honest pictures."""

import io

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures

import mlr_core as mlr
from mlr_core import plots, textbook
from mlr_core.data.components import columns
from mlr_core.model.curvature import block_traces
from mlr_core.training.run import trajectory_of

IRIS, DIGITS = mlr.sample("iris"), mlr.sample("digits")


def test_digits_are_scikit_learns_and_so_is_their_optimum():
    assert (load_digits().data == DIGITS.X * 16).all() and (DIGITS.y == load_digits().target).all()
    peer = LogisticRegression(solver="newton-cg", tol=1e-10).fit(DIGITS.X, DIGITS.y)
    run = mlr.fit(DIGITS, l2=1)
    assert run.status == "converged"
    assert run.predict_proba(DIGITS.X) == pytest.approx(peer.predict_proba(DIGITS.X), abs=1e-6)
    traces = np.einsum("jmkm->jk", run.hessian().reshape(10, 65, 10, 65))
    inner = trajectory_of(run)
    assert block_traces(inner.problem.objective, inner.at(-1).outputs_t) == pytest.approx(traces)


def test_a_large_newton_step_is_the_textbooks():
    rng = np.random.default_rng(0)
    data, W = mlr.Dataset(rng.normal(size=(900, 30)), rng.integers(5, size=900)), rng.normal(0, 0.05, (31, 5))
    after = textbook.newton_step(W, np.column_stack([np.ones(900), data.X]), np.eye(5)[data.y])
    assert mlr.fit(data, mlr.Newton(False), init=W, max_steps=1).weights[1] == pytest.approx(after)


def test_split_takes_a_seed_and_names_what_is_wrong():
    (train, test), (_, other) = mlr.split(IRIS), mlr.split(IRIS, seed=1)
    assert (len(train), len(test)) == (120, 30) and (test.X != other.X).any()
    with pytest.raises(ValueError, match="test_share"):
        mlr.split(IRIS, 20)
    with pytest.raises(mlr.DataError, match="digits"):
        mlr.sample("mnist")


def test_text_features_become_indicators_and_every_measurement_can_be_guessed():
    content = b"a,b,c,site,kind\n1,2,3,west,x\n2,5,4,east,y\n4,3,9,north,x\n5,1,1,NA,y\n6,2,2,east,y\n"
    data = mlr.read_dataset(io.BytesIO(content), features=["site", "a"])
    assert data.feature_names == ("site=north", "site=west", "a")
    assert data.X.tolist() == [[0, 1, 1], [0, 0, 2], [1, 0, 4], [0, 0, 6]]
    assert mlr.read_dataset(io.BytesIO(content), max_features=None).feature_names == ("a", "b", "c")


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


BLOBS = mlr.generate()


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


def traces(figure, name):
    return [trace for trace in figure.data if trace.name == name]


def test_on_all_of_iris_each_point_lies_in_the_region_of_its_prediction():
    run = mlr.fit(IRIS, l2=1)
    for label, name in enumerate(IRIS.classes):
        [dots] = traces(plots.regions(run), name)
        region = np.column_stack([0 * dots.x, dots.x, dots.y]).argmax(axis=1)
        assert (region == run.predict(IRIS.X[IRIS.y == label])).all()


def test_one_feature_gets_probability_curves_and_ten_classes_ring_the_full_models_mistakes():
    run = mlr.fit(columns(IRIS, 2), l2=1)
    curve = traces(plots.regions(run), "versicolor")[-1]
    assert curve.y == pytest.approx(run.predict_proba(curve.x[:, None])[:, 1])
    run = mlr.fit(DIGITS, mlr.GradientDescent(1), max_steps=10)
    assert len(plots.regions(run).data[-1].x) == len(DIGITS) - run.confusion().trace()
