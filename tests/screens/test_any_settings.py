"""Any settings on any page give pictures and numbers, or a clear refusal."""

from typing import get_args

import numpy as np
import pytest

import mlr_core as mlr
from mlr_core.lab.own_data.holdings import OwnData
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.settings.run import OWN_SOURCES, SOLVERS, BasisName, Source
from mlr_core.lab.visitor import Visitor
from tests.screens.viewer import SCREENS_OF_A_RUN, Viewer

CHOICES = {
    "source": [*get_args(Source), *["upload"] * 8],
    "classes": [2, 2, 3, 7, 11, 20],
    "points": [20, 45, 100],
    "noise": [0, 0.3, 1.5, 5],
    "imbalance": [1, 20],
    "features": [[], [1], [0, 1, 2, 3], [3, 0, 1]],
    "baseline": [0, 19],
    "coefficient": [0, 1, 1000],
    "detail": ["hessian", "edge"],
    "across": [0, 3],
    "pca": [False, True],
    "test_share": [0, 0.2, 0.5],
    "l2": [0, 0, 1e-3, 1, 1e6],
    "standardize": [False, True],
    "reduction": ["mean", "sum"],
    "basis": ["linear", "linear", *get_args(BasisName)],
    "loss": ["cross_entropy", "cross_entropy", "one_vs_rest", "squared"],
    "balanced": [False, False, True],
    "temperature": [0.1, 1, 100],
    "calibrated": [None, 0, 19],
    "pinned": [None, {"step": 5, "steps": 9, "loss": "squared"}],
    "start": ["random", "zeros", "given"],
    "weights": [[], [[1e15, 0], [0, -1e15], [3, 3]], [[9, 0, 1], [0, -700, 1], [3, 3, 1]]],
    "solver": list(SOLVERS),
    "rate": [1e-12, 0.03, 3, 1e6],
    "batch": [1, 7, 200_000],
    "momentum": [0, 0.99],
    "in_batches": [False, True],
    "beta2": [0, 0.9999],
    "decay": [0, 1],
    "damped": [False, True],
    "steps": [1, 3, 40],
    "newton_steps": [1, 20],
    "earlier": [[], [], [{"rate": 1e6, "steps": 30}], [{"solver": "newton", "damped": False, "steps": 9}]],
    "racers": [
        [],
        [{"solver": "sgd", "rate": 1e6}],
        [{"solver": "newton", "damped": False}, {}, {"rate": 90}],
    ],
    "step": [0, 1, 3000],
    "plane": ["curvature", "paths"],
    "point": [0, 5000],
    "activations": [[10, -10], [0, 0, 0, 0, 0, 0], [-10, 10, 10], [1e4, -1e4, 720]],
    "offset": [-20, 20],
    "target": [0, 19],
    "rows": ["train", "test"],
    "matrix_rows": ["true", "predicted"],
    "normalise": ["counts", "true", "predicted"],
    "score": ["accuracy", "precision", "recall", "specificity", "f1"],
    "average": ["class", "macro", "weighted", "micro"],
    "focus": [0, 19],
    "cell": [None, [0, 1], [19, 19]],
    "stage": ["point", "sum", "change", "next"],
    "positive": [None, 0, 19],
    "cutoff": [1e-9, 0.5, 0.999],
    "typed": [[[0, 0], [0, 5]], [[0, 0], [0, 0]], [[1], [2, 3]], np.eye(20, dtype=int).tolist()],
    "typed_classes": [[], ["a", "a"], ["macro", "Class 3"]],
}


def awkward_data(rng):
    X = rng.normal(size=(24, 2))
    kinds = [
        X,
        X * 0 + 0.1,
        X * [1, 0],
        X[:, [0, 0]],
        X + 1e5,
        X * [1e-9, 1e9],
        X.round(),
        X * 1e29,
        X * 1e-200,
    ]
    X = kinds[rng.integers(len(kinds))]
    labels = rng.integers(rng.choice([2, 3, 12]), size=24)
    labels[0] = 99
    rows = rng.choice([2, 24, 24])
    columns = [[0, 1], [0, 1], [0], [0, 1, 1, 0, 1]][rng.integers(4)]
    X = X[:rows, columns]
    counts = [None, None, rng.integers(1, 10**6, size=rows)][rng.integers(3)]
    return mlr.Dataset(X, labels[:rows], ["x"] * X.shape[1], counts=counts)


@pytest.mark.parametrize("seed", range(3))
def test_random_settings(seed):
    rng = np.random.default_rng(seed)
    for page, tab in SCREENS_OF_A_RUN:
        settings = {name: options[rng.integers(len(options))] for name, options in CHOICES.items()}
        own = awkward_data(rng)
        visitor = Visitor(Experiment(**settings, tab=tab), own=OwnData(dict.fromkeys(OWN_SOURCES, own)))
        assert Viewer(page, visitor=visitor).everything
