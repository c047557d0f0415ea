import io
import re

import pandas as pd
import pytest

import mlr_core as mlr
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.exports.history import history_csv
from mlr_core.lab.exports.script import numpy_script
from mlr_core.lab.settings.experiment import Experiment

BLOBS = mlr.generate(points=60, noise=2.5)
HOSTILE = ['"""\nraise SystemExit', "=1+1", "{дуб}'\\"]
OWN = {"upload": mlr.Dataset(BLOBS.X * [1, 1000] + 50, [HOSTILE[y] for y in BLOBS.y], HOSTILE[:2])}
OWN["drawn"] = mlr.Dataset(BLOBS.X, BLOBS.y, counts=[1 + n % 4 for n in range(60)])


@pytest.mark.parametrize(
    "settings",
    [
        {"momentum": 0.5, "l2": 2},
        {"solver": "sgd", "batch": 7, "decay": 0.1, "reduction": "sum", "l2": 1},
        {"solver": "newton", "standardize": False},
        {"solver": "newton", "loss": "one_vs_rest", "l2": 1},
        {"solver": "adam", "source": "blobs", "imbalance": 5, "noise": 3, "balanced": True},
        {"solver": "sgd", "batch": 7, "source": "drawn", "balanced": True, "l2": 1},
        {"solver": "newton", "basis": "poly2", "l2": 0.5},
        {"solver": "newton", "source": "blobs", "classes": 2, "l2": 3, "basis": "bumps3"},
        {"solver": "newton", "loss": "squared", "l2": 1},
        {"solver": "newton", "start": "given", "weights": [[90, 0, 0], [0, 80, 0], [0, 0, -70]]},
        {"solver": "newton", "earlier": [{"rate": 0.5, "steps": 4}, {"solver": "sgd", "steps": 3}]},
    ],
)
def test_the_script_reproduces_the_run_and_scikit_learn_its_optimum(settings, capsys):
    lab = Lab(Experiment(**{"source": "upload", "steps": 40, **settings}), OWN)
    exec(numpy_script(lab.run), script := {})
    assert script["losses"] == pytest.approx(lab.run.losses, rel=1e-6)
    assert script["W"] == pytest.approx(lab.run.weights[-1], rel=1e-4, abs=1e-7)
    assert tuple(script["classes"]) == lab.data.classes
    optimum = re.search(r"optimum has loss (\S+)", capsys.readouterr().out)[1]
    assert float(optimum) == pytest.approx(lab.problem.best.loss, rel=1e-6)


def test_the_history_has_a_row_a_step():
    lab = Lab(Experiment(source="upload", steps=9), OWN)
    table, run = pd.read_csv(io.BytesIO(history_csv(lab.run, lab.test))), lab.run
    assert table["loss"].tolist() == pytest.approx(run.losses)
    assert table["gradient_norm"][4] == pytest.approx((run.at(4).gradient ** 2).sum() ** 0.5)
    assert table["test_accuracy"][4] == pytest.approx(run.confusion(4, lab.test).trace() / len(lab.test))
    assert table["w[=1+1, z₂]"].tolist() == pytest.approx(run.weights[:, 2, lab.data.classes.index("=1+1")])
