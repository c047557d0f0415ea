import ast
import io
import re
import sys

import numpy as np
import pandas as pd
import pytest

import mlr_core as mlr
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.exports.history import history_csv
from mlr_core.lab.exports.keras_script import keras_script, why_no_script
from mlr_core.lab.exports.script import numpy_script
from mlr_core.lab.settings.experiment import Experiment

BLOBS = mlr.generate(points=60, noise=2.5)
HOSTILE = ['"""\nraise SystemExit', "=1+1", "{дуб}'\\"]
OWN = {"upload": mlr.Dataset(BLOBS.X * [1, 1000] + 50, [HOSTILE[y] for y in BLOBS.y], HOSTILE[:2])}
OWN["drawn"] = mlr.Dataset(BLOBS.X, BLOBS.y, counts=[1 + n % 4 for n in range(60)])


SETTINGS = [
    {},
    {"reduction": "sum", "rate": 0.001, "source": "blobs", "standardize": False},
    {"solver": "adam"},
    {"solver": "sgd", "batch": 7},
    {"solver": "sgd", "batch": 7, "reduction": "sum", "rate": 0.01},
    {"solver": "newton"},
    {"solver": "newton", "start": "zeros", "damped": False},
    {"solver": "newton", "conjugate": True},
    {"solver": "newton", "conjugate": True, "loss": "one_vs_rest", "l2": 1, "source": "drawn"},
    {"solver": "newton", "conjugate": True, "loss": "squared"},
    {"loss": "squared", "source": "blobs", "classes": 2},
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
    {"solver": "adam", "earlier": [{"solver": "sgd", "steps": 3}, {"solver": "sgd", "batch": 5, "steps": 3}]},
]


def lab_with(settings):
    return Lab(Experiment(**{"source": "upload", "steps": 40, **settings}), OWN)


def definitions(script):
    """The names of all the functions, classes, methods and imports in a script."""
    names = set()
    for node in ast.walk(ast.parse(script)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name)
    return names


def unused_definitions(script):
    used = set()
    for node in ast.walk(ast.parse(script)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            used.add(node.id)
        elif isinstance(node, ast.Attribute):
            used.add(node.attr)
    return definitions(script) - used


def test_the_search_for_unused_definitions_finds_each_kind():
    script = "import os\ndef f(): ...\nclass A: ...\nclass B:\n    def m(self): ...\nB()"
    assert unused_definitions(script) == {"os", "f", "A", "m"}


@pytest.mark.parametrize("settings", [*SETTINGS, {"source": "iris"}])
def test_no_script_holds_a_definition_that_it_does_not_use(settings):
    lab = lab_with(settings)
    assert unused_definitions(numpy_script(lab.run)) == set()
    if not why_no_script(lab):
        assert unused_definitions(keras_script(lab.run)) == set()


@pytest.mark.parametrize(
    ("settings", "step"),
    [({}, {"gradient_step"}), ({"solver": "newton"}, {"hessian", "newton_step"})],
)
def test_a_plain_runs_script_trains_with_the_textbooks_functions_alone(settings, step):
    comparison = {"scikit_learn_logistic", "LogisticRegression"}
    script = numpy_script(Lab(Experiment(**settings)).run)
    assert definitions(script) - comparison - {"block"} == {"np", "softmax", "loss", "gradient", *step}


def test_a_script_runs_without_scikit_learn(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "sklearn.linear_model", None)
    exec(numpy_script(lab_with({}).run), {})
    assert "Install scikit-learn" in capsys.readouterr().out


@pytest.mark.parametrize("settings", SETTINGS)
def test_the_script_reproduces_the_run_and_scikit_learn_its_optimum(settings, capsys):
    lab = lab_with(settings)
    exec(numpy_script(lab.run), script := {})
    assert script["losses"] == pytest.approx(lab.run.losses, rel=1e-6)
    assert script["W"] == pytest.approx(lab.run.weights[-1], rel=1e-4, abs=1e-7)
    assert tuple(script["classes"]) == lab.data.classes
    optimum = re.search(r"optimum has loss (\S+)", capsys.readouterr().out)[1]
    assert float(optimum) == pytest.approx(lab.problem.best.loss, rel=1e-6)


@pytest.mark.parametrize("seed", [*range(8), 379])
def test_the_script_follows_undamped_newton_into_saturation_without_overflow(seed):
    lab = lab_with({"source": "worked", "solver": "newton", "damped": False, "seed": seed})
    exec(numpy_script(lab.run), script := {})
    assert np.isfinite(script["losses"]).all()
    assert (script["losses"][-1] > script["losses"][0]) == (lab.run.status == "diverged")


def test_the_history_has_a_row_a_step():
    lab = Lab(Experiment(source="upload", steps=9), OWN)
    table, run = pd.read_csv(io.BytesIO(history_csv(lab.run, lab.test))), lab.run
    assert table["loss"].tolist() == pytest.approx(run.losses)
    assert table["gradient_norm"][4] == pytest.approx((run.at(4).gradient ** 2).sum() ** 0.5)
    assert table["test_accuracy"][4] == pytest.approx(run.confusion(4, lab.test).trace() / len(lab.test))
    assert table["w[=1+1, z₂]"].tolist() == pytest.approx(run.weights[:, 2, lab.data.classes.index("=1+1")])
