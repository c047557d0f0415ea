"""SoftmaxRegression among scikit-learn's own tools."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

import mlr_core as mlr
from mlr_core.estimator import SoftmaxRegression

BLOBS = mlr.generate(points=90, noise=2)


def test_it_passes_every_check_of_scikit_learn():
    check_estimator(SoftmaxRegression())
    check_dataframe_column_names_consistency("SoftmaxRegression", SoftmaxRegression())


@pytest.mark.parametrize("classes", [["b10", "b2", "C"], [10, -1, 2], [2.0, 1.0], [True, False]], ids=str)
@pytest.mark.parametrize("unit", [None, 1, 1e9])
def test_it_is_logistic_regression(classes, unit):
    y = np.array(classes)[BLOBS.y % len(classes)]
    weights = unit and unit * (np.arange(90) % 4) / 3
    l2 = 0.5 * (unit or 1)
    ours = SoftmaxRegression(l2).fit(BLOBS.X, y, weights)
    C = (2 if len(classes) == 2 else 1) / l2
    peer = LogisticRegression(C=C, solver="newton-cg", tol=1e-10).fit(BLOBS.X, y, weights)
    assert ours.classes_.tolist() == peer.classes_.tolist() and ours.classes_.dtype == y.dtype
    assert ours.coef_ == pytest.approx(peer.coef_, abs=1e-6)
    assert ours.intercept_ == pytest.approx(peer.intercept_, abs=1e-6)
    for method in ("decision_function", "predict_proba", "predict_log_proba"):
        assert getattr(ours, method)(BLOBS.X) == pytest.approx(getattr(peer, method)(BLOBS.X), abs=1e-5)
    assert ours.predict(BLOBS.X).tolist() == ours.run_.classify(BLOBS.X).tolist()
    assert ours.run_.predict_proba(BLOBS.X) == pytest.approx(ours.predict_proba(BLOBS.X))


def test_a_class_of_no_weight_is_left_out_and_a_negative_weight_is_refused():
    assert SoftmaxRegression().fit(BLOBS.X, BLOBS.y, BLOBS.y != 1).classes_.tolist() == [0, 2]
    with pytest.raises(ValueError, match="negative"):
        SoftmaxRegression().fit(BLOBS.X, BLOBS.y, BLOBS.y - 1)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_search_over_solvers_and_their_settings_ends_in_the_player():
    frame = pd.DataFrame(BLOBS.X, columns=["rain", "sun"])
    pipeline = make_pipeline(StandardScaler(), SoftmaxRegression(max_steps=20)).set_output(transform="pandas")
    solvers = [None, mlr.Newton(), mlr.NewtonCG(), mlr.SGD(), mlr.Adam()]
    grid = [
        {"softmaxregression__solver": solvers, "softmaxregression__l2": [1e3]},
        {
            "softmaxregression__solver": [mlr.GradientDescent()],
            "softmaxregression__solver__learning_rate": [0.001, 1],
        },
    ]
    search = GridSearchCV(pipeline, grid, cv=2, scoring="neg_log_loss", error_score="raise")
    model = pickle.loads(pickle.dumps(search.fit(frame, BLOBS.y).best_estimator_[-1]))
    assert model.solver == mlr.GradientDescent(1) and model.n_iter_.tolist() == [20]
    assert model.run_.coefficients().index.tolist() == ["intercept", "rain", "sun"]
    assert "<iframe" in mlr.player(model.run_)._repr_html_()
    with pytest.raises(ValueError, match="no such setting"):
        model.set_params(solver__beta1=0.5)


@pytest.mark.parametrize(
    ("model", "remedy"),
    [
        (SoftmaxRegression(max_steps=1), "Raise max_steps"),
        (SoftmaxRegression(solver=mlr.GradientDescent(5)), "Lower the learning rate"),
        (SoftmaxRegression(l2=0), "give an l2"),
    ],
)
def test_a_fit_that_does_not_converge_warns(model, remedy):
    iris = mlr.sample("iris")
    with pytest.warns(ConvergenceWarning, match=remedy):
        model.fit(iris.X, iris.y)


def test_without_scikit_learn_one_line_says_what_to_install():
    code = "import sys; sys.modules['sklearn'] = None; import mlr_core; import mlr_core.estimator"
    errors = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert errors.count("Traceback") == 1 and errors.rstrip().endswith('pip install "scikit-learn>=1.6.1"')
