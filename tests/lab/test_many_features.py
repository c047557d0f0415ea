"""Data with other than two features: downloads, limits, and what a page waits for."""

import io

import numpy as np
import pandas as pd
import pytest

import mlr_core as mlr
from mlr_core.lab.computing.cache import ResultCache
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.exports import saved
from mlr_core.lab.exports.predictions import predictions_csv
from mlr_core.lab.own_data.holdings import OwnData
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.frame.downloads import downloads
from mlr_core.screens.train.board import train_board


@pytest.mark.parametrize(
    "experiment",
    [
        Experiment(source="iris", features=[2]),
        Experiment(source="iris", features=[3, 0, 1]),
        Experiment().with_source("digits"),
    ],
)
def test_every_file_holds_all_the_features(experiment):
    lab = Lab(experiment.changed(steps=5, step=4))
    files = {
        file.file_name: file.make() for file in downloads(Visitor(lab.experiment, own=OwnData(dict(lab.own))))
    }
    assert saved.load(files["experiment.json"]) == (lab.experiment, {}, "train", "")
    script = {}
    exec(files["reproduce.py"], script)
    assert script["losses"] == pytest.approx(lab.run.losses)
    table = pd.read_csv(io.BytesIO(predictions_csv(lab)))
    assert table.filter(like="probability").to_numpy() == pytest.approx(
        mlr.Run(lab.run).predict_proba(lab.data.X, 4)
    )
    assert table[table["part"] == "test"].iloc[:, 0].tolist() == lab.test.X[:, 0].tolist()


def test_digits_show_their_picture_without_the_optimum_and_take_their_conventions_away_again():
    lab = Lab(Experiment(seed=77, l2=3, test_share=0.25).with_source("digits"), cache=ResultCache())
    assert len(train_board(lab).json) < 3e6 and "best" not in vars(lab.problem)
    assert lab.run.confusion(-1, lab.test).trace() > 0.95 * len(lab.test)
    assert lab.experiment.with_source("blobs") == Experiment(seed=77, test_share=0.25)


def test_a_hundred_features_train_and_more_weights_are_refused_at_once():
    rng = np.random.default_rng(0)
    wide = mlr.Dataset(rng.normal(size=(10_000, 100)), rng.integers(10, size=10_000))
    experiment = Experiment(source="upload", test_share=0)
    Lab(experiment.changed(steps=3000), {"upload": wide}).refuse_heavy_run()
    assert len(train_board(Lab(experiment.changed(steps=5), {"upload": wide})).json) < 3e6
    with pytest.raises(mlr.DataError, match="fewer features"):
        Lab(experiment.changed(basis="poly2"), {"upload": wide}).refuse_heavy_run()
