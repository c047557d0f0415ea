import numpy as np
import pytest

import mlr_core as mlr
from mlr_core.data.dataset import class_counts, subset
from mlr_core.data.generators import SHAPES
from mlr_core.data.samples import sample
from mlr_core.data.sampling import split, stratified_rows

IRIS = mlr.sample("iris")


@pytest.mark.parametrize("shape", SHAPES)
def test_generators_are_seeded_and_fill_every_class(shape):
    for classes in range(2, 21):
        data = mlr.generate(shape, classes=classes, points=101, imbalance=20, seed=classes)
        assert (data.X.shape, len(data.classes)) == ((101, 2), classes)
    assert (mlr.generate(shape, seed=1).X == mlr.generate(shape, seed=1).X).all()
    assert (mlr.generate(shape, seed=1).X != mlr.generate(shape, seed=2).X).any()


def test_imbalance_is_the_ratio_of_first_to_last():
    assert class_counts(mlr.generate(points=703, imbalance=4)).tolist() == [401, 201, 101]


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ([10, 2, 1], ("1", "2", "10")),
        ([1.0, -1.0, 0.5], ("-1", "0.5", "1")),
        (["c10", "C3", "c2"], ("c2", "C3", "c10")),
        (["None", "+1", "-1"], ("-1", "+1", "None")),
    ],
)
def test_class_order(labels, classes):
    assert mlr.Dataset(np.eye(3), labels).classes == classes


@pytest.mark.parametrize(
    ("X", "labels", "message"),
    [
        ([[1], [2]], ["a", "a"], "one class"),
        ([[1], [np.nan]], ["a", "b"], "Row 1"),
        ([[1], [2]], ["a", None], "missing"),
        ([[1], [2]], ["a"], "one label a row"),
        ([1, 2], ["a", "b"], "N×1"),
    ],
)
def test_bad_data_are_explained(X, labels, message):
    with pytest.raises(mlr.DataError, match=message):
        mlr.Dataset(X, labels)


def test_split_is_stratified_and_keeps_a_lone_row_for_training():
    data = mlr.Dataset(np.arange(121)[:, None], ["a"] * 100 + ["b"] * 20 + ["c"])
    train, test = split(data, 0.5)
    assert (class_counts(train).tolist(), class_counts(test).tolist()) == ([50, 10, 1], [50, 10, 0])
    assert sorted([*train.X[:, 0], *test.X[:, 0]]) == list(range(121))
    assert class_counts(subset(data, stratified_rows(data, 15))).tolist() == [10, 2, 1]


def test_samples():
    assert [sample(name).X.shape for name in ("worked", "iris", "penguins")] == [(15, 2), (150, 4), (342, 4)]


def test_split_takes_a_seed_and_names_what_is_wrong():
    (train, test), (_, other) = mlr.split(IRIS), mlr.split(IRIS, seed=1)
    assert (len(train), len(test)) == (120, 30) and (test.X != other.X).any()
    with pytest.raises(ValueError, match="test_share"):
        mlr.split(IRIS, 20)
    with pytest.raises(mlr.DataError, match="digits"):
        mlr.sample("mnist")
