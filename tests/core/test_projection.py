"""Pictures of a model with one feature, or with more than two."""

import numpy as np
import pytest

import mlr_core as mlr
from mlr_core import plots
from mlr_core.data.components import columns

IRIS = mlr.sample("iris")
DIGITS = mlr.sample("digits")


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
