"""One-vs-rest, row weights, cross-validation and calibration, against scikit-learn and statsmodels."""

import io

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mlr_core as mlr
from mlr_core import metrics
from mlr_core.data.dataset import class_totals
from mlr_core.data.sampling import in_folds
from mlr_core.training.analysis.calibration import Forecast
from mlr_core.training.run import trajectory_of

DATA = mlr.generate(points=150, noise=2, imbalance=5)
COUNTS = np.random.default_rng(0).integers(1, 9, len(DATA))
COUNTED = mlr.Dataset(DATA.X, DATA.y, counts=COUNTS)
COPIED = mlr.Dataset(DATA.X.repeat(COUNTS, axis=0), DATA.y.repeat(COUNTS))
GROUPED = "dose,Freq,cured\n1,3,yes\n1,37,no\n2,11,yes\n2,29,no\n3,0,yes\n3,2,no\n4,31,yes\n4,9,no\n"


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


def test_one_vs_rest_is_separable_only_if_one_class_splits_from_all_the_rest():
    # Each pair of these fans is parted by a ray, but no line parts a fan from both others.
    angles = np.radians(np.repeat([0, 120, 240], 6) + np.tile([5, 60, 115], 6))
    X = np.tile(np.repeat([0.2, 5], 3), 3)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    fans = mlr.Dataset(X, np.repeat([0, 1, 2], 6))
    assert (mlr.fit(fans).status, mlr.fit(fans, loss="one_vs_rest").status) == ("separable", "converged")
    assert mlr.fit(mlr.sample("iris"), loss="one_vs_rest").status == "separable"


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


def test_counts_are_read_split_and_give_statsmodels_errors():
    data = mlr.read_dataset(io.BytesIO(GROUPED.encode()), counts="freq")
    assert data.feature_names == ("dose",) and "“Freq” is 0: line 6" in data.notes[0]
    wanted = sm.GLM(data.y, sm.add_constant(data.X), sm.families.Binomial(), freq_weights=data.counts).fit()
    run = mlr.fit(data)
    assert run.coefficients()["yes"].tolist() == pytest.approx(wanted.params)
    assert run.standard_errors()["yes"].tolist() == pytest.approx(wanted.bse, rel=1e-4)
    assert [class_totals(part).tolist() for part in mlr.split(data)] == [[62, 36], [15, 9]]
    for cell, words in (("-3", "0 or more"), ("many", "Line 2 has “many”")):
        with pytest.raises(mlr.DataError, match=words):
            mlr.read_dataset(io.BytesIO(GROUPED.replace(",3,", f",{cell},").encode()), counts="Freq")
    assert (
        mlr.read_dataset(io.BytesIO(GROUPED.replace(",3,", ',"1,300",').encode()), counts=1).counts[0] == 1300
    )


def test_what_makes_no_sense_is_refused_with_its_reason():
    for options, words in (
        ({"class_weight": "balanced"}, "class weights"),
        ({"loss": "one_vs_rest"}, "several"),
    ):
        with pytest.raises(mlr.DataError, match=words):
            mlr.fit(DATA, **options).standard_errors()
    for options, words in (
        ({"folds": 151}, "150 rows"),
        ({"folds": 1}, "from 2"),
        ({"l2": []}, "empty"),
        ({"l2": [-1]}, "0 or more"),
    ):
        with pytest.raises(ValueError, match=words):
            mlr.cross_validate(DATA, **options)
    with pytest.raises(ValueError, match="balanced"):
        mlr.fit(DATA, class_weight={0: 2})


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


@pytest.mark.parametrize("loss", ["cross_entropy", "one_vs_rest"])
def test_temperature_moves_the_probabilities_and_no_prediction(loss):
    run = mlr.fit(DATA, loss=loss)
    forecast = Forecast.of(trajectory_of(run).problem, run.weights[-1], DATA)
    tempered = run.predict_proba(DATA.X) ** (1 / 2.5)
    tempered /= tempered.sum(axis=1, keepdims=True)
    assert forecast.log_loss(2.5) == pytest.approx(log_loss(DATA.y, tempered))
    assert (forecast.probabilities_t(2.5).argmax(axis=0) == run.predict(DATA.X)).all()
    for label, true, said in (
        (1, DATA.y == 1, tempered[:, 1]),
        (None, tempered.argmax(1) == DATA.y, tempered.max(1)),
    ):
        bins = forecast.reliability(2.5, label)
        assert np.array([bins.observed, bins.promised]) == pytest.approx(
            np.array(calibration_curve(true, said, n_bins=10))
        )
        assert bins.sizes.sum() == len(DATA)


def test_excess_is_a_standard_score_when_the_probabilities_are_true():
    rng, scores = np.random.default_rng(0), []
    for _ in range(300):
        logits_t = rng.normal(size=(3, 200))
        labels = (logits_t + rng.gumbel(size=logits_t.shape)).argmax(axis=0)
        forecast = Forecast(mlr.Dataset(logits_t.T, labels), logits_t)
        scores.append([forecast.excess(temperature, None) for temperature in (1, 0.3, 5)])
    true, too_sure, too_shy = np.transpose(scores)
    assert abs(true.mean()) < 0.2 and true.std() == pytest.approx(1, abs=0.15)
    assert too_sure.min() > 2 and too_shy.max() < -2
