"""Temperature and reliability, against scikit-learn."""

import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import log_loss

import mlr_core as mlr
from mlr_core.training.analysis.calibration import Forecast

DATA = mlr.generate(points=150, noise=2, imbalance=5)


@pytest.mark.parametrize("loss", ["cross_entropy", "one_vs_rest"])
def test_temperature_moves_the_probabilities_and_no_prediction(loss):
    run = mlr.fit(DATA, loss=loss)
    forecast = Forecast.of(run.problem, run.weights[-1], DATA)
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
