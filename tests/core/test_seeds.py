"""Links store seeds, and numpy does not promise that a `Generator` method keeps its stream.

If one of these fails on a new numpy, do not change the figures: keep the old stream in this project.
"""

import numpy as np
import pytest

import mlr_core as mlr
from mlr_core.data.sampling import split, stratified_rows
from mlr_core.training.problem import build_problem

BLOBS = mlr.generate(points=5000)


def fingerprint(values):
    """Depends on every value and on their order. Thousands of draws also reach the rare branches."""
    flat = np.ravel(values)
    return float(flat @ np.sin(np.arange(len(flat)) + 1.0))


def points(shape):
    return lambda: mlr.generate(shape, classes=5, points=20_000, seed=7).X


STREAMS = {
    "blobs": (points("blobs"), 25.8870279026),
    "stretched": (points("stretched"), 50.7864579814),
    "line": (points("line"), 10.8709723919),
    "rings": (points("rings"), -775.994498155),
    "spirals": (points("spirals"), 65.6068409032),
    "checkerboard": (points("checkerboard"), 18.4534916827),
    "split": (lambda: split(BLOBS, 0.2)[1].X, -8.76851976757),
    "points drawn": (lambda: stratified_rows(BLOBS, 1000), -4591.79438106),
    "start": (
        lambda: build_problem(BLOBS, basis=mlr.Polynomial(4), standardize=True).random_weights(8),
        -0.904771883808,
    ),
    "batches": (lambda: mlr.fit(BLOBS, mlr.SGD(0.1, 2000, seed=3), max_steps=9).weights, -0.00375859125979),
}


@pytest.mark.parametrize("name", STREAMS)
def test_a_seed_gives_what_it_always_gave(name):
    draw, expected = STREAMS[name]
    assert fingerprint(draw()) == pytest.approx(expected, rel=1e-9)
