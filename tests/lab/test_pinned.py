"""A pinned fit: how it is named beside the present one, and when it is dropped."""

import pytest

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.files import open_file, receive
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.train.pinned import comparison

ZEROS = [[0, 0, 0]] * 3


@pytest.mark.parametrize(
    ("before", "changes", "pinned", "now"),
    [
        ({}, {}, "GD η=0.03", "GD η=0.03"),
        ({}, {"seed": 3}, "Seed 8", "Seed 3"),
        ({}, {"steps": 20}, "Steps 10", "Steps 20"),
        ({"solver": "newton"}, {"newton_steps": 2, "steps": 20}, "Steps 30", "Steps 2"),
        ({}, {"balanced": True}, "Balance the classes off", "Balance the classes on"),
        ({}, {"loss": "squared", "rate": 0.1}, "Cross-entropy, GD η=0.03", "Squared, GD η=0.1"),
        ({}, {"start": "given", "weights": ZEROS}, "Start Random", "Start Given"),
        (
            {"start": "given", "weights": ZEROS},
            {"weights": [[0, 0, 0], [0, 0.5, 0], [0, 0, 0]]},
            "weight z₁ → B starts at 0",
            "weight z₁ → B starts at 0.5",
        ),
        (
            {},
            {"earlier": [{"solver": "newton", "steps": 2}]},
            "GD η=0.03",
            "Newton to step 2, then GD η=0.03",
        ),
    ],
)
def test_each_fit_is_named_by_what_differs(before, changes, pinned, now):
    first = Experiment(steps=10, **before)
    lab = Lab(first.changed(**Lab(first).changes_to_pin(), **changes))
    _, panel, series = comparison(lab)
    assert panel["choices"][0]["rows"][1][0] == f"Pinned: {pinned}"
    assert series.frames(0)["now"]["values"][0][0] == f"Now: {now}"


def test_a_new_table_unpins():
    visitor = Visitor()
    table = b"a,b,class\n1,2,x\n2,1,y\n0,3,x\n3,3,y\n"
    receive(visitor, open_file("one", table))
    visitor.change(**visitor.lab.changes_to_pin())
    receive(visitor, open_file("broken", b"nothing"))
    assert visitor.experiment.pinned
    receive(visitor, open_file("two", table))
    assert not visitor.experiment.pinned
